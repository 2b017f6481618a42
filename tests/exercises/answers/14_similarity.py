import math
import statistics


def minkowski(x, y, q):
    total = 0
    for a, b in zip(x, y, strict=True):
        total += abs(a - b) ** q
    return total ** (1 / q)


def scale(X_train, X, method):
    scaled = X.astype(float)
    for j, column in enumerate(X_train.T.tolist()):
        shift, spread = {
            "min-max": (min(column), max(column) - min(column)),
            "z-score": (statistics.fmean(column), statistics.pstdev(column)),
            "max": (0, max(map(abs, column))),
        }[method]
        scaled[:, j] = (X[:, j] - shift) / spread
    return scaled


def edge_length(fraction, D):
    return math.exp(math.log(fraction) / D)


WRONG = {
    "minkowski": [
        ("no absolute value", {"abs": ""}),
        ("no root", {" ** (1 / q)": ""}),
        ("always square root", {"1 / q": "1 / 2"}),
        (None, {"a - b": "a + b"}),
    ],
    "scale": [
        ("fitted on X", {"X_train.T": "X.T"}),
        ("variance for deviation", {"pstdev": "pvariance"}),
        ("N - 1", {"pstdev": "stdev"}),
        ("signed maximum", {"map(abs, column)": "column"}),
        (None, {"fmean": "median"}),
    ],
}
FINITE, VARIES = "the sheet's q is finite", "no column of the sheet's X_train is constant"
SURVIVORS = {
    "minkowski": {
        "without if q == np.inf:": FINITE,
        "return gaps": FINITE,
        "return np.max(gaps)": FINITE,
        "return np.min(gaps, axis=-1)": FINITE,
        **{f"return np.max(gaps, axis={axis})": FINITE for axis in ("1", "-2", "-0")},
        "return np.sum(gaps ** q) ** (1 / q)": "a point has only one axis",
        "return np.sum(gaps ** q, axis=-0) ** (1 / q)": "a point has only one axis",
    },
    "scale": {
        "without spread[spread == 0] = 1": VARIES,
        "spread[spread == 0] = 2": VARIES,
        "spread[spread == 0] = 0": VARIES,
        "spread[spread == 1] = 1": VARIES,
        "spread[spread == -1] = 1": VARIES,
        "return scaled": "the sheet never asks for the statistics",
    },
}
