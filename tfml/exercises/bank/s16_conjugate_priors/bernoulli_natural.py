"""The coin as an exponential family."""

from tfml import probability
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    return (float(draw.numbers(low=0.05, high=0.95)),)


exercise = Exercise(
    probability.bernoulli_natural,
    inputs=inputs,
    hints=[
        "Take the log of mu**x * (1 - mu)**(1 - x), and collect the terms in x.",
        "What multiplies x is eta. What is left over is minus a(eta).",
        "eta = log(mu / (1 - mu)), and a = -log(1 - mu).",
    ],
    mistakes=[
        Mistake(
            "log for logit",
            "You took log(mu); x also multiplies -log(1 - mu), so eta is the log of the odds.",
            [{"mu / (1 - mu)": "mu"}, {"mu / (1 - mu)": "mu", "np.exp(eta)": "mu / (1 - mu)"}],
        ),
        Mistake(
            "log-normaliser's sign",
            "Your a has the wrong sign; the density subtracts it, so a = -log(1 - mu).",
            {"= np.log1p": "= -np.log1p"},
        ),
        Mistake(
            "pair swapped",
            "You returned (a, eta); the order is (eta, a).",
            {"(eta), float(log_normalizer)": "(log_normalizer), float(eta)"},
        ),
    ],
)
