"""The return of a list of rewards."""

from tfml import rl
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    rewards = (10 * draw.numbers(draw.count())).tolist()
    return rewards, 0.5 if len(rewards) < 3 else draw.choice([0.0, 0.3, 0.9, 0.99, 1.0])


exercise = Exercise(
    rl.discounted_return,
    inputs=inputs,
    hints=[
        "The first reward counts in full, the second gamma times, the third gamma**2 times.",
        "np.arange(len(rewards)) counts from 0, which is just the power that you need.",
    ],
    mistakes=[
        Mistake(
            "first reward discounted",
            "You discounted the first reward too; the powers of gamma start at 0.",
            {"gamma**t": "gamma ** (t + 1)"},
        ),
        Mistake(
            "reversed",
            "You discounted the earliest rewards most; it is the later ones that count for less.",
            {"* rewards": "* rewards[::-1]"},
        ),
        Mistake(
            "constant discount",
            "You multiplied by gamma just once; each further step multiplies by it again.",
            [{"gamma**t": "gamma * t**0"}, {"gamma**t": "gamma ** np.minimum(t, 1)"}],
        ),
    ],
)
