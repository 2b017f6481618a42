"""The agent, on environments so small that their Q is known."""

import copy
import gc
import io
import pickle
import random
import signal
import subprocess
import sys
import weakref
from dataclasses import replace
from itertools import islice

import gymnasium as gym
import joblib
import numpy as np
import pandas as pd
import pytest
from gymnasium.spaces import Box, Discrete
from tqdm import tqdm

import tfml
from tests.conftest import SAVED_MODELS
from tfml.backend import keras, tf
from tfml.rl import DQN, DQNConfig, MarsRover, evaluate, value_iteration
from tfml.rl.dqn import estimator, learner

SMALL = DQNConfig(
    hidden=(32,),
    gamma=0.5,
    learning_rate=0.01,
    tau=0.1,
    batch_size=32,
    buffer_size=1000,
    learning_starts=50,
    steps_per_round=25,
    updates_per_round=25,
    average_over=5,
    max_steps=1000,
    validate_every=10_000,
    validation_episodes=5,
)


class Treadmill(gym.Env):
    """Every step pays 1 until a time-out, so Q = 1 / (1 - γ). It reuses its state's array."""

    observation_space, action_space = Box(-1, 1, (1,)), Discrete(2)

    def __init__(self, reward=1.0):
        self.reward, self.state, self.seeds = reward, np.zeros(1, np.float32), []

    def reset(self, *, seed=None, options=None):
        self.seeds.append(seed)
        self.steps, self.state[0] = 0, 0
        return self.state, {}

    def step(self, action):
        self.steps += 1
        self.state[0] = self.steps % 2 if self.steps < 3 else 1
        return self.state, self.reward, False, self.steps == 3, {}


class Guess(gym.Env):
    """One step. Action 5 or 6 pays 1 if it says on which side of a million the state lies."""

    observation_space, action_space = Box(0, 2e6, (2,)), Discrete(2, start=5)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.side = int(self.np_random.integers(2))
        return np.array([1e6 - 100 + 200 * self.side, 7], np.float32), {}

    def step(self, action):
        assert type(action) is int
        return np.array([1e6, 7], np.float32), float(action == 5 + self.side), True, False, {}


def weights(agent):
    return np.concatenate([w.ravel() for w in agent.q_network.get_weights()])


def snapshot(agent):
    unit = agent._learner.outcome().unit
    return replace(agent.policy_, weights=agent.q_network.get_weights(), unit=unit)


@pytest.fixture(scope="module")
def guesser():
    return DQN(replace(SMALL, target_score=1, validate_every=500), random_state=0).train(Guess)


@pytest.mark.parametrize(
    "architecture", ["all_actions", pytest.param("state_action", marks=pytest.mark.slow)]
)
def test_it_learns_the_rovers_exact_q(architecture):
    config = replace(SMALL, architecture=architecture, n_steps=1, epsilon_end=1, max_steps=3000)
    agent = DQN(config, random_state=0).train(MarsRover)
    np.testing.assert_allclose(agent.q_values(range(6)), value_iteration(MarsRover(), 0.5), atol=1)
    assert [agent.act(s) for s in range(1, 5)] == [0, 0, 0, 1]
    from_keras = agent.q_network(np.eye(6))
    np.testing.assert_allclose(snapshot(agent).q_values(range(6)), from_keras, atol=1e-3)


def test_a_time_out_is_no_ending_and_n_steps_are_discounted_n_times():
    env = Treadmill()
    agent = DQN(replace(SMALL, overlap=False, explore_thoroughly=False), random_state=0).train(env)
    np.testing.assert_allclose(agent.q_values([[0], [1]]), 2, atol=0.05)
    assert (agent.stopped_by_, agent.steps_) == ("max_steps", 1000)
    assert agent.history_[["score", "length"]].to_numpy().tolist() == [[3, 3]] * 333
    expected = np.maximum(SMALL.epsilon_decay ** np.arange(333), SMALL.epsilon_end)
    np.testing.assert_allclose(agent.history_["epsilon"], expected)
    # Training never meets the seeds of evaluation.
    assert min(env.seeds) > 1e9
    evaluate(agent, env, 3)
    assert env.seeds[-3:] == [0, 1, 2]


def test_epsilon_waits_until_two_scores_have_differed():
    agent = DQN(SMALL, random_state=0).train(Treadmill, 9)
    assert agent.epsilon_ == 1
    assert agent.train(Treadmill(reward=2), 3).train(Treadmill, 3).epsilon_ == 0.98**2


def test_it_stops_once_solved_whatever_the_states_offset(guesser):
    assert (guesser.stopped_by_, guesser.steps_) == ("solved", 500)
    assert guesser.validations_[["score", "solved"]].to_numpy().tolist() == [[1, True]]
    assert [guesser.act([999_900, 7]), guesser.act([1_000_100, 7])] == [5, 6]


def test_the_numpy_snapshot_equals_the_keras_network(guesser):
    states = np.random.default_rng(0).normal([1e6, 7], [100, 1], (20, 2)).astype(np.float32)
    np.testing.assert_allclose(
        snapshot(guesser).q_values(states), guesser.q_network(states), atol=1e-4
    )


@pytest.mark.slow
def test_the_best_policy_outlives_worse_learning(guesser, tmp_path):
    guesser.save(tmp_path / "agent")
    agent = tfml.load(tmp_path / "agent")

    def unlearn(experiences, gamma, q_network, target_q_network):
        upside_down = experiences._replace(reward=1 - experiences.reward)
        return tfml.rl.compute_loss(upside_down, gamma, q_network, target_q_network)

    agent.train(Guess, compute_loss=unlearn)
    assert agent.validations_["score"].iloc[-1] == 0
    assert evaluate(agent, Guess, 20).mean == 1


def course_style_loss(experiences, gamma, q_network, target_q_network):
    states, actions, rewards, next_states, done = experiences
    y = rewards + gamma * (1 - done) * tf.reduce_max(target_q_network(next_states), axis=-1)
    q = q_network(states, training=True)
    taken = tf.stack([tf.range(q.shape[0]), tf.cast(actions, tf.int32)], axis=1)
    return tf.reduce_mean(tf.square(y - tf.gather_nd(q, taken)))


def numpy_loss(experiences, gamma, q_network, target_q_network):
    frozen = target_q_network(experiences.next_state).numpy()
    return course_style_loss(experiences, gamma, q_network, lambda _: frozen)


def predicting_loss(experiences, gamma, q_network, target_q_network):
    return course_style_loss(experiences, gamma, q_network, target_q_network.predict)


@pytest.mark.slow
def test_a_learners_own_loss_drives_training():
    config = replace(SMALL, max_steps=75, updates_per_round=2)
    expected = weights(DQN(config, 0).train(Treadmill))
    own = DQN(config, 0).train(Treadmill, compute_loss=course_style_loss)
    np.testing.assert_allclose(weights(own), expected, atol=1e-4)
    predicting = DQN(config, 0).train(Treadmill, compute_loss=predicting_loss)
    np.testing.assert_allclose(weights(predicting), expected, atol=1e-4)
    with pytest.warns(UserWarning, match="cannot be compiled"):
        slow = DQN(config, 0).train(Treadmill, compute_loss=numpy_loss)
    np.testing.assert_allclose(weights(slow), expected, atol=1e-4)
    with pytest.raises(ValueError, match="no gradient"):
        own.train(Treadmill, compute_loss=lambda *_: None)


def test_the_same_seed_gives_the_same_run_even_across_a_save(tmp_path):
    config = replace(SMALL, buffer_size=150, validate_every=100)
    globals_before = random.getstate(), np.random.get_state()[1].tolist()
    whole, first_half = DQN(config, random_state=1), DQN(config, random_state=1)
    list(islice(whole.training("CartPole-v1"), 20))
    list(islice(first_half.training("CartPole-v1"), 12))
    first_half.save(tmp_path / "agent")
    resumed = tfml.load(tmp_path / "agent")
    list(islice(resumed.training("CartPole-v1"), 8))
    np.testing.assert_array_equal(weights(resumed), weights(whole))
    assert resumed.history_.equals(whole.history_)
    assert globals_before == (random.getstate(), np.random.get_state()[1].tolist())


def test_a_deep_copy_goes_on_alone(guesser):
    twin = copy.deepcopy(guesser)
    np.testing.assert_array_equal(weights(twin), weights(guesser))
    twin.train(Guess, 5)
    assert (twin.steps_, len(twin.buffer_), len(guesser.buffer_)) == (505, 505, 500)


def test_a_pickled_agent_acts_and_learns_as_the_original(guesser):
    twins = pickle.loads(pickle.dumps(guesser)), copy.deepcopy(guesser)
    np.testing.assert_array_equal(*(weights(twin.train(Guess, 50)) for twin in twins))


@pytest.mark.slow
def test_a_joblib_worker_can_play(guesser):
    jobs = (joblib.delayed(DQN.act)(guesser, [x, 7]) for x in (999_900, 1_000_100))
    assert joblib.Parallel(2)(jobs) == [5, 6]


def test_learning_does_not_depend_on_the_unit_of_reward():
    def learned(unit):
        def rover():
            return gym.wrappers.TransformReward(MarsRover(misstep=0.1), lambda r: r * unit)

        agent = DQN(SMALL, random_state=0).train(rover, 300)
        latest = agent.q_network(np.eye(6)).numpy()
        return np.array([agent.q_values(range(6)), latest]) / unit

    # A power of two changes no rounding, so the runs are the same to the last digit.
    for unit in 2.0**-17, 2.0**17:
        np.testing.assert_array_equal(learned(unit), learned(1))


def test_a_discarded_agent_is_freed_and_the_next_compiles_nothing(guesser):
    compiled_rounds = len(learner._rounds)
    config = replace(SMALL, gamma=0.7, tau=0.2, learning_rate=0.003)
    network = weakref.ref(DQN(config, random_state=5).train(Guess, 100).q_network)
    gc.collect()
    assert network() is None
    assert len(learner._rounds) == compiled_rounds


@pytest.mark.slow
def test_a_loss_is_compiled_again_only_if_what_it_computes_has_changed():
    def q_after(factor):
        def loss(experiences, *others):
            scaled = experiences._replace(reward=factor * experiences.reward)
            return tfml.rl.compute_loss(scaled, *others)

        agent = DQN(SMALL, random_state=0).train(Treadmill, compute_loss=loss)
        return agent.q_values([0]).max(), len(learner._rounds)

    (once, before), (_, after), (thrice, _) = q_after(1), q_after(1), q_after(3)
    assert before == after
    assert (once, thrice) == pytest.approx((2, 6), rel=0.03)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("floatx", "policy"),
    [("float64", "float64"), ("float32", "mixed_float16"), ("float32", "mixed_bfloat16")],
)
def test_the_precision_that_keras_is_set_to_changes_nothing(floatx, policy):
    def learned():
        return DQN(SMALL, random_state=0).train(Guess, 100).q_values([1e6, 7])

    expected = learned()
    keras.config.set_floatx(floatx)
    keras.config.set_dtype_policy(policy)
    try:
        np.testing.assert_allclose(learned(), expected, atol=1e-4)
        assert keras.config.dtype_policy().name == policy
        parts = MarsRover(), tfml.rl.build_q_network(6, 2, (4,)), tfml.rl.ReplayBuffer(10)
        assert set(tfml.rl.deep_q_learning(*parts, 2, batch_size=1, learn_every=1)) <= {0, 40, 100}
    finally:
        keras.config.set_floatx("float32")
        keras.config.set_dtype_policy("float32")


@pytest.mark.slow
@pytest.mark.parametrize("version", [1, 2])
def test_an_agent_from_an_earlier_release_goes_on_as_it_was_set_to(version):
    agent = tfml.load(SAVED_MODELS / f"format{version}" / "DQN.npz")
    assert not any([agent.config.layer_norm, agent.config.scale_rewards])
    agent.train(Guess, 100)
    assert agent.steps_ == 600
    np.testing.assert_allclose(agent.q_values([[999_900, 7], [1_000_100, 7]]), np.eye(2), atol=0.02)


def test_an_altered_task_is_not_solved_by_the_originals_mark():
    agent = DQN(SMALL).train(lambda: gym.make("MountainCar-v0", max_episode_steps=10), 20)
    assert agent.stopped_by_ == "max_steps"


def test_states_may_come_in_parts(check_saving):
    agent = DQN(replace(SMALL, gamma=1), random_state=0).train("Blackjack-v1", 3000)
    stick, hit = 0, 1
    assert [agent.act((20, 10, 0)), agent.act((8, 10, 0))] == [stick, hit]
    check_saving(agent, lambda each: each.q_values([(20, 10, 0), (13, 2, 1)]).ravel(), "DQN-parts")


def test_a_frame_of_states_gives_the_arrays_result_or_names_its_column(guesser):
    states = pd.DataFrame({"x": [999_900, 1_000_100], "seven": [7, 7]}, [5, 5], dtype="Int64")
    expected = guesser.q_values([[999_900, 7], [1_000_100, 7]])
    np.testing.assert_array_equal(guesser.q_values(states), expected)
    with pytest.raises(ValueError, match="'seven' of states holds a missing value"):
        guesser.q_values(states.assign(seven=[7, pd.NA]))


def test_saving(guesser, check_saving):
    def answers(agent):
        states = np.array([[999_900, 7], [1_000_100, 7]], dtype=np.float32)
        networks = agent.q_network(states), agent.target_q_network(states)
        counts = agent.epsilon_, len(agent.buffer_), len(agent.history_)
        return [*np.ravel([agent.q_values(states), *networks]), *counts]

    check_saving(guesser, answers)


def test_an_untrained_agent_saves_and_says_what_it_lacks(tmp_path):
    DQN(DQNConfig.notes()).save(tmp_path / "agent")
    agent = tfml.load(tmp_path / "agent")
    assert agent.config == DQNConfig.notes()
    with pytest.raises(ValueError, match="call train first"):
        agent.act(0)


@pytest.mark.parametrize(("presses", "steps"), [(1, 33), (2, 30)])
def test_ctrl_c_leaves_a_usable_agent(presses, steps):
    class Impatient(Treadmill):
        def step(self, action):
            for _ in range(presses * (len(self.seeds) == 11 and self.steps == 0)):
                signal.raise_signal(signal.SIGINT)
            return super().step(action)

    # A test run in the background may have inherited a handler that ignores the signal.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.warns(UserWarning, match=f"interrupted after {steps} steps"):
            agent = DQN(SMALL, random_state=0).train(Impatient)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, inherited)
    assert agent.stopped_by_ == "interrupt"
    assert agent.act([0]) in (0, 1)
    assert agent.train(Treadmill, 6).steps_ == steps + 6


@pytest.mark.parametrize(
    ("env", "error", "message"),
    [
        ("Pendulum-v1", ValueError, "needs Discrete actions"),
        (lambda: gym.make_vec("CartPole-v1", 2), TypeError, "single Gymnasium environment"),
        (lambda: Treadmill(np.nan), ValueError, "reward of nan"),
        (lambda: Treadmill(1e30), FloatingPointError, "diverged"),
    ],
)
def test_unfit_environments_are_refused(env, error, message):
    with pytest.raises(error, match=message):
        DQN(SMALL).train(env)


def test_misuse_is_named(guesser):
    with pytest.raises(
        ValueError, match=r"2 numbers in a state .* but the environment has 6 states"
    ):
        guesser.train(MarsRover)
    for state, message in ([1], "2 numbers"), ([1, np.nan], "NaN"), ([[1, 2]] * 2, "one state"):
        with pytest.raises(ValueError, match=message):
            guesser.act(state)
    with pytest.raises(TypeError, match="environment goes to train"):
        DQN("CartPole-v1")


@pytest.mark.parametrize(
    "bad", [{"gamma": 1.5}, {"tau": 0}, {"batch_size": 6.4}, {"hidden": 64}, {"double_q": "no"}]
)
def test_a_bad_setting_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        DQNConfig(**bad)


def test_the_presets_hold_the_taught_numbers():
    notes, lab = DQNConfig.notes(), DQNConfig.course_lab()
    for config, expected in [
        (notes, (0.985, 10_000, 1000, 0.01, 0.05)),
        (lab, (0.995, 100_000, 64, 0.001, 0.01)),
    ]:
        c = config
        assert (c.gamma, c.buffer_size, c.batch_size, c.tau, c.epsilon_end) == expected
        assert (c.n_steps, c.double_q, c.standardize, c.average_over) == (1, False, False, 1)
        assert not any([c.layer_norm, c.dueling, c.scale_rewards, c.explore_thoroughly])
        assert (c.recency, c.trace_decay, c.cut_returns, c.overlap) == (0, 1, False, False)
    assert (lab.hidden, lab.steps_per_round, lab.updates_per_round) == ((64, 64), 4, 1)
    assert DQNConfig.notes(gamma=0.9).gamma == 0.9


def test_tables_and_a_trained_agent_need_no_tensorflow():
    code = (
        "import sys; from tfml import rl; rl.value_iteration(rl.MarsRover(), 0.5); "
        "rl.load_lander().act([0] * 8); print('tensorflow' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_the_progress_bar_shows_the_running_score(monkeypatch):
    screen = io.StringIO()
    monkeypatch.setattr(estimator, "progress_bar", lambda **_: tqdm(file=screen, mininterval=0))
    DQN(replace(SMALL, explore_thoroughly=False)).train(Treadmill, max_steps=6)
    assert "score 3, ε 0.98" in screen.getvalue()


def test_many_states_get_the_q_values_of_each_alone(guesser):
    states = np.random.default_rng(0).normal([1e6, 7], [100, 1], (450, 2))
    one_by_one = [guesser.q_values(state) for state in states]
    np.testing.assert_allclose(guesser.q_values(states), one_by_one, atol=1e-5)
