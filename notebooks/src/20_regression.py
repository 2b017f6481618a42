# %% [markdown]
# # Regression: fitting, overfitting and regularising
#
# To find out how strong a mixture of concrete is, you must cast a sample, wait for weeks and crush
# it. Could we predict the strength from the recipe instead? Predicting a number from other numbers
# is called **regression**. On the way we shall meet a puzzle that runs through all of machine
# learning: a model that fits its examples perfectly often predicts new ones badly.
#
# **Before you start.** You need the bell curve, the transpose and the inverse of a matrix, from the
# chapter on [Gaussians](19_gaussians.ipynb). The section on priors uses Bayes' rule, from the
# chapter on [probability](15_probability.ipynb). The [glossary](glossary.ipynb) explains the terms.
#
# **By the end** you can
#
# - fit a line by least squares, both by hand and in code;
# - fit curves with the same formula;
# - recognise underfitting and overfitting from the errors on old and new examples;
# - reduce overfitting with ridge regression or the LASSO, and say how the two differ;
# - explain why a penalty on the weights is the same thing as a prior belief about them.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline

from tfml.datasets import load_concrete
from tfml.exercises import show_source
from tfml.plots import COLORS, GREY, LIGHT_GREY, MARKERS, slider, use_style
from tfml.plots.diagrams import board, draw_arrow, draw_box
from tfml.regression import (
    BayesianLinearRegression,
    Lasso,
    LinearRegression,
    lasso_fit,
    lasso_path,
    lasso_steps,
    least_squares,
    polynomial_features,
    ridge_fit,
    ridge_path,
    soft_threshold,
)
from tfml.similarity import ZScoreScaler

use_style()
np.set_printoptions(precision=3, suppress=True)

# %% [markdown]
# ## Linear regression
#
# Each example has $D$ inputs $x_1, \dots, x_D$, called **features**, and one output $y$, called the
# **target**. **Linear regression** assumes that the target is a weighted sum of the features, plus
# some random noise:
#
# $$
# y = w_1 x_1 + \dots + w_D x_D + \varepsilon \qquad \varepsilon \sim \mathcal{N}(0, \sigma^2)
# $$
#
# The **weight** $w_d$ says how much $y$ rises when feature $d$ rises by 1 and the others stay the
# same. The noise $\varepsilon$ ("epsilon") stands for all that the features do not explain. We take
# it to be Gaussian, with mean 0 and variance $\sigma^2$.
#
# For $N$ examples, we put the features in a matrix $X$, with one row for each example, and the
# targets in a vector $y$. The product $Xw$ then holds all $N$ weighted sums, and the model is
# $y = Xw + \varepsilon$. To give the model a constant term, called the **intercept**, we add a
# feature that is always 1.
#
# To learn is to choose $w$. The gap between a target and its prediction is a **residual**. The
# method of **least squares** chooses the weights that make the sum of the squared residuals as
# small as possible. We write that sum as $\|Xw - y\|^2$, because the **norm** $\|v\|$ is the length
# of a vector $v$, and so $\|v\|^2$ is the sum of the squares of its entries.
#
# As a function of the weights, this sum is shaped like a bowl. At the bottom of a bowl the slope is
# zero in every direction. The slopes here are $2X^\top (Xw - y)$, and setting them to zero gives
# the **normal equations**, with their solution:
#
# $$
# X^\top X\, w = X^\top y \qquad\Longrightarrow\qquad w = (X^\top X)^{-1} X^\top y
# $$
#
# ### A line by hand
#
# Let us fit the line $y = w_0 + w_1 x$ to the three points $(0, 1)$, $(1, 2)$ and $(2, 6)$. The
# first column of $X$ is the constant 1, and the second is $x$.
#
# $$
# X = \begin{bmatrix} 1 & 0 \\ 1 & 1 \\ 1 & 2 \end{bmatrix} \quad
# y = \begin{bmatrix} 1 \\ 2 \\ 6 \end{bmatrix} \quad
# X^\top X = \begin{bmatrix} 3 & 3 \\ 3 & 5 \end{bmatrix} \quad
# X^\top y = \begin{bmatrix} 9 \\ 14 \end{bmatrix}
# $$
#
# So the normal equations are $3w_0 + 3w_1 = 9$ and $3w_0 + 5w_1 = 14$. Subtracting the first from
# the second gives $2w_1 = 5$. The slope is therefore $w_1 = 2.5$, and the intercept is $w_0 = 0.5$.
# This line predicts 0.5, 3 and 5.5, which leaves residuals of 0.5, −1 and 0.5.
#
# In code, the method is one line.

# %%
show_source(least_squares)

# %% [markdown]
# `X.T` is $X^\top$, and `@` multiplies matrices. The call `np.linalg.solve(A, b)` finds the `w` for
# which `A @ w` equals `b`, much as we just did. The line `@well_conditioned` wraps the function in
# a guard against rounding errors, which we explain near the end of the chapter.

# %%
X_three = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]])
y_three = np.array([1.0, 2.0, 6.0])

w_three = least_squares(X_three, y_three)
print("intercept and slope:", w_three)
print("residuals:", y_three - X_three @ w_three)

# %%
# Picture: Three points and their least-squares line, with each residual drawn as an upright gap.
fig, ax = plt.subplots(figsize=(4.6, 3))
ax.axline((0, w_three[0]), slope=w_three[1], label="y = 0.5 + 2.5 x")
ax.vlines(X_three[:, 1], X_three @ w_three, y_three, COLORS[3], ":", label="residuals")
ax.plot(X_three[:, 1], y_three, "o", color="black", label="examples")
ax.set(xlabel="x", ylabel="y", xlim=(-0.3, 2.3), ylim=(-0.3, 6.6), xticks=[0, 1, 2])
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# Why do we square the residuals? The reason is the Gaussian noise. The logarithm of a Gaussian
# density is a squared gap with a minus sign, so the log-likelihood of all the targets is
# $-\|Xw - y\|^2 / (2\sigma^2)$ plus a constant. The weights with the least squared error are
# therefore also the maximum-likelihood weights, under which the data is most probable.
#
# ### The strength of concrete
#
# Each row of our data is one crushing test. It gives seven ingredients in kilograms per cubic
# metre, the age of the sample in days, and its strength in megapascals (MPa).

# %%
concrete = load_concrete()
features, strength = concrete.drop(columns="compressive_strength"), concrete["compressive_strength"]
concrete.head()

# %% [markdown]
# A model must be judged on examples that it has not seen, so we split the rows three ways. We fit
# the weights on the **training set**. We compare models on the **validation set**. We keep the
# **test set** untouched until the end, so that it can give an honest score for our final choice.
#
# Many mixtures were crushed at several ages. We keep all the rows of a mixture together, because
# otherwise the rows that we hold out would be near copies of training rows.

# %%
# Rows with the same ingredients get the same mixture number.
mixture = features.groupby(list(features.columns.drop("age"))).ngroup()

# Each mixture draws a number between 0 and 1, and all its rows follow that draw.
draw = np.random.default_rng(0).random(mixture.nunique())[mixture]
train, validation, test = draw < 0.6, (draw >= 0.6) & (draw < 0.8), draw >= 0.8
print(f"{train.sum()} training rows, {validation.sum()} validation rows, {test.sum()} test rows")

# %% [markdown]
# Our score is the **root-mean-square error**, or RMSE. We square the residuals, take their mean and
# then take the square root. The result is the size of a typical error, in the target's own units.


# %%
def rmse(predicted, actual):
    return np.sqrt(np.mean((predicted - actual) ** 2))


X = np.column_stack([np.ones(len(features)), features])  # The column of ones is the intercept's.
w_concrete = least_squares(X[train], strength[train])

print(f"least squares:     {rmse(X[validation] @ w_concrete, strength[validation]):.1f} MPa")
print(f"guessing the mean: {rmse(strength[train].mean(), strength[validation]):.1f} MPa")

# %% [markdown]
# The weighted sum does much better than guessing the same strength for every sample. But it has a
# flaw. It assumes that each day adds the same strength, whereas real concrete hardens quickly at
# first and then more and more slowly.
#
# ## Basis functions
#
# Least squares needs the prediction to be a weighted sum, but it does not care what is being
# summed. So we may first pass the input through any fixed functions $\phi_1, \phi_2, \dots$
# ("phi"), called **basis functions**, and use their results as the features:
#
# $$
# y = w_1 \phi_1(x) + w_2 \phi_2(x) + \dots + \varepsilon
# $$
#
# If the basis functions are curved, the model is curved too. We put their values in a matrix
# $\Phi$, with one row for each example, and use $\Phi$ wherever we used $X$. Nothing else changes.

# %%
# Picture: An input passes through three fixed basis functions, and weights add up the results.
ax = board(7.5, 2.7)
source, total = draw_box(ax, 0.7, 1.5, "input $x$"), draw_box(ax, 6.6, 1.5, "sum:\nprediction")
for d, height in enumerate([2.35, 1.5, 0.65], start=1):
    basis = draw_box(ax, 3.3, height, rf"$\phi_{d}(x)$", COLORS[1])
    draw_arrow(ax, source, basis)
    draw_arrow(ax, basis, total, rf"$\times\, w_{d}$")
ax.text(3.3, 0.1, "we choose these", ha="center")
ax.text(5.4, 0.1, "least squares learns these", ha="center")
plt.show()

# %% [markdown]
# A logarithm rises quickly and then slowly, just as concrete hardens. So we replace the age by its
# logarithm, and leave the other features as they are. From here on we use the class
# `LinearRegression`, which fits the intercept for us.

# %%
curved = features.assign(age=np.log(features["age"])).rename(columns={"age": "log_age"})

predictions = {}
for name, table in {"age": features, "log age": curved}.items():
    model = LinearRegression().fit(table[train], strength[train])
    predictions[name] = model.predict(table[validation])
    print(f"with {name}: validation error {rmse(predictions[name], strength[validation]):.1f} MPa")

# %%
# Picture: Predicted against measured strength lies closer to the diagonal with the log of the age.
fig, axes = plt.subplots(1, 2, figsize=(8, 3.4), sharex=True, sharey=True)
for ax, (name, predicted) in zip(axes, predictions.items(), strict=True):
    ax.scatter(strength[validation], predicted, s=8)
    ax.axline((40, 40), slope=1, color=GREY, linestyle=":", label="perfect prediction")
    ax.set(xlabel="measured strength (MPa)", title=f"with {name}")
axes[0].set_ylabel("predicted strength (MPa)")
axes[1].legend(loc="upper left")
plt.show()

# %% [markdown]
# Each dot is one validation row. On the right the dots lie closer to the diagonal. One well-chosen
# basis function has removed a good part of the error, without adding a single weight.
#
# ## Polynomials: too few terms, and too many
#
# When we do not know the right shape, a common choice is the powers of $x$. The model is then a
# **polynomial** of **degree** $M$, which has $M + 1$ weights:
#
# $$
# y = w_0 + w_1 x + w_2 x^2 + \dots + w_M x^M + \varepsilon
# $$
#
# For $M = 3$, the input $x = 2$ becomes the row $(1, 2, 4, 8)$. The function below builds each
# power by multiplying the one before it by $x$, and then turns the powers into columns.

# %%
show_source(polynomial_features)

# %%
print(polynomial_features([2, 3], M=3))

# %% [markdown]
# Which degree is best? As in the lecture, we try it on made-up data, where we know the truth. We
# take ten points from a sine wave and add noise with a standard deviation of 0.3. Another 500
# points from the same wave serve as the validation set.

# %%
rng = np.random.default_rng(0)
x_train, x_valid = np.linspace(0, 1, 10), rng.random(500)
y_train = np.sin(2 * np.pi * x_train) + rng.normal(0, 0.3, 10)
y_valid = np.sin(2 * np.pi * x_valid) + rng.normal(0, 0.3, 500)


def polynomial(w, x):
    """The predictions at x of the polynomial whose weights are w."""
    return polynomial_features(x, len(w) - 1) @ w


def report(w):
    """How well the weights fit old and new points, and how large they are."""
    return {
        "training error": rmse(polynomial(w, x_train), y_train),
        "validation error": rmse(polynomial(w, x_valid), y_valid),
        "norm of w": np.linalg.norm(w),
    }


fits = [least_squares(polynomial_features(x_train, M), y_train) for M in range(10)]
by_degree = pd.DataFrame([report(w) for w in fits]).rename_axis("M")
by_degree.round(2)

# %%
# Picture: Degrees 0 and 1 miss the sine wave, 3 follows it, and 9 swings through every point.
ticks = np.linspace(0, 1, 300)
fig, axes = plt.subplots(1, 4, figsize=(10, 2.9), sharey=True)
for ax, M in zip(axes, [0, 1, 3, 9], strict=True):
    ax.plot(ticks, np.sin(2 * np.pi * ticks), "--", color=GREY, label="truth")
    ax.plot(ticks, polynomial(fits[M], ticks), color=COLORS[3], label="fit")
    ax.plot(x_train, y_train, "o", color=COLORS[0], markersize=4, label="training points")
    ax.set(xlabel="x", ylim=(-2.5, 2.5), title=f"M = {M}")
axes[0].set_ylabel("y")
fig.legend(*axes[0].get_legend_handles_labels(), ncols=3, loc="outside lower center")
plt.show()

# %% [markdown]
# With $M = 0$ or $M = 1$, the model cannot bend enough to follow the wave. It is wrong on the
# training points and on new points alike. This is **underfitting**.
#
# With $M = 9$, there are ten weights for ten points, so the curve can pass through every point and
# the training error is zero. But the points contain noise, and the curve has to swing about to
# reach them all. It does worse on new points than $M = 3$ does. This is **overfitting**: the model
# has learned the accidents of its training set along with the pattern.

# %%
# Picture: With the degree, training error falls, validation error turns up, and the weights soar.
fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3))
left.plot(by_degree["training error"], "o-", label="training")
left.plot(by_degree["validation error"], "s--", label="validation")
left.set(xlabel="degree M", ylabel="root-mean-square error")
left.legend()
right.semilogy(by_degree["norm of w"], "o-")
right.set(xlabel="degree M", ylabel="norm of w (logarithmic scale)")
plt.show()

# %% [markdown]
# The training error never rises with the degree, so it cannot tell us when to stop. The validation
# error can, because it falls and then rises again. It does not get much below 0.3 for any degree,
# since no model can predict the noise in a new point.
#
# The right-hand picture holds the clue to a cure. The overfitted curve needs enormous weights,
# which almost cancel one another at the ten training points.
#
# ## Ridge regression
#
# If huge weights are the symptom, we can make the model pay for them. Adding such a **penalty** to
# the error is called **regularisation**. In **ridge regression**, or L2 regularisation, the penalty
# is the sum of the squared weights:
#
# $$
# E(w) = \underbrace{\frac1N \|Xw - y\|^2}_{\text{mean squared error}}
# + \underbrace{\lambda \|w\|^2}_{\text{penalty}}
# $$
#
# $E(w)$ is the **loss**, the number that we make as small as we can. The number $\lambda \ge 0$
# ("lambda") sets the price of large weights, and $\lambda = 0$ gives plain least squares. Setting
# the slopes to zero, as before, gives
#
# $$
# w = (X^\top X + N\lambda I)^{-1} X^\top y.
# $$
#
# $I$ is the **identity matrix**, which has ones on its diagonal and zeros elsewhere. So the only
# change is that we add $N\lambda$ to the diagonal of $X^\top X$.
#
# For an example by hand, take one feature and no intercept, with $x = (-1, 0, 1)$ and
# $y = (-2, 0, 2)$. Then $X^\top X = 1 + 0 + 1 = 2$ and $X^\top y = 2 + 0 + 2 = 4$. Least squares
# gives $w = 4 / 2 = 2$. With $\lambda = 1$ and $N = 3$, ridge gives $w = 4 / (2 + 3) = 0.8$. It
# accepts a worse fit in return for a smaller weight.

# %%
show_source(ridge_fit)

# %% [markdown]
# `np.eye(D)` is $I$. The name `lambda_` ends in an underscore because Python reserves the word
# `lambda`. If you compare with scikit-learn's `Ridge`, note that its loss has no $1/N$, so its
# `alpha` is our $N\lambda$.

# %%
X_tiny, y_tiny = np.array([[-1.0], [0.0], [1.0]]), np.array([-2.0, 0.0, 2.0])
print("least squares:", least_squares(X_tiny, y_tiny))
print("ridge:        ", ridge_fit(X_tiny, y_tiny, lambda_=1))

# %% [markdown]
# Now we return to the polynomial of degree 9. We keep all ten weights, and change only $\lambda$.
# Python writes $10^{-5}$, which is 0.00001, as `1e-05`.

# %%
Phi = polynomial_features(x_train, 9)
rows = {f"{each:g}": report(ridge_fit(Phi, y_train, each)) for each in [0, 1e-10, 1e-5, 1e-2, 10]}
pd.DataFrame(rows).T.rename_axis("λ").round(2)


# %%
# Picture: The ridge fit of degree 9 for one λ, beside the training and validation errors for all λ.
def penalised(lambda_):
    ticks, choices = np.linspace(0, 1, 300), np.logspace(-14, 1, 61)
    errors = pd.DataFrame([report(w) for w in ridge_path(Phi, y_train, choices)], choices)
    fitted = polynomial(ridge_fit(Phi, y_train, lambda_), ticks)
    fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3))
    left.plot(ticks, np.sin(2 * np.pi * ticks), "--", color=GREY, label="truth")
    left.plot(ticks, fitted, color=COLORS[3], label="fit")
    left.plot(x_train, y_train, "o", color=COLORS[0], markersize=4)
    left.set(xlabel="x", ylabel="y", ylim=(-2.5, 2.5), title=f"M = 9, λ = {lambda_:g}")
    left.legend(loc="upper center", ncols=2)
    right.semilogx(errors["training error"], label="training")
    right.semilogx(errors["validation error"], "--", label="validation")
    right.axvline(lambda_, color=LIGHT_GREY)
    right.set(xlabel="λ", ylabel="root-mean-square error")
    right.legend()
    return fig


slider(penalised, lambda_=([10.0**power for power in range(-14, 2)], 10.0**-5))

# %% [markdown]
# Move the slider, which the grey line marks, from one end to the other. A tiny $\lambda$ overfits
# as before, and a large one flattens the curve until it underfits. In between, the polynomial of
# degree 9 predicts about as well as that of degree 3 did. A setting such as $\lambda$ or $M$, which
# the fit does not learn, is called a **hyper-parameter**. We choose it by the validation error.
#
# ## The LASSO
#
# The **LASSO** (least absolute shrinkage and selection operator), or L1 regularisation, charges for
# the absolute values of the weights in place of their squares:
#
# $$
# E(w) = \frac1N \|Xw - y\|^2 + \lambda \sum_{d=1}^D |w_d|
# $$
#
# The names L1 and L2 give the power to which each weight is raised. This small change of power has
# a large effect. Suppose that a weight is already small, say 0.1. Setting it to zero saves only
# $0.01\lambda$ under ridge, but it saves $0.1\lambda$ under the LASSO. Ridge loses interest in a
# weight as it nears zero. The LASSO keeps pushing just as hard, and so it sets some weights to
# exactly zero, which removes those features from the model.
#
# Let us solve the tiny example again. Its residuals are $w - 2$, 0 and $2 - w$, so for a positive
# weight the loss is $\frac23 (w - 2)^2 + \lambda w$. That is a parabola, whose lowest point is at
# $w = 2 - \frac34 \lambda$. With $\lambda = 1$ the weight is 1.25. With $\lambda = 3$ the formula
# would give a negative weight, which would make both the error and the penalty worse than at zero.
# So the weight stops at exactly 0.
#
# "Move towards zero by an amount $t$, and stop if you get there" is called the **soft threshold**,
# $S(z, t)$. For a single feature, the LASSO's weight is
#
# $$
# w = \frac{S(X^\top y,\ N\lambda / 2)}{X^\top X} \qquad\text{where}\qquad
# S(z, t) = \mathrm{sign}(z) \max(|z| - t,\ 0).
# $$
#
# Here $\mathrm{sign}(z)$ is 1 for a positive $z$ and −1 for a negative one. With $\lambda = 1$,
# our example gives $(4 - 1.5) / 2 = 1.25$ again.

# %%
show_source(soft_threshold)

# %%
for price in 1, 3:
    ridge, lasso = ridge_fit(X_tiny, y_tiny, price), lasso_fit(X_tiny, y_tiny, price)
    print(f"λ = {price}: ridge {ridge}, LASSO {lasso}")

# %%
# Picture: Ridge scales a weight down, and the LASSO shifts it, with a flat stretch at zero.
plain = np.linspace(-2.5, 2.5, 101)
fig, ax = plt.subplots(figsize=(5, 3.2))
ax.plot(plain, plain, ":", color=GREY, label="no penalty")
ax.plot(plain, [ridge_fit(X_tiny, X_tiny @ [w], 1) for w in plain], label="ridge")
ax.plot(plain, [lasso_fit(X_tiny, X_tiny @ [w], 1) for w in plain], "--", label="LASSO")
ax.set(xlabel="least-squares weight", ylabel="weight with λ = 1")
ax.legend()
plt.show()

# %% [markdown]
# The picture repeats the tiny example for other slopes of the data. With one feature, ridge
# multiplies the weight by a fixed factor. The LASSO takes off a fixed amount, so all the small
# weights become zero.
#
# There is another way to see this, with two weights. Paying a price for the weights gives the same
# answer as keeping them within a budget, where a higher price means a smaller budget. Below, the
# shaded shape holds all the weights that are within the budget. The cross marks the least-squares
# weights, and each grey ellipse joins weights that have the same error. The best weights that we
# can afford are at the dot, where the growing ellipses first touch the shape.

# %%
# Picture: Ellipses of equal error touch ridge's circle off the axis, and a diamond at its corner.
X2 = np.array([[1.0, 0.3], [0.3, 1.0]])
y2, angle = X2 @ [0.5, 1.6], np.linspace(0, 2 * np.pi, 201)
w1, w2 = np.meshgrid(np.linspace(-1.3, 2.3, 150), np.linspace(-1.1, 3.3, 150))
loss = ((np.stack([w1, w2], axis=-1) @ X2.T - y2) ** 2).mean(axis=-1)
solutions = {"ridge": (ridge_fit(X2, y2, 0.8), 2), "LASSO": (lasso_fit(X2, y2, 1.4), 1)}
fig, axes = plt.subplots(1, 2, figsize=(7.5, 4), sharey=True)
for ax, (name, (w, q)) in zip(axes, solutions.items(), strict=True):
    ax.axhline(0, color=LIGHT_GREY, zorder=0)
    ax.axvline(0, color=LIGHT_GREY, zorder=0)
    ax.contour(w1, w2, loss, np.mean((X2 @ w - y2) ** 2) * np.array([0.1, 0.4, 1]), colors=GREY)
    ring = np.array([np.cos(angle), np.sin(angle)])
    ax.fill(*(ring * np.linalg.norm(w, q) / np.linalg.norm(ring, q, axis=0)), alpha=0.3)
    ax.plot(*w, "o", color=COLORS[3])
    ax.plot(0.5, 1.6, "x", color="black")
    ax.set(xlabel="$w_1$", aspect="equal", title=f"{name}: w = ({w[0]:.2f}, {w[1]:.2f})")
axes[0].set_ylabel("$w_2$")
plt.show()

# %% [markdown]
# Ridge's shape is a circle, which can be touched anywhere. The LASSO's is a diamond, whose corners
# stick out and are often touched first. At a corner, one of the weights is exactly zero.
#
# ### Many features
#
# With many features the LASSO has no formula, but we can use the one-feature answer repeatedly. We
# hold all the weights still except one, give that one its best value, and move on to the next. This
# is **coordinate descent**, and one pass over all the weights is a sweep.

# %%
show_source(lasso_steps)

# %% [markdown]
# The three lines of the inner loop do the work. The first takes feature `d` out of the prediction,
# so that `residual` is what the other features leave unexplained. The second is our one-feature
# formula, with that residual in place of $y$. The third puts the feature back with its new weight.
# The word `yield` hands out the weights after every sweep, so we can watch them settle.
#
# Let us run it on the concrete. A penalty treats all the weights alike, which is fair only if the
# features are on the same scale. So we first turn each column into
# [z-scores](14_similarity.ipynb), which have mean 0 and standard deviation 1. We also subtract the
# mean strength from the target, so that no intercept is needed.

# %%
Z = ZScoreScaler().fit_transform(curved[train])
y_centred = strength[train].to_numpy() - strength[train].mean()

sweeps = list(lasso_steps(Z, y_centred, lambda_=3, sweeps=100))
progress = {f"sweep {n}": sweeps[n - 1] for n in (1, 2, 5, 100)}
progress["lasso_fit"] = lasso_fit(Z, y_centred, lambda_=3)  # A faster route to the same answer.
pd.DataFrame(progress, index=curved.columns).round(2)

# %% [markdown]
# The weights settle on those of `lasso_fit`, and some of them are exactly zero. To compare the two
# penalties, we fit each for a whole range of $\lambda$. The weights then trace out a
# **regularisation path**.

# %%
lambdas = np.logspace(-3, 2, 101)  # From 0.001 to 100, with the same ratio between neighbours.
paths = {"ridge": ridge_path(Z, y_centred, lambdas), "LASSO": lasso_path(Z, y_centred, lambdas)}

# A path has a row for each λ and a column for each weight. We show every twentieth row.
ridge_weights = pd.DataFrame(paths["ridge"], lambdas.round(3), curved.columns)
ridge_weights["norm of w"] = np.linalg.norm(paths["ridge"], axis=1)
ridge_weights.iloc[::20].T.rename_axis(columns="ridge, λ =").round(2)

# %%
# Picture: Each weight against λ: ridge's fade towards zero, and the LASSO's reach it one by one.
fig, axes = plt.subplots(1, 2, figsize=(10, 3.8), sharey=True)
for ax, (name, path) in zip(axes, paths.items(), strict=True):
    ax.axhline(0, color=LIGHT_GREY)
    for d, weights in enumerate(path.T):
        ax.semilogx(lambdas, weights, marker=MARKERS[d], markevery=(d, 16), label=curved.columns[d])
    ax.set(xlabel="λ", title=name)
axes[0].set_ylabel("weight (MPa per standard deviation)")
axes[1].legend(loc="center left", bbox_to_anchor=(1, 0.5))
plt.show()

# %% [markdown]
# As $\lambda$ grows, ridge shrinks the norm of the weights, which is the last row of the table. It
# does not shrink each weight separately. The superplasticizer's weight grows for a while, and the
# weights of the aggregates (the gravel and the sand) change sign. This happens because the features
# are correlated: when the penalty cuts a large weight, a related feature takes over part of its
# job. For a large $\lambda$ all the weights fade towards zero, but none comes to rest there.
#
# The LASSO's weights can also grow for a while. The difference is that they reach exactly zero, one
# after another, so the LASSO also chooses among the features. It keeps age and cement the longest.
#
# ## MAP is ridge
#
# So far the penalty has been a trick that happens to work. Bayes' rule gives it a meaning. Suppose
# we believe, before seeing any data, that the weights are probably small. We can state that belief
# as a **prior**, in which each weight is Gaussian with mean 0 and variance $s^2$. The
# **posterior** is what we believe after seeing the targets:
#
# $$
# \underbrace{p(w \mid y)}_{\text{posterior}} \ \propto\
# \underbrace{p(y \mid w)}_{\text{likelihood}}\ \underbrace{p(w)}_{\text{prior}}
# $$
#
# The sign $\propto$ means "is proportional to". The weights at the peak of the posterior are the
# **maximum a posteriori** (MAP) estimate. To find the peak, we take the logarithm and change its
# sign, so that we have something to minimise. Each of the two Gaussians leaves a sum of squares:
#
# $$
# -\log p(w \mid y) = \frac{\|Xw - y\|^2}{2\sigma^2} + \frac{\|w\|^2}{2 s^2} + \text{constant}
# $$
#
# Dropping the constant and multiplying by $2\sigma^2 / N$ does not move the minimum. It leaves
#
# $$
# \frac1N \|Xw - y\|^2 + \frac{\sigma^2}{N s^2} \|w\|^2,
# \qquad\text{which is the ridge loss with}\qquad \lambda = \frac{\sigma^2}{N s^2}.
# $$
#
# So the penalty is strong when the data is noisy (a large $\sigma^2$), when there is little of it
# (a small $N$), or when we are sure that the weights are small (a small $s^2$). A prior with a
# sharp peak at zero, proportional to $e^{-|w_d| / s}$, gives the LASSO in the same way.
#
# > **In the notes** MAP and ridge are only said to be equivalent. Mind the $N$ when you convert
# > between them: with a fixed prior, more data means a smaller $\lambda$.
#
# In our tiny example, $\sigma^2 = 3$ and $s^2 = 1$ give $\lambda = 3 / (3 \cdot 1) = 1$. So the
# posterior should peak at ridge's answer, 0.8. We can check by trying many values of the weight.

# %%
candidates = np.linspace(-3, 5, 801)  # Values of w, 0.01 apart.
squared_errors = np.array([np.sum((X_tiny @ [w] - y_tiny) ** 2) for w in candidates])

# Constant factors do not move a peak, so we leave them out.
beliefs = {
    "prior": np.exp(-(candidates**2) / (2 * 1)),  # s² = 1
    "likelihood": np.exp(-squared_errors / (2 * 3)),  # σ² = 3
}
beliefs["posterior"] = beliefs["prior"] * beliefs["likelihood"]
for name, curve in beliefs.items():
    print(f"the {name} peaks at w = {candidates[curve.argmax()]:.2f}")

# %%
# Picture: The prior peaks at 0 and the likelihood at 2, and the posterior peaks between, at 0.8.
fig, ax = plt.subplots(figsize=(6.5, 2.8))
for (name, curve), style in zip(beliefs.items(), [":", "--", "-"], strict=True):
    ax.plot(candidates, curve / np.trapezoid(curve, candidates), style, label=name)
ax.set(xlabel="weight w", ylabel="density (each scaled to area 1)")
ax.legend()
plt.show()

# %% [markdown]
# The data alone says 2, the prior says 0, and the posterior is a compromise. MAP and ridge also
# agree on the eight features of the concrete. The class `BayesianLinearRegression` takes $s^2$ as
# `S0` and $\sigma^2$ as `noise_var`, and keeps the MAP weights in `coef_`.

# %%
noise_var, prior_var = 50, 4
posterior = BayesianLinearRegression(S0=prior_var, noise_var=noise_var).fit(Z, y_centred)
print("MAP:  ", posterior.coef_)
print("ridge:", ridge_fit(Z, y_centred, noise_var / (len(Z) * prior_var)))

# %% [markdown]
# ## Beyond the lecture: rounding errors
#
# A computer keeps about 16 digits of each number. When some columns of $X$ are nearly combinations
# of the others, as high powers of $x$ are, solving for the weights loses many of those digits. Such
# a problem is called **ill-conditioned**. Forming $X^\top X$ doubles the number of digits lost.
#
# The guard `@well_conditioned` notices when this would matter, and then solves the same problem by
# a slower method that works on $X$ itself. To see the difference, we make noise-free data from a
# polynomial whose eleven weights are all 1, and try to get those weights back.

# %%
powers = polynomial_features(np.linspace(1, 3, 50), 10)
exact = powers @ np.ones(11)
recovered = {
    "the bare formula": np.linalg.solve(powers.T @ powers, powers.T @ exact),
    "least_squares": least_squares(powers, exact),
}
for name, w in recovered.items():
    print(f"{name:>16}: the weights are off by up to {np.abs(w - 1).max():.0e}")

# %% [markdown]
# The bare formula's weights are useless, while the guarded ones are right to several decimals.
#
# ## On your own data
#
# The classes `LinearRegression`, `Ridge` and `Lasso` fit an intercept, which they do not penalise.
# To choose $\lambda$, the cell below uses **cross-validation**. It cuts the rows into five parts,
# lets each part take a turn as the validation set, and averages the five scores. A pipeline joins
# the scaler to the model, so that the scaling too is learned from training rows alone.
# `GridSearchCV` tries each $\lambda$, which it knows as `lasso__lambda_`, and `GroupKFold` keeps
# the rows of a mixture in the same part. We look at the test set only once the choice is made.
#
# If your rows do not come in groups, write `cv=5` and leave out `groups`.

# %%
inputs, target = curved[~test], strength[~test]  # Put your own here. The ~ means "not".
test_inputs, test_target = curved[test], strength[test]

pipeline = make_pipeline(ZScoreScaler(), Lasso())
search = GridSearchCV(pipeline, {"lasso__lambda_": np.logspace(-3, 1, 9)}, cv=GroupKFold(5))
search.fit(inputs, target, groups=mixture[~test])

print(f"λ = {search.best_params_['lasso__lambda_']:.3g}")
print(f"test error {rmse(search.predict(test_inputs), test_target):.1f} MPa")
pd.DataFrame({"weight": search.best_estimator_[-1].coef_}, inputs.columns).round(2)

# %% [markdown]
# With eight features and hundreds of rows, there is little overfitting to cure, so the chosen
# penalty is small. Regularisation matters most when there are many features and few rows.
#
# ## Summary
#
# - Linear regression predicts with a weighted sum. Least squares finds the weights from the normal
#   equations, and is maximum likelihood if the noise is Gaussian.
# - Basis functions let the same formula fit curves.
# - A model that is too stiff underfits, and one that is too flexible overfits. Only the error on
#   examples that were held out can reveal overfitting.
# - Ridge penalises the squared weights, which shrinks their norm. The LASSO penalises their
#   absolute values, which also sets some of them to exactly zero.
# - Ridge gives the MAP estimate under a Gaussian prior, with $\lambda = \sigma^2 / (N s^2)$.
#
# ## Check yourself
#
# **1.** Which of these can least squares fit directly: $y = w_1 \sin x + w_2 x^2$, or
# $y = \sin(w_1 x)$?
#
# <details><summary>Answer</summary>
#
# It can fit only the first, which is a weighted sum of the fixed basis functions $\sin x$ and
# $x^2$. In the second, the weight is inside the sine, so we cannot fill in $\Phi$ before we know
# the weight. The word "linear" refers to the weights and not to $x$.
#
# </details>
#
# **2.** Your model has a training error of 0.1 and a validation error of 2. Should you raise
# $\lambda$ or lower it? What else might help?
#
# <details><summary>Answer</summary>
#
# The large gap is the sign of overfitting, so try raising $\lambda$. More training examples or
# fewer features might also help. If both errors were high and close together, you would suspect
# underfitting, and would lower $\lambda$ or add basis functions.
#
# </details>
#
# **3.** Why can we not choose $\lambda$ by the training error?
#
# <details><summary>Answer</summary>
#
# It would always choose $\lambda = 0$. Least squares gives the smallest possible training error by
# definition, so no penalty can improve on it there. The benefit shows only on new examples.
#
# </details>
#
# **4.** In the tiny example, $X^\top X = 2$, $X^\top y = 4$ and $N = 3$. What is the smallest
# $\lambda$ for which the LASSO's weight is zero? What about ridge?
#
# <details><summary>Answer</summary>
#
# The soft threshold gives zero once $N\lambda / 2$ reaches 4, which is at $\lambda = 8/3$. Ridge's
# weight is $4 / (2 + 3\lambda)$, which is never zero, however large $\lambda$ is.
#
# </details>
#
# **5.** You change one feature from kilograms to grams, and do not use z-scores. Do the predictions
# of least squares change? Do those of ridge?
#
# <details><summary>Answer</summary>
#
# Least squares makes that weight 1,000 times smaller and predicts exactly as before. Under ridge,
# the smaller weight costs a million times less, so that feature almost escapes the penalty and the
# predictions change. This is why we scale the features before we regularise.
#
# </details>
#
# ## Further reading
#
# - Gareth James, Daniela Witten, Trevor Hastie and Robert Tibshirani, *An Introduction to
#   Statistical Learning* (2013), is the gentlest full account. Chapter 3 covers linear regression,
#   and chapter 6 covers ridge and the LASSO.
# - Christopher Bishop, *Pattern Recognition and Machine Learning* (2006), opens with the experiment
#   on the sine wave, and treats basis functions and priors in chapter 3.
# - Robert Tibshirani, "Regression Shrinkage and Selection via the Lasso" (1996), is the paper that
#   introduced the LASSO, with the picture of the diamond and the circle.
#
# ## Next
#
# In the [exercises](exercises/ex20_regression.ipynb) you write the polynomial features, ridge and
# the soft threshold yourself. MAP keeps only the peak of the posterior. The next chapter, on
# [Gaussian processes](21_gaussian_processes.ipynb), keeps all of it, and so can say how sure each
# prediction is.
