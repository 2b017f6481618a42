"""A paper that asks, marks and explains. It prints plain text, as ``check`` does."""

# ruff: noqa: T201

import math
import numbers
from string import ascii_lowercase
from typing import Any

import numpy as np

from tfml._base.validation import check_integer
from tfml.exercises.midterm import beliefs, mining, predictions
from tfml.exercises.midterm.question import TOLERANCE, Part, Question

TOPICS = (
    mining.rules,
    mining.distances,
    beliefs.bayes_rule,
    beliefs.coin,
    beliefs.poisson,
    beliefs.information,
    beliefs.spam,
    predictions.conditioning,
    mining.components,
    predictions.penalties,
    predictions.gaussian_process,
    mining.linkages,
)


class Midterm:
    """Twelve questions in the review's order, to work by hand.

    Parameters
    ----------
    seed : int
        The same seed gives the same numbers.

    Examples
    --------
    >>> exam = Midterm(seed=0)
    >>> exam.ask(3)
    3. Bayes' rule
    ...
    >>> exam.answer(3, a=100)
    (a) Not right, and it matches no listed mistake.
    """

    def __init__(self, seed: int = 0) -> None:
        self.seed = check_integer("seed", seed, minimum=0)
        self.questions = [self._drawn(number) for number in range(len(TOPICS))]
        # For each part that was tried: was it right the first time, and is it right now?
        self._marks: dict[tuple[int, str], tuple[bool, bool]] = {}
        self._explained: set[int] = set()

    def __repr__(self) -> str:
        return f"Midterm(seed={self.seed})"

    def ask(self, number: int) -> None:
        """Print a question.

        Parameters
        ----------
        number : int
            The question, from 1 to 12.
        """
        question = self._question(number)
        print(f"{number}. {question.title}\n{question.text}\nFind:")
        for letter, part in self._parts(number).items():
            print(f"  ({letter}) {part.asks}")

    def answer(self, number: int, **answers: Any) -> None:
        """Mark some parts of a question, as in ``answer(3, a=0.25, b=2 / 7)``.

        Parameters
        ----------
        number : int
            The question, from 1 to 12.
        **answers : float
            By the part's letter. None skips a part.
        """
        parts = self._parts(number)
        given = {letter: value for letter, value in answers.items() if value is not None}
        for letter, value in given.items():
            if letter not in parts:
                raise ValueError(f"Question {number} has parts {', '.join(parts)}; got {letter}.")
            if not isinstance(value, numbers.Real) or not math.isfinite(value):
                raise ValueError(
                    f"Give ({letter}) as one number, such as 0.25 or 1 / 4; got {value!r}."
                )
        if not given:
            print(f"Question {number}: not attempted yet.")
        for letter, value in sorted(given.items()):
            right = _matches(value, parts[letter].answer)
            unaided = right and number not in self._explained
            first, _ = self._marks.get((number, letter), (unaided, right))
            self._marks[number, letter] = first, right
            print(f"({letter}) {'Right.' if right else _diagnosis(value, parts[letter])}")

    def explain(self, number: int) -> None:
        """Print the worked answer. Parts that you try afterwards do not count as first tries.

        Parameters
        ----------
        number : int
            The question, from 1 to 12.
        """
        for letter, part in self._parts(number).items():
            print(f"({letter}) {part.rule}\n    = {part.working}\n    = {part.answer:.4g}")
        self._explained.add(number)

    def score(self) -> None:
        """Print the marks, one for each part: right at the first try, and right now."""
        totals = np.zeros(3, dtype=int)
        print(f"{'':26}first try  now  out of")
        for number, question in enumerate(self.questions, start=1):
            marks = [self._marks.get((number, letter), (0, 0)) for letter in self._parts(number)]
            row = [*np.sum(marks, axis=0), len(marks)]
            totals += row
            print(f"{number:>2}. {question.title:22}{row[0]:>9}{row[1]:>5}{row[2]:>8}")
        print(f"{'    Total':26}{totals[0]:>9}{totals[1]:>5}{totals[2]:>8}")

    def _drawn(self, index: int) -> Question:
        rng = np.random.default_rng([self.seed, index])
        for _ in range(1000):  # Until no slip would earn the mark, or pass for another slip.
            question = TOPICS[index](rng)
            if all(part.is_clear() for part in question.parts):
                return question
        raise RuntimeError(f"No numbers tell the mistakes of {question.title!r} apart.")

    def _question(self, number: int) -> Question:
        if check_integer("The question's number", number) > len(TOPICS):
            raise ValueError(f"The questions run from 1 to {len(TOPICS)}; got {number}.")
        return self.questions[number - 1]

    def _parts(self, number: int) -> dict[str, Part]:
        return dict(zip(ascii_lowercase, self._question(number).parts, strict=False))


def _matches(value: Any, target: float) -> bool:
    return bool(abs(value - target) < TOLERANCE - 1e-9)


def _diagnosis(value: Any, part: Part) -> str:
    for message, result in part.mistakes.items():
        if _matches(value, result):
            return f"Not right. {message}"
    if abs(value - part.answer) < 5 * TOLERANCE:
        return "Not right, but near. Keep more digits on the way, and give two decimals."
    return "Not right, and it matches no listed mistake."
