"""The best action in each state."""

from tfml import rl
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    """No two entries tie, and none is a whole number, which could pass for an action."""
    states, actions = draw.count(least=2), min(draw.count(least=2), 4)
    Q = draw.rng.permutation(states * actions).reshape(states, actions) - 2.5
    return (Q * draw.scale,)


exercise = Exercise(
    rl.greedy_policy,
    inputs=inputs,
    hints=[
        "Row s of Q holds the return of each action in state s. You need one action for each row.",
        "np.max gives the largest value, and np.argmax its position. Both take axis=1.",
    ],
    mistakes=[
        Mistake(
            "value for action",
            "You returned each state's best return; the policy is the action that earns it.",
            {"argmax": "max"},
        ),
        Mistake(
            "wrong axis",
            "You found the best state for each action; look along each row, with axis=1.",
            {"axis=1": "axis=0"},
        ),
        Mistake(
            "no axis",
            "You found the best entry of the whole table; each state needs its own, with axis=1.",
            {", axis=1": ""},
        ),
    ],
)
