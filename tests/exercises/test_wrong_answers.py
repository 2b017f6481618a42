"""How the checker does on wrong answers that were written without sight of it."""

from collections import Counter

import pytest

from tests.exercises.wrong_answers import ANSWERS
from tfml.exercises import catalogue
from tfml.exercises.judging import judge
from tfml.exercises.listing import defined


@pytest.mark.slow
def test_none_passes_and_most_are_diagnosed():
    statuses = Counter(
        judge(catalogue.find(name), defined(source, name)).status for name, _, source in ANSWERS
    )
    assert statuses.total() == 120
    assert statuses["passed"] == 0
    assert statuses["known mistake"] + statuses["systematic error"] >= 0.88 * 120, statuses
