# %% [markdown]
# # Conjugate priors and exponential families
#
# You throw a bent coin three times, and it shows heads every time. What will it do next, and how
# sure can you be? The same question arises when three customers out of three like a product, or
# three emails out of three are spam. Bayes' rule gives the answer, and with a well-chosen prior the
# whole calculation comes down to adding counts.
#
# **Before you start.** Read [15, probability](15_probability.ipynb) for Bayes' rule, maximum
# likelihood and MAP. You need the rules of powers and logarithms. An integral sign $\int$ appears a
# few times, and you only need to know that it means the area under a curve. The
# [glossary](glossary.ipynb) explains the terms.
#
# **By the end** you can
#
# - describe a belief about a probability with a Beta distribution, and update it by counting;
# - find the most probable value, predict the next throw, and say how uncertain you are;
# - compare priors by their marginal likelihood;
# - write a distribution as an exponential family, and see why one update rule serves all of them.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml import probability as pr
from tfml.datasets import load_bodies, load_email
from tfml.exercises import show_source
from tfml.plots import COLORS, LIGHT_GREY, slider, use_style
from tfml.plots.diagrams import board, draw_arrow, draw_box
from tfml.plots.probability import draw_simplex
from tfml.probability import Beta, ConjugatePrior, Dirichlet

use_style()
np.set_printoptions(precision=3, suppress=True)

# %% [markdown]
# ## A prior with the likelihood's shape
#
# ### The likelihood of the throws
#
# Write $x_n = 1$ if throw number $n$ shows heads, and $x_n = 0$ for tails. The letter $x$ alone
# stands for all $N$ throws. The coin shows heads with an unknown probability $\mu$ ("mu"), which is
# the lecture's letter here for what chapter 15 called $\theta$. A variable with two outcomes, such
# as $x_n$, has a **Bernoulli distribution**.
#
# The throws are independent, so their probabilities multiply. Heads, tails, heads has the
# probability $\mu\,(1 - \mu)\,\mu = \mu^2 (1 - \mu)$. In general, with $N_1 = \sum_n x_n$ heads and
# $N_0 = N - N_1$ tails, the likelihood is
#
# $$
# \mathrm{Bern}(x \mid \mu) = \mu^{N_1} (1 - \mu)^{N_0}
# $$
#
# The order of the throws has dropped out. The two counts hold all that the data can tell us about
# $\mu$, and so they are called **sufficient statistics**.
#
# ### The Beta distribution
#
# Bayes' rule also needs a prior over $\mu$, which can be any number from 0 to 1. We cannot list a
# probability for each of infinitely many values, so we draw a curve, called a **probability
# density**. The probability that $\mu$ lies in some range is the area under the curve over that
# range. The whole area is 1, but a narrow curve can be much higher than 1.
#
# We choose a curve that has the same form as the likelihood, the **Beta distribution**:
#
# $$
# \mathrm{Beta}(\mu \mid a, b) = \frac{1}{B(a, b)}\, \mu^{a-1} (1 - \mu)^{b-1}
# $$
#
# The positive numbers $a$ and $b$ are ours to choose, and they set the shape. $B(a, b)$ is the area
# under $\mu^{a-1} (1 - \mu)^{b-1}$, so dividing by it makes the area 1. A constant with this job is
# called a **normaliser**.

# %%
# Picture: Four Beta densities, which are flat, broad, narrow and leaning to heads.
shapes = {
    (1, 1): "no idea",
    (2, 2): "probably not extreme",
    (20, 20): "close to fair",
    (8, 2): "favours heads",
}
fig, axes = plt.subplots(1, 4, figsize=(9.5, 2.5), sharey=True)
for ax, ((a, b), meaning) in zip(axes, shapes.items(), strict=True):
    grid = np.linspace(0, 1, 200)
    ax.fill_between(grid, Beta(a, b).pdf(grid), alpha=0.2)
    ax.plot(grid, Beta(a, b).pdf(grid))
    ax.set(title=f"Beta({a}, {b})\n{meaning}", xlabel="μ, the probability of heads")
axes[0].set(ylabel="density", ylim=(0, None))
plt.show()

# %% [markdown]
# When $a$ is larger than $b$, the curve leans towards heads. When both are large, the curve is
# narrow, which expresses a firm belief.
#
# ### The posterior
#
# Bayes' rule multiplies the likelihood by the prior. When you multiply powers of the same number,
# the exponents add:
#
# $$
# \mu^{N_1} (1 - \mu)^{N_0} \times \mu^{a-1} (1 - \mu)^{b-1}
# = \mu^{a + N_1 - 1} (1 - \mu)^{b + N_0 - 1}
# $$
#
# We left out the constants, because they do not change the shape. The right-hand side has the shape
# of another Beta distribution, so that is what the posterior must be:
#
# $$
# p(\mu \mid x) = \mathrm{Beta}(\mu \mid a + N_1,\ b + N_0)
# $$
#
# A prior whose posterior is the same kind of distribution is called a **conjugate prior**. To
# update this one, add the heads to $a$ and the tails to $b$. Because $a$ and $b$ act like throws
# that you imagined beforehand, they are called **pseudocounts**.
#
# For our coin, let us start from Beta(2, 2). Three heads and no tails turn it into Beta(5, 2).

# %%
# Picture: The prior's pseudocounts and the data's counts add up to the posterior's pseudocounts.
ax = board(8, 2.3)
before = draw_box(ax, 1.4, 1.7, "prior: Beta(2, 2)\n2 heads, 2 tails imagined")
data = draw_box(ax, 1.4, 0.55, "data\n3 heads, 0 tails seen", COLORS[1])
after = draw_box(ax, 6.2, 1.12, "posterior: Beta(5, 2)\n5 heads, 2 tails in all", COLORS[2])
draw_arrow(ax, before, after, "$a$ and $b$")
draw_arrow(ax, data, after, "$+ N_1$ and $+ N_0$")
plt.show()

# %% [markdown]
# ### Two ways to sum it up
#
# The posterior is a whole curve, but we often want a single number. There are two common choices.
# The **mode** is the position of the curve's peak, so it is the MAP estimate. The **predictive
# probability** is the chance that the next throw shows heads. To get it, we average over all values
# of $\mu$, weighted by the posterior, so it is the posterior's mean.
#
# $$
# \mu_{\text{MAP}} = \frac{N_1 + a - 1}{N + a + b - 2} \qquad\qquad
# p(x_{N+1} = 1 \mid x) = \frac{N_1 + a}{N + a + b}
# $$
#
# (The formula for the mode needs both of the posterior's pseudocounts to be at least 1, and one of
# them to be larger.) For our coin the mode is $(3 + 2 - 1) / (3 + 4 - 2) = 0.8$, and the predictive
# probability is $(3 + 2) / (3 + 4) = 0.714$. Maximum likelihood would say $3/3 = 1$, and so claim
# that tails can never happen.
#
# Mind the $-1$ in the Beta's exponents. The prior of chapter 15, $\theta^2 (1 - \theta)^8$, is
# Beta(3, 9), and its mode is $2/10$. So the mode acts as if you had imagined one head and one tail
# fewer than the pseudocounts say.

# %%
show_source(pr.beta_map)

# %% [markdown]
# `x == 1` is an array of True and False, and `np.sum` counts the Trues, which gives $N_1$. So the
# first two lines are the update, and the last line is the mode of the updated Beta. The class
# `Beta` keeps the whole posterior. Its `update` returns a new object, and leaves the prior as it
# was.

# %%
three_heads = [1, 1, 1]
print("MAP:", pr.beta_map(three_heads, a=2, b=2))

posterior = Beta(2, 2).update(three_heads)
low, high = posterior.interval(0.95)
print("posterior:", posterior)
print(f"predictive probability of heads: {posterior.predictive:.3f}")
print(f"95% of the posterior lies between {low:.2f} and {high:.2f}")

# %%
# Picture: The posterior after three heads, with its mode, its mean and its 95% interval.
grid = np.linspace(0, 1, 300)
fig, ax = plt.subplots(figsize=(6.5, 3))
inside = grid[(grid >= low) & (grid <= high)]
ax.fill_between(inside, posterior.pdf(inside), color=LIGHT_GREY, label="95% of the area")
ax.plot(grid, posterior.pdf(grid), color=COLORS[2], label="posterior, Beta(5, 2)")
ax.axvline(posterior.mode, color=COLORS[3], linestyle="--", label="mode (MAP)")
ax.axvline(posterior.mean, color=COLORS[0], linestyle=":", label="mean (predictive)")
ax.set(xlabel="μ, the probability of heads", ylabel="density", ylim=(0, None))
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# The curve has a long tail on the left, which pulls the mean below the mode. The shaded range,
# which holds 95% of the posterior, is called a **credible interval**. It runs from 0.36 to 0.96, so
# after three heads the coin could well be fair.
#
# ## Fifty trials
#
# What happens as the data grows? We simulate 50 throws, or trials, of a coin whose true $\mu$ is
# 0.7. Since we know the truth, we can watch the estimates approach it. Our prior is Beta(5, 5), a
# mild belief that the coin is fair.

# %%
throws = np.random.default_rng(3).binomial(1, 0.7, size=50)  # Each is 1 with probability 0.7.
print(throws.sum(), "heads in", len(throws), "throws")
print(f"MAP after 50 trials, from Beta(5, 5): {pr.beta_map(throws, a=5, b=5):.3f}")


# %%
# Picture: The posterior after some of the throws, and two estimates of μ as the throws go on.
def after_some_trials(trials, a, b):
    prior, seen, mu = Beta(a, b), throws[:trials], np.linspace(0, 1, 300)
    fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.2))
    left.plot(mu, prior.pdf(mu), ":", label="prior")
    left.plot(mu, Beta(1, 1).update(seen).pdf(mu), "--", label="likelihood, rescaled")
    left.plot(mu, prior.update(seen).pdf(mu), label="posterior")
    left.set(xlabel="μ", ylabel="density", title=f"{seen.sum()} heads in {trials} trials")
    left.legend()

    n = np.arange(1, 51)
    right.plot(n, throws.cumsum() / n, "--", color=COLORS[1], label="maximum likelihood")
    right.plot(n, [pr.beta_map(throws[:i], a, b) for i in n], color=COLORS[2], label="MAP")
    right.axhline(0.7, color="black", linestyle=":", label="true μ")
    right.axvline(trials, color=LIGHT_GREY)
    right.set(xlabel="trials", ylabel="estimate of μ", ylim=(-0.03, 1.03))
    right.legend(loc="lower right")
    return fig


choices = [1, 2, 5, 10, 30]
slider(after_some_trials, trials=(range(51), 10), a=(choices, 5), b=(choices, 5))

# %% [markdown]
# On the left, the posterior's peak lies between those of the prior and the likelihood. On the
# right, maximum likelihood swings widely over the first few throws, while MAP moves calmly. Try
# three things with the sliders.
#
# - Raise `trials` to 50. The posterior narrows, and moves towards the likelihood.
# - Set `a` and `b` to 1. The prior is flat, and MAP is the same as maximum likelihood.
# - Set `a` to 1 and `b` to 30. This prior is confident and wrong, and 50 throws are too few to
#   correct it.
#
# ## The marginal likelihood
#
# So far we have ignored the denominator of Bayes' rule, $p(x)$. It is called the **marginal
# likelihood**, or the **evidence**. It is the probability that you would have given to these throws
# before you saw them, averaged over every $\mu$ that your prior allowed.
#
# $$
# p(x) = \int_0^1 \mathrm{Bern}(x \mid \mu)\, \mathrm{Beta}(\mu \mid a, b)\, d\mu
# = \frac{B(a + N_1,\ b + N_0)}{B(a, b)}
# $$
#
# This is the sum rule, with an integral in place of the sum. We need no calculus to solve it. The
# curve inside is $\mu^{a + N_1 - 1} (1 - \mu)^{b + N_0 - 1}$ divided by $B(a, b)$, and the area
# under such a curve is just what $B$ means.
#
# You can also find $p(x)$ by predicting one throw at a time. From Beta(2, 2), the first head has
# the predictive probability $2/4$. After it, the second has $3/5$, and then the third has $4/6$.
# Their product is 0.2.

# %%
show_source(pr.beta_log_evidence)

# %% [markdown]
# `betaln` is SciPy's function for $\log B$. The probability of a long sequence is tiny, so we work
# with logarithms, and the division becomes a subtraction.

# %%
print(f"p(three heads) = {np.exp(pr.beta_log_evidence(three_heads, a=2, b=2)):.3f}")

# %% [markdown]
# The marginal likelihood scores how well a prior predicted the data. Let us score three opinions on
# the 50 throws. To check the formula, we also measure the area directly, with `np.trapezoid`.

# %%
N1, N0 = np.sum(throws == 1), np.sum(throws == 0)
mus = np.linspace(0, 1, 1001)
opinions = {"surely fair": Beta(200, 200), "no idea": Beta(1, 1), "favours heads": Beta(14, 6)}
for name, opinion in opinions.items():
    curve = mus**N1 * (1 - mus) ** N0 * opinion.pdf(mus)  # Likelihood times prior, for each mu.
    area = np.trapezoid(curve, mus)
    log_p = opinion.log_evidence(throws)
    print(f"{name:>13}: log p(x) = {log_p:.2f} by the formula, {np.log(area):.2f} by the area")

# %% [markdown]
# The logarithms are negative, and the one nearest to zero is the best. For these throws, the prior
# that favours heads wins, because it put most of its belief near the truth. The flat prior spread
# its belief over many values that fit badly, and so it scores less. The prior that insists on a
# fair coin does worst. A run of throws with fewer heads could change this order, since the score
# sees only the throws, and knows nothing of the true $\mu$. The same score will later choose the
# settings of [a Gaussian process](21_gaussian_processes.ipynb).
#
# ## Exponential families
#
# Was it luck that the coin has such a convenient prior? It was not. Many familiar distributions can
# be written in one common form, and every distribution of that form has a conjugate prior. A set of
# distributions of this form is called an **exponential family**:
#
# $$
# p(x \mid \eta) = h(x) \exp\Big[\sum_i \eta_i\, t_i(x) - a(\eta)\Big]
# $$
#
# In this formula $x$ is a single observation, and $\exp[z]$ means $e^z$. There are four parts.
#
# - The **natural parameters** $\eta_i$ ("eta") are the usual parameters, on another scale.
# - The sufficient statistics $t_i(x)$ are the features of $x$ that matter. There is one for each
#   $\eta_i$.
# - The **base measure** $h(x)$ is a factor that depends on $x$ alone. It is often just 1.
# - The **log normaliser** $a(\eta)$ depends on $\eta$ alone, and makes the probabilities sum to 1.
#   This function has nothing to do with the Beta's pseudocount $a$.
#
# The point of the form is that data and parameters meet in only one place, and there they are
# simply multiplied.
#
# ### The coin in this form
#
# One throw has the probability $\mu^x (1 - \mu)^{1 - x}$, which is $\mu$ for $x = 1$ and $1 - \mu$
# for $x = 0$. To find the four parts, take the logarithm, and gather the terms that hold $x$:
#
# $$
# x \log \mu + (1 - x) \log(1 - \mu)
# = \underbrace{\log \frac{\mu}{1 - \mu}}_{\eta}\ \underbrace{x}_{t(x)}
# - \underbrace{\log \frac{1}{1 - \mu}}_{a(\eta)}
# $$
#
# Nothing is left over, so $h(x) = 1$. The ratio $\mu / (1 - \mu)$ is called the **odds** of heads,
# and $\eta$ is its logarithm. Since $1 + e^\eta = 1 / (1 - \mu)$, we can write
# $a(\eta) = \log(1 + e^\eta)$.
#
# Take $\mu = 0.75$. The odds are 3, so $\eta = \log 3$ and $a(\eta) = \log 4$. The form gives
# $\exp[\log 3 - \log 4] = 3/4$ for heads, and $\exp[0 - \log 4] = 1/4$ for tails, as it should.

# %%
show_source(pr.bernoulli_natural, pr.ExponentialFamily.log_density)

# %% [markdown]
# The last line is the logarithm of the general form. In it, `t @ eta` computes the sum
# $\sum_i \eta_i\, t_i(x)$ for each observation, and `self` is the family, which supplies the parts.

# %%
eta, log_normalizer = pr.bernoulli_natural(0.75)
print(f"eta = log {np.exp(eta):.0f}, and a(eta) = log {np.exp(log_normalizer):.0f}")
print("p(tails), p(heads) =", np.exp(pr.BernoulliFamily().log_density([0, 1], eta)))

# %% [markdown]
# ### Other members
#
# The same steps work for other distributions. The **Poisson distribution** describes counts, such
# as the number of emails in an hour. With a mean of $r$, it gives the count $x$ the probability
# $r^x e^{-r} / x!$, where $x!$ is $1 \times 2 \times \dots \times x$. The Gaussian is the bell
# curve, with a mean $\mu$ and a variance $\sigma^2$. You do not need to learn this table by heart.
#
# | | $h(x)$ | $\eta$ | $t(x)$ | $a(\eta)$ |
# | --- | --- | --- | --- | --- |
# | Bernoulli | $1$ | $\log \frac{\mu}{1 - \mu}$ | $x$ | $\log(1 + e^\eta)$ |
# | Poisson | $1 / x!$ | $\log r$ | $x$ | $e^\eta$ |
# | Gaussian | $1 / \sqrt{2\pi}$ | $(\mu / \sigma^2, -1 / (2\sigma^2))$ | $(x, x^2)$ | see below |
#
# The Gaussian has two natural parameters, and its log normaliser is
# $-\eta_1^2 / (4\eta_2) - \frac12 \log(-2\eta_2)$. A die is an exponential family too,
# which tfml calls `CategoricalFamily`.
#
# The next cell checks the Poisson's row. It also shows a useful property of every such family: the
# slope of $a(\eta)$ is the mean of $t(x)$. Here that is the mean count, $r = 2.5$.

# %%
poisson, rate, few = pr.PoissonFamily(), 2.5, np.arange(4)  # We try the counts 0, 1, 2 and 3.
log_rate = poisson.natural(rate)
print("from the four parts:   ", np.exp(poisson.log_density(few, log_rate)))
factorials = [1, 1, 2, 6]  # 0! counts as 1.
print("from the usual formula:", rate**few * np.exp(-rate) / factorials)

step = 1e-6  # A slope is the rise over a tiny step, divided by that step.
rise = poisson.log_normalizer(log_rate + step) - poisson.log_normalizer(log_rate)
print(f"slope of a: {rise / step:.3f}")

# %% [markdown]
# ## One update for them all
#
# For the coin we chose a prior with the likelihood's shape. We can do the same for any exponential
# family. The likelihood's exponent holds $\eta$ times something, minus $a(\eta)$. So we give the
# prior's exponent those same two terms:
#
# $$
# p(\eta \mid \lambda, \nu) = \exp\big[\lambda \cdot \eta - \nu\, a(\eta) - b(\lambda, \nu)\big]
# $$
#
# Here $\lambda$ ("lambda") and $\nu$ ("nu") are ours to choose, as the pseudocounts were. The dot
# product $\lambda \cdot \eta$ is short for $\sum_i \lambda_i \eta_i$. The function $b$ is the
# prior's own log normaliser, and is not the Beta's $b$.
#
# Multiply this prior by the likelihoods of $N$ observations, which we again call $x$. The exponents
# add, and the joint distribution is
#
# $$
# p(x, \eta) = \Big[\prod_n h(x_n)\Big] \exp\Big[\Big(\lambda + \sum_n t(x_n)\Big) \cdot \eta
# - (\nu + N)\, a(\eta) - b(\lambda, \nu)\Big]
# $$
#
# As a function of $\eta$, this has the prior's shape, with two new numbers in it. So the posterior
# is $p(\eta \mid \lambda', \nu')$, where
#
# $$
# \lambda' = \lambda + \sum_n t(x_n) \qquad\qquad \nu' = \nu + N
# $$
#
# In words, the prior acts like $\nu$ imagined observations whose statistics sum to $\lambda$, and
# the update adds the real observations to them. Dividing the joint distribution by the posterior
# leaves the marginal likelihood. As with the coin, it compares the two normalisers:
#
# $$
# \log p(x) = \sum_n \log h(x_n) + b(\lambda', \nu') - b(\lambda, \nu)
# $$

# %%
show_source(ConjugatePrior.update, ConjugatePrior.log_evidence)

# %% [markdown]
# `t` has a row for each observation, so `t.sum(axis=0)` is $\sum_n t(x_n)$ and `len(t)` is $N$.
# `type(self)(...)` builds a new object of the same class from the two sums. The name `lambda_` ends
# in an underscore because `lambda` is a reserved word in Python.
#
# Let us redo the coin. Beta(2, 2) stands for 4 imagined throws with 2 heads, so $\nu = 4$ and
# $\lambda = 2$. Three heads should give $\lambda' = 5$ and $\nu' = 7$, and the marginal likelihood
# should again be 0.2.

# %%
coin = ConjugatePrior(pr.BernoulliFamily(), lambda_=2, nu=4)
print(coin.update(three_heads))
print(f"p(three heads) = {np.exp(coin.log_evidence(three_heads)):.3f}")

# %% [markdown]
# Nothing in `update` is special to coins. So the same code can learn three quite different things
# from real data: how often an email is spam, how many files are attached to it, and how tall adults
# are. We shuffle the rows first, so that the first few are a fair sample.

# %%
email = load_email().sample(frac=1, random_state=0)
heights = load_bodies()["height_cm"].sample(frac=1, random_state=0)
datasets = {"spam": email["spam"], "attachments": email["attach"], "height": heights}
priors = {
    # We imagine two emails, of which one is spam.
    "spam": ConjugatePrior(pr.BernoulliFamily(), lambda_=1, nu=2),
    # We imagine one email, with two attachments.
    "attachments": ConjugatePrior(pr.PoissonFamily(), lambda_=2, nu=1),
    # We imagine one adult of 160 cm, give or take 40. The statistics are x and x squared.
    "height": ConjugatePrior(pr.GaussianFamily(), lambda_=[160, 160**2 + 40**2], nu=1),
}
for name, prior in priors.items():
    belief = prior.update(datasets[name].iloc[:200])
    # The sum of x, divided by the number of observations, is the expected next value.
    print(f"{name}: after 200 observations we expect {belief.lambda_[0] / belief.nu:.2f}")

# %%
# Picture: Predictions of spam, attachments and height after 0, 5 and 200 observations.
panels = {
    "spam": ("Bernoulli", "spam (1) or not (0)", range(2)),
    "attachments": ("Poisson", "attached files", range(6)),
    "height": ("Gaussian", "height (cm)", np.linspace(110, 210, 100)),
}
fig, axes = plt.subplots(1, 3, figsize=(9.5, 3))
for ax, (name, (family, label, values)) in zip(axes, panels.items(), strict=True):
    counted = isinstance(values, range)
    for N, style in (0, ":"), (5, "--"), (200, "-"):
        belief = priors[name].update(datasets[name].iloc[:N])
        predictive = [np.exp(belief.log_evidence(value)) for value in values]
        ax.plot(values, predictive, style, marker="o" if counted else "", label=f"N = {N}")
    ax.set(title=family, xlabel=label, ylabel="probability" if counted else "density", ylim=0)
    ax.locator_params(axis="x", integer=True)
axes[1].legend()
plt.show()

# %% [markdown]
# Each curve is the prediction for the next observation. The dotted curves come from the priors
# alone, and they are broad. Five observations already move them a long way, and after 200 the data
# has taken over. However many observations arrive, we only ever store $\lambda$ and $\nu$.
#
# ## Beyond the lecture: more than two outcomes
#
# A die has $K$ outcomes, with the probabilities $\theta_1, \dots, \theta_K$. Its conjugate prior is
# the **Dirichlet distribution**, which is a Beta with one pseudocount $\alpha_k$ ("alpha") for each
# outcome. If outcome $k$ is seen $N_k$ times in $N$ throws, the rules are those of the coin:
#
# $$
# \alpha_k' = \alpha_k + N_k \qquad\qquad
# p(\text{the next outcome is } k \mid x) = \frac{\alpha_k + N_k}{N + \sum_j \alpha_j}
# $$
#
# An email holds no number, a small one or a big one. Start with the pseudocounts (2, 2, 2), and
# suppose that four emails give the counts (1, 3, 0). The posterior has (3, 5, 2), and so it
# predicts (0.3, 0.5, 0.2). A big number has not been seen yet, but it is not ruled out.
#
# The other results carry over too. For the mode, take 1 from each pseudocount and rescale, which
# gives (2/7, 4/7, 1/7). The marginal likelihood is again the posterior's normaliser divided by the
# prior's.

# %%
show_source(pr.dirichlet_posterior, pr.dirichlet_mode, pr.dirichlet_log_evidence)

# %%
die = Dirichlet([2, 2, 2]).update(counts=[1, 3, 0])
print(die, "predicts", die.predictive, "and has the mode", die.mode)

# %%
# Picture: A Dirichlet over three outcomes shrinks to a small spot as real emails arrive.
names = ["none", "small", "big"]
outcomes = email["number"].map(names.index).to_numpy()
fig, axes = plt.subplots(1, 3, figsize=(9, 3.2))
for ax, N in zip(axes, [0, 10, 100], strict=True):
    belief = Dirichlet([2, 2, 2]).update(outcomes[:N])
    draw_simplex(ax, belief, names)
    shares = [f"{name} {p:.2f}" for name, p in zip(names, belief.predictive, strict=True)]
    ax.set_title(f"after {N} emails, it predicts\n{', '.join(shares)}", fontsize=10)
plt.show()

# %% [markdown]
# Each point of a triangle is one possible set of three probabilities. The nearer it is to a corner,
# the more probable it makes that corner's outcome. Darker points are more believable. As real
# emails arrive, the belief gathers in one spot towards the corner "small", the commonest outcome.
#
# ## On your own data
#
# To compare rates between groups, such as the clicks on two web pages, give each group its own
# Beta. The outcome must be a column of 0s and 1s. Here we compare the rate of spam in emails with
# and without the word "winner".

# %%
frame, group, outcome = email, "winner", "spam"  # Put your own table and columns here.
rows = {}
for name, observed in frame.groupby(group)[outcome]:
    belief = Beta(1, 1).update(observed)
    rows[name] = [len(observed), belief.predictive, *belief.interval(0.95)]
pd.DataFrame.from_dict(rows, orient="index", columns=["size", "rate", "low", "high"]).round(3)

# %% [markdown]
# The group with the word is small, so its credible interval is wide. A bare fraction would have
# hidden that. Even so, the two intervals are far apart, and we can trust that the rates differ.
#
# ## Summary
#
# - The likelihood of a coin's throws depends only on the counts $N_1$ and $N_0$, which are its
#   sufficient statistics.
# - The Beta prior is conjugate to that likelihood. The posterior is a Beta again, with the counts
#   added to the pseudocounts.
# - The posterior's mode is the MAP estimate, its mean predicts the next throw, and its width shows
#   how uncertain we still are.
# - The marginal likelihood is a ratio of two normalisers. It scores how well a prior predicted the
#   data.
# - Every exponential family has a conjugate prior. To update it, add the sufficient statistics to
#   $\lambda$ and the number of observations to $\nu$.
#
# ## Check yourself
#
# **1.** You start from Beta(1, 1), and see 7 heads and 3 tails. What are the posterior, the MAP
# estimate and the probability of heads on the next throw?
#
# <details><summary>Answer</summary>
#
# The posterior is Beta(8, 4). Its mode is $7/10 = 0.7$, which equals the maximum likelihood
# estimate because the prior is flat. The predictive probability is $8/12 = 0.667$.
#
# </details>
#
# **2.** Beta(2, 2) and Beta(200, 200) both predict heads with probability 0.5. How do they differ
# after ten heads in a row?
#
# <details><summary>Answer</summary>
#
# The first predicts $12/14 = 0.857$, and the second $210/410 = 0.512$. The sum $a + b$ is the
# strength of the prior, and ten real throws count for little beside 400 imagined ones.
#
# </details>
#
# **3.** Does it matter whether you update after each throw, or once after all of them?
#
# <details><summary>Answer</summary>
#
# No. An update only adds counts, and a sum does not depend on the order or the grouping of its
# terms. Each posterior can serve as the prior for the next throw.
#
# </details>
#
# **4.** Under Beta(1, 1), which sequence has the higher marginal likelihood: heads then heads, or
# heads then tails?
#
# <details><summary>Answer</summary>
#
# Two heads have $1/2 \times 2/3 = 1/3$, and heads then tails has $1/2 \times 1/3 = 1/6$. The throws
# are independent once $\mu$ is known. While it is unknown, the first throw teaches us something
# about the second.
#
# </details>
#
# **5.** A million heights stream past, and you want to fit a Gaussian without storing them. What
# must you keep?
#
# <details><summary>Answer</summary>
#
# You need three numbers: how many heights there were, the sum of $x$, and the sum of $x^2$. The
# Gaussian's sufficient statistics are $x$ and $x^2$, and the update uses nothing else.
#
# </details>
#
# ## Further reading
#
# - Christopher Bishop, *Pattern Recognition and Machine Learning* (2006). Chapter 2 covers the
#   Beta, the Dirichlet and the exponential family, in notation close to ours.
# - David MacKay, *Information Theory, Inference, and Learning Algorithms* (2003). Chapter 3 works
#   through a bent coin, and compares models by their evidence.
# - Andrew Gelman and others, *Bayesian Data Analysis* (third edition, 2013). Chapter 2 applies
#   conjugate priors to real problems, and discusses how to choose one.
#
# ## Next
#
# Practise the updates in the [exercises](exercises/ex16_conjugate_priors.ipynb). Then
# [17, information](17_information.ipynb) puts a number on how uncertain a distribution is.
