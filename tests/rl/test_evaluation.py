from itertools import cycle
from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.envs.toy_text import CliffWalkingEnv

from tfml.rl import DQNConfig, MarsRover, environments, evaluate, make_env, play
from tfml.rl.referee import Referee


class Payout(gym.Env):
    """One step, which pays the action: a policy scores what it likes."""

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        return 0, action, True, False, {}


def scoring(*scores):
    upcoming = cycle(scores)
    return lambda _: next(upcoming)


def referee(target):
    return Referee(Payout(), DQNConfig(target_score=target), np.random.default_rng(0))


def test_the_mean_and_its_error_by_hand():
    result = evaluate(scoring(1, 3), Payout, episodes=2)
    assert (result.scores.tolist(), result.mean) == ([1, 3], 2)
    assert repr(result) == "2 ± 1 over 2 episodes"


def test_an_agent_or_a_function_can_play():
    agent = SimpleNamespace(act=lambda _: MarsRover.RIGHT)
    assert evaluate(agent, MarsRover).mean == evaluate(agent.act, MarsRover()).mean == 40


def test_a_table_can_play_and_an_id_is_opened():
    for table in np.array([0, 0, 0, 1, 1, 0]), {3: 1, 4: 1, 5: 0}:
        assert evaluate(table, MarsRover(start=3), 2).mean == 40
    assert {step.reward for step in play(lambda _: 0, "CartPole-v1")} == {1}
    with pytest.raises(TypeError, match=r"greedy_policy\(Q\)"):
        evaluate(np.zeros((6, 2)), MarsRover)


def test_an_mdp_keeps_its_own_time_limit(monkeypatch):
    monkeypatch.setattr(environments, "LONGEST_EPISODE", 5)
    assert evaluate([0, 1, 0, 0], MarsRover((0, 1, 1, 0), max_steps=20), 1).mean == 20


def test_an_episode_with_no_time_limit_still_ends():
    assert evaluate(lambda _: 0, CliffWalkingEnv, 1).mean == -environments.LONGEST_EPISODE


def test_a_mean_above_the_target_is_not_enough_if_luck_could_explain_it():
    assert not referee(250).validate(scoring(*[280] * 9, 30), step=0).solved
    assert referee(250).validate(scoring(250, 260), step=0).solved


def test_a_hopeless_trial_is_short():
    assert referee(250).validate(scoring(10, 20), step=0).episodes == 3


def test_a_lucky_short_trial_loses_the_playoff():
    judge, lucky, steady = referee(250), scoring(200, 200, 200, *[0] * 99), scoring(150)
    judge.validate(lucky, step=1)
    judge.validate(steady, step=2)
    assert judge.best is lucky
    assert judge.winner(steady) is steady


def test_with_no_target_the_discounted_return_decides():
    judge = Referee(MarsRover(start=4), DQNConfig(gamma=0.5), np.random.default_rng(0))
    assert judge.validate(lambda _: MarsRover.RIGHT, step=1).score == 20
    assert judge.validate(lambda _: MarsRover.LEFT, step=2).score == 6.25
    assert judge.best(4) == MarsRover.RIGHT
    assert judge.validate(lambda _: MarsRover.RIGHT, step=3).episodes == 3


def test_without_box2d_the_lander_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(environments, "find_spec", lambda name: None)
    with pytest.raises(ModuleNotFoundError, match=r"swig setuptools.*--no-build-isolation"):
        make_env("LunarLander-v3")
