# %% [markdown]
# # Gaussians
#
# You are told that someone is 185 cm tall. What would you guess that they weigh, and how far off
# might your guess be? Tall people tend to be heavier, so the height must tell you something. In
# this chapter we describe height and weight together with one bell-shaped distribution, and then
# get both the guess and its uncertainty from a single formula.
#
# **Before you start.** You need the mean, the variance and conditional probability, from the
# chapter on [probability](15_probability.ipynb). You should be able to multiply a small matrix by
# a vector. We explain the other matrix operations as they come. The [glossary](glossary.ipynb)
# explains the terms.
#
# **By the end** you can
#
# - say why bell curves are so common;
# - look at a covariance matrix and sketch the cloud of points that it describes;
# - work out how a Gaussian changes when you learn the value of one of its variables;
# - fit a Gaussian to a table of data, and use it to fill in a missing value.

# %%
import matplotlib.pyplot as plt
import numpy as np

from tfml.datasets import load_bodies
from tfml.exercises import show_source
from tfml.plots import COLORS, GREY, slider, use_style
from tfml.plots.probability import draw_ellipses
from tfml.probability import (
    MultivariateNormal,
    condition_gaussian,
    covariance,
    mvn_logpdf,
    mvn_sample,
)

use_style()
np.set_printoptions(precision=3, suppress=True)

# %% [markdown]
# ## The Gaussian in one dimension
#
# The **Gaussian distribution**, also called the **normal distribution**, is the familiar bell
# curve. Two numbers describe it. The mean $\mu$ ("mu") says where the peak is, and the standard
# deviation $\sigma$ ("sigma") says how wide the bell is. The square $\sigma^2$ is the variance. We
# write $x \sim \mathcal{N}(\mu, \sigma^2)$ to say that $x$ is drawn from this distribution. The
# height of the curve at $x$ is
#
# $$
# p(x) = \frac{1}{\sqrt{2\pi\sigma^2}} \exp\Big(-\frac12\, \frac{(x - \mu)^2}{\sigma^2}\Big).
# $$
#
# Read it from the inside. The fraction $(x - \mu)^2 / \sigma^2$ is the squared distance from the
# mean, counted in standard deviations. The exponential, $\exp(t) = e^t$, gives 1 when that distance
# is 0 and falls quickly as it grows. The factor in front makes the area under the curve equal 1.
#
# The height $p(x)$ is a **density**, which is a probability per unit of $x$. The probability that
# $x$ falls in some range is the area under the curve over that range.
#
# Our data is the measurements of 507 adults. Let us see how well a bell curve fits their heights.

# %%
bodies = load_bodies()
heights = bodies["height_cm"].to_numpy()
print(f"{len(heights)} adults: mean {heights.mean():.1f} cm, deviation {heights.std():.1f} cm")

# Each person's distance from the mean, counted in standard deviations.
distances = np.abs(heights - heights.mean()) / heights.std()
print(f"within one deviation:  {np.mean(distances < 1):.0%}")
print(f"within two deviations: {np.mean(distances < 2):.0%}")

# %%
# Picture: A histogram of the heights, under a bell curve with the same mean and deviation.
fig, ax = plt.subplots(figsize=(6.5, 2.9))
ax.hist(heights, bins=np.arange(145, 205, 5), density=True, color=COLORS[5], label="507 adults")
ticks = np.linspace(140, 203, 200)
bell = MultivariateNormal.fit(heights[:, None])
ax.plot(ticks, bell.pdf(ticks[:, None]), color="black", label="Gaussian")
ax.set(xlabel="height (cm)", ylabel="density (per cm)")
ax.legend()
plt.show()

# %% [markdown]
# The fit is reasonable, though the histogram has a flatter top because it mixes women and men.
# An exact Gaussian has about 68% of its probability within one standard deviation of the mean, and
# about 95% within two. The heights come fairly close to both figures. Remember the second, because
# it is the reason that we often give a prediction as "the mean, plus or minus two deviations".
#
# ## The central limit theorem
#
# Why should heights follow a bell curve? A height is the sum of many small influences, and sums of
# many small, independent things tend to be Gaussian, whatever the things themselves are like.
#
# You can see this begin with dice. One die gives each number from 1 to 6 equally often, so its
# distribution is flat. With two dice, only one of the 36 outcomes has a mean of 1, but six of them
# have a mean of 3.5. High and low throws cancel, and a peak forms in the middle.
#
# The **central limit theorem** says where this leads. Let $X_1, \dots, X_N$ be $N$ independent
# draws from any one distribution that has mean $\mu$ and a finite variance $\sigma^2 > 0$. As $N$
# grows, the distribution of their mean $\bar X$ comes ever closer to a Gaussian:
#
# $$
# \bar X = \frac1N \sum_{n=1}^N X_n
# \quad \text{is roughly} \quad \mathcal{N}\big(\mu,\ \sigma^2 / N\big).
# $$
#
# To test it, we draw numbers that are spread evenly between 0 and 1. They have $\mu = 1/2$ and
# $\sigma^2 = 1/12$, so the mean of ten of them should have a variance of $1/120 = 0.0083$.

# %%
rng = np.random.default_rng(0)
# Each row holds N draws. mean(axis=1) averages along the rows, which leaves 50,000 means.
means_of = {N: rng.random((50_000, N)).mean(axis=1) for N in (1, 2, 10)}

for N, means in means_of.items():
    print(f"N = {N:>2}: the means have variance {means.var():.4f}, in theory {1 / 12 / N:.4f}")

# %%
# Picture: Histograms of the mean of 1, 2 and 10 draws are flat, triangular and bell-shaped.
ticks = np.linspace(0, 1, 200)
fig, axes = plt.subplots(1, 3, figsize=(9, 2.6), sharey=True)
for ax, (N, means) in zip(axes, means_of.items(), strict=True):
    ax.hist(means, bins=40, range=(0, 1), density=True, color=COLORS[5], label="means")
    bell = MultivariateNormal([0.5], [[1 / 12 / N]])
    ax.plot(ticks, bell.pdf(ticks[:, None]), color="black", label="Gaussian")
    ax.set(title=f"N = {N}", xlabel="mean of N draws")
axes[0].set_ylabel("density")
axes[0].legend()
plt.show()

# %% [markdown]
# A single draw looks nothing like a bell, but the mean of only ten is hard to tell from one. The
# bell also narrows as $N$ grows, which is why an average is more reliable than one measurement.
# Notice that the density rises well above 1. That is allowed, because only the area must be 1.
#
# ## The density in $D$ dimensions
#
# Now let each example be a vector of $D$ numbers, $x = (x_1, \dots, x_D)$. For height and weight,
# $D = 2$. The mean $\mu$ becomes a vector too, with one mean for each variable.
#
# One variance for each variable is not enough, because we must also say how the variables move
# together. The **covariance** of variables $d$ and $e$ is the average product of their gaps from
# their means. With $\mathbb{E}$ for "the average of",
#
# $$
# \Sigma_{de} = \mathrm{Cov}[x_d, x_e] = \mathbb{E}\big[(x_d - \mu_d)(x_e - \mu_e)\big].
# $$
#
# If tall people tend to be heavy and short people light, the two gaps usually have the same sign,
# and the covariance is positive. If one variable tends to be high when the other is low, it is
# negative. The **covariance matrix** $\Sigma$ (a capital sigma, which here is not a sum) is the
# $D \times D$ table of all these numbers. Its diagonal holds each variable's covariance with
# itself, which is its variance.
#
# The **multivariate Gaussian** $\mathcal{N}(\mu, \Sigma)$ has the density
#
# $$
# p(x; \mu, \Sigma) = \frac{1}{\sqrt{(2\pi)^D |\Sigma|}}
# \exp\Big(-\tfrac12 (x - \mu)^\top \Sigma^{-1} (x - \mu)\Big).
# $$
#
# The semicolon only separates the point $x$ from the parameters. The formula is the bell curve
# again, with each part replaced by its matrix version.
#
# - $x - \mu$ is the gap from the mean, written as a column. The sign $\top$ means **transpose**:
#   it exchanges rows and columns, so here it turns the column into a row.
# - $\Sigma^{-1}$ is the **inverse** of $\Sigma$, the matrix that undoes multiplying by $\Sigma$. It
#   takes the place of dividing by $\sigma^2$.
# - $(x - \mu)^\top \Sigma^{-1} (x - \mu)$ is one number, the squared distance from the mean in
#   standard deviations. Its square root is called the **Mahalanobis distance**.
# - $|\Sigma|$ is the **determinant** of $\Sigma$, one number that grows with the room that the
#   cloud of points takes up. It takes the place of $\sigma^2$ in the factor in front.
#
# > **In the notes** the minus signs in the exponent may be lost, depending on your copy.
#
# ### A density by hand
#
# Take the mean $\mu = (0, 0)$, two variances of 1 and a covariance of 0.5. The determinant of a
# $2 \times 2$ matrix is the product of its diagonal less the product of the other two entries,
# which is $1 - 0.25 = 0.75$. To invert it, swap the two diagonal entries, change the sign of the
# other two, and divide by the determinant:
#
# $$
# \Sigma = \begin{bmatrix} 1 & 0.5 \\ 0.5 & 1 \end{bmatrix} \qquad
# \Sigma^{-1} = \frac{1}{0.75} \begin{bmatrix} 1 & -0.5 \\ -0.5 & 1 \end{bmatrix}
# $$
#
# What is the density at $x = (1, -1)$?
#
# 1. Multiply the gap by the inverse: $\Sigma^{-1} (x - \mu) = (1.5, -1.5) / 0.75 = (2, -2)$.
# 2. Multiply by the gap again: the squared distance is $1 \cdot 2 + (-1) \cdot (-2) = 4$.
# 3. The factor in front is $1 / (2\pi \sqrt{0.75}) = 0.184$.
# 4. So the density is $0.184 \cdot e^{-4/2} = 0.025$.
#
# The cell repeats these steps, and also tries the point $(1, 1)$. In NumPy, `@` multiplies
# matrices and vectors.

# %%
mu = np.array([0.0, 0.0])
Sigma = np.array([[1.0, 0.5], [0.5, 1.0]])
two_points = np.array([[1.0, -1.0], [1.0, 1.0]])

in_front = 1 / np.sqrt((2 * np.pi) ** 2 * np.linalg.det(Sigma))
for point in two_points:
    gap = point - mu
    squared_distance = gap @ np.linalg.inv(Sigma) @ gap
    density = in_front * np.exp(-squared_distance / 2)
    print(f"x = {point}: squared distance {squared_distance:.2f}, density {density:.3f}")

# %% [markdown]
# A ruler would put both points equally far from the mean, yet the second has nearly four times the
# density. The positive covariance says that the variables tend to rise together. The point $(1, 1)$
# goes along with that tendency, and $(1, -1)$ goes against it.
#
# Here is tfml's function. Its name stands for "multivariate normal, logarithm of the probability
# density function". It returns the logarithm because, with many variables, the density itself can
# be too small for the computer to tell from zero.

# %%
show_source(mvn_logpdf)

# %% [markdown]
# Start with the last line. A logarithm turns the formula's product into a sum, with one term for
# the squared distance, one for the determinant and one for $(2\pi)^D$.
#
# The first line finds the gaps. `X` has one point in each of its $N$ rows, and NumPy subtracts the
# single vector `mu` from every row, which is called **broadcasting**. The `if` is a shortcut for
# variables with no covariance. The `else` is the general case. It uses the **Cholesky factor** $L$,
# a kind of square root of a matrix, for which $LL^\top = \Sigma$. Just as $\sigma$ is the square
# root of a variance, $L$ plays the part of the standard deviation. So `z` is "the gap divided by
# the standard deviation", and the sum of its squares is the squared distance.

# %%
print(np.exp(mvn_logpdf(two_points, mu, Sigma)))  # np.exp undoes the logarithm.

# %% [markdown]
# ## Which matrix is which?
#
# In two dimensions, the points that have the same density lie on an ellipse around the mean. So we
# can draw a Gaussian as a few ellipses, like the contour lines of a hill on a map.
#
# The lecture sets a puzzle. Each picture below shows points drawn from one of these four matrices,
# with ellipses at Mahalanobis distances of 1 and 2. Match them before you open the answer.
#
# $$
# \Sigma_1 = \begin{bmatrix} 1 & 0 \\ 0 & 1 \end{bmatrix} \quad
# \Sigma_2 = \begin{bmatrix} 2 & 0 \\ 0 & 0.5 \end{bmatrix} \quad
# \Sigma_3 = \begin{bmatrix} 1 & 0.5 \\ 0.5 & 1 \end{bmatrix} \quad
# \Sigma_4 = \begin{bmatrix} 1 & -0.5 \\ -0.5 & 1 \end{bmatrix}
# $$

# %%
# Picture: Four clouds of points: (a) slopes down, (b) is wide, (c) is round and (d) slopes up.
shuffled = [[1, -0.5], [-0.5, 1]], [[2, 0], [0, 0.5]], [[1, 0], [0, 1]], [[1, 0.5], [0.5, 1]]
fig, axes = plt.subplots(1, 4, figsize=(9.5, 2.7))
for ax, name, matrix in zip(axes, "abcd", shuffled, strict=True):
    gaussian = MultivariateNormal([0, 0], matrix)
    ax.scatter(*gaussian.sample(300, random_state=0).T, s=5, alpha=0.5)
    draw_ellipses(ax, gaussian)
    ax.set(xlim=(-4, 4), ylim=(-4, 4), aspect="equal", xlabel="$x_1$", ylabel="$x_2$")
    ax.set_title(f"({name})")
plt.show()

# %% [markdown]
# <details><summary>Answer</summary>
#
# Picture (c) is $\Sigma_1$, because equal variances and no covariance give a circle. Picture (b) is
# $\Sigma_2$, because $x_1$ has the larger variance and so the cloud is wider than it is tall.
# Picture (d) is $\Sigma_3$, because a positive covariance tilts the cloud upwards. Picture (a) is
# $\Sigma_4$, because a negative covariance tilts it downwards.
#
# </details>
#
# The size of a covariance depends on the variables' units. Dividing it by both standard deviations
# gives the **correlation**, which has no units and always lies between −1 and 1. Use the sliders to
# build a matrix of your own, and watch what happens as the correlation approaches 1.


# %%
# Picture: A cloud of points and its ellipses, with sliders for the variances and the correlation.
def shaped(variance_1, variance_2, correlation):
    off_diagonal = correlation * np.sqrt(variance_1 * variance_2)
    matrix = np.array([[variance_1, off_diagonal], [off_diagonal, variance_2]])
    gaussian = MultivariateNormal([0, 0], matrix)
    fig, ax = plt.subplots(figsize=(3.6, 3.3))
    ax.scatter(*gaussian.sample(300, random_state=0).T, s=5, alpha=0.5)
    draw_ellipses(ax, gaussian)
    ax.set(xlim=(-4, 4), ylim=(-4, 4), aspect="equal", xlabel="$x_1$", ylabel="$x_2$")
    ax.set_title(f"Σ = {matrix.round(2).tolist()}")
    return fig


variances, correlations = [0.25, 0.5, 1, 2, 3], [-1, -0.9, -0.5, 0, 0.5, 0.9, 1]
slider(
    shaped, variance_1=(variances, 2), variance_2=(variances, 1), correlation=(correlations, 0.9)
)

# %% [markdown]
# At a correlation of 1 or −1 the ellipse collapses to a line, and either variable tells you the
# other exactly. If you have read about [principal component analysis](09_pca.ipynb), you have met
# these ellipses already: their long and short axes are the principal components.
#
# ## Marginals and conditionals
#
# Split the variables into two groups, $x$ and $y$. Think of $x$ as the weight that we want to guess
# and $y$ as the height that we may be told. Take care: in chapters 15 and 18 we saw $x$ and wanted
# $y$. Here we follow the lecture's slide, on which it is $y$ that we see.
#
# To say that they are **jointly Gaussian** is to say that, stacked into one vector, they follow one
# multivariate Gaussian:
#
# $$
# \begin{bmatrix} x \\ y \end{bmatrix} \sim \mathcal{N}\left(\begin{bmatrix} a \\ b \end{bmatrix},
# \begin{bmatrix} A & C \\ C^\top & B \end{bmatrix}\right)
# $$
#
# We have only cut $\mu$ and $\Sigma$ into blocks and named the blocks. When each group has just one
# variable, each block is a single number.
#
# | Block | What it holds |
# | --- | --- |
# | $a$ and $b$ | the mean of $x$, and the mean of $y$ |
# | $A$ | the variances and covariances within $x$ |
# | $B$ | the variances and covariances within $y$ |
# | $C$ | the covariances between $x$ and $y$, which link the two groups |
#
# We can ask two questions about $x$, and the answer to each is another Gaussian.
#
# **What is $x$ like if we ignore $y$?** This is the **marginal distribution**, and it needs no
# arithmetic. We read off the blocks: $x \sim \mathcal{N}(a, A)$, and likewise
# $y \sim \mathcal{N}(b, B)$.
#
# **What is $x$ like once we have seen $y$?** This is the **conditional distribution**, written
# $x \mid y$ and read "$x$ given $y$". Finding it is called **conditioning** on $y$.
#
# $$
# x \mid y \sim \mathcal{N}\big(\underbrace{a + C B^{-1} (y - b)}_{\text{new mean}},\ \
# \underbrace{A - C B^{-1} C^\top}_{\text{new covariance}}\big)
# $$
#
# The new mean starts from the old guess, $a$, and corrects it. The gap $y - b$ says how far $y$ was
# from what we expected. We call it the surprise, in the everyday sense and not as the $-\log p$ of
# chapter 17. The factor $C B^{-1}$ says how far to move $x$ for each unit of surprise. The new
# covariance starts from the old uncertainty, $A$, and subtracts the part that $y$ explains. To
# condition the other way round, exchange the roles:
#
# $$
# y \mid x \sim \mathcal{N}\big(b + C^\top A^{-1} (x - a),\ \ B - C^\top A^{-1} C\big)
# $$
#
# ### A conditional by hand
#
# Use the same Gaussian as before, so that $a = b = 0$, $A = B = 1$ and $C = 0.5$. We observe
# $y = 2$. The inverse of a single number $B$ is just $1 / B$, so
#
# - the new mean is $0 + (0.5 / 1) \cdot (2 - 0) = 1$, and
# - the new variance is $1 - 0.5 \cdot 0.5 / 1 = 0.75$.
#
# The picture shows what we have done. The marginal is the whole cloud, seen from below. The
# conditional is only the slice of it where $y = 2$.

# %%
# Picture: A line at y = 2 cuts a cloud of points, and gives a narrower bell centred on x = 1.
fig, (top, bottom) = plt.subplots(2, 1, figsize=(5.6, 5), sharex=True, height_ratios=[3, 2])
joint = MultivariateNormal(mu, Sigma)
top.scatter(*joint.sample(1500, random_state=0).T, s=4, alpha=0.3)
draw_ellipses(top, joint)
top.axhline(2, color=COLORS[2], linewidth=2)
top.text(-3.9, 2.2, "we observe y = 2", color=COLORS[2])
top.set(ylabel="y", xlim=(-4, 4), ylim=(-3.5, 3.5))
ticks = np.linspace(-4, 4, 200)[:, None]
bottom.plot(ticks, joint.marginal([0]).pdf(ticks), "--", label="marginal: ignore y")
bottom.plot(ticks, joint.condition({1: 2}).pdf(ticks), color=COLORS[2], label="conditional: y = 2")
bottom.set(xlabel="x", ylabel="density", ylim=(0, 0.6))
bottom.legend(loc="upper left")
plt.show()

# %% [markdown]
# We can check the answer without any formula. We draw a million points, keep those whose $y$
# happens to be close to 2, and look at their $x$.

# %%
points = mvn_sample(mu, Sigma, 1_000_000, random_state=0)  # Column 0 is x, and column 1 is y.
in_slice = np.abs(points[:, 1] - 2) < 0.05  # True for the rows that we keep.
kept = points[in_slice, 0]
print(f"{len(kept):,} points in the slice: mean {kept.mean():.2f}, variance {kept.var():.2f}")

# %% [markdown]
# The slice agrees with our 1 and 0.75, apart from a little chance variation. Now here is the
# formula as tfml runs it.

# %%
show_source(condition_gaussian)

# %% [markdown]
# The function never forms $B^{-1}$, because inverting a large matrix magnifies rounding errors. It
# takes the Cholesky factor $L$ of $B$, and "divides" both $C^\top$ and the surprise $y - b$ by it,
# which is what `solve_triangular` does. Each product then contains two divisions by $L$, and those
# make one division by $B$. So `V.T @ surprise` is $C B^{-1} (y - b)$, and `V.T @ V` is
# $C B^{-1} C^\top$. You can skip the lines with `np.maximum`, which stop rounding from making a
# variance negative. The blocks must be arrays, even when they hold one number.

# %%
new_mean, new_covariance = condition_gaussian(a=[0], b=[0], A=[[1]], B=[[1]], C=[[0.5]], y=[2])
print("mean:", new_mean, " covariance:", new_covariance)

# %% [markdown]
# ## Estimates from data
#
# So far $\mu$ and $\Sigma$ were given to us. In practice we have only $N$ examples,
# $x_1, \dots, x_N$, where the subscript now numbers the examples. The mean and the covariance are
# both defined as averages, so we estimate them by averaging over the examples. These are the
# **empirical estimates**, and a hat marks them as estimates:
#
# $$
# \hat\mu = \frac1N \sum_{n=1}^N x_n \qquad\qquad
# \hat\Sigma_{de} = \frac1N \sum_{n=1}^N (x_{nd} - \hat\mu_d)(x_{ne} - \hat\mu_e)
# $$
#
# Here $x_{nd}$ is variable $d$ of example $n$. Let us work them out for three people, whose mean
# height is 170 cm and whose mean weight is 70 kg.
#
# | Height | Weight | Height gap | Weight gap | Height gap² | Weight gap² | Product of the gaps |
# | --- | --- | --- | --- | --- | --- | --- |
# | 160 | 60 | −10 | −10 | 100 | 100 | 100 |
# | 170 | 65 | 0 | −5 | 0 | 25 | 0 |
# | 180 | 85 | 10 | 15 | 100 | 225 | 150 |
# | **Sum** | | 0 | 0 | 200 | 350 | 250 |
#
# Dividing the last three sums by $N = 3$ gives a variance of 66.7 for height, a variance of 116.7
# for weight, and a covariance of 83.3.
#
# One matrix product does all of this. Put the gaps in an $N \times D$ matrix $\tilde X$, called the
# **centred** data. Entry $(d, e)$ of $\tilde X^\top \tilde X$ multiplies column $d$ by column $e$
# and adds up the products, exactly as our table did. So
#
# $$
# \hat\Sigma = \frac1N \tilde X^\top \tilde X.
# $$

# %%
show_source(covariance)

# %% [markdown]
# The call `np.mean(X, axis=0)` averages down each column, `centered` is $\tilde X$, and `.T` is the
# transpose. It gives the numbers that we found by hand.

# %%
three_people = np.array([[160, 60], [170, 65], [180, 85]])
print(covariance(three_people))

# %% [markdown]
# Now we do the same for all 507 adults.

# %%
X = bodies[["height_cm", "weight_kg"]].to_numpy()
mu_hat, Sigma_hat = X.mean(axis=0), covariance(X)
print("mean:", mu_hat)
print("covariance matrix:", Sigma_hat, sep="\n")

# %% [markdown]
# ### These are also the maximum-likelihood estimates
#
# There is a second way to choose $\mu$ and $\Sigma$. We can assume that the data is Gaussian, and
# look for the Gaussian under which our examples are most probable. The score of a Gaussian is its
# **log-likelihood**, the sum of the log densities of the examples, $\sum_n \log p(x_n)$. The
# parameters with the highest score are the **maximum-likelihood estimates**.
#
# For a Gaussian, the two ways give the same answer. So any change to our estimates should lower the
# log-likelihood, and we can try a few.

# %%
guesses = {
    "the estimates": (mu_hat, Sigma_hat),
    "divided by N - 1": (mu_hat, np.cov(X.T)),
    "mean 1 cm higher": (mu_hat + np.array([1, 0]), Sigma_hat),
    "no covariance": (mu_hat, Sigma_hat * np.eye(2)),  # This keeps only the diagonal.
}
for name, (mean, matrix) in guesses.items():
    print(f"{name:>17}: log-likelihood {mvn_logpdf(X, mean, matrix).sum():.3f}")

# %% [markdown]
# The scores are negative, so the best is the one nearest to zero, and it belongs to the estimates.
# NumPy's own `np.cov` divides by $N - 1$, which corrects a slight tendency of small samples to
# understate the spread. With 507 people that hardly matters. Leaving out the covariance costs far
# more, because height and weight really are related.
#
# ## From a height to a weight
#
# We can now answer the opening question. Weight is the unknown $x$ and height is the observed $y$.
# Our table has the height first, so $A$ is the bottom right entry of the matrix above, and $B$ is
# the top left. We read off $a = 69.1$, $b = 171.1$, $A = 177.8$, $B = 88.3$ and $C = 89.9$.
#
# - The factor $C / B$ is 1.02, so each extra centimetre adds about one kilogram to our guess.
# - A height of 185 cm is a surprise of 13.9 cm, so the mean is about $69 + 14 = 83$ kg.
# - The variance falls from 177.8 to $177.8 - 89.9^2 / 88.3 = 86.3$. Taking square roots, the
#   standard deviation falls from 13.3 kg to 9.3 kg.
#
# The class `MultivariateNormal` does the fitting and the cutting into blocks for us, and lets us
# refer to the variables by name.

# %%
people = MultivariateNormal.fit(bodies[["height_cm", "weight_kg"]])
answers = {
    "knowing nothing": people.marginal(["weight_kg"]),
    "given 185 cm": people.condition({"height_cm": 185}),
}
for name, weight in answers.items():
    print(f"{name:>15}: mean {weight.mu[0]:.1f} kg, deviation {np.sqrt(weight.Sigma[0, 0]):.1f} kg")


# %%
# Picture: Weight against height, with a slice at one height and the bell curve along that slice.
def given_height(height):
    weight = people.condition({"height_cm": height})
    ticks = np.linspace(35, 120, 200)[:, None]
    fig, (left, right) = plt.subplots(1, 2, figsize=(8.5, 3.5), sharey=True, width_ratios=[3, 2])
    left.scatter(*X.T, s=6, alpha=0.4)
    draw_ellipses(left, people)
    left.axvline(height, color=COLORS[2])
    slope = Sigma_hat[0, 1] / Sigma_hat[0, 0]
    left.axline(mu_hat, slope=slope, color=GREY, linestyle=":", label="conditional mean")
    left.set(xlabel="height (cm)", ylabel="weight (kg)")
    left.legend(loc="upper left")
    right.plot(people.marginal(["weight_kg"]).pdf(ticks), ticks, "--", label="marginal")
    right.plot(weight.pdf(ticks), ticks, color=COLORS[2], label=f"given {height} cm")
    right.set(xlabel="density", title=f"{weight.mu[0]:.1f} ± {np.sqrt(weight.Sigma[0, 0]):.1f} kg")
    right.legend(loc="upper right")
    return fig


slider(given_height, height=(range(150, 200, 5), 185))

# %% [markdown]
# The bell curves on the right lie on their sides, so that they share the weight axis with the
# points. Move the slider, and notice three things.
#
# 1. The conditional is narrower than the marginal, and its width never changes. The observed value
#    does not appear in the formula for the new covariance.
# 2. Its mean moves along the dotted straight line. We shall find the same kind of line in the
#    chapter on [regression](20_regression.ipynb), by a different argument.
# 3. The real weights stray further above the line than below it. A Gaussian is symmetric and cannot
#    describe that, so it is a useful approximation to this data rather than the whole truth.
#
# ## Beyond the lecture: drawing samples
#
# How did we draw all those clouds of points? A computer can easily draw **standard normal**
# numbers, which are independent and have mean 0 and variance 1. In one dimension, we take such a
# number $z$, stretch it and shift it, to get $x = \mu + \sigma z$. For a mean of 170 and a
# deviation of 10, the draw $z = 1.5$ becomes 185.
#
# In $D$ dimensions, $z$ is a vector of such numbers, and many of those vectors form a round cloud.
# Any matrix $L$ with $LL^\top = \Sigma$ stretches and tilts that cloud into the right shape:
#
# $$
# x = \mu + Lz
# $$

# %%
show_source(mvn_sample)

# %% [markdown]
# The code keeps each $z$ in a row, so $Lz$ is written `z @ L.T`. If it works, then people that we
# invent in this way should have nearly the mean and covariance of the real ones.

# %%
invented = mvn_sample(mu_hat, Sigma_hat, 100_000, random_state=0)
print("mean:", invented.mean(axis=0))
print("covariance matrix:", covariance(invented), sep="\n")

# %% [markdown]
# ## On your own data
#
# Fit one Gaussian to all your numeric columns. It can then fill in any of them from any others,
# with no further training. Plot the columns first, because a Gaussian captures only straight-line
# relationships.

# %%
frame = bodies.select_dtypes("number")  # Put your own table here.
model = MultivariateNormal.fit(frame)

for known in {"height_cm": 185}, {"height_cm": 185, "waist_cm": 80}:
    # Condition on what is known, and then ignore every column but the one that we want.
    weight = model.condition(known).marginal(["weight_kg"])
    print(f"{weight.mu[0]:.1f} ± {np.sqrt(weight.Sigma[0, 0]):.1f} kg, given {known}")

# %% [markdown]
# The number after ± is one standard deviation. Learning the waist as well halves it.
#
# ## Summary
#
# - The mean of many independent draws is close to Gaussian, which is why bell curves are common.
# - A multivariate Gaussian is described by a mean vector $\mu$ and a covariance matrix $\Sigma$.
#   The diagonal of $\Sigma$ gives the cloud's width and height, and the other entries tilt it.
# - To ignore some variables, read off the blocks of $\mu$ and $\Sigma$ that belong to the others.
# - To use an observed value, condition on it. The mean moves in proportion to the surprise, and the
#   covariance shrinks by an amount that does not depend on the value.
# - Averages over the data estimate $\mu$ and $\Sigma$, and for a Gaussian they are also the
#   maximum-likelihood estimates.
#
# ## Check yourself
#
# **1.** One measurement has a standard deviation of 6. How many independent measurements must you
# average to bring the standard deviation down to 1?
#
# <details><summary>Answer</summary>
#
# You need 36. The variance of the mean is $\sigma^2 / N = 36 / N$, and that must be 1. Because the
# deviation falls only with the square root of $N$, halving it takes four times the data.
#
# </details>
#
# **2.** Two jointly Gaussian variables have $a = 10$, $b = 0$, $A = 5$, $B = 4$ and $C = -2$. You
# observe $y = 4$. What is the distribution of $x$?
#
# <details><summary>Answer</summary>
#
# The mean is $10 + (-2 / 4) \cdot 4 = 8$, and the variance is $5 - (-2)^2 / 4 = 4$. The negative
# covariance means that a high $y$ lowers the guess. It reduces the variance just as much as a
# positive one would.
#
# </details>
#
# **3.** What does conditioning do when $C = 0$?
#
# <details><summary>Answer</summary>
#
# It does nothing. Both corrections contain $C$, so the conditional equals the marginal,
# $\mathcal{N}(a, A)$. Jointly Gaussian variables with no covariance are independent. That is not
# true of all variables: if $y$ is standard normal and $x = y^2$, their covariance is 0, and yet $y$
# tells you $x$ exactly.
#
# </details>
#
# **4.** Could two variables each have a variance of 1, and a covariance of 2?
#
# <details><summary>Answer</summary>
#
# No. Their correlation would be 2, and the conditional variance would be $1 - 2^2 / 1 = -3$. A
# variance is an average of squares and cannot be negative. So not every symmetric table of numbers
# is a covariance matrix.
#
# </details>
#
# **5.** If we measured height in metres, how would $\hat\Sigma$ change? Would our guess at the
# weight change?
#
# <details><summary>Answer</summary>
#
# Every height gap would be 100 times smaller. So the variance $B$ would be 10,000 times smaller,
# the covariance $C$ would be 100 times smaller, and $A$ would stay as it is. In $C B^{-1} (y - b)$
# and in $C B^{-1} C^\top$ those factors cancel, so neither the guess nor its uncertainty changes.
#
# </details>
#
# ## Further reading
#
# - Joseph Blitzstein and Jessica Hwang, *Introduction to Probability* (second edition, 2019),
#   explains covariance and the central limit theorem gently, with many examples.
# - Marc Deisenroth, Aldo Faisal and Cheng Soon Ong, *Mathematics for Machine Learning* (2020),
#   teaches the matrix algebra from the beginning, and covers the Gaussian in chapter 6.
# - Christopher Bishop, *Pattern Recognition and Machine Learning* (2006), derives the marginal and
#   the conditional step by step in section 2.3.
#
# ## Next
#
# In the [exercises](exercises/ex19_gaussians.ipynb) you write the covariance, the density and the
# conditional yourself. The next chapter is about [regression](20_regression.ipynb). After that, the
# conditioning formula returns as the whole basis of Gaussian processes.
