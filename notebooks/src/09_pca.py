# %% [markdown]
# # Principal component analysis
#
# You cannot plot 64 features. Which two numbers would tell you most about each example? **PCA**
# finds new axes along which the data varies most, and lets you keep only the first few.
#
# By the end you can project data onto those axes and reconstruct it, say how much was lost, and
# explain why the axes are eigenvectors of the covariance. Both courses cover PCA. The first stops
# at projection and reconstruction; the second adds the four sections after those, which we give in
# the first course's [notation](00_tour.ipynb#Notation).

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.datasets import load_digits

from tfml.datasets import load_penguins
from tfml.exercises import show_source
from tfml.pca import PCA, pca_fit, pca_project, pca_reconstruct, principal_axes
from tfml.plots import COLORS, GREY, slider, use_style
from tfml.plots.pca import draw_groups, draw_projection
from tfml.probability import covariance
from tfml.similarity import ZScoreScaler, pairwise_distances

use_style()

# %% [markdown]
# ## The axis that keeps most variance
#
# Start small: two bill measurements of Gentoo penguins, to be replaced by one number $z$.
#
# First **centre** the data by subtracting its mean. Then pick a direction $u$ of length 1. An
# example's position along that axis is its **projection**:
#
# $$z = u^\top (x - \text{mean})$$
#
# > **In the notes** the first course skips the centring. Without it, the axis would point at the
# > cloud and not along it.

# %%
measures = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
penguins = load_penguins().dropna(subset=measures)
X = penguins.loc[penguins["species"] == "Gentoo", measures[:2]].to_numpy()
mean = X.mean(axis=0)
bill = {"xlabel": "bill length (mm)", "ylabel": "bill depth (mm)", "xlim": (39, 61)}
bill["ylim"] = (9, 21)


def direction(degrees):
    return np.array([[np.cos(np.radians(degrees))], [np.sin(np.radians(degrees))]])


def show(degrees):
    z = pca_project(X, direction(degrees), mean)
    fig, ax = plt.subplots()
    draw_projection(ax, X, direction(degrees), mean)
    ax.set(**bill, title=f"At {degrees}°, z has variance {z.var():.1f} mm²")
    ax.legend(loc="lower right")
    return fig


slider(show, degrees=(range(0, 180, 6), 60))

# %% [markdown]
# Turn the axis. Across the cloud, the projections bunch up and different penguins get nearly the
# same $z$. Along it, they stay apart. The axis with the largest variance is the **first principal
# component**, and `pca_fit` finds it.

# %%
U, mean = pca_fit(X, k=1)
Z = pca_project(X, U, mean)
best = np.degrees(np.arctan2(U[1, 0], U[0, 0]))

fig, ax = plt.subplots()
draw_projection(ax, X, U, mean)
ax.set(**bill, title=f"At {best:.0f}°, z has variance {Z.var():.1f} mm²")
ax.legend(loc="lower right")
plt.show()

# %% [markdown]
# This is not linear regression. Regression predicts one feature from the other, and measures its
# errors straight up and down. PCA treats both alike, and its grey lines meet the axis at right
# angles.
#
# ## Reconstruction
#
# With $k$ axes as the columns of $U$, the way there and the way back are
#
# $$z = U^\top (x - \text{mean}) \qquad x \approx U z + \text{mean}$$
#
# > **In the notes** reconstruction finds the original. It finds the projection, the square on the
# > axis. Only if every component is kept is that the original.

# %%
show_source(pca_project, pca_reconstruct)

# %%
print("original      ", X[1])
for k in 1, 2:
    U, mean = pca_fit(X, k)
    rebuilt = pca_reconstruct(pca_project(X, U, mean), U, mean)
    print(f"from {k} of 2 axes", rebuilt[1].round(1))

# %% [markdown]
# ## Variance = captured + reconstruction error
#
# The mean, an example and its projection form a right-angled triangle. Take Pythagoras' theorem,
# and average it over the centred examples $\tilde x$:
#
# $$\underbrace{\mathbb{E}\,\lVert \tilde x \rVert^2}_{\text{variance of the data}}
#   = \underbrace{\mathbb{E}\,\lVert U^\top \tilde x \rVert^2}_{\text{captured variance}}
#   + \underbrace{\mathbb{E}\,\lVert \tilde x - U U^\top \tilde x \rVert^2}_{\text{error}}$$

# %%
centred, angles = X - mean, np.arange(181)
captured, error = np.zeros((2, len(angles)))
for degrees in angles:
    u = direction(degrees)
    captured[degrees] = ((centred @ u) ** 2).mean()
    error[degrees] = ((centred - centred @ u @ u.T) ** 2).sum(axis=1).mean()

fig, ax = plt.subplots(figsize=(7.5, 3.2))
ax.plot(angles, captured + error, ":", color="black", label="their sum")
ax.plot(angles, captured, label="captured variance")
ax.plot(angles, error, "--", label="reconstruction error")
ax.axvline(best, color=GREY, linewidth=1)
ax.set(xlabel="angle of the axis (degrees)", ylabel="variance (mm²)")
fig.legend(loc="outside right center")
plt.show()

print(f"Most captured at {captured.argmax()}°, least error at {error.argmin()}°")

# %% [markdown]
# The sum does not depend on the axis. So keeping most variance and reconstructing best are one
# goal.
#
# ## Eigenvectors of the covariance
#
# There is no need to try every angle. Stack the centred examples as the rows of $\tilde X$. (For
# PCA alone, the second course uses columns, so its $X$ is our $X^\top$.) The covariance is
# $\Sigma = \frac{1}{m} \tilde X^\top \tilde X$, and the variance along $u$ is $u^\top \Sigma u$.
#
# To maximise that with $u^\top u = 1$, set the gradient of
# $u^\top \Sigma u - \lambda (u^\top u - 1)$ to zero:
#
# $$\Sigma u = \lambda u$$
#
# So $u$ is an eigenvector of $\Sigma$, and its variance $u^\top \Sigma u$ is the eigenvalue
# $\lambda$. The first component has the largest eigenvalue, the second has the next, and so on.
# `pca_fit` finds them, and `principal_axes` gives the eigenvalues too. The lines that start with
# `@` check the input and guard against rounding errors.

# %%
show_source(pca_fit, principal_axes)

# %%
Sigma = covariance(X)
eigenvectors, eigenvalues = principal_axes(Sigma)
print("eigenvalues        ", eigenvalues.round(2))
print("top eigenvector    ", eigenvectors[:, 0].round(3))

model = PCA().fit(X)
print("explained_variance_", model.explained_variance_.round(2))
print("components_[0]     ", model.components_[0].round(3))

# %% [markdown]
# $u$ and $-u$ are the same axis. tfml always makes the largest entry positive, so that your
# pictures do not flip from one run to the next.
#
# ## What the first $k$ components keep
#
# With all the eigenvectors as the columns of $U$, and the eigenvalues along the diagonal of
# $\Lambda$, the covariance is $\Sigma = U \Lambda U^\top$. Keeping $k$ of each gives the
# **truncated decomposition**, the closest matrix of that rank.
#
# Distances survive too. A projection can only bring two examples closer, and on average their
# squared distance keeps the same share as the variance does.

# %%
u, largest = eigenvectors[:, :1], eigenvalues[0]
print("Σ:          ", Sigma.round(2).tolist())
print("with k = 1: ", (largest * u @ u.T).round(2).tolist())

before, after = (np.mean(pairwise_distances(each) ** 2) for each in (X, centred @ u))
print(f"share of the variance kept:         {largest / eigenvalues.sum():.1%}")
print(f"share of the squared distance kept: {after / before:.1%}")

# %% [markdown]
# ## The Gaussian view
#
# Fit a Gaussian with that mean and covariance. Its contours are ellipses. Their axes are the
# principal components, and the standard deviation along each is $\sqrt{\lambda}$. PCA turns the
# ellipse until it lies straight, and then drops its thinnest directions.

# %%
turn = np.linspace(0, 2 * np.pi, 200)
two_sigma = 2 * np.sqrt(model.explained_variance_)
ellipse = two_sigma * np.column_stack([np.cos(turn), np.sin(turn)])  # In z coordinates.
Z = model.transform(X)

fig, axes = plt.subplots(1, 2, figsize=(10, 3.2))
for ax, place in (axes[0], model.inverse_transform), (axes[1], np.asarray):
    ax.scatter(*place(Z).T, s=10, alpha=0.6)
    ax.plot(*place(ellipse).T, color="black", linewidth=1)
    for tip in np.diag(two_sigma):
        ax.plot(*place([[0, 0], tip]).T, color=COLORS[3], linewidth=2.5)
axes[0].set(**bill, aspect="equal", title="The Gaussian, two standard deviations out")
axes[1].set(xlabel="$z_1$ (mm)", ylabel="$z_2$ (mm)", xlim=(-8.5, 13.5), ylim=(-6, 6))
axes[1].set(aspect="equal", title="The same, along the principal components")
plt.show()

print("Covariance of z:")
print(np.abs(Z.T @ Z / len(Z)).round(2))

# %% [markdown]
# The zeros say that the new features are uncorrelated.
#
# One more step turns the ellipse into a circle: divide each $z$ by its standard deviation,
# $\sqrt{\lambda}$. This is called **whitening**. It helps when the next method measures distances,
# and should give a thin direction as much say as a long one.

# %%
white = PCA(whiten=True).fit_transform(X)
print("Covariance of the whitened z:")
print(np.abs(white.T @ white / len(white)).round(2))

# %% [markdown]
# Each feature now has a variance of 1, and they are still uncorrelated.
#
# ## Why scaling matters
#
# Now take all the penguins and all four measurements. Variance has units, and body mass is in
# grams, so its numbers dwarf the millimetres. Dividing each feature by its standard deviation
# gives them an equal say.

# %%
raw = penguins[measures]
standardised = (raw - raw.mean()) / raw.std(ddof=0)

first_axis = {}
fig, axes = plt.subplots(1, 2, figsize=(10, 3.8))
for ax, name, data in (axes[0], "As measured", raw), (axes[1], "Standardised", standardised):
    model = PCA(2).fit(data)
    first_axis[name] = model.components_[0]
    draw_groups(ax, model.transform(data), penguins["species"])
    first, second = model.explained_variance_ratio_
    ax.set(title=name, xlabel=f"$z_1$ ({first:.2%} of the variance)")
    ax.set(ylabel=f"$z_2$ ({second:.2%})")
    ax.locator_params(nbins=6)
fig.legend(*ax.get_legend_handles_labels(), loc="outside right center")
plt.show()

pd.DataFrame(first_axis, index=measures).T.round(2)

# %% [markdown]
# The table shows the first component. As measured, it is just body mass, and its huge share of the
# variance says only that grams are small. Standardised, it mixes all four features, and the Gentoo
# stand clear of the rest. PCA was never told the species.
#
# Standardise when the features have different units. When they share one, as pixels do, leave them.
#
# ## From 64 dimensions to two
#
# Each of these handwritten digits is 8 × 8 pixels: a point with 64 features.

# %%
digits = load_digits()
model = PCA(2)
Z = model.fit_transform(digits.data)

fig, ax = plt.subplots(figsize=(7, 5))
for digit in range(10):
    color = COLORS[digit % 7]  # The shapes tell the digits apart; the colours only help.
    ax.scatter(*Z[digits.target == digit][:70].T, marker=f"${digit}$", color=color, linewidths=0.3)
ax.set(xlabel="$z_1$", ylabel="$z_2$")
ax.set_title(f"Two components keep {model.explained_variance_ratio_.sum():.0%} of the variance")
plt.show()

# %% [markdown]
# The 0s, 4s and 6s each find a place of their own. The 5s and 8s overlap with others in the middle:
# what sets them apart lies along axes that we dropped.
#
# How many components are enough? Give `PCA` a share of the variance in place of a number.

# %%
kept = PCA().fit(digits.data).explained_variance_ratio_.cumsum()
enough = PCA(0.95).fit(digits.data).n_components_

fig, ax = plt.subplots(figsize=(7, 3))
ax.plot(np.arange(1, 65), kept, ".-")
ax.plot([0, enough, enough], [0.95, 0.95, 0], "--", color=GREY)
ax.set(xlabel="components kept, k", ylabel="share of the variance", xlim=0, ylim=0)
ax.set_title(f"{enough} of 64 components keep 95%")
plt.show()

# %%
fig, axes = plt.subplots(4, 1, figsize=(7, 3.4))
for ax, k in zip(axes, [2, 10, enough, 64], strict=True):
    model = PCA(k).fit(digits.data)
    rebuilt = model.inverse_transform(model.transform(digits.data[:10]))
    ax.imshow(np.hstack(rebuilt.reshape(10, 8, 8)), cmap="gray_r", vmin=0, vmax=16)
    ax.set(ylabel=f"k = {k}", xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
plt.show()

# %% [markdown]
# These are the digits 0 to 9, rebuilt from $k$ numbers each. The bottom row is exact, and the row
# above it is hard to tell from it.
#
# ## On your own data
#
# Pass a frame of numbers with no gaps. In a pipeline, the scaling that was learned on the training
# data is applied to new rows as well. `PCA` also takes a sparse matrix, such as word counts, as
# it is.

# %%
from sklearn.pipeline import make_pipeline

pipeline = make_pipeline(ZScoreScaler(), PCA(2)).set_output(transform="pandas")
pipeline.fit_transform(penguins[measures]).head(3).round(2)

# %% [markdown]
# Now try the [exercises](exercises/09_pca.ipynb), or go on to
# [the Mars rover](10_mars_rover.ipynb).
