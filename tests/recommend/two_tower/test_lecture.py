import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.special import expit

from tfml.backend import keras, tf
from tfml.recommend import (
    build_tower,
    most_similar,
    predict_from_vectors,
    sq_dist,
    two_tower_cost,
    two_tower_model,
    unit_vectors,
)
from tfml.recommend.two_tower.examples import Batch, Side
from tfml.recommend.two_tower.training import Training

RNG = np.random.default_rng(0)
X_U, X_M = (RNG.normal(size=(6, n)).astype(np.float32) for n in (3, 4))
LABELS = np.float32([0, 1, 1, 0, 0, 1])


def towers(**options):
    names = "user_NN", "item_NN"
    both = [build_tower(2, hidden_layers=[8], name=n, random_state=k) for k, n in enumerate(names)]
    return two_tower_model(*both, 3, 4, **options)


def cosines(model):
    """Of each row's two vectors, in NumPy, from the weights alone."""
    vectors = []
    for name, x in ("user_NN", X_U), ("item_NN", X_M):
        W1, b1, W2, b2 = model.get_layer(name).get_weights()
        vectors.append(np.maximum(x @ W1 + b1, 0) @ W2 + b2)
    return 1 - cdist(*vectors, "cosine").diagonal()


def test_the_tower_is_the_lectured_one():
    layers = [(layer.units, layer.activation.__name__) for layer in build_tower().layers]
    assert layers == [(256, "relu"), (128, "relu"), (32, "linear")]


def test_the_model_and_its_stored_vectors_predict_the_scaled_cosine():
    model = towers(scale=2, offset=3)
    v_u, v_m = (
        unit_vectors(model.get_layer(n)(x)) for n, x in [("user_NN", X_U), ("item_NN", X_M)]
    )
    for found in model([X_U, X_M])[:, 0], predict_from_vectors(v_u, v_m, scale=2, offset=3):
        np.testing.assert_allclose(found, 2 * cosines(model) + 3, rtol=1e-5)


@pytest.mark.parametrize("y", [[1, 2, 3, 4, 5, 3], np.uint8([[1], [2], [3], [4], [5], [3]])])
def test_the_cost_is_half_the_sum_of_squares(y):
    model = towers(scale=2, offset=3)
    expected = np.sum((2 * cosines(model) + 3 - np.ravel(y)) ** 2) / 2
    assert float(two_tower_cost(model, X_U.tolist(), X_M, y)) == pytest.approx(expected, 1e-5)
    with pytest.raises(ValueError, match="6 rows of features, but 1 ratings"):
        two_tower_cost(model, X_U, X_M, y[:1])


def test_the_cost_of_labels_is_the_cross_entropy():
    model = towers(scale=3, binary=True)
    f = expit(3 * cosines(model))
    expected = -np.sum(np.log(np.where(LABELS, f, 1 - f)))
    cost = two_tower_cost(model, X_U, X_M, LABELS, binary=True)
    assert float(cost) == pytest.approx(expected, 1e-5)


@pytest.mark.parametrize("wrap", [lambda f: f, tf.function], ids=["eager", "traced"])
def test_a_sure_and_wrong_label_costs_its_logit(wrap):
    model = towers(offset=50, binary=True)  # Its sigmoid rounds to exactly 1.
    cost = wrap(lambda: two_tower_cost(model, X_U, X_M, np.zeros(6), binary=True))()
    assert float(cost) == pytest.approx(np.sum(50 + cosines(model)), 1e-5)


def test_features_of_zero_give_a_gradient_that_adam_can_square():
    model = towers()
    with tf.GradientTape() as tape:
        cost = two_tower_cost(model, 0 * X_U, X_M, LABELS)
    gradients = tape.gradient(cost, model.trainable_variables)
    assert all(np.abs(each).max() < 1e8 for each in gradients)


def test_the_traced_training_is_the_tape_and_adam_on_the_lectured_cost():
    trained, plain = towers(), towers()
    batches = [(X_U[:m], X_M[:m], LABELS[:m]) for m in (6, 2, 6, 5)]
    ids, unused = np.arange(6), (Side(np.arange(0), X_M[:0]), LABELS[:0])
    examples = [
        Batch(Side(ids[: len(y)], x_u), Side(ids[: len(y)], x_m), y, *unused)
        for x_u, x_m, y in batches
    ]
    training = Training(trained, "ratings", 0, [np.ones(6)] * 2, RNG)
    costs = list(training.steps(examples, len(batches), 0.01))
    optimizer = keras.optimizers.Adam(epsilon=1e-8)
    for k, batch in enumerate(batches):  # Four steps are too few for a warm-up.
        optimizer.learning_rate = 0.01 * (1 + np.cos(np.pi * k / 4)) / 2
        with tf.GradientTape() as tape:
            cost = two_tower_cost(plain, *batch) / len(batch[2])
        optimizer.apply(tape.gradient(cost, plain.trainable_variables), plain.trainable_variables)
        assert costs[k] == pytest.approx(float(cost), 1e-4)
    np.testing.assert_allclose(trained([X_U, X_M]), plain([X_U, X_M]), atol=1e-4)


def test_unit_vectors_leave_zeros_alone():
    assert unit_vectors(np.uint8([[0, 200], [0, 0]])).tolist() == [[0, 1], [0, 0]]


def test_sq_dist():
    assert sq_dist(np.uint8([10, 0]), np.uint8([13, 40])) == 9 + 1600
    assert sq_dist([[1, 2], [0, 0]], [1, 0]).tolist() == [4, 1]
    assert sq_dist([10**8 + 1], [10**8]) == 1


def test_an_item_is_not_similar_to_itself_even_with_a_twin():
    assert most_similar([[0], [5], [0], [1]], 2, 9).tolist() == [0, 3, 1]


@given(st.integers(1, 20), st.integers(0, 25), st.integers(0, 99))
def test_the_most_similar_are_scipy_s_nearest(n, k, seed):
    V = np.random.default_rng(seed).normal(size=(n, 3))
    assert most_similar(V, -1, k).tolist() == cdist(V, V)[-1].argsort()[1 : k + 1].tolist()
