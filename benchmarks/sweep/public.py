"""The public calls that the sweep must cover."""

import inspect
from collections.abc import Iterable, Iterator
from types import ModuleType

import tfml


def uncovered(contests: Iterable[str]) -> list[str]:
    """The public functions and methods that none of these contest names times."""
    timed = {name.partition(" (")[0] for name in contests}
    return sorted(aliases[0] for aliases in _calls().values() if timed.isdisjoint(aliases))


def _calls() -> dict[object, list[str]]:
    """Each call's names. A method that several classes inherit need be timed on only one."""
    calls: dict[object, list[str]] = {"load": ["load"]}
    for package in tfml.__all__:
        module = getattr(tfml, package)
        if isinstance(module, ModuleType) and package != "backend":
            for name, function in _functions(module):
                whole_model = name.endswith((".fit", ".save"))
                key = (package, name) if whole_model else function
                calls.setdefault(key, []).append(f"{package}.{name}")
    return calls


def _functions(module: ModuleType) -> Iterator[tuple[str, object]]:
    here = [n for n, v in vars(module).items() if getattr(v, "__module__", "") == module.__name__]
    for name in getattr(module, "__all__", here):
        value = getattr(module, name)
        members = {name: value}
        if inspect.isclass(value):
            members = {f"{name}.{method}": call for method, call in inspect.getmembers(value)}
        for label, member in members.items():
            last = label.rpartition(".")[2]
            function = inspect.unwrap(getattr(member, "__func__", member))
            ours = inspect.isfunction(function) and function.__module__.startswith("tfml.")
            ours = ours and not getattr(function, "__isabstractmethod__", False)
            if ours and (last == "__call__" or not last.startswith("_")):
                yield label, function
