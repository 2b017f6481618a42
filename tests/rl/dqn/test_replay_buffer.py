from collections import deque

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tfml.rl import ReplayBuffer, discounted_return, store_transition


@pytest.mark.parametrize("make", [lambda: deque(maxlen=3), lambda: ReplayBuffer(3)])
def test_only_an_ending_is_done_and_states_are_copied(make):
    buffer, state = make(), np.zeros(2)
    for terminated, truncated in (False, False), (False, True), (True, False), (True, True):
        state += 1
        store_transition(buffer, state, 0, 1.0, state, terminated, truncated)
    assert [(e.state[0], e.next_state[0], e.done) for e in buffer] == [
        (2, 2, False),
        (3, 3, True),
        (4, 4, True),
    ]


def test_a_sample_holds_whole_experiences_from_all_of_the_buffer():
    buffer = ReplayBuffer(5)
    for t in range(8):
        store_transition(buffer, [t, t], t, 10 * t, [t + 1, t + 1], False, False)
    batch = buffer.sample((4, 50), np.random.default_rng(0))
    assert batch.state.shape == (4, 50, 2)
    assert set(batch.action.ravel()) == {3, 4, 5, 6, 7}
    np.testing.assert_array_equal(batch.reward, 10 * batch.state[..., 0])
    np.testing.assert_array_equal(batch.next_state, batch.state + 1)


@pytest.mark.parametrize(("reward", "next_state"), [(0, 6), (0, [6, 6, 6]), ("much", [6, 6])])
def test_a_misshapen_experience_is_refused_and_spoils_none(reward, next_state):
    buffer = ReplayBuffer(1)
    store_transition(buffer, [0, 0], 0, 0, [0, 0], False, False)
    store_transition(buffer, [[1, 2]], 0, 1, [3, 4], False, False)
    with pytest.raises(ValueError, match=r"next_state has shape|much"):
        store_transition(buffer, [5, 5], 0, reward, next_state, False, False)
    assert [each.state.tolist() for each in buffer] == [[1, 2]]


def test_an_empty_buffer_says_so():
    with pytest.raises(ValueError, match="empty"):
        ReplayBuffer(5).sample(1, np.random.default_rng(0))


def walk(steps, capacity):
    buffer = ReplayBuffer(capacity)
    for t in range(steps):
        store_transition(buffer, t, 0, 1, t + 1, False, False)
    return buffer


def test_no_steps_are_joined_across_a_cut():
    buffer = walk(3, capacity=5)
    buffer.cut()
    store_transition(buffer, 3, 0, 1, 4, False, False)
    batch, _ = buffer.sample_n_steps(50, np.random.default_rng(0), 9, 1)
    assert set(zip(batch.state, batch.next_state, strict=True)) == {(0, 2), (1, 2), (2, 4), (3, 4)}


def test_trace_decay_and_recency_give_the_stated_chances():
    rng = np.random.default_rng(0)
    batch, k = walk(3000, 2000).sample_n_steps(20_000, rng, 3, 1, trace_decay=0.5, recency=1)
    assert np.mean(batch.state >= 2500) == pytest.approx(0.5, abs=0.02)
    shares = np.bincount(k[batch.state < 2990])[1:] / np.sum(batch.state < 2990)
    np.testing.assert_allclose(shares, [0.5, 0.25, 0.25], atol=0.02)
    np.testing.assert_array_equal(batch.reward, k)


@pytest.mark.parametrize("steps", [3, 4, 6])
def test_a_file_without_joins_gets_those_of_its_experiences(steps):
    buffer, reopened = walk(steps, capacity=4), ReplayBuffer(4)
    reopened._restore({name: part for name, part in buffer._state().items() if name != "joins"})
    spans = (
        each.sample_n_steps(50, np.random.default_rng(0), 9, 1)[1] for each in (buffer, reopened)
    )
    np.testing.assert_array_equal(*spans)


@given(
    st.lists(st.sampled_from(["on", "on", "ended", "timed out"]), min_size=1, max_size=20),
    st.integers(1, 12),
    st.integers(1, 5),
)
def test_n_steps_never_cross_an_episode_or_the_newest_experience(outcomes, capacity, n):
    buffer = ReplayBuffer(capacity)
    for t, outcome in enumerate(outcomes):
        after = -t - 1 if outcome == "timed out" else t + 1
        store_transition(buffer, t, 0, t + 1, after, outcome == "ended", outcome == "timed out")
    batch, spans = buffer.sample_n_steps(30, np.random.default_rng(0), n, 0.5)
    for first, _, reward, next_state, done, k in zip(*batch, spans, strict=True):
        first = last = int(first)
        while last - first + 1 < n and last + 1 < len(outcomes) and outcomes[last] == "on":
            last += 1
        assert (k, abs(next_state), done) == (last - first + 1, last + 1, outcomes[last] == "ended")
        assert reward == pytest.approx(discounted_return(range(first + 1, last + 2), 0.5))
