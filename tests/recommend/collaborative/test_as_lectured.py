"""``as_lectured()`` against the notes' loop, written out with no tfml formula in it."""

import numpy as np
import pytest
from sklearn.base import clone

import tfml
from tfml.backend import keras, tf
from tfml.recommend import CollaborativeFilter
from tfml.recommend.collaborative.as_lectured import random_start

PAIR = ["user", "item"]


def written_out(table, binary, iterations):
    """Each step's cost, and then X, W, b and the means."""
    table = table.pivot(index="item", columns="user", values="rating")
    Ymean = np.zeros(len(table)) if binary else table.mean(axis=1).to_numpy()
    Ynorm = table.sub(Ymean, axis=0).fillna(0).to_numpy(np.float32)
    R, lambda_ = table.notna().to_numpy(np.float32), 1
    X, W, b = random_start(*R.shape, 100, np.random.default_rng(0))

    optimizer, costs = keras.optimizers.Adam(learning_rate=1e-1), []
    for _ in range(iterations):
        with tf.GradientTape() as tape:
            z = X @ tf.transpose(W) + b
            if binary:
                loss = tf.nn.sigmoid_cross_entropy_with_logits(Ynorm, z)
            else:
                loss = (z - Ynorm) ** 2 / 2
            squares = tf.reduce_sum(X**2) + tf.reduce_sum(W**2)
            cost_value = tf.reduce_sum(R * loss) + lambda_ / 2 * squares
        grads = tape.gradient(cost_value, [X, W, b])
        optimizer.apply_gradients(zip(grads, [X, W, b], strict=True))
        costs.append(float(cost_value))
    return costs, X.numpy(), W.numpy(), b.numpy()[0], Ymean


@pytest.mark.parametrize("binary", [False, True])
def test_it_is_the_notes_loop_step_for_step(camps, binary):
    table = camps.assign(rating=1.0 * (camps["rating"] > 3)) if binary else camps
    model = clone(CollaborativeFilter.as_lectured(random_state=0))
    model.fit(table[PAIR], table["rating"])
    costs, *expected = written_out(table, binary, 200)
    np.testing.assert_allclose(model.cost_history_, costs, rtol=1e-4)
    learned = model.X_, model.W_, model.b_, model.item_means_
    for ours, theirs in zip(learned, expected, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-3)


def test_it_serves_and_saves_like_any_other_filter(camps, tmp_path):
    model = CollaborativeFilter.as_lectured(2, max_iter=5).fit(camps[PAIR], camps["rating"])
    assert len(model.cost_history_) == 5
    means = [camps.loc[camps["item"] == 3, "rating"].mean(), camps["rating"].mean()]
    assert model.predict([("nobody", 3), ("nobody", 999)]) == pytest.approx(means)
    model.save(tmp_path / "model")
    reopened = tfml.load(tmp_path / "model")
    assert reopened.get_params() == model.get_params()
    assert reopened.recommend_for({0: 5, 1: 1}).equals(model.recommend_for({0: 5, 1: 1}))


@pytest.mark.parametrize("addition", [{"shrinkage": 5}, {"use_popularity": 1}, {"lambda_": "auto"}])
def test_asking_for_an_addition_gets_the_tuned_recipe(camps, addition):
    model = CollaborativeFilter.as_lectured(2, max_iter=3, **addition)
    assert model.fit(camps[PAIR], camps["rating"]).recipe == "tuned"


def test_with_likes_alone_every_cell_also_counts_once_as_a_0():
    model = CollaborativeFilter.as_lectured(2, max_iter=1, random_state=0)
    model.fit([(0, 0), (0, 1), (1, 1), (2, 0)])
    X, W, b = (each.numpy() for each in random_start(2, 3, 2, np.random.default_rng(0)))
    z = X @ W.T + b
    as_zeros, as_ones = np.logaddexp(0, z).sum(), np.logaddexp(0, -z)[[0, 1, 1, 0], [0, 0, 1, 2]]
    penalty = ((X**2).sum() + (W**2).sum()) / 2
    assert model.cost_history_[0] == pytest.approx(as_zeros + as_ones.sum() + penalty, rel=1e-5)


@pytest.mark.parametrize(
    ("others", "ids", "y", "message"),
    [
        ({}, 8000, 3, "past the limit of 50,000,000"),
        ({"shrinkage": 5, "recipe": "lecture"}, 3, 3, "adds nothing to the notes"),
        ({"learning_rate": 1e30, "max_iter": 1}, 3, 3, "Lower the learning rate"),
    ],
)
def test_what_it_cannot_do_is_explained(others, ids, y, message):
    pairs = np.tile(np.arange(ids), (2, 1)).T
    with pytest.raises((ValueError, FloatingPointError), match=message):
        CollaborativeFilter.as_lectured(2, **others).fit(pairs, np.full(ids, y))
