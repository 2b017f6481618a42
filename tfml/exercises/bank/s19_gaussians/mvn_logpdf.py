"""The log density of a multivariate Gaussian."""

from tfml import probability
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.distributions import covariance_matrix
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    D = draw.count()
    return draw.numbers(draw.count(), D), draw.numbers(D), covariance_matrix(draw, D)


exercise = Exercise(
    probability.mvn_logpdf,
    inputs=inputs,
    hints=[
        "Take the log on paper first. Three terms remain, and each has a factor of -1/2.",
        "For one row, the squared distance is (x - mu) @ np.linalg.inv(Sigma) @ (x - mu).",
        "The other two terms are the log of Sigma's determinant, and D * log(2 pi).",
    ],
    mistakes=[
        Mistake(
            "no inverse",
            "You multiplied by Sigma; the distance uses its inverse.",
            {"np.linalg.inv(L)": "L.T"},
        ),
        Mistake(
            "diagonal only",
            "You used only the variances on Sigma's diagonal; the covariances matter too.",
            {"    gaps =": "    Sigma = np.diag(np.diag(Sigma))\n    gaps ="},
        ),
        Mistake(
            "half missing on the determinant",
            "The density divides by the root of the determinant, so its log is halved too.",
            {"+ log_det": "+ 2 * log_det"},
        ),
        Mistake(
            "D missing",
            "You counted log(2 pi) once; there is one for each of the D dimensions.",
            {"len(mu) * ": ""},
        ),
        Mistake(
            "no log",
            "You returned p(x) itself; this function returns its log.",
            {"return -(": "return np.exp(-(", ") / 2": ") / 2)"},
        ),
    ],
)
