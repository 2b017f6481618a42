# %% [markdown]
# # Exercises 19: Gaussians
#
# You will fit a multivariate Gaussian, evaluate it and condition it, and then estimate people's
# weights with a tape measure. The [walkthrough](../19_gaussians.ipynb) has the ideas.
#
# Fill in a function and run its cell. `check` tries it and tells you what it finds. If you are
# stuck, `hint(covariance)` gives one more hint on each call, and `solution(covariance)` shows an
# answer.

# %%
import matplotlib.pyplot as plt
import numpy as np

from tfml.datasets import load_bodies
from tfml.exercises import check, hint, progress, ready, solution
from tfml.plots import GREY, use_style

use_style()

# %% [markdown]
# ## 1. The covariance matrix
#
# $$\hat\Sigma_{de} = \frac1N \sum_n (x_{nd} - \hat\mu_d)(x_{ne} - \hat\mu_e)$$
#
# `X` is (N, D), with one example in each row. One matrix product gives every entry.


# %%
def covariance(X):
    """Return Sigma, (D, D)."""
    # Your code here.


check(covariance)

# %% [markdown]
# ## 2. The log density
#
# $$p(x; \mu, \Sigma) = \frac{1}{\sqrt{(2\pi)^D |\Sigma|}}
# \exp\Big(-\tfrac12 (x - \mu)^\top \Sigma^{-1} (x - \mu)\Big)$$
#
# `X` is (N, D), `mu` is (D,) and `Sigma` is (D, D). Return the log of $p$ for each row.


# %%
def mvn_logpdf(X, mu, Sigma):
    """Return log p(x) for each row of X, (N,)."""
    # Your code here.


check(mvn_logpdf)

# %% [markdown]
# ## 3. Conditioning
#
# $$x \mid y \sim \mathcal{N}\big(a + C B^{-1} (y - b),\ \ A - C B^{-1} C^\top\big)$$
#
# $x$ has mean `a` (P,) and covariance `A` (P, P). $y$ has mean `b` (Q,) and covariance `B` (Q, Q).
# `C` is (P, Q), and `y` is the value that was observed.


# %%
def condition_gaussian(a, b, A, B, C, y):
    """Return the mean, (P,), and the covariance, (P, P), of x given y."""
    # Your code here.


check(condition_gaussian)

# %% [markdown]
# ## Your Gaussian guesses weights
#
# It is fitted to 400 people. For each of the others, it is conditioned on their height and girths.

# %%
if ready(covariance, mvn_logpdf, condition_gaussian):
    columns = ["weight_kg", "height_cm", "chest_cm", "waist_cm", "hip_cm"]
    bodies = load_bodies()[columns].sample(frac=1, random_state=0).to_numpy()
    train, test = bodies[:400], bodies[400:]
    mu, Sigma = train.mean(axis=0), np.array(covariance(train))
    for name, matrix in ("full", Sigma), ("diagonal", np.diag(np.diag(Sigma))):
        print(f"{name} covariance: mean log density {np.mean(mvn_logpdf(test, mu, matrix)):.2f}")

    blocks = mu[:1], mu[1:], Sigma[:1, :1], Sigma[1:, 1:], Sigma[:1, 1:]
    guesses = [condition_gaussian(*blocks, person[1:]) for person in test]
    mean, std = np.ravel([g[0] for g in guesses]), np.sqrt(np.ravel([g[1] for g in guesses]))

    fig, ax = plt.subplots()
    ax.errorbar(test[:, 0], mean, yerr=2 * std, fmt="o", markersize=3, elinewidth=0.6)
    ax.axline((70, 70), slope=1, color=GREY, linestyle=":")
    ax.set(xlabel="true weight (kg)", ylabel="guess ± 2 deviations (kg)")
    ax.set_title(f"{np.mean(abs(mean - test[:, 0]) < 2 * std):.0%} of the bars hold the truth")
    plt.show()

# %% [markdown]
# ## To think about
#
# **1. Why are all the error bars equally long?**
#
# <details><summary>Answer</summary>
#
# $A - C B^{-1} C^\top$ does not contain $y$. In a Gaussian, what you observe moves the mean only.
#
# </details>
#
# **2. What does conditioning do if C is 0?**
#
# <details><summary>Answer</summary>
#
# Nothing: the result is the marginal. Jointly Gaussian variables with no covariance are
# independent.
#
# </details>
#
# **3. You have 5 examples of 10 features. Why does the density fail?**
#
# <details><summary>Answer</summary>
#
# Five centred rows span at most four directions, so $\hat\Sigma$ is singular and has no inverse.
# Add a little to its diagonal, or use fewer features.
#
# </details>

# %%
progress("19_gaussians")
