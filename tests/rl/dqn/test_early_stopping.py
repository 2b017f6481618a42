import gymnasium as gym
import numpy as np
import pytest

from tests.rl.payout import Payout, scoring
from tfml.rl import DQNConfig, MarsRover
from tfml.rl.dqn.early_stopping import EarlyStopping


class Weather(gym.Env):
    """One step, which pays the action plus the episode's luck. The luck dwarfs the skill."""

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return 0, {}

    def step(self, action):
        return 0, action + self.np_random.normal(0, 100), True, False, {}


def aiming_at(target, champion=None, env=Payout, seed=0):
    config = DQNConfig(target_score=target)
    return EarlyStopping(env(), config, np.random.default_rng(seed), champion)


def test_a_mean_above_the_target_is_not_enough_if_luck_could_explain_it():
    assert not aiming_at(250).validate(scoring(*[280] * 9, 30), step=0).solved
    assert aiming_at(250).validate(scoring(250, 260), step=0).solved


def test_a_hopeless_trial_is_short():
    assert aiming_at(250).validate(scoring(10, 20), step=0).episodes == 3


def test_a_lucky_short_trial_loses_the_playoff():
    judge, lucky, steady = aiming_at(250), scoring(200, 200, 200, *[0] * 99), scoring(150)
    judge.validate(lucky, step=1)
    judge.validate(steady, step=2)
    assert judge.best is lucky
    assert judge.winner() is steady


@pytest.mark.parametrize("target", [None, -500, 500])
@pytest.mark.parametrize("seed", range(3))
def test_only_a_better_policy_displaces_the_champion_whatever_its_luck(target, seed):
    champion, better = scoring(10), scoring(11)
    judge = aiming_at(target, champion, Weather, seed)
    for step in range(10):
        judge.validate(scoring(9), step)
        assert judge.best is champion
    assert judge.winner() is champion
    judge.validate(better, step=10)
    assert judge.winner() is better


def test_a_challenger_that_fails_now_and_then_does_not_win_on_its_good_start():
    champion = scoring(100)
    judge = aiming_at(250, champion)
    judge.validate(scoring(*[110] * 19, -400), step=1)
    assert judge.winner() is champion


def test_with_no_target_the_discounted_return_decides():
    judge = EarlyStopping(MarsRover(start=4), DQNConfig(gamma=0.5), np.random.default_rng(0))
    assert judge.validate(lambda _: MarsRover.RIGHT, step=1).score == 20
    assert judge.validate(lambda _: MarsRover.LEFT, step=2).score == 6.25
    assert judge.best(4) == MarsRover.RIGHT
    assert judge.validate(lambda _: MarsRover.RIGHT, step=3).episodes == 3
