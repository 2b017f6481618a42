"""The default DQN on other tasks, on the seeds 0 to 9, each scored on 100 new episodes."""

import math
from collections.abc import Iterator
from pathlib import Path

import tfml.backend  # noqa: F401 (loaded before any clock starts)
from benchmarks.job import Job
from tfml.rl import DQN, MDP, evaluate, greedy_policy, value_iteration


def jobs(data: Path | None) -> Iterator[Job]:
    for task in "CartPole-v1", "Acrobot-v1", "MountainCar-v0":
        yield learning(task, "score", 0)
    for task in "Taxi-v4", "FrozenLake-v1":
        exact = greedy_policy(value_iteration(MDP.from_gymnasium(task), DQN().config.gamma))
        yield learning(task, "score less value iteration's", evaluate(exact, task).mean)


def learning(task: str, quality: str, baseline: float) -> Job:
    return Job(
        f"`DQN` on {task}",
        "ten seeds",
        lambda run: DQN(random_state=run - 1).train(task),
        quality=quality,
        score=lambda agent: evaluate(agent, task).mean - baseline,
        runs=10,
        budget=math.inf,
    )
