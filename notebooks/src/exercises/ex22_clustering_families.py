# %% [markdown]
# # Exercises 22: four families of clustering
#
# You will write the central step of each family, and then watch your own code cluster penguins. All
# distances are Euclidean. The [walkthrough](../22_clustering_families.ipynb) has the ideas.
#
# Fill in a function and run its cell. `check` tries it and tells you what it finds. If you are
# stuck, `hint(medoid)` gives one more hint on each call, and `solution(medoid)` shows an answer.
#
# Real data comes in many forms, so `check` may also give you arrays of integers, or numbers that
# are very large or very small. Take care that no result is cut to a whole number, or swayed by a
# small constant that you add.

# %%
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
from scipy.stats import multivariate_normal

from tfml.cluster import gmm_m_step
from tfml.datasets import load_penguins
from tfml.exercises import check, check_task, hint, progress, ready, solution
from tfml.plots import use_style
from tfml.plots.clustering import draw_gaussians, draw_labels
from tfml.similarity import ZScoreScaler, pairwise_distances

use_style()

birds = load_penguins()[["flipper_length_mm", "bill_length_mm"]].dropna()[::3]
X = ZScoreScaler().fit_transform(birds)
D = pairwise_distances(X)


def picture(labels, title):
    ax = plt.figure(figsize=(4.5, 3.2)).subplots()
    draw_labels(ax, X, labels, size=20)
    ax.set(title=title, xlabel="flipper length (z-score)", ylabel="bill length (z-score)")
    return ax


# %% [markdown]
# ## 1. The medoid
#
# $$\text{medoid}(C) = \arg\min_{j \in C} \sum_{n \in C} d(x_n, x_j)$$
#
# `D` is the (N, N) table of the distances $d$ between all the points. `members` is an array with
# the row numbers of one cluster. Return the medoid's row number in `D`. A tie may go either way.


# %%
def medoid(D, members):
    """Return the member with the least total distance from the other members."""
    # Your code here.


check(medoid)

# %% [markdown]
# Put it in place of the mean in the k-means loop, and you have the simplest k-medoids.

# %%
if ready(medoid):
    medoids = [0, 1, 2]
    for _ in range(10):
        labels = D[:, medoids].argmin(axis=1)
        medoids = [int(medoid(D, np.flatnonzero(labels == k))) for k in range(3)]
    ax = picture(labels, "Your k-medoids")
    ax.scatter(*X[medoids].T, s=120, facecolors="none", edgecolors="black")
    plt.show()

# %% [markdown]
# ## 2. The distance between two clusters
#
# `A` holds $a$ points and `B` holds $b$, one in each row. Return one number.
#
# | `method` | Distance |
# | --- | --- |
# | `"single"` | the shortest from a point of A to a point of B |
# | `"complete"` | the longest |
# | `"average"` | the mean over all such pairs |
# | `"ward"` | $\sqrt{2ab / (a + b)}\ \lVert \mu_A - \mu_B \rVert$, with means $\mu$ |


# %%
def linkage_distance(A, B, method):
    """Return the distance between the clusters A and B."""
    # Your code here.


check(linkage_distance)

# %% [markdown]
# Now merge the closest pair until three clusters are left. Try the other methods too.

# %%
if ready(linkage_distance):
    method, labels = "ward", np.arange(len(X))
    between = {pair: D[pair] for pair in combinations(range(len(X)), 2)}
    while len(set(labels)) > 3:
        kept, gone = min(between, key=between.get)
        labels[labels == gone] = kept
        between = {pair: distance for pair, distance in between.items() if gone not in pair}
        for a, b in (pair for pair in between if kept in pair):
            between[a, b] = linkage_distance(X[labels == a], X[labels == b], method)
    picture(np.unique(labels, return_inverse=True)[1], f"Your {method} linkage")
    plt.show()

# %% [markdown]
# ## 3. DBSCAN
#
# A **core** point has at least `min_pts` points at a distance of `eps` or less, counting itself.
# Core points within `eps` of each other share a cluster. Any other point within `eps` of a core
# point joins its cluster; if there are several such clusters, any will do. The rest is noise.
#
# `X` holds N points, one in each row. Return the labels, (N,): 0, 1, 2 and so on for clusters, and
# `-1` for noise.


# %%
def dbscan(X, eps, min_pts):
    """Return the labels, (N,), with -1 for noise."""
    # Your code here.


check(dbscan)

# %%
if ready(dbscan):
    picture(dbscan(X, 0.38, 5), "Your DBSCAN; crosses are noise")
    plt.show()

# %% [markdown]
# ## 4. Reachability
#
# $$\text{reachability}(p, o) = \max\big(\text{core distance}(p),\ d(p, o)\big)$$
#
# The core distance of $p$ is its distance to its `min_pts`-th nearest point, with $p$ itself as the
# first. `D` is (N, N). Return `R`, (N, N), with the same formula on the diagonal.


# %%
def reachability(D, min_pts):
    """Return R, (N, N): R[p, o] is the reachability of o from p."""
    # Your code here.


check(reachability)

# %% [markdown]
# OPTICS always goes next to the point that is easiest to reach from those it has visited.

# %%
if ready(reachability):
    R, visited, bars = np.asarray(reachability(D, 5)), [0], []
    while len(visited) < len(X):
        easiest = R[visited].min(axis=0)
        easiest[visited] = np.inf
        visited.append(easiest.argmin())
        bars.append(easiest.min())
    fig, ax = plt.subplots(figsize=(6, 2.8))
    ax.bar(range(1, len(X)), bars, width=1)
    ax.set(title="Your OPTICS", xlabel="points, in the order of the walk", ylabel="reachability")
    plt.show()

# %% [markdown]
# ## 5. The E step of a Gaussian mixture
#
# $$\gamma_{nk} = \frac{\pi_k\, \mathcal N(x_n; \mu_k, \Sigma_k)}
# {\sum_j \pi_j\, \mathcal N(x_n; \mu_j, \Sigma_j)}$$
#
# `X` is (N, features), `weights` is (K,), `means` is (K, features) and `covs` is
# (K, features, features). Return $\gamma$, as (N, K). You may use
# `multivariate_normal.pdf(X, mean, cov)`, which is imported above.


# %%
def gmm_e_step(X, weights, means, covs):
    """Return the responsibilities, (N, K)."""
    # Your code here.


check(gmm_e_step)

# %% [markdown]
# Your E step and the library's M step make EM.

# %%
if ready(gmm_e_step):
    weights, means = np.full(3, 1 / 3), np.array([[-1.0, -1], [-1, 1], [1, 1]])
    covs = np.array([np.eye(2)] * 3)
    for _ in range(50):
        gamma = np.asarray(gmm_e_step(X, weights, means, covs))
        weights, means, covs = gmm_m_step(X, gamma)
    draw_gaussians(picture(gamma.argmax(axis=1), "Your mixture"), means, covs)
    plt.show()

# %% [markdown]
# ## To think about
#
# **1. Which linkage does DBSCAN become when `min_pts` is 1?**
#
# <details><summary>Answer</summary>
#
# Single linkage, cut at `eps`. Every point is core, so any chain of short steps joins two points. A
# larger `min_pts` stops thin chains from forming bridges.
#
# </details>
#
# **2. Could the order of the rows change DBSCAN's clusters?**
#
# <details><summary>Answer</summary>
#
# Only for a border point within reach of two clusters, which goes to the one that comes first. The
# noise, and the grouping of the core points, never change.
#
# </details>
#
# **3. How do you turn a Gaussian mixture into k-means?**
#
# <details><summary>Answer</summary>
#
# Fix every covariance at σ²I, and let σ shrink to 0. Each responsibility goes to 1 for the nearest
# mean and to 0 for the others, so the E step assigns and the M step moves.
#
# </details>

# %% [markdown]
# ## Find the bug
#
# The three tasks from here on are for practice, and earn no marks. In the first, mend the function
# and run its cell again, until `check_task` passes it.
#
# This function counts the points in each of DBSCAN's clusters. The labels below have three points
# in cluster 0 and two in cluster 1, and the rest are noise. Yet cluster 1 comes out as the larger.


# %%
def cluster_sizes(labels):
    """Return the number of points in cluster 0, cluster 1 and so on."""
    sizes = np.zeros(labels.max() + 1, dtype=int)
    for label in labels:
        sizes[label] += 1
    return sizes


print("Sizes:", cluster_sizes(np.array([0, 0, -1, 0, 1, -1, 1, -1])))
check_task(cluster_sizes)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Which entry is `sizes[-1]`?
#
# </details>
#
# <details><summary>The bug</summary>
#
# Noise has the label −1, and Python takes that index to mean the last entry. So the noise joins the
# last cluster, with no error. Leave it out. Look for the same slip whenever code that was written
# for k-means gets DBSCAN's labels, as in `colours[labels]`.
#
# ```diff
# -    for label in labels:
# +    for label in labels[labels >= 0]:
# ```
#
# </details>

# %% [markdown]
# ## Derive it
#
# A mixture in one dimension draws from $\mathcal N(\mu_1, \sigma_1^2)$ with chance $\pi$, which is
# `weight`, and otherwise from $\mathcal N(\mu_2, \sigma_2^2)$. Find the variance of a draw. Use
# $\mathrm{Var}[x] = \mathbb{E}[x^2] - \mathbb{E}[x]^2$, both for each component and for the whole.
#
# Work it out on paper, and then type your formula. `check_task` finds the same number in another
# way, and compares.


# %%
def mixture_variance(weight, mu_1, mu_2, var_1, var_2):
    """Return the variance of the mixture, one number."""
    # Your formula here.


check_task(mixture_variance)

# %% [markdown]
# <details><summary>The derivation</summary>
#
# The mean is $\pi\mu_1 + (1 - \pi)\mu_2$. In component $k$, the mean of $x^2$ is
# $\sigma_k^2 + \mu_k^2$, and these mix with the same weights. Subtract the square of the mean, and
# collect the terms in $\mu$:
#
# $$\pi\sigma_1^2 + (1 - \pi)\sigma_2^2 + \pi(1 - \pi)(\mu_1 - \mu_2)^2$$
#
# The first two terms are the variance within the clusters, and the last is the variance between
# them. The data fixes the total, so making clusters tight also pushes them apart.
#
# ```python
# def mixture_variance(weight, mu_1, mu_2, var_1, var_2):
#     within = weight * var_1 + (1 - weight) * var_2
#     return within + weight * (1 - weight) * (mu_1 - mu_2) ** 2
# ```
#
# </details>

# %% [markdown]
# ## Which method, and why?
#
# A city has the places of 30,000 taxi pick-ups, and wants to find the busy stretches. They follow
# winding streets and the river bank, nobody knows how many there are, and stray pick-ups are
# scattered everywhere. Which method should it use?
#
# - **A.** K-means or k-medoids.
# - **B.** DBSCAN.
# - **C.** Single linkage.
# - **D.** A Gaussian mixture.
#
# Choose one, and give your reason in a sentence. Say what is wrong with the others, too.
#
# <details><summary>If you chose A</summary>
#
# **There is a better choice.** Both need K, and give every stray point to a cluster. Their clusters
# are the cells around centres, so a winding street would be chopped into pieces.
#
# </details>
#
# <details><summary>If you chose B</summary>
#
# **This is the best choice.** It follows dense regions of any shape, finds their number itself, and
# calls the strays noise. Its `eps` is a distance in metres, which the city can judge. If the
# suburbs' busy stretches are much thinner than the centre's, try OPTICS.
#
# </details>
#
# <details><summary>If you chose C</summary>
#
# **There is a better choice.** It can follow a winding shape, but a thin chain of stray points is
# enough to join two stretches. DBSCAN's `min_pts` is there to stop that.
#
# </details>
#
# <details><summary>If you chose D</summary>
#
# **There is a better choice.** It suits overlapping, oval groups, and gives each point's chance of
# being in each. But a bend needs several ovals, and you would have to choose how many.
#
# </details>

# %% [markdown]
# The second course ends with [a project on real data](ex22_project_concrete.ipynb).

# %%
progress("22_clustering_families")
