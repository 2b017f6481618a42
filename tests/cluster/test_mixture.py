import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import datasets, mixture
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score

from tfml.cluster import GaussianMixture, em_steps, gmm_e_step, gmm_m_step

kinds = pytest.mark.parametrize("kind", ["full", "diag"])
X = datasets.make_blobs(2500, 3, cluster_std=[1, 2, 3], random_state=0)[0] @ np.tri(3)


def test_the_two_steps_by_hand():
    gamma = gmm_e_step([[0], [1]], [0.25, 0.75], [[-1], [1]], [[[1]], [[1]]])
    np.testing.assert_allclose(gamma[:, 0], [0.25, 1 / (1 + 3 * np.e**2)])
    weights, means, covs = gmm_m_step([[0], [3], [9]], [[1, 0], [0.5, 0.5], [0, 1]])
    assert (weights.tolist(), means.ravel().tolist()) == ([0.5, 0.5], [1, 7])
    assert covs.ravel() == pytest.approx([2, 8])


@kinds
def test_the_m_step_on_many_blocks_is_numpys_weighted_covariance(kind):
    rng = np.random.default_rng(0)
    table, gamma = rng.normal(size=(20_000, 9)), rng.dirichlet([1, 1], 20_000)
    expected = np.array([np.cov(table.T, aweights=each, ddof=0) for each in gamma.T])
    expected = expected if kind == "full" else expected.diagonal(axis1=1, axis2=2)
    np.testing.assert_allclose(gmm_m_step(table, gamma, kind).covs, expected, atol=1e-12)


def test_a_far_point_still_has_responsibilities():
    np.testing.assert_allclose(
        gmm_e_step([[1e4]], [0.5, 0.5], [[0], [1]], [[1], [1]]), [[0, 1]], atol=1e-100
    )


@kinds
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_steps_match_scikit_learn_from_the_same_start(kind):
    weights, means = np.array([0.2, 0.3, 0.5]), X[:3]
    covs = np.array([np.eye(3) if kind == "full" else np.ones(3)] * 3)
    start = {"weights_init": weights, "means_init": means, "precisions_init": covs}
    theirs = mixture.GaussianMixture(
        3, covariance_type=kind, max_iter=7, tol=0, reg_covar=0, **start
    ).fit(X)
    *_, end = em_steps(X, weights, means, covs, max_iter=7)
    np.testing.assert_allclose(end.weights, theirs.weights_)
    np.testing.assert_allclose(end.means, theirs.means_)
    np.testing.assert_allclose(end.covs, theirs.covariances_)
    np.testing.assert_allclose(end.responsibilities, theirs.predict_proba(X), atol=1e-9)
    assert end.log_likelihood == pytest.approx(theirs.score(X))


@kinds
def test_the_estimator_matches_scikit_learn(kind):
    ours = GaussianMixture(3, covariance_type=kind, tol=1e-9, random_state=0).fit(X)
    theirs = mixture.GaussianMixture(
        3, covariance_type=kind, tol=1e-9, max_iter=500, means_init=ours.means_, random_state=0
    ).fit(X)
    assert [ours.bic(X), ours.aic(X)] == pytest.approx([theirs.bic(X), theirs.aic(X)], abs=0.01)
    parts = zip(ours.weights_, ours.means_, ours.covariances_, strict=True)
    density = sum(w * stats.multivariate_normal(mu, Sigma).pdf(X) for w, mu, Sigma in parts)
    np.testing.assert_allclose(ours.score_samples(X), np.log(density))


@kinds
@given(seed=st.integers(0, 10**6), K=st.integers(1, 4), floor=st.sampled_from([1e-6, 0.3]))
def test_the_likelihood_never_falls(kind, seed, K, floor):
    rng = np.random.default_rng(seed)
    awkward = np.column_stack([rng.normal(size=20), rng.integers(3, size=20), np.full(20, 0.1)])
    awkward = np.column_stack([awkward, awkward[:, 0] * 1e5])
    options = {"covariance_type": kind, "reg_covar": floor, "tol": 0, "max_iter": 12}
    model = GaussianMixture(K, random_state=seed, **options).fit(awkward)
    assert np.diff(model.log_likelihoods_).min() > -1e-7
    assert model.log_likelihoods_[-1] == pytest.approx(model.score(awkward))


@kinds
@pytest.mark.parametrize(("unit", "offset"), [(1e-20, 0), (1e20, 0), (1, 1e9)])
def test_units_and_offsets_do_not_matter(kind, unit, offset):
    plain = GaussianMixture(3, covariance_type=kind, means_init=X[:3]).fit(X)
    moved = X * unit + offset
    model = GaussianMixture(3, covariance_type=kind, means_init=moved[:3]).fit(moved)
    np.testing.assert_allclose(model.covariances_ / unit**2, plain.covariances_, rtol=1e-4)


@kinds
@pytest.mark.parametrize("m", [600, 6000])
@pytest.mark.parametrize("units", [1, [1e-3, 1, 1e4, 50, 1, 0.1]])
def test_columns_need_no_scaling(kind, m, units):
    # Only the first column tells the clusters apart. Raw or as z-scores, the others can hide it.
    rng = np.random.default_rng(5)
    truth, table = rng.integers(4, size=m), rng.normal(size=(m, 6))
    table[:, 0] += 8 * truth
    labels = GaussianMixture(4, covariance_type=kind, random_state=0).fit_predict(table * units)
    assert adjusted_rand_score(truth, labels) > 0.99


def test_wines_as_they_were_measured():
    wines, grape = datasets.load_wine(return_X_y=True)
    means = [wines[grape == k].mean(axis=0) for k in range(3)]
    for model in GaussianMixture(3, random_state=0), GaussianMixture(3, means_init=means):
        assert adjusted_rand_score(grape, model.fit_predict(wines)) > 0.85


def test_pixels_that_are_nearly_always_blank_do_not_take_over():
    pixels, digit = datasets.load_digits(return_X_y=True)
    labels = GaussianMixture(10, tol=0.1, random_state=0).fit_predict(pixels)
    assert adjusted_rand_score(digit, labels) > 0.55  # From z-scores it is about 0.4.


def test_rare_rows_that_a_sample_misses():
    table = np.repeat([[0.0], [1], [2]], [30_000, 1, 1], axis=0)
    assert sorted(GaussianMixture(3, random_state=0).fit(table).means_.ravel().round()) == [0, 1, 2]


def test_tight_clusters_far_apart_are_not_blurred():
    towns = np.random.default_rng(0).normal([[0, 0]] * 200 + [[50, 90]] * 200, 1e-4)
    model = GaussianMixture(2, random_state=0).fit(towns)
    np.testing.assert_allclose(model.covariances_[:, 0, 0], 1e-8, rtol=0.3)


def test_bic_finds_the_number_of_components():
    assert np.argmin([GaussianMixture(K, random_state=0).fit(X).bic(X) for K in range(1, 6)]) == 2


def test_more_starts_never_do_worse():
    one, four = (GaussianMixture(5, n_init=n, random_state=0).fit(X[:300]) for n in (1, 4))
    assert four.score(X[:300]) >= one.score(X[:300])


@kinds
def test_samples_follow_the_model(kind):
    model = GaussianMixture(3, covariance_type=kind, random_state=0).fit(X)
    drawn, labels = model.sample(60_000, random_state=1)
    weights, means, covs = gmm_m_step(drawn, np.eye(3)[labels], kind)
    np.testing.assert_allclose(weights, model.weights_, atol=0.01)
    np.testing.assert_allclose(means, model.means_, atol=0.15)
    np.testing.assert_allclose(covs, model.covariances_, rtol=0.08, atol=0.1)


def test_stopping_early_warns():
    with pytest.warns(ConvergenceWarning, match="Raise max_iter"):
        assert not GaussianMixture(3, max_iter=1, random_state=0).fit(X).converged_


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: GaussianMixture(covariance_type="tied").fit(X), "'full', 'diag'"),
        (lambda: GaussianMixture(3).fit([[1], [1], [2]]), "distinct"),
        (lambda: GaussianMixture(2, reg_covar=0).fit([[1], [1], [2]]), "collapsed"),
        (lambda: GaussianMixture(2, means_init=[[0], [99]]).fit([[1], [2]]), "row 1 of means_init"),
        (lambda: gmm_e_step([[0]], [0.5], [[0]], [[1]]), "sum to 1"),
        (lambda: gmm_e_step([[0]], [1], [[0, 0]], [[1]]), "means must be"),
        (lambda: gmm_e_step([[0], [1e200]], [1], [[0]], [[[1]]]), "Row 1 of X is so far"),
        (lambda: gmm_m_step([[0]], [[0.5]]), "sum of 1"),
    ],
)
def test_bad_input_names_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("covariance_type", ["full", "diag"])
@pytest.mark.parametrize("unit", [1, 0.1, 1000])
def test_rare_flags_and_counts_do_not_take_over_the_clusters(covariance_type, unit):
    rng = np.random.default_rng(41)
    truth = rng.integers(3, size=600)
    X = 3.5 * np.eye(3)[truth] + rng.normal(size=(600, 3))
    X = unit * np.c_[X, rng.random((600, 2)) < 0.1, rng.poisson(0.15, 600)]
    model = GaussianMixture(3, covariance_type=covariance_type, random_state=0).fit(X)
    assert adjusted_rand_score(truth, model.predict(X)) > 0.9
    assert np.diff(model.log_likelihoods_).min() > -1e-12


def test_a_flag_is_floored_unless_a_number_is_given():
    X = np.c_[np.arange(100) < 10, np.linspace(0, 1, 100)]
    auto, plain = (GaussianMixture(covariance_type="diag", reg_covar=r) for r in ("auto", 1e-6))
    np.testing.assert_allclose(auto.fit(X).covariances_, [[1 / (2 * np.pi), X[:, 1].var()]])
    np.testing.assert_allclose(plain.fit(X).covariances_, [X.var(axis=0)])


def test_clusters_that_are_each_one_value_keep_it():
    model = GaussianMixture(3, random_state=0).fit(np.repeat([0, 1, 2], 50)[:, None])
    np.testing.assert_allclose(np.sort(model.means_.ravel()), [0, 1, 2], atol=1e-12)
