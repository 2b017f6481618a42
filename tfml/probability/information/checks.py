"""Checks of the arguments and the results of the measures of information."""

from typing import Any

from tfml._base.checked import number
from tfml._base.labels import in_order_of
from tfml.probability.rules.checks import as_distribution, check_same_shape

log_base = number(low=1, above_low=True)


def two_distributions(p: Any, q: Any) -> dict[str, Any]:
    p, q = as_distribution(p, "p"), as_distribution(in_order_of(p, q, "p and q"), "q")
    check_same_shape(p, q, "p and q")
    return {"p": p, "q": q}


def not_negative(value: float) -> float:
    """None of these quantities is negative, but rounding can leave -1e-17 or -0."""
    return float(max(0.0, value))
