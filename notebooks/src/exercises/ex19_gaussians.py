# %% [markdown]
# # Exercises 19: Gaussians
#
# You will fit a multivariate Gaussian, evaluate it and condition it, and then estimate people's
# weights with a tape measure. The [walkthrough](../19_gaussians.ipynb) has the ideas.
#
# Fill in a function and run its cell. `check` tries it and tells you what it finds. If you are
# stuck, `hint(covariance)` gives one more hint on each call, and `solution(covariance)` shows an
# answer.
#
# Real data comes in many forms, so `check` may also give you arrays of integers, or numbers that
# are very large or very small. Take care that no result is cut to a whole number, or swayed by a
# small constant that you add.

# %%
import matplotlib.pyplot as plt
import numpy as np

from tfml.datasets import load_bodies
from tfml.exercises import check, check_task, hint, progress, ready, solution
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
# `C` is (P, Q), and `y` is the value that was observed. Return two NumPy arrays.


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

# %% [markdown]
# ## Find the bug
#
# The three tasks from here on are for practice, and earn no marks. In the first, mend the function
# and run its cell again, until `check_task` passes it.
#
# To draw from $\mathcal{N}(\mu, \Sigma)$, take a vector $z$ of independent standard normal numbers,
# and form $x = \mu + Lz$. Here $L$ is the Cholesky factor, for which $L L^\top = \Sigma$. Both
# features below should have the variance 1, and neither has.


# %%
def correlate(Z, mu, Sigma):
    """Return X, (N, D), with mu + L z for each row z of Z."""
    L = np.linalg.cholesky(Sigma)
    return mu + Z @ L


white_noise = np.random.default_rng(0).normal(size=(10_000, 2))
drawn = correlate(white_noise, np.zeros(2), np.array([[1, 0.9], [0.9, 1]]))
print("Variances:", drawn.var(axis=0).round(2))
check_task(correlate)

# %% [markdown]
# <details><summary>Hint</summary>
#
# In the formula, $z$ is a column. In `Z`, it is a row. What is the transpose of $Lz$?
#
# </details>
#
# <details><summary>The bug</summary>
#
# As a row, $Lz$ is $z^\top L^\top$. The faulty line gives samples with the covariance $L^\top L$,
# which is another matrix. $L$ is square, so the shapes raise no error, and a test with a diagonal
# $\Sigma$ would pass.
#
# ```diff
# -    return mu + Z @ L
# +    return mu + Z @ L.T
# ```
#
# </details>

# %% [markdown]
# ## Derive it
#
# Two thermometers give the readings $x$ and $y$. Each is right on average. Their errors have the
# variances $\sigma_x^2$ and $\sigma_y^2$, and the covariance $c$. You will report the blend
# $wx + (1 - w)y$. Write down its variance, and find the $w$ at which that is lowest.
#
# Work it out on paper, and then type your formula. `check_task` finds the same number in another
# way, and compares.


# %%
def best_blend(var_x, var_y, cov):
    """Return the w with the lowest variance, one number."""
    # Your formula here.


check_task(best_blend)

# %% [markdown]
# <details><summary>The derivation</summary>
#
# The variance is $w^2 \sigma_x^2 + 2w(1 - w)c + (1 - w)^2 \sigma_y^2$. Half of its slope is
# $w \sigma_x^2 + (1 - 2w)c - (1 - w)\sigma_y^2$, which is zero at
#
# $$w = \frac{\sigma_y^2 - c}{\sigma_x^2 + \sigma_y^2 - 2c}$$
#
# With $c = 0$, each reading's weight is in proportion to the other's variance. So you trust the
# better thermometer more, but even the worse one helps.
#
# ```python
# def best_blend(var_x, var_y, cov):
#     return (var_y - cov) / (var_x + var_y - 2 * cov)
# ```
#
# </details>

# %% [markdown]
# ## Which method, and why?
#
# A van takes 400 parcels from unrelated senders. Their weights have a mean of 2 kg and a standard
# deviation of 2 kg: most are light, and a few reach 15 kg. You need the chance that the load is
# over 880 kg. How should you model the load?
#
# - **A.** As a Gaussian with a mean of 800 kg and a standard deviation of 40 kg.
# - **B.** As a Gaussian with a mean of 800 kg and a standard deviation of 800 kg.
# - **C.** Not as a Gaussian, because the parcels' weights are lopsided.
#
# Choose one, and give your reason in a sentence. Say what is wrong with the others, too.
#
# <details><summary>If you chose A</summary>
#
# **This is the best choice.** The variances of independent weights add, which gives 400 × 2² = 40².
# By the central limit theorem, the sum is nearly Gaussian although one parcel is not. The limit is
# two standard deviations up, so the chance is between 2% and 3%.
#
# </details>
#
# <details><summary>If you chose B</summary>
#
# **There is a better choice.** This adds the standard deviations, which is right only if all the
# parcels are heavy or light together. Independent parcels mostly cancel each other out.
#
# </details>
#
# <details><summary>If you chose C</summary>
#
# **There is a better choice.** That would be a sound objection for three parcels, or for a
# one-in-a-million overload. But a sum of 400 independent weights with a finite variance has lost
# nearly all of the lopsidedness.
#
# </details>

# %%
progress("19_gaussians")
