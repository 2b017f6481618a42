"""Playing episodes, and scoring a policy on them."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np

from tfml._base.progress import progress_bar
from tfml._base.validation import check_integer
from tfml.rl.environments import Environment, opened
from tfml.rl.tabular.lecture import discounted_return


class Step(NamedTuple):
    """In ``state`` the policy chose ``action``, and earned ``reward``."""

    state: Any
    action: int
    reward: float


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The scores of some episodes, with their ``mean`` and its ``standard_error``.

    Parameters
    ----------
    scores : array of shape (episodes,)
        Each episode's sum of rewards, with no discount.

    Examples
    --------
    >>> Evaluation(np.array([1.0, 3.0]))
    2 ± 1 over 2 episodes
    """

    scores: np.ndarray

    @property
    def mean(self) -> float:
        return float(self.scores.mean())

    @property
    def standard_error(self) -> float:
        """How far the mean may be from that of endless episodes. One episode cannot tell."""
        m = len(self.scores)
        return float(self.scores.std(ddof=1)) / math.sqrt(m) if m > 1 else math.inf

    def __float__(self) -> float:
        return self.mean

    def __repr__(self) -> str:
        form = ".1f" if abs(self.mean) >= 10 else ".3g"
        return f"{self.mean:{form}} ± {self.standard_error:{form}} over {len(self.scores)} episodes"


def play(
    policy: Any, env: Environment, seed: int = 0, *, max_steps: int | None = None
) -> Iterator[Step]:
    """Play one episode.

    Parameters
    ----------
    policy : agent, function or table
        An object with ``act``, a function from a state to an action, or each state's action.
    env : str, gymnasium.Env or function
        A Gymnasium id, an environment, or a function that makes one.
    seed : int
        It decides how the episode starts, and any chance within it.
    max_steps : int, optional
        The episode is cut short after this many steps. By default that is the environment's own
        time limit, or 10,000 if it has none.

    Yields
    ------
    step : named tuple
        The ``state``, the ``action`` that was taken in it, and the ``reward``.

    Examples
    --------
    >>> from tfml.rl import MarsRover
    >>> [step.reward for step in play(lambda s: MarsRover.RIGHT, MarsRover(start=3))]
    [0.0, 0.0, 40.0]
    """
    with opened(env, max_steps) as game:
        yield from _steps(policy, game, seed)


def _steps(policy: Any, env: gym.Env, seed: int) -> Iterator[Step]:
    act = _chooser(policy)
    state, _ = env.reset(seed=seed)
    over = False
    while not over:
        action = int(act(state))
        # The environment may write the next state into the same array.
        before = state.copy() if isinstance(state, np.ndarray) else state
        state, reward, terminated, truncated, _ = env.step(action)
        over = terminated or truncated
        yield Step(before, action, float(reward))


def _chooser(policy: Any) -> Callable[[Any], int]:
    act = getattr(policy, "act", policy)
    if callable(act):
        return act
    if not isinstance(act, Mapping) and np.ndim(act) != 1:
        raise TypeError(
            "policy must be an agent, a function from a state to an action, or a table with one "
            f"action for each state, such as greedy_policy(Q); got {policy!r:.80}."
        )
    # By position, as simulate_returns reads it, whatever index a Series has.
    return (act if isinstance(act, Mapping) else np.asarray(act)).__getitem__


def score(policy: Any, env: gym.Env, seed: int, gamma: float = 1.0) -> float:
    return discounted_return((step.reward for step in play(policy, env, seed)), gamma)


def evaluate(
    policy: Any,
    env: Environment,
    episodes: int = 100,
    *,
    seed: int = 0,
    max_steps: int | None = None,
) -> Evaluation:
    """Score a policy on many episodes, with no exploration.

    Parameters
    ----------
    policy : agent, function or table
        An object with ``act``, a function from a state to an action, or each state's action.
    env : str, gymnasium.Env or function
        A Gymnasium id, an environment, or a function that makes one.
    episodes : int
        How many to play.
    seed : int
        The episodes have the seeds ``seed``, ``seed + 1`` and so on. A DQN trains and validates on
        seeds above a billion, so it has never met these.
    max_steps : int, optional
        Each episode is cut short after this many steps. By default that is the environment's own
        time limit, or 10,000 if it has none.

    Returns
    -------
    Evaluation
        The ``scores``, their ``mean`` and its ``standard_error``.

    Examples
    --------
    >>> from tfml.rl import MarsRover
    >>> evaluate(lambda s: MarsRover.LEFT, MarsRover(), episodes=5)
    100.0 ± 0.0 over 5 episodes
    """
    first = check_integer("seed", seed, minimum=0)
    seeds = range(first, first + check_integer("episodes", episodes))
    with (
        opened(env, max_steps) as game,
        progress_bar(seeds, description="Playing", unit="episode") as bar,
    ):
        return Evaluation(np.array([score(policy, game, each) for each in bar]))
