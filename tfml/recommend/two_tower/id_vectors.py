"""Each id's own vector e: how hard it is held back, and what it would be for a newcomer."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from tfml.recommend.two_tower.lecture import predict_from_vectors, unit_vectors

# Chosen on validation rows. The square root of the cost has another meaning for each kind.
STRENGTH = {"ratings": 0.95, "binary": 0.5, "likes": 0.3}


def restraint(votes: np.ndarray, usual_votes: float, kind: str) -> np.ndarray:
    """The λ of the penalty (λ / 2) ‖e‖², in units of the output's scale times √(mean cost).

    Errors of size σ on n ratings can, by chance alone, pull on a vector with a force of about σ√n.
    A λ of that size keeps noise out, and it falls as the errors do. So it needs no search.
    The vectors that it meets are pulled too, which is why their ``usual_votes`` count as well.
    """
    return STRENGTH[kind] * (np.sqrt(votes) + np.sqrt(usual_votes))


def fold_in(
    v: np.ndarray,
    length: int,
    V_m: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    lambda_: float,
    output: dict[str, float],
    binary: bool,
) -> np.ndarray:
    """A newcomer's v, once its last ``length`` numbers have learned from their ratings y of V_m.

    It minimises the cost of training, with the towers and the items' vectors held still.
    """
    from_features, V_m = v[:-length].astype(float), V_m.astype(float)
    unit = 1 if binary else output["scale"] ** 2  # So that the search stops alike on any scale.

    def cost_and_gradient(e: np.ndarray) -> tuple[float, np.ndarray]:
        v_u = unit_vectors.unchecked(np.append(from_features, e))
        z = predict_from_vectors.unchecked(v_u, V_m, **output)
        losses = np.logaddexp(0, z) - y * z if binary else (z - y) ** 2 / 2
        pull = output["scale"] * (weights * ((expit(z) if binary else z) - y)) @ V_m
        sideways = (pull - (pull @ v_u) * v_u) / np.sqrt(1 + e @ e)  # v_u keeps its length.
        J = weights @ losses + lambda_ * (e @ e) / 2
        return J / unit, (sideways[-length:] + lambda_ * e) / unit

    e = minimize(cost_and_gradient, np.zeros(length), jac=True, method="BFGS").x
    return unit_vectors.unchecked(np.append(from_features, e)).astype(np.float32)
