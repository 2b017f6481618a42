"""Questions on Gaussians and regression. The library computes each answer."""

import numpy as np

from tfml import probability, regression
from tfml.exercises.exams.question import Part, Question, added, whole


def conditioning(rng: np.random.Generator) -> Question:
    (a, b, y), (A, B), C = whole(rng, 1, 9, 3), whole(rng, 4, 9, 2), int(rng.choice([-3, -2, 2, 3]))
    mu, Sigma = probability.condition_gaussian([a], [b], [[A]], [[B]], [[C]], [y])
    mean = Part(
        f"the mean of x given y = {y}",
        mu.item(),
        "a + C (y - b) / B",
        f"{a} + ({C}) * ({y} - {b}) / {B}",
        {
            "You used y itself, not the surprise y - b.": a + C * y / B,
            "You divided by the variance of x; it is that of y.": a + C * (y - b) / A,
            "You gave the marginal mean.": a,
        },
    )
    variance = Part(
        f"the variance of x given y = {y}",
        Sigma.item(),
        "A - C**2 / B",
        f"{A} - ({C})**2 / {B}",
        {
            "You added; an observation shrinks the variance.": A + C**2 / B,
            "You gave the marginal variance.": A,
        },
    )
    text = f"(x, y) is Gaussian, with mean ({a}, {b}) and covariance [[{A}, {C}], [{C}, {B}]]."
    return Question("Gaussians", text, (mean, variance))


def penalties(rng: np.random.Generator) -> Question:
    x, y, (lambda_, noise_var, prior_var) = (
        sorted(whole(rng, 1, 3, 3)),
        whole(rng, 2, 9, 3),
        whole(rng, 1, 4, 3),
    )
    X, xy, xx = np.c_[x], int(np.dot(x, y)), int(np.dot(x, x))
    no_n = "You left out the N that comes from the 1/N in the loss."
    plain = Part(
        "w by least squares",
        regression.least_squares(X, y).item(),
        "sum(x y) / sum(x**2)",
        f"({added(np.multiply(x, y))}) / ({added(np.square(x))})",
    )
    ridge = Part(
        f"w by ridge regression with lambda = {lambda_}",
        regression.ridge_fit(X, y, lambda_).item(),
        "sum(x y) / (sum(x**2) + N lambda)",
        f"{xy} / ({xx} + 3 * {lambda_})",
        {no_n: xy / (xx + lambda_)},
        (f"a * {xx} / ({xx} + 3 * {lambda_})",),
    )
    lasso = Part(
        f"w by the LASSO with lambda = {lambda_}",
        regression.lasso_fit(X, y, lambda_).item(),
        "(sum(x y) - N lambda / 2) / sum(x**2), as that is above 0",
        f"({xy} - 3 * {lambda_} / 2) / {xx}",
        {
            no_n: (xy - lambda_ / 2) / xx,
            "You lost the 2 from the slope of the squared error.": (xy - 3 * lambda_) / xx,
        },
        (f"a - 3 * {lambda_} / (2 * {xx})",),
    )
    posterior = regression.BayesianLinearRegression(0, prior_var, noise_var, fit_intercept=False)
    mode = Part(
        f"the MAP w, with the prior N(0, {prior_var}) and a noise variance of {noise_var}",
        posterior.fit(X, y).coef_.item(),
        "ridge, with N lambda = noise variance / prior variance",
        f"{xy} / ({xx} + {noise_var} / {prior_var})",
        {"You took that ratio for lambda; it is N lambda.": xy / (xx + 3 * noise_var / prior_var)},
        (f"a * {xx} / ({xx} + {noise_var} / {prior_var})",),
    )
    text = (
        f"Fit y = w x, with no intercept, to x = {x} and y = {y}.\n"
        "The loss is the mean squared error, plus any penalty."
    )
    return Question("Regression", text, (plain, ridge, lasso, mode))


def gaussian_process(rng: np.random.Generator) -> Question:
    (ell, sigma_f), (x_new, noise_var, y) = whole(rng, 2, 3, 2), whole(rng, 1, 4, 3)
    kernel = regression.SquaredExponential(ell, sigma_f)
    k, prior_var = kernel([0], [x_new]).item(), sigma_f**2
    mu, var = (
        value.item() for value in regression.gp_predict(kernel, [0], [y], [x_new], noise_var)
    )
    C, B = f"{prior_var} * exp(-{x_new**2} / {2 * ell**2})", f"({prior_var} + {noise_var})"
    covariance = Part(
        f"k(0, {x_new})",
        k,
        "sigma_f**2 exp(-(x - x')**2 / (2 ell**2))",
        C,
        {
            "You left out the 2 in the exponent.": k**2 / prior_var,
            "You did not square sigma_f.": k / sigma_f,
        },
    )
    mean = Part(
        f"the predictive mean at x = {x_new}",
        mu,
        "C y / B",
        f"{C} * {y} / {B}",
        {"You left the noise out of B.": k * y / prior_var},
        (f"a * {y} / {B}",),
    )
    variance = Part(
        f"the variance of a new, noisy observation at x = {x_new}",
        var,
        "A - C**2 / B",
        f"{B} - ({C})**2 / {B}",
        {"You left the new observation's noise out of A.": var - noise_var},
        (f"{B} - a^2 / {B}", f"{B} - a * b / {y}"),
    )
    text = (
        f"A GP has mean 0 and a squared-exponential kernel: ell = {ell}, sigma_f = {sigma_f}.\n"
        f"The noise variance is {noise_var}. You observe y = {y} at x = 0."
    )
    return Question("Gaussian processes", text, (covariance, mean, variance))
