"""The greedy policy of a Q-network."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tfml._base.encoding import Storable
from tfml.rl.dqn._fast import numpy_network
from tfml.rl.dqn.spaces import Spaces

_ROWS_IN_A_BLOCK = 200


@dataclass(frozen=True, eq=False)
class GreedyPolicy(Storable):
    """π(s) = argmax Q(s, a), from a snapshot of a Keras network. It needs no TensorFlow.

    Parameters
    ----------
    spaces : Spaces
        The sizes of the states and the actions.
    weights : list of arrays
        What the network's ``get_weights`` gave.
    mean, scale : arrays of shape (state_size,)
        The network's input is (state - mean) / scale.
    unit : float
        The network's output is Q / unit.
    layer_norm, dueling : bool
        Whether the network has these additions, which ``DQNConfig`` explains.

    Examples
    --------
    With these weights, Q(s, 0) = s and Q(s, 1) = -s.

    >>> from tfml.rl import Spaces
    >>> weights = [np.array([[1, -1]]), np.zeros(2)]
    >>> policy = GreedyPolicy(Spaces(1, 2), weights, mean=np.zeros(1), scale=np.ones(1))
    >>> policy.q_values([-3]), policy.act([-3])
    (array([-3.,  3.]), 1)
    """

    spaces: Spaces
    weights: list[np.ndarray]
    mean: np.ndarray
    scale: np.ndarray
    unit: float = 1.0
    layer_norm: bool = False
    dueling: bool = False

    def q_values(self, states: Any) -> np.ndarray:
        """Q(s, a) for every action.

        Parameters
        ----------
        states : array, DataFrame or int
            One state, or m of them.

        Returns
        -------
        Q : array of shape (actions,) or (m, actions)
            The return that is expected from each action.
        """
        states = self.spaces.checked(states)
        if states.ndim == 0 or states.shape == (self.spaces.state_size,):
            return self.forward(states)
        # The hidden layers of many states at once would take far more memory than the result.
        blocks = np.array_split(states, 1 + len(states) // _ROWS_IN_A_BLOCK)
        return np.concatenate([self.forward(block) for block in blocks])

    def forward(self, states: np.ndarray) -> np.ndarray:
        """``q_values``, for states that are already checked.

        Parameters
        ----------
        states : array
            One state, or m of them.

        Returns
        -------
        Q : array of shape (actions,) or (m, actions)
            The return that is expected from each action.
        """
        x = (self.spaces.inputs(states) - self.mean) / self.scale
        return numpy_network.q_values(self._folded, x, self.layer_norm) * self.unit

    def act(self, state: Any) -> int:
        """The action a that maximises Q(s, a).

        Parameters
        ----------
        state : array or int
            One state, as the environment gives it.

        Returns
        -------
        action : int
            It can go straight to the environment's ``step``.
        """
        q_values = self.q_values(state)
        if q_values.size != self.spaces.num_actions:
            raise ValueError("act takes one state. For several, use q_values(states).")
        return self.spaces.first_action + int(q_values.argmax())

    @cached_property
    def _folded(self) -> list[np.ndarray]:
        return numpy_network.folded(self.weights, self.layer_norm, self.dueling)

    def _state(self) -> dict[str, Any]:
        return {}
