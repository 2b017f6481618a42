import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfml.autodiff import descend, gradient_step, minibatches, optimizer_step
from tfml.backend import keras, tf


def test_the_notes_thirty_steps():
    w = tf.Variable(3.0)
    for _ in range(30):
        gradient_step(w, x=1.0, y=1.0, alpha=0.01)
    assert float(w) == pytest.approx(2.0910, abs=1e-4)


def test_sgd_is_the_same_descent():
    w = tf.Variable(3.0)
    costs = list(descend(lambda: (w - 1) ** 2, [w], keras.optimizers.SGD(0.01), 30))
    np.testing.assert_allclose(costs, 4 * 0.98 ** (2 * np.arange(30)), rtol=1e-5)
    assert float(w) == pytest.approx(2.0910, abs=1e-4)


def test_adam_steps_correctly_when_ids_repeat():
    table = tf.Variable(tf.ones((3, 1)))
    adam = keras.optimizers.Adam(0.1)
    optimizer_step(lambda: tf.reduce_sum(tf.gather(table, [0, 0, 0, 1])), [table], adam)
    np.testing.assert_allclose(table.numpy().ravel(), [0.9, 0.9, 1], atol=1e-5)


def test_divergence_is_an_error():
    w = tf.Variable(3.0)
    with pytest.raises(FloatingPointError, match="Lower the learning rate"):
        list(descend(lambda: w**2, [w], keras.optimizers.SGD(1e6), 20))


def test_a_cost_that_the_tape_cannot_follow_is_explained():
    w = tf.Variable(3.0)
    with pytest.raises(ValueError, match="cannot see into NumPy"):
        optimizer_step(lambda: tf.constant(w.numpy() ** 2), [w], keras.optimizers.SGD())


@given(st.integers(0, 60), st.integers(1, 70), st.integers(0, 9))
def test_an_epoch_uses_every_row_once(m, size, seed):
    batches = minibatches(m, size, np.random.default_rng(seed))
    assert sorted(row for batch in batches for row in batch) == list(range(m))
    assert [len(batch) for batch in batches] == [size] * (m // size) + [m % size] * (m % size > 0)


def test_each_epoch_is_shuffled_afresh():
    rng = np.random.default_rng(0)
    assert minibatches(50, 50, rng)[0].tolist() != minibatches(50, 50, rng)[0].tolist()
