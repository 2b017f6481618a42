# %% [markdown]
# # Regression: fitting, overfitting and regularising
#
# How strong will a mixture of concrete be? And why does a model that fits its data perfectly often
# predict badly?
#
# By the end you can fit lines and curves by least squares, recognise under- and overfitting, tame
# them with ridge or the LASSO, and read a penalty as a prior.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV, GroupKFold, GroupShuffleSplit
from sklearn.pipeline import make_pipeline

from tfml import regression as rg
from tfml.datasets import load_concrete
from tfml.exercises import show_source
from tfml.plots import COLORS, GREY, LIGHT_GREY, MARKERS, slider, use_style
from tfml.regression import least_squares, polynomial_features, ridge_fit
from tfml.similarity import ZScoreScaler

use_style()
np.set_printoptions(precision=3, suppress=True)


def rmse(predicted, actual):
    return np.sqrt(np.mean((predicted - actual) ** 2))


# %% [markdown]
# ## Linear regression
#
# Assume that $y$ is a weighted sum of $D$ features, plus Gaussian noise. For $N$ points at once,
#
# $$y = Xw + \varepsilon \qquad \varepsilon \sim \mathcal{N}(0, \sigma^2 I)$$
#
# The log-likelihood is $-\|Xw - y\|^2 / 2\sigma^2$ plus a constant, so maximum likelihood is
# **least squares**. Setting the gradient to zero gives the **normal equations**,
# $X^\top X w = X^\top y$. A column of ones provides the intercept.

# %%
show_source(least_squares)

# %% [markdown]
# The line `@well_conditioned` protects the formula from rounding errors, which we come to below.
#
# Our data is crushing tests on concrete. Many mixtures were tested at several ages, so we hold out
# whole mixtures. Otherwise the test set would be full of near copies of training rows.

# %%
concrete = load_concrete()
features, strength = concrete.drop(columns="compressive_strength"), concrete["compressive_strength"]
mixture = features.groupby(list(features.columns.drop("age"))).ngroup()
train, test = next(
    GroupShuffleSplit(test_size=0.25, random_state=0).split(features, groups=mixture)
)

X = np.column_stack([np.ones(len(features)), features])
w = least_squares(X[train], strength[train])
print(f"test error {rmse(X[test] @ w, strength[test]):.1f} MPa")
print(f"guessing the mean {rmse(strength[train].mean(), strength[test]):.1f} MPa")

# %% [markdown]
# ## Basis functions
#
# The model must be linear in $w$, but not in $x$. Replace $x$ by any features $\phi(x)$, stack them
# in a matrix $\Phi$, and solve $y \approx \Phi w$ in the same way. Concrete hardens fast and then
# slowly, so try the logarithm of its age.

# %%
curved = features.assign(age=np.log(features["age"])).rename(columns={"age": "log_age"})
fig, axes = plt.subplots(1, 2, figsize=(8, 3.6), sharex=True, sharey=True)
for ax, (name, table) in zip(axes, {"age": features, "log age": curved}.items(), strict=True):
    model = rg.LinearRegression().fit(table.iloc[train], strength[train])
    predicted = model.predict(table.iloc[test])
    ax.scatter(strength[test], predicted, s=8)
    ax.axline((40, 40), slope=1, color=GREY, linestyle=":")
    ax.set(
        xlabel="measured strength (MPa)",
        title=f"with {name}: test error {rmse(predicted, strength[test]):.1f} MPa",
    )
axes[0].set_ylabel("predicted strength (MPa)")
plt.show()

# %% [markdown]
# ## Polynomials: too few terms, and too many
#
# With $\phi(x) = (1, x, \dots, x^M)$ the model is a polynomial of degree $M$. As in the notes, we
# fit ten noisy points from a sine wave.

# %%
show_source(polynomial_features)

# %%
rng = np.random.default_rng(0)
x, x_test, grid = np.linspace(0, 1, 10), rng.random(500), np.linspace(0, 1, 300)
y, y_test = (np.sin(2 * np.pi * v) + rng.normal(0, 0.3, len(v)) for v in (x, x_test))


def draw_fit(ax, w, title):
    ax.plot(grid, np.sin(2 * np.pi * grid), "--", color=GREY, label="truth")
    ax.plot(grid, polynomial_features(grid, len(w) - 1) @ w, color=COLORS[3], label="fit")
    ax.plot(x, y, "o", color=COLORS[0], markersize=4)
    ax.set(xlabel="x", ylabel="y", ylim=(-2, 2), title=title)


fits = [least_squares(polynomial_features(x, M), y) for M in range(10)]
fig, axes = plt.subplots(1, 4, figsize=(10, 2.7))
for ax, M in zip(axes, [0, 1, 3, 9], strict=True):
    draw_fit(ax, fits[M], f"M = {M}")
axes[0].legend(ncols=2, loc="upper center", columnspacing=1)
plt.show()


# %%
def error(w, x, y):
    return rmse(polynomial_features(x, len(w) - 1) @ w, y)


fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3))
left.plot([error(w, x, y) for w in fits], "o-", label="training")
left.plot([error(w, x_test, y_test) for w in fits], "s--", label="new points")
left.set(xlabel="degree M", ylabel="root-mean-square error")
left.legend()
right.semilogy([np.abs(w).max() for w in fits], "o-")
right.set(xlabel="degree M", ylabel="largest weight")
plt.show()

# %% [markdown]
# $M = 0$ and $M = 1$ **underfit**: they are wrong even on the training points. $M = 9$
# **overfits**. Its ten weights meet all ten points, noise included, and it does worse than $M = 3$
# on new ones. To manage that, it needs huge weights that nearly cancel.
#
# ### A warning about the normal equations
#
# High powers are nearly collinear, and forming $\Phi^\top \Phi$ doubles the digits that are lost.
# `@well_conditioned` notices this. It then sets the normal equations aside and factorises $\Phi$
# itself, which loses far fewer digits. Last, it works out very precisely what the fit still misses,
# and corrects the weights for that. Here every true weight is 1, and the error that remains comes
# from rounding the data itself.

# %%
Phi = polynomial_features(np.linspace(1, 3, 50), 10)
exact = Phi @ np.ones(11)
for name, w in {
    "normal equations": np.linalg.solve(Phi.T @ Phi, Phi.T @ exact),
    "least_squares": least_squares(Phi, exact),
}.items():
    print(f"{name:>16}: the weights are off by up to {np.abs(w - 1).max():.0e}")

# %% [markdown]
# ## Ridge regression
#
# If huge weights are the symptom, charge for them:
#
# $$E(w) = \frac1N \|Xw - y\|^2 + \lambda \|w\|^2 \qquad\Longrightarrow\qquad
# w = (X^\top X + N\lambda I)^{-1} X^\top y$$
#
# The $N$ in the solution comes from the $1/N$ in the loss. scikit-learn leaves that out, so its
# `alpha` is our $N\lambda$.

# %%
show_source(ridge_fit)

# %%
Phi, lambdas = polynomial_features(x, 9), np.logspace(-14, 1, 61)
path = rg.ridge_path(Phi, y, lambdas)


def penalised(lambda_):
    fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3))
    draw_fit(left, ridge_fit(Phi, y, lambda_), f"M = 9, λ = {lambda_:g}")
    right.semilogx(lambdas, [error(w, x, y) for w in path], label="training")
    right.semilogx(lambdas, [error(w, x_test, y_test) for w in path], "--", label="new points")
    right.axvline(lambda_, color=LIGHT_GREY)
    right.set(xlabel="λ", ylabel="root-mean-square error")
    right.legend()
    return fig


slider(penalised, lambda_=([10.0**power for power in range(-14, 2)], 10.0**-5))

# %% [markdown]
# ## The LASSO
#
# $$E(w) = \frac1N \|Xw - y\|^2 + \lambda \sum_d |w_d|$$
#
# The slope of $w^2$ fades near zero, but that of $|w|$ does not. So the LASSO pushes weights to
# exactly zero. Take one feature with a mean square of 1, and let $z$ be its least-squares weight.
# Ridge gives $z / (1 + \lambda)$. The LASSO gives the **soft threshold**
# $\mathrm{sign}(z) \max(|z| - \lambda / 2,\ 0)$.

# %%
z, angle = np.linspace(-2, 2, 201), np.linspace(0, 2 * np.pi, 201)
fig, (left, right) = plt.subplots(1, 2, figsize=(8.5, 3.5))
left.plot(z, z, ":", color=GREY, label="no penalty")
left.plot(z, z / 2, label="ridge")
left.plot(z, rg.soft_threshold(z, 0.5), "--", label="LASSO")
left.set(xlabel="least-squares weight z", ylabel="weight with λ = 1")
left.legend()

X2 = np.array([[1.0, 0.3], [0.3, 1.0]])
y2 = X2 @ [0.3, 1.6]
w1, w2 = np.meshgrid(np.linspace(-1.3, 1.8, 100), np.linspace(-1.1, 3, 100))
loss = ((np.stack([w1, w2], axis=-1) @ X2.T - y2) ** 2).mean(axis=-1)
for w, q, style, color in (
    (ridge_fit(X2, y2, 0.6), 2, "-", COLORS[0]),
    (rg.lasso_fit(X2, y2, 1.0), 1, "--", COLORS[1]),
):
    right.contour(w1, w2, loss, [np.mean((X2 @ w - y2) ** 2)], colors=GREY, linestyles=style)
    ring = np.array([np.cos(angle), np.sin(angle)])
    right.plot(*(ring * np.linalg.norm(w, q) / np.linalg.norm(ring, q, axis=0)), style, color=color)
    right.plot(*w, "o", color=color)
right.plot(0.3, 1.6, "x", color=GREY)
right.set(xlabel="$w_1$", ylabel="$w_2$", aspect="equal", title="equal error (grey), equal penalty")
plt.show()

# %% [markdown]
# On the right, the cross is least squares. Each solution is where a contour of the error first
# touches a shape of equal penalty. The LASSO's diamond has corners on the axes, and is often
# touched there.
#
# With many features there is no formula. But you can soft-threshold one weight at a time, with the
# others held still, until nothing moves. A penalty treats all weights alike, so first standardise
# the columns. Centring $y$ keeps the intercept out of the penalty.

# %%
show_source(rg.soft_threshold, rg.lasso_steps)

# %%
Z = ZScoreScaler().fit_transform(curved.iloc[train])
y = strength[train].to_numpy() - strength[train].mean()

lambda_ = 2.0
*_, w = rg.lasso_steps(Z, y, lambda_, sweeps=200)
print("one at a time:", w)
print("lasso_fit:    ", rg.lasso_fit(Z, y, lambda_))

# %% [markdown]
# `lasso_fit` gets there sooner, by solving for all the non-zero weights at once. A **path** shows
# the weights for every $\lambda$.

# %%
lambdas = np.logspace(-3, 2, 100)
fig, axes = plt.subplots(1, 2, figsize=(10, 3.6), sharey=True)
for ax, name, path_of in zip(axes, ["ridge", "LASSO"], [rg.ridge_path, rg.lasso_path], strict=True):
    ax.axhline(0, color=LIGHT_GREY)
    for d, weights in enumerate(path_of(Z, y, lambdas).T):
        ax.semilogx(lambdas, weights, marker=MARKERS[d], markevery=(d, 16), label=curved.columns[d])
    ax.set(xlabel="λ", title=name)
axes[0].set_ylabel("weight (MPa per standard deviation)")
axes[1].legend(loc="center left", bbox_to_anchor=(1, 0.5))
plt.show()

# %% [markdown]
# Ridge shrinks every weight and removes none. The LASSO drops features one after another, and keeps
# age and cement longest.
#
# ## MAP is ridge
#
# Give the weights a prior, $w \sim \mathcal{N}(0, s^2 I)$. By Bayes' rule,
#
# $$-\log p(w \mid y) = \frac{\|Xw - y\|^2}{2\sigma^2} + \frac{\|w\|^2}{2 s^2} + \text{constant}$$
#
# Multiply by $2\sigma^2 / N$, and this is the ridge loss with
#
# $$\lambda = \frac{\sigma^2}{N s^2}$$
#
# A prior proportional to $e^{-|w| / s}$ gives the LASSO in the same way.
#
# > **In the notes** the two are only said to be equivalent. Mind the $N$: with a fixed prior, more
# > data means a smaller $\lambda$.

# %%
noise_var, prior_var = 50, 4
posterior = rg.BayesianLinearRegression(S0=prior_var, noise_var=noise_var).fit(Z, y)
print("MAP:  ", posterior.coef_)
print("ridge:", ridge_fit(Z, y, noise_var / (len(y) * prior_var)))

# %% [markdown]
# MAP keeps only the top of the posterior. [The next notebook](21_gaussian_processes.ipynb) keeps it
# all, and gets error bars.
#
# ## On your own data
#
# The estimators fit an intercept, which they do not penalise. Scale inside a pipeline, choose
# $\lambda$ by cross-validation, and look at the test set last. Leave out `groups` and `GroupKFold`
# if your rows are independent.

# %%
pipeline = make_pipeline(ZScoreScaler(), rg.Lasso())
search = GridSearchCV(pipeline, {"lasso__lambda_": np.logspace(-3, 1, 9)}, cv=GroupKFold(5))
search.fit(curved.iloc[train], strength[train], groups=mixture[train])
print(f"λ = {search.best_params_['lasso__lambda_']:.3g}")
print(f"test error {rmse(search.predict(curved.iloc[test]), strength[test]):.1f} MPa")
pd.DataFrame({"weight": search.best_estimator_[-1].coef_}, curved.columns).round(2)

# %% [markdown]
# With eight features and hundreds of rows there is little overfitting to cure, so the penalty is
# small and changes little. It earns its keep when features are many and rows are few.
#
# Now try the [exercises](exercises/20_regression.ipynb), or go on to
# [Gaussian processes](21_gaussian_processes.ipynb).
