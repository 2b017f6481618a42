"""Choosing K, the silhouette, and the description of clusters."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist
from sklearn import metrics
from sklearn.datasets import load_wine
from sklearn.preprocessing import scale

from tfml.cluster import (
    KMeans,
    compare_k,
    describe_clusters,
    elbow,
    silhouette_samples,
    silhouette_score,
)


def curve(X, top):
    return pd.Series({K: KMeans(K, random_state=0).fit(X).distortion_ for K in range(1, top + 1)})


@pytest.mark.parametrize(("K", "n", "unit"), [(2, 1, 1), (3, 40, 1e-9), (5, 5, 1), (9, 2, 1e9)])
def test_the_elbow_is_at_the_true_k_in_any_range(K, n, unit):
    rng = np.random.default_rng(K)
    centres = 12 * (np.eye(K, n) if n >= K else np.c_[np.arange(K) % 3, np.arange(K) // 3][:, :n])
    J = curve(unit * rng.normal(centres.repeat(rng.integers(20, 80, K), axis=0)), K + 8)
    for low in 1, K - 1:
        assert {elbow(J.loc[low:top]) for top in range(K + 1, K + 9)} == {K}


@pytest.mark.parametrize("n", [1, 2, 30])
@pytest.mark.parametrize("kind", ["standard_normal", "random"])
def test_one_crowd_has_no_elbow(kind, n):
    J = curve(getattr(np.random.default_rng(n), kind)((300, n)), 10)
    assert {elbow(J.loc[:top]) for top in range(3, 11)} == {None}


@pytest.mark.parametrize("top", [6, 10])
def test_clusters_that_overlap_have_a_gentle_elbow(top):
    assert elbow(curve(scale(load_wine().data), top)) == 3


def test_a_gentle_elbow_needs_three_values_after_it():
    J = {K: K**-0.5 if K <= 3 else 3**-0.25 * K**-0.25 for K in range(1, 7)}  # The slope halves.
    assert elbow(J) == 3
    assert elbow({K: J[K] for K in range(1, 6)}) is None


def test_elbows_by_hand():
    assert elbow({4: 0, 1: 9, 3: 0, 2: 4}) == 3
    assert elbow({1: 5, 2: 5, 3: 5}) is None
    assert elbow({1: 10_000, 2: 200, 3: 101, 4: 2, 5: 1.8, 6: 1.7}) == 4  # Two pairs of clusters.
    assert elbow({1: 100, 2: 20, 3: 15, 4: 14.5, 5: 14.2}) == 3  # The last, if not the sharpest.
    with pytest.raises(ValueError, match="three or more"):
        elbow({1: 2, 2: 1})
    with pytest.raises(ValueError, match="negative"):
        elbow({1: -3, 2: -2, 3: -1})


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_k_by_its_purpose_and_by_the_silhouette(form):
    X = form([[0], [2], [10], [12]])
    table = compare_k(X, [1, 2, 3], lambda m: m.distortion_ + m.n_clusters)
    assert_allclose(table[["distortion", "cost"]], [[26, 27], [1, 3], [0.5, 3.5]])
    assert_allclose(table["silhouette"], [np.nan, (9 / 11 + 7 / 9) / 2, (8 / 10 + 6 / 8) / 4])
    assert table["cost"].idxmin() == table["silhouette"].idxmax() == elbow(table) == 2


@pytest.mark.parametrize("K", [3, 150])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine"])
def test_the_silhouette_is_scikit_learn_s(metric, K):
    rng = np.random.default_rng(0)
    X, labels = rng.normal(size=(700, 12)), rng.integers(K, size=700)
    expected = metrics.silhouette_samples(X, labels, metric=metric)
    assert_allclose(silhouette_samples(X, labels, metric), expected, atol=1e-9)


def test_the_silhouette_of_data_as_people_have_it():
    rng = np.random.default_rng(0)
    X, labels = rng.integers(4, size=(80, 12)), rng.integers(-1, 3, size=80)
    expected = np.full(80, np.nan)
    expected[labels >= 0] = metrics.silhouette_samples(X[labels >= 0], labels[labels >= 0])
    for form in X + 1e9, X.astype(np.uint8), csr_array(X):
        assert_allclose(silhouette_samples(form, labels), expected)
    assert_allclose(silhouette_samples(pdist(X), labels, "precomputed"), expected)
    frame = pd.DataFrame(X, index=np.arange(80) + 100)
    backwards = pd.Series(labels, frame.index)[::-1]
    assert silhouette_score(frame, backwards) == pytest.approx(np.nanmean(expected))
    with pytest.raises(ValueError, match="two or more clusters"):
        silhouette_score(X, np.minimum(labels, 0))
    with pytest.raises(ValueError, match="each of the 80"):
        silhouette_score(X, labels[1:])


def test_the_silhouette_holds_no_table():
    X = np.random.default_rng(0).random((5000, 2))
    tracemalloc.start()
    silhouette_score(X, X[:, 0] > 0.5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(X) ** 2 / 20


def test_a_description_by_hand():
    table = pd.DataFrame(
        {
            "size": pd.array([1, 2, 900, 4, None, 6], "Int64"),
            "town": ["Ayr", "Ayr", "Ely", None, None, None],
            "member": [True, False, False, True, True, True],
            "joined": pd.date_range("2020-01-01", periods=6),
        },
        index=list("uvwxyz"),
    )
    described = describe_clusters(table, ["b", "b", "b", "a", "a", "a"])
    assert described.index.tolist() == ["a", "b"]
    assert described["cluster size"].tolist() == [3, 3]
    assert described["share"].tolist() == [0.5, 0.5]
    assert described["size"].tolist() == [5, 2]
    assert_allclose(described[["size missing", "town share", "member"]] * 3, [[1, 0, 3], [0, 2, 1]])
    assert described.loc["b", ["town", "joined"]].tolist() == ["Ayr", pd.Timestamp("2020-01-02")]
    assert described["stands out"].tolist() == ["town missing, high joined", "low joined"]


def test_what_stands_out_is_not_a_matter_of_units_or_chance():
    rng = np.random.default_rng(0)
    labels = rng.integers(-1, 3, size=800)
    table = pd.DataFrame(
        {
            "noise": 1e9 * rng.normal(size=800),
            "id": [f"no. {i}" for i in range(800)],
            "tiny": 1e-9 * rng.normal(8 * np.where(labels < 0, rng.integers(3, size=800), labels)),
            "plan": pd.Categorical(np.where(labels < 0, "none", rng.choice(["a", "b"], 800))),
        }
    )
    first = describe_clusters(table, labels)["stands out"].str.split(", ").str[0]
    assert first.tolist() == ["plan = none", "low tiny", "middling tiny", "high tiny"]
    assert (describe_clusters(table, rng.permutation(labels))["stands out"] == "").all()
    assert describe_clusters(table, 0 * labels)["stands out"].tolist() == [""]


def test_a_description_of_word_counts():
    counts = csr_array(np.repeat([[2, 0, 1], [0, 3, 1]], 10, axis=0))
    described = describe_clusters(counts, [0] * 10 + [1] * 10, columns=["tea", "jam", "and"])
    assert described[["tea", "jam"]].to_numpy().tolist() == [[2, 0], [0, 3]]
    assert described["stands out"].tolist() == ["high tea, low jam", "low tea, high jam"]
