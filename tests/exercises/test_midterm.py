import math

import pytest

from tfml.exercises import Midterm


def by_hand(part):
    """The printed working, in plain arithmetic that shares no code with the library's answer."""
    return eval(part.working, vars(math).copy())


def last_line(capsys):
    return capsys.readouterr().out.splitlines()[-1].split()


@pytest.mark.parametrize("seed", range(6))
def test_the_working_gives_the_answer_and_two_decimals_earn_full_marks(seed, capsys):
    exam = Midterm(seed)
    for number, question in enumerate(exam.questions, start=1):
        exam.ask(number)
        for letter, part in zip("abcd", question.parts, strict=False):
            assert by_hand(part) == pytest.approx(part.answer, abs=1e-9), part
            exam.answer(number, **{letter: round(by_hand(part), 2)})
        exam.explain(number)
    assert capsys.readouterr().out.isascii()
    exam.score()
    assert last_line(capsys) == ["Total", "32", "32", "32"]


def test_each_mistake_is_named_and_earns_nothing(capsys):
    exam = Midterm(7)
    for number, question in enumerate(exam.questions, start=1):
        for letter, part in zip("abcd", question.parts, strict=False):
            for message, value in part.mistakes.items():
                exam.answer(number, **{letter: round(float(value), 2)})
                assert message in capsys.readouterr().out
            exam.answer(number, **{letter: 1234})
            assert "no listed mistake" in capsys.readouterr().out
    exam.score()
    assert last_line(capsys) == ["Total", "0", "0", "32"]


def test_the_seed_decides_the_numbers():
    first, again, other = ([q.text for q in Midterm(seed).questions] for seed in (1, 1, 2))
    assert first == again
    assert sum(a != b for a, b in zip(first, other, strict=True)) >= 10


def test_second_tries_and_copied_answers_are_counted_apart(capsys):
    exam = Midterm()
    a, b, c = (part.answer for part in exam.questions[0].parts)
    exam.answer(1, a=a, b=b + 1, c=None)
    exam.answer(1, a=a, b=b)
    exam.explain(1)
    exam.answer(1, c=c)
    exam.score()
    assert last_line(capsys) == ["Total", "1", "3", "32"]


@pytest.mark.parametrize(
    ("number", "answers", "message"),
    [
        (13, {}, "1 to 12"),
        (0, {}, "1 or more"),
        (1, {"z": 1}, "parts a, b, c"),
        (1, {"a": "1/2"}, "one number"),
    ],
)
def test_bad_answers_are_explained(number, answers, message):
    with pytest.raises(ValueError, match=message):
        Midterm().answer(number, **answers)
