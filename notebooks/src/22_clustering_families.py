# %% [markdown]
# # Four families of clustering
#
# We have measured the bills and flippers of a few hundred penguins. Can we sort the birds into
# natural groups, without being told their species? That is **clustering**, and before we can do it
# we must say what a group is. Is it all that lies near one centre, or a crowd with empty space
# around it? The lecture gives four answers, and each leads to its own family of algorithms.
#
# **Before you start.** You should know [k-means](01_kmeans.ipynb), and [distances and
# z-scores](14_similarity.ipynb). The fourth family also uses [Gaussians](19_gaussians.ipynb) and
# [Bayes' rule](15_probability.ipynb). As in the chapter on k-means, $m$ is the number of examples
# here, and $K$ is the number of clusters. The [glossary](glossary.ipynb) explains the terms.
#
# **By the end** you can
#
# - work through a method from each family by hand, on a few points;
# - read a dendrogram and a reachability plot;
# - tell from the shape of your data which family to try.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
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
    core_distances,
    cut_tree,
    dbscan,
    describe_clusters,
    em_steps,
    gmm_e_step,
    gmm_m_step,
    linkage,
    linkage_distance,
    medoid,
    merge_steps,
    optics_steps,
    reachability,
    silhouette_score,
    weighted_covariances,
)
from tfml.datasets import load_penguins
from tfml.exercises import show_source
from tfml.plots import COLORS, GREY, MARKERS, slider, use_style
from tfml.plots.clustering import draw_dendrogram, draw_gaussians, draw_labels, draw_reachability
from tfml.similarity import ZScoreScaler, pairwise_distances

use_style()
np.set_printoptions(precision=3, suppress=True)

# %% [markdown]
# Here are the four answers. We shall take them in turn, and then compare them.
#
# | Family | A cluster is | Methods |
# | --- | --- | --- |
# | Centroid | all that is nearest to one centre | k-means, k-medoids |
# | Connectivity | a branch of a tree of merges | hierarchical clustering |
# | Density | a connected region where points are crowded | DBSCAN, OPTICS |
# | Distribution | what one Gaussian would produce | mixture models |
#
# We use two measurements of each penguin, so that we can draw everything. We turn both into
# z-scores, because otherwise the one with the larger spread would dominate every distance. The
# birds belong to three species, but no method will be shown those.

# %%
penguins = load_penguins().dropna(subset=["bill_length_mm", "flipper_length_mm"])
X = ZScoreScaler().fit_transform(penguins[["flipper_length_mm", "bill_length_mm"]])
penguin_axes = {"xlabel": "flipper length (z-score)", "ylabel": "bill length (z-score)"}
print(f"{len(X)} penguins")

# %% [markdown]
# ## 1. Centroids: a cluster is a Voronoi cell
#
# The first family chooses $K$ centres, and gives each point to the nearest one. This divides the
# plane into cells, one around each centre, called a **Voronoi tessellation**. The border between
# two cells is a straight line that lies halfway between their centres.
#
# K-means makes each centre the mean of its cluster, which minimises the sum of the squared
# distances. **K-medoids** differs in two ways. It minimises the sum of the plain distances, and
# each centre must be one of the examples. The **medoid** of a cluster $C$ is the member whose total
# distance to all the members is smallest:
#
# $$
# \text{medoid}(C) = \arg\min_{x \in C} \sum_{x' \in C} d(x, x')
# $$
#
# Here $d(x, x')$ is the distance between two points, and $\arg\min$ means "the $x$ that makes this
# smallest". Let us find the medoid of the five numbers 0, 1, 2, 3 and 100 by hand.
#
# | Candidate | Its distances to 0, 1, 2, 3 and 100 | Total |
# | --- | --- | --- |
# | 0 | 0 + 1 + 2 + 3 + 100 | 106 |
# | 1 | 1 + 0 + 1 + 2 + 99 | 103 |
# | 2 | 2 + 1 + 0 + 1 + 98 | **102** |
# | 3 | 3 + 2 + 1 + 0 + 97 | 103 |
# | 100 | 100 + 99 + 98 + 97 + 0 | 394 |
#
# The medoid is 2. The mean is $106 / 5 = 21.2$, which is not near any of the numbers. The single
# **outlier**, a value far from the rest, has dragged the mean away and left the medoid in place.

# %%
show_source(medoid)

# %% [markdown]
# In this chapter's code, `D` is the table of the distances between all pairs of examples, and
# `members` lists the row numbers of the cluster. The first line makes our column of totals, and
# `np.argmin` finds the position of the smallest.

# %%
values = np.array([[0.0], [1], [2], [3], [100]])  # Five points, each with one feature.
row = medoid(pairwise_distances(values), members=[0, 1, 2, 3, 4])
print("medoid:", values[row, 0], " mean:", values.mean())

# %% [markdown]
# To find $K$ medoids, `KMedoids` starts from $K$ of the examples. It keeps swapping a medoid for
# another example, for as long as some swap lowers the total distance. Let us compare it with
# k-means, after adding three penguins whose measurements were badly mistyped.

# %%
spoiled = np.vstack([X, [[9, 9], [10, 8], [9, 10]]])
centre_models = {
    "k-means": KMeans(3, random_state=0).fit(spoiled),
    "k-medoids": KMedoids(3, random_state=0).fit(spoiled),
}
for name, model in centre_models.items():
    print(f"{name:>9}: cluster sizes {np.sort(np.bincount(model.labels_))}")

# %%
# Picture: K-means gives three outliers a cell of their own, and k-medoids splits the real birds.
ticks = np.linspace(-3, 11, 400)
grid = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
fig, axes = plt.subplots(1, 2, figsize=(8, 4), sharey=True)
for ax, (name, model) in zip(axes, centre_models.items(), strict=True):
    draw_labels(ax, spoiled, model.labels_)
    cells = model.predict(grid).reshape(400, 400)
    ax.contourf(ticks, ticks, cells, [-0.5, 0.5, 1.5, 2.5], colors=COLORS[:3], alpha=0.15)
    ax.contour(ticks, ticks, cells, [0.5, 1.5], colors=GREY, linewidths=0.8)
    ax.scatter(*model.cluster_centers_.T, s=70, facecolors="white", edgecolors="black", lw=2)
    ax.set(title=name, aspect="equal", **penguin_axes)
    ax.label_outer()
plt.show()

# %% [markdown]
# The white circles are the centres, and the shaded regions are their cells. Squaring makes the
# three far points so costly that k-means spends a whole cluster on them, which leaves only two for
# the real birds. K-medoids keeps three groups of real birds.
#
# K-medoids needs only distances, so it also works for things that have no mean, such as words. You
# pass it your own table with `metric="precomputed"`. The price is that for $m$ examples the table
# has $m^2$ entries.
#
# ### Mini-batch k-means
#
# For very many examples there is **mini-batch k-means**. Each step takes a small random batch,
# gives each of its points to the nearest centre, and moves each centre to the mean of all the
# points that it has been given so far. A centre at 2 that has had nine points, and now receives the
# point 12, moves to $(9 \cdot 2 + 12) / 10 = 3$. We try it on the colours of a photograph's pixels.

# %%
pixels = load_sample_image("china.jpg").reshape(-1, 3) / 255  # One row of red, green, blue each.
full, mini = KMeans(8, random_state=0).fit(pixels), MiniBatchKMeans(8, random_state=0).fit(pixels)

print(f"k-means:    cost {full.distortion_:.4f}, learned from all {len(pixels):,} pixels")
print(f"mini-batch: cost {mini.distortion_:.4f}, learned from {mini.counts_.sum():,.0f} draws")

# %% [markdown]
# The cost is the mean squared distance from a pixel to its centre. The mini-batch method reaches
# nearly the same cost from a small part of the data.
#
# ## 2. Connectivity: a cluster is a branch
#
# The second family does not need to be told $K$ in advance. It starts with every point as a cluster
# of its own. It merges the two closest clusters, and repeats this until only one is left. This is
# **hierarchical clustering**, also called agglomerative clustering.
#
# We know the distance between two points, but what is the distance between two clusters? The rule
# that we choose is called the **linkage**. Take four points on a line, a = 0, b = 2, c = 5 and
# d = 9, and let the clusters be $A = \{0, 2\}$ and $B = \{5, 9\}$. The four distances from a point
# of $A$ to a point of $B$ are 5, 9, 3 and 7.
#
# | Linkage | The distance between $A$ and $B$ is | Here |
# | --- | --- | --- |
# | single | the shortest of those distances | 3 |
# | complete | the longest of them | 9 |
# | average | their mean | 24 / 4 = 6 |
# | Ward's | the gap between their means, times $\sqrt{2 n_A n_B / (n_A + n_B)}$ | 6 · √2 = 8.49 |
#
# In the last row, $n_A$ and $n_B$ are the sizes of the clusters, which are both 2, and their means
# are 1 and 7. That factor makes Ward's linkage choose the merge that adds least to the sum of
# squared distances from the means. So it is a close relative of k-means.

# %%
show_source(linkage_distance)

# %% [markdown]
# `cdist(A, B)` makes the table of distances from each point of `A` to each point of `B`. Three of
# the linkages are just its minimum, its maximum and its mean.

# %%
four = np.array([[0.0], [2], [5], [9]])
linkages = ["single", "complete", "average", "ward"]
for method in linkages:
    print(f"{method:>8}: {linkage_distance(four[:2], four[2:], method):.2f}")

# %% [markdown]
# ### A hierarchy by hand
#
# Let us cluster the four points with single linkage. We start from their distances.
#
# | | b | c | d |
# | --- | --- | --- | --- |
# | **a** | 2 | 5 | 9 |
# | **b** | | 3 | 7 |
# | **c** | | | 4 |
#
# 1. The smallest entry is 2, so we merge a and b.
# 2. The cluster ab is $\min(5, 3) = 3$ from c, and $\min(9, 7) = 7$ from d, while c and d are still
#    4 apart. The smallest of these is 3, so we merge ab and c.
# 3. Only abc and d are left. They merge at $\min(9, 7, 4) = 4$.
#
# Now we start again, with complete linkage.
#
# 1. As before, we merge a and b at 2.
# 2. This time ab is $\max(5, 3) = 5$ from c, and $\max(9, 7) = 9$ from d. The 4 between c and d is
#    now the smallest, so we merge c and d.
# 3. The clusters ab and cd merge at 9.
#
# The same points have given two different answers. In code, the algorithm is a short loop.

# %%
show_source(merge_steps)

# %% [markdown]
# Each cluster is a list of row numbers. `combinations` lists every pair of clusters, and `min`
# picks the pair with the smallest distance. The word `yield` reports that merge to the caller, and
# then `A + B` joins the two lists. It should make the same merges as we did.

# %%
letters = np.array(["a", "b", "c", "d"])
for method in "single", "complete":
    print(method)
    for A, B, distance in merge_steps(four, method):
        print(f"  {''.join(letters[A])} + {''.join(letters[B])} at {distance:g}")

# %% [markdown]
# A **dendrogram** draws the merges as a tree. The points are along the bottom, and each merge is a
# bar at the height of its distance. To get clusters, cut the tree with a horizontal line. Each
# branch that hangs below the cut is one cluster.
#
# The function `linkage` finds the same merges as our loop, far faster, and `cut_tree` makes the cut
# that leaves a given number of clusters. It returns a cluster number for each point.

# %%
small_trees = {method: linkage(four, method) for method in ("single", "complete")}
for method, tree in small_trees.items():
    print(f"{method:>8}, cut into two:", cut_tree(tree, 2))

# %%
# Picture: Cut in two, the single-linkage tree gives abc and d, and the complete one ab and cd.
fig, axes = plt.subplots(1, 2, figsize=(7, 2.8), sharey=True)
for ax, (method, tree) in zip(axes, small_trees.items(), strict=True):
    draw_dendrogram(ax, tree, n_clusters=2, names=["a = 0", "b = 2", "c = 5", "d = 9"])
    ax.set(title=f"{method} linkage", ylim=(0, 9.5), yticks=range(10))
    ax.label_outer()
plt.show()

# %% [markdown]
# One tree holds an answer for every number of clusters. A good place to cut is across long upright
# lines, because they show that the clusters below are far from merging. Here are the penguins under
# all four linkages. The slider moves the cut.

# %%
trees = {method: linkage(X, method) for method in linkages}
for method, tree in trees.items():
    print(f"{method:>8}: three clusters of sizes {np.sort(np.bincount(cut_tree(tree, 3)))}")


# %%
# Picture: The penguins' dendrogram under each of four linkages, above the clusters that it gives.
def cut_into(n_clusters):
    fig, axes = plt.subplots(2, 4, figsize=(10, 4.8))
    for (top, bottom), (method, tree) in zip(axes.T, trees.items(), strict=True):
        draw_dendrogram(top, tree, n_clusters)
        draw_labels(bottom, X, cut_tree(tree, n_clusters), size=8)
        top.set(title=method, ylabel="")
        bottom.set(**penguin_axes)
        bottom.label_outer()
    axes[0, 0].set_ylabel("distance at the merge")
    return fig


slider(cut_into, n_clusters=(range(2, 7), 3))

# %% [markdown]
# Single linkage puts nearly all the birds in one cluster. A single bridge of close points is enough
# for it to join two groups, so its last merges only pick up stragglers. This is called
# **chaining**. It is a fault here, but we shall see that it lets single linkage follow long, thin
# shapes. Ward's linkage favours compact groups, and is a good one to try first.
#
# ## 3. Density: a cluster is a crowded region
#
# On a night-time map you see towns as bright patches of any shape, with darkness between them and a
# few lone farms. **DBSCAN** finds clusters in the same way. It has two settings, a radius
# $\varepsilon$ (`eps`) and a count (`min_pts`), and it sorts the points into three kinds.
#
# - A **core point** has at least `min_pts` points within $\varepsilon$ of it, counting itself.
# - A **border point** is not a core point, but lies within $\varepsilon$ of one.
# - Every other point is **noise**. It belongs to no cluster, and gets the label −1.
#
# Core points within $\varepsilon$ of each other belong to the same cluster, so a cluster spreads
# from core point to core point. A border point joins a cluster, but does not spread it further.
#
# Let us work through eight points on a line, with $\varepsilon = 1.5$ and a count of 3.
#
# | Point | Points within 1.5 of it | Kind |
# | --- | --- | --- |
# | 0 | 0, 1 | border, because it is near 1 |
# | 1 | 0, 1, 2 | core |
# | 2 | 1, 2, 3 | core |
# | 3 | 2, 3 | border, because it is near 2 |
# | 7 | 7, 8 | border, because it is near 8 |
# | 8 | 7, 8, 9 | core |
# | 9 | 8, 9 | border, because it is near 8 |
# | 14 | 14 | noise |

# %%
# Picture: Eight points on a line, where circles around the three core points cover all but 14.
fig, ax = plt.subplots(figsize=(8, 2.3))
for centre in 1, 2, 8:
    ax.add_patch(plt.Circle((centre, 0), 1.5, color=COLORS[0], alpha=0.15))
ax.plot([1, 2, 8], [0] * 3, "o", color=COLORS[0], markersize=11, label="core, with its radius")
ax.plot([0, 3, 7, 9], [0] * 4, "s", color=COLORS[1], label="border")
ax.plot(14, 0, "x", color=GREY, markersize=8, label="noise")
ax.set(aspect="equal", xticks=[0, 1, 2, 3, 7, 8, 9, 14], yticks=[], xlabel="position")
ax.spines["left"].set_visible(False)
fig.legend(ncols=3, loc="outside upper center")
plt.show()

# %% [markdown]
# We start a cluster at the first core point, 1, which takes in 0 and 2. Since 2 is a core point, it
# takes in 3, and there the cluster stops. The core point 8 has no cluster yet, so it starts a
# second one, and takes in 7 and 9. Nothing reaches 14.

# %%
show_source(dbscan)

# %% [markdown]
# The call `has_neighbors(queries, X, eps, count)` says which of the queries have at least `count`
# rows of `X` within `eps`. The first line uses it to find the core points. All the labels begin as
# −1. The `for` loop starts a cluster at each core point that is still free. The `while` loop grows
# it outwards: it labels the free points within reach of the `newest` members, and the core points
# among them become the next `newest`.

# %%
eight = np.array([[0.0], [1], [2], [3], [7], [8], [9], [14]])
print("labels:", dbscan(eight, eps=1.5, min_pts=3))

# %% [markdown]
# Those are our two clusters, numbered 0 and 1, and the one point of noise. For the penguins we use
# the class `DBSCAN`, in which the count is called `min_samples`.

# %%
for radius in 0.15, 0.3, 0.5:
    labels = DBSCAN(radius, min_samples=10).fit_predict(X)
    print(f"ε = {radius:<4}  clusters: {labels.max() + 1}  noise points: {np.sum(labels == -1)}")


# %%
# Picture: DBSCAN's core, border and noise points among the penguins, with a slider for the radius.
def with_radius(eps):
    model = DBSCAN(eps, min_samples=10).fit(X)
    core = np.isin(np.arange(len(X)), model.core_sample_indices_)
    fig, ax = plt.subplots(figsize=(5.5, 4.2))
    draw_labels(ax, X[core], model.labels_[core], size=34)
    draw_labels(ax, X[~core], model.labels_[~core], size=10)
    ax.add_patch(plt.Circle((1.6, -1.5), eps, fill=False))
    ax.text(1.6, -1.5, "ε", ha="center", va="center")
    ax.set(title=f"DBSCAN with ε = {eps}", aspect="equal", **penguin_axes)
    return fig


slider(with_radius, eps=([0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5], 0.3))

# %% [markdown]
# Each colour is a cluster. Large marks are core points, small ones are border points, and grey
# crosses are noise. The circle in the corner has radius $\varepsilon$. DBSCAN was not told how many
# clusters to find, but its answer depends heavily on that radius. If the radius is too small, most
# birds are noise. If it is too large, the groups run together. Worse, when some clusters are much
# denser than others, there may be no radius that suits them all.
#
# ### OPTICS tries every radius at once
#
# **OPTICS** turns the question round. For each point, it asks how large $\varepsilon$ would have to
# be for that point to join a cluster.
#
# A point's **core distance** is the smallest $\varepsilon$ that would make it a core point. For a
# point $p$ to take in another point $o$, it must be a core point and $o$ must be within reach. The
# smallest $\varepsilon$ at which both are true is the **reachability** of $o$ from $p$:
#
# $$
# \text{reachability}(p, o) = \max\big(\text{core distance}(p),\ d(p, o)\big)
# $$
#
# Return to our eight points, with a count of 3. The point 0 needs a radius of 2 to cover 0, 1 and
# 2, so its core distance is 2. The reachability of 1 from 0 is then $\max(2, 1) = 2$, and that of 7
# from 0 is $\max(2, 7) = 7$.

# %%
show_source(core_distances, reachability)

# %% [markdown]
# In the last line, `core[:, None]` stands the core distances up as a column, so that each row of
# `D` is compared with its own point's core distance.
#
# OPTICS now walks through the data. It always goes next to the unvisited point that is easiest to
# reach from any visited one, and writes down that reachability. It starts at 0, which nothing has
# reached, and writes infinity. It reaches 1 at a cost of 2, as we found. The core distances of 1
# and 2 are only 1, so the steps to 2 and 3 cost 1 each. The jump from 3 to 7 then costs
# $\max(2, 4) = 4$.

# %%
core = core_distances(pairwise_distances(eight), min_pts=3)
print("core distances:", core)
for row, cost, _ in optics_steps(eight, core):
    print(f"visit {eight[row, 0]:>2g}, with reachability {cost:g}")

# %% [markdown]
# The cell takes this walk with `optics_steps`. The numbers are low while the walk stays within a
# crowd, and high when it has to jump out of one. A **reachability plot** draws them as bars, in the
# order of the walk, so each cluster appears as a valley. We try it on made-up data that defeats
# DBSCAN: two tight clusters close together, and a loose one further off.

# %%
mixed, _ = make_blobs(
    450, centers=[[0, 0], [1.3, 0], [6, 4]], cluster_std=[0.2, 0.2, 1.3], random_state=0
)
optics = OPTICS(min_samples=10).fit(mixed)

# %%
# Picture: A reachability plot with three valleys is cut low, cut high, and cut valley by valley.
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
# A level cut across the plot gives DBSCAN's clusters for that $\varepsilon$, apart from a few
# border points. The low cut finds the two tight clusters, but calls the loose one noise, in grey.
# The high cut finds the loose cluster, but merges the tight ones. Our `OPTICS` needs no single cut.
# It keeps the valleys that last longest as the cut rises, and so finds all three.
#
# ## 4. Distributions: a cluster is a Gaussian
#
# The last family tells a story about how the data was made. To make a penguin, nature first picks
# one of $K$ groups, and then draws the measurements from that group's Gaussian. We see the
# measurements but not the group. This is a **Gaussian mixture**, and each of its Gaussians is a
# **component**. The density of a point $x$ adds up all the ways in which it could have been made:
#
# $$
# p(x) = \sum_{k=1}^K \pi_k\, \mathcal N(x; \mu_k, \Sigma_k)
# $$
#
# The weight $\pi_k$ is the probability of picking component $k$, and has nothing to do with 3.14.
# $\mathcal N(x; \mu_k, \Sigma_k)$ is the density at $x$ of a Gaussian with mean $\mu_k$ and
# covariance matrix $\Sigma_k$.
#
# The lecture gives only this idea, so the way of fitting it goes beyond the notes. If we knew each
# point's group, we could estimate the Gaussians. If we knew the Gaussians, we could work out each
# point's likely group. **Expectation-maximisation** (EM) starts from a guess and does these two
# things in turn, much as k-means does.
#
# ### The E step shares out the points
#
# K-means gives each point wholly to one cluster. EM shares it out. The **responsibility**
# $\gamma_{ik}$ ("gamma") is the probability that example $x_i$ came from component $k$, and Bayes'
# rule gives it:
#
# $$
# \gamma_{ik} = \frac{\pi_k\, \mathcal N(x_i; \mu_k, \Sigma_k)}{p(x_i)}
# $$
#
# Take the three points 0, 2 and 4. We guess two components of equal weight, with means 0 and 4, and
# a variance of 4 each. The equal weights and the equal factors in front of the bell curves cancel,
# so we need only compare $e^{-(x - \mu)^2 / 8}$ for the two means.
#
# | Point | For mean 0 | For mean 4 | The first component's responsibility |
# | --- | --- | --- | --- |
# | 0 | 1 | 0.135 | 1 / 1.135 = 0.881 |
# | 2 | 0.607 | 0.607 | 0.607 / 1.214 = 0.5 |
# | 4 | 0.135 | 1 | 0.135 / 1.135 = 0.119 |

# %%
show_source(gmm_e_step)

# %% [markdown]
# `log_joint` is the logarithm of the top of the fraction, with a row for each example and a column
# for each component. Far from every mean, the densities themselves would round to zero. So the code
# subtracts each row's largest entry before it leaves the logarithms, which changes no ratio.
# Dividing each row by its total then gives the responsibilities. You can ignore the line with `@`,
# which explains the error if a Gaussian has shrunk to nothing. With `with_log_density=True`, the
# function also returns $\log p(x_i)$.

# %%
three = np.array([[0.0], [2], [4]])
gamma = gmm_e_step(three, weights=[0.5, 0.5], means=[[0], [4]], covs=[[[4]], [[4]]])
print(gamma)

# %% [markdown]
# ### The M step refits the components
#
# Each component now takes the usual mean and covariance of the points, but counts each point only
# by its responsibility. With $m$ examples, and $N_k = \sum_i \gamma_{ik}$ for the number of points
# that component $k$ holds in all,
#
# $$
# \pi_k = \frac{N_k}{m} \qquad
# \mu_k = \frac{1}{N_k} \sum_i \gamma_{ik}\, x_i \qquad
# \Sigma_k = \frac{1}{N_k} \sum_i \gamma_{ik}\, (x_i - \mu_k)(x_i - \mu_k)^\top.
# $$
#
# Our first component holds $0.881 + 0.5 + 0.119 = 1.5$ points, so its weight is $1.5 / 3 = 0.5$.
# Its new mean is $(0.881 \cdot 0 + 0.5 \cdot 2 + 0.119 \cdot 4) / 1.5 = 0.984$. The squared gaps
# from that mean are 0.97, 1.03 and 9.10, and weighting them in the same way gives a variance of
# 1.64.

# %%
show_source(gmm_m_step, weighted_covariances)

# %% [markdown]
# The array `shares` holds $\gamma_{ik} / N_k$, so each of its columns adds up to 1. Multiplying by
# it takes the weighted averages, first of the points and then of the products of their gaps. The
# results match ours, apart from our rounding.

# %%
refitted = gmm_m_step(three, gamma)
print("weights:  ", refitted.weights)
print("means:    ", refitted.means.ravel())
print("variances:", refitted.covs.ravel())

# %% [markdown]
# ### EM on the penguins
#
# The whole algorithm is a loop that takes the two steps in turn.

# %%
show_source(em_steps)

# %% [markdown]
# Each round does the E step, reports the mixture with `yield`, and does the M step. The optional
# `floor` sets the smallest variance allowed, so that no component can shrink on to a single point.
# We give the loop a poor first guess on purpose, so that we can watch it recover.

# %%
first_weights = np.full(3, 1 / 3)
first_means = np.array([[-1.5, 1.0], [0.0, 2.0], [1.0, -1.5]])
first_covs = np.array([0.3 * np.eye(2)] * 3)  # Three small, round Gaussians.

rounds = list(em_steps(X, first_weights, first_means, first_covs, max_iter=60))
for t in 0, 5, 60:
    print(f"after {t:>2} rounds: mean log p(x) = {rounds[t].log_likelihood:.2f}")

# %%
# Picture: Three ellipses move on to the groups of penguins while the log-likelihood rises.
fig, axes = plt.subplots(1, 4, figsize=(10.5, 2.9))
for ax, t in zip(axes, [0, 5, 60], strict=False):
    shares = rounds[t].responsibilities
    blend = (shares @ to_rgba_array(COLORS[:3])).clip(0, 1)
    for k in range(3):
        own = shares.argmax(axis=1) == k
        ax.scatter(*X[own].T, s=12, c=blend[own], marker=MARKERS[k], linewidths=0)
    draw_gaussians(ax, rounds[t].means, rounds[t].covs)
    ax.set(title=f"after {t} rounds", xlim=(-3, 3), ylim=(-3, 3.3), **penguin_axes)
axes[3].plot(range(1, 61), [each.log_likelihood for each in rounds[1:]])
axes[3].set(xlabel="round", ylabel="mean log p(x)")
plt.show()

# %% [markdown]
# Each ellipse lies two standard deviations from its component's mean. A point's shape shows its
# likeliest component, and its colour is mixed from all three responsibilities. Unlike a Voronoi
# cell, a component learns its own size and tilt.
#
# The curve on the right shows how probable the mixture finds the data, from the first round on. It
# never falls, just as the cost of k-means never rises. But it can crawl for many rounds, or settle
# on a poor answer, so the class `GaussianMixture` takes its first guess from k-means.
#
# ## Methods against shapes
#
# The lecture ends by running several methods on several shapes of data. We make six data sets, and
# scale each to z-scores. Every method that needs a number of clusters is told the right one, or 3
# where there are none. DBSCAN's radius is set by eye, and is the same for all six.

# %%
m = 600
corners, in_line = [[-5, -3], [0, 4], [5, -3]], [[-4, -4], [0, 0], [4.5, 4.5]]
in_a_row = make_blobs(m, centers=[[-3, 0], [0, 0], [3, 0]], cluster_std=0.35, random_state=0)[0]
shapes = {  # For each name, the points and the number of clusters to ask for.
    "rings": (make_circles(m, factor=0.45, noise=0.04, random_state=0)[0], 2),
    "moons": (make_moons(m, noise=0.05, random_state=0)[0], 2),
    "uneven": (make_blobs(m, centers=in_line, cluster_std=[0.3, 2, 0.6], random_state=0)[0], 3),
    "stretched": (in_a_row @ [[1, 0], [6, 8]], 3),
    "blobs": (make_blobs(m, centers=corners, cluster_std=0.8, random_state=0)[0], 3),
    "no clusters": (np.random.default_rng(0).random((m, 2)), 3),
}


def methods(K):
    return {
        "mini-batch k-means": MiniBatchKMeans(K, random_state=0),
        "k-medoids": KMedoids(K, random_state=0),
        "single linkage": AgglomerativeClustering(K, linkage="single"),
        "average linkage": AgglomerativeClustering(K, linkage="average"),
        "Ward's linkage": AgglomerativeClustering(K, linkage="ward"),
        "DBSCAN": DBSCAN(eps=0.28),
        "OPTICS": OPTICS(min_samples=10),
        "Gaussian mixture": GaussianMixture(K, n_init=5, random_state=0),
    }


# Every family is used in the same way: fit_predict returns a cluster number for each row.
found = {}
for shape, (points, K) in shapes.items():
    z_scores = ZScoreScaler().fit_transform(points)
    found[shape] = {name: model.fit_predict(z_scores) for name, model in methods(K).items()}

# %%
# Picture: A grid of clusterings, with a row for each of six shapes and a column for each method.
fig, axes = plt.subplots(len(shapes), 8, figsize=(11, 8.4))
for panels, (shape, (points, _)) in zip(axes, shapes.items(), strict=True):
    for ax, labels in zip(panels, found[shape].values(), strict=True):
        draw_labels(ax, points, labels, size=4)
        ax.set(xticks=[], yticks=[])
        ax.spines[:].set_visible(False)
    panels[0].set_ylabel(shape)
for ax, name in zip(axes[0], found["rings"], strict=True):
    ax.set_title(name.replace(" ", "\n"))
plt.show()

# %% [markdown]
# Read the picture one row at a time. Only the grouping matters, and not which group gets which
# colour. Grey crosses are noise.
#
# - The **rings** and the **moons** need a method that follows links between neighbours: single
#   linkage, DBSCAN or OPTICS. The methods that look for compact groups cut across them.
# - The **uneven** clusters suit the mixture, which learns each one's width. A Voronoi border falls
#   halfway between two centres whatever their widths, so it cuts the edge off the wide cluster.
# - The **stretched** clusters defeat the methods that prefer round ones. The mixture can tilt its
#   ellipses to fit them, and DBSCAN and OPTICS follow them too.
# - The **blobs** are round and far apart, and every method finds them.
# - Where there are **no clusters**, a method that is asked for three still gives three, and even
#   OPTICS finds some by chance. Getting clusters back is no proof that the data has any.
#
# ## Beyond the lecture: how many components?
#
# A mixture with more components can always fit the data at least as well, so the likelihood alone
# cannot choose $K$. The **Bayesian information criterion** (BIC) adds a charge for each parameter,
# that is, for each number that the model learns. Lower is better.
#
# $$
# \text{BIC} = -2 \sum_{i=1}^m \log p(x_i) + (\text{number of parameters}) \cdot \log m
# $$
#
# We try one to seven components. We also try two kinds of covariance matrix. A `"full"` one can
# tilt. A `"diag"` one has only its diagonal, so it needs fewer parameters but cannot tilt.

# %%
mixtures = {
    (kind, K): GaussianMixture(K, covariance_type=kind, random_state=0).fit(X)
    for kind in ("full", "diag")
    for K in range(1, 8)
}
bic = pd.Series({key: model.bic(X) for key, model in mixtures.items()})
best = mixtures[bic.idxmin()]
print(f"lowest BIC: {best.n_components} components, with {best.covariance_type} covariances")

# A mixture is a story of how data is made, so it can also make new penguins.
invented, their_components = best.sample(len(X), random_state=0)

# Only now do we look at the species. Each entry counts the birds of one species in one component.
pd.crosstab(penguins["species"], best.predict(X), colnames=["component"])

# %%
# Picture: BIC is lowest at three full components, whose invented penguins look like the real ones.
fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.3))
bic.unstack(0).plot(ax=left, style=["s--", "o-"], xlabel="components K", ylabel="BIC")
draw_labels(right, invented, their_components)
draw_gaussians(right, best.means_, best.covariances_)
right.set(title="invented penguins", **penguin_axes)
plt.show()

# %% [markdown]
# BIC chooses three components with full covariances. The birds on the right were drawn from that
# mixture, and they look much like the real ones. The table shows that most of the birds of each
# species share one component. So the answer to our opening question is yes: two measurements were
# enough to rediscover the species, with few mistakes.
#
# ## On your own data
#
# Scale the columns first. Then try methods from two families. If they agree, you have some reason
# to think that the groups are in the data, and were not made up by one method.

# %%
table = load_penguins().drop(columns="year")  # Put your own pd.read_csv(...) here.
numbers = table.select_dtypes("number").dropna()

scaled = ZScoreScaler().fit_transform(numbers)
by_ward = AgglomerativeClustering(n_clusters=3).fit_predict(scaled)
by_mixture = GaussianMixture(n_components=3, random_state=0).fit_predict(scaled)
pd.crosstab(by_ward, by_mixture, rownames=["Ward"], colnames=["mixture"])

# %% [markdown]
# Cluster numbers are arbitrary, so agreement shows as one large entry in each row, in any column.
# The mean [silhouette](01_kmeans.ipynb) says how well the clusters stand apart, on a scale from −1
# to 1, and `describe_clusters` gives each cluster's medians and what sets it apart. Both accept the
# labels of any family.

# %%
print(f"Ward's silhouette: {silhouette_score(scaled, by_ward):.2f}")
with pd.option_context("display.max_colwidth", None):  # Show long text in full.
    display(describe_clusters(numbers, by_ward).round(2))

# %% [markdown]
# ## Summary
#
# - Centroid methods give each point to its nearest centre, and suit round clusters. A medoid is a
#   real example, and resists outliers better than a mean does.
# - Hierarchical clustering merges the closest clusters again and again. The linkage says what
#   "closest" means, and a cut across the dendrogram gives the clusters.
# - DBSCAN grows clusters of any shape from core points, and leaves the rest as noise. OPTICS shows
#   the clusters for every radius at once, as valleys.
# - A Gaussian mixture gives each point a probability of belonging to each cluster. EM fits it by
#   sharing out the points and refitting the components, in turn.
# - No method is best for every shape, and most return clusters even when there are none.
#
# ## Check yourself
#
# **1.** In the numbers 0, 1, 2, 3 and 100, you change 100 to 1,000. What happens to the mean, and
# to the medoid?
#
# <details><summary>Answer</summary>
#
# The mean rises from 21.2 to 201.2. The totals of the four small candidates each rise by the same
# 900, so their order does not change, and the medoid is still 2.
#
# </details>
#
# **2.** Cluster the points 0, 2, 5 and 9 by hand with average linkage. At what heights do they
# merge?
#
# <details><summary>Answer</summary>
#
# First 0 and 2 merge at 2. That cluster is then $(5 + 3) / 2 = 4$ from the point 5, and the points
# 5 and 9 are also 4 apart, so there is a tie. If you merge 5 with 9, the last merge is at 6. If you
# merge 5 with the first cluster, it is at $(9 + 7 + 4) / 3 = 6.67$. Both are correct, which shows
# that with ties two programs can give different trees.
#
# </details>
#
# **3.** What does DBSCAN do with the points 0, 1, 2, 3, 7, 8, 9 and 14 if $\varepsilon$ is 4.5 and
# the count is still 3?
#
# <details><summary>Answer</summary>
#
# Every point but 14 is now a core point. The points 3 and 7 are within reach of each other, so the
# two clusters become one. The point 14 is 5 from its nearest neighbour, and is still noise. You can
# also read this from the OPTICS walk, where the jump to 7 cost 4 and the jump to 14 cost 5.
#
# </details>
#
# **4.** A mixture has equal weights, and its components are all round and of the same size. What
# happens to EM as you make their variance tiny, and keep it fixed?
#
# <details><summary>Answer</summary>
#
# The nearest component's density dwarfs all the others, so every responsibility becomes 0 or 1. The
# E step then gives each point to its nearest mean, and the M step averages each cluster. That is
# exactly k-means.
#
# </details>
#
# **5.** You have the map positions of road accidents, and want to find dangerous stretches of
# winding road. Many accidents are isolated. Which family would you try?
#
# <details><summary>Answer</summary>
#
# Try the density family. The stretches are long and curved, you do not know how many there are, and
# the isolated accidents should be left out as noise. If town roads are much busier than country
# roads, prefer OPTICS, because no one radius will suit both.
#
# </details>
#
# ## Further reading
#
# - Pang-Ning Tan, Michael Steinbach and Vipin Kumar, *Introduction to Data Mining* (2006), works
#   through k-means, the linkages and DBSCAN on small examples, with many pictures.
# - Martin Ester, Hans-Peter Kriegel, Jörg Sander and Xiaowei Xu, "A Density-Based Algorithm for
#   Discovering Clusters in Large Spatial Databases with Noise" (1996), is the short and readable
#   paper that introduced DBSCAN.
# - Christopher Bishop, *Pattern Recognition and Machine Learning* (2006), goes from k-means to
#   mixtures in chapter 9, and proves that EM never lowers the likelihood.
#
# ## Next
#
# In the [exercises](exercises/ex22_clustering_families.ipynb) you write the medoid, the linkages,
# DBSCAN, reachability and the E step yourself. That completes the second course, and you can test
# yourself with the [practice midterm](23_practice_midterm.ipynb).
