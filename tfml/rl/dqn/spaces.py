"""How an environment's states and actions meet a network's inputs and outputs."""

from dataclasses import dataclass
from typing import Any, Self

import gymnasium as gym
import numpy as np
from gymnasium.spaces import Box, Discrete, MultiBinary, MultiDiscrete

from tfml._base.encoding import Storable
from tfml._base.frames import as_pandas
from tfml._base.labels import is_frame
from tfml._base.validation import as_matrix, as_vector
from tfml.rl.dqn.flattening import Layout, flattened, layout_of, space_of

MOST_INPUTS = 10_000


@dataclass(frozen=True)
class Spaces(Storable):
    """The sizes of an environment's states and actions, as a network sees them.

    Parameters
    ----------
    state_size : int
        The network's inputs. A numbered state goes in one-hot.
    num_actions : int
        The network's outputs.
    first_state : int or None
        The lowest state's number, or None where a state is a vector.
    first_action : int
        The lowest action's number.
    layout : tuple or None
        The parts of a state that must be flattened into a vector, such as a Tuple or a Dict.

    Examples
    --------
    >>> from tfml.rl import MarsRover
    >>> print(Spaces.of(MarsRover()))
    6 states and 2 actions
    """

    state_size: int
    num_actions: int
    first_state: int | None = None
    first_action: int = 0
    layout: Layout | None = None

    @classmethod
    def of(cls, env: gym.Env) -> Self:
        """The spaces of an environment, or an error if a DQN cannot work with them.

        Parameters
        ----------
        env : gymnasium.Env
            Its actions must be ``Discrete``, and its states ``Discrete``, arrays, or a ``Tuple``
            or ``Dict`` of those.

        Returns
        -------
        Spaces
            Their sizes.
        """
        states, actions = env.observation_space, env.action_space
        if not isinstance(actions, Discrete):
            raise ValueError(
                "A DQN compares the Q of every action, so it needs Discrete actions; this "
                f"environment's are {actions}."
            )
        first_state, layout = None, None
        if isinstance(states, Discrete):
            size, first_state = int(states.n), int(states.start)
        elif isinstance(states, Box | MultiBinary | MultiDiscrete) and len(states.shape) == 1:
            size = states.shape[0]
        else:
            layout, size = layout_of(states), gym.spaces.flatdim(states)
        if size > MOST_INPUTS:
            raise ValueError(
                f"This environment's state needs {size:,} inputs, and the limit is "
                f"{MOST_INPUTS:,}. Describe the state by a shorter vector of features."
            )
        return cls(size, int(actions.n), first_state, int(actions.start), layout)

    def __str__(self) -> str:
        states = "numbers in a state" if self.first_state is None else "states"
        start = f" (from {self.first_state})" if self.first_state else ""
        first = f" (from {self.first_action})" if self.first_action else ""
        parts = f" (made from {space_of(self.layout)})" if self.layout else ""
        return f"{self.state_size} {states}{start}{parts} and {self.num_actions} actions{first}"

    def checked(self, states: Any) -> np.ndarray:
        """Refuse any state that is not of this environment's kind.

        Parameters
        ----------
        states : array, DataFrame or int
            One state, or several.

        Returns
        -------
        states : array
            A float32 copy. A state that comes in parts is flattened.
        """
        if self.layout:
            states = flattened(as_pandas(states), self.layout)
        elif not isinstance(states, np.ndarray) and is_frame(states := as_pandas(states)):
            states = (as_matrix if self.first_state is None else as_vector)(states, "states")
        values = np.array(states, dtype=np.float32)
        if self.first_state is not None:
            last = self.first_state + self.state_size - 1
            if not (values == values.round().clip(self.first_state, last)).all():
                raise ValueError(
                    f"A state is a whole number from {self.first_state} to {last}; "
                    f"got {states!r:.80}."
                )
        elif values.shape[-1:] != (self.state_size,):
            raise ValueError(f"A state is {self.state_size} numbers; got shape {values.shape}.")
        elif not np.isfinite(values).all():
            raise ValueError(f"A state holds NaN or infinity: {states!r:.200}.")
        return values

    def inputs(self, states: np.ndarray) -> np.ndarray:
        """States as the vectors that go into a network.

        Parameters
        ----------
        states : array
            What ``checked`` gave.

        Returns
        -------
        x : array of shape (..., state_size)
            Numbered states become one-hot, and vectors stay as they are.
        """
        if self.first_state is None:
            return states
        numbers = np.arange(self.first_state, self.first_state + self.state_size)
        return (states[..., None] == numbers).astype(np.float32)
