"""Every exercise in the bank, found by its file."""

import pytest

from tests.exercises.answer_files import answers
from tests.exercises.mutation import mutants, survives
from tfml.exercises import catalogue
from tfml.exercises.judging import judge
from tfml.exercises.listing import defined, edited, listing
from tfml.exercises.statements import statements

every_exercise = pytest.mark.parametrize(
    ("sheet", "name"),
    [
        pytest.param(sheet, name, id=f"{sheet}-{name}")
        for sheet, names in catalogue.sheets().items()
        for name in names
    ],
)


@every_exercise
def test_the_shown_solution_passes_when_pasted(sheet, name):
    exercise = catalogue.find(name)
    result = judge(exercise, defined(exercise.source, name))
    assert result.passed, result.message
    assert "\n" not in result.message, "it earns a note, or calls tfml without may_use"


@every_exercise
def test_an_independent_answer_passes(sheet, name):
    result = judge(catalogue.find(name), answers(sheet)[name])
    assert result.passed, result.message
    assert not result.borrowed


@every_exercise
def test_the_declaration_is_complete(sheet, name):
    exercise = catalogue.find(name)
    assert len(exercise.hints) >= 2
    assert exercise.mistakes
    for texts in zip(*((m.label, m.message) for m in exercise.mistakes), strict=True):
        assert len(set(texts)) == len(texts)
    bound = {each for statement in statements(exercise.source, name) for each in statement.binds}
    assert bound & set(catalogue.sheets()[sheet]) == {name}, "pasting it would replace an answer"
    said = [exercise.source, *exercise.hints, *(each.message for each in exercise.mistakes)]
    assert [text for text in said if not text.isascii()] == [], "some terminals cannot print it"


@pytest.mark.slow
@every_exercise
def test_each_mistake_gets_its_own_diagnosis(sheet, name):
    exercise = catalogue.find(name)
    for mistake in exercise.variants:
        result = judge(exercise, exercise.making(mistake))
        assert result.mistakes == (mistake.label,), f"{mistake.wrong}\n{result.message}"
        assert mistake.message in result.message


@pytest.mark.slow
@every_exercise
def test_a_mistake_is_named_in_the_independent_answer_too_and_a_strange_result_is_not(sheet, name):
    exercise, answer = catalogue.find(name), answers(sheet)[name]
    for label, edits in answers(sheet).get("WRONG", {}).get(name, []):
        result = judge(exercise, defined(edited(listing(answer), edits), name, answers(sheet)))
        assert not result.passed, edits
        assert result.mistakes == ((label,) if label else ()), f"{edits}\n{result.message}"
    if not exercise.changes:
        result = judge(exercise, lambda *_: "something else")
        assert not result.passed
        assert result.mistakes == ()


@pytest.mark.slow
@every_exercise
def test_every_mutant_fails_unless_it_is_still_right(sheet, name):
    exercise = catalogue.find(name)
    made = mutants(exercise)
    assert made
    passing = {label for label, source in made if survives(exercise, source)}
    assert passing == set(answers(sheet).get("SURVIVORS", {}).get(name, {}))


@pytest.mark.slow
@every_exercise
def test_the_library_s_own_function_does_not_count(sheet, name):
    exercise = catalogue.find(name)
    library = exercise.reference or exercise.solution
    result = judge(exercise, lambda *arguments: library(*arguments))
    assert result.passed
    assert result.borrowed
