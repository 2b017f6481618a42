# %% [markdown]
# # Four families of clustering
#
# What is a cluster? There is no single answer, and each answer gives a family of algorithms.
#
# | Family | A cluster is | Methods |
# | --- | --- | --- |
# | Centroid | all that is nearest to one centre | k-means, k-medoids |
# | Connectivity | a branch of a tree of merges | agglomerative |
# | Density | a connected region where points are crowded | DBSCAN, OPTICS |
# | Distribution | what one Gaussian would produce | mixture models |
#
# By the end you can run each one, read a dendrogram and a reachability plot, and tell from the
# shape of your data which family to try. It helps to know [k-means](01_kmeans.ipynb) and
# [distances](14_similarity.ipynb) first.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.colors import to_rgba_array
from sklearn.datasets import load_sample_image, make_blobs, make_circles, make_moons

from tfml.cluster import (
    DBSCAN,
    OPTICS,
    AgglomerativeClustering,
    GaussianMixture,
    KMeans,
    KMedoids,
    MiniBatchKMeans,
    cut_tree,
    dbscan,
    describe_clusters,
    em_steps,
    gmm_e_step,
    gmm_m_step,
    has_neighbors,
    linkage,
    linkage_distance,
    medoid,
    merge_steps,
    reachability,
    silhouette_score,
)
from tfml.datasets import load_penguins
from tfml.exercises import show_source
from tfml.plots import COLORS, GREY, MARKERS, slider, use_style
from tfml.plots.clustering import draw_dendrogram, draw_gaussians, draw_labels, draw_reachability
from tfml.similarity import ZScoreScaler, pairwise_distances

use_style()

penguins = load_penguins().dropna(subset=["bill_length_mm", "flipper_length_mm"])
X = ZScoreScaler().fit_transform(penguins[["flipper_length_mm", "bill_length_mm"]])
penguin_axes = {"xlabel": "flipper length (z-score)", "ylabel": "bill length (z-score)"}

# %% [markdown]
# ## 1. Centroids: a cluster is a Voronoi cell
#
# Give each point to its nearest centre, and the plane splits into cells with straight edges: a
# **Voronoi tessellation**. K-means makes each centre the mean of its cell, which minimises squared
# distances. **K-medoids** minimises plain distances, and each centre must be one of the examples:
#
# $$\text{medoid}(C) = \arg\min_{x \in C} \sum_{x' \in C} d(x, x')$$

# %%
show_source(medoid)

# %%
values = np.array([[0.0], [1], [2], [3], [100]])
distances = pairwise_distances(values)

print("total distance to each:", distances.sum(axis=0))
print("medoid:", values[medoid(distances, [0, 1, 2, 3, 4]), 0], " mean:", values.mean())

# %% [markdown]
# The outlier drags the mean far from everyone, and leaves the medoid alone. Here are both methods
# on penguins of three species, after we add three badly mistyped birds.

# %%
spoiled = np.vstack([X, [[9, 9], [10, 8], [9, 10]]])
ticks = np.linspace(-3, 11, 400)
grid = np.stack(np.meshgrid(ticks, ticks), axis=-1)

fig, axes = plt.subplots(1, 2, figsize=(8, 4), sharey=True)
for ax, model in zip(axes, [KMeans(3, random_state=0), KMedoids(3, random_state=0)], strict=True):
    draw_labels(ax, spoiled, model.fit_predict(spoiled))
    cells = model.predict(grid.reshape(-1, 2)).reshape(400, 400)
    ax.contourf(ticks, ticks, cells, [-0.5, 0.5, 1.5, 2.5], colors=COLORS[:3], alpha=0.15)
    ax.contour(ticks, ticks, cells, [0.5, 1.5], colors=GREY, linewidths=0.8)
    ax.scatter(*model.cluster_centers_.T, s=70, facecolors="white", edgecolors="black", lw=2)
    ax.set(title=type(model).__name__, aspect="equal", **penguin_axes)
    ax.label_outer()
plt.show()

# %% [markdown]
# Squaring makes three far points so costly that k-means spends a whole cluster on them. K-medoids
# keeps the three groups. It also works with any table of distances, even where a mean makes no
# sense: pass the table with `metric="precomputed"`, as you can for the hierarchy, DBSCAN and
# OPTICS. The price is that table, which has $N^2$ entries.
#
# For very many examples there is **mini-batch k-means**. Each step assigns one small random batch,
# and moves each centroid to the mean of all that it has been given so far. Here the examples are
# the pixels of a photograph.

# %%
pixels = load_sample_image("china.jpg").reshape(-1, 3) / 255
full, mini = KMeans(8, random_state=0).fit(pixels), MiniBatchKMeans(8, random_state=0).fit(pixels)

print(f"k-means:    J = {full.distortion_:.5f}, learned from all {len(pixels):,} pixels")
print(f"mini-batch: J = {mini.distortion_:.5f}, learned from {mini.counts_.sum():,.0f} draws")

# %% [markdown]
# Nearly the same cost, from a small part of the data.
#
# ## 2. Connectivity: a cluster is a branch
#
# Start with every point as a cluster of its own. Merge the two closest clusters, and repeat until
# one is left. The **linkage** says what "closest" means for clusters $A$ and $B$.
#
# | Linkage | Distance |
# | --- | --- |
# | single | the shortest from a point of $A$ to a point of $B$ |
# | complete | the longest |
# | average | the mean over all such pairs |
# | Ward | $\sqrt{2ab / (a + b)}\ \lVert \mu_A - \mu_B \rVert$, for sizes $a$ and $b$ |
#
# Ward's picks the merge that adds least to the squared error, so it is a relative of k-means.

# %%
show_source(linkage_distance)

# %% [markdown]
# The whole algorithm is a short loop around that function. We run it on six points, a to f.

# %%
show_source(merge_steps)

# %%
points = np.array([[0, 0], [1, 0], [0.4, 1.3], [4, 0.5], [4.6, 1.1], [5, 3]])
names = np.array(list("abcdef"))

for A, B, distance in merge_steps(points, "average"):
    print(f"{''.join(names[A])} + {''.join(names[B])} at {distance:.2f}")

# %% [markdown]
# `linkage` gives the same merges, far faster. A **dendrogram** draws each one at the height of its
# distance. Cut it at some height, and the branches below the cut are your clusters.

# %%
Z = linkage(points, "average")

fig, (left, right) = plt.subplots(1, 2, figsize=(8, 2.8))
draw_labels(left, points, cut_tree(Z, 2), size=50)
for name, point in zip("abcdef", points, strict=True):
    left.annotate(name, point, (6, 3), textcoords="offset points")
left.set(xlabel="feature 1", ylabel="feature 2", aspect="equal")
draw_dendrogram(right, Z, n_clusters=2, names="abcdef")
plt.show()

# %% [markdown]
# One tree holds every number of clusters. Long upright lines mark a good place to cut, because
# nothing merges for a long way. But the linkage changes the tree a great deal.


# %%
def show(n_clusters):
    fig, axes = plt.subplots(2, 4, figsize=(10, 4.8))
    for (top, bottom), method in zip(
        axes.T, ["single", "complete", "average", "ward"], strict=True
    ):
        Z = linkage(X, method)
        draw_dendrogram(top, Z, n_clusters)
        draw_labels(bottom, X, cut_tree(Z, n_clusters), size=8)
        top.set(title=method, ylabel="")
        bottom.set(**penguin_axes)
        bottom.label_outer()
    axes[0, 0].set_ylabel("distance at the merge")
    return fig


slider(show, n_clusters=(range(2, 7), 3))

# %% [markdown]
# Single linkage **chains**: one bridge of close points joins two groups, so its last merges only
# pick up stragglers. The same habit lets it follow long, thin shapes. Ward's linkage favours
# compact groups of similar size.
#
# ## 3. Density: a cluster is a crowded region
#
# **DBSCAN** has a radius $\varepsilon$ and a count, `min_samples`.
#
# - A **core** point has at least that many points within $\varepsilon$, counting itself.
# - Core points within $\varepsilon$ of each other are in the same cluster.
# - A **border** point is not core, but is within $\varepsilon$ of one that is. It joins that
#   cluster, and does not extend it.
# - The rest is **noise**, with the label −1.
#
# In the code, `has_neighbors(queries, X, eps, count)` says which of the queries have at least
# `count` rows of `X` within `eps`.

# %%
show_source(dbscan)

# %%
labels = dbscan(X, eps=0.3, min_pts=10)
core, noise = has_neighbors(X, X, eps=0.3, count=10), labels == -1
print(f"{core.sum()} core, {np.sum(~core & ~noise)} border, {noise.sum()} noise")


# %%
def show(eps):
    model = DBSCAN(eps, min_samples=10).fit(X)
    core = np.isin(np.arange(len(X)), model.core_sample_indices_)
    fig, ax = plt.subplots(figsize=(5.5, 4.2))
    draw_labels(ax, X[core], model.labels_[core], size=34)
    draw_labels(ax, X[~core], model.labels_[~core], size=10)
    ax.add_patch(plt.Circle((1.6, -1.5), eps, fill=False))
    ax.text(1.6, -1.5, "ε", ha="center", va="center")
    ax.set(title="large: core, small: border, crosses: noise", aspect="equal", **penguin_axes)
    return fig


slider(show, eps=([0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5], 0.3))

# %% [markdown]
# Nobody told DBSCAN how many clusters to find, and it may leave points out. But all depends on
# $\varepsilon$, and when clusters differ in density, no one radius suits them all.
#
# **OPTICS** tries every radius at once. A point's **core distance** is the smallest $\varepsilon$
# that would make it core. The smallest $\varepsilon$ at which $p$ takes in $o$ is then
#
# $$\text{reachability}(p, o) = \max\big(\text{core distance}(p),\ d(p, o)\big)$$

# %%
show_source(reachability)

# %% [markdown]
# OPTICS walks through the data. It always goes next to the point that is easiest to reach from
# those it has visited. Plot those reachabilities in order, and each cluster is a valley.

# %%
mixed, _ = make_blobs(
    450, centers=[[0, 0], [1.3, 0], [6, 4]], cluster_std=[0.2, 0.2, 1.3], random_state=0
)
optics = OPTICS(min_samples=10).fit(mixed)

fig, axes = plt.subplots(2, 3, figsize=(10, 5), sharey="row")
for (top, bottom), eps in zip(axes.T, [0.22, 1.0, None], strict=True):
    draw_reachability(top, optics, eps)
    draw_labels(bottom, mixed, optics.cut(eps) if eps else optics.labels_, size=8)
    top.set(title=f"cut at ε = {eps}" if eps else "each valley at its own level", ylim=(0, 2))
    bottom.set(xlabel="feature 1", ylabel="feature 2")
for ax in axes[:, 1:].flat:
    ax.set_ylabel("")
plt.show()

# %% [markdown]
# A level cut gives DBSCAN's clusters for that $\varepsilon$, apart from a few border points. The
# low cut loses the sparse cluster, and the high one merges the two dense ones. If you give no
# `eps`, our `OPTICS` keeps the valleys that last longest as the cut rises, and finds all three.
#
# ## 4. Distributions: a cluster is a Gaussian
#
# Suppose that each example was made by picking a component $k$ with probability $\pi_k$, and then
# drawing from its [Gaussian](19_gaussians.ipynb):
#
# $$p(x) = \sum_{k=1}^K \pi_k\, \mathcal N(x; \mu_k, \Sigma_k)$$
#
# **Expectation-maximisation** (EM) fits this in two steps, like k-means with soft edges.
#
# - **E step.** By Bayes' rule, component $k$'s **responsibility** for example $n$ is
#   $\gamma_{nk} = \pi_k \mathcal N(x_n; \mu_k, \Sigma_k) / p(x_n)$.
# - **M step.** Estimate each $\pi_k$, $\mu_k$ and $\Sigma_k$ again, with example $n$ weighted by
#   $\gamma_{nk}$.
#
# The E step works with logarithms, because a density far from the mean is too small for a float.

# %%
show_source(gmm_e_step)

# %%
show_source(gmm_m_step)

# %% [markdown]
# `em_steps` takes these two steps in turn, and gives us the mixture after each round.

# %%
weights = np.full(3, 1 / 3)
means = np.array([[-1.5, 1.0], [0.0, 2.0], [1.0, -1.5]])  # A poor guess, on purpose.
covs = np.array([0.3 * np.eye(2)] * 3)

steps = list(em_steps(X, weights, means, covs, max_iter=60))

fig, axes = plt.subplots(1, 4, figsize=(10.5, 2.9))
for ax, t in zip(axes, [0, 5, 60], strict=False):
    gamma = steps[t].responsibilities
    blend = (gamma @ to_rgba_array(COLORS[:3])).clip(0, 1)
    for k in range(3):
        own = gamma.argmax(axis=1) == k
        ax.scatter(*X[own].T, s=12, c=blend[own], marker=MARKERS[k], linewidths=0)
    draw_gaussians(ax, steps[t].means, steps[t].covs)
    ax.set(title=f"after {t} steps", xlim=(-3, 3), ylim=(-3, 3.3), **penguin_axes)
axes[3].plot(range(1, 61), [step.log_likelihood for step in steps[1:]])
axes[3].set(xlabel="step", ylabel="mean log p(x)")
plt.show()

# %% [markdown]
# A point's shape shows its likeliest component, and its colour is mixed from all three
# responsibilities. The ellipses lie two standard deviations out. The likelihood never falls, just
# as the cost of k-means never rises. It can stall or stop at a local optimum, so `GaussianMixture`
# starts from k-means.
#
# More components always fit better. The **Bayesian information criterion** charges for each
# parameter, and so can choose $K$. Lower is better.
#
# $$\text{BIC} = -2 \sum_n \log p(x_n) + (\text{number of parameters}) \log N$$
#
# A mixture is also a model of the data, so we can draw new penguins from it.

# %%
models = {
    (kind, K): GaussianMixture(K, covariance_type=kind, random_state=0).fit(X)
    for kind in ("full", "diag")
    for K in range(1, 8)
}
bic = pd.Series({key: model.bic(X) for key, model in models.items()})
best = models[bic.idxmin()]
print(f"lowest BIC: {best.n_components} components, with {best.covariance_type} covariances")

fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.3))
bic.unstack(0).plot(ax=left, style=["s--", "o-"], xlabel="components K", ylabel="BIC")
draw_labels(right, *best.sample(len(X)))
draw_gaussians(right, best.means_, best.covariances_)
right.set(title="Penguins that never lived", **penguin_axes)
plt.show()

pd.crosstab(penguins["species"], best.predict(X), colnames=["component"])

# %% [markdown]
# BIC finds three groups, and they are close to the three species, which it never saw. Diagonal
# covariances cannot tilt, so they fit these slanted clouds less well.
#
# ## Methods against shapes
#
# The notes end with this comparison. Each row is a data set, scaled to z-scores. Every method that
# needs a number of clusters is told the right one.

# %%
N, rng = 600, np.random.default_rng(0)
corners, in_line = [[-5, -3], [0, 4], [5, -3]], [[-4, -4], [0, 0], [4.5, 4.5]]
stretched = make_blobs(N, centers=[[-3, 0], [0, 0], [3, 0]], cluster_std=0.35, random_state=0)[0]
shapes = {
    "rings": (make_circles(N, factor=0.45, noise=0.04, random_state=0)[0], 2),
    "moons": (make_moons(N, noise=0.05, random_state=0)[0], 2),
    "uneven": (make_blobs(N, centers=in_line, cluster_std=[0.3, 2, 0.6], random_state=0)[0], 3),
    "stretched": (stretched @ [[1, 0], [6, 8]], 3),
    "blobs": (make_blobs(N, centers=corners, cluster_std=0.8, random_state=0)[0], 3),
    "no clusters": (rng.random((N, 2)), 3),
}


def methods(K):
    return {
        "mini-batch\nk-means": MiniBatchKMeans(K, random_state=0),
        "k-medoids": KMedoids(K, random_state=0),
        "single\nlinkage": AgglomerativeClustering(K, linkage="single"),
        "average\nlinkage": AgglomerativeClustering(K, linkage="average"),
        "Ward's\nlinkage": AgglomerativeClustering(K, linkage="ward"),
        "DBSCAN": DBSCAN(eps=0.28),
        "OPTICS": OPTICS(min_samples=10),
        "Gaussian\nmixture": GaussianMixture(K, n_init=5, random_state=0),
    }


fig, axes = plt.subplots(len(shapes), 8, figsize=(11, 8.4))
for row, (shape, (data, K)) in zip(axes, shapes.items(), strict=True):
    data = ZScoreScaler().fit_transform(data)
    for ax, model in zip(row, methods(K).values(), strict=True):
        draw_labels(ax, data, model.fit_predict(data), size=4)
        ax.set(xticks=[], yticks=[])
        ax.spines[:].set_visible(False)
    row[0].set_ylabel(shape)
for ax, name in zip(axes[0], methods(2), strict=True):
    ax.set_title(name)
plt.show()

# %% [markdown]
# - **Rings and moons** need a method that follows links between neighbours: single linkage, DBSCAN
#   or OPTICS. No straight edge or ellipse separates them.
# - **Uneven** spreads suit the mixture, which learns each cluster's width. A Voronoi edge falls
#   halfway between centres, whatever their widths.
# - **Stretched** clusters defeat every method that likes round ones.
# - **Blobs** that lie well apart are easy for all.
# - With **no clusters** at all, most methods still report some. Getting clusters back is no proof
#   that there are any.
#
# ## On your own data
#
# Scale the columns first. Then try two families: where they agree, the groups are probably real.
# Put your own `pd.read_csv(...)` in the first line.

# %%
table = load_penguins().drop(columns="year").select_dtypes("number").dropna()

scaled = ZScoreScaler().fit_transform(table)
ward = AgglomerativeClustering(n_clusters=3).fit_predict(scaled)
mixture = GaussianMixture(n_components=3, random_state=0).fit_predict(scaled)
pd.crosstab(ward, mixture, rownames=["Ward"], colnames=["mixture"])

# %% [markdown]
# Cluster numbers are arbitrary, so agreement shows as one large entry in each row. The mean
# [silhouette](01_kmeans.ipynb) says how well the clusters stand apart, from −1 to 1, and
# `describe_clusters` says what they are like. Both work with the labels of any family.

# %%
pd.set_option("display.max_colwidth", None)  # Show long text in full.

print(f"Ward's silhouette: {silhouette_score(scaled, ward):.2f}")
describe_clusters(table, ward).round(2)

# %% [markdown]
# Now try the [exercises](exercises/22_clustering_families.ipynb), or go on to
# [the practice midterm](23_practice_midterm.ipynb).
