"""A paper that asks, marks and explains. It prints plain text, as ``check`` does."""

# ruff: noqa: T201

import reprlib
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from tfml._base.validation import check_integer
from tfml.exercises.exams.arithmetic import as_number
from tfml.exercises.exams.attempts import Attempt, AttemptLog
from tfml.exercises.exams.marking import accepted_values, all_right, diagnosis
from tfml.exercises.exams.question import Question


class Paper:
    """One seed's questions. Each exam gives its ``topics``, and the ``name`` of its record."""

    name: ClassVar[str]
    topics: ClassVar[tuple[Callable[[np.random.Generator], Question], ...]]

    def __init__(self, seed: int = 0) -> None:
        self.seed = check_integer("seed", seed, minimum=0)
        self.questions = [self._drawn(n, self.seed) for n in range(1, len(self.topics) + 1)]
        self._log = AttemptLog(self.name)
        self._answer_cells_run: set[int] = set()

    def __repr__(self) -> str:
        return f"{type(self).__name__}(seed={self.seed})"

    def ask(self, number: int) -> None:
        """Print a question.

        Parameters
        ----------
        number : int
            The question, counted from 1.
        """
        question = self._question(number)
        print(f"{number}. {question.title}\n{question.text}\nFind:")
        for letter, part in question.lettered.items():
            print(f"  ({letter}) {part.asks}")

    def answer(self, number: int, *, seed: int | None = None, **answers: Any) -> None:
        """Mark some parts of a question, as in ``answer(3, a=0.25, b="2/7")``.

        Parameters
        ----------
        number : int
            The question, counted from 1.
        seed : int, optional
            The paper that these answers are for. It is needed only to repeat an answer that you
            gave on another paper, which would otherwise be left unmarked.
        **answers : float or str
            By the part's letter: a number, or text such as "28%" or "log(4)". None skips a part.
        """
        question, written = self._question(number), self._read(number, answers)
        number = int(number)
        self._answer_cells_run.add(number)
        if not written:
            print(f"Question {number}: not attempted yet.")
            return
        if seed is None:
            left_over = self._left_over(number, written)
        else:
            left_over = set() if seed == self.seed else set(written)
        submitted = {letter: v for letter, v in written.items() if letter not in left_over}
        here, _ = self._log.of_question(number, self.seed)
        if not submitted.items() <= _latest(here).items():
            self._log.add(Attempt(self.seed, number, written, submitted))
        accepted = accepted_values(question, [*(each.submitted for each in here), submitted])
        for letter, value in written.items():
            if letter in left_over:
                print(f"({letter}) Not marked: this answer was written for another paper.")
            elif value in accepted[letter]:
                print(f"({letter}) Right.")
            else:
                print(f"({letter}) {diagnosis(value, question.lettered[letter])}")
        if left_over:
            print(
                f"Replace it. If you do mean it for this paper, put seed={self.seed} in the call."
            )

    def explain(self, number: int, *, seed: int | None = None) -> None:
        """Print the worked answer. Parts that you try afterwards do not count as first tries.

        Parameters
        ----------
        number : int
            The question, counted from 1.
        seed : int, optional
            The paper that you mean. A call left over from another paper gives nothing away.
        """
        question = self._question(number)
        here, elsewhere = self._log.of_question(number, self.seed)
        # Running all the cells with a new seed also runs the old paper's calls of explain.
        unanswered = number in self._answer_cells_run and not here
        left_over = unanswered and any(each.explained for each in elsewhere)
        if seed != self.seed and (left_over or seed is not None):
            print(
                "This call may be left over from another paper. To see this paper's working, "
                f"call explain({number}, seed={self.seed})."
            )
            return
        if not any(each.explained for each in here):
            self._log.add(Attempt(self.seed, int(number), explained=True))
        for letter, part in question.lettered.items():
            print(f"({letter}) {part.rule}\n    = {part.working}\n    = {part.answer:.6g}")

    def score(self) -> None:
        """Print the marks, one for each part: right at the first try, and right now."""
        if not self._log.saved:
            print("This folder cannot be written to, so these marks last only until a restart.")
        totals = np.zeros(3, dtype=int)
        print(f"{'':26}first try  now  out of")
        for number, question in enumerate(self.questions, start=1):
            row = [*self._marks(number), len(question.parts)]
            totals += row
            print(f"{number:>2}. {question.title:22}{row[0]:>9}{row[1]:>5}{row[2]:>8}")
        print(f"{'    Total':26}{totals[0]:>9}{totals[1]:>5}{totals[2]:>8}")

    def _marks(self, number: int) -> tuple[int, int]:
        here, _ = self._log.of_question(number, self.seed)
        accepted = accepted_values(self._question(number), [each.submitted for each in here])
        first: dict[str, float] = {}
        for attempt in here:
            if attempt.explained:
                break
            first = attempt.submitted | first
        return (
            sum(first.get(letter) in right for letter, right in accepted.items()),
            sum(_latest(here).get(letter) in right for letter, right in accepted.items()),
        )

    def _left_over(self, number: int, written: dict[str, float]) -> set[str]:
        """The parts whose answers still stand in the cell from another paper."""
        here, elsewhere = self._log.of_question(number, self.seed)
        new = dict(written.items() - _latest(here).items())
        repeated = {
            letter
            for letter, value in new.items()
            if any(each.submitted.get(letter) == value for each in elsewhere)
        }
        if any(each.written == written for each in elsewhere):  # The cell was not edited.
            return set(new)
        question = self._question(number)
        accepted = accepted_values(question, [*(each.submitted for each in here), written])
        wrong = {letter for letter, value in new.items() if value not in accepted[letter]}
        if repeated & wrong:
            return repeated
        # The record may not have come with the notebook. Then the likeliest papers are the one
        # that the notebook starts with and the one before this. One number could fit by chance.
        likely = {0, max(self.seed - 1, 0)} - {self.seed} - {each.seed for each in elsewhere}
        unrecorded = (all_right(self._drawn(number, seed), written) for seed in likely)
        # Otherwise, a right answer that repeats in an edited cell is one that two papers share.
        return set(new) if wrong and len(written) > 1 and any(unrecorded) else set()

    def _read(self, number: int, answers: dict[str, Any]) -> dict[str, float]:
        letters, written = self._question(number).lettered, {}
        for letter, value in sorted(answers.items()):
            if value is None:
                continue
            if letter not in letters:
                raise ValueError(f"Question {number} has parts {', '.join(letters)}; got {letter}.")
            try:
                # Rounding makes "28%", "7/25" and 0.28 the very same answer.
                written[letter] = round(as_number(value), 10)
            except ValueError as error:
                raise ValueError(
                    f'Give ({letter}) as one number, such as 0.25, "1/4" or "25%"; '
                    f"got {reprlib.repr(value)}. {error} Nothing was marked."
                ) from None
        return written

    def _drawn(self, number: int, seed: int) -> Question:
        rng = np.random.default_rng([seed, number - 1])
        for _ in range(1000):  # Until no slip would earn the mark, or pass for another slip.
            question = self.topics[number - 1](rng)
            if all(part.is_clear() for part in question.parts):
                return question
        raise RuntimeError(f"No numbers tell the mistakes of {question.title!r} apart.")

    def _question(self, number: int) -> Question:
        if check_integer("The question's number", number) > len(self.topics):
            raise ValueError(f"The questions run from 1 to {len(self.topics)}; got {number}.")
        return self.questions[number - 1]


def _latest(attempts: list[Attempt]) -> dict[str, float]:
    return {letter: value for each in attempts for letter, value in each.submitted.items()}
