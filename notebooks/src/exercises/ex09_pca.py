# %% [markdown]
# # Exercises 9: principal component analysis
#
# You will find the axes that keep the most variance, project on them, and go back to the original
# features. Then your PCA rebuilds handwritten digits from a few numbers each. The
# [walkthrough](../09_pca.ipynb) has the ideas.
#
# Fill in a function and run its cell. `check` tries it and tells you what it finds. If you are
# stuck, `hint(pca_fit)` gives one more hint on each call, and `solution(pca_fit)` shows an answer.
#
# Real data comes in many forms, so `check` may also give you arrays of integers, or numbers that
# are very large or very small. Take care that no result is cut to a whole number, or swayed by a
# small constant that you add.

# %%
import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import load_digits

from tfml.exercises import check, check_task, hint, progress, ready, solution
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

# %% [markdown]
# ## Find the bug
#
# The three tasks from here on are for practice, and earn no marks. In the first, mend the function
# and run its cell again, until `check_task` passes it.
#
# A common way to choose k is to keep the fewest axes that hold a given share of the variance. Here
# we ask for 90%, and get less.


# %%
def axes_needed(variances, share):
    """Return the fewest axes that keep at least this share. The largest variance is first."""
    kept = np.cumsum(variances) / np.sum(variances)
    return np.argmax(kept >= share)


spectrum = np.array([60.0, 25, 10, 5])
chosen = axes_needed(spectrum, 0.9)
print(f"{chosen} axes keep {spectrum[:chosen].sum() / spectrum.sum():.0%} of the variance.")
check_task(axes_needed)

# %% [markdown]
# <details><summary>Hint</summary>
#
# What does the function return when the first axis is enough by itself?
#
# </details>
#
# <details><summary>The bug</summary>
#
# `np.argmax` finds the position of the first True, and positions count from 0. Position 2 is the
# third axis, so the number of axes is one more.
#
# ```diff
# -    return np.argmax(kept >= share)
# +    return np.argmax(kept >= share) + 1
# ```
#
# </details>

# %% [markdown]
# ## Derive it
#
# PCA looks for the direction with the most variance. Two centred features have the variances
# $\sigma_1^2$ and $\sigma_2^2$, and the covariance $c$, which is the mean of $x_1 x_2$. Project
# them on the axis at the angle $\theta$, in radians:
#
# $$z = x_1 \cos\theta + x_2 \sin\theta$$
#
# Find the variance of $z$.
#
# Work it out on paper, and then type your formula. `check_task` finds the same number in another
# way, and compares.


# %%
def variance_along(var_1, var_2, cov, theta):
    """Return the variance of z, one number."""
    # Your formula here.


check_task(variance_along)

# %% [markdown]
# <details><summary>The derivation</summary>
#
# $z$ has mean 0, so its variance is the mean of $z^2$. Multiply out the square, and take the mean
# of each of its three terms:
#
# $$\sigma_1^2 \cos^2\theta + 2c \cos\theta \sin\theta + \sigma_2^2 \sin^2\theta$$
#
# This is $u^\top \Sigma u$ for $u = (\cos\theta, \sin\theta)$. When the two variances are equal and
# $c$ is positive, it is highest at 45°, so the first axis is the diagonal.
#
# ```python
# def variance_along(var_1, var_2, cov, theta):
#     cos, sin = np.cos(theta), np.sin(theta)
#     return var_1 * cos**2 + 2 * cov * cos * sin + var_2 * sin**2
# ```
#
# </details>

# %% [markdown]
# ## Which method, and why?
#
# Last year a vineyard used PCA to draw its wines, with 30 measurements each, on a flat map. It
# wants to add this year's wines to that map, to see whether they have drifted. How should it find
# their places?
#
# - **A.** Subtract last year's mean, and project on last year's axes.
# - **B.** Fit a new PCA to this year's wines, and lay one map over the other.
# - **C.** Subtract this year's mean, and project on last year's axes.
#
# Choose one, and give your reason in a sentence. Say what is wrong with the others, too.
#
# <details><summary>If you chose A</summary>
#
# **This is the best choice.** The mean and the axes together define the map. With both kept, the
# same wine lands in the same place in either year, so a shift on the map is a real one. Look at the
# reconstruction error too, since a drift at right angles to both axes will not show.
#
# </details>
#
# <details><summary>If you chose B</summary>
#
# **There is a better choice.** The new axes are other mixtures of the measurements, and may even
# point the opposite way. Places on the two maps cannot be compared.
#
# </details>
#
# <details><summary>If you chose C</summary>
#
# **There is a better choice.** The directions are right, but this puts the new wines' centre
# exactly on the old wines' centre. It removes the very drift that the vineyard is looking for.
#
# </details>

# %%
progress("09_pca")
