"""How far a joint table is from independence."""

import numpy as np

from tfml import probability
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.distributions import distribution
from tfml.exercises.bank.logarithms import OTHER_BASE, zero_log_zero
from tfml.exercises.declaration import Exercise

KL = "kl_divergence(joint, independent, base=base)"


def inputs(draw: Draw) -> tuple:
    return (distribution(draw, draw.count(least=2), draw.count(least=2)),)


exercise = Exercise(
    probability.mutual_information,
    inputs=inputs,
    edge_cases=[(np.array([[0.5, 0], [0, 0.5]]),)],
    hints=[
        "It is the KL divergence from the joint to the product of its marginals.",
        "p(x) has one entry for each row, so it sums along axis=1.",
        "np.outer(p_x, p_y) has the joint's shape. Leave out the cells where the joint is 0.",
    ],
    mistakes=[
        Mistake(
            "joint entropy",
            "You computed H[x, y]; mutual information is H[x] + H[y] less that.",
            {KL: "-np.sum(np.log(joint**joint))"},
        ),
        Mistake(
            "marginals on the wrong axis",
            "You exchanged the marginals; p(x) sums each row, with axis=1.",
            {"p_x, p_y =": "p_y, p_x =", KL: "np.sum(np.log((joint / independent) ** joint))"},
            error="IndexError|could not be broadcast",
        ),
        OTHER_BASE,
        zero_log_zero({KL: "np.sum(joint * np.log(joint / independent))"}),
    ],
)
