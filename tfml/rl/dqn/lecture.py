"""Deep Q-learning: the networks, each step of the algorithm, and the loop that joins them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from tfml._base.checked import Array, checked, number, seed, whole_number
from tfml._deferred import keras, tf
from tfml.autodiff.checks import widths
from tfml.autodiff.lecture import optimizer_step
from tfml.rl.dqn.checks import fitting_parts, float32_batch, one_state, stopping_if_diverged

Network = Callable[..., Any]


@checked(state_size=whole_number(), num_actions=whole_number(), hidden=widths, random_state=seed)
def build_q_network(
    state_size: int, num_actions: int, hidden: Sequence[int] = (64, 64), *, random_state: Any = None
) -> keras.Sequential:
    """The improved network: s goes in, and Q(s, a) comes out for every action at once.

    Parameters
    ----------
    state_size : int
        How many numbers describe a state.
    num_actions : int
        How many actions there are.
    hidden : sequence of int
        The width of each hidden layer.
    random_state : int, Generator or None
        The same number gives the same first weights.

    Returns
    -------
    q_network : keras.Sequential
        A network from (m, state_size) to (m, num_actions).

    Examples
    --------
    >>> [layer.units for layer in build_q_network(8, 4).layers]
    [64, 64, 4]
    """
    rng = np.random.default_rng(random_state)

    def dense(units: int, activation: str) -> keras.layers.Dense:
        start = keras.initializers.GlorotUniform(seed=int(rng.integers(2**31)))
        return keras.layers.Dense(units, activation, kernel_initializer=start)

    layers = [keras.Input(shape=(state_size,))]
    layers += [dense(units, "relu") for units in hidden]
    layers += [dense(num_actions, "linear")]  # A return can be any number.
    return keras.Sequential(layers)


@checked(state_size=whole_number(), num_actions=whole_number())
def build_state_action_network(
    state_size: int, num_actions: int, hidden: Sequence[int] = (64, 64), *, random_state: Any = None
) -> keras.Sequential:
    """The first network: x = (s, one-hot a) goes in, and the one number Q(s, a) comes out.

    Parameters
    ----------
    state_size : int
        How many numbers describe a state.
    num_actions : int
        How many actions there are.
    hidden : sequence of int
        The width of each hidden layer.
    random_state : int, Generator or None
        The same number gives the same first weights.

    Returns
    -------
    network : keras.Sequential
        A network from (m, state_size + num_actions) to (m, 1).

    Examples
    --------
    The lander has 8 numbers in a state, and 4 actions.

    >>> build_state_action_network(8, 4).input_shape
    (None, 12)
    """
    return build_q_network(state_size + num_actions, 1, hidden=hidden, random_state=random_state)


def for_every_action(network: keras.Model, num_actions: int) -> keras.Model:
    """Q(s, a) for every action, by running a state-action network once for each.

    Parameters
    ----------
    network : keras.Model
        A network such as ``build_state_action_network`` makes.
    num_actions : int
        How many actions there are.

    Returns
    -------
    q_network : keras.Model
        It shares the weights of ``network``, and has the improved network's inputs and outputs.

    Examples
    --------
    >>> from tfml.rl import build_state_action_network
    >>> q_network = for_every_action(build_state_action_network(8, 4), 4)
    >>> q_network.input_shape, q_network.output_shape
    ((None, 8), (None, 4))
    """
    states = keras.Input((network.input_shape[1] - num_actions,))
    q_values = []
    for one_hot in np.eye(num_actions, dtype=np.float32):
        actions = keras.ops.ones_like(states[:, :1]) * one_hot
        q_values.append(network(keras.ops.concatenate([states, actions], axis=1)))
    return keras.Model(states, keras.ops.concatenate(q_values, axis=1))


@checked(q_values=one_state)
def epsilon_greedy(q_values: Array, epsilon: float, rng: np.random.Generator) -> int:
    """With probability ε, any action at random. Otherwise, the a that maximises Q(s, a).

    Parameters
    ----------
    q_values : array of shape (actions,) or (1, actions)
        Q(s, a) for one state.
    epsilon : float
        The chance ε of exploring. A random action may happen to be the best one.
    rng : numpy.random.Generator
        The source of chance.

    Returns
    -------
    action : int
        Actions count from 0.

    Examples
    --------
    >>> epsilon_greedy([1, 9, 3], epsilon=0, rng=np.random.default_rng(0))
    1
    """
    if rng.random() < epsilon:
        return int(rng.integers(len(q_values)))
    return int(np.argmax(q_values))


def decay_epsilon(epsilon: float, decay: float, end: float) -> float:
    """ε ← decay · ε, until it is down to ``end``. Explore a lot at first, and less later.

    Parameters
    ----------
    epsilon : float
        The chance of exploring in the last episode.
    decay : float
        The share of it to keep, a little below 1.
    end : float
        The least chance. An ε that is already lower stays as it is.

    Returns
    -------
    epsilon : float
        The chance of exploring in the next episode.

    Examples
    --------
    >>> decay_epsilon(1.0, decay=0.5, end=0.05), decay_epsilon(0.06, decay=0.5, end=0.05)
    (0.5, 0.05)
    """
    return max(decay * epsilon, end) if epsilon > end else epsilon


class Experience(NamedTuple):
    """The tuple (s, a, R(s), s', done). In a mini-batch, each field has a row for each experience.

    Parameters
    ----------
    state : array
        The state s.
    action : int
        The action a that was taken there.
    reward : float
        The reward R(s).
    next_state : array
        The state s' that followed.
    done : bool
        Whether the episode ended, so that s' has no future.

    Examples
    --------
    >>> Experience(state=[3], action=0, reward=0.0, next_state=[2], done=False).next_state
    [2]
    """

    state: Any
    action: Any
    reward: Any
    next_state: Any
    done: Any


def store_transition(
    buffer: Any, s: Any, a: int, r: float, s2: Any, terminated: bool, truncated: bool
) -> None:
    """Add the experience (s, a, R(s), s', done) to the replay buffer.

    Parameters
    ----------
    buffer : ReplayBuffer or deque(maxlen=...)
        If it is full, its oldest experience goes.
    s, s2 : arrays
        The state, and the state that followed.
    a : int
        The action.
    r : float
        The reward.
    terminated : bool
        Whether the episode really ended, as in a crash.
    truncated : bool
        Whether time ran out.

    Examples
    --------
    >>> buffer = []
    >>> store_transition(buffer, [3], 0, 1.0, [2], terminated=False, truncated=True)
    >>> buffer[0].done
    False
    """
    done = bool(terminated)  # After a time-out (truncated), s2 still had a future.
    # np.array copies, since an environment may write its next state into the same array.
    buffer.append(Experience(np.array(s), a, r, np.array(s2), done))


@checked(float32_batch)
def compute_loss(
    experiences: Sequence[Any], gamma: float, q_network: Network, target_q_network: Network
) -> tf.Tensor:
    """The mean of (y - Q(s, a))², where y = R + γ max Q̂(s', a'), or just R if the episode ended.

    Parameters
    ----------
    experiences : tuple of five arrays or tensors
        The states, actions, rewards, next states and done flags, with a row for each experience.
        Actions count from 0, which is checked except inside a ``tf.function``.
    gamma : float
        The discount factor γ.
    q_network : Keras model or function
        Q, from states to a row of Q-values for each.
    target_q_network : Keras model or function
        Q̂, which supplies the targets y.

    Returns
    -------
    loss : tensor
        One number. No gradient passes through y.

    Examples
    --------
    Let Q(s) = Q̂(s) = s. The target is 1 + 0.5 × 6 = 4, and action 0 has Q = 2.

    >>> experiences = [[2, 0]], [0], [1], [[4, 6]], [False]
    >>> float(compute_loss(experiences, 0.5, lambda s: s, lambda s: s))
    4.0
    """
    states, actions, rewards, next_states, done = experiences
    best_next = tf.reduce_max(target_q_network(next_states), axis=1)
    y = tf.stop_gradient(rewards + gamma * (1 - done) * best_next)

    q_values = q_network(states)  # (batch, actions)
    taken = tf.one_hot(tf.cast(actions, tf.int32), q_values.shape[1])
    q_taken = tf.reduce_sum(q_values * taken, axis=1)  # (batch,)
    return tf.reduce_mean((y - q_taken) ** 2)


def double_q(q_network: Network, target_q_network: Network) -> Network:
    """A stand-in for Q̂ that turns the target's max Q̂(s', a') into Q̂(s', argmax Q(s', a')).

    The largest of several noisy estimates is too high on average. It is less so if one network
    picks the action and another values it. This is double Q-learning, which the notes do not have.

    Parameters
    ----------
    q_network : Keras model or function
        Q, which picks the next action.
    target_q_network : Keras model or function
        Q̂, which says what that action is worth.

    Returns
    -------
    values : function
        Pass it to ``compute_loss`` as the target network.

    Examples
    --------
    Q picks the second action, which Q̂ values at -2.

    >>> double_q(lambda s: s, lambda s: -s)(np.float32([[1, 2]])).numpy()
    array([[-2., -2.]], dtype=float32)
    """

    def values(next_states: Any, **options: Any) -> tf.Tensor:
        q_values = q_network(next_states, **options)
        picked = tf.one_hot(tf.argmax(q_values, axis=1), q_values.shape[1], dtype=q_values.dtype)
        value = tf.reduce_sum(picked * target_q_network(next_states, **options), 1, keepdims=True)
        return tf.broadcast_to(value, tf.shape(q_values))  # It fills the row, so the max finds it.

    return values


def dueling_q(value: Any, advantages: Any) -> Any:
    """Q(s, a) = V(s) + A(s, a) - the mean of A(s, ·). This is a duelling network's last step.

    Every experience teaches V how good the state is, whichever action was taken. That leaves the
    advantages A with only the differences between actions to learn. The notes do not have it.

    Parameters
    ----------
    value : array or tensor of shape (m, 1)
        V(s) for each state.
    advantages : array or tensor of shape (m, actions)
        A(s, a) for each state and action.

    Returns
    -------
    Q : tensor of shape (m, actions)
        Each row has the mean V(s).

    Examples
    --------
    >>> dueling_q(np.float32([[10]]), np.float32([[1, 3]])).numpy()
    array([[ 9., 11.]], dtype=float32)
    """
    return value + advantages - keras.ops.mean(advantages, axis=1, keepdims=True)


def soft_update(q_network: keras.Model, target_q_network: keras.Model, tau: float) -> None:
    """Move the target network a little towards the Q-network: ŵ ← τ w + (1 - τ) ŵ.

    Parameters
    ----------
    q_network : keras.Model
        The network that is being trained, with the weights w.
    target_q_network : keras.Model
        A network of the same shape. Its weights ŵ are changed in place.
    tau : float
        The share τ of the way to move. The notes take 0.01.

    Examples
    --------
    >>> from tfml.rl import build_q_network
    >>> q_network, target = build_q_network(1, 1, hidden=()), build_q_network(1, 1, hidden=())
    >>> q_network.set_weights([np.ones((1, 1)), np.array([8])])  # The bias is 8, against 0.
    >>> soft_update(q_network, target, tau=0.25)
    >>> target.layers[0].bias.numpy()
    array([2.], dtype=float32)
    """
    for new, target in zip(q_network.weights, target_q_network.weights, strict=True):
        target.assign(tau * new + (1 - tau) * target)


@checked(
    episodes=whole_number(),
    gamma=number(high=1),
    alpha=number(above_low=True),
    tau=number(high=1, above_low=True),
    batch_size=whole_number(),
    learn_every=whole_number(),
    epsilon_decay=number(high=1),
    epsilon_end=number(high=1),
    rng=seed,
    then=fitting_parts,
    result=stopping_if_diverged,
)
def deep_q_learning(
    env: Any,
    q_network: keras.Model,
    buffer: Any,
    episodes: int,
    *,
    gamma: float = 0.985,
    alpha: float = 1e-3,
    tau: float = 0.01,
    batch_size: int = 1000,
    learn_every: int = 8,
    epsilon_decay: float = 0.995,
    epsilon_end: float = 0.05,
    rng: Any = None,
) -> Iterator[float]:
    """The notes' algorithm: act, store the experience, and learn from a mini-batch of the buffer.

    Nothing is compiled, so you can stop at any line and look. ``DQN`` takes the same steps many
    times faster. The defaults are the numbers of ``DQNConfig.notes``.

    Parameters
    ----------
    env : gymnasium.Env
        Its actions must be ``Discrete``, from 0. A numbered state goes into the network one-hot.
    q_network : keras.Model
        A first guess of Q, such as ``build_q_network`` makes. It is trained in place.
    buffer : ReplayBuffer
        It keeps the most recent experiences. The notes keep 10,000.
    episodes : int
        How many episodes to play.
    gamma : float
        The discount factor γ.
    alpha : float
        Adam's learning rate α.
    tau : float
        The rate τ of the soft update.
    batch_size : int
        The experiences in a mini-batch. Learning starts when the buffer holds this many.
    learn_every : int
        The steps in the environment for each update.
    epsilon_decay, epsilon_end : float
        ε starts at 1, and is multiplied by the decay after each episode until it reaches the end.
    rng : Generator, int or None
        The same number, with the same first weights, gives the same run.

    Yields
    ------
    score : float
        Each episode's sum of rewards. An episode is played only when you ask for its score.

    Examples
    --------
    Each trip of the rover ends at the 100 or at the 40.

    >>> from tfml.rl import MarsRover, ReplayBuffer, build_q_network
    >>> q_network, buffer = build_q_network(6, 2, random_state=0), ReplayBuffer(10_000)
    >>> scores = list(deep_q_learning(MarsRover(), q_network, buffer, 3, batch_size=4, rng=0))
    >>> len(scores), set(scores) <= {100, 40}
    (3, True)
    """
    target_q_network = keras.models.clone_model(q_network)
    target_q_network.set_weights(q_network.get_weights())
    optimizer = keras.optimizers.Adam(learning_rate=alpha)
    epsilon, steps = 1.0, 0
    for _ in range(episodes):
        s, _ = env.reset(seed=int(rng.integers(2**30, 2**31)))  # Small seeds are left for testing.
        score, terminated, truncated = 0.0, False, False
        while not (terminated or truncated):
            # Act, and store what happened.
            a = epsilon_greedy(q_network(s[None]), epsilon, rng)
            s2, r, terminated, truncated, _ = env.step(a)
            store_transition(buffer, s, a, r, s2, terminated, truncated)
            s, score, steps = s2, score + float(r), steps + 1

            # Learn from a mini-batch: one step of Adam on the loss, and then the soft update.
            if steps % learn_every == 0 and len(buffer) >= batch_size:
                experiences = buffer.sample(batch_size, rng)
                loss = partial(compute_loss, experiences, gamma, q_network, target_q_network)
                optimizer_step(loss, q_network.trainable_variables, optimizer)
                soft_update(q_network, target_q_network, tau)

        epsilon = decay_epsilon(epsilon, epsilon_decay, epsilon_end)
        yield score
