"""Too many rows, or too few, for a model that keeps a whole covariance matrix."""

MAX_POINTS = 10_000


def check_size(n_points: int, name: str, advice: str, what: str = "rows") -> None:
    if n_points > MAX_POINTS:
        raise ValueError(
            f"{name} has {n_points:,} {what} and the limit is {MAX_POINTS:,}: their covariance "
            f"matrix alone would take {8 * n_points**2 / 1e9:.1f} GB. {advice}"
        )


def check_noise_can_be_fitted(N: int, noise_var: float | None) -> None:
    """One point is met exactly, and the model would claim to be certain everywhere."""
    if N == 1 and noise_var is None:
        raise ValueError(
            "X has 1 sample, which cannot show how large the noise is. Give noise_var."
        )
