"""Comparing and showing results, whether they are lists, arrays or tensors."""

import numbers
from collections import deque
from collections.abc import Mapping, Set
from fractions import Fraction
from typing import Any

import numpy as np


class WrongShape(Exception):
    """A result cannot be compared with the expected one. The text says how they differ."""


class _Labelled(np.ndarray):
    """The array of a frame or a Series. It keeps the ``table``, in case it is compared with one."""

    table: Any = None


def plain(value: Any) -> Any:
    """A copy of ``value`` in which tensors and frames are arrays. Other objects stay themselves."""
    if hasattr(value, "axes") and hasattr(value, "to_numpy"):
        array = np.array(value.to_numpy()).view(_Labelled)
        array.table = value.copy()
        return array
    if isinstance(value, np.ndarray):
        return np.array(value)
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    if isinstance(value, list | deque | range):
        return list(map(plain, value))
    if isinstance(value, Mapping):
        return {key: plain(entry) for key, entry in value.items()}
    if isinstance(value, set):
        return set(value)
    if hasattr(value, "numpy"):
        return np.array(value.numpy())
    if hasattr(value, "to_numpy"):
        return np.array(value.to_numpy())
    return value


def as_numbers(value: Any) -> np.ndarray | None:
    if not isinstance(value, numbers.Number | np.generic | np.ndarray | list | tuple):
        return None
    try:
        array = np.asarray(value)
    except ValueError:  # Its rows differ in length.
        return None
    if array.dtype == object and any(isinstance(each, Fraction) for each in array.flat):
        return array.astype(float) if all(isinstance(x, numbers.Real) for x in array.flat) else None
    return array if array.dtype.kind in "biufc" else None


def conformed(got: Any, expected: Any, what: str = "Your result") -> Any:
    """``got`` in the form of ``expected``, so that a list can stand for an array or a tuple."""
    wrong = WrongShape(f"{what} is {form(got)}; it should be {form(expected)}.")
    if _table(got) is not None and _table(expected) is not None:
        got = _with_labels_checked(got.table, expected.table, what)
    if isinstance(expected, dict):
        if not isinstance(got, dict):
            raise wrong
        if got.keys() != expected.keys():
            return got
        return {key: conformed(got[key], expected[key], f"Your {key!r}") for key in expected}
    if not isinstance(expected, tuple) and (array := as_numbers(expected)) is not None:
        given = as_numbers(got)
        if given is None or (given.shape != array.shape and (given.size or array.size)):
            raise wrong
        return given.reshape(array.shape)[()]
    if _is_sequence(expected):
        if not _is_sequence(got) or len(got) != len(expected):
            raise wrong
        parts = enumerate(zip(got, expected, strict=True), start=1)
        kind = tuple if isinstance(expected, tuple) else list
        return kind(conformed(*pair, f"Part {k} of your result") for k, pair in parts)
    if isinstance(expected, Set) and not isinstance(got, Set):
        raise wrong
    return got


def is_list_for_array(got: Any, expected: Any) -> bool:
    """Whether a result, or a member of a tuple of results, is a list where ours is an array."""
    if isinstance(expected, tuple) and isinstance(got, tuple | list):
        return any(map(is_list_for_array, got, expected))
    return isinstance(expected, np.ndarray) and isinstance(got, list | tuple)


def lost_an_axis(got: Any, expected: Any) -> bool:
    """Whether ``got``, or a member of it, lacks an axis along which ``expected`` has length 1."""
    if isinstance(expected, tuple) and isinstance(got, tuple):
        return any(map(lost_an_axis, got, expected))
    x, y = as_numbers(got), as_numbers(expected)
    if x is None or y is None:
        return False
    return x.ndim < y.ndim and x.squeeze().shape == y.squeeze().shape


def _table(value: Any) -> Any:
    return value.table if isinstance(value, _Labelled) else None


def _with_labels_checked(got: Any, expected: Any, what: str) -> np.ndarray:
    """Columns go by name. Rows go by position, and each must stand under its right label."""
    same_columns = got.ndim == expected.ndim == 2 and set(got) == set(expected)
    if same_columns and got.columns.is_unique and expected.columns.is_unique:
        got = got[expected.columns]
    yours, right = list(got.index), list(expected.index)
    only_numbered = list(range(len(right))) in (yours, right)
    if len(yours) == len(right) and not (only_numbered or got.index.equals(expected.index)):
        reordered = got.index.is_unique and set(yours) == set(right)
        # Rows with equal values, such as tied counts, may come in either order.
        if not (reordered and got.reindex(expected.index).set_axis(got.index).equals(got)):
            raise WrongShape(f"{what} has the labels {shown(yours)}, not {shown(right)}.")
    return got.to_numpy()


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def close(a: Any, b: Any, tolerance: float) -> bool:
    """Equal in shape, and in value to a relative ``tolerance`` (a tenth of it, absolute)."""
    if a is b:
        return True
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(close(a[key], b[key], tolerance) for key in a)
    x, y = as_numbers(a), as_numbers(b)
    if x is not None and y is not None:
        return x.shape == y.shape and (
            x.tobytes() == y.tobytes()
            if tolerance == 0 and x.dtype == y.dtype
            else bool(np.allclose(x, y, tolerance, tolerance / 10, equal_nan=True))
        )
    if _is_sequence(a) and _is_sequence(b):
        return len(a) == len(b) and all(close(*pair, tolerance) for pair in zip(a, b, strict=True))
    return not (_is_sequence(a) or _is_sequence(b)) and bool(a == b)


def size(value: Any) -> int:
    """How many numbers there are to read."""
    if isinstance(value, list | tuple | Set | dict):
        return sum(map(size, value.values() if isinstance(value, dict) else value))
    return value.size if isinstance(value, np.ndarray) else 1


def form(value: Any) -> str:
    if value is None:
        return "None"
    if isinstance(value, tuple):
        return f"a tuple of {len(value)}"
    if isinstance(value, list) and not any(map(_is_sequence, value)):
        return f"a list of {len(value)}" if value else "an empty list"
    if isinstance(value, list) and all(isinstance(each, np.ndarray) for each in value):
        return f"a list of {len(value)} array(s), the first of shape {value[0].shape}"
    if (array := as_numbers(value)) is not None:
        return f"an array of shape {array.shape}" if array.ndim else "a single number"
    if _is_sequence(value):
        return f"a list of {len(value)}"
    return "text" if isinstance(value, str) else f"of type {type(value).__name__}"


def shown(value: Any) -> str:
    """``value`` as a learner would write it, with no dtypes and no addresses."""
    if _table(value) is not None:
        return value.table.to_string(max_rows=20)
    if isinstance(value, np.ndarray) and value.ndim:
        value = value + 0.0 if value.dtype.kind == "f" else value  # No -0.
        text = np.array2string(
            value, 72, 5, separator=", ", threshold=60, suppress_small=_has_no_tiny_entry(value)
        )
        return text.replace("\n\n", "\n")
    if isinstance(value, np.ndarray | np.generic):
        value = value.item()
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, dict):
        return _joined([f"{shown(key)}: {shown(entry)}" for key, entry in value.items()], "{}")
    if isinstance(value, Set):
        return _joined(sorted(map(shown, value)), "{}") if value else "set()"
    if isinstance(value, list | tuple):
        return _joined(list(map(shown, value)), "[]" if isinstance(value, list) else "()")
    if isinstance(value, np.random.Generator):
        return "a seeded np.random.Generator"
    text = repr(value)
    return getattr(value, "__name__", f"a {type(value).__name__}") if " at 0x" in text else text


def _has_no_tiny_entry(array: np.ndarray) -> bool:
    return array.dtype.kind == "f" and not 0 < np.abs(array).max(initial=0) < 1e-3


def _joined(parts: list[str], brackets: str) -> str:
    parts = parts if len(parts) <= 30 else [*parts[:10], "...", *parts[-3:]]
    tall = any("\n" in part for part in parts) or max(map(len, parts), default=0) > 36
    inside = ",\n".join(parts).replace("\n", "\n ") if tall else ", ".join(parts)
    return brackets[0] + inside + brackets[1]
