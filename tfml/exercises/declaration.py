"""What an exercise consists of."""

import ast
import contextlib
import inspect
import re
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from tfml.exercises.drawing import LARGEST_SIZE, Draw
from tfml.exercises.listing import defined, edited, listing

Function = Callable[..., Any]
Inputs = tuple[Any, ...]
Wrong = Mapping[str, str] | Function

_MOST_REDRAWS = 1000


@dataclass(frozen=True, eq=False)
class Mistake:
    """A wrong answer that ``check`` knows by its behaviour.

    Parameters
    ----------
    label : str
        Its name in a class's tally.
    message : str
        What the learner is told, in one sentence.
    wrong : dict, function or list
        How to make the mistake: edits to the solution's text, ``{old: new}``, or a whole function.
        A list holds several ways to make it.
    error : str, optional
        A regular expression for the crash that this mistake can also end in.
    recognise : function, optional
        ``recognise(result, *inputs)`` stands in for equality with ``wrong``'s result, for a mistake
        whose results vary too much to list.

    Examples
    --------
    >>> Mistake("sum", "You added the squares up; average them.", {"np.mean": "np.sum"}).label
    'sum'
    """

    label: str
    message: str
    wrong: Wrong | list[Wrong]
    _: KW_ONLY
    error: str | None = None
    recognise: Callable[..., Any] | None = None


@dataclass(frozen=True)
class Note:
    """Advice for an answer that passes.

    Parameters
    ----------
    message : str
    applies : function
        The advice is given if ``applies(answer)`` is true, or crashes.

    Examples
    --------
    >>> note = Note("An empty list gives None.", applies=lambda answer: answer([]) is None)
    >>> note.applies(sum)
    False
    """

    message: str
    applies: Callable[[Function], Any]


@dataclass(frozen=True, eq=False)
class Exercise:
    """One function to write. docs/exercises.md explains each field."""

    solution: Function
    _: KW_ONLY
    inputs: Callable[[Draw], Inputs | None] | None = None
    hints: Sequence[str] = ()
    reference: Function | None = None
    mistakes: Sequence[Mistake] = ()
    edge_cases: Sequence[Inputs] = ()
    observe: Function | None = None
    agree: Callable[..., Any] | None = None
    changes: Sequence[str] = ()
    optional: Sequence[str] = ()
    may_use: Sequence[Function] = ()
    notes: Sequence[Note] = ()
    requirements: Sequence[Note] = ()
    needs_arrays: bool = False
    integers: bool = True
    trials: int = 60
    tolerance: float = 1e-4

    def __post_init__(self) -> None:
        if not (self.inputs and self.trials > 0) and not self.edge_cases:
            raise ValueError(f"{self.name} needs inputs or edge_cases, or any answer would pass.")

    @property
    def name(self) -> str:
        return self.solution.__name__

    @cached_property
    def parameters(self) -> list[str]:
        """Those that an answer takes: all but the ``optional`` ones, and those after a ``*``."""
        parameters = inspect.signature(self.solution).parameters.values()
        positional = [each.name for each in parameters if each.kind is not each.KEYWORD_ONLY]
        return [name for name in positional if name not in self.optional]

    @cached_property
    def input_names(self) -> list[str]:
        if self.observe is None:
            return self.parameters
        names = list(inspect.signature(self.observe).parameters.values())[1:]
        passes_them_on = any(name.kind is name.VAR_POSITIONAL for name in names)
        return self.parameters if passes_them_on else [name.name for name in names]

    @cached_property
    def source(self) -> str:
        return listing(self.solution)

    @cached_property
    def result_names(self) -> list[str]:
        """``["mu", "var"]`` for a solution that ends in ``return mu, var``."""
        with contextlib.suppress(OSError, SyntaxError):  # Typed at a prompt, or beside a %magic.
            match ast.parse(self.source).body:
                case [*_, ast.FunctionDef(body=[*_, ast.Return(value=ast.Tuple(elts=parts))])]:
                    texts = [re.sub(r"^float\((.*)\)$", r"\1", ast.unparse(x)) for x in parts]
                    return [text for text in texts if text.isidentifier()]
        return []

    @cached_property
    def variants(self) -> list[Mistake]:
        """The mistakes, with one entry for each way to make them."""
        return [
            replace(mistake, wrong=way)
            for mistake in self.mistakes
            for way in (mistake.wrong if isinstance(mistake.wrong, list) else [mistake.wrong])
        ]

    def making(self, *mistakes: Mistake) -> Function:
        """The solution with these variants in it. ``LookupError`` if they do not combine."""
        source = self.source
        for mistake in mistakes:
            if isinstance(mistake.wrong, Mapping):
                source = edited(source, mistake.wrong)
            elif callable(mistake.wrong) and len(mistakes) == 1:
                return mistake.wrong
            else:
                raise LookupError(f"{mistake.label!r} is not an edit.")
        return defined(source, self.name, {"np": np} | inspect.unwrap(self.solution).__globals__)

    def draws(self) -> Iterator[tuple[Draw, Inputs]]:
        """The same inputs on every run, each after a draw that gives it again.

        Half are small, to have a small one to show.
        """
        if self.inputs is None:
            return
        rng = np.random.default_rng(zlib.crc32(self.name.encode()))
        for size in np.geomspace(1, LARGEST_SIZE, self.trials).round():
            for _ in range(_MOST_REDRAWS):
                state = rng.bit_generator.state
                if (inputs := self.inputs(Draw(rng, int(size)))) is not None:
                    break
            if not isinstance(inputs, tuple):
                raise TypeError(
                    f"The inputs of {self.name} must return a tuple of arguments, such as (X,), "
                    f"but gave {type(inputs).__name__} at size {size:g}."
                )
            again = np.random.default_rng(0)
            again.bit_generator.state = state
            yield Draw(again, int(size)), inputs
