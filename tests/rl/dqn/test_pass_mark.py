import gymnasium as gym
import pytest
from gymnasium import wrappers

from tfml.rl import MarsRover
from tfml.rl.dqn.pass_mark import pass_mark
from tfml.rl.environments import opened


class Bonus(gym.ObservationWrapper):
    def observation(self, observation):
        return observation

    def step(self, action):
        state, reward, *rest = super().step(action)
        return state, reward + 1, *rest


class EasyStart(gym.Wrapper):
    def reset(self, *, seed=None, options=None):
        return super().reset(seed=seed, options={"low": 0.4, "high": 0.45})


def car(**options):
    return gym.make("MountainCar-v0", **options)


def mark(make):
    with opened(make) as env:
        return pass_mark(env)


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (car, -110),
        (lambda: car(max_episode_steps=200, goal_velocity=0, render_mode="rgb_array"), -110),
        (lambda: wrappers.TimeLimit(car(), 500), -110),
        (lambda: wrappers.RecordEpisodeStatistics(wrappers.NormalizeObservation(car())), -110),
        (lambda: wrappers.FrameStackObservation(car(), 2), -110),
        (lambda: gym.make("FrozenLake-v1", is_slippery=True), 0.7),
        ("FrozenLake8x8-v1", 0.85),
    ],
)
def test_the_same_task_keeps_its_mark(make, expected):
    assert mark(make) == expected


@pytest.mark.parametrize(
    "make",
    [
        lambda: car(max_episode_steps=100),
        lambda: gym.make("CartPole-v1", max_episode_steps=5000),
        lambda: wrappers.TimeLimit(car(), 100),
        lambda: car().unwrapped,
        lambda: car(goal_velocity=0.05),
        lambda: gym.make("FrozenLake-v1", is_slippery=False),
        lambda: gym.make("FrozenLake-v1", desc=["SF", "FG"]),
        lambda: wrappers.TransformReward(car(), abs),
        lambda: wrappers.RecordEpisodeStatistics(wrappers.NormalizeReward(car())),
        lambda: Bonus(car()),
        lambda: EasyStart(car()),
        MarsRover,
    ],
)
def test_an_altered_or_unregistered_task_has_none(make):
    assert mark(make) is None
