"""The loss of deep Q-learning."""

from collections.abc import Callable

import numpy as np

from tfml import rl
from tfml.backend import tf
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.gradients import with_gradients
from tfml.exercises.bank.networks import network_with
from tfml.exercises.declaration import Exercise

Y_FROM_Q = {"max(target_q_network": "max(q_network"}
GUESS_FROM_TARGET = {"= q_network(": "= target_q_network("}
THROUGH_Y = {"tf.stop_gradient": ""}  # Most answers leave it out, which matters once y uses Q.


def inputs(draw: Draw) -> tuple:
    batch, (n, num_actions) = (
        draw.count(),
        (1, 2) if draw.size < 4 else draw.choice([(3, 4), (4, 3)]),
    )
    states, next_states = draw.numbers(2, batch, n, low=-3, high=3)
    actions, done = draw.rng.integers(num_actions, size=batch), draw.flags(batch, chance=0.35)
    experiences = states, actions, draw.numbers(batch), next_states, done
    weights = draw.numbers(2, n, num_actions, low=-2, high=2)
    return *experiences, draw.choice([0.5, 0.9, 0.995]), *weights


def loss_and_gradient(
    function: Callable,
    states: np.ndarray,
    actions: np.ndarray,
    rewards: np.ndarray,
    next_states: np.ndarray,
    done: np.ndarray,
    gamma: float,
    q_weights: np.ndarray,
    target_weights: np.ndarray,
) -> dict:
    """Each network is one linear layer, so that Q(s) = s @ weights can be worked by hand."""
    columns = states, actions, rewards, next_states, done
    experiences = tuple(tf.constant(column, tf.float32) for column in columns)
    q_network, target = network_with([q_weights], "q"), network_with([target_weights], "target")
    return with_gradients(
        "loss",
        lambda: function(experiences, gamma, q_network, target),
        {"q_weights": q_network.weights[0]},
    )


exercise = Exercise(
    rl.compute_loss,
    inputs=inputs,
    observe=loss_and_gradient,
    trials=14,
    tolerance=1e-3,  # Both sides work in float32.
    hints=[
        "The targets come from target_q_network(next_states): take the largest Q in each row.",
        "y = rewards + gamma * (1 - done) * that. Where done is 1, only the reward is left.",
        "From q_network(states), pick each row's own action: multiply by "
        "tf.one_hot(tf.cast(actions, tf.int32), q_values.shape[1]), and add up each row.",
        "Both are now of shape (batch,). Return the mean of their squared differences.",
    ],
    mistakes=[
        Mistake(
            "done ignored",
            "You added a future to steps that ended the episode; there, y is the reward alone.",
            {"(1 - done) * ": ""},
        ),
        Mistake(
            "done inverted",
            "You kept the future only where the episode ended; multiply it by 1 - done.",
            {"(1 - done)": "done"},
        ),
        Mistake(
            "one network for both",
            "You used one network in both roles; y comes from target_q_network, and Q(s, a) from "
            "q_network.",
            [Y_FROM_Q, Y_FROM_Q | THROUGH_Y, GUESS_FROM_TARGET],
        ),
        Mistake(
            "networks exchanged",
            "The networks have changed places; y comes from target_q_network, and Q(s, a) from "
            "q_network.",
            [Y_FROM_Q | GUESS_FROM_TARGET, Y_FROM_Q | GUESS_FROM_TARGET | THROUGH_Y],
        ),
        Mistake(
            "s and s' mixed",
            "You mixed up the states; y looks at next_states, and Q(s, a) at states.",
            [
                {"(states)": "(next_states )", "(next_states)": "(states)"},
                {"(next_states)": "(states)"},
                {"(states)": "(next_states)"},
            ],
        ),
        Mistake(
            "(B, 1) against (B,)",
            "A column of shape (batch, 1) met a row of shape (batch,), so every target was "
            "compared with every Q; keep both flat.",
            [
                {"y - q_taken": "y[:, None] - q_taken"},
                {"s), axis=1)": "s), axis=1, keepdims=True)"},
            ],
        ),
        Mistake(
            "best action for action taken",
            "You used the largest Q in s; the loss is about the action that was taken.",
            {"- q_taken": "- tf.reduce_max(q_values, axis=1)"},
        ),
        Mistake(
            "max over the batch",
            "You took one max over the whole batch; each experience needs its own, with axis=1.",
            {"s), axis=1)": "s))"},
        ),
        Mistake(
            "sum for mean",
            "You added up the squared errors; the loss is their mean.",
            {"reduce_mean": "reduce_sum"},
        ),
        Mistake(
            "NumPy cuts the gradient",
            "Your value is right but it has no gradient: the tape cannot follow NumPy or .predict, "
            "so call q_network(states) and use tf operations.",
            {"tf.reduce_mean": "np.mean"},
        ),
    ],
)
