# %% [markdown]
# # Probability: from counting to Bayes' rule
#
# An email holds no numbers at all. Does that make it more likely to be spam, and by how much?
#
# By the end you can use the sum, product and Bayes' rules on a table, compute a mean, a variance
# and a covariance, and estimate a distribution by maximum likelihood and by MAP.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml import probability as pr
from tfml.datasets import load_email
from tfml.exercises import show_source
from tfml.plots import COLORS, slider, use_style
from tfml.plots.probability import draw_table

use_style()
np.set_printoptions(precision=3, suppress=True)

# %% [markdown]
# ## A joint distribution is a table
#
# Our data is one inbox. For each email, $x$ says whether it is spam, and $y$ says whether it holds
# no number, a small one, or one of a million or more. Count the pairs, divide by the total, and
# you have the **joint distribution** $p(x, y)$.

# %%
email = load_email()
kinds, numbers = ["not spam", "spam"], ["none", "small", "big"]
counts = pd.crosstab(email["spam"], email["number"])[numbers].set_axis(kinds)
joint = counts.to_numpy() / len(email)
counts

# %% [markdown]
# ## The sum rule and the product rule
#
# $$p(x) = \sum_y p(x, y) \qquad\qquad p(x, y) = p(y \mid x)\, p(x)$$
#
# The sum rule forgets a variable. The product rule, read from right to left, builds a joint.
# Rearranged, it defines the **conditional**: keep one row, and rescale it to sum to 1.

# %%
show_source(pr.marginals, pr.product_rule, pr.conditional)

# %%
p_x, p_y = pr.marginals(joint)
p_y_given_x = pr.conditional(joint, given="x")
print("p(x) =", p_x, "  p(y) =", p_y)
print(
    "The product rule gives the joint back:", np.allclose(pr.product_rule(p_x, p_y_given_x), joint)
)

tables = {
    "p(x, y): all six sum to 1": joint,
    "p(y | x): each row sums to 1": p_y_given_x,
    "p(x | y): each column sums to 1": pr.conditional(joint, given="y"),
}
fig, axes = plt.subplots(1, 3, figsize=(9.5, 2.4), sharey=True)
for ax, (title, table) in zip(axes, tables.items(), strict=True):
    draw_table(ax, table, kinds, numbers)
    ax.set(title=title, xlabel="y: the number in the email")
axes[0].set_ylabel("x")
plt.show()

# %% [markdown]
# The bottom left cell answers three different questions: how common spam without a number is, how
# often spam has no number, and how often an email without a number is spam.
#
# ## Bayes' rule
#
# Write the product rule both ways round, and divide:
#
# $$\underbrace{p(x \mid y)}_{\text{posterior}}
# = \frac{\overbrace{p(y \mid x)}^{\text{likelihood}}\ \overbrace{p(x)}^{\text{prior}}}
# {\sum_{x'} p(y \mid x')\, p(x')}$$
#
# It turns the middle table into the right-hand one. The denominator is the sum rule's $p(y)$, and
# only makes the answer sum to 1.

# %%
show_source(pr.bayes_posterior)

# %%
likelihood = p_y_given_x[:, 0]  # p(no number | x), for both values of x
posterior = pr.bayes_posterior(p_x, likelihood)
print(f"p(spam) = {p_x[1]:.3f}, and p(spam | no number) = {posterior[1]:.3f}")

# %% [markdown]
# So the chance of spam about triples, and the email is still probably not spam: the prior was low.
#
# The same happens in medicine. Suppose that a test finds 90% of the ill, and also flags 5% of the
# healthy. Move the slider to see what a positive result means as the illness gets rarer.


# %%
def after_a_positive_test(prior):
    def chance_ill(p):
        return pr.bayes_posterior([1 - p, p], [0.05, 0.90])[1]

    priors = np.geomspace(1e-4, 0.9, 100)
    fig, ax = plt.subplots(figsize=(6, 3))
    ax.semilogx(priors, [chance_ill(p) for p in priors])
    ax.plot(prior, chance_ill(prior), "o", color=COLORS[3])
    ax.set(xlabel="prior p(ill)", ylabel="p(ill | positive)")
    ax.set_title(f"With a prior of {prior:.2%}, a positive test means {chance_ill(prior):.1%}")
    return fig


slider(after_a_positive_test, prior=([0.0001, 0.001, 0.01, 0.1, 0.5], 0.01))

# %% [markdown]
# ## Mean, variance and covariance
#
# An **expectation** is an average, weighted by probability. For a density, the sum is an integral.
#
# $$\mathbb{E}[f(X)] = \sum_x f(x)\, p(x)$$
#
# Statisticians write $\mathbb{E}[f(X)]$ and let the random variable $X$ imply the distribution.
# Machine learning often spells it out, as $\mathbb{E}_{p(x)}[f(x)]$. Three expectations have names:
#
# $$\mu_X = \mathbb{E}[X] \qquad \mathrm{Var}[X] = \mathbb{E}[(X - \mu_X)^2] \qquad
# \mathrm{Cov}[X, Y] = \mathbb{E}[(X - \mu_X)(Y - \mu_Y)]$$

# %%
show_source(pr.expectation, pr.variance, pr.joint_covariance)

# %% [markdown]
# They need numbers, so let $X$ be 1 for spam and $Y$ be 1 if the email holds any number.

# %%
x, y = [0, 1], [0, 1, 1]
print(f"E[X] = {pr.expectation(x, p_x):.4f},  Var[X] = {pr.variance(x, p_x):.4f}")
print(f"Cov[X, Y] = {pr.joint_covariance(x, y, joint):.4f}")
print(f"If they were independent: {abs(pr.joint_covariance(x, y, np.outer(p_x, p_y))):.4f}")

# %% [markdown]
# The covariance is negative: spam and numbers tend not to come together. Independence,
# $p(x, y) = p(x)\,p(y)$, makes it zero. The reverse does not hold, as
# [the notebook on information](17_information.ipynb) shows.
#
# ## Known, unknown and wanted
#
# Most problems in the course have the same parts. Name them before you compute anything.
#
# | | Spam filter | Self-driving car | Diagnosis |
# | --- | --- | --- | --- |
# | **Known** $y$ | the email's contents | how a pedestrian moves | symptoms and tests |
# | **Unknown** $x$ | is it spam? | will they cross? | the patient's condition |
# | **Model** $p_\theta(x, y)$ | the table above | of pedestrians | of diseases and symptoms |
# | **Wanted** $f(x)$ | the cost of a mistake | the chance of an accident | a treatment's outcome |
#
# The answer is always an expectation under the posterior, $\mathbb{E}_{p(x \mid y)}[f(x)]$. Say
# that hiding a real email costs 10, and showing a spam costs 1. For an email without a number:

# %%
for action, cost in {"hide it": [10, 0], "show it": [0, 1]}.items():
    print(f"{action}: expected cost {pr.expectation(cost, posterior):.2f}")

# %% [markdown]
# ## Maximum likelihood
#
# Where does the model come from? We divided counts by their total, and here is why. Let $x_{nk}$ be
# 1 if observation $n$ has outcome $k$, which has probability $\theta_k$. For $N$ independent
# observations,
#
# $$p_\theta(x_1, \dots, x_N) = \prod_n \prod_k \theta_k^{x_{nk}} \qquad\text{so}\qquad
# \log p_\theta = \sum_k N_k \log \theta_k, \quad N_k = \sum_n x_{nk}$$
#
# Maximise this under $\sum_k \theta_k = 1$. A Lagrange multiplier says that $N_k / \theta_k$ is the
# same for every $k$, and so $\theta_k^* = N_k / N$.

# %%
show_source(pr.categorical_log_likelihood, pr.categorical_mle)

# %%
N_k = counts.sum(axis=1).to_numpy()
print("counts", N_k, " maximum likelihood", pr.categorical_mle(N_k))

grid = np.linspace(0.01, 0.4, 200)
fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3))
left.plot(grid, [pr.categorical_log_likelihood(N_k, [1 - t, t]) for t in grid])
right.plot(grid, [pr.cross_entropy(N_k / N_k.sum(), [1 - t, t]) for t in grid])
for ax, label in (left, "log-likelihood"), (right, "cross-entropy (nats)"):
    ax.axvline(N_k[1] / N_k.sum(), color=COLORS[3], linestyle="--", label="$N_k / N$")
    ax.set(xlabel="θ, the model's probability of spam", ylabel=label)
right.legend()
plt.show()

# %% [markdown]
# One curve is the other upside down. Divide the log-likelihood by $-N$ and you get
# $-\sum_k \frac{N_k}{N} \log \theta_k$, the **cross-entropy** between the data and the model. A
# network that minimises the cross-entropy loss is doing maximum likelihood.
#
# ## Maximum a posteriori
#
# With little data, maximum likelihood is rash. MAP treats $\theta$ as one more unknown, gives it a
# prior, and takes the top of its posterior:
#
# $$\theta_{\text{MAP}} = \arg\max_\theta\ \underbrace{\log p(x_1, \dots, x_N \mid
# \theta)}_{\text{fit}} +
# \underbrace{\log p(\theta)}_{\text{regularisation}}$$
#
# Here is Bayes' rule once more, over a grid of values of $\theta$. The prior says that an inbox's
# share of spam is somewhere near a fifth.

# %%
theta = np.linspace(0, 0.6, 601)
prior = pr.Beta(3, 9).pdf(theta)
prior /= prior.sum()
spam = email["spam"].sample(frac=1, random_state=1).to_numpy()

fig, axes = plt.subplots(1, 2, figsize=(9, 3))
for ax, N in zip(axes, [5, 200], strict=True):
    N1 = spam[:N].sum()
    likelihood = theta**N1 * (1 - theta) ** (N - N1)
    belief = pr.bayes_posterior(prior, likelihood)
    for label, curve, style in (
        ("prior", prior, ":"),
        ("likelihood", likelihood, "--"),
        ("posterior", belief, "-"),
    ):
        ax.plot(theta, curve / curve.max(), style, label=label)
    ax.set(xlabel="θ, the probability of spam", ylabel="height, as a share of the peak")
    ax.set_title(f"{N1} spam in {N}: ML {N1 / N:.3f}, MAP {theta[belief.argmax()]:.3f}")
axes[1].legend()
plt.show()

# %% [markdown]
# After five emails maximum likelihood calls spam impossible, and MAP does not. With more data the
# likelihood grows sharp, the prior stays as it was, and the two estimates meet.
# [The next notebook](16_conjugate_priors.ipynb) gets this posterior without a grid.
#
# ## On your own data
#
# Any two columns of categories make a joint table. With `frame = pd.read_csv("yours.csv")`:

# %%
frame = email  # Put your own table here.
table = pd.crosstab(frame["winner"], frame["spam"], normalize=True)
pd.DataFrame(pr.conditional(table), table.index, table.columns).round(3)

# %% [markdown]
# Now try the [exercises](exercises/15_probability.ipynb), or go on to
# [conjugate priors](16_conjugate_priors.ipynb).
