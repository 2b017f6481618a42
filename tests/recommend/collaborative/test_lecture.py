import gc
import weakref

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.linear_model import Ridge
from sklearn.metrics import log_loss

from tfml import recommend
from tfml.backend import keras, tf
from tfml.recommend.collaborative import _fast, likes
from tfml.recommend.collaborative.settings import Settings
from tfml.recommend.collaborative.training import Trainer
from tfml.recommend.data.ratings import read_ratings

sizes = st.tuples(st.integers(1, 9), st.integers(1, 9), st.integers(1, 40), st.integers(0, 99))


def problem(movies, users, features, seed, dtype=np.float64):
    rng = np.random.default_rng(seed)
    shapes = (movies, features), (users, features), (1, users)
    X, W, b = (tf.Variable(0.4 * rng.normal(size=shape).astype(dtype)) for shape in shapes)
    R = rng.random((movies, users)) < 0.6
    R[0, 0] = True
    return X, W, b, rng.integers(0, 2, R.shape).astype(dtype), R


def value_and_gradients(cost, variables):
    with tf.GradientTape() as tape:
        value = cost()
    return [value, *map(tf.convert_to_tensor, tape.gradient(value, variables))]


def test_a_cost_worked_by_hand():
    # Errors 1·3 + 1 - 5 = -1 and 2·3 + 1 - 4 = 3; squares of x and w, 1 + 4 + 9; λ = 2.
    arguments = [[1], [2]], [[3]], [[1]], [[5], [4]], [[1], [1]]
    assert (
        recommend.cofiCostFuncV(*arguments, 1, 2, 2)
        == recommend.cofi_cost_func(*arguments, 2)
        == 19
    )
    assert recommend.user_cost([3], 1, [[1], [2]], [5, 4], [1, 1], 2) == 14


@given(sizes)
def test_the_vectorised_cost_is_the_loop(size):
    X, W, b, Y, R = problem(*size)
    vectorised = recommend.cofiCostFuncV(X, W, b, Y, R, size[1], size[0], 1.1)
    assert float(vectorised) == pytest.approx(recommend.cofi_cost_func(X, W, b, Y, R, 1.1))


@given(sizes)
@example((5, 4, 70, 0))  # Many features.
def test_the_shortcut_has_the_value_and_gradient_of_the_matrix_formula(size):
    X, W, b, Y, R = problem(*size, dtype=np.float32)

    def dense():
        return recommend.cofiCostFuncV(X, W, b, Y, R, size[1], size[0], 1.5)

    def listed():
        z = _fast.pair_predictions(X, W, b[0], tf.constant(np.argwhere(R)))
        return tf.reduce_sum(recommend.squared_error(z, Y[R])) + recommend.l2_penalty(1.5, X, W)

    results = (value_and_gradients(cost, [X, W, b]) for cost in (listed, dense))
    for ours, theirs in zip(*results, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize(("kind", "shrinkage"), [("ratings", 0), ("ratings", 4), ("binary", 4)])
def test_the_estimator_trains_the_notes_cost(kind, shrinkage):
    table = recommend.synthetic_ratings(300, 200, 30_000, random_state=0)
    assert len(table) > _fast.BLOCK
    pairs, y = table[["user", "item"]], table["rating"]
    y = y / y.std(ddof=0) if kind == "ratings" else y > 3
    settings = Settings(5, 3.0, shrinkage, shrinkage > 0, 0.1, None)
    trainer = Trainer(read_ratings(pairs, y)[0], kind, settings, np.random.default_rng(0))
    list(trainer.steps(lambda_=3.0, count=3))
    U, V = trainer.variables[:2]
    Y, R, _, _ = recommend.rating_matrix(pairs, y)
    means = trainer.means.item[:, None].astype(np.float32)
    Ynorm = Y - means if shrinkage else recommend.normalize_ratings(Y, R)[0]

    def notes():
        X, W, b = U[:, 1:], V[:, 1:], V[:, 0]
        constant = recommend.l2_penalty(3.0, trainer.inputs.known)  # It is not learned.
        features = tf.concat([trainer.inputs.known, X], 1)
        if kind == "ratings":
            J = recommend.cofiCostFuncV(features, W, b, Ynorm, R, 300, 200, 3.0)
            return J + shrinkage * tf.nn.l2_loss(b) - constant
        # A mean logit is one more feature, with no penalty, whose weight is 1 for every user.
        wide = tf.concat([features, means], 1), tf.concat([W, tf.ones((300, 1))], 1)
        J = recommend.binary_cofi_cost(*wide, b, Y, R, 0) + recommend.l2_penalty(3.0, features, W)
        return J + trainer.means.user_shrinkage * tf.nn.l2_loss(b) - constant

    trained = value_and_gradients(lambda: trainer.cost(trainer.inputs), [U, V])
    for ours, theirs in zip(trained, value_and_gradients(notes, [U, V]), strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-4, atol=1e-3)


@given(sizes)
def test_listed_pairs_are_entries_of_the_whole_prediction(size):
    X, W, b, Y, R = problem(*size)
    whole = recommend.predict_ratings(X, W, b, Y[:, :1])
    np.testing.assert_allclose(recommend.predict_pairs(X, W, b, Y[:, 0], *np.nonzero(R)), whole[R])


def test_the_loop_needs_variables():
    X, W, b, Y, R = problem(3, 2, 1, 0)
    with pytest.raises(TypeError, match=r"must be a tf\.Variable"):
        recommend.cofi_adam_loop(X.numpy(), W, b, Y, R, 1)


def test_the_notes_adam_loop_runs_as_printed():
    X, W, b, Y, R = problem(5, 4, 3, 0)
    (Ynorm, _), num_users, num_movies, lambda_ = recommend.normalize_ratings(Y, R), 4, 5, 0.01
    optimizer = keras.optimizers.Adam(learning_rate=1e-1)
    for _ in range(60):
        with tf.GradientTape() as tape:
            cost_value = recommend.cofiCostFuncV(X, W, b, Ynorm, R, num_users, num_movies, lambda_)
        grads = tape.gradient(cost_value, [X, W, b])
        optimizer.apply_gradients(zip(grads, [X, W, b], strict=True))
    assert cost_value < 0.05


def test_a_masked_nan_reaches_neither_cost_nor_gradient():
    b = tf.Variable([[1.0, 1.0]])
    arguments = tf.zeros((1, 1)), tf.zeros((2, 1)), b, [[4, np.nan]], [[1, 0]], 2, 1, 0
    value, gradient = value_and_gradients(lambda: recommend.cofiCostFuncV(*arguments), [b])
    assert (value, gradient.numpy().tolist()) == (4.5, [[-3, 0]])


def test_transposed_ratings_are_refused():
    X, W, b, Y, R = problem(3, 2, 1, 0)
    with pytest.raises(ValueError, match="num_movies, num_users"):
        recommend.cofiCostFuncV(X, W, b, Y.T, R.T, 2, 3, 1)


def test_the_binary_cost_is_the_log_loss_and_never_overflows():
    X, W, b, Y, R = problem(8, 7, 3, 1)
    p = expit(recommend.predict_ratings(X, W, b, np.zeros(8)))
    expected = log_loss(Y[R], p[R], normalize=False)
    assert float(recommend.binary_cofi_cost(X, W, b, Y, R, 0)) == pytest.approx(expected)
    assert recommend.binary_cofi_cost([[1.0]], [[1e4]], [[0]], [[0]], [[1]], 0) == 1e4


def test_the_sampled_background_is_unbiased():
    X, W, b, Y, _ = problem(41, 31, 2, 0, np.float32)
    exact = recommend.binary_cofi_cost(X, W, b, 0 * Y, np.ones_like(Y), 0)
    rng, samples = np.random.default_rng(0), []
    for _ in range(40):
        groups = likes.deal_groups(41, 31, 4, rng)
        samples.append(likes.background_cost(X, W, b[0], tf.zeros(41), *groups))
    assert np.std(samples) > 0
    assert np.mean(samples) == pytest.approx(float(exact), rel=0.01)


def test_mean_normalisation():
    Ynorm, Ymean = recommend.normalize_ratings([[5, 0, np.nan], [9, 9, 9]], [[1, 1, 0], [0, 0, 0]])
    assert (Ynorm.tolist(), Ymean.tolist()) == ([[2.5, -2.5, 0], [0, 0, 0]], [[2.5], [0]])


def test_folding_in_is_ridge_regression():
    rng = np.random.default_rng(0)
    X, y, means, r = (
        rng.normal(size=(20, 3)),
        rng.normal(size=20),
        rng.normal(size=20),
        np.arange(20) < 12,
    )
    w, b = recommend.fold_in_user(X, y, r, means[:, None], 2.0)
    ridge = Ridge(alpha=2.0).fit(X[r], (y - means)[r])
    np.testing.assert_allclose([*w, b], [*ridge.coef_, ridge.intercept_])
    w, b = recommend.fold_in_user(X, y, 0 * r, means, 2.0)
    assert [*w, b] == [0, 0, 0, 0]


@pytest.mark.parametrize(("lambda_", "expected"), [(0, [2, 1]), (1e30, [0, 2])])
def test_folding_in_ignores_unrated_nans_at_any_penalty(lambda_, expected):
    X, y = [[0], [1], [np.nan]], [1, 3, np.nan]
    w, b = recommend.fold_in_user(X, y, [1, 1, 0], [0, 0, np.nan], lambda_)
    assert [*w, b] == pytest.approx(expected)


@pytest.mark.parametrize("movies", [1, 3, 30])
def test_with_no_penalty_folding_in_gives_the_smallest_of_the_best_answers(movies):
    rng = np.random.default_rng(0)
    X, y = np.tile(rng.normal(size=(movies, 3)), 2), rng.normal(size=movies)  # Each column twice.
    w, b = recommend.fold_in_user(X, y, np.ones(movies), np.zeros(movies), 0)
    smallest = np.linalg.pinv(np.column_stack([X, np.ones(movies)])) @ y
    np.testing.assert_allclose([*w, b], smallest, atol=1e-6)


def test_folding_in_refuses_a_rated_movie_with_a_gap_and_a_negative_penalty():
    with pytest.raises(ValueError, match="every movie that r marks"):
        recommend.fold_in_user([[np.nan]], [1], [1], [0], 1)
    with pytest.raises(ValueError, match="lambda_ must be"):
        recommend.fold_in_user([[1]], [1], [1], [0], -1)


def test_a_finished_fit_leaves_no_graph_behind_to_hold_its_variables():
    ratings, kind = read_ratings([(1, 1), (1, 2), (2, 1)], [5, 1, 3])
    trainer = Trainer(ratings, kind, Settings(2, 1.0, 0, True, 0.1, None), np.random.default_rng(0))
    list(trainer.steps(lambda_=1.0, count=2))
    graph = weakref.ref(trainer.step.graph)
    del trainer
    gc.collect()
    assert graph() is None


def test_the_axes_of_choice_are_those_of_a_full_svd():
    R = np.kron(np.eye(3), np.ones((4, 5)))[:-1, 2:]  # Three clubs of different sizes.
    movies, users = R.sum(axis=1)[:, None] ** 0.25, R.sum(axis=0)[:, None] ** 0.25
    U, _, Vt = np.linalg.svd(R / movies / users.T)
    over_movies, over_users = recommend.choice_axes(R, 3, rng=0)
    np.testing.assert_allclose(abs(over_movies), abs(U[:, :3]) / movies, atol=1e-9)
    np.testing.assert_allclose(abs(over_users), abs(Vt[:3].T) / users, atol=1e-9)


def test_the_doubt_penalty_is_what_random_errors_in_w_add_to_the_notes_cost():
    rng = np.random.default_rng(0)
    X, W, Y = rng.normal(size=(4, 2)), rng.normal(size=(3, 2)), rng.normal(size=(4, 3))
    R, W_doubt, b = rng.random((4, 3)) < 0.7, rng.random((3, 2)), np.zeros(3)
    # Each w is off by ± its standard deviation, with all four pairs of signs equally likely.
    signs = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    costs = [recommend.cofi_cost_func(X, W + each * W_doubt**0.5, b, Y, R, 0) for each in signs]
    added = np.mean(costs) - recommend.cofi_cost_func(X, W, b, Y, R, 0)
    assert float(recommend.doubt_penalty(X, R @ W_doubt)) == pytest.approx(added)


def test_doubt_about_one_feature_is_the_variance_of_a_bayesian_regression():
    w = np.array([[1.0], [-2.0], [0.5]])
    # The prior's variance is σ²/λ. Conditioning on y = wx + noise leaves this much of it.
    prior = 0.6 / 3
    left = prior - prior**2 * w.T @ np.linalg.solve(prior * w @ w.T + 0.6 * np.eye(3), w)
    np.testing.assert_allclose(recommend.feature_doubt([[1, 1, 1]], w, 0 * w, 3, 0.6), left)
