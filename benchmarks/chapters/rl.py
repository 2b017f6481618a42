"""Value iteration beside QuantEcon, and a DQN's steps beside SBX."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import sbx
from quantecon.markov import DiscreteDP

import tfml.backend  # noqa: F401 (loaded before any clock starts, as the peers are)
from benchmarks.growth import corridor
from benchmarks.job import Job
from tfml.rl import DQN, MDP, DQNConfig, evaluate, load_lander, value_iteration

LANDER, STEPS = "LunarLander-v3", 20_000


def jobs(data: Path | None) -> Iterator[Job]:
    rng = np.random.default_rng(0)
    for states in 6, 1000:
        yield planning(f"{states:,} states", rng.dirichlet(np.full(states, 0.1), (states, 4)))
    yield planning("1,000 states, each leading to 2", corridor(1000).P)
    yield same_steps(replace(DQNConfig(), validate_every=10**9))
    pilot = load_lander()
    yield Job("`evaluate`", "100 flights", lambda _: evaluate(pilot, LANDER).mean, {}, "score")


def planning(given: str, P: np.ndarray) -> Job:
    R = np.random.default_rng(0).normal(size=len(P))
    ours, theirs = MDP(P, R), DiscreteDP(np.repeat(R[:, None], P.shape[1], axis=1), P, 0.9)
    peers = {"QuantEcon": lambda _: theirs.solve("vi", epsilon=1e-10, max_iter=10_000).v[0]}
    call = "`value_iteration`"
    return Job(call, given, lambda _: value_iteration(ours, 0.9)[0].max(), peers, "value", budget=5)


def same_steps(config: DQNConfig) -> Job:
    """Both have the same network, batch and updates for each step, and compile on the clock."""

    def theirs(seed: int) -> None:
        sbx.DQN(
            "MlpPolicy",
            LANDER,
            seed=seed,
            policy_kwargs={"net_arch": list(config.hidden)},
            learning_starts=config.learning_starts,
            batch_size=config.batch_size,
            train_freq=config.steps_per_round,
            gradient_steps=config.updates_per_round,
            buffer_size=config.buffer_size,
            gamma=config.gamma,
            learning_rate=config.learning_rate,
            exploration_fraction=1.0,
            exploration_final_eps=config.epsilon_end,
        ).learn(STEPS)

    def ours(seed: int) -> None:
        DQN(config, random_state=seed).train(LANDER, STEPS)

    return Job("`DQN`", f"lander, {STEPS:,} steps", ours, {"SBX": theirs}, runs=3, budget=20)
