"""A small Markov decision process, given as tables, and the lecture's Mars rover."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import ArrayLike

from tfml._base.validation import as_vector, check_integer, check_number
from tfml.rl.tables import check_one_order, checked_terminal, checked_transitions


class MDP(gym.Env):
    """States and actions numbered from 0, as tables and as a Gymnasium environment.

    ``P[s, a, s']`` is the chance that action a leads from s to s', ``R[s]`` is the reward of s, and
    ``terminal[s]`` says whether s ends the episode (its rows of P are then ignored).

    As in the lecture, a step pays the reward of the state that it is taken *in*. So a step in a
    terminal state collects that state's reward, and is the last. An episode begins in ``start``,
    or in a random state that is not terminal, and is cut short after ``max_steps``.
    """

    def __init__(
        self,
        P: ArrayLike,
        R: ArrayLike,
        terminal: ArrayLike | None = None,
        *,
        start: int | None = None,
        max_steps: int = 100,
    ) -> None:
        check_one_order(R=R, terminal=terminal)
        self.R = as_vector(R, "R").copy()
        self.terminal = checked_terminal(terminal, len(self.R))
        if self.terminal.all():
            raise ValueError("Every state is terminal, so there is nothing to decide.")
        self.P = checked_transitions(P, self.terminal)
        self.start = None if start is None else self._checked_state(start)
        self.max_steps = check_integer("max_steps", max_steps)
        self.observation_space = gym.spaces.Discrete(self.P.shape[0])
        self.action_space = gym.spaces.Discrete(self.P.shape[1])
        self._state: int | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        anywhere = int(self.np_random.choice(np.flatnonzero(~self.terminal)))
        self._state, self._steps = anywhere if self.start is None else self.start, 0
        return self._state, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if not 0 <= action < self.P.shape[1]:
            raise ValueError(
                f"An action is a number from 0 to {self.P.shape[1] - 1}; got {action}."
            )
        if (s := self._state) is None:
            raise gym.error.ResetNeeded("Call reset before the first step.")
        self._state = int(self.next_states(s, action, self.np_random))
        self._steps += 1
        timed_out = self._steps >= self.max_steps
        return self._state, float(self.R[s]), bool(self.terminal[s]), timed_out, {}

    def next_states(self, s: Any, a: Any, rng: np.random.Generator) -> np.ndarray:
        """Draw s' from P[s, a], for one pair or for arrays of them."""
        cumulative = self.P[s, a].cumsum(axis=-1)
        return (cumulative > rng.random((*np.shape(s), 1)) * cumulative[..., -1:]).argmax(axis=-1)

    def _checked_state(self, start: int) -> int:
        if check_integer("start", start, minimum=0) >= len(self.R):
            raise ValueError(f"States count from 0 to {len(self.R) - 1}; got start={start}.")
        return int(start)


class MarsRover(MDP):
    """A row of states with a reward each. The two ends are terminal.

    Action 0 goes left and action 1 goes right, but with probability ``misstep`` the rover slips
    the other way. States count from 0: the lecture's state 4 is state 3 here.
    """

    LEFT, RIGHT = 0, 1

    def __init__(
        self,
        rewards: Sequence[float] = (100, 0, 0, 0, 0, 40),
        misstep: float = 0.0,
        *,
        start: int | None = None,
        max_steps: int = 100,
    ) -> None:
        self.misstep = check_number("misstep", misstep, high=1)
        n = len(as_vector(rewards, "rewards"))
        if n < 3:
            raise ValueError(f"rewards needs two ends and a state between them; got {n} values.")
        left, right = np.eye(n, k=-1), np.eye(n, k=1)
        P = (1 - self.misstep) * np.stack([left, right], axis=1)
        P += self.misstep * np.stack([right, left], axis=1)
        terminal = np.isin(np.arange(n), [0, n - 1])
        super().__init__(P, rewards, terminal, start=start, max_steps=max_steps)
