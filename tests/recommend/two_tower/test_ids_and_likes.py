"""The ids' own vectors, training on likes alone, and Keras's precision settings."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.metrics import log_loss, roc_auc_score

import tfml
from tfml.backend import keras, tf
from tfml.recommend import (
    TwoTower,
    build_tower,
    evaluate_lists,
    two_tower_cost,
    two_tower_likes_cost,
    two_tower_model,
    with_id_vector,
)
from tfml.recommend.two_tower.id_vectors import fold_in

PAIR = ["user", "item"]


def small(**parameters):
    return TwoTower(8, hidden_layers=(16,), random_state=0, **parameters)


@pytest.fixture(scope="module")
def halves(camps):
    return camps[camps.index % 5 > 0], camps[camps.index % 5 == 0]


@pytest.fixture(scope="module")
def by_ids(halves):
    return small().fit(halves[0][PAIR], halves[0]["rating"])


@pytest.fixture(scope="module")
def by_likes(halves):
    return small().fit(halves[0].query("rating > 3")[PAIR])


def test_ids_alone_tell_the_two_camps_apart(halves):
    train, test = halves
    model = TwoTower(random_state=0).fit(train[PAIR], train["rating"])
    assert model.score(test[PAIR], test["rating"]) > 0.7
    lectured = small(id_components=0).fit(train[PAIR], train["rating"])
    assert lectured.score(test[PAIR], test["rating"]) < 0.1
    assert isinstance(lectured.model_.get_layer("user_NN"), keras.Sequential)


def test_ids_alone_learn_labels(halves):
    train, test = halves
    predicted = TwoTower(random_state=0).fit(train[PAIR], train["rating"] > 3).predict(test[PAIR])
    liked = test["rating"] > 3
    assert roc_auc_score(liked, predicted) > 0.95
    assert log_loss(liked, predicted) < 0.6 * log_loss(liked, np.full(len(test), liked.mean()))


def test_ids_learn_nothing_from_noise():
    rng = np.random.default_rng(0)
    X, y = np.column_stack(np.divmod(rng.permutation(10_000)[:4000], 100)), rng.normal(size=4000)
    assert small().fit(X[:3000], y[:3000]).score(X[3000:], y[3000:]) > -0.03


def test_likes_alone_beat_the_best_sellers(by_likes, halves):
    liked = halves[1].query("rating > 3")[PAIR]
    quality = evaluate_lists(by_likes, liked)
    assert quality["ndcg"] > 1.5 * quality["best_seller_ndcg"]
    assert by_likes.score(liked) == quality["ndcg"]


@pytest.mark.slow
def test_likes_alone_beat_the_best_sellers_on_movielens(movielens):
    train, test = (part.query("rating >= 4")[PAIR] for part in movielens)
    model = TwoTower(random_state=0).fit(train)
    quality = evaluate_lists(model, test)
    assert quality["ndcg"] > 1.2 * quality["best_seller_ndcg"]
    assert model.recommend(-1, 5)["item"].isin(train["item"].value_counts().index[:50]).all()


@pytest.mark.parametrize("camp", [0, 1])
def test_a_newcomer_gets_a_vector_of_their_own(by_ids, by_likes, camp):
    for model, top in (by_ids, 5), (by_likes, 1):
        items = model.recommend_for(dict.fromkeys(range(camp, 8, 2), top), 8)["item"]
        assert (items % 2 == camp).all()


@pytest.mark.parametrize("binary", [False, True])
def test_a_newcomers_vector_minimises_the_cost(binary):
    rng = np.random.default_rng(0)
    V, y, weights = rng.normal(size=(30, 4)) / 2, rng.integers(2, size=30), rng.random(30)

    def vector(e):
        return np.append([0.6, 0.8], e) / np.sqrt(1 + e @ e)

    def cost(e):
        z = 3 * V @ vector(e) + 0.5
        losses = -np.log(np.where(y, expit(z), expit(-z))) if binary else (z - y) ** 2 / 2
        return weights @ losses + 20 * e @ e / 2

    expected = vector(minimize(cost, [0, 0], method="Powell", tol=1e-12).x)
    output = {"scale": 3, "offset": 0.5}
    found = fold_in(np.array([0.6, 0.8, 0, 0]), 2, V, y, weights, 20, output, binary)
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_adam_never_gets_a_sparse_gradient(camps, monkeypatch):
    kinds, apply = [], keras.optimizers.Adam.apply

    def noting(self, grads, variables):
        kinds.extend(isinstance(grad, tf.IndexedSlices) for grad in grads)
        return apply(self, grads, variables)

    monkeypatch.setattr(keras.optimizers.Adam, "apply", noting)
    small(epochs=1).fit(camps[PAIR], camps["rating"])
    assert set(kinds) == {False}


def test_every_input_has_a_name(by_ids):
    x_u, x_m = by_ids.model_inputs([("user 1", 999)])
    assert [len(names) for names in by_ids.tower_columns_.values()] == [x_u.shape[1], x_m.shape[1]]
    assert x_u[0, -2:].all()
    assert not x_m.any()


def test_saving(by_ids, by_likes, check_saving):
    def answers(m):
        return [*m.recommend_all(2)["score"], *m.recommend_for({0: 1, 2: 1}, 3)["score"]]

    check_saving(by_ids, answers, "TwoTower-ids")
    check_saving(by_likes, answers, "TwoTower-likes")


def test_the_towers_keep_two_numbers_at_least(camps):
    with pytest.raises(ValueError, match="id_components=7 leaves the towers fewer than 2"):
        small(id_components=7).fit(camps[PAIR])


def test_the_likes_cost_is_the_cross_entropy():
    v_u, v_m, others = np.random.default_rng(0).normal(size=(3, 2, 5))
    z = 2 * np.column_stack([(v_u * v_m).sum(axis=1), v_u @ others.T]).ravel() - 1
    expected = log_loss([1, 0, 0] * 2, expit(z), sample_weight=[1, 0.5, 3] * 2, normalize=False)
    cost = two_tower_likes_cost(v_u, v_m, others, [0.5, 3], scale=2, offset=-1)
    assert float(cost) == pytest.approx(expected)
    with pytest.raises(ValueError, match="2 other items"):
        two_tower_likes_cost(v_u, v_m, others, [1])


def test_an_id_vector_goes_round_the_tower():
    tower, x = build_tower(3, random_state=0), np.array([[1.0, 2.0]])
    v = with_id_vector(tower, 2, 2)(np.array([[1.0, 2.0, 0.25, -4.0]])).numpy()[0]
    raw = tower(x).numpy()[0]
    np.testing.assert_allclose(v, [*raw / np.linalg.norm(raw), 0.25, -4], atol=1e-4)


@pytest.fixture(params=["floatx", "float64", "mixed_float16", "mixed_bfloat16"])
def precision(request, by_ids, by_likes):  # Those two are fitted first, under the defaults.
    policy, floatx = keras.config.dtype_policy(), keras.config.floatx()
    keras.config.set_floatx("float64" if request.param == "floatx" else floatx)
    keras.config.set_dtype_policy(request.param.replace("floatx", "float64"))
    yield keras.config.dtype_policy().name
    keras.config.set_floatx(floatx)
    keras.config.set_dtype_policy(policy)


@pytest.mark.slow
def test_keras_precision_settings_change_no_fit(precision, by_ids, by_likes, halves, tmp_path):
    train, test = halves
    again = small().fit(train[PAIR], train["rating"]), small().fit(train.query("rating > 3")[PAIR])
    for model, expected in zip(again, (by_ids, by_likes), strict=True):
        np.testing.assert_allclose(
            model.predict(test[PAIR]), expected.predict(test[PAIR]), atol=0.02
        )
        model.save(tmp_path / "model")
        reopened = tfml.load(tmp_path / "model").update_vectors()
        pd.testing.assert_frame_equal(reopened.recommend_for({0: 1}), model.recommend_for({0: 1}))
    assert keras.config.dtype_policy().name == precision


@pytest.mark.parametrize("binary", [False, True])
def test_the_lectured_model_follows_keras_precision(precision, binary):
    tower, x = build_tower(4, (8,), random_state=0), np.ones((3, 2))
    model = two_tower_model(tower, tower, 2, 2, offset=0 if binary else 999, binary=binary)
    with tf.GradientTape() as tape:
        cost = two_tower_cost(model, x, x, [0, 0, 0], binary=binary)
    # The dot product is 1. In float16, 1000² would overflow.
    assert float(cost) == pytest.approx(3 * (np.log1p(np.e) if binary else 1000**2 / 2), rel=1e-5)
    assert all(np.isfinite(each).all() for each in tape.gradient(cost, model.trainable_variables))
    assert tower.dtype_policy.name == precision
