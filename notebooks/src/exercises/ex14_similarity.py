# %% [markdown]
# # Exercises 14: distances and scaling
#
# You will write the Minkowski distance and the three scalings, and use them to tell penguins apart.
# You will also work out why nothing is near in many dimensions.
# The [walkthrough](../14_similarity.ipynb) has the ideas.
#
# Fill in a function and run its cell. `check` tries it and tells you what it finds. If you are
# stuck, `hint(minkowski)` gives one more hint on each call, and `solution(minkowski)` shows an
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
# ## 1. The Minkowski distance
#
# $$\text{distance} = \Big(\sum_{d=1}^D |x_d - y_d|^q\Big)^{1/q}$$
#
# `x` and `y` have shape (D,), and `q` is a finite number, 1 or more. Return one number.


# %%
def minkowski(x, y, q):
    """Return the Minkowski distance of order q between x and y."""
    # Your code here.


check(minkowski)

# %% [markdown]
# ## 2. Three scalings
#
# | `method` | Formula |
# | --- | --- |
# | `"min-max"` | $(X - X_{\min}) / (X_{\max} - X_{\min})$ |
# | `"z-score"` | $(X - \mu) / \sigma$, where $\sigma^2$ divides by N |
# | `"max"` | $X / \max \lvert X \rvert$ |
#
# `X_train` is (N, D) and `X` is (P, D). Take each column's statistics from `X_train`, and return
# `X` scaled by them, as (P, D). No column of `X_train` is constant, so no divisor is 0.


# %%
def scale(X_train, X, method):
    """Return X, (P, D), scaled by the statistics of X_train."""
    # Your code here.


check(scale)

# %% [markdown]
# ## 3. The curse of dimensionality
#
# Points are spread evenly through a unit cube in $D$ dimensions. How long must the edge of a
# smaller cube be, to hold the share `fraction` of them? Return one number.


# %%
def edge_length(fraction, D):
    """Return the edge of the cube that holds this share of the unit cube."""
    # Your code here.


check(edge_length)

# %% [markdown]
# ## Your functions name the species
#
# Each of 80 test penguins gets the species of the nearest of 100 known ones. Which matters more,
# the choice of distance or the choice to scale?

# %%
if ready(minkowski, scale):
    penguins = load_penguins().drop(columns=["island", "sex", "year"]).dropna()
    penguins = penguins.sample(180, random_state=0)
    species, X = penguins["species"].to_numpy(), penguins.drop(columns="species").to_numpy()

    right = {}
    for method in "none", "min-max", "z-score", "max":
        Z = X if method == "none" else np.asarray(scale(X[:100], X, method))
        for q in 1, 2, 4:
            nearest = [np.argmin([minkowski(z, known, q) for known in Z[:100]]) for z in Z[100:]]
            right.setdefault(f"q = {q}", {})[method] = np.mean(species[nearest] == species[100:])

    ax = pd.DataFrame(right).plot.bar(rot=0, xlabel="scaling", ylabel="share named rightly")
    hatch_bars(ax)
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    plt.show()

# %% [markdown]
# ## Your neighbourhood stops being local
#
# How much of each axis must it span, to hold just 1% of the data?

# %%
if ready(edge_length):
    for D in 1, 2, 4, 10, 100:
        print(f"D = {D:3}: {edge_length(0.01, D):.0%}")

# %% [markdown]
# ## To think about
#
# **1. A test value comes out of min-max scaling as 1.3. Is that a bug?**
#
# <details><summary>Answer</summary>
#
# No. It is larger than anything in the training data. Only the training data is sure to lie between
# 0 and 1.
#
# </details>
#
# **2. Does subtracting the mean change anyone's nearest neighbour?**
#
# <details><summary>Answer</summary>
#
# No. A distance depends only on differences, and a shift cancels in each of them. It is the
# division, by a different number in each column, that changes the neighbours.
#
# </details>
#
# **3. Why must q be at least 1? Try q = 1/2 on (0, 0), (1, 0) and (1, 1).**
#
# <details><summary>Answer</summary>
#
# From (0, 0) straight to (1, 1) is (1 + 1)² = 4, but by way of (1, 0) it is 1 + 1 = 2. A detour is
# shorter than the direct way, so this is no distance.
#
# </details>

# %% [markdown]
# ## Find the bug
#
# The three tasks from here on are for practice, and earn no marks. In the first, mend the function
# and run its cell again, until `check_task` passes it.
#
# To compare distances or scalings, you can ask how often a point has the same label as its nearest
# neighbour among the other points. `D` is the (N, N) table of distances. The labels below are coin
# tosses, so the answer should be near 50%. It is too good to be true.


# %%
def neighbour_accuracy(D, labels):
    """Return the share of the points that have their nearest neighbour's label."""
    nearest = D.argmin(axis=1)
    return np.mean(labels[nearest] == labels)


places, tosses = np.random.default_rng(0).random((2, 200))
print(f"{neighbour_accuracy(abs(places[:, None] - places), tosses > 0.5):.0%} right")
check_task(neighbour_accuracy)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Print `nearest`. What is on the diagonal of `D`?
#
# </details>
#
# <details><summary>The bug</summary>
#
# Every point is at distance 0 from itself, so it is its own nearest neighbour. Rule out the
# diagonal, without changing the caller's table. Random labels are a good test of any score: if it
# is still high, the answer is leaking in.
#
# ```diff
# -    nearest = D.argmin(axis=1)
# +    nearest = np.where(np.eye(len(D)), np.inf, D).argmin(axis=1)
# ```
#
# </details>

# %% [markdown]
# ## Derive it
#
# Two points are drawn independently and evenly from a cube in $D$ dimensions, with edges of length
# $L$. Find the average of their squared Euclidean distance. Work out one coordinate first. A number
# drawn evenly from 0 to $L$ has the mean $L/2$, and its square has the mean $L^2/3$.
#
# Work it out on paper, and then type your formula. `check_task` finds the same number in another
# way, and compares.


# %%
def mean_square_distance(D, edge):
    """Return the average squared distance, one number."""
    # Your formula here.


check_task(mean_square_distance)

# %% [markdown]
# <details><summary>The derivation</summary>
#
# In one coordinate, $\mathbb{E}[(x - y)^2] = \mathbb{E}[x^2] - 2\,\mathbb{E}[x]\,\mathbb{E}[y] +
# \mathbb{E}[y^2]$, since $x$ and $y$ are independent. That is $L^2/3 - L^2/2 + L^2/3 =
# L^2/6$. The squared distance adds up $D$ such terms:
#
# $$\frac{D L^2}{6}$$
#
# Each useless feature adds its share, and buries the useful ones deeper. The $L^2$ shows why units
# matter: a feature with ten times the range counts a hundred times as much.
#
# ```python
# def mean_square_distance(D, edge):
#     return D * edge**2 / 6
# ```
#
# </details>

# %% [markdown]
# ## Which method, and why?
#
# A workshop looks for the spare part that is most like a broken one. Each part has 12 measurements,
# all in millimetres. Small differences do no harm, even in all 12, but one large difference means
# that the part will not fit. Which distance should it use?
#
# - **A.** The Manhattan distance, with q = 1.
# - **B.** The Euclidean distance, after z-scoring each measurement.
# - **C.** The Minkowski distance with a large q, on the millimetres.
#
# Choose one, and give your reason in a sentence. Say what is wrong with the others, too.
#
# <details><summary>If you chose A</summary>
#
# **There is a better choice.** It adds the differences up. A part that is 0.2 mm off everywhere
# scores 2.4, and loses to a useless one that is 2 mm off in one place. Manhattan suits the opposite
# case, where one wild measurement should be forgiven.
#
# </details>
#
# <details><summary>If you chose B</summary>
#
# **There is a better choice.** Scaling is for features whose units cannot be compared. Here a
# millimetre matters equally everywhere, and z-scores would shrink a large gap in any measurement
# that varies a lot between parts.
#
# </details>
#
# <details><summary>If you chose C</summary>
#
# **This is the best choice.** As q grows, the largest difference takes over the sum. In the limit
# the distance is simply the worst mismatch, which is what decides whether the part fits.
#
# </details>

# %%
progress("14_similarity")
