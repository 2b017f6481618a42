"""The real tasks. Only those that fly the lander need Box2D."""

from importlib.util import find_spec

import pytest

from tfml.rl import DQN, DQNConfig, evaluate, load_lander, make_env

needs_box2d = pytest.mark.skipif(not find_spec("Box2D"), reason="Box2D is not installed")


@needs_box2d
def test_gymnasiums_own_pilot_scores_well():
    from gymnasium.envs.box2d.lunar_lander import heuristic

    with make_env("LunarLander-v3") as env:
        assert evaluate(lambda state: heuristic(env.unwrapped, state), env, 20).mean > 180


@needs_box2d
def test_the_shipped_agent_lands():
    assert evaluate(load_lander(), "LunarLander-v3", 30).mean > 230


def test_the_shipped_agent_has_the_default_settings():
    assert load_lander().config == DQNConfig()


# Another CPU rounds differently and so takes another course, as another seed would. Each bar
# leaves room for that; the benchmarks measure the scores themselves.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("env", "bar"),
    [
        pytest.param("LunarLander-v3", 200, marks=needs_box2d),
        ("CartPole-v1", 450),
        ("Acrobot-v1", -115),
        ("MountainCar-v0", -120),
    ],
)
def test_the_defaults_solve(env, bar):
    agent = DQN(random_state=2024).train(env)
    assert evaluate(agent, env).mean > bar
