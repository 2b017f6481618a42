"""What the default kernel's hyper-parameters are likely to be, before y is seen.

On few rows, the likeliest kernel often threads every point and leaves no noise. These beliefs hold
it back. Each is a Student's t on a logarithm, and its heavy tails give way to clear data.
"""

from typing import NamedTuple

import numpy as np

TAILS = 3  # The degrees of freedom.
# The typical value of each logarithm, and its widths below and above that.
OWN_LENGTH = 0.0, 0.5, 0.5  # A column's length, beside the average one.
AVERAGE_LENGTH = 2.0, 1.5, 6.0  # Beside the usual distance between rows.
HEIGHT = 1.5, 2.0, 6.0  # σ_f, beside y's deviation. A line is a small piece of a long, tall curve.
NOISE = -1.0, 1.5, 1.5  # σ², beside y's variance.


class Prior(NamedTuple):
    """Of θ: the logarithms of the D lengths, σ_f and σ². ``scales`` holds the columns' spreads."""

    scales: np.ndarray
    varies: np.ndarray
    y_var: float

    def log_density(self, theta: np.ndarray) -> tuple[float, np.ndarray]:
        """log p(θ), but for a constant, and its gradient."""
        gaps, widths = self._gaps(theta)
        log_p = -(TAILS + 1) / 2 * np.log1p((gaps / widths) ** 2 / TAILS).sum()
        pulls = -gaps / self.deviations(theta) ** 2
        own, average = pulls[:-3], pulls[-1]
        shared = self.varies * (average - own.sum()) / max(self.varies.sum(), 1)
        # A further factor of σ² moves the peak from the likeliest σ² to its mean, which is larger.
        return float(log_p + gaps[-2]), np.append(own + shared, [pulls[-3], pulls[-2] + 1])

    def deviations(self, theta: np.ndarray) -> np.ndarray:
        """Those of a Gaussian that pulls as hard at θ: for each of θ, then the average length."""
        gaps, widths = self._gaps(theta)
        return np.sqrt((TAILS * widths**2 + gaps**2) / (TAILS + 1))

    def _gaps(self, theta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        D = max(self.varies.sum(), 1)
        lengths = self.varies * (theta[:-2] - np.log(self.scales * np.sqrt(D)))
        average, log_var = lengths.sum() / D, np.log(self.y_var)
        others = theta[-2] - log_var / 2, theta[-1] - log_var, average
        beliefs = np.repeat([OWN_LENGTH, HEIGHT, NOISE, AVERAGE_LENGTH], [len(lengths), 1, 1, 1], 0)
        gaps = np.append(lengths - self.varies * average, others) - beliefs[:, 0]
        return gaps, np.where(gaps < 0, beliefs[:, 1], beliefs[:, 2])
