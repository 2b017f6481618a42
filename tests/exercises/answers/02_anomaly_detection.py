import math
import statistics

import numpy as np


def estimate_gaussian(X):
    columns = X.T.tolist()
    return [statistics.fmean(c) for c in columns], [statistics.pvariance(c) for c in columns]


def log_density(X, mu, var):
    result = []
    for x in X:
        total = 0.0
        for j, sigma in enumerate(np.sqrt(var)):
            total -= math.log(math.sqrt(math.tau) * sigma) + ((x[j] - mu[j]) / sigma) ** 2 / 2
        result.append(total)
    return result


def select_threshold(y_val, p_val):
    """A search in 1,000 steps, as the course has it, keeping the last of the best epsilons."""
    scored = []
    for epsilon in np.linspace(min(p_val), max(p_val), 1000, endpoint=False):
        alarms = p_val < epsilon
        caught = np.count_nonzero(y_val[alarms])
        if caught:
            precision, recall = caught / np.count_nonzero(alarms), caught / y_val.sum()
            scored.append((2 / (1 / precision + 1 / recall), epsilon))
    F1, epsilon = max(scored, default=(0, 0))
    return epsilon, F1


WRONG = {
    "estimate_gaussian": [
        ("m - 1", {"pvariance": "variance"}),
        ("deviation for variance", {"pvariance": "pstdev"}),
        ("wrong axis", {"X.T": "X"}),
        (
            "pair swapped",
            {
                "[statistics.pvariance": "[ statistics.fmean",
                "[statistics.fmean": "[statistics.pvariance",
            },
        ),
        ("median", {"fmean": "median"}),
        (None, {"fmean": "mode"}),
    ],
    "log_density": [
        ("variance used as sigma", {"np.sqrt(var)": "var"}),
        ("no constant", {"math.sqrt(math.tau) * ": ""}),
        (
            "densities added",
            {
                "-= math": "+= 1 / np.exp(math",
                "** 2 / 2": "** 2 / 2)",
                "(total)": "(np.log(total))",
            },
        ),
        ("log after underflow", {"(total)": "(math.log(math.exp(total)))"}),
        (None, {"** 2 / 2": "** 2 / 3"}),
    ],
    "select_threshold": [
        ("flags high p", {"p_val < epsilon": "p_val > epsilon"}),
        ("accuracy", {"2 / (1 / precision + 1 / recall)": "np.mean(alarms == y_val)"}),
        ("returns last", {"F1, epsilon = max": "F1, _ = max"}),
        ("pair swapped", {"return epsilon, F1": "return F1, epsilon"}),
        (None, {"2 / (1 / precision + 1 / recall)": "precision * recall"}),
    ],
}
NEVER_FULL = "the exercise has no full covariance"
SURVIVORS = {
    "estimate_gaussian": dict.fromkeys(["without if full:", "return (mu, X)"], NEVER_FULL),
    "log_density": {
        "if var.ndim != 2:": "mvn_logpdf takes plain variances too",
        "if var.ndim == 1:": "mvn_logpdf takes plain variances too",
        "without if var.ndim == 2:": NEVER_FULL,
        "if var.ndim == 3:": NEVER_FULL,
        "if mu.ndim == 2:": NEVER_FULL,
        "return X": NEVER_FULL,
        "return mvn_logpdf(var, mu, var)": NEVER_FULL,
        "return mvn_logpdf(X, X, var)": NEVER_FULL,
        "return mvn_logpdf(X, mu, mu)": NEVER_FULL,
    },
    "select_threshold": {
        "return (epsilons[best], float(f1[best]))": "the same number, as a NumPy float",
        "return (float(epsilons[best]), f1[best])": "the same number, as a NumPy float",
    },
}
