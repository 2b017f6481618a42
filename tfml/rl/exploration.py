"""How to choose actions while still learning."""

import numpy as np
from numpy.typing import ArrayLike


def epsilon_greedy(q_values: ArrayLike, epsilon: float, rng: np.random.Generator) -> int:
    """With probability ε any action, the best included; otherwise the one with the largest Q.

    ``q_values`` holds Q(s, a) for one state, as (actions,) or (1, actions).
    """
    q_values = np.asarray(q_values, dtype=float)
    if q_values.shape[-1:] != (q_values.size,):
        raise ValueError(
            f"q_values must hold one state's numbers, one for each action; got {q_values!r:.80}."
        )
    if rng.random() < epsilon:
        return int(rng.integers(q_values.size))
    return int(q_values.argmax())
