"""Entropy and its relatives, in nats. Pass ``base=2`` for bits. Everywhere, 0 log 0 is 0."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import rel_entr

from tfml._base.labels import in_order_of
from tfml._base.validation import check_number
from tfml.probability._tables import as_distribution, check_same_shape, weighted_logs
from tfml.probability.bayes import marginals


def entropy(p: ArrayLike, *, base: float = np.e) -> float:
    """H[p] = -Σ p log p. A joint table gives the joint entropy."""
    p = as_distribution(p, "p").ravel()
    return _in_base(-weighted_logs(p, p), base)


def cross_entropy(p: ArrayLike, q: ArrayLike, *, base: float = np.e) -> float:
    """H[p, q] = -Σ p log q. It is infinite if q rules out something that p allows."""
    return _in_base(-weighted_logs(*_two_distributions(p, q)), base)


def kl_divergence(p: ArrayLike, q: ArrayLike, *, base: float = np.e) -> float:
    """KL(p ‖ q) = Σ p log(p / q). It is infinite if q rules out something that p allows."""
    return _in_base(rel_entr(*_two_distributions(p, q)).sum(), base)


def mutual_information(joint: ArrayLike, *, base: float = np.e) -> float:
    """I[x; y] = KL(p(x, y) ‖ p(x) p(y)), for a 2-D table of p(x, y)."""
    return kl_divergence(joint, np.outer(*marginals(joint)), base=base)


def _two_distributions(p: ArrayLike, q: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    p, q = as_distribution(p, "p"), as_distribution(in_order_of(p, q, "p and q"), "q")
    check_same_shape(p, q, "p and q")
    return p.ravel(), q.ravel()


def _in_base(nats: float, base: float) -> float:
    # None of these quantities is negative, but rounding can leave -1e-17 or -0.
    return float(max(0.0, nats) / np.log(check_number("base", base, low=1, above_low=True)))
