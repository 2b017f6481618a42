"""Tables beside QuantEcon, and the DQN and its pieces beside Stable-Baselines3 and SBX."""

import os
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import Any

# As in tfml.backend, since the peers load TensorFlow before it does.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")

import gymnasium as gym
import numpy as np
import sbx
import stable_baselines3 as sb3
import torch
from quantecon.markov import DiscreteDP, MarkovChain
from scipy.signal import lfilter
from stable_baselines3.common import buffers, logger, torch_layers
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.utils import polyak_update

import tfml.rl.learner  # noqa: F401
from benchmarks.sweep.contest import Contest, Score, Shape, cases
from tfml import load, rl
from tfml.backend import tf

for public in rl.__all__:
    getattr(rl, public)  # A first call is timed without its import.

SB3, SBX, TASK, GAMMA = "Stable-Baselines3", "SBX", "CartPole-v1", 0.9
EPISODE = 64
CHECKING = "A third of the time checks every field's type and shape before any is written."
# A short run would be over before the default's first update.
CONFIG = replace(rl.DQNConfig(), learning_starts=100)


@cases(usual=2_000, unit="rewards")
def returns(shape: Shape) -> Iterator[Contest]:
    rewards = shape.rng.normal(size=shape.rows).astype(shape.dtype)
    yield Contest(
        "rl.discounted_return",
        lambda: rl.discounted_return(rewards, 0.99),
        {"SciPy": lambda: lfilter([1], [1, -0.99], rewards[::-1])[-1]},
        cause="Two thirds of the time raises gamma to each power; SciPy's C filter needs none.",
    )


@cases(usual=100, widths=(2, 8), dtypes=("float64",), small=10, unit="states")
def tables(shape: Shape) -> Iterator[Contest]:
    n, rng = shape.rows, shape.rng
    P, R = rng.dirichlet(np.full(n, 0.1), (n, shape.width)), rng.normal(size=n)
    mdp, Q = rl.MDP(P, R), rng.normal(size=(n, shape.width))
    theirs, policy = DiscreteDP(np.repeat(R[:, None], shape.width, 1), P, GAMMA), Q.argmax(axis=1)

    def solved(method: str) -> np.ndarray:
        return theirs.solve(method, epsilon=1e-10, max_iter=10_000).v

    def simulated() -> np.ndarray:
        steps = int(np.log(1e-12) / np.log(GAMMA)) + 1
        chain = MarkovChain(P[np.arange(n), policy])
        return R[chain.simulate_indices(steps, 0, 1000, 0)] @ GAMMA ** np.arange(steps)

    def values(result: np.ndarray) -> np.ndarray:
        return result.reshape(n, -1).max(axis=1)

    def error_of_the_mean(found: np.ndarray) -> float:
        return found.std() / len(found) ** 0.5

    yield Contest(
        "rl.bellman_backup",
        lambda: rl.bellman_backup(Q, P, R, GAMMA, mdp.terminal),
        {"QuantEcon": lambda: theirs.bellman_operator(Q.max(axis=1))},
        same=values,
        cause="Over half of a small call checks the tables, which QuantEcon does beforehand.",
    )
    yield Contest(
        "rl.value_iteration",
        lambda: rl.value_iteration(mdp, GAMMA),
        {"QuantEcon": lambda: solved("value_iteration")},
        same=values,
        cause="Each entry must settle to its own size: up to 300 sweeps, against 240.",
    )
    yield Contest(
        "rl.value_iteration (against policy iteration)",
        lambda: rl.value_iteration(mdp, GAMMA),
        {"QuantEcon": lambda: solved("policy_iteration")},
        same=values,
        cause="The lecture's method takes about 260 sweeps; policy iteration solves 2 systems.",
    )
    yield Contest(
        "rl.value_iteration_steps", lambda: deque(rl.value_iteration_steps(mdp, GAMMA), 1)
    )
    yield Contest("rl.greedy_policy", lambda: rl.greedy_policy(Q))
    yield Contest(
        "rl.simulate_returns",
        lambda: rl.simulate_returns(mdp, policy, GAMMA, 0, random_state=0),
        {"QuantEcon": simulated},
        score=Score("standard error", error_of_the_mean),
        cause="Three quarters is NumPy's search for each next state, which Numba compiles.",
    )
    yield Contest("rl.MDP.reset", mdp.reset)
    yield Contest("rl.MDP.step", lambda: mdp.step(0))
    yield Contest("rl.MDP.next_states", lambda: mdp.next_states(np.arange(n), policy, rng))


@cases(usual=1_000, widths=(8, 128), unit="experiences")
def replay(shape: Shape) -> Iterator[Contest]:
    m, rng, states = shape.rows, shape.rng, shape.table()
    steps = list(zip(states, np.roll(states, -1, axis=0), strict=True))
    spaces = gym.spaces.Box(-np.inf, np.inf, (shape.width,)), gym.spaces.Discrete(4)
    ours = rl.ReplayBuffer(m)
    theirs = buffers.NStepReplayBuffer(m, *spaces, "cpu", n_steps=5, gamma=GAMMA)
    action, reward, done, info = np.array([1]), np.array([0.5]), np.array([False]), [{}]

    def fill_theirs() -> None:
        for s, s2 in steps:
            theirs.add(s, s2, action, reward, done, info)

    def store() -> None:
        for s, s2 in steps:
            rl.store_transition(ours, s, 1, 0.5, s2, False, False)

    def append() -> None:
        for s, s2 in steps:
            ours.append(rl.Experience(s, 1, 0.5, s2, False))

    yield Contest(
        "rl.store_transition",
        store,
        {SB3: fill_theirs},
        same=None,
        cause=CHECKING,
    )
    yield Contest("rl.ReplayBuffer.append", append, {SB3: fill_theirs}, same=None, cause=CHECKING)
    yield Contest(
        "rl.ReplayBuffer.sample",
        lambda: ours.sample(m // 4, rng),
        {SB3: lambda: buffers.ReplayBuffer._get_samples(theirs, rng.integers(m, size=m // 4))},
        same=None,
    )
    yield Contest(
        "rl.ReplayBuffer.sample_n_steps",
        lambda: ours.sample_n_steps(m // 4, rng, 5, GAMMA),
        {SB3: lambda: theirs.sample(m // 4)},
        same=None,
        cause="Two thirds fetches and compares wide states, to find where a time-out fell.",
    )
    yield Contest("rl.ReplayBuffer.clear", ours.clear)


@cases(usual=1_000, widths=(8, 128), dtypes=("float32",))
def pieces(shape: Shape) -> Iterator[Contest]:
    """The lecture functions, called eagerly. An agent runs them compiled: see ``agent``."""
    n, rng, states = shape.width, shape.rng, shape.table()
    batch = states, rng.integers(4, size=len(states)), states[:, 0], states[::-1], states[:, 1] > 0

    def their_network() -> torch.nn.Module:
        return torch.nn.Sequential(*torch_layers.create_mlp(n, 4, [64, 64]))

    ours = cache(lambda: [rl.build_q_network(n, 4) for _ in range(2)])
    theirs = cache(lambda: [list(their_network().parameters()) for _ in range(2)])
    one_output = cache(lambda: rl.build_state_action_network(n, 4))
    tensors = cache(lambda: [tf.cast(column, tf.float32) for column in batch])

    yield Contest(
        "rl.build_q_network",
        lambda: rl.build_q_network(n, 4),
        {SB3: their_network},
        None,
        cause="Keras traces a Sequential and initialises its Variables; torch only allocates.",
    )
    yield Contest("rl.build_state_action_network", lambda: rl.build_state_action_network(n, 4))
    yield Contest("rl.for_every_action", lambda: rl.for_every_action(one_output(), 4))
    yield Contest("rl.compute_loss", lambda: rl.compute_loss(tensors(), GAMMA, *ours()))
    yield Contest("rl.double_q", lambda: rl.double_q(*ours())(states))
    yield Contest(
        "rl.soft_update",
        lambda: rl.soft_update(*ours(), 0.01),
        {SB3: lambda: polyak_update(*theirs(), 0.01)},
        same=None,
        cause="Each eager Keras operation costs 0.1 ms to dispatch. An agent runs it compiled.",
    )
    yield Contest("rl.epsilon_greedy", lambda: rl.epsilon_greedy(states[0], 0.1, rng))


class Endless(gym.Wrapper):
    def step(self, action: Any) -> tuple:
        state, reward, fell, _, info = self.env.step(action)
        return self.env.reset()[0] if fell else state, reward, False, False, info


def even_task() -> gym.Env:
    """CartPole in episodes of one length, so that the work does not depend on who plays better."""
    return gym.wrappers.TimeLimit(Endless(gym.make(TASK)), EPISODE)


def their_agent(library: Any, seed: int) -> Any:
    """The same network, batch and updates for each step, and no log folder."""
    model = library.DQN(
        "MlpPolicy",
        even_task(),
        seed=seed,
        policy_kwargs={"net_arch": list(CONFIG.hidden)},
        learning_starts=CONFIG.learning_starts,
        batch_size=CONFIG.batch_size,
        train_freq=CONFIG.steps_per_round,
        gradient_steps=CONFIG.updates_per_round,
        buffer_size=CONFIG.buffer_size,
        gamma=CONFIG.gamma,
        learning_rate=CONFIG.learning_rate,
        exploration_fraction=1.0,
        exploration_final_eps=CONFIG.epsilon_end,
    )
    model.set_logger(logger.Logger(None, []))
    return model


@cases(usual=256, dtypes=("float32",), small=128, unit="steps")
def agent(shape: Shape) -> Iterator[Contest]:
    """A first call builds and compiles, and later ones go on. Runs this short learn nothing."""
    m, path, replay_path = shape.rows, shape.path("agent.zip"), shape.path("replay")
    ours, states = rl.DQN(CONFIG, shape.seed), shape.rng.normal(size=(m, 4)).astype(shape.dtype)
    theirs = {
        SB3: cache(lambda: their_agent(sb3, shape.seed)),
        SBX: cache(lambda: their_agent(sbx, shape.seed)),
    }

    def peers(call: Any) -> dict[str, Any]:
        return {name: lambda model=model: call(model()) for name, model in theirs.items()}

    def learn(model: Any) -> None:
        model.learn(m, reset_num_timesteps=False)

    def save(model: Any) -> None:
        model.save(path)
        model.save_replay_buffer(replay_path)

    def reopen(model: Any) -> None:
        type(model).load(path).load_replay_buffer(replay_path)

    episodes = ours.training(even_task)
    yield Contest(
        "rl.DQN.training",
        lambda: list(islice(episodes, m // EPISODE)),
        peers(learn),
        None,
        cause="After only one round, the compilation on the second thread falls in the next call.",
    )
    yield Contest(
        "rl.DQN.train",
        lambda: ours.train(even_task, m),
        peers(learn),
        None,
        cause="Each call ends with trials to keep its best policy: most of a run this short.",
    )
    act = peers(lambda model: model.predict(states[0], deterministic=True))
    yield Contest("rl.DQN.act", lambda: ours.act(states[0]), act, None)
    many = peers(lambda model: model.predict(states, deterministic=True))
    yield Contest(
        "rl.DQN.q_values",
        lambda: ours.q_values(states).argmax(axis=1),
        many,
        None,
        cause="NumPy runs the layers on one core, XLA on two; a first call also looks for BLAS.",
    )
    score = peers(lambda model: evaluate_policy(model, even_task(), m // EPISODE))
    yield Contest("rl.evaluate", lambda: rl.evaluate(ours, even_task, m // EPISODE), score, None)
    yield Contest(
        "rl.DQN.save",
        lambda: ours.save(path),
        peers(save),
        None,
        cause="Over a third flushes the file and swaps it in; the peer flushes nothing.",
    )
    yield Contest("load (DQN)", lambda: load(path).act(states[0]), peers(reopen), None)
    yield Contest("rl.GreedyPolicy.act", lambda: ours.policy_.act(states[0]))
    yield Contest("rl.GreedyPolicy.q_values", lambda: ours.policy_.q_values(states))
    yield Contest("rl.GreedyPolicy.forward", lambda: ours.policy_.forward(states))
    yield Contest("rl.Spaces.checked", lambda: ours.policy_.spaces.checked(states))
    yield Contest("rl.Spaces.inputs", lambda: rl.Spaces(16, 4, 0).inputs(np.arange(m) % 16))


@cases()
def setting_up(shape: Shape) -> Iterator[Contest]:
    env = gym.make(TASK)
    yield Contest(
        "rl.make_env",
        lambda: rl.make_env(TASK),
        {"Gymnasium": lambda: gym.make(TASK)},
        None,
        cause="It is gymnasium.make inside a warnings filter, which adds about 12 µs.",
    )
    yield Contest("rl.play", lambda: list(rl.play(lambda state: state[3] > 0, env)))
    yield Contest("rl.Spaces.of", lambda: rl.Spaces.of(env))
    yield Contest("rl.load_lander", rl.load_lander)
    yield Contest("rl.DQNConfig.notes", rl.DQNConfig.notes)
    yield Contest("rl.DQNConfig.course_lab", rl.DQNConfig.course_lab)
