"""Which of a run's policies is the best, and whether it is good enough to stop."""

import math
from typing import NamedTuple

import gymnasium as gym
import numpy as np

from tfml.rl.dqn.config import DQNConfig
from tfml.rl.dqn.policy import GreedyPolicy
from tfml.rl.environments import draw_seed
from tfml.rl.evaluation import Evaluation, score

# Gymnasium's mark for the lander, 200, is met by a pilot who crashes one time in five.
STRICTER_TARGETS = {"LunarLander-v3": 255.0}
FINALISTS = 3
PLAYOFF_EPISODES = 30


class Validation(NamedTuple):
    """A trial of the greedy policy, after ``step`` steps of training."""

    step: int
    score: float
    lower_bound: float
    episodes: int
    solved: bool


class EarlyStopping:
    """Tries policies on new seeds, and remembers the best few.

    Among many trials, the luckiest looks the best. So a policy is judged by a lower bound: its mean
    score less two standard errors.
    """

    def __init__(self, env: gym.Env, config: DQNConfig, rng: np.random.Generator) -> None:
        self.env, self.rng, self.episodes = env, rng, config.validation_episodes
        self.target, spec = config.target_score, env.unwrapped.spec
        if self.target is None and spec is not None:
            self.target = STRICTER_TARGETS.get(spec.id, spec.reward_threshold)
        # With no score to reach, the best policy is the one with the largest discounted return.
        self.gamma = config.gamma if self.target is None else 1.0
        if self.target is None:
            self.episodes = min(self.episodes, PLAYOFF_EPISODES)
        self._ranking: list[tuple[Validation, GreedyPolicy]] = []

    @property
    def best(self) -> GreedyPolicy:
        return self._ranking[0][1]

    def validate(self, policy: GreedyPolicy, step: int) -> Validation:
        """Play a full trial, unless the policy shows early that it will fall short."""
        leader = self._ranking[0][0].score if self._ranking else math.inf
        # A policy that only ties, such as one stuck in the same loop, is not worth a full trial.
        bar = leader + 1e-9 * (1 + abs(leader)) if self.target is None else self.target
        scores: list[float] = []
        while len(scores) < self.episodes:
            scores.append(score(policy, self.env, draw_seed(self.rng), self.gamma))
            result = Evaluation(np.array(scores))
            doubt = result.standard_error if len(scores) > 1 else 0.0
            # A handful of episodes says little about the spread, so they get more benefit.
            hoped_mean = result.mean + (2 if len(scores) < 10 else 1) * doubt
            final_doubt = doubt * math.sqrt(len(scores) / self.episodes)
            if len(scores) >= 3 and hoped_mean - 2 * final_doubt < bar:
                break
        lower_bound = result.mean - 2 * doubt
        solved = self.target is not None and len(scores) == self.episodes and lower_bound >= bar
        validation = Validation(step, result.mean, lower_bound, len(scores), solved)
        # The sort is stable, so of two equals the newer, whose Q has learned more, stays ahead.
        ranking = [(validation, policy), *self._ranking]
        ranking.sort(key=lambda entry: (entry[0].solved, entry[0].lower_bound), reverse=True)
        self._ranking = ranking[:FINALISTS]
        return validation

    def winner(self, last: GreedyPolicy) -> GreedyPolicy:
        """The policy to keep. Short trials are noisy, so if none solved it, the best play off."""
        if self._ranking[0][0].solved or len(self._ranking) == 1:
            return self.best
        newest_first = sorted(self._ranking, key=lambda entry: -entry[0].step)
        finalists = dict.fromkeys([last, *(policy for _, policy in newest_first)])
        seeds = [draw_seed(self.rng) for _ in range(min(self.episodes, PLAYOFF_EPISODES))]
        return max(finalists, key=lambda p: sum(score(p, self.env, s, self.gamma) for s in seeds))
