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
SURVIVORS = {
    "select_threshold": {
        "for epsilon in p_val:": "the same values, in another order",
        "best_epsilon, best_f1 = (1.0, 0.0)": "always replaced",
        "best_epsilon, best_f1 = (-1.0, 0.0)": "always replaced",
        "best_epsilon, best_f1 = (0.0, -1.0)": "always replaced",
        "if f1 >= best_f1:": "another epsilon with the same F1",
    }
}
