"""The most likely probabilities for some counts."""

from tfml import probability
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    counts = draw.rng.integers(3 * draw.size, size=draw.count(least=2))
    counts[draw.rng.integers(len(counts))] += 1
    return (counts,)


exercise = Exercise(
    probability.categorical_mle,
    inputs=inputs,
    hints=[
        "Each outcome's probability is the share of the observations that had it.",
        "N, the number of observations, is the sum of the counts.",
    ],
    mistakes=[
        Mistake(
            "divided by K",
            "You divided by K, the number of outcomes; divide by N, the sum of the counts.",
            {"np.sum(counts)": "len(counts)"},
        ),
        Mistake(
            "smoothed",
            "You added 1 to each count; maximum likelihood uses the counts as they are.",
            {"    return": "    counts = counts + 1\n    return"},
        ),
    ],
)
