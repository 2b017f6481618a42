"""Mostly the best action, and sometimes any."""

from collections.abc import Callable

import numpy as np

from tfml import rl
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.chance import ignoring_rng
from tfml.exercises.declaration import Exercise

CALLS = 800
SHARES, VALUES = f"share of {CALLS} calls for each action", "share that is a Q-value"


def inputs(draw: Draw) -> tuple:
    """Each trial has another epsilon. No Q is a whole number, so none can pass for an action."""
    epsilon = {1: 0.0, 2: 1.0, 3: 0.25}.get(draw.size, 0.7)
    return draw.rng.permutation(min(draw.size + 1, 5)) - 2.5, epsilon


def shares(function: Callable, q_values: np.ndarray, epsilon: float) -> dict:
    rng = np.random.default_rng(0)
    chosen = np.array([function(q_values, epsilon, rng) for _ in range(CALLS)]).reshape(CALLS, 1)
    is_action = chosen == np.arange(len(q_values))
    return {SHARES: is_action.mean(axis=0), VALUES: np.isin(chosen, q_values).mean()}


def within_chance(got: dict, expected: dict, *_: object) -> bool:
    """Five standard errors, which chance exceeds less than once in a million comparisons."""
    a, b = (np.append(each[SHARES], each[VALUES]) for each in (got, expected))
    p = (a + b) / 2
    near = np.abs(a - b) <= 5 * np.sqrt(2 * p * (1 - p) / CALLS)
    return bool(np.all(near & ((a == 0) == (b == 0))) and np.isclose(a.sum(), 1))


exercise = Exercise(
    rl.epsilon_greedy,
    inputs=inputs,
    observe=shares,
    agree=within_chance,
    trials=5,
    hints=[
        "rng.random() is below epsilon with probability epsilon. That is when to explore.",
        "To explore, draw from all the actions, the best included: rng.integers(len(q_values)).",
        "Otherwise return the position of the largest Q, from np.argmax.",
    ],
    mistakes=[
        Mistake(
            "reversed",
            "You explore with probability 1 - epsilon; epsilon is the chance of exploring.",
            {"< epsilon": ">= epsilon"},
        ),
        Mistake(
            "value for action",
            "You returned a Q-value; return the action's number, which np.argmax gives.",
            [
                {"int(np.argmax(q_values))": "np.max(q_values)"},
                {"int(rng.integers(len(q_values)))": "rng.choice(q_values)"},
                lambda q, epsilon, rng: q[rl.epsilon_greedy(q, epsilon, rng)],
            ],
        ),
        Mistake(
            "best action never explored",
            "When you explore, you leave the best action out; draw from all of them.",
            {"integers(len(q_values))": "choice(np.argsort(q_values)[:-1])"},
        ),
        Mistake(
            "last action never explored",
            "You never explore the last action; rng.integers(n) already stops at n - 1.",
            {"len(q_values)": "len(q_values) - 1"},
        ),
    ],
    requirements=[ignoring_rng(np.arange(3.0), 0.5)],
)
