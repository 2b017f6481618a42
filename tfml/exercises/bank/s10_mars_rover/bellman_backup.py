"""One sweep of the Bellman equation."""

import numpy as np

from tfml import rl
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    states, actions = draw.count(least=2), min(draw.count(), 4)
    P = draw.rng.multinomial(4, np.ones(states) / states, (states, actions)) / 4
    terminal = draw.flags(states, chance=0.3) == 1
    gamma = draw.choice([0.5, 0.9, 1.0])
    return draw.numbers(states, actions), P, draw.numbers(states), gamma, terminal


exercise = Exercise(
    rl.bellman_backup,
    inputs=inputs,
    hints=[
        "First find what each state is worth if you act well there: the largest Q in its row.",
        "P[s, a] is a row of chances. Its dot product with those values is the expected future.",
        "The new Q is R[s] plus gamma times that, or R[s] alone where terminal[s] is true.",
    ],
    mistakes=[
        Mistake(
            "next state's reward",
            "You used the reward of the next state; the course's R(s) is that of the current one.",
            [
                {"return reward": "return np.where(terminal[:, None], reward, P @ R)"},
                {"return reward": "return P @ R"},
            ],
        ),
        Mistake(
            "mean for max",
            "You averaged over the next actions; Q assumes that you then take the best one.",
            {"np.max": "np.mean"},
        ),
        Mistake(
            "continues past the end",
            "You added a future to the terminal states; there, Q is the reward alone.",
            {"    future[terminal] = 0\n": ""},
        ),
        Mistake(
            "max outside expectation",
            "You averaged over the next states first; you choose the next action after you see "
            "where you land, so the max goes inside.",
            {"P @ best": "np.max(P @ Q, axis=2)"},
        ),
        Mistake(
            "terminal reward lost",
            "You set Q to 0 in the terminal states; they still pay their reward.",
            {"return reward": "return reward * ~terminal[:, None]"},
        ),
    ],
)
