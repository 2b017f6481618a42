# %% [markdown]
# # K-means clustering
#
# You have examples and no labels. Which of them belong together? **Clustering** answers that for
# news stories, customers, genes and stars alike, and k-means is the usual first try.
#
# By the end you can run its two steps by hand, tell when it has converged, rescue it from a bad
# start, choose the number of clusters, and use it to size T-shirts and to shrink a photograph.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.ticker import LogLocator
from sklearn.datasets import load_sample_image

from tfml.cluster import (
    KMeans,
    best_of_restarts,
    compare_k,
    compute_centroids,
    describe_clusters,
    distortion,
    elbow,
    find_closest_centroids,
    init_centroids,
    kmeans_steps,
    silhouette_from_totals,
    silhouette_samples,
)
from tfml.datasets import load_bodies, load_penguins
from tfml.exercises import show_source
from tfml.plots import COLORS, GREY, LIGHT_GREY, slider, use_style
from tfml.plots.kmeans import draw_clusters, draw_trails

use_style()

# %% [markdown]
# ## Two steps, repeated
#
# K-means keeps $K$ points $\mu_1, \dots, \mu_K$, the **centroids**, and repeats two steps.
#
# 1. **Assign** each example to its closest centroid:
#    $c^{(i)} = \arg\min_k \lVert x^{(i)} - \mu_k \rVert^2$.
# 2. **Move** each centroid to the mean of its examples:
#    $\mu_k = \frac{1}{|C_k|} \sum_{i \in C_k} x^{(i)}$, where $C_k$ holds the $i$ with
#    $c^{(i)} = k$.
#
# Each step is a few lines of NumPy. Here is tfml's own code for them, under the course's names.
# The code calls $c$ `idx`. The tour lists the rest of the [notation](00_tour.ipynb#Notation).

# %%
show_source(find_closest_centroids)

# %%
show_source(compute_centroids)

# %% [markdown]
# The last line looks after clusters that have no examples, which we come to below. Now we take
# each step once. Our examples are the bills of penguins, with the species hidden.

# %%
X = load_penguins()[["bill_length_mm", "bill_depth_mm"]].dropna().to_numpy()
bill = {"xlabel": "bill length (mm)", "ylabel": "bill depth (mm)", "aspect": "equal"}
K = 3
start = np.array([[35.0, 13.0], [52.0, 13.0], [58.0, 21.0]])  # A poor guess, on purpose.

idx = find_closest_centroids(X, start)  # Step 1
centroids = compute_centroids(X, idx, K)  # Step 2

print(f"{len(X)} penguins; cluster sizes {np.bincount(idx)}; the centroids move to")
print(centroids.round(1))

# %% [markdown]
# `kmeans_steps` repeats the two steps, and hands back the state after every half-step.

# %%
steps = list(kmeans_steps(X, start))

fig, axes = plt.subplots(3, 2, figsize=(10, 5.6), sharex=True, sharey=True)
for ax, count in zip(axes.flat, [1, 2, 3, 4, 5, len(steps)], strict=True):
    draw_trails(ax, X, steps[:count])
    ax.set(**bill)
    ax.label_outer()
plt.show()

# %% [markdown]
# An *assign* regroups the points and leaves the centroids where they are. A *move* shifts the
# centroids and leaves the groups. The slider goes through every half-step.


# %%
def show(half_step):
    fig, ax = plt.subplots(figsize=(7, 3))
    draw_trails(ax, X, steps[:half_step])
    ax.set(**bill)
    return fig


slider(show, half_step=(range(1, len(steps) + 1), 6))

# %% [markdown]
# ## What k-means minimises
#
# The $J$ in those titles is the **distortion**, the mean squared distance from an example to its
# centroid:
#
# $$J(c^{(1)}, \dots, c^{(m)}, \mu_1, \dots, \mu_K)
#   = \frac{1}{m} \sum_{i=1}^m \lVert x^{(i)} - \mu_{c^{(i)}} \rVert^2$$

# %%
show_source(distortion)

# %% [markdown]
# Step 1 is the best choice of the $c$ with the $\mu$ held still. Step 2 is the best choice of the
# $\mu$ with the $c$ held still. So neither can raise $J$. If yours ever rises, you have a bug.

# %%
J = np.array([step.distortion for step in steps])
half_steps = np.arange(1, len(J) + 1)

fig, ax = plt.subplots(figsize=(7, 3))
ax.plot(half_steps, J, color=LIGHT_GREY)
ax.plot(half_steps[::2], J[::2], "o", label="after an assign")
ax.plot(half_steps[1::2], J[1::2], "s", label="after a move")
ax.set(xlabel="half-step", ylabel="distortion J (mm²)", ylim=0)
ax.legend()
plt.show()

print("J ever rises:", (np.diff(J) > 0).any())
print("Penguins moved by the last assign:", (steps[-1].idx != steps[-2].idx).sum())

# %% [markdown]
# Once an assign changes nothing, the next move cannot either: k-means has **converged**. It always
# gets there, because $J$ falls with every change and there are only so many ways to group $m$
# examples.
#
# One thing can go wrong on the way. A centroid that wins no example has no mean. tfml moves it to
# the example that is worst served. Below, nothing is closest to 0.

# %%
for step in kmeans_steps([[10], [20], [30]], [[40], [0], [10]]):
    print(f"{step.step:6}  centroids {step.centroids.ravel()}  idx {step.idx}")

# %% [markdown]
# ## Where to start
#
# The notes pick $K < m$ training examples at random and put the centroids on them. K-means then
# converges, but only to a **local optimum**, which depends on the start. These made-up points have
# six plain clusters, so a wrong answer is easy to see.

# %%
rng = np.random.default_rng(0)
centres = np.array([[0, 0], [8, 1], [16, 0], [1, 8], [9, 9], [17, 8]])
blobs = rng.normal(centres.repeat(50, axis=0))

ends = [list(kmeans_steps(blobs, init_centroids(blobs, 6, rng)))[-1] for _ in range(100)]
costs = np.array([end.distortion for end in ends])

fig, axes = plt.subplots(1, 3, figsize=(10, 3))
for ax, name, run in (axes[0], "Worst", costs.argmax()), (axes[1], "Best", costs.argmin()):
    draw_clusters(ax, blobs, ends[run].idx, ends[run].centroids)
    ax.set(title=f"{name} start: J = {costs[run]:.2f}", xlabel="$x_1$", ylabel="$x_2$")
axes[2].hist(costs, bins=30)
axes[2].set(title="All 100 starts", xlabel="final distortion J", ylabel="starts")
plt.show()

print(f"{np.isclose(costs, costs.min()).sum()} of 100 starts reach the lowest J")

# %% [markdown]
# On the left, some centroids share one crowd while others straddle two. No small move helps,
# so k-means is stuck. The notes' cure is to run it 100 times and keep the lowest $J$.

# %%
centroids, idx = best_of_restarts(blobs, K=6, n_init=100, rng=1)
print(f"J = {distortion(blobs, idx, centroids):.2f}")

# %% [markdown]
# That works while a fair share of starts are lucky. With many clusters almost none is. Two ideas
# go further.
#
# - **K-means++** picks each next starting centroid with probability proportional to its squared
#   distance from those already picked, so the start is spread out.
# - **Merge and split** looks at the result. If joining two clusters costs less than cutting a third
#   in two would save, it does both and runs k-means again.
#
# `KMeans` uses both by default. `init="random"` gives the notes' recipe.

# %%
grid = rng.normal(6 * np.indices((10, 10)).reshape(2, -1).T.repeat(20, axis=0))
recipes = {
    "The notes: 100 random starts": KMeans(100, init="random", random_state=0),
    "One k-means++ start": KMeans(100, n_init=1, refine=False, random_state=0),
    "Default: then merge and split": KMeans(100, random_state=0),
}

fig, axes = plt.subplots(1, 3, figsize=(10, 3.7), sharey=True)
for ax, (name, model) in zip(axes, recipes.items(), strict=True):
    model.fit(grid)
    ax.scatter(*grid.T, s=2, color=COLORS[5])
    ax.scatter(*model.cluster_centers_.T, s=16, color="black", marker="x")
    ax.set(title=f"{name}\nJ = {model.distortion_:.2f}", xlabel="$x_1$", ylabel="$x_2$")
    ax.label_outer()
plt.show()

# %% [markdown]
# Look for crowds with two crosses, and for crosses that lie between crowds. On the right each of
# the 100 crowds has its own.
#
# ## Choosing K
#
# The lowest $J$ cannot choose $K$: one more centroid always helps, until every example has its
# own. The **elbow method** looks for the $K$ after which $J$ stops falling fast. We try it on the
# six crowds, and on the heights and weights of real people.

# %%
people = load_bodies()[["height_cm", "weight_kg"]]
print(f"{len(people)} people")

fig, axes = plt.subplots(1, 2, figsize=(9, 3.2))
tables = {
    "Six crowds": compare_k(blobs, range(1, 13), random_state=0),
    "Heights and weights": compare_k(people, range(1, 13), random_state=0),
}
for ax, (name, table) in zip(axes, tables.items(), strict=True):
    ax.semilogy(table["distortion"], "o-")
    ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    ax.yaxis.set_major_formatter("{x:g}")
    ax.minorticks_off()
    ax.set(title=f"{name}: no elbow", xlabel="K", ylabel="J (log scale)")
    if (K := elbow(table["distortion"])) is not None:
        ax.axvline(K, color=GREY, linestyle="--")
        ax.set_title(f"{name}: elbow at K = {K}")
plt.show()

# %% [markdown]
# The crowds have a sharp elbow. People do not come in separate kinds, so their curve is smooth,
# and `elbow` answers `None`.
#
# The **silhouette** gives a second opinion. It asks each example how well it fits where it is. Let
# $a$ be its mean distance to the other members of its own cluster, and $b$ its mean distance to the
# members of the nearest other cluster. Then
#
# $$s = \frac{b - a}{\max(a, b)}$$
#
# An $s$ near 1 means that the example is well inside its cluster, and an $s$ near 0 that it lies on
# a border. Take the clusters $\{0, 2\}$ and $\{8, 12\}$. The point 0 has $a = 2$ and
# $b = (8 + 12) / 2 = 10$, so its $s$ is $8 / 10$.

# %%
show_source(silhouette_from_totals)

# %%
silhouette_samples([[0], [2], [8], [12]], labels=[0, 0, 1, 1]).round(2)

# %% [markdown]
# The mean of $s$ does not improve with every further cluster, as $J$ does, so we can look for its
# peak. `compare_k` has already put it in our tables.

# %%
fig, ax = plt.subplots(figsize=(6, 3.2))
for (name, table), style in zip(tables.items(), ["o-", "s--"], strict=True):
    ax.plot(table["silhouette"], style, label=name)
    print(f"{name}: the peak is at K = {table['silhouette'].idxmax()}")
ax.set(xlabel="K", ylabel="mean silhouette", ylim=(0, 1))
ax.legend()
plt.show()

# %% [markdown]
# The crowds have a high peak at their true number. For the people, no $K$ comes near that height:
# two clusters do best, and they only cut one cloud in half. That is the common case. Then **choose
# $K$ by what the clusters are for**. Say they are T-shirt sizes, each cut for its centroid.

# %%
fig, axes = plt.subplots(1, 2, figsize=(9, 3.8), sharey=True)
for ax, sizes in zip(axes, [["S", "M", "L"], ["XS", "S", "M", "L", "XL"]], strict=True):
    model = KMeans(len(sizes), random_state=0).fit(people)
    draw_clusters(ax, people, model.labels_, model.cluster_centers_)
    by_weight = sorted(model.cluster_centers_, key=lambda centroid: centroid[1])
    for size, centroid in zip(sizes, by_weight, strict=True):
        box = {"boxstyle": "round", "facecolor": "white", "edgecolor": GREY}
        ax.annotate(size, centroid, xytext=(12, -4), textcoords="offset points", bbox=box)
    ax.set_title(f"K = {len(sizes)}: J = {model.distortion_:.0f}")
    ax.set(xlabel="height (cm)", ylabel="weight (kg)")
    ax.label_outer()
plt.show()

# %% [markdown]
# Five sizes fit better, and three are cheaper to make and ship. To decide, put both in one
# currency. Suppose that a shirt comes back when its buyer is more than 10 cm or 10 kg from the
# size's centroid, that a return costs 20, and that each size costs 500 to set up.


# %%
def cost(model):
    misfit = (people - model.cluster_centers_[model.labels_]).abs()
    returns = (misfit > 10).any(axis=1).sum()
    return 20 * returns + 500 * model.n_clusters


table = compare_k(people, range(2, 9), cost, random_state=0)
print("Cheapest: K =", table["cost"].idxmin())
table[["distortion", "cost"]].round().astype(int).T

# %% [markdown]
# The distortion falls all the way, but the cost turns round. Other prices would give another $K$.
#
# We also let a centimetre count as much as a kilogram. K-means sees only distances, so a feature
# with large numbers outvotes the rest. If your units are not comparable, standardise them first.
#
# ## Compressing a photograph
#
# A pixel is a point with three features: red, green and blue. Cluster the pixels, and paint each
# with its centroid. With 16 colours a pixel needs 4 bits in place of 24.

# %%
photo = load_sample_image("china.jpg")
pixels = photo.reshape(-1, 3)

fig, axes = plt.subplots(1, 3, figsize=(10, 2.6))
axes[0].imshow(photo)
axes[0].set_title(f"Original: {pixels.size / 1000:.0f} kB")
for ax, K in zip(axes[1:], [16, 4], strict=True):
    model = KMeans(K, random_state=0).fit(pixels)
    palette = model.cluster_centers_.round().astype(np.uint8)
    ax.imshow(palette[model.labels_].reshape(photo.shape))
    bits = len(pixels) * np.log2(K) + 24 * K
    ax.set_title(f"{K} colours: {bits / 8000:.0f} kB")
for ax in axes:
    ax.axis("off")
plt.show()

# %% [markdown]
# Detail survives. The smooth sky turns into bands, and the red of the walls fades, since few pixels
# have it. Here too $K$ is a trade, of size against looks. (Photograph by danielbuechele on Flickr,
# CC BY 2.0, as shipped with scikit-learn.)
#
# ## On your own data
#
# Pass a frame of numbers with no gaps, such as one from `pd.read_csv`. A pipeline puts the features
# on one scale first. Here we check the clusters against the species, which k-means never saw.

# %%
from sklearn.pipeline import make_pipeline

from tfml.similarity import ZScoreScaler

penguins = load_penguins().dropna()
features = penguins[["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]]

pipeline = make_pipeline(ZScoreScaler(), KMeans(3, random_state=0)).fit(features)
pd.crosstab(penguins["species"], pipeline.predict(features), colnames=["cluster"])

# %% [markdown]
# With your own data there is no species to check against. `describe_clusters` says what each
# cluster is like, in the units of your table. It can describe columns that k-means never saw, too.

# %%
pd.set_option("display.max_colwidth", None)  # Show long text in full.

columns = ["flipper_length_mm", "bill_length_mm", "bill_depth_mm", "island"]
describe_clusters(penguins[columns], pipeline.predict(features)).round(2)

# %% [markdown]
# Each number is the cluster's median, and each island is the commonest one. The last column names
# what most sets the cluster apart from the other birds.
#
# `model.save("sizes.npz")` keeps a fitted `KMeans`, and `tfml.load` opens it again.
#
# Now try the [exercises](exercises/01_kmeans.ipynb), or go on to
# [anomaly detection](02_anomaly_detection.ipynb).
