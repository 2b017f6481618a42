"""The mixture on long, tilted clusters, on columns of several kinds, and on too many columns."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score

from tfml.cluster import GaussianMixture, gmm_m_step
from tfml.probability import MultivariateNormal, covariance


def tilted(centres, n, seed, m=900):
    """Clusters of width 1 at these centres, up to 10,000 times as long, turned and rescaled."""
    rng, (K, across) = np.random.default_rng(seed), np.shape(centres)
    truth, X = rng.integers(K, size=m), rng.normal(size=(m, n))
    X[:, :across] += np.array(centres)[truth]
    X[:, across:] *= 10 ** rng.uniform(1.5, 4, n - across)
    return X @ np.linalg.qr(rng.normal(size=(n, n)))[0] * 10 ** rng.uniform(-5, 5, n), truth


def agreement(X, truth, seed=0):
    return adjusted_rand_score(
        truth, GaussianMixture(truth.max() + 1, random_state=seed).fit_predict(X)
    )


@pytest.mark.parametrize("K", [2, 3, 7])
@pytest.mark.parametrize("n", [2, 4, 9])
@pytest.mark.parametrize("seed", range(3))
def test_long_parallel_clusters_are_found(K, n, seed):
    assert agreement(*tilted(9 * np.arange(K)[:, None], n, seed), seed) > 0.98


@pytest.mark.parametrize("seed", range(3))
def test_a_bundle_of_long_clusters_is_found(seed):
    assert agreement(*tilted([[0, 0], [0, 10], [10, 0], [10, 10]], 4, seed), seed) > 0.98


def test_flags_and_a_total_do_not_hide_long_clusters():
    X, truth = tilted([[0], [9], [18]], 2, 0)
    flags = np.random.default_rng(1).random((len(X), 3)) < 0.2
    assert agreement(np.c_[X, flags, 2 * X[:, 0]], truth) > 0.98


def test_start_and_end_times_are_clustered_by_the_time_between():
    rng = np.random.default_rng(0)
    truth, start = rng.integers(2, size=500), 1.7e9 + rng.uniform(0, 1e6, 500)
    assert agreement(np.c_[start, start + rng.normal(60 + 60 * truth, 5)], truth) > 0.98


def test_a_direction_that_fits_by_chance_does_not_spoil_the_irises():
    assert min(agreement(*load_iris(return_X_y=True), seed) for seed in range(4)) > 0.9


@pytest.mark.parametrize("m", [8, 19, 20, 21, 20_000])
def test_a_flag_keeps_its_floor_however_few_rows_have_it(m):
    X = pd.DataFrame({"paid": 50.0 * (np.arange(m) == 3), "size": np.linspace(0, 1, m)})
    model = GaussianMixture(covariance_type="diag").fit(X)
    assert model.column_kinds_.tolist() == ["flag", "measurement"]
    assert model.covariances_[0, 0] == pytest.approx(50**2 / (2 * np.pi))
    model.set_params(column_kinds={"paid": "measurement"}).fit(X)
    assert model.covariances_[0, 0] == pytest.approx(X.paid.var(ddof=0))


def test_a_categorical_column_counts_as_its_numbers_and_text_is_refused():
    X = pd.DataFrame({"dose": [10, 10, 10, 30] * 5, "size": np.arange(20.0)})
    plain, coded = GaussianMixture().fit(X), GaussianMixture().fit(X.astype({"dose": "category"}))
    np.testing.assert_allclose(coded.covariances_, plain.covariances_)
    with pytest.raises(ValueError, match="'town' of X holds text"):
        GaussianMixture().fit(X.assign(town="Oslo"))


def test_rounding_makes_no_clusters():
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=400)
    X = np.c_[rng.normal(6 * truth), rng.choice([0.3, 0.1 + 0.2], 400)]
    assert agreement(X, truth) > 0.95
    assert covariance(X)[1, 1] == MultivariateNormal.fit(X).Sigma[1, 1] == 0


def test_a_covariance_too_large_for_memory_is_refused():
    X = np.random.default_rng(0).normal(size=(3, 500_000))
    for job in GaussianMixture(2).fit, covariance, lambda X: gmm_m_step(X, np.ones((3, 1))):
        with pytest.raises(ValueError, match=r"500,000 columns need .* GB"):
            job(X)
    assert GaussianMixture(covariance_type="diag").fit(X).sample(2)[0].shape == (2, 500_000)
