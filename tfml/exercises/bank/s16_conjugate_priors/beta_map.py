"""The mode of a coin's posterior."""

from tfml import probability
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    a, b = draw.numbers(2, low=1, high=6).tolist()
    return draw.flags(draw.count(), chance=draw.choice([0.2, 0.5, 0.8])), a, b


exercise = Exercise(
    probability.beta_map,
    inputs=inputs,
    hints=[
        "First find the posterior, which is a Beta again: add the counts to a and b.",
        "The mode of Beta(a, b) is (a - 1) / (a + b - 2).",
    ],
    mistakes=[
        Mistake(
            "mean for mode",
            "You returned the posterior's mean; its mode takes 1 off each pseudocount.",
            {"(a_post - 1) / (a_post + b_post - 2)": "a_post / (a_post + b_post)"},
        ),
        Mistake(
            "counts swapped",
            "You exchanged ones and zeros; the ones add to a, and the zeros to b.",
            [
                {"    a_post =": "    x = 1 - x\n    a_post ="},
                {"    a_post =": "    a, b = b, a\n    a_post ="},
            ],
        ),
        Mistake(
            "prior ignored",
            "You returned N1 / N, the maximum-likelihood estimate; MAP uses a and b too.",
            {"(a_post - 1) / (a_post + b_post - 2)": "np.mean(x)"},
        ),
    ],
)
