# %% [markdown]
# # Exercises 15: probability
#
# You will write the sum rule, Bayes' rule, an expectation and maximum likelihood, and use them to
# work out a penguin's species from its island and its weight. The
# [walkthrough](../15_probability.ipynb) has the ideas.
#
# Fill in a function and run its cell. `check` tries it and tells you what it finds. If you are
# stuck, `hint(marginals)` gives one more hint on each call, and `solution(marginals)` shows an
# answer.
#
# Real data comes in many forms, so `check` may also give you arrays of integers, or numbers that
# are very large or very small. Take care that no result is cut to a whole number, or swayed by a
# small constant that you add.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml.datasets import load_penguins
from tfml.exercises import check, check_task, hint, progress, ready, solution
from tfml.plots import hatch_bars, use_style

use_style()

# %% [markdown]
# ## 1. The sum rule
#
# $$p(x) = \sum_y p(x, y) \qquad\qquad p(y) = \sum_x p(x, y)$$
#
# `joint` has a row for each $x$ and a column for each $y$, and sums to 1. Return `(p_x, p_y)`.


# %%
def marginals(joint):
    """Return (p_x, p_y): one probability for each row, and one for each column."""
    # Your code here.


check(marginals)

# %% [markdown]
# ## 2. Bayes' rule
#
# $$p(y \mid x) = \frac{p(x \mid y)\, p(y)}{\sum_{y'} p(x \mid y')\, p(y')}$$
#
# You have seen $x$, and want to know the label $y$. `prior` holds $p(y)$, and `likelihood` holds
# $p(x \mid y)$. Both are (K,), with one entry for each value of $y$, and $y'$ runs through all
# those values. The prior sums to 1. The likelihood need not.


# %%
def bayes_posterior(prior, likelihood):
    """Return the posterior, (K,)."""
    # Your code here.


check(bayes_posterior)

# %% [markdown]
# ## 3. Expectation
#
# $$\mathbb{E}[f(X)] = \sum_x f(x)\, p(x)$$
#
# `values` is (K,) and holds each $f(x)$. `p` is (K,) and sums to 1. Return one number.


# %%
def expectation(values, p):
    """Return E[f], one number."""
    # Your code here.


check(expectation)

# %% [markdown]
# ## 4. Maximum likelihood
#
# $$\theta^* = \arg\max_\theta \sum_k N_k \log \theta_k$$
#
# `counts` is (K,) and holds each $N_k$. At least one is above 0. Return the probabilities
# $\theta^*$.


# %%
def categorical_mle(counts):
    """Return theta, (K,): the probabilities that make the counts most likely."""
    # Your code here.


check(categorical_mle)

# %% [markdown]
# ## Your functions name a penguin
#
# You meet a penguin on Biscoe Island, and then you weigh it. Each clue's posterior is the prior for
# the next. This treats the clues as independent within a species.

# %%
if ready(marginals, bayes_posterior, expectation, categorical_mle):
    penguins = load_penguins().dropna()
    clues = {
        "on Biscoe": penguins["island"] == "Biscoe",
        "and under 4 kg": penguins["body_mass_g"] < 4000,
    }
    joint = pd.crosstab(penguins["species"], penguins["island"], normalize=True)

    belief, _ = marginals(joint.to_numpy())
    beliefs = {"a penguin": belief}
    for name, clue in clues.items():
        counts = pd.crosstab(penguins["species"], clue).to_numpy()
        likelihood = np.array([categorical_mle(row)[1] for row in counts])
        belief = beliefs[name] = bayes_posterior(np.array(belief), likelihood)

    flippers = penguins.groupby("species")["flipper_length_mm"].mean().to_numpy()
    for name, p in beliefs.items():
        print(f"{name}: expect flippers of {expectation(flippers, np.array(p)):.0f} mm")

    ax = pd.DataFrame(beliefs, joint.index).T.plot.bar(rot=0)
    ax.set(xlabel="what you know", ylabel="probability")
    hatch_bars(ax)
    ax.legend()
    plt.show()

# %% [markdown]
# ## To think about
#
# **1. The first clue takes the Chinstrap to exactly 0. Can any later clue bring it back?**
#
# <details><summary>Answer</summary>
#
# No. Bayes' rule multiplies, and 0 stays 0. Maximum likelihood gave that 0 because no Chinstrap in
# this sample lives on Biscoe. A prior on the counts would leave a small chance.
#
# </details>
#
# **2. What happens to the posterior if you multiply every likelihood by 10?**
#
# <details><summary>Answer</summary>
#
# Nothing, since the denominator grows by the same factor. Only the ratios of the likelihoods
# matter.
#
# </details>
#
# **3. A test is right 99% of the time, for the ill and the healthy alike. One person in 100 is ill.
# What does a positive result mean?**
#
# <details><summary>Answer</summary>
#
# An even chance. Of 10,000 people, 99 are ill and positive, and 99 are healthy and positive.
#
# </details>

# %% [markdown]
# ## Find the bug
#
# The three tasks from here on are for practice, and earn no marks. In the first, mend the function
# and run its cell again, until `check_task` passes it.
#
# To draw from a distribution `p`, lay its probabilities end to end along the line from 0 to 1. Then
# draw `u` evenly from that line, and see in whose stretch it falls. The shares below should be near
# 0.2, 0.3 and 0.5. Instead there is a fourth outcome, which does not exist.


# %%
def pick_outcomes(p, u):
    """Return the outcome, from 0 to len(p) - 1, in whose stretch each u falls."""
    right_ends = np.array(p)
    return np.searchsorted(right_ends, u)


picked = pick_outcomes([0.2, 0.3, 0.5], np.random.default_rng(0).random(10_000))
print("Shares:", (np.bincount(picked) / len(picked)).round(2))
check_task(pick_outcomes)

# %% [markdown]
# <details><summary>Hint</summary>
#
# `np.searchsorted` counts how many of the ends lie below each `u`. Draw the line. Where does the
# second stretch end?
#
# </details>
#
# <details><summary>The bug</summary>
#
# The probabilities are the stretches' lengths, not their ends. The ends are the running totals,
# 0.2, 0.5 and 1, which are called the cumulative distribution.
#
# ```diff
# -    right_ends = np.array(p)
# +    right_ends = np.cumsum(p)
# ```
#
# </details>

# %% [markdown]
# ## Derive it
#
# Maximum likelihood works for densities too. The wait $t$ between two calls to a help desk has the
# density $p(t \mid \lambda) = \lambda e^{-\lambda t}$, where $\lambda$ is the rate of calls. You
# have timed $N$ independent waits. Write down their log likelihood, and find the $\lambda$ at which
# it is highest.
#
# Work it out on paper, and then type your formula. `check_task` finds the same number in another
# way, and compares.


# %%
def best_rate(waits):
    """Return the most likely rate, given an array of waits."""
    # Your formula here.


check_task(best_rate)

# %% [markdown]
# <details><summary>The derivation</summary>
#
# Independent densities multiply, so their logs add up to $N \log\lambda - \lambda \sum_n t_n$. The
# slope of that is $N / \lambda - \sum_n t_n$. It falls as $\lambda$ grows, and passes zero at
#
# $$\lambda^* = \frac{N}{\sum_n t_n}$$
#
# This is the number of calls divided by the time that they took, as common sense would have it. It
# is not the mean of the $1 / t_n$, which one short wait would blow up.
#
# ```python
# def best_rate(waits):
#     return len(waits) / np.sum(waits)
# ```
#
# </details>

# %% [markdown]
# ## Which method, and why?
#
# A shop has sold a new kettle three times, and none has come back. Across its hundreds of other
# kettles, between 4% and 12% come back. It must set money aside for returns of the new one. How
# should it estimate their chance?
#
# - **A.** By maximum likelihood, from the three sales.
# - **B.** By the other kettles' average, from now on.
# - **C.** By Bayes' rule, with a prior taken from the other kettles.
#
# Choose one, and give your reason in a sentence. Say what is wrong with the others, too.
#
# <details><summary>If you chose A</summary>
#
# **There is a better choice.** That gives 0 out of 3, and calls a return impossible. But even at a
# rate of 12%, three sales bring no return about two times in three.
#
# </details>
#
# <details><summary>If you chose B</summary>
#
# **There is a better choice.** Today that is nearly right. But it never learns, so it would say the
# same after 300 of 1,000 new kettles had come back.
#
# </details>
#
# <details><summary>If you chose C</summary>
#
# **This is the best choice.** After three sales the posterior is close to the prior. As sales mount
# up, the likelihood takes over, and the estimate moves smoothly to this kettle's own rate.
#
# </details>

# %%
progress("15_probability")
