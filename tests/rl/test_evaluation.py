from types import SimpleNamespace

import numpy as np
import pytest
from gymnasium.envs.toy_text import CliffWalkingEnv

from tests.rl.payout import Payout, scoring
from tfml.rl import MarsRover, environments, evaluate, make_env, play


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


def test_without_box2d_the_lander_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(environments, "find_spec", lambda name: None)
    with pytest.raises(ModuleNotFoundError, match=r"swig setuptools.*--no-build-isolation"):
        make_env("LunarLander-v3")
