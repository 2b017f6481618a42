# %% [markdown]
# # Gaussians
#
# You know someone's height. What can you say about their weight, and how sure can you be?
#
# By the end you can read a covariance matrix as an ellipse, sample from a Gaussian, fit one to
# data, and condition it on what you know. Conditioning is all that
# [Gaussian processes](21_gaussian_processes.ipynb) will need.

# %%
import matplotlib.pyplot as plt
import numpy as np

from tfml.datasets import load_bodies
from tfml.exercises import show_source
from tfml.plots import COLORS, slider, use_style
from tfml.plots.probability import draw_ellipses
from tfml.probability import (
    MultivariateNormal,
    condition_gaussian,
    covariance,
    mvn_logpdf,
    mvn_sample,
)

use_style()
np.set_printoptions(precision=3, suppress=True)
rng = np.random.default_rng(0)

# %% [markdown]
# ## The central limit theorem
#
# Why are Gaussians everywhere? Let $X_1, \dots, X_N$ be independent draws from any one distribution
# with mean $\mu$ and a finite variance $\sigma^2 > 0$. As $N$ grows, their mean becomes Gaussian:
#
# $$\bar X = \frac1N \sum_n X_n \ \approx\ \mathcal{N}\big(\mu,\ \sigma^2 / N\big)$$
#
# Here each $X_n$ is uniform between 0 and 1, with $\mu = 1/2$ and $\sigma^2 = 1/12$.

# %%
grid = np.linspace(0, 1, 200)
fig, axes = plt.subplots(1, 3, figsize=(9, 2.6), sharey=True)
for ax, N in zip(axes, [1, 2, 10], strict=True):
    means = rng.random((50_000, N)).mean(axis=1)
    ax.hist(means, bins=40, range=(0, 1), density=True, color=COLORS[5], label="means")
    bell = MultivariateNormal([0.5], [[1 / 12 / N]])
    ax.plot(grid, bell.pdf(grid[:, None]), color="black", label="Gaussian")
    ax.set(title=f"N = {N}", xlabel="mean of N draws")
axes[0].set_ylabel("density")
axes[0].legend()
plt.show()

# %% [markdown]
# ## The density in $D$ dimensions
#
# $$p(x; \mu, \Sigma) = \frac{1}{\sqrt{(2\pi)^D |\Sigma|}}
# \exp\Big(-\tfrac12 (x - \mu)^\top \Sigma^{-1} (x - \mu)\Big)
# \qquad \Sigma_{de} = \mathrm{Cov}[X_d, X_e]$$
#
# The exponent is a squared distance from $\mu$, counted in standard deviations. Points of equal
# density form an ellipse.
#
# > **In the notes** the minus signs in the exponent may be lost, depending on your copy.

# %%
show_source(mvn_logpdf)

# %% [markdown]
# For the point and the $\Sigma$ below, the squared distance is 4 and $|\Sigma|$ is 0.75.

# %%
mu, Sigma, x = np.array([0, 0]), np.array([[1, 0.5], [0.5, 1]]), np.array([1, -1])
by_hand = np.exp(-4 / 2) / np.sqrt((2 * np.pi) ** 2 * 0.75)
print(f"by hand {by_hand:.4f}, library {np.exp(mvn_logpdf([x], mu, Sigma))[0]:.4f}")

# %% [markdown]
# ## Which matrix is which?
#
# Match each matrix to its picture. The ellipses lie one and two standard deviations out.
#
# $$\Sigma_1 = \begin{bmatrix} 1 & 0 \\ 0 & 1 \end{bmatrix} \quad
# \Sigma_2 = \begin{bmatrix} 2 & 0 \\ 0 & 0.5 \end{bmatrix} \quad
# \Sigma_3 = \begin{bmatrix} 1 & 0.5 \\ 0.5 & 1 \end{bmatrix} \quad
# \Sigma_4 = \begin{bmatrix} 1 & -0.5 \\ -0.5 & 1 \end{bmatrix}$$


# %%
def draw_cloud(ax, Sigma):
    gaussian = MultivariateNormal([0, 0], Sigma)
    ax.scatter(*gaussian.sample(300, random_state=0).T, s=5, alpha=0.5)
    draw_ellipses(ax, gaussian)
    ax.set(xlim=(-4, 4), ylim=(-4, 4), aspect="equal", xlabel="$x_1$", ylabel="$x_2$")


shuffled = [[1, -0.5], [-0.5, 1]], [[2, 0], [0, 0.5]], [[1, 0], [0, 1]], [[1, 0.5], [0.5, 1]]
fig, axes = plt.subplots(1, 4, figsize=(9.5, 2.7))
for ax, name, matrix in zip(axes, "abcd", shuffled, strict=True):
    draw_cloud(ax, matrix)
    ax.set_title(f"({name})")
plt.show()

# %% [markdown]
# <details><summary>Answer</summary>
#
# (a) is $\Sigma_4$, (b) is $\Sigma_2$, (c) is $\Sigma_1$ and (d) is $\Sigma_3$. The diagonal gives
# the width and the height. The sign off the diagonal gives the tilt. The ellipse's axes are the
# eigenvectors of $\Sigma$, which are the principal components of PCA.
#
# </details>
#
# Try your own:


# %%
def shaped(variance_1, variance_2, correlation):
    off_diagonal = correlation * np.sqrt(variance_1 * variance_2)
    Sigma = np.array([[variance_1, off_diagonal], [off_diagonal, variance_2]])
    fig, ax = plt.subplots(figsize=(3.6, 3.3))
    draw_cloud(ax, Sigma)
    ax.set_title(f"Σ = {Sigma.round(2).tolist()}")
    return fig


variances, correlations = [0.25, 0.5, 1, 2, 3], [-1, -0.9, -0.5, 0, 0.5, 0.9, 1]
slider(
    shaped, variance_1=(variances, 2), variance_2=(variances, 1), correlation=(correlations, 0.9)
)

# %% [markdown]
# ## Sampling
#
# Those points began as a round cloud $z \sim \mathcal{N}(0, I)$. Take any $L$ with
# $LL^\top = \Sigma$. Then $x = \mu + Lz$ has covariance $L I L^\top = \Sigma$.

# %%
show_source(mvn_sample)

# %%
samples = mvn_sample(mu, Sigma, 100_000, random_state=rng)
covariance(samples)

# %% [markdown]
# ## Marginals and conditionals
#
# Split the variables into two groups, $x$ and $y$:
#
# $$\begin{bmatrix} x \\ y \end{bmatrix} \sim \mathcal{N}\left(\begin{bmatrix} a \\ b \end{bmatrix},
# \begin{bmatrix} A & C \\ C^\top & B \end{bmatrix}\right)$$
#
# To ignore $y$, read off a block: $x \sim \mathcal{N}(a, A)$. Likewise, $y \sim \mathcal{N}(b, B)$.
# These are the **marginals**. To use an observed $y$, condition:
#
# $$x \mid y \sim \mathcal{N}\big(a + C B^{-1} (y - b),\ \ A - C B^{-1} C^\top\big)$$
#
# The mean moves in proportion to the surprise $y - b$. The covariance shrinks, by an amount that
# does not depend on what you saw. For $y \mid x$, exchange the roles and transpose $C$.

# %%
show_source(condition_gaussian)

# %%
a, b, A, B, C = np.array([0]), np.array([0]), np.array([[1]]), np.array([[1]]), np.array([[0.5]])
y = np.array([1.0])
print("by hand:", 0 + 0.5 / 1 * (1 - 0), 1 - 0.5 / 1 * 0.5)
print("library:", *condition_gaussian(a, b, A, B, C, y))
near = samples[np.abs(samples[:, 1] - 1) < 0.1, 0]
print(f"samples whose y is near 1: mean {near.mean():.3f}, variance {near.var():.3f}")

# %% [markdown]
# ## Estimates from data
#
# Whatever distribution the data comes from, averages estimate its mean and covariance. With the
# centred rows $x_n - \hat\mu$ stacked in the $N \times D$ matrix $\tilde X$:
#
# $$\hat\mu = \frac1N \sum_n x_n \qquad\qquad \hat\Sigma = \frac1N \tilde X^\top \tilde X$$
#
# If the data is Gaussian, these **empirical estimates** are also the **maximum-likelihood** ones.
# That is why we divide by $N$, where `np.cov` divides by $N - 1$.

# %%
show_source(covariance)

# %% [markdown]
# Any change to the estimates lowers the likelihood:

# %%
bodies = load_bodies()
X = bodies[["height_cm", "weight_kg"]].to_numpy()
mu_hat = X.mean(axis=0)
Sigma_hat = covariance(X)
print(mu_hat, Sigma_hat, sep="\n")

for name, guess in {
    "the estimates": (mu_hat, Sigma_hat),
    "divided by N - 1": (mu_hat, np.cov(X.T)),
    "mean 1 cm higher": (mu_hat + np.array([1, 0]), Sigma_hat),
    "no covariance": (mu_hat, np.diag(np.diag(Sigma_hat))),
}.items():
    print(f"{name:>17}: log-likelihood {mvn_logpdf(X, *guess).sum():.3f}")

# %% [markdown]
# Now we can answer the opening question. Conditioning cuts a slice through the ellipse.

# %%
people = MultivariateNormal.fit(bodies[["height_cm", "weight_kg"]])
weights = np.linspace(35, 120, 200)[:, None]


def given_height(height):
    weight = people.condition({"height_cm": height})
    fig, (left, right) = plt.subplots(1, 2, figsize=(8.5, 3.5), sharey=True, width_ratios=[3, 2])
    left.scatter(*X.T, s=6, alpha=0.4)
    draw_ellipses(left, people)
    left.axvline(height, color=COLORS[2])
    left.set(xlabel="height (cm)", ylabel="weight (kg)")
    right.plot(people.marginal(["weight_kg"]).pdf(weights), weights, "--", label="marginal")
    right.plot(weight.pdf(weights), weights, color=COLORS[2], label=f"given {height} cm")
    right.set(xlabel="density", title=f"{weight.mu[0]:.1f} ± {np.sqrt(weight.Sigma[0, 0]):.1f} kg")
    right.legend()
    return fig


slider(given_height, height=(range(150, 200, 5), 185))

# %% [markdown]
# The conditional is narrower than the marginal, and keeps its width as you move the slider. Its
# mean runs along a straight line, which is the line of [least squares](20_regression.ipynb). The
# real weights stray further up than down: a Gaussian is a model, and this data is a little skewed.
#
# ## On your own data
#
# Fit one Gaussian to all your numeric columns. It can then fill in any of them from any others.

# %%
frame = bodies.select_dtypes("number")  # Put your own table here.
model = MultivariateNormal.fit(frame)
for known in {"height_cm": 185}, {"height_cm": 185, "waist_cm": 80}:
    weight = model.condition(known).marginal(["weight_kg"])
    print(f"{weight.mu[0]:.1f} ± {np.sqrt(weight.Sigma[0, 0]):.1f} kg, given {known}")

# %% [markdown]
# Now try the [exercises](exercises/19_gaussians.ipynb), or go on to
# [regression](20_regression.ipynb).
