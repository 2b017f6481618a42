"""The marginal likelihood of a sequence of throws."""

import numpy as np

from tfml import probability
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.logarithms import LOG_OF_ZERO
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    a, b = draw.numbers(2, low=0.5, high=6).tolist()
    return draw.flags(draw.count(), chance=draw.choice([0.2, 0.5, 0.8])), a, b


exercise = Exercise(
    probability.beta_log_evidence,
    inputs=inputs,
    edge_cases=[(np.arange(1200) % 2, 2.0, 3.0)],
    hints=[
        "p(x) is the posterior's normaliser divided by the prior's.",
        "scipy.special.betaln(a, b) is log B(a, b), and the log of a ratio is a difference.",
    ],
    mistakes=[
        Mistake(
            "prior normaliser missing",
            "You left out the prior's normaliser; subtract log B(a, b).",
            {" - betaln(a, b)": ""},
        ),
        Mistake(
            "binomial coefficient added",
            "You counted every order of the throws; x is one sequence, so there is no N choose N1.",
            {"betaln(a, b)": "betaln(a, b) - betaln(N1 + 1, N0 + 1) - np.log(len(x) + 1)"},
        ),
        Mistake(
            "counts swapped",
            "You exchanged ones and zeros; the ones add to a, and the zeros to b.",
            {"N1, N0 =": "N0, N1 ="},
        ),
        Mistake(
            "no log",
            "You returned p(x) itself; this function returns its log.",
            {"return ": "return np.exp(", "betaln(a, b)": "betaln(a, b))"},
        ),
        Mistake(
            "log after underflow",
            "B(a, b) rounded to 0 before you took its log; use betaln, or add logs.",
            {"betaln(a + N1, b + N0)": "np.log(np.exp(betaln(a + N1, b + N0)))"},
            error=f"{LOG_OF_ZERO}|math range error",
        ),
    ],
)
