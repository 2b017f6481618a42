"""Write the API reference: a page for each public module, which autodoc fills from docstrings."""

import inspect
import pkgutil
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import tfml


def write_reference(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for module in public_modules():
        (folder / f"{module.__name__}.rst").write_text(page(module), encoding="utf-8")


def public_modules() -> list[ModuleType]:
    """tfml, its packages, and each chapter's module of pictures."""
    packages = [value for value in exported(tfml).values() if inspect.ismodule(value)]
    shared = {value.__module__ for value in exported(tfml.plots).values() if callable(value)}
    plots = {each.name for each in pkgutil.iter_modules(tfml.plots.__path__, "tfml.plots.")}
    return [tfml, *packages, *(import_module(name) for name in plots - shared if "._" not in name)]


def exported(module: ModuleType) -> dict[str, Any]:
    """What the module lists in ``__all__``; and where it has no list, what it defines."""
    if hasattr(module, "__all__"):
        return {name: getattr(module, name) for name in module.__all__}
    return {
        name: value
        for name, value in vars(module).items()
        if getattr(value, "__module__", None) == module.__name__ and not name.startswith("_")
    }


def page(module: ModuleType) -> str:
    """A table of the classes and one of the functions, and then the entry for each name."""
    kinds: dict[str, list[str]] = {"class": [], "function": [], "data": []}
    for name, value in sorted(exported(module).items(), key=lambda item: item[0].lower()):
        if not inspect.ismodule(value):
            kind = "class" if inspect.isclass(value) else "function" if callable(value) else "data"
            kinds[kind].append(name)

    title = module.__name__
    blocks = [f"{title}\n{'=' * len(title)}", f".. automodule:: {title}"]
    for kind, heading in ("class", "Classes"), ("function", "Functions"):
        if kinds[kind]:
            blocks += [f".. rubric:: {heading}", ".. autosummary::\n   :signatures: none"]
            blocks.append("\n".join(f"   {name}" for name in kinds[kind]))
    blocks += [
        f".. autoclass:: {name}\n{_methods(getattr(module, name))}" for name in kinds["class"]
    ]
    blocks += [f".. autofunction:: {name}" for name in kinds["function"]]
    # A constant has no docstring of its own, so its entry is its value.
    blocks += [f".. data:: {name}\n   :value: {getattr(module, name)!r}" for name in kinds["data"]]
    return "\n\n".join(blocks) + "\n"


def _methods(cls: type) -> str:
    """The option that lists what tfml wrote, here or in a base, and nothing of scikit-learn's."""
    names = {
        name
        for base in cls.__mro__
        for name, member in vars(base).items()
        if not name.startswith("_") and _is_ours(member)
    }
    return f"   :members: {', '.join(sorted(names))}" if names else ""


def _is_ours(member: Any) -> bool:
    function = member.fget if isinstance(member, property) else member
    return str(getattr(function, "__module__", "")).startswith("tfml") and not inspect.isclass(
        member
    )
