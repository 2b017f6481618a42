"""The cost of believing q when p is true."""

import numpy as np

from tfml import probability
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.distributions import distribution
from tfml.exercises.bank.logarithms import OTHER_BASE, zero_log_zero
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    K = draw.count(least=2)
    return distribution(draw, K), distribution(draw, K)


def finite_where_infinite(got: float, p: np.ndarray, q: np.ndarray) -> bool:
    right = probability.kl_divergence(p, q)
    return bool(np.isfinite(got) if right == np.inf else np.isclose(got, right, 1e-4, 1e-5))


exercise = Exercise(
    probability.kl_divergence,
    inputs=inputs,
    edge_cases=[
        (np.array([1.0, 0]), np.array([0.5, 0.5])),
        (np.array([0.5, 0.5]), np.array([1.0, 0])),
        (np.array([0.5, 0.5, 0]), np.array([0.2, 0.8, 0])),
    ],
    hints=[
        "The weights come from p, the first argument: the sum of p * log(p / q).",
        "Leave out the outcomes with p == 0. If q is 0 for one that remains, return np.inf.",
    ],
    mistakes=[
        Mistake(
            "reversed",
            "You computed KL(q || p); the weights come from the first argument, p.",
            {"    p, q = p[": "    p, q = q, p\n    p, q = p["},
        ),
        Mistake(
            "cross-entropy",
            "You computed the cross-entropy; KL is that less the entropy of p.",
            {"np.log(p) - ": "-"},
        ),
        Mistake(
            "symmetrised",
            "You combined both directions; KL goes one way only.",
            [{"(p * log": "((p - q) * log"}, {"(p * log": "((p - q) / 2 * log"}],
        ),
        Mistake(
            "sign",
            "Your KL is negative; the ratio inside the log is p / q.",
            {"np.log(p) - np.log(q)": "np.log(q) - np.log(p)"},
        ),
        OTHER_BASE,
        zero_log_zero({"p[p > 0], q[p > 0]": "p, q"}),
        Mistake(
            "infinity avoided",
            "You gave a finite number where q rules out what p allows; the answer is np.inf.",
            {"q[p > 0]": "np.maximum(q[p > 0], 1e-12)"},
            recognise=finite_where_infinite,
        ),
    ],
)
