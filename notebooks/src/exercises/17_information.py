# %% [markdown]
# # Exercises 17: information
#
# You will write entropy, KL divergence and mutual information, and use them to find what best tells
# penguins apart. Use natural logarithms throughout. The [walkthrough](../17_information.ipynb) has
# the ideas.
#
# Fill in a function and run its cell. `check` tries it and tells you what it finds. If you are
# stuck, `hint(entropy)` gives one more hint on each call, and `solution(entropy)` shows an answer.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml.datasets import load_penguins
from tfml.exercises import check, hint, progress, ready, solution
from tfml.plots import use_style

use_style()

# %% [markdown]
# ## 1. Entropy
#
# $$H[p] = -\sum_x p(x) \log p(x)$$
#
# `p` is (K,) and sums to 1. It may hold zeros, and $0 \log 0$ counts as 0.


# %%
def entropy(p):
    """Return H[p] in nats, one number."""
    # Your code here.


check(entropy)

# %% [markdown]
# ## 2. KL divergence
#
# $$\mathrm{KL}(p \,\|\, q) = \sum_x p(x) \log \frac{p(x)}{q(x)}$$
#
# `p` and `q` are both (K,). A term with $p(x) = 0$ counts as 0. If $q$ rules out something that $p$
# allows, the answer is `np.inf`.


# %%
def kl_divergence(p, q):
    """Return KL(p || q) in nats, one number."""
    # Your code here.


check(kl_divergence)

# %% [markdown]
# ## 3. Mutual information
#
# $$I[x; y] = \sum_{x, y} p(x, y) \log \frac{p(x, y)}{p(x)\, p(y)}$$
#
# `joint` has a row for each $x$ and a column for each $y$, and sums to 1. It may hold zeros.


# %%
def mutual_information(joint):
    """Return I[x; y] in nats, one number."""
    # Your code here.


check(mutual_information)

# %% [markdown]
# ## Your functions choose a question
#
# You may learn one thing about a penguin before you guess its species. Each measurement is cut into
# four equally common ranges. A decision tree chooses its questions in just this way.

# %%
if ready(entropy, kl_divergence, mutual_information):
    penguins = load_penguins().dropna()
    species = penguins.pop("species")
    information = {}
    for name, column in penguins.items():
        answers = pd.qcut(column, 4) if column.nunique() > 4 else column
        information[name] = mutual_information(
            pd.crosstab(species, answers, normalize=True).to_numpy()
        )

    prior = species.value_counts(normalize=True).sort_index().to_numpy()
    ax = pd.Series(information).sort_values().plot.barh(label="I[species; answer]")
    ax.axvline(entropy(prior), color="black", linestyle="--", label="H[species]")
    ax.set(xlabel="nats", ylabel="question")
    ax.legend(loc="lower center")
    plt.show()

    for island, row in pd.crosstab(penguins["island"], species, normalize="index").iterrows():
        print(f"{island}: KL(posterior || prior) = {kl_divergence(row.to_numpy(), prior):.3f}")

# %% [markdown]
# ## To think about
#
# **1. Why can no bar pass the dashed line?**
#
# <details><summary>Answer</summary>
#
# $I[x; y] = H[x] - H[x \mid y]$, and the entropy that remains cannot be negative. At best, an
# answer settles the species.
#
# </details>
#
# **2. How are the three KL divergences related to the bar for the island?**
#
# <details><summary>Answer</summary>
#
# The bar is their average, weighted by each island's share of the penguins. Mutual information is
# how far you expect an answer to move your belief.
#
# </details>
#
# **3. A distribution has six outcomes. Must its entropy be above log 5?**
#
# <details><summary>Answer</summary>
#
# No. Six outcomes allow up to log 6, but if one of them takes nearly all the probability, the
# entropy is close to 0.
#
# </details>

# %%
progress("17_information")
