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
from tfml.exercises import check, check_task, hint, progress, ready, solution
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

# %% [markdown]
# ## Find the bug
#
# The three tasks from here on are for practice, and earn no marks. In the first, mend the function
# and run its cell again, until `check_task` passes it.
#
# Mutual information starts from a joint table. This function builds one from two arrays of category
# numbers, which count from 0. A joint table must add up to 1, and this one does not.


# %%
def joint_table(x, y):
    """Return the table whose entry (i, j) is the share of the examples with x = i and y = j."""
    counts = np.zeros((x.max() + 1, y.max() + 1))
    counts[x, y] += 1
    return counts / len(x)


cloudy, rainy = np.array([0, 0, 0, 1, 1, 1, 1, 1]), np.array([0, 0, 0, 0, 1, 1, 1, 1])
print("The table adds up to", joint_table(cloudy, rainy).sum())
check_task(joint_table)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Print `counts`. The pair (1, 1) occurs four times. What is its count?
#
# </details>
#
# <details><summary>The bug</summary>
#
# With arrays as indices, `+=` reads all the old values first, and then writes each old value
# plus 1. A cell that is named four times gets the same 1 written four times. Use a loop, or
# `np.add.at`, which adds once for each mention.
#
# ```diff
# -    counts[x, y] += 1
# +    np.add.at(counts, (x, y), 1)
# ```
#
# </details>

# %% [markdown]
# ## Derive it
#
# You toss a coin until it shows heads, which has chance $\mu$ on each toss. The chance of $k$ tails
# before that is
#
# $$p(k) = (1 - \mu)^k \mu \qquad k = 0, 1, 2, \dots$$
#
# and the mean of $k$ is $(1 - \mu) / \mu$. Find the entropy of $k$, in nats, as a formula with no
# sum in it.
#
# Work it out on paper, and then type your formula. `check_task` finds the same number in another
# way, and compares.


# %%
def waiting_entropy(mu):
    """Return the entropy of the number of tails, one number."""
    # Your formula here.


check_task(waiting_entropy)

# %% [markdown]
# <details><summary>The derivation</summary>
#
# The entropy is the mean of $-\log p(k) = -k \log(1 - \mu) - \log\mu$. Only $k$ varies there, so
# put in its mean:
#
# $$H = -\frac{1 - \mu}{\mu} \log(1 - \mu) - \log\mu$$
#
# A fair coin gives $\log 4$. There are endlessly many outcomes, yet they are only as uncertain as
# four equally likely ones.
#
# ```python
# def waiting_entropy(mu):
#     return -(1 - mu) / mu * np.log(1 - mu) - np.log(mu)
# ```
#
# </details>

# %% [markdown]
# ## Which method, and why?
#
# A power company wants to know which of 40 readings say most about whether demand will be high. It
# suspects temperature, since demand is high on very cold days and on very hot ones. It has ten
# years of hourly records. How should it rank the readings?
#
# - **A.** By their correlation with high demand.
# - **B.** By their own entropy.
# - **C.** By their mutual information with high demand, after cutting each into a few ranges.
#
# Choose one, and give your reason in a sentence. Say what is wrong with the others, too.
#
# <details><summary>If you chose A</summary>
#
# **There is a better choice.** Correlation measures a straight-line trend. The cold days and the
# hot days pull in opposite directions, so temperature could score nearly 0.
#
# </details>
#
# <details><summary>If you chose B</summary>
#
# **There is a better choice.** Entropy says how much a reading varies, not whether that has
# anything to do with demand. A sensor that gives pure noise could come first.
#
# </details>
#
# <details><summary>If you chose C</summary>
#
# **This is the best choice.** It is 0 only if the two are independent, so it sees a link of any
# shape. Keep the ranges few: with nearly empty cells, even noise seems to carry information.
#
# </details>

# %%
progress("17_information")
