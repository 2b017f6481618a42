"""What a run of training is given, and what it gives back."""

from collections.abc import Sequence
from typing import NamedTuple

from tfml.recommend.collaborative.factors import Factors


class Settings(NamedTuple):
    """``CollaborativeFilter``'s parameters, checked. None stands for "auto"."""

    n_components: int
    lambda_: float | None
    shrinkage: float | None
    use_popularity: bool
    learning_rate: float
    max_iter: int | None
    n_axes: int = 0
    use_doubt: bool = False


class Training(NamedTuple):
    factors: Factors
    costs: list[float]
    trials: Sequence[tuple[float, float]] = ()  # Each λ that was tried, and its held-out loss.
