# %% [markdown]
# # Bayesian regression and Gaussian processes
#
# It is the end of 1991, and you have over thirty years of readings of the carbon dioxide in the
# air. How much will there be in ten years, give or take what? Least squares would give you one
# curve, with no hint of how far to trust it. In this chapter we keep all the curves that could have
# produced the data. Where they agree we can be confident, and where they disagree we cannot.
#
# **Before you start.** You need the formula for conditioning a Gaussian, from the chapter on
# [Gaussians](19_gaussians.ipynb). You also need basis functions and the prior on the weights, from
# the chapter on [regression](20_regression.ipynb). The [glossary](glossary.ipynb) explains the
# terms.
#
# **By the end** you can
#
# - put error bars on a regression by conditioning a Gaussian;
# - write a kernel, and a Gaussian process that uses it, in a few lines of NumPy;
# - combine kernels to describe a trend, a cycle or both;
# - let the data choose a kernel's settings, and check whether the error bars deserve your trust.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml.datasets import load_co2, load_concrete
from tfml.exercises import show_source
from tfml.plots import COLORS, GREY, LIGHT_GREY, LINES, slider, use_style
from tfml.plots.diagrams import board, draw_arrow, draw_box
from tfml.plots.regression import draw_band
from tfml.probability import mvn_sample
from tfml.regression import (
    BayesianLinearRegression,
    GaussianProcess,
    Linear,
    Periodic,
    SquaredExponential,
    bayes_predict,
    gaussian_features,
    gp_predict,
    linear_kernel,
    log_evidence,
    periodic_kernel,
    se_kernel,
)

use_style()
np.set_printoptions(precision=3, suppress=True)

# %% [markdown]
# ## Average over all the weights
#
# Ridge regression picks the single most probable weights. With only a few examples, however, many
# other weights are nearly as probable, and they may predict quite different things. **Bayesian
# regression** lets all of them vote, and counts each vote by how probable those weights are:
#
# $$
# p(y^* \mid y) = \int p(y^* \mid w)\, p(w \mid y)\, dw
# $$
#
# Here $y$ holds the targets that we have observed, and $y^*$ ("y star") is the target at a new
# input $x^*$. The factor $p(y^* \mid w)$ is what the weights $w$ predict, and the posterior
# $p(w \mid y)$ is how much we believe in those weights. The integral sign adds up over every
# possible $w$. The result is the **predictive distribution**.
#
# Let us try the smallest case that there is. The model is a line through the origin,
# $y = wx + \varepsilon$. The prior on $w$ is $\mathcal{N}(0, 1)$, and the noise $\varepsilon$ has
# variance $\sigma^2 = 1$. We have seen one example, $x = 1$ with $y = 4$. What will $y^*$ be at
# $x^* = 3$? With only one weight, we can replace the integral by a sum over many values of it.

# %%
slopes = np.linspace(-10, 10, 2001)  # The candidates for w.

# Bayes' rule: multiply the prior by the likelihood of y = 4 at x = 1, and scale the sum to 1.
unscaled = np.exp(-(slopes**2) / 2) * np.exp(-((4 - slopes * 1) ** 2) / 2)
belief = unscaled / unscaled.sum()

votes = slopes * 3  # What each candidate predicts at x* = 3.
average = np.sum(belief * votes)
disagreement = np.sum(belief * (votes - average) ** 2)
print(f"mean {average:.1f}, variance {disagreement:.1f} from the weight + 1 from the noise")

# %% [markdown]
# The example alone suggests a slope of 4, and the prior suggests 0. They are equally sure, so the
# posterior is centred on 2, and we predict $2 \cdot 3 = 6$. The variance, 5.5, has two sources. We
# are unsure of the weight, which more data would cure. A new observation will also have noise of
# its own, which no amount of data can cure.
#
# ### The same idea with curves
#
# For curves we need basis functions. We use 17 bell-shaped bumps, one centred on each whole number
# from −8 to 8. The bump at $j$ is $\phi_j(x) = e^{-(x - j)^2 / 2}$. Each weight stretches its bump
# up or down, and the curve is the sum of them all.

# %%
# Picture: Bumps of different heights, some of them upside down, add up to one smooth curve.
ticks = np.linspace(-6, 6, 200)
bumps = gaussian_features(ticks, np.arange(-8, 9), 1) * np.random.default_rng(0).normal(size=17)
fig, ax = plt.subplots(figsize=(6.5, 2.4))
ax.plot(ticks, bumps, color=GREY, linewidth=0.7)[0].set_label("each bump times its weight")
ax.plot(ticks, bumps.sum(axis=1), linewidth=2.5, label="their sum")
ax.set(xlabel="x", ylabel="y")
fig.legend(ncols=2, loc="outside upper center")
plt.show()

# %% [markdown]
# Those weights were random. Now let us learn them from data. We make ten noisy points from a wave,
# and leave a gap in the middle.

# %%
x = np.array([-4.5, -4, -3.2, -2.5, -2, -1.2, 1.5, 2, 2.6, 3])
noise_var = 0.25**2
y = 1.5 * np.sin(x) + np.random.default_rng(1).normal(0, 0.25, len(x))
grid = np.linspace(-6, 6, 200)  # The inputs at which we draw curves.


def phi(inputs):
    """One row for each input, and one column for the height of each bump there."""
    return gaussian_features(inputs, centers=np.arange(-8, 9), width=1)


# Each weight has a Gaussian prior of mean 0 and variance s². We try three values of s².
bump_models = {
    s2: BayesianLinearRegression(S0=s2, noise_var=noise_var, fit_intercept=False).fit(phi(x), y)
    for s2 in (10, 0.5, 0.01)
}

# %%
# Picture: Under three priors, curves from the posterior agree near the data and part in the gaps.
fig, axes = plt.subplots(1, 3, figsize=(10, 3.2), sharey=True)
for ax, (s2, model) in zip(axes, bump_models.items(), strict=True):
    ax.plot(grid, model.sample(phi(grid), 5, random_state=0).T, color=COLORS[1], linewidth=0.7)
    draw_band(ax, grid, *model.predict(phi(grid), return_std=True))
    ax.plot(x, y, "o", color="black", markersize=4)
    ax.set(xlabel="x", ylim=(-4, 4), title=f"s² = {s2}, so λ = {noise_var / (len(x) * s2):.3g}")
axes[0].set_ylabel("y")
axes[2].legend(loc="lower center")
plt.show()

# %% [markdown]
# Each thin curve uses one set of weights drawn from the posterior. The thick curve is the mean of
# the predictive distribution. The band reaches two standard deviations to each side of it, so the
# model expects about 95% of new observations to fall inside.
#
# In the first two pictures, the curves agree near the data and part where there is none, and the
# band widens there. From left to right the prior narrows, which is the same as raising ridge's
# $\lambda = \sigma^2 / (N s^2)$. On the right it is too narrow, and the model is sure of a wrong
# answer. Error bars are only as good as the assumptions behind them.
#
# ## The integral is a conditional
#
# We could not have summed over a grid for 17 weights, because even ten values of each make
# $10^{17}$ combinations. The lecture's key idea avoids the integral altogether.
#
# Let the prior be $w \sim \mathcal{N}(m_0, S_0)$, with mean vector $m_0$ and covariance matrix
# $S_0$. Put the features of the observed examples in the rows of $X$, and those of the new ones in
# $X^*$. Both sets of targets are made from the same weights.

# %%
# Picture: The same unknown weights make both the observed and the new targets, plus their noise.
ax = board(8, 2.7)
weights = draw_box(ax, 4, 2.25, "unknown weights $w$", COLORS[1])
old = draw_box(ax, 2.6, 0.7, "observed targets\n$y = Xw + \\varepsilon$")
new = draw_box(ax, 5.4, 0.7, "new targets\n$y^* = X^* w + \\varepsilon^*$")
draw_arrow(ax, weights, old, "$X$")
draw_arrow(ax, weights, new, "$X^*$")
draw_arrow(ax, draw_box(ax, 0.7, 0.7, r"noise $\varepsilon$", GREY), old)
draw_arrow(ax, draw_box(ax, 7.3, 0.7, r"noise $\varepsilon^*$", GREY), new)
plt.show()

# %% [markdown]
# Because they share $w$, the old and new targets are correlated. And because weighted sums of
# jointly Gaussian variables are Gaussian, the targets are jointly Gaussian too:
#
# $$
# \begin{bmatrix} y^* \\ y \end{bmatrix} \sim \mathcal{N}\left(\begin{bmatrix} a \\ b \end{bmatrix},
# \begin{bmatrix} A & C \\ C^\top & B \end{bmatrix}\right)
# $$
#
# To find the blocks we need one rule. Multiplying a variable by a number $x$ multiplies its mean by
# $x$ and its variance by $x^2$. For a matrix $X$, the mean becomes $X m_0$ and the covariance
# becomes $X S_0 X^\top$. The noise then adds $\sigma^2$ to each variance, which is $\sigma^2 I$ as
# a matrix.
#
# | Block | Meaning | Formula | In our smallest case |
# | --- | --- | --- | --- |
# | $a$ | mean of the new targets | $X^* m_0$ | 3 · 0 = 0 |
# | $b$ | mean of the observed targets | $X m_0$ | 1 · 0 = 0 |
# | $A$ | new with new | $X^* S_0 X^{*\top} + \sigma^2 I$ | 3 · 1 · 3 + 1 = 10 |
# | $B$ | observed with observed | $X S_0 X^\top + \sigma^2 I$ | 1 · 1 · 1 + 1 = 2 |
# | $C$ | new with observed | $X^* S_0 X^\top$ | 3 · 1 · 1 = 3 |
#
# There is no noise in $C$, because the noise on a new target has nothing to do with the noise on
# an old one. Now we condition on $y$, with the formula from the chapter on Gaussians:
#
# $$
# y^* \mid y \sim \mathcal{N}\big(a + C B^{-1}(y - b),\ \ A - C B^{-1} C^\top\big)
# $$
#
# In our smallest case the mean is $0 + (3/2) \cdot 4 = 6$, and the variance is
# $10 - 3 \cdot 3 / 2 = 5.5$. These are the numbers that the sum over 2,001 slopes gave us.

# %%
show_source(bayes_predict)

# %% [markdown]
# The function builds the five blocks and passes them to `condition_gaussian`. A band needs only the
# variance of each new target, so the line for `A` works out the diagonal and skips the rest.

# %%
mean, variance = bayes_predict(X=[[1]], y=[4], X_new=[[3]], m0=[0], S0=[[1]], noise_var=1)
print("mean:", mean, " variance:", variance)

# %% [markdown]
# ## From features to kernels
#
# Look again at $A$, $B$ and $C$. Write $f(x) = \phi(x)^\top w$ for the curve without its noise,
# where $\phi(x)$ is the vector of basis functions at $x$. Apart from the noise, every entry of the
# three blocks is a number of the same kind, the covariance of the curve's heights at two inputs:
#
# $$
# k(x, x') = \mathrm{Cov}[f(x), f(x')] = \phi(x)^\top S_0\, \phi(x')
# $$
#
# The function $k$ is called the **kernel**. It answers the question "if the curve is higher than I
# expected at $x$, how much should I expect it to be higher at $x'$ too?"
#
# So we never need the features themselves, only the kernel. Why not skip the features, and choose
# the kernel directly? That is a **Gaussian process**: a distribution over curves, in which the
# heights at any list of inputs are jointly Gaussian, with their covariances given by a kernel.
#
# | Model | Mean of $y$ | Covariance of $y$ |
# | --- | --- | --- |
# | Linear regression | $X m_0$ | $X S_0 X^\top + \sigma^2 I$ |
# | Basis functions | $\phi(X)\, m_0$ | $\phi(X)\, S_0\, \phi(X)^\top + \sigma^2 I$ |
# | Gaussian process | $\mu(X)$ | $k(X, X) + \sigma^2 I$ |
#
# Here $k(X, X)$ is the **kernel matrix**, the table of $k$ for every pair of inputs. The function
# $\mu$ gives the height that we expect before seeing data, and we take it to be 0.
#
# ### Write a kernel
#
# For a smooth curve, nearby inputs should have similar heights, and distant inputs should have
# little to do with each other. The **squared-exponential kernel** says just that:
#
# $$
# k(x, x') = \sigma_f^2 \exp\Big(-\frac{(x - x')^2}{2\ell^2}\Big)
# $$
#
# The **length scale** $\ell$ ("ell") says how far you must move before the curve changes much. The
# number $\sigma_f$ says how far the curve typically strays from its mean. With both equal to 1,
# inputs that are 0, 1 and 3 apart have covariances of $e^0 = 1$, $e^{-1/2} = 0.607$ and
# $e^{-9/2} = 0.011$.


# %%
def smooth_kernel(first, second, ell=1.0, sigma_f=1.0):
    """The matrix of k(x, x'), with a row for each x in first and a column for each x' in second."""
    # [:, None] turns first into a column. A column minus a row gives the gap for every pair.
    gaps = first[:, None] - second
    return sigma_f**2 * np.exp(-(gaps**2) / (2 * ell**2))


three_inputs = np.array([0.0, 1.0, 3.0])
print(smooth_kernel(three_inputs, three_inputs))

# %% [markdown]
# The first row holds our three numbers. This matrix is an ordinary covariance matrix, so we can
# draw from the Gaussian that it describes, and get three heights. If we do that for 200 inputs that
# lie close together, and join the dots, we get a whole random curve.

# %%
K_grid = smooth_kernel(grid, grid)  # 200 by 200
prior_curves = mvn_sample(np.zeros(len(grid)), K_grid, 3, random_state=0)  # One curve in each row.

# %%
# Picture: The kernel matrix is bright along its diagonal, and the curves drawn from it are smooth.
fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.1), width_ratios=[2, 3])
fig.colorbar(left.imshow(K_grid, extent=(-6, 6, 6, -6)), label="k(x, x′)")
left.set(xlabel="x′", ylabel="x", title="the kernel matrix")
for curve, line in zip(prior_curves, LINES, strict=False):
    right.plot(grid, curve, line)
right.set(xlabel="x", ylabel="f(x)", title="three curves from the prior")
plt.show()

# %% [markdown]
# These curves are the prior, because we have not used any data yet. They are smooth because
# neighbouring heights have a correlation of almost 1.
#
# ### Write the posterior
#
# To use the data, we build the three blocks from the kernel and condition as before. The prior
# means $a$ and $b$ are 0, so they drop out.
#
# $$
# A = k(X^*, X^*) + \sigma^2 I \qquad B = k(X, X) + \sigma^2 I \qquad C = k(X^*, X)
# $$
#
# First we do it by hand, with one observation, $y = 2$ at $x = 0$, and a noise variance of 0.25.
# Then $A = B = 1.25$ for any new input, and only $C$ depends on where we predict.
#
# | New input | $C$ | Mean, $2C / 1.25$ | Variance, $1.25 - C^2 / 1.25$ |
# | --- | --- | --- | --- |
# | 0 | 1 | 1.6 | 0.45 |
# | 1 | 0.607 | 0.97 | 0.96 |
# | 3 | 0.011 | 0.02 | 1.25 |
#
# At the observed input, the prediction moves most of the way to 2. It stops short because the
# observation may be partly noise. Far away, the observation tells us nothing, and we are left with
# the prior. Here is the same calculation for any number of points.


# %%
def posterior(kernel, x_seen, y_seen, x_new, noise_var):
    """The mean and the covariance matrix of the targets at x_new, given those at x_seen."""
    A = kernel(x_new, x_new) + noise_var * np.eye(len(x_new))  # New with new.
    B = kernel(x_seen, x_seen) + noise_var * np.eye(len(x_seen))  # Observed with observed.
    C = kernel(x_new, x_seen)  # New with observed.

    # np.linalg.solve(B, v) is B⁻¹v, with less rounding error than inverting B.
    mean = C @ np.linalg.solve(B, y_seen)
    covariance = A - C @ np.linalg.solve(B, C.T)
    return mean, covariance


mean, covariance = posterior(smooth_kernel, np.array([0.0]), np.array([2.0]), three_inputs, 0.25)
print("mean:", mean, " variance:", np.diag(covariance))

# %% [markdown]
# That is a complete Gaussian process. It has no weights and no training loop. Let us give it our
# ten points a few at a time, and watch it learn.

# %%
stages = {n: posterior(smooth_kernel, x[:n], y[:n], grid, noise_var) for n in (1, 4, 10)}

# %%
# Picture: After 1, 4 and 10 points, the band narrows around each point and stays wide elsewhere.
fig, axes = plt.subplots(1, 3, figsize=(10, 3.2), sharey=True)
for ax, (n, (mean, covariance)) in zip(axes, stages.items(), strict=True):
    curves = mvn_sample(mean, covariance - noise_var * np.eye(len(grid)), 4, random_state=0)
    ax.plot(grid, curves.T, color=COLORS[1], linewidth=0.7)
    draw_band(ax, grid, mean, np.sqrt(np.diag(covariance)))
    ax.plot(x[:n], y[:n], "o", color="black", markersize=4)
    ax.set(xlabel="x", ylim=(-4.2, 3.5), title=f"after {n} of the 10 points")
axes[0].set_ylabel("y")
axes[2].legend(loc="lower center")
plt.show()

# %% [markdown]
# The thin curves are now drawn from the posterior, without the noise. Each point pins them down for
# about one length scale on either side. Further away, the mean returns to 0 and the band returns to
# the width of the prior.
#
# The library's version is `bayes_predict` with the kernel in place of the features.

# %%
show_source(gp_predict)

# %% [markdown]
# We can now test two claims. The first is that our own code agrees with the library. The second is
# that a Gaussian process with the kernel $\phi(x)^\top S_0\, \phi(x')$ is the very same model as
# Bayesian regression on the bumps.

# %%
x_new = np.array([-3.0, 0.0, 5.0])
m0, S0 = np.zeros(17), 0.5 * np.eye(17)  # The prior of the middle picture of bumps above.


def bump_kernel(first, second):
    return phi(first) @ S0 @ phi(second).T


means = {
    "ours, squared exponential": posterior(smooth_kernel, x, y, x_new, noise_var)[0],
    "gp_predict, squared exponential": gp_predict(se_kernel, x, y, x_new, noise_var)[0],
    "ours, kernel of the bumps": posterior(bump_kernel, x, y, x_new, noise_var)[0],
    "bayes_predict on the bumps": bayes_predict(phi(x), y, phi(x_new), m0, S0, noise_var)[0],
}
pd.DataFrame(means, index=x_new).T.rename_axis(columns="predicted mean at x =").round(3)

# %% [markdown]
# Each pair of rows agrees. What have we gained, then? A kernel can stand for more features than we
# could ever list. If we placed a bump at every position on the line, infinitely many in all, their
# kernel would be exactly a squared exponential. Our 17 bumps already come close to one.

# %%
origin = np.zeros(1)
from_bumps = bump_kernel(origin, three_inputs)  # k(0, 0), k(0, 1) and k(0, 3)

# Bumps of width 1 correspond to a length scale of √2, and σ_f² is the variance k(0, 0).
matched = smooth_kernel(origin, three_inputs, ell=np.sqrt(2), sigma_f=np.sqrt(from_bumps[0, 0]))
print("17 bumps:           ", from_bumps)
print("squared exponential:", matched)

# %% [markdown]
# ## Three kernels
#
# To choose a kernel is to say what kind of curve you expect. The lecture gives three.
#
# | Kernel | $k(x, x')$ | Its curves |
# | --- | --- | --- |
# | Squared exponential (SE) | $\sigma_f^2 \exp(-(x - x')^2 / (2\ell^2))$ | vary smoothly |
# | Periodic (Per) | $\sigma_f^2 \exp(-2 \sin^2(\pi (x - x') / p) / \ell^2)$ | repeat exactly |
# | Linear (Lin) | $\sigma_f^2 (x - c)(x' - c)$ | are straight lines |
#
# In the **periodic kernel**, $p$ is the **period**, the distance after which the curve repeats.
# Take $p = 2$ and $\ell = \sigma_f = 1$. Inputs that are 2 apart give $\sin \pi = 0$ and so
# $k = 1$, just as if they were the same input. Inputs that are 1 apart give $\sin(\pi/2) = 1$ and
# so $k = e^{-2} = 0.135$.
#
# The **linear kernel** is the kernel of the single feature $x - c$, so its curves are lines that
# cross zero at $x = c$. With $c = 0$ and $\sigma_f = 1$ it gives $k(3, 1) = 3$, which was the block
# $C$ of our smallest case.

# %%
show_source(se_kernel, periodic_kernel, linear_kernel)

# %% [markdown]
# In these functions `A` and `B` are two sets of inputs, not the blocks. Each input may have several
# features, so `cdist` adds up the squared gaps over the features, for every pair of inputs.

# %%
print("periodic, 2 and 1 apart:", periodic_kernel([0], [2, 1], period=2))
print("linear, k(3, 1):", linear_kernel([3], [1]))

# The same kernels as objects, which remember their settings.
se, per, lin = SquaredExponential(ell=1), Periodic(ell=1, period=2), Linear(c=0)

# %%
# Picture: Each of the three kernels, above three smooth, repeating or straight curves from it.
ticks = np.linspace(-5, 5, 300)
kernels = {"SE: local variation": se, "Per: repeating structure": per, "Lin: straight lines": lin}
fig, axes = plt.subplots(2, 3, figsize=(10, 4.2), sharex=True, height_ratios=[2, 3])
for (top, bottom), (name, kernel) in zip(axes.T, kernels.items(), strict=True):
    top.plot(ticks, kernel(ticks, [1.0]), color="black")
    for curve, line in zip(kernel.sample(ticks, 3, random_state=0), LINES, strict=False):
        bottom.plot(ticks, curve, line, linewidth=1.2)
    top.set_title(name)
    bottom.set_xlabel("x")
axes[0, 0].set_ylabel("k(x, 1)")
axes[1, 0].set_ylabel("f(x)")
plt.show()

# %% [markdown]
# The top row shows how the height at each $x$ varies together with the height at $x' = 1$. The
# bottom row shows three curves from each prior.
#
# ## Combining kernels
#
# The sum of two kernels is a kernel, and so is their product. This lets us build a description of a
# complicated curve from simple parts.
#
# A sum describes one curve added to another, such as a trend plus a yearly cycle. A product makes
# two heights strongly related only if both kernels say so. For example, SE × Per relates two inputs
# if they are at the same point of the cycle and are also not too far apart. Its curves repeat, but
# their shape slowly changes. Here are the lecture's four products.

# %%
quick = Periodic(period=1)  # A shorter period, so that we see many cycles.
products = {
    "Lin × Lin: quadratic": lin * lin,
    "SE × Per: locally periodic": SquaredExponential(ell=3) * quick,
    "Lin × SE: increasing variation": lin * se,
    "Lin × Per: growing amplitude": lin * quick,
}

# %%
# Picture: Four products of kernels, above one curve drawn from each.
ticks = np.linspace(-5, 5, 500)
fig, axes = plt.subplots(2, 4, figsize=(10, 4.2), sharex=True, height_ratios=[2, 3])
for (top, bottom), (name, kernel) in zip(axes.T, products.items(), strict=True):
    top.plot(ticks, kernel(ticks, [1.0]), color="black")
    bottom.plot(ticks, kernel.sample(ticks, 1, random_state=0)[0])
    top.set_title(name.replace(": ", "\n"))
    bottom.set_xlabel("x")
axes[0, 0].set_ylabel("k(x, 1)")
axes[1, 0].set_ylabel("f(x)")
plt.show()

# %% [markdown]
# Multiplying by the linear kernel multiplies the curves by $x$, so their swings grow with the
# distance from zero.
#
# The lecture ends here. The rest of this chapter shows what it takes to use a Gaussian process on
# real data.
#
# ## Beyond the lecture: choosing the hyper-parameters
#
# So far we have simply picked $\ell$, $\sigma_f$ and $\sigma$. A better way is to ask under which
# values the observed targets are most probable. Before we see them, the model says that
# $y \sim \mathcal{N}(0, B)$. The density of that Gaussian at the actual targets is the **marginal
# likelihood**, or evidence, which scored [a coin's priors](16_conjugate_priors.ipynb) in the same
# way. For $N$ targets, its logarithm is
#
# $$
# \log p(y) = \underbrace{-\tfrac12 y^\top B^{-1} y}_{\text{fit}}\
# \underbrace{-\ \tfrac12 \log |B|}_{\text{simplicity}} - \tfrac N2 \log 2\pi.
# $$
#
# The first term is high when the targets look like something that the kernel would produce. The
# second, with the determinant $|B|$, is high when the kernel allows only a small range of data
# sets. A model has a total probability of 1 to share out, so one that could explain anything can
# give only a little to the data that we actually saw.

# %%
show_source(log_evidence)


# %% [markdown]
# This is the Gaussian log density that we already know, written with the Cholesky factor $L$ of
# $B$. Let us score a few length scales.


# %%
def evidence(ell):
    """log p(y) for our ten points, under a squared exponential of this length scale."""
    B = smooth_kernel(x, x, ell) + noise_var * np.eye(len(x))
    return log_evidence(np.linalg.cholesky(B), y)


for ell in 0.1, 0.4, 1.4, 5:
    print(f"ℓ = {ell}: log p(y) = {evidence(ell):.1f}")


# %%
# Picture: The posterior for one length scale, beside the marginal likelihood, which has one peak.
def with_length(ell):
    lengths = np.geomspace(0.1, 10, 60)
    mean, variance = gp_predict(SquaredExponential(ell), x, y, grid, noise_var)
    fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3))
    draw_band(left, grid, mean, np.sqrt(variance))
    left.plot(x, y, "o", color="black", markersize=4)
    left.set(xlabel="x", ylabel="y", ylim=(-4, 4), title=f"ℓ = {ell}")
    right.semilogx(lengths, [evidence(length) for length in lengths])
    right.axvline(ell, color=LIGHT_GREY)
    right.set(xlabel="length scale ℓ", ylabel="log p(y)", ylim=(-30, -5))
    return fig


slider(with_length, ell=([0.1, 0.2, 0.4, 0.8, 1.4, 2, 3, 5, 10], 0.4))

# %% [markdown]
# Move the slider. A long $\ell$ is too stiff to follow the points, and scores very badly. A short
# $\ell$ passes close to every point and still loses, because it would have fitted any points at
# all. So the marginal likelihood warns of overfitting, without a validation set.
#
# The class `GaussianProcess` does this search for us. It starts from the kernel that we give it,
# and follows the slope of $\log p(y)$ uphill in all the hyper-parameters at once. It works out that
# slope with tfml's `log_marginal_likelihood`, and keeps the kernel that it reaches in `kernel_`.

# %%
tuned = GaussianProcess(SquaredExponential(), mean=0).fit(x[:, None], y)
print(tuned.kernel_)
print(f"noise σ = {np.sqrt(tuned.noise_var_):.2f}, log p(y) = {tuned.log_marginal_likelihood_:.2f}")

# %% [markdown]
# ## Beyond the lecture: carbon dioxide at Mauna Loa
#
# We can now take up the opening question. The data is the monthly concentration of carbon dioxide
# at the Mauna Loa observatory in Hawaii, in parts per million (ppm), as recorded by Keeling and
# Whorf. We put the years from 1992 aside as a test set, and do not look at them until the end.

# %%
co2 = load_co2()
past, future = co2[co2["year"] < 1992], co2[co2["year"] >= 1992]

# %%
# Picture: From 1958 to 1991, carbon dioxide rises steadily, with a small wave in every year.
fig, ax = plt.subplots(figsize=(8, 2.8))
ax.plot(past["year"], past["co2"], linewidth=1)
ax.set(xlabel="year", ylabel="CO₂ (ppm)")
plt.show()

# %% [markdown]
# We see a smooth rise, a yearly cycle whose shape might drift, and small irregularities. We write
# one kernel for each and add them. The numbers are rough starting values, with $\ell$ in years and
# $\sigma_f$ in ppm. A second model splits the irregularities into slower and faster ones, and the
# marginal likelihood chooses between the two models. Unless told otherwise, `GaussianProcess` takes
# the average target as its prior mean.

# %%
trend = SquaredExponential(ell=50, sigma_f=50)
# We know that the period is one year, and a product needs only one sigma_f, so we fix those two.
season = SquaredExponential(ell=100, sigma_f=2) * Periodic(period=1, fixed=["period", "sigma_f"])
irregular = SquaredExponential(ell=1, sigma_f=0.5)
slower, faster = SquaredExponential(ell=5, sigma_f=1), SquaredExponential(ell=0.3, sigma_f=0.3)

forecasters = {
    "three terms": GaussianProcess(trend + season + irregular),
    "four terms": GaussianProcess(trend + season + slower + faster),
}
for name, model in forecasters.items():
    model.fit(past[["year"]], past["co2"])
    print(f"{name}: log p(y) = {model.log_marginal_likelihood_:.1f}")

best = max(forecasters.values(), key=lambda model: model.log_marginal_likelihood_)
print("\n ", str(best.kernel_).replace(" + ", "\n+ ").replace(" * ", "\n    * "))
print(f"+ noise of {np.sqrt(best.noise_var_):.2f} ppm")

# %% [markdown]
# The model with four terms has the higher score. Its fitted length scales can be read like a
# report. The trend bends over decades, the yearly cycle takes over a century to change its shape,
# and the irregularities last for about a year and for a month or two.
#
# ### Can the band be trusted?
#
# A band shows the uncertainty that remains if the kernel is right, and no kernel is exactly right.
# We can check the band with a **backtest**, using only the training years. We stop at an earlier
# date, fit again, and forecast the next ten years. Then we divide each error by the standard
# deviation that the model predicted for it, and call the result $z$. If the band is right, $z$ has
# a root mean square of 1, and about 95% of its values lie between −2 and 2.

# %%
z = []
for stop in range(1970, 1983, 3):
    before, after = past[past["year"] < stop], past[past["year"].between(stop, stop + 10)]
    # best.kernel holds the starting values. best.kernel_, with an underscore, has seen later years.
    earlier = GaussianProcess(best.kernel).fit(before[["year"]], before["co2"])
    mean, std = earlier.predict(after[["year"]], return_std=True)
    z.extend((after["co2"] - mean) / std)

widening = np.sqrt(np.mean(np.square(z)))
print(f"{np.mean(np.abs(z) < 2):.0%} inside the band; z has a root mean square of {widening:.2f}")

# %% [markdown]
# The errors are larger than the model expects, so we shall widen its band by that factor. Our
# choices are now all made, and we can look at the ten years of the test set.


# %%
def judge(model, inputs, actual, widen=1):
    """The root-mean-square error, and the share of the actual values that fall inside the band."""
    mean, std = model.predict(inputs, return_std=True)
    return {
        "error": np.sqrt(np.mean((mean - actual) ** 2)),
        "share inside the band": np.mean(np.abs(mean - actual) < 2 * widen * std),
    }


straight = BayesianLinearRegression().fit(past[["year"]], past["co2"])
scores = {
    name: judge(model, future[["year"]], future["co2"])
    for name, model in {"a straight line": straight, **forecasters}.items()
}
scores["four terms, widened"] = judge(best, future[["year"]], future["co2"], widening)

mean, std = best.predict(future[["year"]], return_std=True)
print(f"forecast for December 2001: {mean[-1]:.1f} ± {2 * widening * std[-1]:.1f} ppm")
print(f"measured in December 2001:  {future['co2'].iloc[-1]:.1f} ppm")
pd.DataFrame(scores).T.round(2)

# %%
# Picture: The forecast follows the rise and the cycle to 2001, and most errors lie inside its band.
years = np.linspace(1988, 2002, 500)[:, None]
fig, (top, bottom) = plt.subplots(2, 1, figsize=(9, 5.5), sharex=True, height_ratios=[5, 2])
mean, std = best.predict(years, return_std=True)
draw_band(top, years, mean, widening * std)
top.plot(past["year"], past["co2"], ".", color="black", markersize=4, label="training")
top.plot(future["year"], future["co2"], "x", color=COLORS[3], markersize=4, label="test")
top.set(ylabel="CO₂ (ppm)", xlim=(1988, 2002), ylim=(347, 379))
top.legend(loc="upper left")

mean, std = best.predict(future[["year"]], return_std=True)
draw_band(bottom, future["year"], 0 * mean, widening * std)
bottom.plot(future["year"], 2 * std, ":", color=COLORS[0], label="before widening")
bottom.plot(future["year"], -2 * std, ":", color=COLORS[0])
bottom.legend(handles=bottom.lines[1:2], loc="upper left")
bottom.plot(future["year"], future["co2"] - mean, "x", color=COLORS[3], markersize=4)
bottom.set(xlabel="year", ylabel="actual − forecast\n(ppm)")
plt.show()

# %% [markdown]
# The forecast keeps both the rise and the cycle for ten years, with a typical error of a little
# over 1 ppm. Of the two processes, the one with the better marginal likelihood also forecasts
# better, and both are far ahead of the straight line.
#
# Both pictures shade the widened band, and the lower one shows the errors alone. The model's own
# band, which is dotted, was too narrow, as the backtest warned. The widened band comes close to
# holding 95% of the months, although it misses some around 1993, when the rise slowed. Neighbouring
# months have similar errors, so ten years are only a rough test of a band.
#
# ## Beyond the lecture: with few rows, doubt the kernel too
#
# We have picked the likeliest hyper-parameters and then treated them as known. That is the same
# shortcut that ridge takes with the weights, and it has the same weakness. With several features,
# each can have its own length scale. If there are few rows, some choice of those lengths passes
# through every point, and the model wrongly concludes that there is hardly any noise.
#
# When you give it no kernel, `GaussianProcess` uses a squared exponential with one length for each
# feature, and takes two precautions.
#
# 1. It puts a prior on the hyper-parameters. This says that there is probably some noise, and that
#    the features probably matter about equally. Clear evidence in the data overrules it.
# 2. It works out how far the prediction would move under other plausible hyper-parameters, and adds
#    that to the variance.
#
# Let us compare this default with the likeliest kernel, which takes neither precaution. We fit each
# to just 30 rows of the concrete data, and count how many of the other rows fall inside the band.
# We repeat this for 20 random choices of the 30.

# %%
concrete = load_concrete().drop_duplicates()
recipes = concrete.drop(columns="compressive_strength").to_numpy()
strengths = concrete["compressive_strength"].to_numpy()
rng = np.random.default_rng(0)

coverage = {"likeliest kernel": [], "default": []}
for _ in range(20):
    few, rest = np.split(rng.permutation(len(strengths)), [30])  # 30 row numbers, and the others.
    kernels = {"likeliest kernel": SquaredExponential(recipes[few].std(axis=0)), "default": None}
    for name, kernel in kernels.items():
        model = GaussianProcess(kernel).fit(recipes[few], strengths[few])
        coverage[name].append(judge(model, recipes[rest], strengths[rest])["share inside the band"])

for name, shares in coverage.items():
    print(f"{name:>16}: on average {np.mean(shares):.0%} inside the band")

# %%
# Picture: The default's bands hold nearly 95% of new rows, and the likeliest kernel's far fewer.
fig, ax = plt.subplots(figsize=(7.5, 2.2))
for name, shares in coverage.items():
    ax.plot(100 * np.array(shares), [name] * len(shares), "o", alpha=0.5)
ax.axvline(95, color="black", linestyle=":", label="the promised 95%")
ax.set(xlabel="new rows inside the band (%)", ylim=(-0.6, 1.6))
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# Each dot is one choice of 30 rows. The likeliest kernel promises 95% and usually delivers much
# less. The default stays much closer to the promise.
#
# ## On your own data
#
# Start with no kernel, and the model finds its own scales, whatever the units of your columns.
# Compare it with a linear model on rows that you hold out, and check the band as well as the error.
#
# The matrix $B$ has $N^2$ entries, and solving with it takes time in proportion to $N^3$. So
# `GaussianProcess` accepts at most 10,000 rows. Beyond that, use `BayesianLinearRegression` on
# basis functions.

# %%
frame = load_concrete().query("age == 28").drop(columns="age")  # Put your own table here,
target = "compressive_strength"  # and the name of the column to predict.

shuffled = frame.drop_duplicates().sample(frac=1, random_state=0)
inputs, outputs = shuffled.drop(columns=target), shuffled[target]
cut = len(shuffled) * 3 // 4  # Train on three quarters of the rows.

results = {}
for name, model in {"linear": BayesianLinearRegression(), "process": GaussianProcess()}.items():
    model.fit(inputs[:cut], outputs[:cut])
    results[name] = judge(model, inputs[cut:], outputs[cut:])
pd.DataFrame(results).T.round(2)

# %% [markdown]
# ## Summary
#
# - The predictive distribution averages over all the weights, so it gives an error bar as well as
#   a prediction.
# - With a Gaussian prior and Gaussian noise, the old and new targets are jointly Gaussian, and to
#   predict is to condition.
# - The features matter only through the kernel, which is the covariance of the curve's heights at
#   two inputs. A Gaussian process starts from the kernel.
# - Kernels describe smooth, repeating or straight curves, and can be added and multiplied.
# - The marginal likelihood chooses a kernel's hyper-parameters by balancing fit and simplicity.
# - A band assumes that the kernel is right, so check it on data that the model has not seen.
#
# ## Check yourself
#
# **1.** A Gaussian process has mean 0 and a squared-exponential kernel. What does it predict for an
# input that is very far from all the data?
#
# <details><summary>Answer</summary>
#
# Every entry of $C$ is almost 0 there, so conditioning changes nothing. The mean is 0 and the
# variance is $\sigma_f^2 + \sigma^2$, as in the prior. This kernel does not carry a trend onwards
# for much more than its length scale, which is why our trend needed a length of decades.
#
# </details>
#
# **2.** You keep the inputs and the hyper-parameters, and double every observed target. What
# happens to the predicted mean, and to the width of the band?
#
# <details><summary>Answer</summary>
#
# The mean, $C B^{-1} y$, doubles. The width does not change, because $A - C B^{-1} C^\top$ does not
# contain $y$. The targets affect the width only if you fit the hyper-parameters again.
#
# </details>
#
# **3.** You measure the same input a million times. Does the band there shrink to nothing?
#
# <details><summary>Answer</summary>
#
# No. You come to know the height of the curve almost exactly, but the next observation still has
# noise of its own. The predictive variance falls towards $\sigma^2$ and no further.
#
# </details>
#
# **4.** A shop's sales have a weekly pattern, and the difference between its busy and quiet days
# grows steadily as the shop grows. Would you choose Lin + Per or Lin × Per?
#
# <details><summary>Answer</summary>
#
# You need Lin × Per, with a period of seven days, because the product makes the swings grow. The
# sum describes a pattern of constant size on top of a rising line. If the average sales also rise,
# you can use both ideas, as Lin + Lin × Per.
#
# </details>
#
# **5.** In the function `posterior`, why does the noise appear on the diagonal of `B` and nowhere
# else in it? What would the mean do at the observed inputs if the noise were 0?
#
# <details><summary>Answer</summary>
#
# Each observation has its own independent noise, which adds to its variance but not to its
# covariance with any other. With no noise, and $X^* = X$, the blocks $C$ and $B$ are equal. The
# mean is then $B B^{-1} y = y$, so the curve passes exactly through every point.
#
# </details>
#
# ## Further reading
#
# - Carl Rasmussen and Christopher Williams, *Gaussian Processes for Machine Learning* (2006), is
#   the standard book. Chapter 2 goes from weights to kernels as we did, and chapter 5 gives the
#   slope of the marginal likelihood and studies the Mauna Loa record.
# - David Duvenaud, *Automatic Model Construction with Gaussian Processes* (doctoral thesis, 2014),
#   is the source of the lecture's pictures, and shows many more ways to combine kernels.
# - Christopher Bishop, *Pattern Recognition and Machine Learning* (2006), derives Bayesian linear
#   regression in section 3.3 and Gaussian processes in section 6.4.
#
# ## Next
#
# In the [exercises](exercises/ex21_gaussian_processes.ipynb) you write all three kernels and both
# ways of predicting. The next chapter returns to data without targets, and compares
# [four families of clustering](22_clustering_families.ipynb).
