"""The DQN's presets on the lander, and its defaults on other tasks. Times are CPU time."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench_rl import train_and_score
from benchmarks.harness import Row

LANDER = "LunarLander-v3"
RUNS = [
    ("DQNConfig()", "CartPole-v1"),
    ("DQNConfig()", "Acrobot-v1"),
    ("DQNConfig(gamma=0.985)", LANDER),
    ("DQNConfig.course_lab(target_score=200)", LANDER),
    ("DQNConfig.notes(target_score=200)", LANDER),
    ("DQNConfig(architecture='state_action')", LANDER),
]


def run(data: Path | None) -> Iterator[Row]:
    for config, env in RUNS:
        seconds, steps, score = train_and_score(config, env, seed=1, clock="process_time")
        yield Row(f"{env}, `{config}`", seconds, quality=f"{score:.0f} after {steps:,} steps")
