"""Whether an answer is right, and if it is not, which slip it shows."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from tfml.exercises.exams.arithmetic import as_number
from tfml.exercises.exams.question import TOLERANCE, Part, Question


def accepted_values(
    question: Question, submissions: Sequence[Mapping[str, float]]
) -> dict[str, set[float]]:
    """The submitted values that earn each part's mark."""
    accepted: dict[str, set[float]] = {}
    for letter, part in question.lettered.items():
        targets = [part.answer, *_followed_through(part, question, accepted)]
        values = {each[letter] for each in submissions if letter in each}
        accepted[letter] = {v for v in values if any(_matches(v, target) for target in targets)}
    return accepted


def all_right(question: Question, answers: Mapping[str, float]) -> bool:
    accepted = accepted_values(question, [answers])
    return all(accepted[letter] for letter in answers)


def diagnosis(value: float, part: Part) -> str:
    for message, result in part.mistakes.items():
        if _matches(value, result):
            return f"Not right. {message}"
    if abs(value - part.answer) < 5 * TOLERANCE:
        return "Not right, but near. Keep more digits on the way, and give two decimals."
    return "Not right, and it matches no listed mistake."


def _followed_through(
    part: Part, question: Question, accepted: Mapping[str, set[float]]
) -> Iterator[float]:
    """The part's value from each mix of the exact earlier answers and the learner's own."""
    for formula in part.from_earlier:
        letters = [letter for letter in accepted if letter in formula]
        choices = [{question.lettered[letter].answer, *accepted[letter]} for letter in letters]
        for values in product(*choices):
            with contextlib.suppress(ValueError):
                yield as_number(formula, dict(zip(letters, values, strict=True)))


def _matches(value: float, target: float) -> bool:
    return bool(abs(value - target) < TOLERANCE - 1e-9)
