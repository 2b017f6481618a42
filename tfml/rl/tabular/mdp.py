"""A small Markov decision process, given as tables, and the lecture's Mars rover."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import ArrayLike

from tfml._base.validation import as_vector, check_integer, check_number
from tfml.rl.tabular.checks import (
    checked_rewards,
    checked_start,
    checked_start_chances,
    checked_terminal,
    checked_transitions,
    tables_in_one_order,
)
from tfml.rl.tabular.toy_text import read_table


class MDP(gym.Env):
    """States and actions numbered from 0, as tables and as a Gymnasium environment.

    As in the lecture, a step pays the reward of the state that it is taken *in*. So a step in a
    terminal state collects that state's reward, and is the last.

    Parameters
    ----------
    P : array of shape (states, actions, states)
        P[s, a, s'] is the chance that action a leads from s to s'.
    R : array of shape (states,), (states, actions) or (states, actions, states)
        The reward of each state, R(s), or of each move, R(s, a) or R(s, a, s'). If arriving in a
        terminal state is what pays, give that state's own row the reward 0.
    terminal : array of shape (states,), optional
        True for each state that ends the episode. Its rows of P are then ignored.
    start : int or array of shape (states,), optional
        The first state of every episode, or each state's chance of being first. By default it is a
        random one that is not terminal.
    max_steps : int
        An episode is cut short after this many steps.

    Examples
    --------
    The only action leads from state 0, which pays 1, to state 1.

    >>> mdp = MDP([[[0, 1]], [[0, 1]]], R=[1, 10], terminal=[False, True])
    >>> state, _ = mdp.reset()
    >>> mdp.step(0)
    (1, 1.0, False, False, {})
    """

    def __init__(
        self,
        P: ArrayLike,
        R: ArrayLike,
        terminal: ArrayLike | None = None,
        *,
        start: int | ArrayLike | None = None,
        max_steps: int = 100,
    ) -> None:
        tables_in_one_order(None, R, terminal)
        self.R = checked_rewards(R).copy()
        self.terminal = checked_terminal(terminal, len(self.R))
        if self.terminal.all():
            raise ValueError("Every state is terminal, so there is nothing to decide.")
        self.P = checked_transitions(P, self.R, self.terminal)
        check: Any = checked_start_chances if np.iterable(start) else checked_start
        self.start = None if start is None else check(start, len(self.R))
        self.max_steps = check_integer("max_steps", max_steps)
        self.observation_space = gym.spaces.Discrete(self.P.shape[0])
        self.action_space = gym.spaces.Discrete(self.P.shape[1])
        self._state: int | None = None

    @staticmethod
    def from_gymnasium(env: str | gym.Env, **options: Any) -> "MDP":
        """The tables of a toy-text environment, so that ``value_iteration`` can solve it exactly.

        Parameters
        ----------
        env : str or gymnasium.Env
            An environment that keeps a table ``P`` of its moves, such as FrozenLake, Taxi or
            CliffWalking, or its id.
        **options : any
            With an id, they are passed on to ``gymnasium.make``.

        Returns
        -------
        mdp : MDP
            It has the same states, actions, first states and time limit.

        Examples
        --------
        >>> from tfml.rl import MDP
        >>> MDP.from_gymnasium("FrozenLake-v1", map_name="8x8").P.shape
        (64, 4, 64)
        """
        if options and not isinstance(env, str):
            raise TypeError(f"{', '.join(options)} can only be given with an environment's id.")
        return MDP(**read_table(gym.make(env, **options) if isinstance(env, str) else env))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        """Begin an episode.

        Parameters
        ----------
        seed : int, optional
            The same number gives the same episode.
        options : dict, optional
            Gymnasium passes it, and it is not used.

        Returns
        -------
        state : int
            The first state.
        info : dict
            It is empty.
        """
        super().reset(seed=seed)
        anywhere = int(self.np_random.choice(np.flatnonzero(~self.terminal)))
        first: Any = anywhere if self.start is None else self.start
        self._state = int(self.np_random.choice(len(first), p=first)) if np.ndim(first) else first
        self._steps = 0
        return self._state, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        """Collect the present state's reward, and move on.

        Parameters
        ----------
        action : int
            Actions count from 0.

        Returns
        -------
        next_state : int
            Where the action led.
        reward : float
            The reward of the state that was left, or of the move.
        terminated, truncated : bool
            Whether that state was terminal, and whether time has run out.
        info : dict
            It is empty.
        """
        if not 0 <= action < self.P.shape[1]:
            raise ValueError(
                f"An action is a number from 0 to {self.P.shape[1] - 1}; got {action}."
            )
        if (s := self._state) is None:
            raise gym.error.ResetNeeded("Call reset before the first step.")
        self._state = int(self.next_states(s, action, self.np_random))
        self._steps += 1
        timed_out = self._steps >= self.max_steps
        reward = float(self.rewards(s, action, self._state))
        return self._state, reward, bool(self.terminal[s]), timed_out, {}

    def rewards(self, s: Any, a: Any, next_states: Any) -> np.ndarray:
        """What some moves pay, whichever form R has.

        Parameters
        ----------
        s, a, next_states : ints, or arrays of the same shape
            Where each move began, its action, and where it led.

        Returns
        -------
        rewards : array of the shape of s
        """
        return self.R[(s, a, next_states)[: self.R.ndim]]

    def next_states(self, s: Any, a: Any, rng: np.random.Generator) -> np.ndarray:
        """Draw s' from P[s, a].

        Parameters
        ----------
        s, a : ints, or arrays of the same shape
            States, and the action taken in each.
        rng : numpy.random.Generator
            The source of chance.

        Returns
        -------
        next_states : array of the shape of s
            Where each action led.
        """
        cumulative = self.P[s, a].cumsum(axis=-1)
        return (cumulative > rng.random((*np.shape(s), 1)) * cumulative[..., -1:]).argmax(axis=-1)


class MarsRover(MDP):
    """The lecture's rover: a row of states with a reward each, of which the two ends are terminal.

    Action 0 goes left and action 1 goes right. States count from 0, so the lecture's state 4 is 3.

    Parameters
    ----------
    rewards : sequence of numbers
        The reward of each state, from left to right.
    misstep : float
        The chance that the rover slips the other way.
    start : int, optional
        The first state of every episode. By default it is a random one that is not terminal.
    max_steps : int
        An episode is cut short after this many steps.

    Examples
    --------
    >>> MarsRover(misstep=0.1).P[3, MarsRover.LEFT]
    array([0. , 0. , 0.9, 0. , 0.1, 0. ])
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
