# %% [markdown]
# # Exercises 1: k-means
#
# You will write k-means in five small functions, and then use it to compress a photograph. The
# [walkthrough](../01_kmeans.ipynb) has the ideas.
#
# Fill in a function and run its cell. `check` tries it on many inputs and tells you what it finds.
# Loops and array operations are equally good. If you are stuck, `hint(find_closest_centroids)`
# gives one more hint on each call, and `solution(find_closest_centroids)` shows an answer.
#
# Real data comes in many forms, so `check` may also give you arrays of integers, or numbers that
# are very large or very small. Take care that no result is cut to a whole number, or swayed by a
# small constant that you add.

# %%
import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import load_sample_image

from tfml.exercises import check, check_task, hint, progress, ready, solution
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
# $C_k$ holds the examples with $c^{(i)} = k$. Return the K new centroids, as a (K, n) array. You
# may assume that no cluster is empty.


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
# Pick K different rows of `X` at random, and return them as a (K, n) array. Take your randomness
# from `rng`, a `np.random.Generator`, so that the same seed gives the same start.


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

# %% [markdown]
# ## Find the bug
#
# The three tasks from here on are for practice, and earn no marks. In the first, mend the function
# and run its cell again, until `check_task` passes it.
#
# After compressing a photograph, you want to know the largest change in any colour value. Both
# pictures hold whole numbers from 0 to 255, of the type `np.uint8`, as image files do. Below, no
# value has moved by more than 3, but the function reports far more.


# %%
def worst_error(photo, compressed):
    """Return the largest difference between a value of photo and the same value of compressed."""
    differences = photo - compressed
    return np.abs(differences).max()


original = np.array([[200, 30, 90]], dtype=np.uint8)
nearest_colour = np.array([[198, 33, 90]], dtype=np.uint8)
print("The worst error is", worst_error(original, nearest_colour))
check_task(worst_error)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Print `differences`. What should 30 − 33 be?
#
# </details>
#
# <details><summary>The bug</summary>
#
# A `uint8` cannot be negative, so 30 − 33 wraps round to 253, and `np.abs` comes too late. Convert
# before you subtract. The same slip spoils every distance in k-means, which is one reason to divide
# a photograph by 255 first.
#
# ```diff
# -    differences = photo - compressed
# +    differences = photo.astype(int) - compressed
# ```
#
# </details>

# %% [markdown]
# ## Derive it
#
# A photograph repeats its colours, so it saves work to keep each value $x_i$ once, with the number
# of pixels $n_i$ that have it. For one cluster and one feature, the cost is then
#
# $$J(\mu) = \sum_i n_i\, (x_i - \mu)^2$$
#
# Find the $\mu$ at which $J$ is lowest. `x` and `counts` are arrays of the same length.
#
# Work it out on paper, and then type your formula. `check_task` finds the same number in another
# way, and compares.


# %%
def weighted_centroid(x, counts):
    """Return the mu with the lowest J, one number."""
    # Your formula here.


check_task(weighted_centroid)

# %% [markdown]
# <details><summary>The derivation</summary>
#
# The slope is $dJ/d\mu = -2 \sum_i n_i (x_i - \mu)$. It is zero when
# $\sum_i n_i x_i = \mu \sum_i n_i$, so
#
# $$\mu = \frac{\sum_i n_i x_i}{\sum_i n_i}$$
#
# $J$ is a parabola that opens upwards, so this is its lowest point. When every $n_i$ is 1, it is
# the plain mean. That is why k-means moves a centroid to the mean, and not to the median.
#
# ```python
# def weighted_centroid(x, counts):
#     return np.sum(counts * x) / np.sum(counts)
# ```
#
# </details>

# %% [markdown]
# ## Which method, and why?
#
# A shop splits 5,000 customers into five groups with k-means. Each run settles within 20 steps, but
# Monday's run ended with J = 4.1 and Tuesday's, on the same data, with J = 2.9. The shop wants good
# groups that it can rely on. What should it do?
#
# - **A.** Allow each run 1,000 steps.
# - **B.** Run from 100 random starts, and keep the run with the lowest J.
# - **C.** Average Monday's centroids with Tuesday's.
#
# Choose one, and give your reason in a sentence. Say what is wrong with the others, too.
#
# <details><summary>If you chose A</summary>
#
# **There is a better choice.** A run that has settled never moves again: the same assignments give
# the same centroids. Monday's run is in a local optimum, and more steps cannot get it out.
#
# </details>
#
# <details><summary>If you chose B</summary>
#
# **This is the best choice.** The runs differ only in where they started. With K fixed, J compares
# them fairly, and the best of many starts is rarely a poor local optimum.
#
# </details>
#
# <details><summary>If you chose C</summary>
#
# **There is a better choice.** The numbering of the clusters is arbitrary, so Monday's first
# centroid need have nothing to do with Tuesday's first. Their average can lie where there are no
# customers at all.
#
# </details>

# %%
progress("01_kmeans")
