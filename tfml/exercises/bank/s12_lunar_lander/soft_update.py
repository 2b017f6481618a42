"""Moving the target network a little towards the Q-network."""

from collections.abc import Callable

import numpy as np

from tfml import rl
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.networks import network_with
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    shapes: list[tuple] = [(1, 1), (1,)] if draw.size < 3 else [(2, 3), (3,), (3, 2), (2,)]
    q_weights, target_weights = ([draw.numbers(*shape) for shape in shapes] for _ in range(2))
    return q_weights, target_weights, draw.choice([0.01, 0.1, 0.25])


def weights_afterwards(
    function: Callable, q_weights: list, target_weights: list, tau: float
) -> dict:
    q_network, target = network_with(q_weights, "q"), network_with(target_weights, "target")
    function(q_network, target, tau)
    return {
        f"{name} afterwards": np.concatenate([each.ravel() for each in network.get_weights()])
        for name, network in {"q_weights": q_network, "target_weights": target}.items()
    }


exercise = Exercise(
    rl.soft_update,
    inputs=inputs,
    observe=weights_afterwards,
    changes=["target_q_network"],
    trials=10,
    hints=[
        "zip(q_network.weights, target_q_network.weights) pairs each weight with its twin.",
        "The target's new value is tau * new + (1 - tau) * target.",
        "A weight is a Variable, so write into it with target.assign(...).",
    ],
    mistakes=[
        Mistake(
            "tau swapped",
            "tau and 1 - tau have changed places; the small share, tau, comes from the Q-network.",
            {"    for": "    tau = 1 - tau\n    for"},
        ),
        Mistake(
            "wrong direction",
            "You changed the Q-network; it is the target network that moves.",
            [{"new, target in": "target, new in"}, {"target.assign": "new.assign"}],
        ),
        Mistake(
            "hard copy",
            "You copied the weights outright; a soft update moves only a share tau of the way.",
            {"tau * new + (1 - tau) * target": "new"},
        ),
        Mistake(
            "nothing assigned",
            "No weight changed: `target = ...` only renames, so use target.assign(...).",
            {"target.assign(": "target = ("},
        ),
    ],
)
