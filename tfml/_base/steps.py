"""Training loops that are generators, made to speak up if nobody runs them."""

import functools
import warnings
from collections.abc import Callable, Generator
from typing import Any, Generic, ParamSpec, TypeVar

Step = TypeVar("Step")
Arguments = ParamSpec("Arguments")

ADVICE = "It takes a step only when asked for one: put the call in list(...), or loop over it."


class TrainingLoop(Generator[Step, None, None], Generic[Step]):
    """A generator that warns if it is dropped unused, as a coroutine does if never awaited."""

    def __init__(self, steps: Generator[Step, None, None]) -> None:
        self._steps, self._used = steps, False

    def send(self, value: None) -> Step:
        self._used = True
        return self._steps.send(value)

    def throw(self, *error: Any) -> Step:  # close() comes here too.
        self._used = True
        return self._steps.throw(*error)

    def __repr__(self) -> str:
        # A notebook keeps a cell's last value, so there this is seen in place of the warning.
        if self._used:
            return "<A training loop that has been started>"
        return f"<This loop has trained nothing yet. {ADVICE}>"

    def __del__(self) -> None:
        if not self._used:
            warnings.warn(f"This loop trained nothing. {ADVICE}", RuntimeWarning, stacklevel=2)


def warns_if_unused(
    loop: Callable[Arguments, Generator[Step, None, None]],
) -> Callable[Arguments, TrainingLoop[Step]]:
    """For a generator that trains the caller's objects, where a bare call looks like training."""

    @functools.wraps(loop)
    def watched(*args: Arguments.args, **kwargs: Arguments.kwargs) -> TrainingLoop[Step]:
        return TrainingLoop(loop(*args, **kwargs))

    return watched
