"""The greedy policy of a Q-network, run in NumPy."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tfml._base.encoding import Storable
from tfml._base.threads import one_blas_thread
from tfml.rl.spaces import Spaces

_ROWS_IN_A_BLOCK = 200


@dataclass(frozen=True, eq=False)
class GreedyPolicy(Storable):
    """π(s) = argmax Q(s, a), from a snapshot of a Keras network's ``weights``.

    For one state, calling Keras costs a hundred times more than the arithmetic does. The network's
    input is (state - ``mean``) / ``scale``.
    """

    spaces: Spaces
    weights: list[np.ndarray]
    mean: np.ndarray
    scale: np.ndarray

    def q_values(self, states: Any) -> np.ndarray:
        """Q(s, a) for every action: (actions,) for one state, (m, actions) for m."""
        states = self.spaces.checked(states)
        if states.ndim == 0 or states.shape == (self.spaces.state_size,):
            return self.forward(states)
        # Blocks stay in the cache, and are too small to be worth waking a second thread for.
        with one_blas_thread(when=len(states) >= _ROWS_IN_A_BLOCK):
            blocks = np.array_split(states, 1 + len(states) // _ROWS_IN_A_BLOCK)
            return np.concatenate([self.forward(block) for block in blocks])

    def forward(self, states: np.ndarray) -> np.ndarray:
        """``q_values`` for states that are already checked."""
        x, n = (self.spaces.inputs(states) - self.mean) / self.scale, self.spaces.state_size
        W, b, *later = self.weights
        takes_action = len(W) > n
        # A one-hot action adds its own row of W, so all the actions share the state's product.
        z = np.dot(x, W[:n])[..., None, :] + W[n:] + b if takes_action else np.dot(x, W) + b
        for W, b in zip(later[::2], later[1::2], strict=True):
            z = np.dot(np.maximum(z, 0, out=z), W)
            z += b
        return z[..., 0] if takes_action else z

    def act(self, state: Any) -> int:
        """The action with the largest Q."""
        q_values = self.q_values(state)
        if q_values.size != self.spaces.num_actions:
            raise ValueError("act takes one state. For several, use q_values(states).")
        return self.spaces.first_action + int(q_values.argmax())
