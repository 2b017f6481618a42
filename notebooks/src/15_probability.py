# %% [markdown]
# # Probability: from counting to Bayes' rule
#
# An email arrives, and there is not a single number in it: no price, no date, no telephone number.
# Does that make it more likely to be spam, and by how much? Should your mail program hide it? We
# will answer these questions by counting the emails in one real inbox. On the way we meet the few
# rules of probability on which the following chapters are built.
#
# **Before you start.** You need fractions, a little NumPy, and the rule that a logarithm turns a
# product into a sum. No earlier chapter is needed. The [glossary](glossary.ipynb) explains the
# terms.
#
# **By the end** you can
#
# - read joint, marginal and conditional probabilities from a table of counts;
# - use Bayes' rule to update a belief when you see some evidence;
# - compute a mean, a variance and a covariance, and choose an action by its expected cost;
# - estimate a probability from data, by maximum likelihood and by MAP.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml import probability as pr
from tfml.datasets import load_email
from tfml.exercises import show_source
from tfml.plots import COLORS, slider, use_style
from tfml.plots.diagrams import board, draw_arrow, draw_box
from tfml.plots.probability import draw_table

use_style()
np.set_printoptions(precision=3, suppress=True)

# %% [markdown]
# ## A joint distribution is a table
#
# Imagine that you pick one email from an inbox at random. A **random variable** is a fact about it
# that depends on which email you picked. We use two of them, here and in the chapters that follow:
#
# - $x$ is what we can see. Here it says whether the email holds a number.
# - $y$ is what we want to know. It is 1 if the email is spam, and 0 if it is not.
#
# We begin with a made-up inbox of 20 emails, which is small enough to work through by hand.
#
# | | not spam ($y = 0$) | spam ($y = 1$) |
# | --- | --- | --- |
# | no number ($x = 0$) | 2 | 3 |
# | a number ($x = 1$) | 14 | 1 |
#
# Three of the 20 emails are spam and have no number, so the probability of picking such an email
# is $3/20 = 0.15$. We write $p(x = 0, y = 1) = 0.15$, and read the comma as "and".
#
# A **probability distribution** lists the probability of every possible outcome. Its entries are
# never negative, and they sum to 1. If we divide all four counts by 20, we get the distribution of
# both variables together, which is called the **joint distribution** $p(x, y)$.

# %%
tiny_counts = np.array([[2, 3], [14, 1]])  # A row for each x, and a column for each y.
tiny_joint = tiny_counts / tiny_counts.sum()
tiny_joint

# %% [markdown]
# ## The sum rule and the product rule
#
# The joint table can answer every question about $x$ and $y$. It takes only two rules.
#
# ### The sum rule ignores a variable
#
# How common is spam, with or without a number? Add up the spam column: $0.15 + 0.05 = 0.2$. This is
# the **sum rule**:
#
# $$
# p(y) = \sum_x p(x, y) \qquad\qquad p(x) = \sum_y p(x, y)
# $$
#
# The sign $\sum_x$ means "add up, over every value of $x$". The distribution of one variable alone
# is called a **marginal distribution**, because such totals are written in the margin of a table.
# The totals of our columns are $p(y) = (0.8, 0.2)$, and those of the rows are
# $p(x) = (0.25, 0.75)$.

# %%
show_source(pr.marginals)

# %% [markdown]
# In NumPy, `axis` names the direction that is added away. So `axis=1` adds along each row, and
# leaves one total for each $x$. Likewise `axis=0` adds down each column.

# %%
tiny_p_x, tiny_p_y = pr.marginals(tiny_joint)
print("p(x) =", tiny_p_x)
print("p(y) =", tiny_p_y)

# %% [markdown]
# ### The product rule takes one variable at a time
#
# Now suppose that you have looked at the email, and it has no number. Only the five emails of the
# top row are still possible, and three of them are spam. So the probability of spam is now
# $3/5 = 0.6$. This is a **conditional probability**. We write it as $p(y \mid x)$, and read the bar
# as "given". To compute it, keep one row of the joint table and divide by that row's total:
# $0.15 / 0.25 = 0.6$.
#
# $$
# p(y \mid x) = \frac{p(x, y)}{p(x)} \qquad\text{or, multiplied out,}\qquad
# p(x, y) = p(y \mid x)\, p(x)
# $$
#
# The second form is the **product rule**. A quarter of the emails have no number, and 0.6 of those
# are spam, so $0.6 \times 0.25 = 0.15$ of all emails are both.

# %%
show_source(pr.conditional, pr.product_rule)

# %% [markdown]
# Both functions combine a whole table with one number for each row. `keepdims=True` and `[:, None]`
# are two ways to stand those numbers up as a column. NumPy then repeats that column across the
# table, which is called **broadcasting**. In this way each row meets its own $p(x)$, with no loop.

# %%
tiny_y_given_x = pr.conditional(tiny_joint, given="x")
print("p(y | x):", tiny_y_given_x, sep="\n")
print("The product rule gives the joint table back:")
print(pr.product_rule(tiny_p_x, tiny_y_given_x))

# %% [markdown]
# ### A real inbox
#
# Our real data, from OpenIntro, describes the 3,921 emails that one person received in early 2012.
# Here $x$ has three values: the email holds no number, only small numbers, or a big one (a million
# or more). `pd.crosstab` counts how often each pair of values occurs.

# %%
email = load_email()
numbers, kinds = ["none", "small", "big"], ["not spam", "spam"]
counts = pd.crosstab(email["number"], email["spam"]).loc[numbers].set_axis(kinds, axis=1)
joint = counts.to_numpy() / len(email)
p_x, p_y = pr.marginals(joint)
counts

# %%
# Picture: The inbox's joint table beside its two conditional tables.
tables = {
    "p(x, y): all six sum to 1": joint,
    "p(x | y): each column sums to 1": pr.conditional(joint, given="y"),
    "p(y | x): each row sums to 1": pr.conditional(joint, given="x"),
}
fig, axes = plt.subplots(1, 3, figsize=(9.5, 2.8), sharey=True)
for ax, (title, table) in zip(axes, tables.items(), strict=True):
    draw_table(ax, table, numbers, kinds)
    ax.set(title=title, xlabel="y")
axes[0].set_ylabel("x: the number in the email")
plt.show()

# %% [markdown]
# Look at the top right cell of each table. All three come from the same 149 emails, but they answer
# different questions.
#
# - Of all emails, 3.8% are spam with no number.
# - Of the spam, 40.6% has no number.
# - Of the emails with no number, 27.1% are spam.
#
# The last two are easy to confuse, and they are not equal. Whenever you meet a conditional
# probability, ask which group it is a share of. That group stands after the bar.
#
# ## Bayes' rule
#
# Often we have the middle table and want the right-hand one. A doctor knows how often an illness
# causes a symptom, but the patient wants to know how often the symptom means the illness. The
# product rule can take the variables in either order, so $p(y \mid x)\, p(x)$ and
# $p(x \mid y)\, p(y)$ are both equal to $p(x, y)$. Divide both by $p(x)$, and you have
# **Bayes' rule**:
#
# $$
# p(y \mid x) = \frac{p(x \mid y)\, p(y)}{p(x)} \qquad\text{where}\qquad
# p(x) = \sum_y p(x \mid y)\, p(y)
# $$
#
# - The **prior** $p(y)$ is what you believed before you looked at the email.
# - The **likelihood** $p(x \mid y)$ says how probable the thing that you saw is, under each
#   possible $y$.
# - The **posterior** $p(y \mid x)$ is what you believe afterwards.
# - The denominator $p(x)$ is the same for every $y$. It only makes the posterior sum to 1.
#
# Elsewhere you may find the two letters exchanged. What matters is their roles: the posterior is
# always the probability of the unknown, given the known.
#
# Let us try it on the 20 emails, for an email with no number. The prior is 0.2 for spam and 0.8 for
# other mail. Three of the 4 spams have no number, so the likelihood for spam is 0.75. For other
# mail it is $2/16 = 0.125$. The diagram follows both possibilities.

# %%
# Picture: A tree multiplies each prior by its likelihood, and then divides by the total.
ax = board(9, 2.7)
start = draw_box(ax, 0.6, 1.15, "an email", COLORS[2])
for height, name, numbers_on_path, color in (
    (1.8, "spam", (0.2, 0.75, 0.15, 0.6), COLORS[3]),
    (0.5, "not spam", (0.8, 0.125, 0.1, 0.4), COLORS[0]),
):
    before, fit, both, after = numbers_on_path
    first = draw_box(ax, 2.5, height, name, color)
    second = draw_box(ax, 5.3, height, f"{name}, no number\n{both:.2f}", color)
    third = draw_box(ax, 8.2, height, f"{after}", color)
    draw_arrow(ax, start, first, f"{before}")
    draw_arrow(ax, first, second, f"× {fit}")
    draw_arrow(ax, second, third, "÷ 0.25")
for across, title in (1.5, "prior"), (3.8, "likelihood"), (5.3, "joint"), (8.2, "posterior"):
    ax.text(across, 2.45, title, ha="center", weight="bold")
plt.show()

# %% [markdown]
# The two products are 0.15 and 0.10, and their sum is $p(x) = 0.25$. So the posterior probability
# of spam is $0.15 / 0.25 = 0.6$, just as we found by counting. The function takes the same two
# steps: it multiplies, and then it divides by the total.

# %%
show_source(pr.bayes_posterior)

# %%
# Each list holds the entry for "not spam" and then the entry for "spam".
print("20 emails:", pr.bayes_posterior(prior=[0.8, 0.2], likelihood=[0.125, 0.75]))

no_number = pr.conditional(joint, given="y")[0]  # The top row of p(x | y).
posterior = pr.bayes_posterior(prior=p_y, likelihood=no_number)
print("real inbox: prior", p_y, " likelihood", no_number, " posterior", posterior)

# %% [markdown]
# This answers our first question. In the real inbox, the lack of a number raises the probability of
# spam from 0.094 to 0.271, which is about three times as much. Yet the email is still probably not
# spam, because spam was rare to begin with.
#
# ### Why the prior matters
#
# Suppose that a medical test is positive for 90% of the ill, and also for 5% of the healthy. One
# person in 100 has the illness. Among 10,000 people, 100 are ill, and 90 of them test positive. Of
# the 9,900 healthy people, 495 test positive too. So a person with a positive result is ill with a
# probability of only $90 / (90 + 495) = 0.154$. Move the slider to make the illness rarer or more
# common.


# %%
# Picture: The probability of illness after a positive test rises with the prior.
def after_a_positive_test(prior):
    def chance_ill(p):
        return pr.bayes_posterior([1 - p, p], [0.05, 0.90])[1]

    priors = np.geomspace(1e-4, 0.9, 100)
    fig, ax = plt.subplots(figsize=(6, 3))
    ax.semilogx(priors, [chance_ill(p) for p in priors])
    ax.plot(prior, chance_ill(prior), "o", color=COLORS[3])
    ax.set(xlabel="prior p(ill), on a logarithmic scale", ylabel="posterior p(ill | positive)")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.set_title(f"With a prior of {prior:.2%}, a positive test means {chance_ill(prior):.1%}")
    return fig


slider(after_a_positive_test, prior=([0.0001, 0.001, 0.01, 0.1, 0.5], 0.01))

# %% [markdown]
# The test is the same all along the curve. When the illness is rare, the healthy so outnumber the
# ill that most positive results are false alarms.
#
# ## Mean, variance and covariance
#
# ### The expected value
#
# A game pays 8 points with probability 0.25, and otherwise nothing. Over many games you win on
# average $0 \times 0.75 + 8 \times 0.25 = 2$ points a game. Such an average, in which each outcome
# is weighted by its probability, is an **expected value**, or expectation:
#
# $$
# \mathbb{E}[f(X)] = \sum_x f(x)\, p(x)
# $$
#
# The capital $X$ is the random variable, the small $x$ is one of its values, and $f(x)$ is any
# number that depends on that value, such as a prize. Statisticians write $\mathbb{E}[f(X)]$, and
# let $X$ imply the distribution. In machine learning there are often several distributions in play,
# so people name the one that they mean, as in $\mathbb{E}_{p(x)}[f(x)]$. For a variable such as
# height, which can take any value in a range, the sum becomes an integral.
#
# ### The mean and the variance
#
# The **mean** $\mu_X$ ("mu") is the expected value of $X$ itself. The **variance** measures the
# spread: it is the expected squared distance from the mean.
#
# $$
# \mu_X = \mathbb{E}[X] \qquad\qquad \mathrm{Var}[X] = \mathbb{E}[(X - \mu_X)^2]
# $$
#
# The points of our game have a mean of 2. Their variance is
# $(0 - 2)^2 \times 0.75 + (8 - 2)^2 \times 0.25 = 12$. A game that always paid 2 points would have
# the same mean, and a variance of 0.

# %%
show_source(pr.expectation, pr.variance)

# %% [markdown]
# For two lists of numbers, `values @ p` multiplies the matching entries and adds up the products.
# So it is a short way to write `np.sum(values * p)`, and both lines of `variance` are expectations.

# %%
points, chances = [0, 8], [0.75, 0.25]
print("mean", pr.expectation(points, chances), " variance", pr.variance(points, chances))

# %% [markdown]
# ### The covariance
#
# The **covariance** says whether two variables tend to be high together:
#
# $$
# \mathrm{Cov}[X, Y] = \mathbb{E}[(X - \mu_X)(Y - \mu_Y)]
# $$
#
# The product inside is positive when both are above their means, or both below. It is negative when
# one is above and the other below. In our 20 emails, $X$ is 1 for a number and $Y$ is 1 for spam,
# so $\mu_X = 0.75$ and $\mu_Y = 0.2$. Each cell of the joint table gives one term.
#
# | $x$ | $y$ | $x - \mu_X$ | $y - \mu_Y$ | $p(x, y)$ | product of the three |
# | --- | --- | --- | --- | --- | --- |
# | 0 | 0 | −0.75 | −0.2 | 0.10 | 0.015 |
# | 0 | 1 | −0.75 | 0.8 | 0.15 | −0.090 |
# | 1 | 0 | 0.25 | −0.2 | 0.70 | −0.035 |
# | 1 | 1 | 0.25 | 0.8 | 0.05 | 0.010 |
#
# The last column sums to a covariance of −0.1. In the function, `np.outer(a, b)` makes the table of
# every entry of `a` times every entry of `b`, which gives $(x - \mu_X)(y - \mu_Y)$ for each cell.

# %%
show_source(pr.joint_covariance)

# %%
print(f"20 emails:  {pr.joint_covariance([0, 1], [0, 1], tiny_joint):.3f}")
# The real inbox has three rows. Both "small" and "big" count as X = 1.
print(f"real inbox: {pr.joint_covariance([0, 1, 1], [0, 1], joint):.3f}")

# %% [markdown]
# Both covariances are negative, so numbers and spam tend not to come together.
#
# Two variables are **independent** if knowing one tells you nothing about the other. Then
# $p(y \mid x) = p(y)$, and the product rule becomes $p(x, y) = p(x)\, p(y)$. Independent variables
# always have a covariance of zero. The reverse is not true, as
# [the chapter on information](17_information.ipynb) will show.
#
# ## Known, unknown and wanted
#
# Many problems have the same four parts, and it helps to name them before you compute anything.
# Something is known, and something is unknown. A **model** is a joint distribution that connects
# the two. It has adjustable numbers, its **parameters**, which are written $\theta$ ("theta").
# Lastly there is a quantity $f$ that you care about, and that depends on the unknown.
#
# | | Spam filter | Self-driving car | Diagnosis |
# | --- | --- | --- | --- |
# | Known, $x$ | the email's contents | how a pedestrian moves | symptoms and tests |
# | Unknown, $y$ | is it spam? | will they cross? | the patient's condition |
# | Model, $p_\theta(x, y)$ | our joint table | how pedestrians behave | diseases and symptoms |
# | Wanted, $f(y)$ | the cost of a mistake | the chance of an accident | a treatment's outcome |
#
# We cannot compute $f(y)$, because we do not know $y$. So we average it over the posterior, which
# gives $\mathbb{E}_{p(y \mid x)}[f(y)]$.
#
# Should we hide the email that has no number? Say that hiding a good email costs 10 units of
# annoyance, and showing a spam costs 1. Hiding is a mistake with probability 0.729, so its expected
# cost is 7.29. Showing is a mistake with probability 0.271, so its expected cost is 0.27.

# %%
costs = {"hide it": [10, 0], "show it": [0, 1]}  # The cost if it is not spam, and if it is spam.
for action, cost in costs.items():
    print(f"{action}: expected cost {pr.expectation(cost, posterior):.2f}")

# %% [markdown]
# So the mail program should show it. One weak clue is not enough to risk losing a good email.
#
# ## Maximum likelihood
#
# So far we have turned counts into probabilities by dividing by their total. That seems natural,
# but why is it right? The reason is a principle that also works for models in which there is
# nothing obvious to count. **Maximum likelihood** chooses the parameters under which the data that
# you saw is most probable.
#
# Suppose that four emails arrive, and only the last is spam. Let $\theta$ be the unknown
# probability of spam. If the emails are independent, their probabilities multiply, and this
# sequence has the probability $(1 - \theta)^3\, \theta$. We can try a few values.
#
# | $\theta$ | 0.1 | 0.25 | 0.5 |
# | --- | --- | --- | --- |
# | likelihood, $(1 - \theta)^3\, \theta$ | 0.073 | 0.105 | 0.062 |
#
# The best of the three is 0.25, which is the share of spam in the data.
#
# Now for the general case. There are $N$ observations, and each has one of $K$ outcomes. Outcome
# $k$ has the probability $\theta_k$. The data is what we see, so it is called $x$: let $x_{nk}$ be
# 1 if observation $n$ had outcome $k$, and otherwise 0. The likelihood is
#
# $$
# p_\theta(x_1, \dots, x_N) = \prod_{n=1}^N \prod_{k=1}^K \theta_k^{x_{nk}}
# = \prod_{k=1}^K \theta_k^{N_k} \qquad\text{where}\qquad N_k = \sum_{n=1}^N x_{nk}
# $$
#
# The sign $\prod$ multiplies, just as $\sum$ adds. Since $\theta^1 = \theta$ and $\theta^0 = 1$,
# the power picks out the probability of the outcome that happened. So $\theta_k$ appears $N_k$
# times, where $N_k$ is the number of observations with outcome $k$.
#
# A product of thousands of probabilities is too small for a computer to store. We therefore use its
# logarithm, the **log-likelihood**. We write $\log$ for the natural logarithm, which is NumPy's
# `np.log`. The logarithm rises whenever its input rises, so both have their peak at the same place,
# which we call $\theta^*$.
#
# $$
# \log p_\theta(x_1, \dots, x_N) = \sum_k N_k \log \theta_k \qquad\qquad \theta_k^* = \frac{N_k}{N}
# $$
#
# Why is the peak there? The slope of $\log \theta$ is $1 / \theta$, so raising $\theta_k$ a little
# raises the log-likelihood at the rate $N_k / \theta_k$. The probabilities must sum to 1, so
# whatever we give to one outcome we must take from another. It pays to take from an outcome with a
# low rate and give to one with a high rate, until all the rates are equal. That happens when each
# $\theta_k$ is in proportion to its count. In our four emails, the rates at the peak are
# $3 / 0.75 = 4$ and $1 / 0.25 = 4$.

# %%
show_source(pr.categorical_log_likelihood, pr.categorical_mle)

# %% [markdown]
# A distribution over $K$ outcomes is called **categorical**, and `mle` stands for maximum
# likelihood estimate. The next cell checks the little table, and then turns to the real inbox.

# %%
for guess in 0.1, 0.25, 0.5:
    log_p = pr.categorical_log_likelihood(counts=[3, 1], theta=[1 - guess, guess])
    print(f"theta = {guess}: likelihood {np.exp(log_p):.3f}")  # exp undoes the logarithm.

N_k = counts.sum().to_numpy()  # How many emails are not spam, and how many are spam.
print("real inbox: counts", N_k, " estimate", pr.categorical_mle(N_k))

# %%
# Picture: The log-likelihood is highest, and the cross-entropy lowest, at the share of spam.
grid = np.linspace(0.01, 0.4, 200)
fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3))
left.plot(grid, [pr.categorical_log_likelihood(N_k, [1 - t, t]) for t in grid])
right.plot(grid, [pr.cross_entropy(N_k / N_k.sum(), [1 - t, t]) for t in grid])
for ax, label in (left, "log-likelihood"), (right, "cross-entropy"):
    ax.axvline(N_k[1] / N_k.sum(), color=COLORS[3], linestyle="--", label="the share of spam")
    ax.set(xlabel="θ, the model's probability of spam", ylabel=label)
right.legend()
plt.show()

# %% [markdown]
# On the left, the log-likelihood peaks at the share of spam, 0.094. The right-hand curve is the
# same one divided by $-N$, which turns it upside down. That quantity,
# $-\sum_k \frac{N_k}{N} \log \theta_k$, is the **cross-entropy**. Neural network libraries offer it
# as a loss, a number for training to make small. So a network that minimises the cross-entropy is
# doing maximum likelihood.
#
# ## Maximum a posteriori
#
# With little data, maximum likelihood jumps to conclusions. If your first five emails hold no spam,
# it says that $\theta = 0/5$, so spam is impossible. You know better, because you have seen other
# inboxes.
#
# To use that knowledge, treat $\theta$ as one more unknown, give it a prior $p(\theta)$, and apply
# Bayes' rule. The **maximum a posteriori (MAP)** estimate is the $\theta$ with the highest
# posterior. The denominator of Bayes' rule does not depend on $\theta$, so we can leave it out. In
# logarithms, likelihood times prior becomes a sum:
#
# $$
# \theta_{\text{MAP}} = \arg\max_\theta\ \big[\log p(x_1, \dots, x_N \mid \theta)
# + \log p(\theta)\big]
# $$
#
# Here $\arg\max_\theta$ means "the $\theta$ that makes this largest". The first term is the
# log-likelihood, which rewards fitting the data. Now that $\theta$ is a random variable, it stands
# after the bar, and not as a subscript. The second term is a penalty on values that you find
# implausible. Adding such a penalty is called **regularisation**.
#
# As our prior we take a curve in proportion to $\theta^2 (1 - \theta)^8$. It has the shape of the
# likelihood of 2 spams among 10 emails, so it peaks at 0.2. Five emails without spam multiply it by
# $(1 - \theta)^5$. The result, $\theta^2 (1 - \theta)^{13}$, looks like 2 spams among 15 emails, so
# it should peak at $2/15 = 0.133$. We can check that by trying a thousand values of $\theta$.

# %%
thetas = np.linspace(0, 1, 1001)  # The candidates: 0, 0.001, 0.002 and so on.
prior_shape = thetas**2 * (1 - thetas) ** 8
theta_prior = prior_shape / prior_shape.sum()  # Now it sums to 1.

five_good_emails = (1 - thetas) ** 5  # The likelihood of each candidate.
theta_posterior = pr.bayes_posterior(theta_prior, five_good_emails)

# argmax gives the position of the largest entry.
print(f"maximum likelihood: {thetas[five_good_emails.argmax()]:.3f}")
print(f"MAP:                {thetas[theta_posterior.argmax()]:.3f}")

# %%
# Picture: Prior, likelihood and posterior after five good emails, and after 500 real ones.
spam_in_sample = email["spam"].sample(500, random_state=0).sum()
fig, axes = plt.subplots(1, 2, figsize=(9, 3))
for ax, (N, N1) in zip(axes, [(5, 0), (500, spam_in_sample)], strict=True):
    likelihood = thetas**N1 * (1 - thetas) ** (N - N1)
    belief = pr.bayes_posterior(theta_prior, likelihood)
    curves = {"prior": theta_prior, "likelihood": likelihood, "posterior": belief}
    for (label, curve), style in zip(curves.items(), [":", "--", "-"], strict=True):
        ax.plot(thetas, curve / curve.max(), style, label=label)
    ax.set(xlabel="θ, the probability of spam", ylabel="height ÷ peak height")
    ax.set_xlim(0, 0.6)
    ax.set_title(
        f"{N1} spams in {N} emails\n"
        f"maximum likelihood {N1 / N:.3f}, MAP {thetas[belief.argmax()]:.3f}"
    )
axes[1].legend()
plt.show()

# %% [markdown]
# On the left, the prior pulls the estimate away from 0. On the right are 500 emails drawn from the
# real inbox. Their likelihood is so narrow that the same prior hardly moves it, and the two
# estimates nearly agree. A prior matters most when data is scarce.
#
# ## On your own data
#
# Any two columns of categories make a joint table. Read your file with
# `frame = pd.read_csv("yours.csv")`, and name the column that you can see and the one that you want
# to predict. Here we ask what the word "winner" says about spam.

# %%
frame, seen, wanted = email, "winner", "spam"  # Put your own table and columns here.
own_joint = pd.crosstab(frame[seen], frame[wanted], normalize=True)  # It divides by the total.
pd.DataFrame(pr.conditional(own_joint, given="x"), own_joint.index, own_joint.columns).round(3)

# %% [markdown]
# Each row is a posterior. About 31% of the emails with that word are spam, against 9% of the rest.
#
# ## Summary
#
# - A joint distribution $p(x, y)$ gives the probability of every pair of values.
# - The sum rule adds a variable away. The product rule splits a joint probability into a marginal
#   and a conditional one.
# - Bayes' rule multiplies the prior by the likelihood, and rescales the result to sum to 1.
# - An expectation is an average weighted by probability. The mean, the variance, the covariance and
#   the expected cost of an action are all expectations.
# - Maximum likelihood picks the parameters that make the data most probable. For counts it gives
#   $N_k / N$, and it is the same as minimising the cross-entropy.
# - MAP adds the logarithm of a prior, which steadies the estimate when there is little data.
#
# ## Check yourself
#
# **1.** In the inbox of 20 emails, what is the probability of spam for an email that holds a
# number?
#
# <details><summary>Answer</summary>
#
# Keep the bottom row, which has 15 emails. One is spam, so the answer is $1/15 = 0.067$. Bayes'
# rule agrees: $0.25 \times 0.2 / 0.75 = 0.067$.
#
# </details>
#
# **2.** The prior sums to 1, but our likelihoods 0.125 and 0.75 do not. Is that a mistake?
#
# <details><summary>Answer</summary>
#
# No. They are shares of two different groups, the good mail and the spam. The numbers $p(x \mid y)$
# sum to 1 when you hold $y$ fixed and go through the values of $x$. A likelihood holds $x$ fixed
# and goes through the values of $y$.
#
# </details>
#
# **3.** A patient who tested positive takes a second, equally good test, whose errors are
# independent of the first one's. It is positive too. How probable is the illness now?
#
# <details><summary>Answer</summary>
#
# The first posterior, 0.154, becomes the new prior. The products are $0.154 \times 0.9 = 0.139$ for
# ill and $0.846 \times 0.05 = 0.042$ for healthy. So the answer is $0.139 / 0.181 = 0.77$.
#
# </details>
#
# **4.** With our costs of 10 and 1, how probable must spam be before it pays to hide an email?
#
# <details><summary>Answer</summary>
#
# Call that probability $s$. Hiding costs $10 (1 - s)$ on average, and showing costs $s$. Hiding is
# cheaper when $s > 10/11$, which is about 0.91.
#
# </details>
#
# **5.** For which prior is the MAP estimate the same as the maximum likelihood estimate?
#
# <details><summary>Answer</summary>
#
# They are always the same for a flat prior, under which every $\theta$ is equally probable. Then
# $\log p(\theta)$ is a constant, and adding a constant does not move the peak.
#
# </details>
#
# ## Further reading
#
# - Joseph Blitzstein and Jessica Hwang, *Introduction to Probability* (second edition, 2019).
#   Chapter 2 teaches conditional probability through many worked examples.
# - Christopher Bishop, *Pattern Recognition and Machine Learning* (2006). Section 1.2 goes from the
#   sum and product rules to maximum likelihood and MAP.
# - Allen Downey, *Think Bayes* (second edition, 2021). It solves problems in Python with grids of
#   candidates, as we did for MAP.
#
# ## Next
#
# Write these functions yourself in the [exercises](exercises/ex15_probability.ipynb). Then
# [16, conjugate priors](16_conjugate_priors.ipynb) shows how to get the posterior of $\theta$ with
# no grid, just by adding counts.
