# %% [markdown]
# # Exercises 20: regression
#
# You will write polynomial features, ridge regression and the LASSO's step. Then you will tame an
# overfitted curve, and find what makes concrete strong. The [walkthrough](../20_regression.ipynb)
# has the ideas.
#
# Fill in a function and run its cell. `check` tries it and tells you what it finds. If you are
# stuck, `hint(polynomial_features)` gives one more hint on each call, and
# `solution(polynomial_features)` shows an answer.
#
# Real data comes in many forms, so `check` may also give you arrays of integers, or numbers that
# are very large or very small. Take care that no result is cut to a whole number, or swayed by a
# small constant that you add.

# %%
import matplotlib.pyplot as plt
import numpy as np

from tfml.datasets import load_concrete
from tfml.exercises import check, check_task, hint, progress, ready, solution
from tfml.plots import use_style

use_style()

# %% [markdown]
# ## 1. Polynomial features
#
# $$\phi(x) = (1,\ x,\ x^2,\ \dots,\ x^M)$$
#
# `x` is (N,). Return one row $\phi(x_n)$ for each value.


# %%
def polynomial_features(x, M):
    """Return Phi, (N, M + 1)."""
    # Your code here.


check(polynomial_features)

# %% [markdown]
# ## 2. Ridge regression
#
# $$E(w) = \frac1N \lVert Xw - y \rVert^2 + \lambda \lVert w \rVert^2$$
#
# `X` is (N, D) and `y` is (N,). Return the $w$ that minimises $E$. Add no intercept, and penalise
# every weight.


# %%
def ridge_fit(X, y, lambda_):
    """Return w, (D,)."""
    # Your code here.


check(ridge_fit)

# %% [markdown]
# ## 3. The soft threshold
#
# $$S(z, t) = \mathrm{sign}(z) \max(|z| - t,\ 0)$$
#
# This is the $w$ that minimises $\tfrac12 (w - z)^2 + t |w|$. `z` is an array, and `t` is one
# number that is not negative.


# %%
def soft_threshold(z, t):
    """Return an array with the shape of z."""
    # Your code here.


check(soft_threshold)

# %% [markdown]
# ## Your ridge tames a polynomial
#
# Ten weights, twelve noisy points and three penalties.

# %%
if ready(polynomial_features, ridge_fit):
    x, grid = np.linspace(0, 1, 12), np.linspace(0, 1, 200)
    t = np.sin(2 * np.pi * x) + np.random.default_rng(2).normal(0, 0.3, len(x))

    fig, axes = plt.subplots(1, 3, figsize=(9, 2.8), sharey=True)
    for ax, lambda_ in zip(axes, [1e-14, 1e-5, 0.1], strict=True):
        w = ridge_fit(np.array(polynomial_features(x, 9)), t, lambda_)
        ax.plot(grid, np.array(polynomial_features(grid, 9)) @ w, label="fit")
        ax.plot(grid, np.sin(2 * np.pi * grid), "--", label="truth")
        ax.plot(x, t, ".", color="black")
        ax.set(xlabel="x", ylim=(-2, 2), title=f"λ = {lambda_:g}")
    axes[0].set_ylabel("t")
    axes[2].legend()
    plt.show()

# %% [markdown]
# ## Your threshold runs the LASSO
#
# Take a gradient step on the squared error, soft-threshold the weights, and repeat.

# %%
if ready(soft_threshold):
    concrete = load_concrete()
    concrete["age"] = np.log(concrete["age"])
    y = concrete.pop("compressive_strength").to_numpy()
    Z = ((concrete - concrete.mean()) / concrete.std(ddof=0)).to_numpy()

    step = 0.2
    for lambda_ in 13, 10, 4, 0.1:
        w = np.zeros(8)
        for _ in range(1000):
            gradient = 2 * Z.T @ (Z @ w - (y - y.mean())) / len(y)
            w = np.array(soft_threshold(w - step * gradient, step * lambda_))
        print(f"λ = {lambda_:>3} keeps", ", ".join(concrete.columns[w != 0]))

# %% [markdown]
# ## To think about
#
# **1. Can raising M ever raise the training error of least squares?**
#
# <details><summary>Answer</summary>
#
# No. The larger model can set its new weight to 0. That is why training error cannot choose M.
#
# </details>
#
# **2. You change one feature from metres to millimetres. Do the predictions change?**
#
# <details><summary>Answer</summary>
#
# Not for least squares, whose weight just shrinks a thousandfold. For ridge and the LASSO they do,
# because that small weight now escapes the penalty. So standardise first.
#
# </details>
#
# **3. You copy every row of X and y. Does the ridge solution change?**
#
# <details><summary>Answer</summary>
#
# No, the $1/N$ keeps the loss the same. The MAP estimate would change, since its
# $\lambda = \sigma^2 / (N s^2)$ halves.
#
# </details>

# %% [markdown]
# ## Find the bug
#
# The three tasks from here on are for practice, and earn no marks. In the first, mend the function
# and run its cell again, until `check_task` passes it.
#
# Cross-validation deals the points into K folds, and predicts each fold from a fit to the other
# folds. The data below is a straight line plus noise, so a polynomial of degree 9 should do worse
# than one of degree 1. It seems to do better.


# %%
def cross_validate(x, y, M, K):
    """Return the mean squared error of a polynomial of degree M on the held-out points."""
    folds, errors = np.arange(len(x)) % K, np.zeros(len(x))
    for k in range(K):
        held, kept = folds == k, folds != K
        curve = np.polyfit(x[kept], y[kept], M)
        errors[held] = np.polyval(curve, x[held]) - y[held]
    return np.mean(errors**2)


line_x = np.linspace(-1, 1, 30)
line_y = line_x + np.random.default_rng(0).normal(0, 0.3, 30)
for degree in 1, 9:
    print(f"Degree {degree}: {cross_validate(line_x, line_y, degree, 2):.3f}")
check_task(cross_validate)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Print `held.sum()` and `kept.sum()`. What should they add up to?
#
# </details>
#
# <details><summary>The bug</summary>
#
# `K` is the number of folds, and `k` is the current one. No fold has the number `K`, so every point
# is kept. The held-out points are in the fit, and the result is a training error, which always
# favours the more flexible model.
#
# ```diff
# -        held, kept = folds == k, folds != K
# +        held, kept = folds == k, folds != k
# ```
#
# </details>

# %% [markdown]
# ## Derive it
#
# The LASSO sets weights to exactly 0, which ridge regression does not. With one feature, its cost
# is
#
# $$E(w) = \frac1N \sum_n (w x_n - y_n)^2 + \lambda |w|$$
#
# Find the smallest $\lambda$ for which $w = 0$ is best. Compare the slope of the squared error at
# $w = 0$ with the slope of the penalty on either side of 0.
#
# Work it out on paper, and then type your formula. `check_task` finds the same number in another
# way, and compares.


# %%
def lambda_that_drops(x, y):
    """Return the smallest lambda for which the best w is 0."""
    # Your formula here.


check_task(lambda_that_drops)

# %% [markdown]
# <details><summary>The derivation</summary>
#
# At $w = 0$, the squared error has the slope $g = -\frac2N \sum_n x_n y_n$. A small step downhill
# saves $|g|$ for each unit of $w$, and the penalty charges $\lambda$ for it. Longer steps save less
# for each unit. So no step pays once $\lambda$ reaches
#
# $$\frac2N \left|\sum_n x_n y_n\right|$$
#
# Ridge's penalty $\lambda w^2$ is flat at 0, so there a small enough step always pays, unless $g$
# is 0.
#
# ```python
# def lambda_that_drops(x, y):
#     return 2 * abs(np.mean(x * y))
# ```
#
# </details>

# %% [markdown]
# ## Which method, and why?
#
# A brewery has 400 sensor readings for each of 150 batches, and wants to predict bitterness. It
# believes that only a handful of the sensors matter, and would like to stop paying for the others.
# Which regression should it fit?
#
# - **A.** Least squares.
# - **B.** Ridge regression, on standardised readings.
# - **C.** The LASSO, on standardised readings.
#
# Choose one, and give your reason in a sentence. Say what is wrong with the others, too.
#
# <details><summary>If you chose A</summary>
#
# **There is a better choice.** With more weights than batches, endlessly many solutions fit the
# data exactly, noise and all. A training error of 0 would say nothing about the next batch.
#
# </details>
#
# <details><summary>If you chose B</summary>
#
# **There is a better choice.** It tames the overfitting, and is often best when many features each
# matter a little. But it leaves all 400 weights in use, so no sensor can go.
#
# </details>
#
# <details><summary>If you chose C</summary>
#
# **This is the best choice.** It sets most weights to exactly 0. Choose λ by cross-validation. Of
# two sensors that say nearly the same thing it may keep either, so a dropped sensor need not be an
# irrelevant one.
#
# </details>

# %%
progress("20_regression")
