import numpy as np
from scipy import special, stats


def fit_naive_bayes(X, y, alpha):
    members = np.eye(len(set(y)))[y].T
    present, absent = members @ X + alpha, members @ (1 - X) + alpha
    sizes = np.bincount(y) + alpha
    return sizes / sizes.sum(), present / (present + absent)


def nb_log_posterior(X, prior, phi):
    terms = stats.bernoulli.logpmf(X[:, None], phi)
    return special.log_softmax(terms.sum(axis=2) + np.log(prior), axis=1)


WRONG = {
    "fit_naive_bayes": [
        ("+D for +2", {"present + absent": "present + absent + (X.shape[1] - 2) * alpha"}),
        ("no smoothing", {"X + alpha": "X", "X) + alpha": "X)"}),
        ("divided by N", {"present + absent": "len(y) + 2 * alpha"}),
    ],
    "nb_log_posterior": [
        ("absent words ignored", {"terms.sum": "(terms * X[:, None]).sum"}),
        ("prior dropped", {" + np.log(prior)": ""}),
        (
            "underflow",
            {"terms.sum(axis=2)": "np.log(np.exp(terms).prod(axis=2))"},
        ),
        (None, {"np.log(prior)": "prior"}),
    ],
}
BINARY = "it matters only for counts, and the exercise has binary words"
SURVIVORS = {
    "fit_naive_bayes": {
        "without if features == 'counts':": BINARY,
        "return (prior, N_kd)": BINARY,
        "return (prior, laplace_smoothing(N_kd, y))": BINARY,
        "def fit_naive_bayes(X, y, alpha=2.0, *, features='binary', sizes=None):": "alpha is given",
        "def fit_naive_bayes(X, y, alpha=0.0, *, features='binary', sizes=None):": "alpha is given",
        "N_k = np.bincount(y)": "each row is one example here",
    },
    "nb_log_posterior": {
        "log_absent = np.log(1 - phi)": BINARY,
        "log_absent = np.log(1 - phi) if features == 'binary' else phi": BINARY,
        "log_absent = np.log(1 - phi) if features == 'binary' else np.zeros_like(prior)": BINARY,
    },
}
