"""Every public generator that trains the caller's objects says so if it is never run."""

import gc
from contextlib import closing

import pytest

from tfml import rl
from tfml.autodiff import descend
from tfml.backend import keras, tf
from tfml.recommend import cofi_adam_loop


def halving(w):
    return descend(lambda: (w - 1) ** 2, [w], keras.optimizers.SGD(0.25), 3)


LOOPS = {
    "descend": lambda: halving(tf.Variable(3.0)),
    "cofi_adam_loop": lambda: cofi_adam_loop(
        *(tf.Variable([[1.0]]) for _ in "XWb"), [[3]], [[1]], 0
    ),
    "deep_q_learning": lambda: rl.deep_q_learning(
        rl.MarsRover(), rl.build_q_network(6, 2), rl.ReplayBuffer(1000), 1
    ),
    "DQN.training": lambda: rl.DQN().training(rl.MarsRover()),
}


@pytest.mark.parametrize("name", LOOPS)
def test_a_loop_that_is_never_run_warns_at_the_callers_line(name):
    with pytest.warns(RuntimeWarning, match=r"trained nothing.*list\(\.\.\.\)") as caught:
        LOOPS[name]()
    assert [warning.filename for warning in caught] == [__file__]


def test_a_notebook_shows_that_nothing_was_trained():
    steps = halving(tf.Variable(3.0))
    assert "trained nothing yet" in repr(steps)
    next(steps)
    assert "trained nothing" not in repr(steps)


def test_each_cost_is_one_step_and_stopping_early_is_no_mistake(recwarn):
    w = tf.Variable(3.0)
    steps = halving(w)
    assert float(w) == 3
    assert [(next(steps), float(w)) for _ in range(2)] == [(4, 2), (1, 1.5)]
    del steps
    gc.collect()
    assert (float(w), len(recwarn)) == (1.5, 0)


def test_a_loop_can_be_closed_on_purpose(recwarn):
    with closing(halving(tf.Variable(3.0))) as steps:
        pass
    assert list(steps) == []
    del steps
    assert len(recwarn) == 0
