# %% [markdown]
# # Exercises 1: k-means
#
# You will write k-means in five small functions, and then use it to compress a photograph. The
# [walkthrough](../01_kmeans.ipynb) has the ideas.
#
# Fill in a function and run its cell. `check` tries it on many inputs and tells you what it finds.
# Loops and array operations are equally good. If you are stuck, `hint(find_closest_centroids)`
# gives one more hint on each call, and `solution(find_closest_centroids)` shows an answer.

# %%
import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import load_sample_image

from tfml.exercises import check, hint, progress, ready, solution
from tfml.plots import use_style

use_style()

# %% [markdown]
# ## 1. Assign each example to a centroid
#
# $$c^{(i)} = \text{the } k \text{ that minimises } \lVert x^{(i)} - \mu_k \rVert^2$$
#
# `X` is (m, n), with one example in each row, and `centroids` is (K, n). Return `idx`, an integer
# array of shape (m,). Count the centroids from 0. A tie may go either way.


# %%
def find_closest_centroids(X, centroids):
    """Return idx, (m,): the number of each example's nearest centroid."""
    # Your code here.


check(find_closest_centroids)

# %% [markdown]
# ## 2. Move the centroids
#
# $$\mu_k = \frac{1}{|C_k|} \sum_{i \in C_k} x^{(i)}$$
#
# $C_k$ holds the examples with $c^{(i)} = k$. Return the K new centroids, as (K, n). You may assume
# that no cluster is empty.


# %%
def compute_centroids(X, idx, K):
    """Return the centroids, (K, n): the mean of each cluster's examples."""
    # Your code here.


check(compute_centroids)

# %% [markdown]
# ## 3. The cost
#
# $$J = \frac{1}{m} \sum_{i=1}^m \lVert x^{(i)} - \mu_{c^{(i)}} \rVert^2$$
#
# Use the `idx` that you are given, even where another centroid is nearer. Return one number.


# %%
def distortion(X, idx, centroids):
    """Return J, the mean squared distance from each example to its centroid."""
    # Your code here.


check(distortion)

# %% [markdown]
# ## 4. A random start
#
# Pick K different rows of `X` at random, and return them as (K, n). Take your randomness from
# `rng`, a `np.random.Generator`, so that the same seed gives the same start.


# %%
def init_centroids(X, K, rng):
    """Return K different rows of X, chosen at random."""
    # Your code here.


check(init_centroids)

# %% [markdown]
# ## 5. The best of several runs
#
# One run can end in a poor local optimum. So, `n_init` times in turn: draw a start from `rng`, and
# repeat your two steps until `idx` stops changing, or 20 times at most. Return `(centroids, idx)`
# of the run with the lowest J. Call your own four functions from above.


# %%
def best_of_restarts(X, K, n_init, rng):
    """Return (centroids, idx), of shapes (K, n) and (m,), from the run with the lowest J."""
    # Your code here.


check(best_of_restarts)

# %% [markdown]
# ## Your k-means compresses a photograph
#
# Each pixel is an example with three features: red, green and blue. Your functions choose K colours
# from a sample of the pixels, and then give every pixel the nearest of them. With 16 colours, a
# pixel needs 4 bits in place of 24.

# %%
if ready(find_closest_centroids, distortion, best_of_restarts):
    photo = load_sample_image("china.jpg")[::3, ::3] / 255
    pixels = photo.reshape(-1, 3)
    rng = np.random.default_rng(0)
    sample = np.unique(rng.choice(pixels, 1000), axis=0)

    fig, axes = plt.subplots(1, 3, figsize=(9, 2.5))
    axes[0].imshow(photo)
    axes[0].set_title(f"{len(np.unique(pixels, axis=0)):,} colours")
    for ax, K in zip(axes[1:], [16, 4], strict=True):
        palette = np.asarray(best_of_restarts(sample, K, 3, rng)[0])
        idx = np.asarray(find_closest_centroids(pixels, palette))
        ax.imshow(palette[idx].reshape(photo.shape))
        ax.set_title(f"K = {K}, J = {distortion(pixels, idx, palette):.4f}")
    for ax in axes:
        ax.axis("off")
    plt.show()

# %% [markdown]
# ## To think about
#
# **1. You print J after every step, and once it goes up. What do you conclude?**
#
# <details><summary>Answer</summary>
#
# There is a bug. Assigning picks the best `idx` for the current centroids, and moving picks the
# best centroids for the current `idx`. Neither can raise J.
#
# </details>
#
# **2. Why not choose K by trying many values and keeping the lowest J?**
#
# <details><summary>Answer</summary>
#
# The best J falls as K grows, down to 0 when every example has a centroid of its own. Choose K by
# what the clusters are for. Here that is the trade between the picture's quality and its size.
#
# </details>
#
# **3. What goes wrong if two centroids start on the same example?**
#
# <details><summary>Answer</summary>
#
# Every example is equally near to both, and `argmin` gives them all to the first. The second
# cluster is empty, and its mean is 0/0.
#
# </details>

# %%
progress("01_kmeans")
