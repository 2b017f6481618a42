import numpy as np

from tests.rl.payout import Payout, scoring
from tfml.rl import DQNConfig, MarsRover
from tfml.rl.dqn.early_stopping import EarlyStopping


def aiming_at(target):
    return EarlyStopping(Payout(), DQNConfig(target_score=target), np.random.default_rng(0))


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
    assert judge.winner(steady) is steady


def test_with_no_target_the_discounted_return_decides():
    judge = EarlyStopping(MarsRover(start=4), DQNConfig(gamma=0.5), np.random.default_rng(0))
    assert judge.validate(lambda _: MarsRover.RIGHT, step=1).score == 20
    assert judge.validate(lambda _: MarsRover.LEFT, step=2).score == 6.25
    assert judge.best(4) == MarsRover.RIGHT
    assert judge.validate(lambda _: MarsRover.RIGHT, step=3).episodes == 3
