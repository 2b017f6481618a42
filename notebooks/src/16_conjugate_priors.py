# %% [markdown]
# # Conjugate priors and exponential families
#
# A coin has shown three heads in three throws. What will it do next, and how sure can you be?
#
# By the end you can update a Beta or a Dirichlet by counting, read off its mode, predictive and
# marginal likelihood, and see why one update rule serves a whole range of models.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml import probability as pr
from tfml.datasets import load_bodies, load_email
from tfml.exercises import show_source
from tfml.plots import COLORS, LIGHT_GREY, slider, use_style
from tfml.plots.probability import draw_simplex
from tfml.probability import Beta, ConjugatePrior, Dirichlet

use_style()
np.set_printoptions(precision=3, suppress=True)

# %% [markdown]
# ## A prior with the likelihood's shape
#
# Each throw $x_n$ is 1 with probability $\mu$. The likelihood depends on the data only through
# $N_1 = \sum_n x_n$ and $N_0 = N - N_1$, which are therefore called **sufficient statistics**.
#
# $$\mathrm{Bern}(x \mid \mu) = \mu^{N_1} (1 - \mu)^{N_0} \qquad\qquad
# \mathrm{Beta}(\mu \mid a, b) = \frac{1}{B(a, b)}\, \mu^{a-1} (1 - \mu)^{b-1}$$
#
# Multiply the two and the exponents add. The posterior is a Beta again, which is what
# **conjugate** means:
#
# $$p(\mu \mid x) = \mathrm{Beta}(\mu \mid a + N_1,\ b + N_0)$$
#
# $a$ and $b$ act like throws that you imagined beforehand, so they are called **pseudocounts**.
# Two summaries of the posterior are easy to confuse:
#
# $$\text{mode (MAP)} = \frac{N_1 + a - 1}{N + a + b - 2} \qquad\qquad
# \text{predictive } p(x_{N+1} = 1 \mid x) = \mathbb{E}[\mu \mid x] = \frac{N_1 + a}{N + a + b}$$

# %%
show_source(pr.beta_map)

# %%
posterior = Beta(2, 2).update([1, 1, 1])
print(posterior)
print(f"maximum likelihood 1, mode {posterior.mode:.3f}, predictive {posterior.predictive:.3f}")
print("95% of the belief lies between {:.2f} and {:.2f}".format(*posterior.interval(0.95)))

# %% [markdown]
# ## Fifty trials
#
# This coin has $\mu = 0.7$. Move through the trials, then make the prior stronger, or wrong.

# %%
throws = np.random.default_rng(3).binomial(1, 0.7, size=50)
mu = np.linspace(0, 1, 300)


def after(trials, a, b):
    prior, seen = Beta(a, b), throws[:trials]
    fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.2))
    left.plot(mu, prior.pdf(mu), ":", label="prior")
    left.plot(mu, Beta(1, 1).update(seen).pdf(mu), "--", label="likelihood, rescaled")
    left.plot(mu, prior.update(seen).pdf(mu), label="posterior")
    left.set(
        xlabel="μ", ylabel="density", title=f"{seen.sum()} heads in {trials}: {prior.update(seen)}"
    )
    left.legend()

    n = np.arange(1, 51)
    right.plot(n, throws.cumsum() / n, "--", color=COLORS[1], label="maximum likelihood")
    right.plot(n, [pr.beta_map(throws[:i], a, b) for i in n], color=COLORS[2], label="MAP")
    right.axhline(0.7, color="black", linestyle=":", label="true μ")
    right.axvline(trials, color=LIGHT_GREY)
    right.set(xlabel="trials", ylabel="estimate of μ", ylim=(-0.03, 1.03))
    right.legend(loc="lower right")
    return fig


pseudocounts = [1, 2, 5, 10, 30]
slider(after, trials=(range(51), 10), a=(pseudocounts, 5), b=(pseudocounts, 5))

# %% [markdown]
# The posterior lies between the prior and the likelihood, and narrows as the trials go on. With
# $a = b = 1$ the prior is flat, and MAP is maximum likelihood.
#
# ## The marginal likelihood
#
# The denominator of Bayes' rule says how well the model, prior and all, predicted the data. The
# integral is the posterior's normaliser divided by the prior's:
#
# $$p(x) = \int \mathrm{Bern}(x \mid \mu)\, \mathrm{Beta}(\mu \mid a, b)\, d\mu
# = \frac{B(a + N_1,\ b + N_0)}{B(a, b)}$$
#
# It is the probability of this one sequence, so it has no binomial coefficient. We check it against
# a numerical integral, and use it to compare three opinions of the coin.

# %%
show_source(pr.beta_log_evidence)

# %%
N1, N0 = throws.sum(), 50 - throws.sum()
print(f"{N1} heads and {N0} tails")
opinions = {"surely fair": Beta(200, 200), "no idea": Beta(1, 1), "leans to heads": Beta(14, 6)}
for name, prior in opinions.items():
    integral = np.trapezoid(mu**N1 * (1 - mu) ** N0 * prior.pdf(mu), mu)
    log_p = prior.log_evidence(throws)
    print(f"{name:>15}: log p(x) = {log_p:.3f}, by integration {np.log(integral):.3f}")

# %% [markdown]
# A confident, wrong prior does worst. A vague one pays for spreading its bets. The same idea will
# choose the settings of [a Gaussian process](21_gaussian_processes.ipynb).
#
# ## More than two outcomes
#
# For $K$ outcomes the likelihood is $\prod_k \theta_k^{N_k}$, and its conjugate prior is the
# **Dirichlet**, $\prod_k \theta_k^{\alpha_k - 1} / B(\alpha)$. Everything carries over:
#
# $$\text{posterior } \alpha_k' = \alpha_k + N_k \qquad
# \text{mode } \frac{\alpha_k' - 1}{\sum_j \alpha_j' - K} \qquad
# \text{predictive } \frac{\alpha_k'}{\sum_j \alpha_j'} \qquad
# p(x) = \frac{B(\alpha')}{B(\alpha)}$$
#
# Does an email hold no number, a small one or a big one? Each point of the triangle is one
# $\theta$.

# %%
email = load_email().sample(frac=1, random_state=0)
names = ["none", "small", "big"]
outcomes = email["number"].map(names.index).to_numpy()

fig, axes = plt.subplots(1, 3, figsize=(9, 3.2))
for ax, N in zip(axes, [0, 10, 100], strict=True):
    belief = Dirichlet([2, 2, 2]).update(outcomes[:N])
    draw_simplex(ax, belief, names)
    ax.set_title(f"after {N} emails\npredictive {belief.predictive.round(2)}")
plt.show()

# %% [markdown]
# ## Exponential families
#
# Why did adding counts work? Both likelihoods can be written in one form:
#
# $$p(x \mid \eta) = h(x) \exp\Big[\sum_i \eta_i\, t_i(x) - a(\eta)\Big]$$
#
# The **base measure** $h$ depends only on $x$, and the **log normaliser** $a$ only on the **natural
# parameters** $\eta$. Data and parameters meet in one place, where $\eta$ multiplies the
# **sufficient statistics** $t(x)$. To find the parts, take a logarithm. For the coin,
#
# $$\log \mu^x (1 - \mu)^{1 - x} = x \underbrace{\log \frac{\mu}{1 - \mu}}_{\eta}
# - \underbrace{\big(-\log(1 - \mu)\big)}_{a(\eta)}$$
#
# $$\begin{array}{lcccc}
# & h(x) & \eta & t(x) & a(\eta) \\ \hline
# \text{Bernoulli} & 1 & \log \frac{\mu}{1 - \mu} & x & \log(1 + e^\eta) \\
# \text{Categorical} & 1 & \log \frac{\theta_k}{\theta_0},\ k \ge 1 & [x = k]
# & \log(1 + \sum_k e^{\eta_k}) \\
# \text{Poisson} & 1 / x! & \log(\text{rate}) & x & e^\eta \\
# \text{Gaussian} & 1 / \sqrt{2\pi} & (\frac{\mu}{\sigma^2}, -\frac{1}{2\sigma^2}) & (x, x^2)
# & -\frac{\eta_1^2}{4\eta_2} - \frac12 \log(-2\eta_2)
# \end{array}$$
#
# The parts do give the familiar distribution back. As a bonus, the slope of $a$ is the mean of $t$.

# %%
show_source(pr.bernoulli_natural, pr.ExponentialFamily.log_density)

# %%
poisson, x = pr.PoissonFamily(), np.arange(4)
eta = poisson.natural(2.5)
print("from the parts:    ", np.exp(poisson.log_density(x, eta)))
print("rate^x e^-rate / x!", 2.5**x * np.exp(-2.5) / [1, 1, 2, 6])
slope = (poisson.log_normalizer(eta + 1e-6) - poisson.log_normalizer(eta)) / 1e-6
print(f"slope of a: {slope:.3f}")

# %% [markdown]
# ## One update for them all
#
# Give the prior the same shape in $\eta$ as the likelihood has, with a normaliser $b$ of its own:
#
# $$p(\eta \mid \lambda, \nu) = \exp\big[\lambda \cdot \eta - \nu\, a(\eta) - b(\lambda, \nu)\big]$$
#
# Multiply by $N$ likelihoods and collect the terms in $\eta$ and in $a(\eta)$. The posterior has
#
# $$\lambda' = \lambda + \sum_n t(x_n) \qquad \nu' = \nu + N \qquad\text{and}\qquad
# \log p(x) = \sum_n \log h(x_n) + b(\lambda', \nu') - b(\lambda, \nu)$$
#
# So the prior is $\nu$ imagined observations, whose statistics sum to $\lambda$. For the coin,
# $\lambda$ is the Beta's $a$, and $\nu$ is $a + b$. Neither the update nor the loop below knows
# which family it has.

# %%
show_source(ConjugatePrior.update, ConjugatePrior.log_evidence)

# %%
heights = load_bodies()["height_cm"].sample(frac=1, random_state=0).to_numpy()
coin = ConjugatePrior(pr.BernoulliFamily(), lambda_=1, nu=2)
die = ConjugatePrior(pr.CategoricalFamily(3), lambda_=[1, 1], nu=3)
count = ConjugatePrior(pr.PoissonFamily(), lambda_=2, nu=1)
length = ConjugatePrior(pr.GaussianFamily(), lambda_=[160, 160**2 + 40**2], nu=1)
models = {
    "Bernoulli: is it spam?": (coin, email["spam"], range(2)),
    "Categorical: none, small, big": (die, outcomes, range(3)),
    "Poisson: attachments": (count, email["attach"], range(6)),
    "Gaussian: height (cm)": (length, heights, np.linspace(110, 210, 100)),
}
fig, axes = plt.subplots(1, 4, figsize=(10.5, 3))
for ax, (name, (prior, data, values)) in zip(axes, models.items(), strict=True):
    for N, style in (0, ":"), (5, "--"), (200, "-"):
        belief = prior.update(data[:N])
        predictive = [np.exp(belief.log_evidence(value)) for value in values]
        ax.plot(values, predictive, style, marker="o" if len(values) < 10 else "", label=f"N = {N}")
    ax.set(xlabel=name, ylim=0)
    ax.locator_params(axis="x", integer=True)
axes[0].set_ylabel("predictive probability or density")
axes[2].legend()
plt.show()

# %% [markdown]
# Each predictive starts broad, and the data soon takes over. However much data there is, all that
# must be stored is $\lambda$ and $\nu$.
#
# ## On your own data
#
# Give each group a Beta to compare rates, such as clicks on two pages. A small group gets a wide
# interval, where a bare fraction would look as sure as any other.

# %%
frame, group, outcome = email, "winner", "spam"  # Put your own table and columns here.
beliefs = {name: Beta(1, 1).update(x) for name, x in frame.groupby(group)[outcome]}
rows = {name: [belief.predictive, *belief.interval(0.95)] for name, belief in beliefs.items()}
pd.DataFrame(rows, index=["rate", "low", "high"]).T.rename_axis(group).round(3)

# %% [markdown]
# Now try the [exercises](exercises/16_conjugate_priors.ipynb), or go on to
# [information](17_information.ipynb).
