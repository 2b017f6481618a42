"""Every function and class that users may import, under its full name."""

import inspect
import pkgutil
from importlib import import_module

import tfml


def _exported(module):
    if hasattr(module, "__all__"):
        return {name: getattr(module, name) for name in module.__all__}
    own = {n: v for n, v in vars(module).items() if getattr(v, "__module__", "") == module.__name__}
    return {name: value for name, value in own.items() if not name.startswith("_")}


_PLOTS = [each.name for each in pkgutil.iter_modules(tfml.plots.__path__) if each.name[0] != "_"]
_MODULES = [tfml, *(each for each in _exported(tfml).values() if inspect.ismodule(each))]
_MODULES += [import_module(f"tfml.plots.{n}") for n in _PLOTS if n not in ("style", "widgets")]

PUBLIC = {
    f"{module.__name__}.{name}": value
    for module in _MODULES
    for name, value in _exported(module).items()
    if callable(value)
}
