import ast
import math
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfml.exercises import FirstCourseExam, Midterm
from tfml.exercises.exams.arithmetic import as_number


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


@pytest.mark.parametrize("kind", [Midterm, FirstCourseExam])
def test_each_mistake_is_named_and_earns_nothing(kind, capsys):
    exam = kind(7)
    for number, question in enumerate(exam.questions, start=1):
        for letter, part in zip("abcd", question.parts, strict=False):
            for message, value in part.mistakes.items():
                exam.answer(number, **{letter: round(float(value), 2)})
                assert message in capsys.readouterr().out
            exam.answer(number, **{letter: 1234})
            assert "no listed mistake" in capsys.readouterr().out
    exam.score()
    assert last_line(capsys) == ["Total", "0", "0", "32"]


@pytest.mark.parametrize("kind", [Midterm, FirstCourseExam])
def test_the_seed_decides_the_numbers(kind):
    first, again, other = ([q.text for q in kind(seed).questions] for seed in (1, 1, 2))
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
        (1, {"a": "half"}, "one number"),
    ],
)
def test_bad_answers_are_explained(number, answers, message):
    with pytest.raises(ValueError, match=message):
        Midterm().answer(number, **answers)


def key(exam, number):
    return {k: round(part.answer, 2) for k, part in exam.questions[number - 1].lettered.items()}


def totals(exam, capsys):
    exam.score()
    return tuple(map(int, last_line(capsys)[1:3]))


def numbers(text):
    return [float(each) for each in re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", text)]


def literals(text):
    return [ast.literal_eval(each) for each in re.findall(r"[(\[][-\d, ]+[)\]]", text)]


def ratings(text):
    rows = [line.split()[2:] for line in text.splitlines() if line.startswith("movie")]
    return np.array([[np.nan if y == "?" else float(y) for y in row] for row in rows])


def solved_from_the_printed_text(questions):
    """The first course's answers, from what a student reads and with no call to tfml."""
    texts = [question.text for question in questions]
    asks = [[numbers(part.asks) for part in question.parts] for question in questions]

    *points, mu1, mu2 = np.array(literals(texts[0]))
    one = [x for x in points if math.dist(x, mu1) < math.dist(x, mu2)]
    two = [x for x in points if math.dist(x, mu1) > math.dist(x, mu2)]
    before = sum(min(math.dist(x, mu1), math.dist(x, mu2)) ** 2 for x in points) / 5
    after = sum(len(each) * np.var(each, axis=0).sum() for each in (one, two)) / 5
    yield [before, *np.mean(one, axis=0), after]

    mu, var = np.mean(literals(texts[1])), np.var(literals(texts[1]))
    yield [mu, var, math.exp(-((asks[1][2][0] - mu) ** 2) / 2 / var) / math.sqrt(math.tau * var)]

    p, y = (np.array(numbers(line)) for line in texts[2].splitlines()[1:])
    flagged = y[p < asks[2][0][0]]
    P, R = flagged.mean(), flagged.sum() / y.sum()
    yield [P, R, 2 / (1 / P + 1 / R), max(2 * y[:k].sum() / (k + y.sum()) for k in range(10))]

    Y, (*_, w, x, b) = ratings(texts[3]), asks[3][2]
    means = np.nanmean(Y, axis=1)
    yield [means[0], Y[0, 0] - means[0], w * x + b + means[0], means[1]]

    X, W = np.reshape(literals(texts[4]), (2, 2, 2))
    guesses = X @ W.T + [int(b) for b in re.findall(r"b = (\d)", texts[4])]
    J, (j, i) = np.nansum((guesses - ratings(texts[4])) ** 2) / 2, map(int, asks[4][0])
    yield [guesses[i - 1, j - 1], J, J + asks[4][2][0] / 2 * np.sum(X**2 + W**2)]

    mean, direction, x = (complex(*pair) for pair in literals(texts[5]))
    u = direction / abs(direction)
    turned = (x - mean) / u
    yield [turned.real, (mean + turned.real * u).real, turned.imag**2]

    *rewards, gamma = numbers(texts[6])
    yield [np.polyval(rewards[:0:-1], gamma), np.polyval(rewards[::-1], gamma)]

    [R], gamma, slip = literals(texts[7]), numbers(texts[7])[-1], asks[7][3][-1]
    V = list(R)
    for s in [1, 2, 3] * 200:
        V[s] = R[s] + gamma * max(V[s - 1], V[s + 1])
    yield [R[1] + gamma * v for v in (V[0], V[1], V[2], (1 - slip) * V[0] + slip * V[2])]

    [q], epsilon, (episodes, decay) = literals(texts[8]), numbers(texts[8])[-1], asks[8][2]
    greedy = [q[int(action) - 1] == max(q) for [action] in asks[8][:2]]
    yield [*(epsilon / len(q) + (1 - epsilon) * g for g in greedy), epsilon * decay**episodes]

    new, old, tau = numbers(texts[9])
    yield [new + (old - new) * (1 - tau) ** k for k in (1, 2)]


@pytest.mark.parametrize("seed", range(12))
def test_the_first_course_s_answers_follow_from_its_printed_questions(seed, capsys):
    exam = FirstCourseExam(seed)
    solved = zip(exam.questions, solved_from_the_printed_text(exam.questions), strict=True)
    for number, (question, answers) in enumerate(solved, start=1):
        assert [part.answer for part in question.parts] == pytest.approx(answers, abs=1e-8)
        assert [by_hand(part) for part in question.parts] == pytest.approx(answers, abs=1e-4)
        exam.answer(number, **dict(zip("abcd", np.round(answers, 2), strict=False)))
    assert totals(exam, capsys) == (32, 32)


@pytest.mark.parametrize("kind", [Midterm, FirstCourseExam])
@pytest.mark.parametrize("seed", range(5))
def test_exact_earlier_answers_follow_through_to_the_exact_answer(kind, seed):
    for question in kind(seed).questions:
        exact = {letter: part.answer for letter, part in question.lettered.items()}
        for part in question.parts:
            for formula in part.from_earlier:
                assert as_number(formula, exact) == pytest.approx(part.answer, abs=1e-9)


def test_a_part_worked_from_an_accepted_rounded_answer_is_right(capsys):
    off_the_key = 0
    for seed in range(12):
        exam = Midterm(seed)
        ill, found, alarm = np.array(numbers(exam.questions[2].text)) / 100
        a = math.floor(100 * (ill * found + (1 - ill) * alarm) + 1e-9) / 100
        b = round(ill * found / a, 2)
        if abs(b - exam.questions[2].parts[1].answer) > 0.01:
            off_the_key += 1
            exam.answer(3, a=a + 0.1, b=b, seed=seed)
            assert totals(exam, capsys) == (0, 0)
        exam.answer(3, a=a, b=b, seed=seed)
        assert totals(exam, capsys)[1] == 2
    assert off_the_key


def test_a_restart_forgets_neither_a_wrong_try_nor_an_explanation(capsys):
    code = "from tfml.exercises import Midterm; e = Midterm(); e.answer(3, a=9); e.explain(4)"
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
    for _ in range(2):
        exam = Midterm()
        exam.answer(3, **key(exam, 3))
        exam.answer(4, **key(exam, 4))
        assert totals(exam, capsys) == (1, 5)


@pytest.mark.parametrize("kind", [Midterm, FirstCourseExam])
def test_running_all_cells_with_a_new_seed_submits_and_reveals_nothing(kind, capsys):
    old = kind(4)
    for exam in old, kind(9), kind(9), kind(0), kind(4):
        for number in range(1, len(old.questions) + 1):
            exam.answer(number, **key(old, number))
            exam.explain(number)
        assert ("    = " in capsys.readouterr().out) == (exam.seed == 4)
        assert totals(exam, capsys) == ((32, 32) if exam.seed == 4 else (0, 0))
    new = kind(9)
    for number in range(1, len(new.questions) + 1):
        new.answer(number, **key(new, number), seed=9)
    assert totals(new, capsys) == (32, 32)


def test_a_half_edited_cell_submits_only_its_new_answers(capsys):
    old, new = Midterm(2), Midterm(5)
    old.answer(11, **key(old, 11))
    new.answer(11, **key(old, 11) | {"a": key(new, 11)["a"]})
    assert capsys.readouterr().out.count("Not marked") == 2
    new.answer(11, **key(new, 11))
    new.answer(3, a=9, seed=2)
    new.answer(3, **key(new, 3))
    assert (totals(old, capsys), totals(new, capsys)) == ((3, 3), (5, 5))


def test_an_answer_that_two_papers_share_counts_in_an_edited_cell(capsys):
    old, new = Midterm(2), Midterm(5)
    old.answer(11, a=key(new, 11)["a"], b=99)
    new.answer(11, **key(new, 11))
    assert totals(new, capsys) == (3, 3)


def test_the_first_paper_s_answers_are_known_without_its_record(capsys):
    new = Midterm(6)
    new.answer(11, **key(Midterm(0), 11))
    assert capsys.readouterr().out.count("Not marked") == 3


def test_marks_survive_a_damaged_record_and_a_folder_that_cannot_keep_one(capsys):
    Path(".tfml-midterm").write_text('[]\n{"seed": 0, "quest')
    Path(".tfml-first-course-exam").mkdir()
    for kind in Midterm, FirstCourseExam:
        kind().answer(7, **key(kind(), 7))
        assert totals(kind(), capsys) == (2, 2)
    FirstCourseExam().score()
    assert "only until a restart" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("value", "forms"),
    [
        (0.28, ["28%", " 28 % ", "7/25", ".28", "= 0.28", "28 percent", Fraction(7, 25)]),
        (math.log(4), ["log(4)", "ln 4", "Ln4", "2 log(2)", "np.log(4)", "2*log2"]),
        (0.5**0.5, ["1/√2", "√2/2", "sqrt(1/2)", "2^-0.5", "2**(-1/2)", "√½"]),
        (0.001, ["1e-3", "1E-3", "10⁻³", "1 × 10^-3", "1x10^-3"]),
        (-9, ["-3^2", "\u22123²", "3(1 - 4)", "-18 ÷ 2", "-27/6*2", "1 - 5 - 5"]),
        (1.5, ["1 1/2", "1½", "log2(8)/2", "log₂8/2", "log10(1000)/2", "3π/(2pi)"]),
        (512, ["2^3^2"]),
        (2 / math.e, ["2e^-1", "2exp(-1)"]),
    ],
)
def test_numbers_are_read_as_people_write_them(value, forms):
    assert [as_number(form) for form in forms] == pytest.approx([value] * len(forms))


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        ("0,28", "point for decimals"),
        ((0, 28), "point for decimals"),
        ("1/2pi", "two ways"),
        ("1/0", "zero"),
        ("9^9^9^9", "too large"),
        ("log(-1)", "no real value"),
        ("(" * 500, "longer than"),
        ("(" * 150, "ends where"),
        ("1 2", "out of place"),
        ("print(1)", "not a number"),
        (math.nan, "not finite"),
        ([1, 2], "list"),
    ],
)
def test_what_is_not_one_number_is_refused_and_costs_nothing(written, reason, capsys):
    exam = Midterm()
    with pytest.raises(ValueError, match=reason):
        exam.answer(3, a=9, b=written)
    exam.answer(3, **key(exam, 3))
    assert totals(exam, capsys) == (2, 2)


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_every_float_reads_back(value):
    assert as_number(repr(value)) == value
