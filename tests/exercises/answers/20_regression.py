import numpy as np


def polynomial_features(x, M):
    return np.vander(x, M + 1)[:, ::-1]


def ridge_fit(X, y, lambda_):
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    return Vt.T @ (s / (s**2 + len(y) * lambda_) * (U.T @ y))


def soft_threshold(z, t):
    return [value - t if value > t else value + t if value < -t else 0 for value in z]


WRONG = {
    "polynomial_features": [
        ("no constant", {"::-1": "-2::-1"}),
        ("one degree short", {"M + 1": "M"}),
        ("highest first", {"[:, ::-1]": ""}),
    ],
    "ridge_fit": [("N missing", {"len(y) * ": ""}), (None, {"s**2": "s"})],
    "soft_threshold": [
        ("hard threshold", {"value - t": "value", "value + t": "value"}),
        ("sign lost", {"value + t": "-value - t"}),
    ],
}
