# %% [markdown]
# # Similarity, scaling and the curse of dimensionality
#
# You have measured the bill and the weight of a penguin, and you want to know its species. A
# natural plan is to find the most similar penguin in your records, and guess that yours is the same
# kind. But which one is the most similar? Is it the bird whose bill is 1 millimetre longer, or the
# one that is 50 grams heavier? A computer needs a formula, and the answer depends on the formula,
# on the units, and on how many things you measured.
#
# **Before you start.** You need Pythagoras' theorem, the mean and the standard deviation, and a
# little NumPy. As in [the previous chapter](13_itemsets.ipynb), $N$ is the number of examples and
# $D$ is the number of features. The [glossary](glossary.ipynb) explains the terms.
#
# **By the end** you can
#
# - work out the Euclidean, Manhattan and Minkowski distances by hand,
# - show how the units of the features decide which example is nearest,
# - scale features in three ways, and choose between them,
# - explain why distances say less when there are many features.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml.datasets import load_penguins
from tfml.exercises import show_source
from tfml.plots import COLORS, GREY, LIGHT_GREY, LINES, MARKERS, hatch_bars, slider, use_style
from tfml.similarity import (
    ZScoreScaler,
    cosine_distance,
    distance_contrast,
    edge_length,
    euclidean,
    manhattan,
    minkowski,
    nearest_neighbors,
    pairwise_distances,
    relative_contrast,
    scale,
    volume_fraction,
)

use_style()

# %% [markdown]
# ## Why similarity matters
#
# Much of machine learning rests on one idea: similar examples should be treated alike. The lecture
# gives three cases, each about two similar examples $x$ and $x'$.
#
# - In **regression**, their predictions $f(x)$ and $f(x')$ should be similar. Similar houses should
#   get similar prices.
# - In **clustering**, they should be put in the same group. Similar customers should form one
#   cluster.
# - In **dimensionality reduction**, they should stay close when we describe them with fewer
#   numbers. Similar films should lie together on a map.
#
# To make this exact, we treat an example with $D$ features as a point with $D$ coordinates. We say
# that the point has $D$ **dimensions**. A **distance** is then a number that says how far apart two
# points are. It is 0 for identical points, and a smaller distance means more similar examples.
#
# ## Three distances
#
# Take the points $x = (1, 1)$ and $y = (4, 5)$. They differ by 3 in the first feature and by 4 in
# the second. A distance has to combine these two gaps into one number.

# %%
# Picture: Two points are joined by a straight line of length 5, and by a walk of 3 and then 4.
fig, ax = plt.subplots(figsize=(6, 3.5))
ax.plot([1, 4], [1, 5], label="Euclidean: 5")
ax.plot([1, 4, 4], [1, 1, 5], "--", label="Manhattan: 3 + 4 = 7")
ax.scatter([1, 4], [1, 5], color="black", zorder=3)
labels = {"x = (1, 1)": (0.9, 0.5), "y = (4, 5)": (4, 5.3), "3": (2.5, 0.5), "4": (4.3, 3)}
for text, position in (labels | {"5": (2.2, 3.2)}).items():
    ax.text(*position, text, ha="center")
ax.set(xlim=(0, 5), ylim=(0, 6), xlabel="feature 1", ylabel="feature 2", aspect="equal")
ax.set_xticks(range(6))
ax.grid(color=LIGHT_GREY)
ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
plt.show()

# %% [markdown]
# The **Euclidean distance** is the length of the straight line between the points. By Pythagoras'
# theorem it is $\sqrt{3^2 + 4^2} = 5$. The **Manhattan distance** is the length of a walk along a
# grid of streets, where you cannot cut corners. It is $3 + 4 = 7$. With $D$ features, the formulas
# are
#
# $$
# \text{Euclidean} = \sqrt{\sum_{i=1}^D (x_i - y_i)^2}
# \qquad\qquad
# \text{Manhattan} = \sum_{i=1}^D |x_i - y_i|
# $$
#
# Here $x_i$ is feature $i$ of the point $x$, and $\sum$ adds up one term for each feature. The bars
# mean the absolute value, which drops any minus sign. (On this slide the lecture writes $k$ for the
# number of features.)

# %%
show_source(euclidean, manhattan)

# %% [markdown]
# `x - y` subtracts feature by feature, which gives all the gaps at once. `np.vecdot(gaps, gaps)`
# multiplies each gap by itself and adds up the results, and `axis=-1` tells `np.sum` to add over
# the features. You can ignore the line `@without_overflow`, which only protects the arithmetic from
# extremely large or small numbers.
#
# Both formulas follow one recipe: raise each gap to a power, add up, and then undo the power. If we
# call the power $q$, we get the **Minkowski distance**:
#
# $$
# \text{Minkowski} = \Big(\sum_{i=1}^D |x_i - y_i|^q\Big)^{1/q}
# $$
#
# The power $1/q$ means the $q$-th root. With $q = 1$ this is the Manhattan distance, and with
# $q = 2$ it is the Euclidean distance. With $q = 3$, our two points are $(27 + 64)^{1/3} = 4.498$
# apart.

# %%
show_source(minkowski)

# %%
x, y = np.array([1, 1]), np.array([4, 5])

print("Euclidean:", euclidean(x, y))
print("Manhattan:", manhattan(x, y))
for q in 1, 2, 3, 10, np.inf:  # np.inf is infinity.
    print(f"Minkowski with q = {q}: {minkowski(x, y, q):.3f}")

# %% [markdown]
# As $q$ grows, the distance falls towards 4, which is the larger of the two gaps. A high power
# makes the largest gap so much bigger than the others that they hardly count. So $q$ decides
# whether one large difference is worse than several small ones.
#
# We can see this by drawing each distance's "circle", which is all the points at a distance of 1
# from the centre.

# %%
# Picture: The points at distance 1 form a diamond for q = 1, a circle for 2, a square for infinity.
angles = np.linspace(0, 2 * np.pi, 401)
directions = np.column_stack([np.cos(angles), np.sin(angles)])

fig, ax = plt.subplots(figsize=(6, 3.6))
orders = {1: "1 (Manhattan)", 2: "2 (Euclidean)", 4: "4", np.inf: "∞ (the largest gap)"}
for (q, name), line in zip(orders.items(), LINES, strict=True):
    circle = directions / minkowski(directions, [0, 0], q)[:, None]
    ax.plot(*circle.T, line, label=f"q = {name}")
ax.plot(0, 0, "+", color="black")
ax.set(xlabel="gap in feature 1", ylabel="gap in feature 2", aspect="equal")
ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
plt.show()

# %% [markdown]
# The four curves meet where only one feature differs. They part on the diagonals, where both
# features differ. With the Manhattan distance, gaps of 0.5 and 0.5 already add up to 1. With
# $q = \infty$, both gaps can be as large as 1.
#
# ## Units decide who is nearest
#
# The **nearest neighbour** of a point is the example at the smallest distance from it. Let us look
# for the nearest neighbour of a penguin with a bill of 50 mm and a mass of 4,000 g, among just two
# other birds.
#
# | Bird | Bill | Mass | Distance, using grams | Distance, using kilograms |
# | --- | --- | --- | --- | --- |
# | A | 51 mm | 4,200 g | $\sqrt{1^2 + 200^2} = 200.0$ | $\sqrt{1^2 + 0.2^2} = 1.02$ |
# | B | 35 mm | 4,020 g | $\sqrt{15^2 + 20^2} = 25.0$ | $\sqrt{15^2 + 0.02^2} = 15.00$ |
#
# With the mass in grams, B is much nearer. With the mass in kilograms, A is much nearer. The birds
# have not changed. The formula sees only numbers, and treats a gap of one gram as if it mattered as
# much as a gap of one millimetre.

# %%
ours = np.array([50, 4000])
others = np.array([[51, 4200], [35, 4020]])  # One row for A, and one for B.
to_kilograms = np.array([1, 0.001])  # Leave the bill alone, and divide the mass by 1,000.

print("using grams:    ", euclidean(others, ours).round(2))
print("using kilograms:", euclidean(others * to_kilograms, ours * to_kilograms).round(2))

# %% [markdown]
# When NumPy combines a table with a single row, as in `others * to_kilograms`, it applies that row
# to every row of the table. This is called **broadcasting**. It is also why `euclidean` can measure
# from one bird to a whole table of birds in one call.
#
# The same thing happens with real birds. These penguins, of three species, were measured at Palmer
# Station in Antarctica by Gorman, Williams and Fraser.

# %%
features = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
penguins = load_penguins().dropna(subset=features)  # Leave out the birds with no measurements.
species = penguins["species"].to_numpy()

penguins[features].agg(["min", "max", "mean", "std"]).round(1)

# %% [markdown]
# The last row is the standard deviation, which measures how much a feature varies. It is about 800
# for the mass, and from about 2 to 14 for the other features. So the gaps in mass will swamp all
# the others.
#
# We keep to bill length and mass, so that we can draw them, and ask for the five nearest neighbours
# of a new bird, with `k=5`. `nearest_neighbors` returns their distances and their row numbers. We
# try grams, then kilograms, and then *z-scores*, which are a fairer unit that the next section
# explains.

# %%
two = penguins[["bill_length_mm", "body_mass_g"]].to_numpy()
bird = np.array([[53.0, 4900.0]])  # A table with one row.

versions = {
    "mass in grams": (two, bird),
    "mass in kilograms": (two * to_kilograms, bird * to_kilograms),
    "both as z-scores": (scale(two, two, "z-score"), scale(two, bird, "z-score")),
}
five_nearest = {}
for units, (known, new) in versions.items():
    distances, rows = nearest_neighbors(known, new, k=5)
    five_nearest[units] = rows[0]  # The neighbours of the first, and only, new bird.
    print(f"{units:18}", *species[rows[0]])

# %%
# Picture: The same bird has different nearest neighbours in grams, in kilograms and in z-scores.
fig, axes = plt.subplots(1, 3, figsize=(10, 3.6), sharex=True, sharey=True)
for ax, (units, rows) in zip(axes, five_nearest.items(), strict=True):
    for name, color, marker in zip(np.unique(species), COLORS, MARKERS, strict=False):
        ax.scatter(*two[species == name].T, s=12, c=color, marker=marker, alpha=0.6, label=name)
    ax.scatter(*two[rows].T, s=80, facecolors="none", edgecolors="black", label="five nearest")
    ax.scatter(*bird.T, s=130, c="black", marker="*", label="the new bird")
    ax.set(title=f"nearest with {units}", xlabel="bill length (mm)")
axes[0].set_ylabel("body mass (g)")
fig.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
plt.show()

# %% [markdown]
# All three panels show the same birds, and only the rings move. In grams, the neighbours lie along
# a level line: they have nearly the same mass as the new bird, whatever their bills. In kilograms
# they lie along an upright line, because now the bill decides. Only in the third panel do both
# measurements count.
#
# ## Three scalings
#
# The cure is **feature scaling**, which the lecture also calls normalisation. We change each
# feature so that all of them vary by similar amounts. Every scaling subtracts one number from the
# feature, and divides by another. Below, $X$ is a value of one feature, and we follow three birds
# whose masses are 3,000, 4,000 and 5,000 grams.
#
# **Min-max scaling** sends the feature's smallest value, $X_{\min}$, to 0, and its largest,
# $X_{\max}$, to 1. The second formula stretches that result to run from any number $a$ to any
# number $b$.
#
# $$
# \frac{X - X_{\min}}{X_{\max} - X_{\min}}
# \qquad\qquad
# a + \frac{(X - X_{\min})(b - a)}{X_{\max} - X_{\min}}
# $$
#
# We subtract 3,000 and divide by 2,000, so our masses become 0, 0.5 and 1. With $a = -1$ and
# $b = 1$ they become $-1$, 0 and 1.
#
# The **z-score** says how many standard deviations a value lies above the mean. With $\mu$ for the
# feature's mean and $\sigma$ for its standard deviation, it is
#
# $$
# \frac{X - \mu}{\sigma}
# $$
#
# Our masses have $\mu = 4000$ and $\sigma = \sqrt{(1000^2 + 0^2 + 1000^2)/3} = 816.5$, so they
# become $-1.22$, 0 and 1.22. A column of z-scores has a mean of 0 and a standard deviation of 1.
#
# **Max scaling** only divides by the largest value:
#
# $$
# \frac{X}{X_{\max}}
# $$
#
# Our masses become 0.6, 0.8 and 1. Nothing is subtracted, so a zero stays a zero. That is useful
# for tables that are mostly zeros, such as counts of words.
#
# In all three, the top and the bottom of the fraction have the same unit, so the unit cancels.
# Grams and kilograms now give the same numbers.
#
# > **In the notes** the z-score is given for a Gaussian feature. Any feature has z-scores, and none
# > of these scalings changes the shape of its histogram. For max scaling, tfml divides by the
# > largest *absolute* value, so that negative numbers work too.

# %%
show_source(scale)

# %% [markdown]
# Each branch chooses the number to subtract, `shift`, and the number to divide by, `spread`.
# `axis=0` works down the rows, so each column gets its own pair of numbers. The function takes two
# tables. It learns the shift and the spread from `X_train`, which holds the *training data*, the
# examples that we already have. It then applies them to `X`. Here we learn from our three birds,
# and scale those three and a new bird of 6,000 grams.

# %%
three_birds = [[3000], [4000], [5000]]
four_birds = [*three_birds, [6000]]
methods = ["min-max", "z-score", "max"]

scaled_masses = {method: scale(three_birds, four_birds, method)[:, 0] for method in methods}
pd.DataFrame(scaled_masses, index=["3,000 g", "4,000 g", "5,000 g", "6,000 g (new)"]).round(2)

# %% [markdown]
# The first three rows agree with our work by hand. The new bird gets a min-max value of 1.5, which
# is outside the range from 0 to 1. That is as it should be, since it is heavier than any bird that
# we learned from.
#
# **Always learn the scaling from the training data, and use the same one for new data.** If new
# birds were scaled by their own minimum and maximum, a value of 0.5 would mean one mass in the old
# table and another in the new, and distances between the tables would mean nothing.
#
# ### Does scaling help?
#
# Let us guess each bird's species from its nearest neighbour, using all four features. We take 200
# birds as the training data, and test on the others. One split can be lucky, so we average over 20
# random splits.
#
# We also try it with one typing mistake in the training data, a bill of 400 mm. A value that lies
# so far from all the others is called an **outlier**.


# %%
def share_right(method, with_outlier, seed):
    """The share of the test birds whose nearest training bird is of the same species."""
    order = np.random.default_rng(seed).permutation(len(penguins))
    train_rows, test_rows = order[:200], order[200:]
    X = penguins[features].to_numpy()
    X_train, X_test = X[train_rows], X[test_rows]  # These are copies, which we may change.
    if with_outlier:
        X_train[0, 0] = 400
    if method != "none":  # Both tables are scaled with the training table's statistics.
        X_train, X_test = scale(X_train, X_train, method), scale(X_train, X_test, method)
    _, nearest = nearest_neighbors(X_train, X_test, k=1)
    guesses = species[train_rows][nearest[:, 0]]
    return np.mean(guesses == species[test_rows])


accuracy = {}
for method in ["none", *methods]:
    accuracy[method] = {
        "clean data": np.mean([share_right(method, False, seed) for seed in range(20)]),
        "with one outlier": np.mean([share_right(method, True, seed) for seed in range(20)]),
    }
pd.DataFrame(accuracy).T.round(2)

# %% [markdown]
# On clean data, any scaling raises the share of right guesses from about four fifths to nearly all.
# But one outlier wipes out the whole gain of min-max scaling. It sets $X_{\max}$ all by itself, so
# every real bill is squeezed into a narrow band near 0, where bill length hardly counts. The
# z-score suffers least, because the outlier is only one of the 200 values that make up $\sigma$.
#
# So the z-score is a good first choice. Whichever you use, look at the smallest and largest value
# of each column before you scale it.
#
# ## The curse of dimensionality
#
# It may seem that more features must always help. But a nearest neighbour is useful only if it
# really is near, and in many dimensions hardly anything is near. This trouble is called the **curse
# of dimensionality**.
#
# Suppose that the data is spread evenly, and that every feature runs from 0 to 1. We choose a
# neighbourhood that covers 0.3 of the range of each feature. How much of the data does it hold?

# %%
# Picture: A neighbourhood with an edge of 0.3 fills 30% of a line, 9% of a square, 2.7% of a cube.
fig, axes = plt.subplots(1, 3, figsize=(8.5, 2.9))
for D, ax in enumerate(axes, start=1):
    # A cube's third axis is drawn on a slant.
    sides = np.array([[1, 0], [0, 1], [0.4, 0.3]])[:D]
    corners = np.array(list(np.ndindex(*[2] * D)))
    for edge, style in (1, {"color": GREY}), (0.3, {"color": COLORS[0], "linewidth": 3}):
        for corner in corners:
            for side in sides[corner == 0]:
                start = corner @ sides
                ax.plot(*(edge * np.array([start, start + side])).T, **style)
    ax.text(0.15, -0.15, "0.3", ha="center", color=COLORS[0])
    ax.text(1, -0.15, "1", ha="center")
    ax.set(xlim=(-0.1, 1.5), ylim=(-0.2, 1.35), aspect="equal")
    ax.set_title(f"D = {D}: {100 * volume_fraction(0.3, D):.2g}% of the whole", loc="left")
    ax.axis("off")
plt.show()

# %% [markdown]
# With one feature it holds 30% of the data. With two, a point must be in range on both features, so
# it holds $0.3 \times 0.3 = 9\%$. With three it holds $0.3^3 = 2.7\%$, which the lecture rounds to
# 3%. In general, a small cube with an edge of length $r$ holds the fraction $f$ of the data, where
#
# $$
# f = r^D \qquad\text{and so}\qquad r = f^{1/D}
# $$
#
# The second form answers the opposite question: how long an edge do we need to catch a given
# fraction? To catch 1% of the data in two dimensions, we need an edge of $\sqrt{0.01} = 0.1$.

# %%
show_source(volume_fraction, edge_length)

# %%
for D in 1, 2, 3, 10:
    print(
        f"D = {D:3}: an edge of 0.3 holds {volume_fraction(0.3, D):8.4%} of the data, "
        f"and 1% of the data needs an edge of {edge_length(0.01, D):.2f}"
    )

# %%
# Picture: The edge that holds a given fraction of the data is much longer in more dimensions.
fraction = np.linspace(0, 0.6**0.1, 400) ** 10

fig, ax = plt.subplots()
for D, line in zip([10, 3, 2, 1], LINES, strict=True):
    ax.plot(fraction, edge_length(fraction, D), line, label=f"D = {D}")
    ax.plot(volume_fraction(0.3, D), 0.3, "o", color="black", markersize=4)
ax.axhline(0.3, color=LIGHT_GREY, linewidth=1, zorder=0)
ax.set(xlabel="fraction f of the volume", ylabel="edge r of the small cube", ylim=(0, 1))
ax.legend(ncols=2, loc="lower right")
plt.show()

# %% [markdown]
# This is the lecture's figure. The dots mark an edge of 0.3. From right to left, those cubes hold
# 30%, 9%, 2.7% and almost nothing. Notice how steeply the curve for $D = 10$ starts. To catch just
# 1% of the data, the neighbourhood must span 63% of the range of every feature. The points in it
# can then be very different from each other, although they are "neighbours".
#
# ### All the distances become alike
#
# The curse has a second side, which goes a little beyond the lecture. A squared Euclidean distance
# is a sum of $D$ terms, one for each feature. Think of rolling dice. One die can easily show six
# times as much as another, but the totals of two sets of a hundred dice are nearly always within a
# fifth of each other, because high and low rolls balance out. In the same way, when there are many
# unrelated features, all pairs of points are about equally far apart.
#
# The picture shows the distances between 300 random points. Move the slider to change the number of
# dimensions.


# %%
# Picture: Distances between random points vary widely in 2 dimensions, but very little in 100.
def draw_distances(D):
    fig, ax = plt.subplots(figsize=(7, 2.8))
    for size in 2, D:
        points = np.random.default_rng(0).random((300, size))
        between = pairwise_distances(points)[np.triu_indices(300, k=1)]
        bins = np.linspace(0, 2.5, 101)
        ax.hist(between / between.mean(), bins, alpha=0.7, label=f"{size} dimensions")
    ax.set(xlabel="distance between two random points ÷ the mean distance", ylabel="pairs")
    hatch_bars(ax)
    ax.legend()
    return fig


slider(draw_distances, D=([3, 5, 10, 30, 100, 1000], 100))

# %% [markdown]
# In two dimensions some pairs almost touch, and others are twice the mean distance apart. In 100
# dimensions nearly every pair is close to the mean. A point's **relative contrast** puts a number
# on this. It compares the distances from that point to its farthest and its nearest neighbour:
#
# $$
# \text{contrast} = \frac{\text{farthest} - \text{nearest}}{\text{nearest}}
# $$
#
# If the nearest is 2 away and the farthest is 3 away, the contrast is $(3 - 2)/2 = 0.5$. A contrast
# near 0 means that the nearest neighbour is hardly nearer than any other point.

# %%
show_source(relative_contrast)

# %% [markdown]
# Each row of `distances` belongs to one point, and `where=distances > 0` skips its distance to
# itself. `distance_contrast` measures the distances in a table of points, and then applies this
# formula.

# %%
for D in 2, 10, 100, 1000:
    random_points = np.random.default_rng(0).random((300, D))
    print(f"D = {D:4}: the median contrast is {np.median(distance_contrast(random_points)):.2f}")

# %% [markdown]
# In 1,000 dimensions, the farthest point is only about a tenth farther away than the nearest.
#
# Does this do real harm? Let us give the penguins extra features that are nothing but random
# numbers, and see how often a bird's nearest neighbour is still of its own species.

# %%
rng = np.random.default_rng(0)
Z = scale(penguins[features], penguins[features], "z-score")

same_species = {}
for extra in 0, 3, 10, 30, 100, 300, 1000:
    noise = rng.normal(size=(len(Z), extra))  # Each column varies as much as a z-score does.
    padded = np.hstack([Z, noise])  # Put the new columns beside the four real ones.
    _, nearest = nearest_neighbors(padded, padded, k=2)
    neighbour = nearest[:, 1]  # The very nearest bird is the bird itself, so take the second.
    same_species[extra] = np.mean(species[neighbour] == species)

pd.Series(same_species, name="share right").rename_axis("columns of noise").to_frame().T.round(2)

# %%
# Picture: As columns of noise are added, the nearest neighbour's accuracy falls towards chance.
chance = np.sum(penguins["species"].value_counts(normalize=True) ** 2)

fig, ax = plt.subplots(figsize=(6.5, 3.2))
ax.plot([str(n) for n in same_species], same_species.values(), "o-", label="the nearest neighbour")
ax.axhline(chance, color=GREY, linestyle="--", label="a bird picked at random")
ax.set(xlabel="columns of noise", ylabel="share of the same species", ylim=(0, 1.05))
ax.legend(loc="lower left")
plt.show()

# %% [markdown]
# The four useful measurements are still in the table, but they make up an ever smaller part of each
# distance. With 1,000 columns of noise, the nearest neighbour has lost most of its lead over a bird
# picked at random.
#
# The harm comes from features that vary but tell us nothing. Real data with many features is often
# kinder than this, because its features move together. So leave out the features that have nothing
# to do with your question, and combine related ones with [PCA](09_pca.ipynb).
#
# ## When only the direction matters
#
# This section goes beyond the lecture. Suppose that we describe a text by how often it uses each
# word. A long book about cats then lies far from a short note about cats, because all its counts
# are larger. But the two use their words in the same proportions. If we draw each text as an arrow
# from the origin, the two arrows point in the same direction.
#
# The **cosine distance** ignores the lengths of the arrows, and depends only on the angle $\theta$
# between them:
#
# $$
# 1 - \cos\theta = 1 - \frac{x \cdot y}{\lVert x \rVert \, \lVert y \rVert}
# $$
#
# Here $x \cdot y = \sum_i x_i y_i$ is the dot product, and $\lVert x \rVert = \sqrt{x \cdot x}$ is
# the length of $x$. The distance is 0 for the same direction, 1 for a right angle, and 2 for
# opposite directions. For $(3, 4)$ and $(4, 3)$, the dot product is $12 + 12 = 24$ and both lengths
# are 5, so the distance is $1 - 24/25 = 0.04$.

# %%
show_source(cosine_distance)

# %% [markdown]
# The first line is the fraction, with both lengths under one square root. Let us check our example,
# and then measure from a note on cats to two other texts.

# %%
print(f"From (3, 4) to (4, 3): {cosine_distance([3, 4], [4, 3]):.2f}")

texts = pd.DataFrame(
    {"cat": [3, 30, 0], "milk": [1, 12, 1], "bank": [0, 1, 3]},  # How often each word is used.
    index=["note on cats", "book on cats", "note on money"],
)
note = texts.loc["note on cats"]
texts.assign(Euclidean=euclidean(texts, note), cosine=cosine_distance(texts, note)).round(3)

# %% [markdown]
# By the Euclidean distance, the nearest text is the note on money, only because both notes are
# short. By the cosine distance it is the book on cats. To search in this way, pass
# `metric="cosine"` to `nearest_neighbors`.
#
# ## On your own data
#
# Keep the numeric columns that matter, drop or fill the gaps, scale, and ask for neighbours. A
# *scaler* is an object that remembers the shift and the spread for you. Its `fit` learns them, and
# its `transform` applies them to any rows. `MinMaxScaler` and `MaxScaler` work in the same way as
# the `ZScoreScaler` below.

# %%
table = load_penguins()[features].dropna()  # For your own data: pd.read_csv("table.csv").dropna()
query = table.head(1)  # The row whose neighbours we want.

scaler = ZScoreScaler().fit(table)
distances, rows = nearest_neighbors(scaler.transform(table), scaler.transform(query), k=4)
table.iloc[rows[0]].assign(distance=distances[0].round(2))

# %% [markdown]
# The first row is the query itself, at a distance of 0.
#
# ## Summary
#
# - Regression, clustering and dimensionality reduction all treat similar examples alike, and a
#   distance says how similar two examples are.
# - The Minkowski distance is the Manhattan distance at $q = 1$ and the Euclidean distance at
#   $q = 2$. A larger $q$ gives more weight to the largest gap.
# - Without scaling, the feature whose numbers vary the most decides who is nearest.
# - Min-max scaling, z-scores and max scaling all remove the units. Learn them from the training
#   data, and look for outliers first.
# - In $D$ dimensions, a cube needs an edge of $f^{1/D}$ to hold the fraction $f$ of evenly spread
#   data. With many features, neighbours are not near, and useless features drown the useful ones.
#
# ## Check yourself
#
# **1.** Which is nearer to $(0, 0)$, the point $(3, 3)$ or the point $(0, 5)$?
#
# <details><summary>Answer</summary>
#
# It depends on the distance. The Euclidean distances are $\sqrt{18} = 4.24$ and 5, so $(3, 3)$ is
# nearer. The Manhattan distances are 6 and 5, so $(0, 5)$ is nearer.
#
# </details>
#
# **2.** A table holds people's ages in years and their yearly pay in dollars. Who will someone's
# nearest neighbours be, if you do not scale it?
#
# <details><summary>Answer</summary>
#
# They will be the people with the most similar pay, of almost any age. A gap of 50 years counts no
# more than a gap of 50 dollars, and pay differs by thousands.
#
# </details>
#
# **3.** A feature's training values are 10, 20 and 50. What do min-max scaling and max scaling make
# of a new value of 60?
#
# <details><summary>Answer</summary>
#
# Min-max scaling gives $(60 - 10)/(50 - 10) = 1.25$, and max scaling gives $60/50 = 1.2$. Both use
# the statistics of the training data, so a new value can come out above 1.
#
# </details>
#
# **4.** You change a column from Celsius to Fahrenheit, which multiplies it by 1.8 and adds 32.
# Which of the three scalings give the same numbers as before?
#
# <details><summary>Answer</summary>
#
# Min-max scaling and the z-score do. Their subtraction removes the 32, and their division removes
# the 1.8. Max scaling subtracts nothing, so the 32 changes its result.
#
# </details>
#
# **5.** With one feature, 100 evenly spread points put about 10 in a neighbourhood with an edge of
# 0.1. How many points do you need to get 10 in such a neighbourhood with six features?
#
# <details><summary>Answer</summary>
#
# The neighbourhood holds $0.1^6$ of the data, which is one millionth. So you need ten million
# points. Each extra feature multiplies the number by ten.
#
# </details>
#
# ## Further reading
#
# - Trevor Hastie, Robert Tibshirani and Jerome Friedman, *The Elements of Statistical Learning*
#   (second edition, 2009), chapter 2. It has the argument about the small cube, and shows what it
#   means for prediction from neighbours.
# - Jure Leskovec, Anand Rajaraman and Jeffrey Ullman, *Mining of Massive Datasets* (second edition,
#   2014), chapter 3. It adds distances for sets and for text, and ways to find similar items
#   quickly.
# - Kevin Beyer, Jonathan Goldstein, Raghu Ramakrishnan and Uri Shaft, "When Is 'Nearest Neighbor'
#   Meaningful?" (1999). It shows when the nearest and the farthest points become alike.
#
# ## Next
#
# Write a distance and a scaling yourself in the [exercises](exercises/ex14_similarity.ipynb). Then
# go on to [probability](15_probability.ipynb), on which most of the remaining chapters build.
