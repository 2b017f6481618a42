# %% [markdown]
# # Similarity, scaling and the curse of dimensionality
#
# Much of machine learning rests on one idea: similar points should be treated alike. In regression
# they get similar values, in clustering the same cluster, and in dimensionality reduction they stay
# close together. But what is "similar"?
#
# By the end you can compute the usual distances, see how units decide who is nearest, choose a
# scaling, and say why distances lose their meaning in many dimensions.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml.datasets import load_penguins
from tfml.exercises import show_source
from tfml.plots import COLORS, GREY, LIGHT_GREY, LINES, MARKERS, hatch_bars, slider, use_style
from tfml.similarity import (
    MaxScaler,
    MinMaxScaler,
    ZScoreScaler,
    cosine_distance,
    distance_contrast,
    edge_length,
    euclidean,
    manhattan,
    minkowski,
    nearest_neighbors,
    pairwise_distances,
    scale,
    volume_fraction,
)

use_style()
rng = np.random.default_rng(0)

# %% [markdown]
# ## Three distances
#
# For two points with $D$ features each:
#
# $$\text{Euclidean: } \sqrt{\sum_{d=1}^D (x_d - y_d)^2} \qquad
# \text{Manhattan: } \sum_{d=1}^D |x_d - y_d| \qquad
# \text{Minkowski: } \Big(\sum_{d=1}^D |x_d - y_d|^q\Big)^{1/q}$$
#
# Minkowski's is Manhattan's at $q = 1$ and Euclid's at $q = 2$. Here is the library's own code.

# %%
show_source(minkowski)

# %%
x, y = np.array([10, 0]), np.array([13, 4])

print("Euclidean", euclidean(x, y), " Manhattan", manhattan(x, y))
for q in 1, 2, 3, 10:
    print(f"q = {q:2}: {minkowski(x, y, q):.3f}")

# %% [markdown]
# As $q$ grows, the largest single difference, 4, takes over. To see the character of a distance,
# draw its "circle": all the points at distance 1 from the origin.

# %%
angles = np.linspace(0, 2 * np.pi, 401)
directions = np.column_stack([np.cos(angles), np.sin(angles)])

fig, ax = plt.subplots(figsize=(5.5, 3.6))
for q, line in zip([1, 2, 4, np.inf], LINES, strict=True):
    circle = directions / minkowski(directions, [0, 0], q)[:, None]
    ax.plot(*circle.T, line, label=f"q = {q}".replace("inf", "∞"))
ax.set(xlabel="difference in feature 1", ylabel="difference in feature 2", aspect="equal")
ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
plt.show()

# %% [markdown]
# All four agree along the axes. They differ on the diagonals, where several features differ at
# once: Manhattan charges for each in full, and $q = \infty$ charges only for the largest.
#
# ## When only the direction matters
#
# Describe a text by how often it uses each word. A long text about cats then lies far from a short
# one, although they are about the same thing. What they share is a *direction*. The **cosine
# distance** ignores length, and measures only the angle $\theta$ between two points:
#
# $$1 - \cos\theta = 1 - \frac{x \cdot y}{\lVert x \rVert \, \lVert y \rVert}$$
#
# Here $x \cdot y = \sum_d x_d y_d$, and $\lVert x \rVert$ is the length of $x$. For $(3, 4)$ and
# $(4, 3)$ it is $1 - 24 / (5 \cdot 5) = 0.04$.

# %%
show_source(cosine_distance)

# %%
texts = pd.DataFrame(
    {"cat": [3, 30, 0], "milk": [1, 12, 1], "bank": [0, 1, 3]},
    index=["note on cats", "book on cats", "note on money"],
)
note = texts.loc["note on cats"]
texts.assign(Euclidean=euclidean(texts, note), cosine=cosine_distance(texts, note)).round(3)

# %% [markdown]
# The last two columns are distances from the note on cats. By Euclid's, its neighbour is the note
# on money, only because both are short. By the cosine it is the book on cats. To search or cluster
# in this way, pass `metric="cosine"`.
#
# ## Units decide who is nearest
#
# A distance adds up differences in whatever units the columns have. Take two measurements of
# penguins, bill length in millimetres and body mass in grams, and ask for one bird's five nearest
# neighbours. Then ask again with the mass in kilograms.

# %%
features = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
penguins = load_penguins().dropna(subset=features)
species = penguins["species"].to_numpy()
two = penguins[["bill_length_mm", "body_mass_g"]].to_numpy()
bird = np.array([[53.0, 4900.0]])

views = {
    "mass in grams": lambda X: X,
    "mass in kilograms": lambda X: X / [1, 1000],
    "both as z-scores": lambda X: scale(two, X, "z-score"),
}
fig, axes = plt.subplots(1, 3, figsize=(10, 3.6), sharex=True, sharey=True)
for ax, (title, view) in zip(axes, views.items(), strict=True):
    nearest = nearest_neighbors(view(two), view(bird), k=5)[1][0]
    for name, color, marker in zip(np.unique(species), COLORS, MARKERS, strict=False):
        ax.scatter(*two[species == name].T, s=12, c=color, marker=marker, alpha=0.6, label=name)
    ax.scatter(*two[nearest].T, s=80, facecolors="none", edgecolors="black", label="five nearest")
    ax.scatter(*bird.T, s=130, c="black", marker="*", label="our bird")
    ax.set(title=title, xlabel="bill length (mm)")
    print(f"{title:18}", *species[nearest])
axes[0].set_ylabel("body mass (g)")
fig.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
plt.show()

# %% [markdown]
# Nothing about the birds changed, only the unit. In grams, mass swamps everything, and the
# neighbours lie along a level line. In kilograms the bill decides, and they lie along an upright
# one. Only in the third picture do both measurements count.
#
# ## Three scalings
#
# Each one shifts and stretches every column on its own.
#
# | Scaling | Formula | On the training data |
# | --- | --- | --- |
# | Min-max, to $[0, 1]$ | $\dfrac{X - X_{\min}}{X_{\max} - X_{\min}}$ | 0 to 1 |
# | Min-max, to $[a, b]$ | $a + \dfrac{(X - X_{\min})(b - a)}{X_{\max} - X_{\min}}$ | $a$ to $b$ |
# | Z-score | $\dfrac{X - \mu}{\sigma}$ | mean 0, standard deviation 1 |
# | Max | $\dfrac{X}{X_{\max}}$ | at most 1; zeros stay zeros |
#
# > **In the notes** the z-score assumes a Gaussian. Any column has a z-score, and no scaling
# > changes the shape of a distribution. For max scaling we divide by the largest *absolute* value,
# > so that negative numbers work too.
#
# **Learn the statistics on the training data, and reuse them for everything else.** Otherwise the
# same bird would get different numbers in different company. So `scale` takes two tables, and the
# scalers run it when you call `fit`.

# %%
show_source(scale)

# %%
shuffled = penguins.sample(frac=1, random_state=0)
train, test = shuffled[:200], shuffled[200:]

scaler = ZScoreScaler().fit(train[features])
scaled = scaler.transform(test[features])
print("the same as scale:", np.allclose(scaled, scale(train[features], test[features], "z-score")))
print("and back again:", np.allclose(scaler.inverse_transform(scaled), test[features]))

# %% [markdown]
# Does it matter? Guess each test bird's species from its nearest training bird. Then do it again
# after one slip of the finger in the training data: a bill of 400 mm.

# %%
mistyped = train[features].copy()
mistyped.iloc[0, 0] = 400


def accuracy(known, scaler):
    new = test[features]
    if scaler is not None:
        known, new = scaler.fit_transform(known), scaler.transform(new)
    nearest = nearest_neighbors(known, new)[1][:, 0]
    return np.mean(train["species"].to_numpy()[nearest] == test["species"])


scalers = {"none": None, "min-max": MinMaxScaler(), "z-score": ZScoreScaler(), "max": MaxScaler()}
pd.DataFrame(
    [[accuracy(known, each) for known in (train[features], mistyped)] for each in scalers.values()],
    index=list(scalers),
    columns=["right, with clean data", "right, with one outlier"],
).round(2)

# %% [markdown]
# Any scaling beats none. But one outlier sets $X_{\max}$ by itself, and squeezes all the other
# bills into a corner, where they hardly count. The z-score suffers least, because $\sigma$ depends
# on every row. Look at your columns before you scale them.
#
# ## The curse of dimensionality
#
# Spread points evenly through a unit cube in $D$ dimensions. A small cube with edge $r$ holds the
# share $r^D$ of them. So to catch a share $f$, you need an edge of $f^{1/D}$.

# %%
fraction = np.linspace(0, 0.6**0.1, 400) ** 10

fig, ax = plt.subplots()
for D, line in zip([10, 3, 2, 1], LINES, strict=True):
    ax.plot(fraction, edge_length(fraction, D), line, label=f"D = {D}")
    ax.plot(volume_fraction(0.3, D), 0.3, "o", color="black", markersize=4)
    print(f"D = {D:2}: an edge of 0.3 holds {volume_fraction(0.3, D):.4%}")
ax.axhline(0.3, color=LIGHT_GREY, linewidth=1, zorder=0)
ax.set(xlabel="fraction of the volume", ylabel="distance (edge of the small cube)", ylim=(0, 1))
ax.legend(ncols=2)
plt.show()
print(f"To hold 1% of the points in 10 dimensions takes an edge of {edge_length(0.01, 10):.2f}")

# %% [markdown]
# The dots are the notes' 30%, 9% and 3%. In ten dimensions the same edge holds almost nothing, and
# a neighbourhood with just 1% of the data spans most of every axis. It is no longer local.
#
# There is a second effect. A squared distance is a sum of $D$ terms, and long sums all come out
# near their average. The distances **concentrate**. Move the slider to add dimensions.


# %%
def show(D):
    fig, ax = plt.subplots(figsize=(7, 2.8))
    for size in 2, D:
        points = np.random.default_rng(0).random((300, size))
        distances = pairwise_distances(points)[np.triu_indices(300, k=1)]
        bins = np.linspace(0, 2.5, 101)
        ax.hist(distances / distances.mean(), bins, alpha=0.7, label=f"{size} dimensions")
    ax.set(xlabel="distance between two random points ÷ the mean distance", ylabel="pairs")
    hatch_bars(ax)
    ax.legend()
    return fig


slider(show, D=([3, 5, 10, 30, 100, 1000], 100))

# %% [markdown]
# `distance_contrast` puts a number on it: (farthest − nearest) / nearest, for each point. We can
# also watch the harm being done, by giving the penguins extra columns of pure noise.

# %%
dimensions = [2, 5, 10, 30, 100, 300, 1000]
contrast = [np.median(distance_contrast(rng.random((300, D)))) for D in dimensions]

Z, right = ZScoreScaler().fit_transform(penguins[features]), []
for D in dimensions:
    padded = np.hstack([Z, rng.normal(size=(len(Z), D))])
    nearest = nearest_neighbors(padded, padded, k=2)[1][:, 1]  # The very nearest is itself.
    right.append(np.mean(species[nearest] == species))
chance = np.sum(penguins["species"].value_counts(normalize=True) ** 2)

fig, (left, harm) = plt.subplots(1, 2, figsize=(9, 3.2))
left.loglog(dimensions, contrast, "o-")
left.set(title="Random points", xlabel="dimensions", ylabel="median contrast")
harm.semilogx(dimensions, right, "o-", label="nearest neighbour")
harm.axhline(chance, color=GREY, linestyle="--", label="a bird picked at random")
harm.set(
    title="Penguins", xlabel="columns of noise", ylabel="share of the same species", ylim=(0, 1)
)
harm.legend(loc="lower left")
plt.show()
print(f"In 1,000 dimensions the farthest point is {contrast[-1]:.0%} farther than the nearest")

# %% [markdown]
# The four useful measurements are still there, but the noise drowns them, and the nearest neighbour
# ends up little better than a bird picked at random. The curse comes from directions that vary and
# carry no signal. So drop irrelevant features, and reduce related ones with [PCA](09_pca.ipynb).
#
# ## On your own data
#
# Keep the numeric columns, drop or fill the gaps, fit a scaler, and ask for neighbours. Put your
# own `pd.read_csv(...)` in the first line.

# %%
table = load_penguins()[features].dropna()

scaled = ZScoreScaler().fit_transform(table)
distances, rows = nearest_neighbors(scaled, scaled[:1], k=4)
table.iloc[rows[0]].assign(distance=distances[0].round(2))

# %% [markdown]
# Now try the [exercises](exercises/14_similarity.ipynb), or go on to
# [probability](15_probability.ipynb).
