import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfml.recommend.data.outliers import usual_range
from tfml.recommend.metrics import liked_from

STARS = [1, 2, 3, 4, 5] * 40


@pytest.mark.parametrize(
    ("strays", "expected"),
    [
        ([9000], (1, 5)),
        ([-999, 50, 1e20, 1e20], (1, 5)),
        ([10], (1, 10)),  # Too near to be surely wrong.
        ([100] * 11, (1, 100)),  # Too many.
    ],
)
def test_a_few_ratings_beyond_a_wide_gap_are_outliers(strays, expected):
    y = np.array(STARS + strays, float)
    assert usual_range([y], len(y)) == usual_range(np.array_split(y[::-1], 30), len(y)) == expected


@given(st.integers(1, 3000), st.integers(0, 99))
def test_rare_labels_and_bell_curves_have_none(m, seed):
    rng = np.random.default_rng(seed)
    for y in (np.arange(m) == 0) * 1.0, rng.normal(size=m), rng.exponential(size=m):
        assert usual_range([y], m) == (y.min(), y.max())


def test_an_outlier_is_not_the_only_like():
    assert liked_from(np.array([*STARS[:-1], 9000.0])) == 3
