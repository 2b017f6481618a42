"""A model's state as JSON plus plain arrays, and back. Nothing here can run a file's code."""

import inspect
import re
import sys
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from tfml._base.frames import as_pandas_or_array
from tfml._base.scalars import scalars

Arrays = dict[str, np.ndarray]

_COLLECTIONS = {"tuple": tuple, "set": set, "frozenset": frozenset}
_BIT_GENERATORS = ("PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64")


class Storable:
    """An object that can stand in a saved file: its constructor's arguments, then its state.

    The constructor keeps each argument under its own name, and the class is exported by its
    chapter (``tfml.cluster.KMeans``). Files hold that public name, so modules can move freely.
    """

    def _parameters(self) -> dict[str, Any]:
        cls: type = type(self)
        return {name: getattr(self, name) for name in _parameter_names(cls)}

    def _state(self) -> dict[str, Any]:
        """All that was learned. Override it, with ``_restore``, for caches and Keras objects."""
        parameters = self._parameters()
        return {name: value for name, value in vars(self).items() if name not in parameters}

    def _restore(self, state: dict[str, Any]) -> None:
        vars(self).update(state)


@cache
def _parameter_names(cls: type) -> tuple[str, ...]:
    return tuple(inspect.signature(cls).parameters)


def public_name(cls: type) -> str:
    return ".".join([*cls.__module__.split(".")[:2], cls.__name__])


def find_class(name: str) -> type[Storable] | None:
    """The storable class of that public name. Nothing outside tfml's chapters is imported."""
    if not re.fullmatch(r"tfml\.[a-z]+\.[A-Z]\w*", name):
        return None
    chapter, _, class_name = name.rpartition(".")
    try:
        found = getattr(import_module(chapter), class_name, None)
    except ModuleNotFoundError as error:
        if error.name != chapter:
            raise
        return None
    return found if isinstance(found, type) and issubclass(found, Storable) else None


class UnknownClassError(LookupError):
    """A file names a class that this release does not have."""


def encode(value: Any, arrays: Arrays) -> Any:
    """Return ``value`` as JSON data, having moved its arrays into ``arrays``."""

    def nested(*values: Any) -> list[Any]:
        return [encode(each, arrays) for each in values]

    # Whoever holds a pandas object has imported pandas; everyone else is spared the wait.
    pd = sys.modules.get("pandas")
    value = as_pandas_or_array(value)
    if isinstance(value, np.generic) and value.dtype.kind not in "mM":
        value = value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, list):
        return nested(*value)
    if isinstance(value, dict):
        return {"dict": [nested(key, entry) for key, entry in value.items()]}
    if isinstance(value, np.ndarray):
        if value.dtype.hasobject:
            return {"objects": nested(value.shape, value.ravel().tolist())}
        key = f"array{len(arrays)}"
        arrays[key] = value
        return {"array": key}
    if isinstance(value, Storable) and find_class(public_name(type(value))) is type(value):
        parts = value._parameters(), value._state()  # noqa: SLF001 (These hooks exist for encode.)
        return {"object": nested(public_name(type(value)), *parts)}
    if type(value) in _COLLECTIONS.values():
        return {type(value).__name__: nested(*value)}
    if isinstance(value, np.random.Generator):
        return {"generator": nested(value.bit_generator.state)}
    if isinstance(value, np.random.RandomState):
        return {"random_state": nested(value.get_state())}
    if pd and isinstance(value, pd.Index):
        return {"index": nested(value.to_numpy(), value.name)}
    if pd and isinstance(value, pd.Series):
        return {"series": nested(value.to_numpy(), value.index, value.name)}
    if pd and isinstance(value, pd.DataFrame):
        columns = {name: column.to_numpy() for name, column in value.items()}
        return {"frame": nested(columns, value.index)}
    if pd and isinstance(value, pd.api.extensions.ExtensionArray):
        return encode(value.to_numpy(), arrays)
    for kind, scalar in scalars().items():
        if isinstance(value, scalar.cls):
            return {kind: nested(*scalar.parts(value))}
    raise TypeError(
        f"Cannot save {type(value).__name__} {value!r:.80}: a saved file holds numbers, text, "
        "arrays and tfml's own classes, never code."
    )


def decode(data: Any, arrays: Arrays) -> Any:
    """The inverse of ``encode``."""
    if isinstance(data, list):
        return [decode(each, arrays) for each in data]
    if not isinstance(data, dict):
        return data
    [(kind, content)] = data.items()
    match kind, decode(content, arrays):
        case "array", key:
            return arrays[key]
        case "dict", pairs:
            return dict(pairs)
        case (("tuple" | "set" | "frozenset"), members):
            return _COLLECTIONS[kind](members)
        case "objects", [shape, members]:
            return np.fromiter(members, dtype=object, count=len(members)).reshape(shape)
        case "object", [name, parameters, state]:
            cls = find_class(name)
            if cls is None:
                raise UnknownClassError(name)
            instance = cls(**parameters)
            instance._restore(state)
            return instance
        case "generator", [state] if state["bit_generator"] in _BIT_GENERATORS:
            bits = getattr(np.random, state["bit_generator"])()
            bits.state = state
            return np.random.Generator(bits)
        case "random_state", [state]:
            legacy = np.random.RandomState()
            legacy.set_state(state)
            return legacy
        case "index", [values, name]:
            return import_module("pandas").Index(values, name=name)
        case "series", [values, index, name]:
            return import_module("pandas").Series(values, index=index, name=name)
        case "frame", [columns, index]:
            return import_module("pandas").DataFrame(columns, index=index)
        case _, parts if kind in scalars():
            return scalars()[kind].rebuild(*parts)
    raise ValueError(f"unknown entry {kind!r}")
