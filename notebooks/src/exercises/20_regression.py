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

# %%
import matplotlib.pyplot as plt
import numpy as np

from tfml.datasets import load_concrete
from tfml.exercises import check, hint, progress, ready, solution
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

# %%
progress("20_regression")
