"""The steps of deep Q-learning: the loss, double Q-learning and the soft update."""

from collections.abc import Callable, Sequence
from typing import Any

from tfml.backend import keras, tf

Network = Callable[..., Any]


def compute_loss(
    experiences: Sequence[Any], gamma: float, q_network: Network, target_q_network: Network
) -> tf.Tensor:
    """The mean of (y - Q(s, a))², where y = R + γ max Q̂(s', a'), or just R if the episode ended.

    ``experiences`` is (states, actions, rewards, next states, done), with one row for each
    experience. Q is ``q_network`` and Q̂ is ``target_q_network``.
    """
    states, actions, rewards, next_states, done = (tf.cast(x, tf.float32) for x in experiences)
    # As columns, these would broadcast against the rows below into a wrong loss.
    actions, rewards, done = (tf.reshape(x, [-1]) for x in (actions, rewards, done))

    best_next = tf.reduce_max(target_q_network(next_states), axis=1)
    y = tf.stop_gradient(rewards + gamma * (1 - done) * tf.cast(best_next, tf.float32))

    q_values = tf.cast(q_network(states), tf.float32)
    taken = tf.one_hot(tf.cast(actions, tf.int32), q_values.shape[1])
    if tf.executing_eagerly() and tf.reduce_sum(taken) < len(taken):  # Its Q would count as 0.
        raise ValueError(f"Actions count from 0 to {q_values.shape[1] - 1}; got {actions.numpy()}.")
    return tf.reduce_mean((y - tf.reduce_sum(q_values * taken, axis=1)) ** 2)


def double_q(q_network: Network, target_q_network: Network) -> Network:
    """A stand-in for Q̂ that turns the target's max into Q̂(s', argmax Q(s', a')).

    The largest of several noisy estimates is too high on average. It is less so if one network
    picks the action and another values it. That value fills the whole row, so the max finds it.
    """

    def values(next_states: Any, **options: Any) -> tf.Tensor:
        q_values = q_network(next_states, **options)
        picked = tf.one_hot(tf.argmax(q_values, axis=1), q_values.shape[1])
        value = tf.reduce_sum(picked * target_q_network(next_states, **options), 1, keepdims=True)
        return tf.broadcast_to(value, tf.shape(q_values))

    return values


def soft_update(q_network: keras.Model, target_q_network: keras.Model, tau: float) -> None:
    """Move the target network a little towards the Q-network: ŵ = τ w + (1 - τ) ŵ."""
    for new, target in zip(q_network.weights, target_q_network.weights, strict=True):
        target.assign(tau * new + (1 - tau) * target)
