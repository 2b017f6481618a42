"""ε-greedy exploration, with two additions for rewards that single random actions never reach."""

from collections import deque

import numpy as np

from tfml.rl.dqn.lecture import epsilon_greedy
from tfml.rl.dqn.replay_buffer import ReplayBuffer


class Explorer:
    """Chooses the actions of training. Unless it is ``thorough``, it is plain ε-greedy.

    Random actions cancel out, so a thorough explorer holds one for several steps, while the reward
    stays the same. And in a state that it keeps meeting, it leaves no action untried.
    """

    def __init__(
        self, buffer: ReplayBuffer, num_actions: int, rng: np.random.Generator, thorough: bool
    ) -> None:
        self.num_actions, self.rng, self.thorough = num_actions, rng, thorough
        # How often each action was taken in each state, among the experiences in the buffer.
        self._tries: dict[int, list[int]] = {}
        self._counted: deque[tuple[int, int]] = deque(maxlen=buffer.capacity)
        if len(buffer):
            for state, action in zip(*buffer[:][:2], strict=True):
                self._count(state, int(action))
        self.start_episode()

    def start_episode(self) -> None:
        self._held, self._steps_to_hold, self._reward = 0, 0, np.nan

    def has_met(self, state: np.ndarray) -> bool:
        return _key(state) in self._tries

    def choose(self, state: np.ndarray, q_values: np.ndarray, epsilon: float) -> int:
        if not self.thorough:
            return epsilon_greedy.unchecked(q_values, epsilon, self.rng)
        tries = self._tries.get(_key(state))
        # In N visits each action gets √(N / 2) tries: ever more, but an ever smaller share.
        if tries and 2 * min(tries) ** 2 < sum(tries):
            self._steps_to_hold = 0
            return tries.index(min(tries))
        if self._steps_to_hold:
            self._steps_to_hold -= 1
            return self._held
        if self.rng.random() >= epsilon:
            return int(q_values.argmax())
        self._held = epsilon_greedy.unchecked(q_values, 1, self.rng)
        self._steps_to_hold = int(self.rng.zipf(2)) - 1  # Mostly none, but now and then many.
        return self._held

    def observe(self, state: np.ndarray, action: int, reward: float) -> None:
        self._count(state, action)
        if reward != self._reward:
            self._steps_to_hold, self._reward = 0, reward

    def _count(self, state: np.ndarray, action: int) -> None:
        if len(self._counted) == self._counted.maxlen:
            oldest, its_action = self._counted[0]
            self._tries[oldest][its_action] -= 1
            if not any(self._tries[oldest]):
                del self._tries[oldest]
        key = _key(state)
        self._counted.append((key, action))
        self._tries.setdefault(key, [0] * self.num_actions)[action] += 1


def _key(state: np.ndarray) -> int:
    return hash(state.tobytes())
