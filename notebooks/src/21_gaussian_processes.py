# %% [markdown]
# # Bayesian regression and Gaussian processes
#
# It is the end of 1991. How much carbon dioxide will the air hold in ten years, give or take what?
#
# By the end you can put error bars on a regression by conditioning a Gaussian, describe what you
# expect of a function with kernels, and let the data tune them.

# %%
import matplotlib.pyplot as plt
import numpy as np

from tfml import regression as rg
from tfml.datasets import load_co2, load_concrete
from tfml.exercises import show_source
from tfml.plots import COLORS, LIGHT_GREY, LINES, slider, use_style
from tfml.plots.regression import draw_band
from tfml.regression import GaussianProcess, Linear, Periodic, SquaredExponential

use_style()
np.set_printoptions(precision=3, suppress=True)

# %% [markdown]
# ## Average over all the weights
#
# [Ridge](20_regression.ipynb) picks one $w$. But a few points leave many curves plausible. The
# **predictive distribution** averages over them all, each weighted by its posterior:
#
# $$p(y^* \mid y) = \int p(y^* \mid w)\, p(w \mid y)\, dw$$
#
# Here $\phi(x)$ is a row of bumps, and the prior is $w \sim \mathcal{N}(0, s^2 I)$. A narrower
# prior means a larger $\lambda = \sigma^2 / (N s^2)$.

# %%
rng = np.random.default_rng(1)
x = np.array([-4.5, -4, -3.2, -2.5, -2, -1.2, 1.5, 2, 2.6, 3])
y, noise_var = 1.5 * np.sin(x) + rng.normal(0, 0.25, len(x)), 0.25**2
grid = np.linspace(-6, 6, 200)


def phi(x):
    return rg.gaussian_features(np.ravel(x), centers=np.arange(-8, 9), width=1)


def draw_data(ax, title):
    ax.plot(x, y, "o", color="black", markersize=4)
    ax.set(xlabel="x", ylabel="y", ylim=(-4, 4), title=title)


fig, axes = plt.subplots(1, 3, figsize=(10, 3))
for ax, prior_var in zip(axes, [10, 0.5, 0.01], strict=True):
    model = rg.BayesianLinearRegression(0, prior_var, noise_var, fit_intercept=False).fit(phi(x), y)
    ax.plot(grid, model.sample(phi(grid), 5, random_state=0).T, color=COLORS[1], linewidth=0.7)
    draw_band(ax, grid, *model.predict(phi(grid), return_std=True))
    draw_data(ax, f"s² = {prior_var}, λ = {noise_var / (len(x) * prior_var):.2g}")
axes[2].legend(loc="lower center")
plt.show()

# %% [markdown]
# The thin curves, drawn from the posterior, agree near the data and part in the gaps. On the right
# the prior is too narrow, and the model is sure of a wrong answer.
#
# ## The integral is a conditional
#
# With $w \sim \mathcal{N}(m_0, S_0)$, both the observed $y = Xw + \varepsilon$ and the new
# $y^* = X^* w + \varepsilon^*$ are linear in Gaussian variables. So they are jointly Gaussian:
#
# $$\begin{bmatrix} y^* \\ y \end{bmatrix} \sim \mathcal{N}\left(
# \begin{bmatrix} X^* m_0 \\ X m_0 \end{bmatrix},
# \begin{bmatrix} X^* S_0 X^{*\top} + \sigma^2 I & X^* S_0 X^\top \\
# X S_0 X^{*\top} & X S_0 X^\top + \sigma^2 I \end{bmatrix}\right)
# = \mathcal{N}\left(\begin{bmatrix} a \\ b \end{bmatrix},
# \begin{bmatrix} A & C \\ C^\top & B \end{bmatrix}\right)$$
#
# And [we know](19_gaussians.ipynb) how to condition that:
# $y^* \mid y \sim \mathcal{N}\big(a + C B^{-1}(y - b),\ A - C B^{-1} C^\top\big)$.
# There is no noise in $C$, because the noise on a new point is independent of that on the old ones.

# %%
show_source(rg.bayes_predict)

# %%
x_new = np.array([-3.0, 0.0, 5.0])
X, X_new = phi(x), phi(x_new)
m0, S0 = np.zeros(17), 0.5 * np.eye(17)

mean, variance = rg.bayes_predict(X, y, X_new, m0, S0, noise_var)
print("mean:", mean, " variance:", variance)

# %% [markdown]
# ## From features to kernels
#
# The features entered $A$, $B$ and $C$ only through the covariance of two function values:
#
# $$k(x, x') = \mathrm{Cov}[f(x), f(x')] = \phi(x)^\top S_0\, \phi(x')$$
#
# | Model | $\mathbb{E}[y]$ | $\mathrm{Cov}[y, y]$ |
# | --- | --- | --- |
# | Linear | $X m_0$ | $X S_0 X^\top + \sigma^2 I$ |
# | Basis functions | $\phi(X)\, m_0$ | $\phi(X)\, S_0\, \phi(X)^\top + \sigma^2 I$ |
# | Gaussian process | $\mu(X)$ | $k(X, X) + \sigma^2 I$ |
#
# A **Gaussian process** skips the features and starts from the **kernel** $k$. With the matching
# kernel, it gives the same answer. And a kernel can stand for infinitely many features: bumps at
# every position give the squared exponential below, which our 17 already come close to.

# %%
show_source(rg.gp_predict)


# %%
def matching_kernel(A, B):
    return phi(A) @ S0 @ phi(B).T


endless_bumps = SquaredExponential(ell=np.sqrt(2), sigma_f=np.sqrt(0.5 * np.sqrt(np.pi)))
print("matching kernel:    ", *rg.gp_predict(matching_kernel, x, y, x_new, noise_var))
print("squared exponential:", *rg.gp_predict(endless_bumps, x, y, x_new, noise_var))

# %% [markdown]
# ## Three kernels
#
# $$\begin{array}{ll}
# \text{Squared exponential (SE)} & \sigma_f^2 \exp\big(-(x - x')^2 / 2\ell^2\big) \\
# \text{Periodic (Per)} & \sigma_f^2 \exp\big(-2 \sin^2(\pi (x - x') / p) / \ell^2\big) \\
# \text{Linear (Lin)} & \sigma_f^2 (x - c)(x' - c)
# \end{array}$$

# %%
show_source(rg.se_kernel, rg.periodic_kernel, rg.linear_kernel)

# %% [markdown]
# To see what a kernel believes, draw functions from its prior. On a grid, that is one sample from
# $\mathcal{N}(0, k(X, X))$.


# %%
def draw_priors(kernels):
    points = np.linspace(-5, 5, 300)
    _, axes = plt.subplots(2, len(kernels), figsize=(10, 4.2), sharex=True, height_ratios=[2, 3])
    for (top, bottom), (name, kernel) in zip(axes.T, kernels.items(), strict=True):
        top.plot(points, kernel(points, [1.0]), color="black")
        for f, line in zip(kernel.sample(points, 3, random_state=4), LINES, strict=False):
            bottom.plot(points, f, line, linewidth=1.2)
        top.set_title(name)
        bottom.set_xlabel("x")
    axes[0, 0].set_ylabel("k(x, 1)")
    axes[1, 0].set_ylabel("f(x)")
    plt.show()


se, per, lin = SquaredExponential(ell=1), Periodic(ell=1, period=2), Linear(c=0)
draw_priors(
    {"SE: local variation": se, "Per: repeating structure": per, "Lin: linear functions": lin}
)

# %% [markdown]
# ## Combining kernels
#
# Sums and products of kernels are kernels. A sum adds two independent functions. A product calls
# two points similar only if both kernels do.

# %%
draw_priors(
    {
        "Lin × Lin\nquadratic": lin * lin,
        "SE × Per\nlocally periodic": SquaredExponential(ell=3) * per,
        "Lin × SE\nincreasing variation": lin * se,
        "Lin × Per\ngrowing amplitude": lin * per,
    }
)

# %% [markdown]
# ## Choosing the hyper-parameters
#
# Which $\ell$, $\sigma_f$ and $\sigma$? Take those under which the data is most probable. This is
# the [marginal likelihood](16_conjugate_priors.ipynb) again, here the density of
# $y \sim \mathcal{N}(0, B)$:
#
# $$\log p(y) = \underbrace{-\tfrac12 y^\top B^{-1} y}_{\text{fit}}\
# \underbrace{-\ \tfrac12 \log |B|}_{\text{simplicity}} - \tfrac N2 \log 2\pi$$

# %%
lengths = np.geomspace(0.1, 10, 60)
evidence = [
    rg.log_marginal_likelihood(SquaredExponential(ell), x, y, noise_var)[0] for ell in lengths
]


def with_length(ell):
    mean, variance = rg.gp_predict(SquaredExponential(ell), x, y, grid, noise_var)
    fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3))
    draw_band(left, grid, mean, np.sqrt(variance))
    draw_data(left, f"ℓ = {ell}")
    right.semilogx(lengths, evidence)
    right.axvline(ell, color=LIGHT_GREY)
    right.set(xlabel="length ℓ", ylabel="log p(y)", ylim=(-30, -5))
    return fig


slider(with_length, ell=([0.1, 0.2, 0.4, 0.8, 1.4, 2, 3, 5, 10], 0.4))

# %% [markdown]
# A short $\ell$ fits every point and still loses, because it would have fitted anything. No
# validation set was needed to see that. `GaussianProcess.fit` climbs to the peak in all the
# hyper-parameters $\theta$ at once, with the exact gradient:
#
# $$\frac{\partial \log p(y)}{\partial \theta} = \tfrac12 \mathrm{tr}\Big[\big(\alpha\alpha^\top -
# B^{-1}\big)
# \frac{\partial B}{\partial \theta}\Big] \qquad \alpha = B^{-1} y$$

# %%
show_source(rg.log_evidence, rg.log_marginal_likelihood)

# %%
model = GaussianProcess(SquaredExponential(), mean=0).fit(x[:, None], y)
print(model.kernel_)
print(f"noise σ = {np.sqrt(model.noise_var_):.2f}, log p(y) = {model.log_marginal_likelihood_:.2f}")

# %% [markdown]
# ## Carbon dioxide at Mauna Loa
#
# The record has a smooth rise, a yearly cycle whose shape may drift, and small irregularities. Say
# just that, with one term each and rough starting values. A second model also allows for swings
# over a few years. We train both up to the end of 1991, and the marginal likelihood chooses between
# them.

# %%
co2 = load_co2()
past, future = co2[co2["year"] < 1992], co2[co2["year"] >= 1992]

trend = SquaredExponential(ell=50, sigma_f=50)
season = SquaredExponential(ell=100, sigma_f=2) * Periodic(period=1, fixed=["period", "sigma_f"])
short_term = SquaredExponential(ell=1, sigma_f=0.5)
swings, months = SquaredExponential(ell=5, sigma_f=1), SquaredExponential(ell=0.3, sigma_f=0.3)
models = {
    "three terms": GaussianProcess(trend + season + short_term),
    "four terms": GaussianProcess(trend + season + swings + months),
}
for name, model in models.items():
    model.fit(past[["year"]], past["co2"])
    print(f"{name}: log p(y) = {model.log_marginal_likelihood_:.1f}")

best = max(models.values(), key=lambda model: model.log_marginal_likelihood_)
print("\n ", str(best.kernel_).replace(" + ", "\n+ ").replace(" * ", "\n    * "))
print(f"+ noise of {np.sqrt(best.noise_var_):.2f} ppm")

# %% [markdown]
# The fitted lengths are in years. The season takes over a century to change its shape, and the
# last two terms have settled on about a year and on a month or two.
#
# ## Can the band be trusted?
#
# A band shows the uncertainty that remains **if the kernel is right**. A **backtest** checks that,
# within the training years: stop at an earlier date, fit again, and forecast ten years. Then
# measure each error in predicted deviations, $z = (y - \text{mean}) / \text{deviation}$. If the
# band is right, $z$ has a root mean square of 1, and 95% of the months have $|z| < 2$.

# %%
z = []
for stop in range(1970, 1983, 3):
    before, after = past[past["year"] < stop], past[past["year"].between(stop, stop + 10)]
    earlier = GaussianProcess(best.kernel).fit(before[["year"]], before["co2"])
    mean, std = earlier.predict(after[["year"]], return_std=True)
    z.extend((after["co2"] - mean) / std)

widening = np.sqrt(np.mean(np.square(z)))
print(f"{np.mean(np.abs(z) < 2):.0%} inside the band; z has a root mean square of {widening:.2f}")

# %% [markdown]
# The model is too sure of itself, so we widen its band by that factor. Only now do we look at the
# ten held-out years:

# %%
years = np.linspace(1988, 2002, 500)[:, None]
fig, (top, bottom) = plt.subplots(2, 1, figsize=(9, 5.5), sharex=True, height_ratios=[5, 2])
mean, std = best.predict(years, return_std=True)
draw_band(top, years, mean, widening * std)
top.plot(past["year"], past["co2"], ".", color="black", markersize=4, label="training")
top.plot(future["year"], future["co2"], "x", color=COLORS[3], markersize=4, label="held out")
top.set(ylabel="CO₂ (ppm)", xlim=(1988, 2002), ylim=(347, 379))
top.legend(loc="upper left")

mean, std = best.predict(future[["year"]], return_std=True)
draw_band(bottom, future["year"], 0 * mean, widening * std)
bottom.plot(future["year"], 2 * std, ":", color=COLORS[0], label="before widening")
bottom.plot(future["year"], -2 * std, ":", color=COLORS[0])
bottom.legend(handles=bottom.lines[1:2], loc="upper left")
bottom.plot(future["year"], future["co2"] - mean, "x", color=COLORS[3], markersize=4)
bottom.set(xlabel="year", ylabel="actual - forecast (ppm)")
plt.show()


def judge(name, model, X, actual, unit, widening=1):
    mean, std = model.predict(X, return_std=True)
    error = np.sqrt(np.mean((mean - actual) ** 2))
    inside = np.mean(abs(mean - actual) < 2 * widening * std)
    print(f"{name:>15}: error {error:.2f} {unit}, {inside:.0%} inside the band")


line = rg.BayesianLinearRegression().fit(past[["year"]], past["co2"])
for name, model in (models | {"a straight line": line}).items():
    judge(name, model, future[["year"]], future["co2"], "ppm")
judge("four, widened", best, future[["year"]], future["co2"], "ppm", widening)

# %% [markdown]
# The forecast keeps the rise and the season for ten years, and the model with the better marginal
# likelihood also forecasts better.
#
# But the model's own band is too narrow, as the backtest warned. The widened band comes close to
# 95%. It still misses some months around 1993, when the rise slowed. Errors in neighbouring months
# go together, so ten years are only a rough test of a band.
#
# ## With few rows, doubt the kernel too
#
# So far we have picked the likeliest hyper-parameters and then treated them as known. With few rows
# and several columns, that goes wrong. There are so many lengths to tune that some choice of them
# threads every point, and the model concludes that there is hardly any noise.
#
# When you give no kernel, `GaussianProcess` uses a squared exponential with one length for each
# column, and takes two precautions.
#
# 1. It puts a **prior** on the hyper-parameters $\theta$, just as ridge does on the weights, and
#    maximises $p(y \mid \theta)\, p(\theta)$. The prior says that there is probably some noise, and
#    that the columns probably matter about equally. Clear data overrules it.
# 2. It asks how far the prediction would move under the other values of $\theta$ that are still
#    plausible, and adds that to the variance.
#
# Let us fit both ways to 30 mixtures of concrete, and count how many of the other mixtures fall
# inside the band. We repeat that for 20 random choices of the 30.

# %%
concrete, target = load_concrete().drop_duplicates(), "compressive_strength"
inputs, outputs = concrete.drop(columns=target).to_numpy(), concrete[target].to_numpy()
recipes = {
    "likeliest kernel": GaussianProcess(SquaredExponential(ell=inputs.std(axis=0))),
    "default": GaussianProcess(),
}

inside = {name: [] for name in recipes}
for _ in range(20):
    train, test = np.split(rng.permutation(len(outputs)), [30])
    for name, model in recipes.items():
        model.fit(inputs[train], outputs[train])
        mean, std = model.predict(inputs[test], return_std=True)
        inside[name].append(100 * np.mean(abs(mean - outputs[test]) < 2 * std))

# %%
fig, ax = plt.subplots(figsize=(7.5, 2.4))
for name, shares in inside.items():
    ax.plot(shares, [f"{name}\n(mean {np.mean(shares):.0f}%)"] * len(shares), "o", alpha=0.5)
ax.axvline(95, color="black", linestyle=":", label="the promised 95%")
ax.set(xlabel="new mixtures inside the band (%)", ylim=(-0.6, 1.6))
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# Each dot is one choice of 30 rows. The likeliest kernel promises 95% and usually delivers much
# less. The default stays close to the promise.
#
# ## On your own data
#
# Start with no kernel, and the model finds its own scales, whatever the columns' units. Time grows
# as $N^3$ and memory as $N^2$, so the limit is 10,000 rows. Beyond that, use
# `BayesianLinearRegression` on basis functions.

# %%
frame, target = load_concrete().query("age == 28"), "compressive_strength"  # Put your own here.
frame = frame.drop(columns="age").drop_duplicates().sample(frac=1, random_state=0)
inputs, outputs = frame.drop(columns=target), frame[target]

for name, model in ("linear", rg.BayesianLinearRegression()), ("GP", GaussianProcess()):
    judge(name, model.fit(inputs[:300], outputs[:300]), inputs[300:], outputs[300:], "MPa")

# %% [markdown]
# Now try the [exercises](exercises/21_gaussian_processes.ipynb), or go on to
# [the four families of clustering](22_clustering_families.ipynb).
