# %% [markdown]
# # Exercises 16: conjugate priors
#
# You will write a coin's MAP estimate, its marginal likelihood and its exponential-family form, and
# use them to rank films fairly. The [walkthrough](../16_conjugate_priors.ipynb) has the ideas.
#
# Fill in a function and run its cell. `check` tries it and tells you what it finds. If you are
# stuck, `hint(beta_map)` gives one more hint on each call, and `solution(beta_map)` shows an
# answer.

# %%
import matplotlib.pyplot as plt
import numpy as np

from tfml.datasets import load_films, load_ratings
from tfml.exercises import check, check_task, hint, progress, ready, solution
from tfml.plots import use_style

use_style()

# %% [markdown]
# ## 1. The MAP estimate
#
# $$p(\mu \mid x) \propto \mu^{N_1} (1 - \mu)^{N_0} \cdot \mu^{a - 1} (1 - \mu)^{b - 1}$$
#
# `x` is (N,) and holds $N_1$ ones and $N_0$ zeros. `a` and `b` are at least 1. Return the $\mu$ at
# which this posterior is highest.


# %%
def beta_map(x, a, b):
    """Return the mode of the posterior, one number."""
    # Your code here.


check(beta_map)

# %% [markdown]
# ## 2. The marginal likelihood
#
# $$p(x) = \frac{B(a + N_1,\ b + N_0)}{B(a, b)}$$
#
# Return $\log p(x)$, for the throws in the order given. `x` may be long, so stay in logs:
# `scipy.special.betaln(a, b)` is $\log B(a, b)$.


# %%
def beta_log_evidence(x, a, b):
    """Return log p(x), one number."""
    # Your code here.


check(beta_log_evidence)

# %% [markdown]
# ## 3. The coin as an exponential family
#
# $$\mu^x (1 - \mu)^{1 - x} = \exp\big[\eta\, x - a(\eta)\big]$$
#
# `mu` is a number strictly between 0 and 1. Return the natural parameter $\eta$ and the log
# normaliser $a(\eta)$ that make this true for $x = 0$ and $x = 1$.


# %%
def bernoulli_natural(mu):
    """Return (eta, a), two numbers."""
    # Your code here.


check(bernoulli_natural)

# %% [markdown]
# ## Your functions rank films
#
# Each film is a coin, and a rating of 4 or more is a 1. By maximum likelihood, a film with a single
# fan beats every classic. Your marginal likelihood chooses how strong a prior the data calls for,
# and your MAP estimate ranks with it.

# %%
if ready(beta_map, beta_log_evidence, bernoulli_natural):
    ratings = load_ratings()
    liked = (ratings["rating"] >= 4).astype(int).groupby(ratings["item"])
    votes = {item: x.to_numpy() for item, x in liked}
    print(sum(x.all() for x in votes.values()), "films tie for first place by maximum likelihood.")

    strengths = [1, 1.5, 2, 3, 5, 10, 20]
    evidence = [sum(beta_log_evidence(x, s, s) for x in votes.values()) for s in strengths]
    best = strengths[np.argmax(evidence)]
    fig, ax = plt.subplots(figsize=(6, 3))
    ax.semilogx(strengths, evidence, "o-")
    ax.set(xlabel="pseudocounts a = b", ylabel="log marginal likelihood", title=f"best at {best}")
    plt.show()

    mu = {item: beta_map(x, best, best) for item, x in votes.items()}
    titles = load_films()["title"]
    for item in sorted(mu, key=mu.get, reverse=True)[:5]:
        eta, x = bernoulli_natural(mu[item])[0], votes[item]
        print(f"MAP {mu[item]:.3f}, log odds {eta:.2f}, {x.sum()} of {len(x)}: {titles[item]}")

# %% [markdown]
# ## To think about
#
# **1. Laplace smoothing gives $(N_1 + 1) / (N + 2)$. Which prior is that?**
#
# <details><summary>Answer</summary>
#
# Either of two. It is the predictive under Beta(1, 1), and it is the mode under Beta(2, 2).
#
# </details>
#
# **2. Does the order of the throws change the posterior?**
#
# <details><summary>Answer</summary>
#
# No. The data enters only through $N_1$ and $N_0$, which is what makes them sufficient statistics.
#
# </details>
#
# **3. What is the slope of $a(\eta) = \log(1 + e^\eta)$?**
#
# <details><summary>Answer</summary>
#
# It is the sigmoid $1 / (1 + e^{-\eta})$, which is $\mu$. In every exponential family the slope of
# the log normaliser is the mean of $t(x)$.
#
# </details>

# %% [markdown]
# ## Find the bug
#
# The three tasks from here on are for practice, and earn no marks. In the first, mend the function
# and run its cell again, until `check_task` passes it.
#
# With a conjugate prior, you can update your belief each evening and throw the day's data away. The
# result should be the same as from one update with all the data. Here the same six throws give two
# different posteriors.


# %%
def belief_after(a, b, days):
    """Return the posterior's (a, b). Each entry of days is an array of 0s and 1s."""
    a_now, b_now = a, b
    for throws in days:
        a_now, b_now = a + np.sum(throws == 1), b + np.sum(throws == 0)
    return int(a_now), int(b_now)


six_throws = np.array([1, 1, 1, 1, 0, 0])
print("In one day:   ", belief_after(2, 2, [six_throws]))
print("In three days:", belief_after(2, 2, np.split(six_throws, 3)))
check_task(belief_after)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Each throw should add 1 to a + b. Which throws does the second result hold?
#
# </details>
#
# <details><summary>The bug</summary>
#
# Every day starts again from the first prior, so only the last day counts. Yesterday's posterior
# must be today's prior. The pseudocounts are the only memory that there is.
#
# ```diff
# -        a_now, b_now = a + np.sum(throws == 1), b + np.sum(throws == 0)
# +        a_now, b_now = a_now + np.sum(throws == 1), b_now + np.sum(throws == 0)
# ```
#
# </details>

# %% [markdown]
# ## Derive it
#
# Here is another conjugate pair. The number of orders $x$ on one day is Poisson, and its rate
# $\lambda$ has a Gamma prior:
#
# $$p(x \mid \lambda) \propto \lambda^x e^{-\lambda}
# \qquad p(\lambda) \propto \lambda^{a - 1} e^{-b\lambda}$$
#
# The mean of that Gamma distribution is $a / b$. You have the counts of $N$ independent days. Show
# that the posterior is a Gamma distribution too, and find its mean.
#
# Work it out on paper, and then type your formula. `check_task` finds the same number in another
# way, and compares.


# %%
def expected_rate(counts, a, b):
    """Return the posterior mean of the rate, one number."""
    # Your formula here.


check_task(expected_rate)

# %% [markdown]
# <details><summary>The derivation</summary>
#
# Multiply the prior by the $N$ likelihoods, and collect the powers:
#
# $$p(\lambda \mid x) \propto \lambda^{a + \sum_n x_n - 1}\, e^{-(b + N)\lambda}$$
#
# This has the prior's form, with $a + \sum_n x_n$ in place of $a$, and $b + N$ in place of $b$. So
# its mean is $(a + \sum_n x_n) / (b + N)$. The prior acts like $b$ earlier days with $a$ orders
# among them.
#
# ```python
# def expected_rate(counts, a, b):
#     return (a + np.sum(counts)) / (b + len(counts))
# ```
#
# </details>

# %% [markdown]
# ## Which method, and why?
#
# An old web page made 60 sales in 1,000 visits, and a new one has made 2 in 20. The owner asks how
# likely it is that the new page is really better. You put a Beta prior on each page's rate. What
# should you compare?
#
# - **A.** The two whole posteriors, by drawing many rates from each.
# - **B.** The two MAP estimates.
# - **C.** The two marginal likelihoods.
#
# Choose one, and give your reason in a sentence. Say what is wrong with the others, too.
#
# <details><summary>If you chose A</summary>
#
# **This is the best choice.** The share of the draws in which the new page wins is the very
# probability that was asked for. The new page's posterior is wide, so the answer will be well short
# of certain.
#
# </details>
#
# <details><summary>If you chose B</summary>
#
# **There is a better choice.** Each is only the peak of a posterior. They say which rate looks
# higher, but not how surely: under a flat prior, 2 in 20 has the same peak as 200 in 2,000.
#
# </details>
#
# <details><summary>If you chose C</summary>
#
# **There is a better choice.** A marginal likelihood compares models of the same data. These are of
# different data, and the 20 visits would win merely because a short sequence is more probable than
# a long one.
#
# </details>

# %%
progress("16_conjugate_priors")
