"""The default DQN, trained until it lands, on ten seeds. It was tuned on seeds from 100 up."""

import math
from collections.abc import Iterator
from pathlib import Path

import tfml.backend  # noqa: F401 (loaded before any clock starts)
from benchmarks.job import Job
from tfml.rl import DQN, evaluate

LANDER = "LunarLander-v3"


def jobs(data: Path | None) -> Iterator[Job]:
    yield Job(
        "`DQN`",
        "lander, ten seeds",
        lambda seed: DQN(random_state=seed).train(LANDER),
        quality="score",
        score=lambda agent: evaluate(agent, LANDER).mean,
        runs=10,
        budget=math.inf,
    )
