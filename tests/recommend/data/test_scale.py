import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfml.recommend.data.ratings import read_ratings
from tfml.recommend.data.scale import check_scale

STARS, HALF_STARS = np.arange(1, 6), np.arange(1, 11) / 2
SLIDER = np.linspace(-10, 10, 401)


@pytest.mark.parametrize("rows", [1, 13, 400, 20_000])
@pytest.mark.parametrize(
    ("levels", "codes"),
    [
        (STARS, [999]),
        (STARS, [99]),
        (STARS, [9]),
        (STARS, [8, 9]),
        (STARS, [-1]),
        (STARS, [-999, 999]),
        (STARS, [-1, 9999]),
        (HALF_STARS, [-1]),
        (HALF_STARS, [25, 35, 45]),
        (range(11), [-1]),
        (range(11), [77, 88, 99]),
        (range(1, 8), [9]),
        (range(101), [999]),
        (range(101), [-1]),
        (range(60, 101), [0]),
        (SLIDER, [99]),
        ([0, 1], [9]),
        ([0, 1], [255]),
        ([-1, 1], [999]),
    ],
)
def test_a_code_is_refused_at_any_share_of_the_rows(levels, codes, rows):
    y = np.append(np.resize(levels, 1000), np.repeat(codes, rows)).astype(float)
    message = f"{codes[0]}.* {rows * len(codes):,} row.* {min(levels):g} to {max(levels):g}"
    with pytest.raises(ValueError, match=message):
        check_scale(y)


@pytest.mark.parametrize(
    "levels",
    [
        range(6),
        range(-3, 4),
        range(1, 10),
        range(100),
        [*range(95), 97],
        range(1, 1001),
        range(0, 101, 20),
        [-1, 0, 1],
        [-1, 1, 2],
        [0, 4, 5],
        [1, 4.5, 5],
        [0, 1, 3, 9],
        [1, 2, 3, 5, 8, 13, 21],
        1e6 + STARS,
    ],
)
def test_honest_scales_pass_however_they_lean(levels):
    for lean in np.arange(1, len(levels) + 1), np.arange(len(levels), 0, -1):
        y = np.repeat(levels, 1 + 300 * lean // len(levels)).astype(float)
        assert read_ratings(np.c_[np.arange(len(y)), np.zeros(len(y))], y)[0].y.tolist() == [*y]


@given(st.integers(1, 3000), st.integers(0, 99))
def test_rare_labels_bell_curves_and_skewed_scales_pass(m, seed):
    rng, pairs = np.random.default_rng(seed), np.c_[np.arange(m), np.zeros(m)]
    skewed = np.round(100 * rng.beta(0.6, 2, m))
    for y in np.arange(m) == 0, rng.normal(size=m), rng.exponential(size=m), skewed, 100 - skewed:
        assert len(read_ratings(pairs, y)[0]) == m


@pytest.mark.parametrize("m", [300, 30_000])
def test_quantities_are_sent_to_counts(m):
    rng, pairs = np.random.default_rng(0), np.c_[np.arange(m), np.zeros(m)]
    plays, packs = np.ceil(rng.lognormal(1, 1.5, m)), rng.zipf(2, m) * rng.choice([1, 6, 12], m)
    returns = np.where(rng.random(m) < 0.02, -packs, packs)
    for y in plays, packs, returns, pd.Series(rng.integers(1, 4, m), name="Quantity"):
        with pytest.raises(ValueError, match="counts="):
            read_ratings(pairs, y)
    assert read_ratings(pairs, pd.Series(np.log1p(plays), name="plays"))[1] == "ratings"


@pytest.mark.parametrize("rows", [1, 50, 5000])
def test_a_code_beside_likes_is_refused(rows):
    with pytest.raises(ValueError, match="y holds 999"):
        check_scale(np.append(np.ones(50), np.full(rows, 999)))


@pytest.mark.parametrize("m", [100, 1000, 30_000])
def test_whole_minutes_and_counted_stars_are_no_quantities(m):
    rng, pairs = np.random.default_rng(0), np.c_[np.arange(m), np.zeros(m)]
    for y in rng.exponential(30, m).round(), pd.Series(rng.choice(STARS, m), name="star_count"):
        assert read_ratings(pairs, y)[1] == "ratings"
