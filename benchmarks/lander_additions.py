"""What each of the tuned DQN's additions buys on the lander: python -m benchmarks.lander_additions

Every agent trains for a fixed number of steps, with no trials, and then flies new episodes. An
argument gives the number of seeds. Each run is added to lander_additions.csv as it ends, and runs
that are already there are not repeated, so delete that file to measure afresh.
"""

import sys
from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tfml.rl import DQN, DQNConfig, discounted_return, make_env, play

RESULTS = Path(__file__).with_suffix(".csv")
STEPS, FLIGHTS, SEEDS = 50_000, 20, 10
# The time limit cuts off the later rewards of a long flight, so only early forecasts are judged.
FORECAST_STEPS = 100

SWITCHED_OFF: dict[str, dict[str, Any]] = {
    "multi-step targets": {"n_steps": 1, "cut_returns": False},
    "double Q-learning": {"double_q": False},
    "scaling": {"standardize": False, "scale_rewards": False, "layer_norm": False},
    "the duelling head": {"dueling": False},
    "gradient clipping": {"max_gradient_norm": None},
    "weight averaging": {"average_over": 1},
    "recent experiences": {"recency": 0},
    "thorough exploration": {"explore_thoroughly": False},
}


def without(additions: Iterable[str], **changes: Any) -> DQNConfig:
    off = {setting: value for name in additions for setting, value in SWITCHED_OFF[name].items()}
    return DQNConfig(max_steps=STEPS, **off, **changes)


CONFIGS = {
    "the default": without([]),
    **{f"without {name}": without([name]) for name in SWITCHED_OFF},
    "without the cut at a random action": without([], cut_returns=False),
    "without any of them": without(SWITCHED_OFF),
    "with only multi-step targets": without(SWITCHED_OFF.keys() - {"multi-step targets"}),
    "the notes' settings": DQNConfig.notes(max_steps=STEPS),
    "the notes' settings for 4 times as long": DQNConfig.notes(max_steps=4 * STEPS),
}


def measure(config: DQNConfig, seed: int) -> tuple[float, float]:
    """The mean score of new flights, and the mean of max Q less the return that followed."""
    env = make_env("LunarLander-v3")
    untried = replace(config, validate_every=config.max_steps, validation_episodes=1)
    agent = DQN(untried, random_state=seed).train(env)
    scores, errors = [], []
    for flight in range(FLIGHTS):
        states, _, rewards = map(np.array, zip(*play(agent, env, flight), strict=True))
        forecasts = agent.q_values(states[:FORECAST_STEPS]).max(axis=1)
        returns = [discounted_return(rewards[t:], config.gamma) for t in range(len(forecasts))]
        scores.append(rewards.sum())
        errors.append(np.mean(forecasts - returns))
    return float(np.mean(scores)), float(np.mean(errors))


def main(seeds: int = SEEDS) -> None:
    if not RESULTS.exists():
        RESULTS.write_text("agent,seed,score,forecast error\n")
    done = pd.read_csv(RESULTS, index_col=["agent", "seed"]).index
    for seed, name in product(range(seeds), CONFIGS):
        if (name, seed) not in done:
            score, error = measure(CONFIGS[name], seed)
            with RESULTS.open("a") as file:
                print(f"{name},{seed},{score:.1f},{error:.1f}", file=file)
    runs = pd.read_csv(RESULTS)
    summary = {"score": ["mean", "sem", "min", "max"], "forecast error": ["mean", "sem"]}
    print(runs.groupby("agent", sort=False).agg(summary).round().to_string())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
