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

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml.datasets import load_penguins
from tfml.exercises import check, hint, progress, ready, solution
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
# $$p(x \mid y) = \frac{p(y \mid x)\, p(x)}{\sum_{x'} p(y \mid x')\, p(x')}$$
#
# You have seen $y$. `prior` and `likelihood` are both (K,), with one entry for each value of $x$.
# The prior sums to 1. The likelihood need not.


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

# %%
progress("15_probability")
