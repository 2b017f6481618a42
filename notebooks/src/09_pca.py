# %% [markdown]
# # Principal component analysis
#
# With two features, you can plot your examples and see at a glance how they fall into groups. With
# 64 features you cannot. Could we replace the 64 numbers by just two, and still keep most of what
# makes one example different from another? **Principal component analysis**, or PCA, looks for the
# best such numbers. Replacing many features by a few is called **dimensionality reduction**.
#
# **Before you start.** You should know examples, features and squared distances from
# [k-means](01_kmeans.ipynb), and the variance and the Gaussian from
# [anomaly detection](02_anomaly_detection.ipynb). We explain the matrix algebra as we go. The
# [glossary](glossary.ipynb) explains the terms.
#
# **By the end** you can
#
# - project examples onto an axis, and rebuild them from their projections;
# - draw data with many features in two dimensions, and say how much the picture leaves out;
# - explain why the best axes are eigenvectors of the covariance matrix;
# - decide whether to standardise, and how many components to keep.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.datasets import load_digits
from sklearn.pipeline import make_pipeline

from tfml.datasets import load_penguins
from tfml.exercises import show_source
from tfml.pca import PCA, pca_fit, pca_project, pca_reconstruct, principal_axes
from tfml.plots import COLORS, GREY, slider, use_style
from tfml.plots.diagrams import board, draw_arrow, draw_box
from tfml.plots.pca import draw_groups, draw_projection
from tfml.probability import covariance
from tfml.similarity import ZScoreScaler, pairwise_distances

use_style()

# %% [markdown]
# ## The axis that keeps most variance
#
# We start with the smallest case, in which two features are to be replaced by one number $z$. We
# could simply keep one feature and drop the other. But when the two rise and fall together, as the
# length and the width of a leaf do, a blend of both says more. We might call that blend "size".
#
# In a picture, a blend is a new axis, drawn at a slant through the cloud of examples. Each example
# drops onto the axis at a right angle, like a shadow, and its position along the axis is its $z$.
# This is called its **projection**. Working it out takes two steps.
#
# 1. **Centre** the data: subtract the mean of each feature, so that the middle of the cloud is at
#    zero. We write $\tilde x = x - \text{mean}$ for a centred example.
# 2. Describe the axis by an arrow $u = (u_1, u_2)$ of length 1, which is called a **unit vector**.
#    Multiply the entries of $u$ and $\tilde x$ in pairs, and add up the results.
#
# $$
# z = u^\top \tilde x = u_1 \tilde x_1 + u_2 \tilde x_2
# $$
#
# This sum of products is the **dot product**, and $u^\top \tilde x$ is the usual way to write it.
#
# Here are four leaves, with their two measurements. Their mean is $(15, 20)$. We try the axis
# $u = (0.8, 0.6)$, which has length 1 because $0.8^2 + 0.6^2 = 1$.
#
# | Example $x$ | Centred, $\tilde x$ | $z = 0.8\,\tilde x_1 + 0.6\,\tilde x_2$ |
# | --- | --- | --- |
# | $(20, 30)$ | $(5, 10)$ | $4 + 6 = 10$ |
# | $(26, 22)$ | $(11, 2)$ | $8.8 + 1.2 = 10$ |
# | $(10, 10)$ | $(-5, -10)$ | $-4 - 6 = -10$ |
# | $(4, 18)$ | $(-11, -2)$ | $-8.8 - 1.2 = -10$ |

# %%
leaves = np.array([[20, 30], [26, 22], [10, 10], [4, 18]])
leaf_mean = leaves.mean(axis=0)
leaf_axis = np.array([[0.8], [0.6]])  # The axis is written as a column.

leaf_z = pca_project(leaves, leaf_axis, leaf_mean)
print(leaf_z.round(1))

# %%
show_source(pca_project)

# %% [markdown]
# `X - mean` centres every row. The operator `@` is **matrix multiplication**: it takes the dot
# product of every row on its left with every column on its right. The matrix `U` has a column for
# each axis, and here there is only one. With $m$ examples, $n$ features and $k$ axes, an `(m, n)`
# array times an `(n, k)` array gives an `(m, k)` array, which has $k$ numbers for each example.

# %%
# Picture: The four leaves drop at right angles onto a slanted axis through their mean.
fig, ax = plt.subplots(figsize=(6.5, 4))
draw_projection(ax, leaves, leaf_axis, leaf_mean)
ax.scatter(*leaf_mean, color="black", marker="+", s=120, label="mean")
for leaf in leaves:
    ax.annotate(f"({leaf[0]}, {leaf[1]})", leaf, (6, 3), textcoords="offset points")
for z in -10, 10:
    place = leaf_mean + z * leaf_axis[:, 0]
    ax.annotate(f"z = {z}", place, (12, -5), textcoords="offset points")
ax.set(xlabel="$x_1$", ylabel="$x_2$", xlim=(0, 33), ylim=(7, 33))
ax.legend(loc="lower right")
plt.show()

# %% [markdown]
# The two large leaves land 10 units up the axis from the mean, and the two small ones land 10 units
# down it. So $z$ keeps the difference between large and small, and loses the difference in shape.
#
# Is this a good axis? We want different examples to get different values of $z$, so we want $z$ to
# be as spread out as possible. Spread is measured by the variance, the average squared distance
# from the mean. Along our axis, every $z$ is 10 away from 0, so the variance is 100. Keeping only
# $x_1$ is the same as using the axis $(1, 0)$, and gives $(25 + 121 + 25 + 121) / 4 = 73$.

# %%
for u1, u2 in (1, 0), (0.8, 0.6), (0.6, 0.8), (0, 1), (-0.6, 0.8):
    z = pca_project(leaves, [[u1], [u2]], leaf_mean)
    print(f"Along ({u1:4.1f}, {u2:3.1f}) the variance of z is {z.var():.0f}")

# %% [markdown]
# Our axis is the best of these. The axis with the largest variance of all is called the
# **first principal component**.
#
# > **In the notes** the first course leaves out the centring. Without it, the axis would have to
# > pass through $(0, 0)$, and it would point at the cloud instead of along it.
#
# Now try it on real data: the length and depth of the bills of Gentoo penguins. If you are running
# the notebook, turn the axis with the slider, and look for the angle with the largest variance.

# %%
measures = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
penguins = load_penguins().dropna(subset=measures)

X = penguins.loc[penguins["species"] == "Gentoo", measures[:2]].to_numpy()
mean = X.mean(axis=0)


def direction(degrees):
    """The unit vector at this angle to the horizontal, as a column."""
    angle = np.radians(degrees)
    return np.array([[np.cos(angle)], [np.sin(angle)]])


# %%
# Picture: The penguins and their projections onto an axis at the slider's angle.
def show_axis(degrees):
    z = pca_project(X, direction(degrees), mean)
    fig, ax = plt.subplots()
    draw_projection(ax, X, direction(degrees), mean)
    ax.set(xlabel="bill length (mm)", ylabel="bill depth (mm)", xlim=(39, 61), ylim=(9, 21))
    ax.set_title(f"At {degrees}°, z has the variance {z.var():.1f} mm²")
    ax.legend(loc="lower right")
    return fig


slider(show_axis, degrees=(range(0, 180, 6), 60))

# %% [markdown]
# When the axis runs across the cloud, the projections bunch up, and very different penguins get
# nearly the same $z$. When it runs along the cloud, they stay apart. `pca_fit` finds the best axis
# without any searching, and we will see how later in the chapter.

# %%
U, _ = pca_fit(X, k=1)  # It also returns the mean, which we have already.
best_angle = np.degrees(np.arctan2(U[1, 0], U[0, 0]))

print(f"The first principal component is u = {U[:, 0].round(2)}, at {best_angle:.0f}°.")
print(f"Along it, z has the variance {pca_project(X, U, mean).var():.1f} mm².")

# %%
# Picture: The first principal component runs along the cloud, and the drops onto it are short.
fig, ax = plt.subplots(figsize=(7, 3.2))
draw_projection(ax, X, U, mean)
ax.set(xlabel="bill length (mm)", ylabel="bill depth (mm)", xlim=(39, 61), ylim=(11, 20))
ax.legend(loc="lower right")
plt.show()

# %% [markdown]
# This may look like linear regression, which also draws a line through a cloud, but the two differ.
# Regression predicts one special feature from the others, and measures its errors straight up and
# down. PCA treats all the features alike, and its grey lines meet the axis at right angles.
#
# The **second principal component** is the axis with the most variance among those at right angles
# to the first. The third is at right angles to both, and so on. With $n$ features there are $n$
# components, and we keep the first $k$.
#
# ## Reconstruction
#
# Given only $z$, can we get the example back? Our best guess is to start at the mean, and walk $z$
# units along the axis. This is called **reconstruction**. With $k$ axes as the columns of $U$, we
# walk along each in turn. Here are projection and reconstruction side by side:
#
# $$
# z = U^\top (x - \text{mean}) \qquad \qquad x \approx U z + \text{mean}
# $$
#
# The raised $\top$ is the **transpose**, which turns columns into rows. So $U^\top$ times an
# example is the list of its dot products with the axes. The sign $\approx$ means "is roughly".

# %%
# Picture: Projection turns n numbers into k, and reconstruction turns those k back into n.
ax = board(9, 1.3)
example = draw_box(ax, 1, 0.65, "The example $x$\n$n$ numbers")
short = draw_box(ax, 4.4, 0.65, "Its projection $z$\n$k$ numbers", COLORS[1])
back = draw_box(ax, 7.9, 0.65, "Roughly $x$ again\n$n$ numbers")
draw_arrow(ax, example, short, "project")
draw_arrow(ax, short, back, "reconstruct")
plt.show()

# %% [markdown]
# The first leaf has $z = 10$, so it is rebuilt as $10 \times (0.8, 0.6) + (15, 20) = (23, 26)$. It
# was really $(20, 30)$. The squared distance between the two is $3^2 + 4^2 = 25$, and this is the
# leaf's **reconstruction error**.

# %%
rebuilt_leaves = pca_reconstruct(leaf_z, leaf_axis, leaf_mean)

print(rebuilt_leaves.round(1))
print("The reconstruction errors are", ((leaves - rebuilt_leaves) ** 2).sum(axis=1).round(1))

# %%
show_source(pca_reconstruct)

# %% [markdown]
# `U.T` is the transpose. It changes sides compared with the formula, because the formula takes one
# example as a column, while the code takes many examples as rows.
#
# > **In the notes** reconstruction finds the original example. It really finds the example's shadow
# > on the axis. The first two leaves have the same $z$, so they are rebuilt as the same point.
#
# Nothing is lost only if we keep every component, since we have then merely turned the axes.

# %%
print("A penguin's bill:            ", X[1])
for k in 1, 2:
    axes_kept, _ = pca_fit(X, k)
    rebuilt = pca_reconstruct(pca_project(X, axes_kept, mean), axes_kept, mean)
    print(f"Rebuilt from {k} of the 2 axes:", rebuilt[1].round(1))

# %% [markdown]
# ## From 64 dimensions to two
#
# The main use of PCA is to draw data that has too many features to draw. Each of these handwritten
# digits is a picture of 8 × 8 pixels. The darkness of each pixel is a feature, so a digit is a
# point with 64 features.
#
# The class `PCA` wraps up our three functions. Its method `fit` finds the axes, `transform`
# projects, and `inverse_transform` reconstructs.

# %%
digits = load_digits()

digit_pca = PCA(2).fit(digits.data)  # Keep two components.
digit_z = digit_pca.transform(digits.data)

print("The shape of the data goes from", digits.data.shape, "to", digit_z.shape)
print("The components' shares of the variance are", digit_pca.explained_variance_ratio_.round(3))

# %%
# Picture: Handwritten digits, placed by their first two components. Like digits lie together.
fig, ax = plt.subplots(figsize=(7, 5))
for digit in range(10):
    color = COLORS[digit % 7]  # The shapes tell the digits apart; the colours only help.
    points = digit_z[digits.target == digit][:70]
    ax.scatter(*points.T, marker=f"${digit}$", color=color, linewidths=0.3)
ax.set(xlabel="first component, $z_1$", ylabel="second component, $z_2$")
plt.show()

# %% [markdown]
# Each mark is one picture, drawn as the digit that it shows, and we draw 70 of each digit. PCA
# never saw those labels, and yet the 0s, the 4s and the 6s each have a place of their own. The 5s
# and 8s overlap with others in the middle, because what sets them apart lies along axes that we
# dropped.
#
# Add up the variances of all 64 features, and you have the total variance. Each component keeps a
# share of that total, which is called its **explained variance ratio**. Our two keep less than a
# third between them. So two digits that are far apart in this picture really are different, but two
# that are close together may not be alike.
#
# That is all that the first course says about PCA. The next four sections follow the second course,
# which asks how the axes are found.
#
# ## Variance = captured + reconstruction error
#
# We chose the axis that keeps most variance. We might instead have asked for the axis with the
# smallest reconstruction error. It turns out that these are the same axis.
#
# The mean, an example and its projection are the corners of a right-angled triangle. Here is the
# triangle of the first leaf.

# %%
# Picture: A right-angled triangle with its corners at the mean, a leaf, and the leaf's projection.
leaf, shadow = leaves[0], rebuilt_leaves[0]

fig, ax = plt.subplots(figsize=(6.5, 3.6))
ax.axline(leaf_mean, shadow, color=GREY, linewidth=0.8)
ax.fill(*np.transpose([leaf_mean, shadow, leaf]), facecolor=(COLORS[0], 0.12), edgecolor="black")
right_angle = shadow + np.array([[-0.64, -0.48], [-1.12, 0.16], [-0.48, 0.64]])
ax.plot(*right_angle.T, color="black", linewidth=0.8)
ax.scatter(*np.transpose([leaf_mean, shadow, leaf]), color="black", zorder=3)
ax.text(14.6, 20.3, "mean", ha="right")
ax.text(20, 30.5, "example", ha="center")
ax.text(23.5, 25.4, "projection")
ax.text(17, 25.3, "in all:\n$5^2 + 10^2 = 125$", ha="right", color=COLORS[0])
ax.text(19.5, 22.2, "captured: $z^2 = 100$", color=COLORS[0])
ax.text(22, 28.3, "error: 25", color=COLORS[0])
ax.set(xlabel="$x_1$", ylabel="$x_2$", xlim=(10, 29), ylim=(19, 32), aspect="equal")
ax.locator_params(integer=True)
plt.show()

# %% [markdown]
# By Pythagoras' theorem, the squares of the two short sides add up to the square of the long one:
# $125 = 100 + 25$. The same holds for every example, so it holds for their average, which we write
# as $\mathbb{E}$:
#
# $$
# \underbrace{\mathbb{E}\,\lVert \tilde x \rVert^2}_{\text{total variance}}
#   = \underbrace{\mathbb{E}\,\lVert U^\top \tilde x \rVert^2}_{\text{captured variance}}
#   + \underbrace{\mathbb{E}\,\lVert \tilde x - U U^\top \tilde x \rVert^2}_{\text{error}}
# $$
#
# Here $\lVert \cdot \rVert^2$ is a squared length, $U^\top \tilde x$ is the projection $z$, and
# $U U^\top \tilde x$ is the reconstruction before the mean is added back. The left side does not
# mention $U$, so it is the same for every choice of axis. Whatever the **captured variance** gains,
# the error must lose. Let us check that on the penguins, at every angle.

# %%
angles = np.arange(181)
captured, error = np.zeros(len(angles)), np.zeros(len(angles))

for degrees in angles:
    u = direction(degrees)
    z = pca_project(X, u, mean)
    captured[degrees] = (z**2).mean()
    error[degrees] = ((X - pca_reconstruct(z, u, mean)) ** 2).sum(axis=1).mean()

print(f"The captured variance is largest at {captured.argmax()}°.")
print(f"The reconstruction error is smallest at {error.argmin()}°.")

# %%
# Picture: As the axis turns, captured variance and error mirror each other, and their sum is flat.
fig, ax = plt.subplots(figsize=(7.5, 3.2))
ax.plot(angles, captured + error, ":", color="black", label="their sum")
ax.plot(angles, captured, label="captured variance")
ax.plot(angles, error, "--", label="reconstruction error")
ax.axvline(best_angle, color=GREY, linewidth=1)
ax.set(xlabel="angle of the axis (degrees)", ylabel="variance (mm²)")
fig.legend(loc="outside right center")
plt.show()

# %% [markdown]
# One curve has its peak just where the other has its dip, at the grey line. That is the angle that
# `pca_fit` gave us.
#
# ## Eigenvectors of the covariance
#
# With 64 features we could never try every direction. Luckily, all that PCA needs to know about the
# data fits in one small table. The **covariance** of two features is the average product of their
# centred values. It is positive if they tend to be high together, and the covariance of a feature
# with itself is its variance. The **covariance matrix** $\Sigma$ holds it for every pair:
#
# $$
# \Sigma = \frac{1}{m} \tilde X^\top \tilde X
# $$
#
# Here $\tilde X$ has the $m$ centred examples as its rows, and $\Sigma$ (capital sigma) is the name
# of a matrix, not a sum. For PCA alone, the second course puts the examples in columns, so its $X$
# is our $X^\top$, and it calls the numbers of examples and features $n$ and $d$.
#
# For the leaves, the variance of $x_1$ is 73, as we found above. The variance of $x_2$ is
# $(100 + 4 + 100 + 4) / 4 = 52$, and the covariance is $(50 + 22 + 50 + 22) / 4 = 36$. Now see what
# happens when we multiply this matrix by our axis, by taking its dot product with each row:
#
# $$
# \Sigma u = \begin{pmatrix} 73 & 36 \\ 36 & 52 \end{pmatrix}
#   \begin{pmatrix} 0.8 \\ 0.6 \end{pmatrix}
#   = \begin{pmatrix} 80 \\ 60 \end{pmatrix}
#   = 100 \begin{pmatrix} 0.8 \\ 0.6 \end{pmatrix}
# $$
#
# We get the same arrow back, only 100 times as long, and 100 is the variance along it. Most arrows
# are turned as well as stretched: $(1, 0)$ becomes $(73, 36)$. An arrow that a matrix only
# stretches is called an **eigenvector**, and the stretch $\lambda$ (lambda) is its **eigenvalue**:
#
# $$
# \Sigma u = \lambda u
# $$
#
# **The principal components are the eigenvectors of the covariance matrix, and each eigenvalue is
# the variance along its component.** The leaves' other eigenvector is $(-0.6, 0.8)$, with the
# eigenvalue 25. `principal_axes` finds them both.

# %%
leaf_Sigma = covariance(leaves)
leaf_vectors, leaf_values = principal_axes(leaf_Sigma)

print("The covariance matrix:", leaf_Sigma.round(1).tolist())
for u, eigenvalue in zip(leaf_vectors.T, leaf_values, strict=True):  # Each column is one axis.
    print(f"u = {u.round(1)}   λ = {eigenvalue:3.0f}   Σu = {(leaf_Sigma @ u).round()}")

# %% [markdown]
# Why must the best axis be an eigenvector? The eigenvectors of a covariance matrix are at right
# angles to each other, so any other unit vector is a blend of them. Call their eigenvalues
# $\lambda_1$ and $\lambda_2$. Take $a$ times the first eigenvector plus
# $b$ times the second, where $a^2 + b^2 = 1$ keeps the length at 1. The variance along any unit
# vector $u$ is $u^\top \Sigma u$, and for this blend it works out as
#
# $$
# a^2 \lambda_1 + b^2 \lambda_2
# $$
#
# That is a weighted average of the eigenvalues, so it can never exceed the larger one. For example,
# the axis $(1, 0)$ has $a = 0.8$ and $b = -0.6$, and its variance is
# $0.64 \times 100 + 0.36 \times 25 = 73$. The best that we can do is to put all the weight on the
# first eigenvector.
#
# Now we can read the whole algorithm.

# %%
show_source(pca_fit)

# %% [markdown]
# It centres the data, forms $\Sigma$, and asks NumPy's `eigh` for the eigenvectors, which come back
# as the columns of a matrix. `[:, ::-1]` reverses the order of the columns, so that the largest
# eigenvalue comes first, and `[:, :k]` keeps the first $k$. A line that starts with `@` only adds a
# safeguard for very wide or badly scaled data.
#
# The class `PCA` stores the same things. Its `components_` are the eigenvectors, as rows, and its
# `explained_variance_` holds the eigenvalues.

# %%
eigenvectors, eigenvalues = principal_axes(covariance(X))
bill_pca = PCA().fit(X)  # With no number given, it keeps every component.

print("The eigenvalues:      ", eigenvalues.round(2))
print("explained_variance_:  ", bill_pca.explained_variance_.round(2))
print("The first eigenvector:", eigenvectors[:, 0].round(3))
print("components_[0]:       ", bill_pca.components_[0].round(3))

# %% [markdown]
# The arrows $u$ and $-u$ describe the same axis, so either is a right answer. tfml always makes the
# largest entry positive, so that your pictures do not flip from one run to the next.
#
# ## What the first $k$ components keep
#
# The eigenvectors and eigenvalues hold everything that is in $\Sigma$, and we can put it together
# again from them, with one term for each component:
#
# $$
# \Sigma = U \Lambda U^\top = \lambda_1 u_1 u_1^\top + \dots + \lambda_n u_n u_n^\top
# $$
#
# In this formula $u_1, \dots, u_n$ are whole eigenvectors, and they are the columns of $U$. The
# matrix $\Lambda$ (capital lambda) has the eigenvalues on its diagonal and zeros elsewhere. Each
# $u u^\top$ is a table of the products of the entries of $u$, two at a time. For the leaves,
#
# $$
# \begin{pmatrix} 73 & 36 \\ 36 & 52 \end{pmatrix}
#   = 100 \begin{pmatrix} 0.64 & 0.48 \\ 0.48 & 0.36 \end{pmatrix}
#   + 25 \begin{pmatrix} 0.36 & -0.48 \\ -0.48 & 0.64 \end{pmatrix}
# $$
#
# Keeping only the first $k$ terms gives the **truncated decomposition**. It is the covariance
# matrix of the reconstructed examples, and it is as close to $\Sigma$ as any $k$ such terms can be.

# %%
first_term = leaf_values[0] * np.outer(leaf_vectors[:, 0], leaf_vectors[:, 0])

print("The first term:                      ", first_term.round(1).tolist())
print("The covariance of the rebuilt leaves:", covariance(rebuilt_leaves).round(1).tolist())

# %% [markdown]
# The share of the variance that we keep is the sum of the first $k$ eigenvalues, divided by the sum
# of them all. For the leaves it is $100 / 125$, or 80%.
#
# The second course asks that a reduction should preserve the distances between examples. A
# projection can only bring two examples closer, never push them apart. On average, their squared
# distance keeps exactly the same share as the variance does. Here are both shares for the penguins.

# %%
# pairwise_distances gives the distance between every two examples.
squared_before = (pairwise_distances(X) ** 2).mean()
squared_after = (pairwise_distances(pca_project(X, U, mean)) ** 2).mean()

print(f"One component keeps {eigenvalues[0] / eigenvalues.sum():.1%} of the variance,")
print(f"and {squared_after / squared_before:.1%} of the mean squared distance.")

# %% [markdown]
# ## The Gaussian view
#
# There is one more way to picture PCA. Fit a Gaussian to the data, with the full covariance matrix
# $\Sigma$. Its contours are tilted ellipses. The long and the short axis of each ellipse, drawn in
# red below, are the principal components, and the standard deviation along each is
# $\sqrt{\lambda}$. So PCA turns the ellipse until it lies straight, and then drops its thinnest
# directions.

# %%
# Picture: The penguins' tilted ellipse with its two axes, and the same ellipse turned straight.
turn = np.linspace(0, 2 * np.pi, 200)
two_sigma = 2 * np.sqrt(bill_pca.explained_variance_)
ellipse = two_sigma * np.column_stack([np.cos(turn), np.sin(turn)])  # In z coordinates.

fig, axes = plt.subplots(1, 2, figsize=(10, 3.2))
for ax, place in (axes[0], bill_pca.inverse_transform), (axes[1], np.asarray):
    ax.scatter(*place(bill_pca.transform(X)).T, s=10, alpha=0.6)
    ax.plot(*place(ellipse).T, color="black", linewidth=1)
    for tip in np.diag(two_sigma):
        ax.plot(*place([[0, 0], tip]).T, color=COLORS[3], linewidth=2.5)
axes[0].set(xlabel="bill length (mm)", ylabel="bill depth (mm)", xlim=(39, 61), ylim=(9, 21))
axes[0].set(aspect="equal", title="The Gaussian, two standard deviations out")
axes[1].set(xlabel="$z_1$ (mm)", ylabel="$z_2$ (mm)", xlim=(-8.5, 13.5), ylim=(-6, 6))
axes[1].set(aspect="equal", title="The same, along the principal components")
plt.show()

# %% [markdown]
# On the right the cloud has no tilt, so a large $z_1$ does not tend to go with a large or a small
# $z_2$. The covariance matrix of the new features shows this. It has the eigenvalues on its
# diagonal, and zeros elsewhere.

# %%
# abs only stops a rounding error from being printed as -0.
print(abs(covariance(bill_pca.transform(X))).round(2))

# %% [markdown]
# ## Beyond the lectures
#
# ### Why scaling matters
#
# Now take all three species of penguin, and all four measurements. Variance has units. Body mass is
# in grams, so its numbers are in the thousands, and they dwarf the millimetres. As with k-means,
# the remedy is to standardise: centre each feature, and divide it by its standard deviation. Here
# is the first component both ways. Each entry says how much of that feature goes into the blend.

# %%
versions = {
    "As measured": penguins[measures].to_numpy(),
    "Standardised": ZScoreScaler().fit_transform(penguins[measures].to_numpy()),
}
fits = {name: PCA(2).fit(data) for name, data in versions.items()}

pd.DataFrame({name: fit.components_[0] for name, fit in fits.items()}, index=measures).round(3)

# %%
# Picture: The penguins' first two components, as measured and standardised, marked by species.
fig, axes = plt.subplots(1, 2, figsize=(10, 3.8))
for ax, (name, fit) in zip(axes, fits.items(), strict=True):
    draw_groups(ax, fit.transform(versions[name]), penguins["species"])
    first, second = fit.explained_variance_ratio_
    ax.set(title=name, xlabel=f"$z_1$ ({first:.2%} of the variance)")
    ax.set(ylabel=f"$z_2$ ({second:.2%})")
    ax.locator_params(nbins=6)
fig.legend(*ax.get_legend_handles_labels(), loc="outside right center")
plt.show()

# %% [markdown]
# As measured, the first component is just body mass. Its huge share of the variance says only that
# a gram is a small unit. Once the features are standardised, it blends all four, and the Gentoos
# stand clear of the rest. They are heavy birds with long flippers and shallow bills, which is just
# what the signs in the table describe.
#
# Standardise when the features have different units. When they share one, as pixels do, you can
# leave them as they are.
#
# ### How many components?
#
# For a picture you keep two or three. If you want to store the data in less space, or to hand fewer
# features to another method, a common rule is to keep enough for 95% of the variance. Give `PCA`
# that share in place of a number, and it works out $k$.

# %%
enough = PCA(0.95).fit(digits.data).n_components_
print(f"{enough} of the digits' 64 components keep 95% of the variance.")

# %%
# Picture: The share of the variance that is kept rises quickly with k, and then levels off.
kept = PCA().fit(digits.data).explained_variance_ratio_.cumsum()

fig, ax = plt.subplots(figsize=(7, 3))
ax.plot(np.arange(1, 65), kept, ".-")
ax.plot([0, enough, enough], [0.95, 0.95, 0], "--", color=GREY)
ax.set(xlabel="number of components kept, k", ylabel="share of the variance", xlim=0, ylim=0)
plt.show()

# %% [markdown]
# The first components add the most, and the last twenty add almost nothing. To see what these
# shares mean, we project ten digits onto $k$ components and rebuild them.

# %%
rebuilt_digits = {}
for k in 2, 10, enough, 64:
    model = PCA(k).fit(digits.data)
    rebuilt_digits[k] = model.inverse_transform(model.transform(digits.data[:10]))

# %%
# Picture: The digits 0 to 9, rebuilt from more and more components, grow steadily sharper.
fig, axes = plt.subplots(4, 1, figsize=(7, 3.4))
for ax, (k, images) in zip(axes, rebuilt_digits.items(), strict=True):
    ax.imshow(np.hstack(images.reshape(10, 8, 8)), cmap="gray_r", vmin=0, vmax=16)
    ax.set(ylabel=f"k = {k}", xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
plt.show()

# %% [markdown]
# The bottom row keeps every component, so it shows the original digits 0 to 9. The row above it is
# hard to tell from them, although it uses fewer than half as many numbers. With two components,
# most of the digits are only a blur.
#
# ### Whitening
#
# After PCA, the first component has much more variance than the later ones. Dividing each $z$ by
# its standard deviation, $\sqrt{\lambda}$, makes them equal, and turns the ellipse into a circle.
# This is called **whitening**. With both of its components, the first leaf has $z = (10, 5)$, and
# it becomes
# $(10 / \sqrt{100}, 5 / \sqrt{25}) = (1, 1)$. Whitening helps when the next method measures
# distances, and you want a thin direction to count as much as a long one.

# %%
print(PCA(whiten=True).fit_transform(leaves).round(1))

# %% [markdown]
# ## On your own data
#
# Put your examples in a data frame of numbers with no gaps. A pipeline standardises them and then
# projects them. It remembers the scaling and the axes, so `pipeline.transform` will place new
# examples in the same picture. `PCA` also takes a sparse matrix, such as a table of word counts.

# %%
my_data = penguins[measures]  # Put your own frame here.

pipeline = make_pipeline(ZScoreScaler(), PCA(2)).set_output(transform="pandas")
my_z = pipeline.fit_transform(my_data)

print(f"Two components keep {pipeline[-1].explained_variance_ratio_.sum():.0%} of the variance.")
my_z.head(3).round(2)

# %% [markdown]
# The two columns are $z_1$ and $z_2$, ready to plot. Always look at the share of the variance
# before you trust the picture.
#
# ## Summary
#
# - PCA replaces many features by a few blends of them, which are called principal components.
# - To project an example, centre it and take its dot product with each axis. To reconstruct it,
#   walk back along the axes from the mean. The result is approximate unless every axis is kept.
# - The total variance is the captured variance plus the reconstruction error, so the axes that keep
#   most variance also reconstruct best.
# - Those axes are the eigenvectors of the covariance matrix, and each eigenvalue is the variance
#   along its axis.
# - PCA depends on the units, so standardise features that are not comparable.
#
# ## Check yourself
#
# **1.** A new leaf measures $(18, 16)$. With the mean $(15, 20)$ and the axis $(0.8, 0.6)$, what
# are its $z$, its reconstruction and its reconstruction error?
#
# <details><summary>Answer</summary>
#
# Centred, it is $(3, -4)$, so $z = 2.4 - 2.4 = 0$. It is rebuilt as the mean, $(15, 20)$, with an
# error of $3^2 + 4^2 = 25$. It differs from the mean only in the direction that we dropped.
#
# </details>
#
# **2.** A covariance matrix has the eigenvalues 6, 3 and 1. If you keep two components, what share
# of the variance do you keep, and what is the mean reconstruction error?
#
# <details><summary>Answer</summary>
#
# You keep $(6 + 3) / 10$, or 90%. The error is the variance that is not captured, so it is the
# eigenvalue that you dropped, 1.
#
# </details>
#
# **3.** A table has two features: a temperature in Celsius, and the same temperature in Fahrenheit.
# What is the second eigenvalue?
#
# <details><summary>Answer</summary>
#
# It is 0. The examples all lie on one straight line, so there is no variance at right angles to it.
# One component rebuilds the table exactly.
#
# </details>
#
# **4.** Your friend's picture of the digits is the mirror image of yours. Has one of you made a
# mistake?
#
# <details><summary>Answer</summary>
#
# No. If $u$ is an eigenvector, then so is $-u$. Using it changes the sign of every $z$, and leaves
# the variance, the distances and the reconstructions as they were.
#
# </details>
#
# **5.** Two species form two long, thin clouds that lie side by side, like the rails of a track.
# Will the first principal component tell them apart?
#
# <details><summary>Answer</summary>
#
# No. It runs along the rails, where the variance is largest, so both species get the same range of
# $z$. The difference between them is in the second component. PCA never sees the labels, and the
# direction with the most variance need not be the one that you care about.
#
# </details>
#
# ## Further reading
#
# - Jonathon Shlens, "A Tutorial on Principal Component Analysis" (2014). It builds PCA up from one
#   physical example, and explains the linear algebra on the way.
# - Marc Peter Deisenroth, Aldo Faisal and Cheng Soon Ong, *Mathematics for Machine Learning*
#   (2020), chapter 10. It derives PCA both from the variance and from the reconstruction error, and
#   its earlier chapters teach eigenvectors.
# - Ian Jolliffe, *Principal Component Analysis*, second edition (2002). This is the standard
#   reference, with advice on choosing the number of components and on interpreting them.
#
# ## Next
#
# In the [exercises](exercises/ex09_pca.ipynb) you write PCA yourself, and rebuild digits with it.
# The next chapter, [the Mars rover](10_mars_rover.ipynb), begins reinforcement learning, in which a
# program learns from rewards.
