# %% [markdown]
# # Exercises 9: principal component analysis
#
# You will find the axes that keep the most variance, project on them, and go back to the original
# features. Then your PCA rebuilds handwritten digits from a few numbers each. The
# [walkthrough](../09_pca.ipynb) has the ideas.
#
# Fill in a function and run its cell. `check` tries it and tells you what it finds. If you are
# stuck, `hint(pca_fit)` gives one more hint on each call, and `solution(pca_fit)` shows an answer.

# %%
import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import load_digits

from tfml.exercises import check, hint, progress, ready, solution
from tfml.plots import use_style

use_style()

# %% [markdown]
# ## 1. Find the axes
#
# $$\Sigma = \frac{1}{m} \sum_{i=1}^m (x^{(i)} - \text{mean})(x^{(i)} - \text{mean})^\top$$
#
# The axes are the eigenvectors of $\Sigma$, and each eigenvalue is the variance along its axis.
# `np.linalg.eigh` finds them, and so does `np.linalg.svd`.
#
# `X` is (m, n). Return `(U, mean)`. `U` is (n, k): its columns are the k axes with the most
# variance, the largest first, each of length 1. An axis may point either way. `mean` is (n,).


# %%
def pca_fit(X, k):
    """Return (U, mean), of shapes (n, k) and (n,)."""
    # Your code here.


check(pca_fit)

# %% [markdown]
# ## 2. Project
#
# $$z = U^\top (x - \text{mean})$$
#
# `X` is (m, n), and may hold new examples. `U` is (n, k) and `mean` is (n,). Return `Z`, (m, k),
# with one $z$ in each row.


# %%
def pca_project(X, U, mean):
    """Return Z, (m, k): each example's place along each axis."""
    # Your code here.


check(pca_project)

# %% [markdown]
# ## 3. Reconstruct
#
# $$x \approx U z + \text{mean}$$
#
# `Z` is (m, k), with one $z$ in each row. `U` is (n, k) and `mean` is (n,). Return an array of
# shape (m, n).


# %%
def pca_reconstruct(Z, U, mean):
    """Return the approximate examples, (m, n)."""
    # Your code here.


check(pca_reconstruct)

# %% [markdown]
# ## Your PCA rebuilds digits
#
# Each digit is 8 × 8 pixels, so it has 64 features. Each row below keeps only k numbers for a
# digit.

# %%
if ready(pca_fit, pca_project, pca_reconstruct):
    X = load_digits().data
    rows = {"original": X}
    for k in 20, 8, 2:
        U, mean = map(np.asarray, pca_fit(X, k))
        rebuilt = np.asarray(pca_reconstruct(np.asarray(pca_project(X, U, mean)), U, mean))
        kept = 1 - np.mean((X - rebuilt) ** 2) / X.var(axis=0).mean()
        rows[f"k = {k}\n{kept:.0%} of variance"] = rebuilt

    fig, axes = plt.subplots(len(rows), figsize=(8, 3.2))
    for ax, (name, digits) in zip(axes, rows.items(), strict=True):
        ax.imshow(np.hstack(digits[:10].reshape(10, 8, 8)), cmap="gray_r", vmin=0, vmax=16)
        ax.set_ylabel(name, rotation=0, ha="right", va="center")
        ax.set(xticks=[], yticks=[], frame_on=False)
    plt.show()

# %% [markdown]
# ## To think about
#
# **1. Your first axis is minus the library's. Why are the reconstructions the same?**
#
# <details><summary>Answer</summary>
#
# Turning an axis round also changes the sign of its z, and the two cancel in U z.
#
# </details>
#
# **2. You measure height in millimetres and weight in kilograms. Where does the first axis point?**
#
# <details><summary>Answer</summary>
#
# Almost along height, only because its numbers are spread more widely. When features have different
# units, scale each one before PCA.
#
# </details>
#
# **3. In two dimensions, is the first axis the same as the regression line?**
#
# <details><summary>Answer</summary>
#
# No. Regression makes the vertical distances to the line small, and treats one feature as the
# target. PCA makes the perpendicular distances small, and treats both alike.
#
# </details>

# %%
progress("09_pca")
