"""The time to a trained lander, on the seeds 0 to 19. The defaults were tuned on seeds from 100 up.

The peers are stopped by tfml's own trials, so all three race to the same score.
"""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import sbx
import stable_baselines3
from stable_baselines3.common.callbacks import BaseCallback

import tfml.backend  # noqa: F401 (loaded before any clock starts)
from benchmarks.job import Job
from tfml.rl import DQN, DQNConfig, evaluate, make_env

LANDER = "LunarLander-v3"
# The peers' own defaults are meant for Atari games. These are their usual settings for the lander.
PEER_SETTINGS: dict[str, Any] = {
    "learning_rate": 6.3e-4,
    "batch_size": 128,
    "buffer_size": 50_000,
    "learning_starts": 0,
    "target_update_interval": 250,
    "train_freq": 4,
    "gradient_steps": 4,
    "exploration_final_eps": 0.1,
}
PEER_EXPLORING_STEPS = 12_000


def jobs(data: Path | None) -> Iterator[Job]:
    peers = {"SBX": partial(peer, sbx), "Stable-Baselines3": partial(peer, stable_baselines3)}
    for call, runs, rivals in ("`DQN`", 20, {}), ("the race to 255", 2, peers):
        yield Job(
            call,
            f"lander, {runs} seeds",
            lambda run: DQN(random_state=run - 1).train(LANDER),
            rivals,
            quality="score",
            score=lambda agent: evaluate(agent, LANDER).mean,
            runs=runs,
            budget=math.inf,
        )


def peer(library: Any, run: int) -> SimpleNamespace:
    """Its policy, once it has passed a trial or taken as many steps as tfml may."""
    from tfml.rl.dqn.early_stopping import EarlyStopping  # An older checkout keeps it elsewhere.

    config = DQNConfig()
    judge = EarlyStopping(make_env(LANDER), config, np.random.default_rng(run))
    model = library.DQN(
        "MlpPolicy",
        LANDER,
        seed=run - 1,
        policy_kwargs={"net_arch": [256, 256]},
        exploration_fraction=PEER_EXPLORING_STEPS / config.max_steps,
        **PEER_SETTINGS,
    )
    policy: Any = SimpleNamespace(act=lambda state: model.predict(state, deterministic=True)[0])

    class Trials(BaseCallback):
        def _on_step(self) -> bool:
            step = self.num_timesteps
            return bool(step % config.validate_every) or not judge.validate(policy, step).solved

    model.learn(config.max_steps, Trials())
    return policy
