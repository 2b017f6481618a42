"""The average under a distribution."""

from tfml import probability
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.distributions import distribution
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    K = draw.count(least=2)
    return draw.numbers(K), distribution(draw, K)


exercise = Exercise(
    probability.expectation,
    inputs=inputs,
    hints=[
        "Weight each value by its probability.",
        "Then add up. The probabilities already sum to 1, so there is nothing to divide by.",
    ],
    mistakes=[
        Mistake(
            "p ignored",
            "You took the plain mean, as if every value were equally likely.",
            {"np.sum(values * p)": "np.mean(values)"},
        ),
        Mistake(
            "divided by K",
            "You also divided by the number of values; the probabilities have done that already.",
            {"np.sum": "np.mean"},
        ),
    ],
)
