"""``@checked``: input checks and working in blocks, put on a lecture function from outside.

The function's body can then be the slide and nothing else.
"""

import functools
import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeVar, cast

import numpy as np

from tfml._base.blocks import blocks
from tfml._base.frames import as_pandas_or_array
from tfml._base.validation import (
    Seed,
    as_matrix,
    as_vector,
    check_integer,
    check_number,
    check_option,
    generator,
)

Array = np.ndarray
Indices = np.ndarray  # Of whole numbers.

Check = Callable[[Any, str], Any]
Rule = Callable[..., Any]
Result = TypeVar("Result", covariant=True)


class Checked(Protocol[Result]):
    """A lecture function. It takes data as people have it, and so any type of argument."""

    __name__: str

    def __call__(self, *args: Any, **kwargs: Any) -> Result: ...

    def unchecked(self, *args: Any, **kwargs: Any) -> Result: ...


@dataclass(frozen=True)
class Rows:
    """How to run a formula on a few rows at a time, so that its temporary arrays stay small.

    ``of`` names the arguments to cut, with spaces between. ``width`` is a rule for how many numbers
    the formula holds for each row; by default, as many as the largest other array has. ``at_least``
    rows go together, to be worth any work that each block repeats. ``join`` says how the blocks'
    results, or each member of a tuple of results, make the whole. ``by_columns`` stores the
    blocks of a narrow table column by column, since NumPy is slow to broadcast along short rows.
    """

    of: str
    width: Rule | None = None
    at_least: int = 1
    join: Literal["concatenate", "sum", "mean"] = "concatenate"
    by_columns: bool = False


def checked(
    *first: Rule,
    then: Rule | None = None,
    in_blocks: Rows | str | None = None,
    result: Rule | None = None,
    **checks: Check,
) -> Callable[[Callable[..., Result]], Checked[Result]]:
    """Check a lecture function's arguments, in this order, and then run its body.

    A *rule* is a function that takes whichever of the arguments it names. It raises an error, or
    returns None, or returns a dict of arguments to replace.

    1. The rules in ``first`` see the arguments as they were given, with any labels. A Polars or
       Arrow table has become a pandas one.
    2. ``checks`` gives an argument a ``check(value, name)``, whose result replaces it. An argument
       that is None, where None is its default, is left alone by all but ``seed``.
    3. The rule ``then`` sees the checked arguments, to compare their shapes.
    4. The body runs, ``in_blocks`` of rows if that is given.
    5. ``result(value, ...)`` may put labels back. It names arguments as they were given.

    ``function.unchecked`` leaves out all but step 4, for an estimator that has checked its input.
    """

    def decorate(formula: Callable[..., Result]) -> Checked[Result]:
        signature = inspect.signature(formula)
        rows = Rows(in_blocks) if isinstance(in_blocks, str) else in_blocks
        optional = {name for name, each in signature.parameters.items() if each.default is None}
        optional -= {name for name, check in checks.items() if check is seed}

        def by_name(args: Sequence[Any], kwargs: Mapping[str, Any]) -> dict[str, Any]:
            if not kwargs and len(args) == len(signature.parameters):
                return dict(zip(signature.parameters, args, strict=True))
            try:
                bound = signature.bind(*args, **kwargs)
            except TypeError as error:
                raise TypeError(f"{formula.__name__}(): {error}") from None
            bound.apply_defaults()
            return bound.arguments

        @functools.wraps(formula)
        def lecture_function(*args: Any, **kwargs: Any) -> Result:
            given = {name: as_pandas_or_array(v) for name, v in by_name(args, kwargs).items()}
            arguments = dict(given)
            for rule in first:
                arguments |= _apply(rule, arguments) or {}
            for name, check in checks.items():
                if arguments[name] is not None or name not in optional:
                    arguments[name] = check(arguments[name], name)
            if then:
                arguments |= _apply(then, arguments) or {}
            value = _in_blocks(formula, arguments, rows) if rows else formula(**arguments)
            return _apply(result, given, value) if result else value

        @functools.wraps(formula)
        def unchecked(*args: Any, **kwargs: Any) -> Result:
            if rows:
                return _in_blocks(formula, by_name(args, kwargs), rows)
            return formula(*args, **kwargs)

        unchecked.__qualname__ += ".unchecked"  # So that Dask can send it to a worker by name.
        vars(lecture_function)["unchecked"] = unchecked
        return cast(Checked[Result], lecture_function)

    return decorate


@functools.cache
def _names(rule: Rule) -> list[str]:
    return list(inspect.signature(rule).parameters)


def _apply(rule: Rule, arguments: Mapping[str, Any], *leading: Any) -> Any:
    return rule(*leading, *(arguments[name] for name in _names(rule)[len(leading) :]))


def _in_blocks(formula: Callable[..., Any], arguments: dict[str, Any], rows: Rows) -> Any:
    cut = rows.of.split()
    table = arguments[cut[0]]
    if rows.width:
        width = _apply(rows.width, arguments)
    else:
        others = (np.size(v) for k, v in arguments.items() if k not in cut and hasattr(v, "shape"))
        width = max([math.prod(table.shape[1:]), *others])
    pieces = list(blocks(len(table), max(width, 1), rows.at_least))
    if len(pieces) < 2:
        return formula(**arguments)

    stored = np.asfortranarray if rows.by_columns and table.shape[1] <= 8 else lambda block: block
    wholes: list[Any] = []
    for piece in pieces:
        value = formula(**arguments | {name: stored(arguments[name][piece]) for name in cut})
        parts = value if isinstance(value, tuple) else (value,)
        if rows.join == "concatenate":
            wholes = wholes or [np.empty((len(table), *p.shape[1:]), p.dtype) for p in parts]
            for whole, part in zip(wholes, parts, strict=True):
                whole[piece] = part
        else:
            share = (piece.stop - piece.start) / len(table) if rows.join == "mean" else 1
            totals = wholes or [0] * len(parts)
            wholes = [total + share * part for total, part in zip(totals, parts, strict=True)]
    return tuple(wholes) if isinstance(value, tuple) else wholes[0]


# The checks that most chapters need. A chapter's own are in its checks.py.

matrix: Check = as_matrix
vector: Check = as_vector


def floats(value: Any, name: str) -> np.ndarray:
    return np.asarray(value, dtype=float)


def long_matrix(X: Any, name: str) -> np.ndarray:
    """A matrix that is spared a float64 copy, since the formula converts it as it goes."""
    return as_matrix(X, name, keep_float32=True)


def whole_number(minimum: int = 1) -> Check:
    return lambda value, name: check_integer(name, value, minimum)


def number(low: float = 0.0, high: float = math.inf, *, above_low: bool = False) -> Check:
    return lambda value, name: check_number(name, value, low, high, above_low=above_low)


def one_of(*options: Any) -> Check:
    def check(value: Any, name: str) -> Any:
        check_option(name, value, options)
        return value

    return check


def seed(value: Seed, name: str) -> np.random.Generator:
    return generator(value)
