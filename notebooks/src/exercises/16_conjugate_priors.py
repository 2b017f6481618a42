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
from tfml.exercises import check, hint, progress, ready, solution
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

# %%
progress("16_conjugate_priors")
