"""Which of a run's policies is the best, and whether it is good enough to stop."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import gymnasium as gym
import numpy as np

from tfml.rl.dqn.config import DQNConfig
from tfml.rl.dqn.pass_mark import pass_mark
from tfml.rl.dqn.policy import GreedyPolicy
from tfml.rl.environments import draw_seed
from tfml.rl.evaluation import Evaluation, play, score
from tfml.rl.tabular.lecture import discounted_return

FINALISTS = 3
FEW_EPISODES = 30
LATER_EPISODES = 100  # As many as ``evaluate`` plays.
DUEL_STEPS = 100_000


class Validation(NamedTuple):
    """A trial of the greedy policy, after ``step`` steps of training."""

    step: int
    score: float
    lower_bound: float
    episodes: int
    solved: bool


@dataclass(eq=False)
class Contender:
    """A policy, with the score and length of each duelling episode that it has played."""

    policy: GreedyPolicy
    step: int
    lower_bound: float = -math.inf
    solved: bool = False
    played: list[tuple[float, int]] = field(default_factory=list)

    def rank(self) -> tuple[bool, float, int]:
        """Of two equals the newer, whose Q has learned more, is ahead."""
        return self.solved, self.lower_bound, self.step


class EarlyStopping:
    """Tries policies on new seeds, and keeps the best.

    Most trials are short, and the luckiest looks the best. So they only draw up a shortlist. The
    champion is a policy that an earlier run left, or one that has solved the task. Nothing
    displaces it except by winning a duel, in which both play the same episodes.
    """

    def __init__(
        self,
        env: gym.Env,
        config: DQNConfig,
        rng: np.random.Generator,
        champion: GreedyPolicy | None = None,
    ) -> None:
        self.env, self.rng, self.episodes = env, rng, config.validation_episodes
        self.target = pass_mark(env) if config.target_score is None else config.target_score
        # With no score to reach, the best policy is the one with the largest discounted return.
        self.gamma = config.gamma if self.target is None else 1.0
        self._duel_seeds = [draw_seed(rng) for _ in range(self.episodes)]
        self._champion = None if champion is None else Contender(champion, step=-1)
        self._shortlist: list[Contender] = []

    @property
    def best(self) -> GreedyPolicy:
        return (self._champion or self._shortlist[0]).policy

    def validate(self, policy: GreedyPolicy, step: int) -> Validation:
        """Give the policy a trial, and a duel with the champion if it looks the better."""
        validation = self._trial(policy, step)
        newest = self._newest = Contender(policy, step, validation.lower_bound, validation.solved)
        ranking = sorted([newest, *self._shortlist], key=Contender.rank, reverse=True)
        self._shortlist = ranking[:FINALISTS]
        if self._champion is None:
            self._champion = newest if newest.solved else None
        elif (
            newest.solved > self._champion.solved or newest.lower_bound > self._champion.lower_bound
        ):
            self._champion = self._duel(self._champion, newest)
        return validation

    def winner(self) -> GreedyPolicy:
        """The policy to keep when the steps run out. The newest and the shortlist all duel."""
        holder = self._champion or self._newest
        for challenger in dict.fromkeys([self._newest, *self._shortlist]):
            if challenger is not holder:
                holder = self._duel(holder, challenger)
        return holder.policy

    def _trial(self, policy: GreedyPolicy, step: int) -> Validation:
        """Play a full trial, unless the policy shows early that it will fall short."""
        if self.target is None:
            episodes = min(self.episodes, FEW_EPISODES)
            bar = self._shortlist[0].lower_bound if self._shortlist else math.inf
        else:
            episodes, bar = self.episodes, self.target
        scores: list[float] = []
        while len(scores) < episodes:
            scores.append(score(policy, self.env, draw_seed(self.rng), self.gamma))
            result = Evaluation(np.array(scores))
            doubt = result.standard_error if len(scores) > 1 else 0.0
            # Both this trial's mean and a later evaluation's are subject to luck.
            margin = 2.5 * doubt * math.sqrt(len(scores) * (1 / episodes + 1 / LATER_EPISODES))
            hoped = result.mean + doubt / 2 - margin
            # A policy that only ties the leader, as in the same loop, is not worth a full trial.
            if len(scores) >= 3 and (hoped < bar or (self.target is None and hoped == bar)):
                break
        solved = self.target is not None and len(scores) == episodes and result.mean - margin >= bar
        return Validation(step, result.mean, result.mean - 2 * doubt, len(scores), solved)

    def _duel(self, holder: Contender, challenger: Contender) -> Contender:
        """The challenger, if on the same episodes it leads by more than a standard error."""
        gains, steps = [], 0
        for episode in range(self.episodes):
            (held, _), (scored, length) = (self._play(c, episode) for c in (holder, challenger))
            gains.append(scored - held)
            steps += length
            gain = Evaluation(np.array(gains))
            doubt = gain.standard_error if episode else 0.0
            lost = episode >= 4 and gain.mean < -3 * doubt
            # A win takes longer to show, since the challenger's failures may be rare.
            if lost or (episode >= FEW_EPISODES and (gain.mean > 4 * doubt or steps > DUEL_STEPS)):
                break
        newer_equal = not any(gains) and challenger.step > holder.step
        winner = challenger if gain.mean > doubt or newer_equal else holder
        record = Evaluation(np.array([each for each, _ in winner.played]))
        winner.lower_bound = record.mean - 2 * record.standard_error
        return winner

    def _play(self, contender: Contender, episode: int) -> tuple[float, int]:
        """The score and length of a duelling episode. No policy plays the same one twice."""
        if episode == len(contender.played):
            steps = play(contender.policy, self.env, self._duel_seeds[episode])
            rewards = [step.reward for step in steps]
            contender.played.append((discounted_return(rewards, self.gamma), len(rewards)))
        return contender.played[episode]
