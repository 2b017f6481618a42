# %% [markdown]
# # Anomaly detection
#
# You have many examples of what is normal, and few or none of what can go wrong. Is this new
# example unusual? The plan is to model the density $p(x)$ of normal examples, and to raise a flag
# wherever $p(x) < \varepsilon$.
#
# By the end you can fit that model, read its contours, choose $\varepsilon$ with a few labels, and
# report honestly how well it works.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml.anomaly import (
    GaussianAnomalyDetector,
    estimate_gaussian,
    log_density,
    precision_recall_f1,
    select_threshold,
    train_val_test_split,
)
from tfml.datasets import load_hypothyroid
from tfml.exercises import show_source
from tfml.plots import GREY, slider, use_style
from tfml.plots.anomaly import draw_bell, draw_contours, draw_examples

use_style()

# %% [markdown]
# ## The data, in three sets
#
# These are blood tests of real patients, a few of whom have an underactive thyroid. We keep those
# with every test on record, and split them before we look.
#
# - The **training** set has healthy patients only. It fits $p(x)$.
# - The **validation** set (the notes' cross-validation set) has a few ill ones. It chooses
#   $\varepsilon$.
# - The **test** set has the other ill ones. It is used last, and chooses nothing.

# %%
patients = load_hypothyroid().dropna()
X_train, X_val, y_val, X_test, y_test = train_val_test_split(
    patients.drop(columns="ill"), patients["ill"], random_state=0
)
pd.DataFrame(
    {
        "patients": [len(X_train), len(X_val), len(X_test)],
        "ill": [0, y_val.sum(), y_test.sum()],
    },
    index=["training", "validation", "test"],
)

# %% [markdown]
# ## The Gaussian distribution
#
# $$p(x; \mu, \sigma^2) = \frac{1}{\sqrt{2\pi}\,\sigma}
#   \exp\left(-\frac{(x - \mu)^2}{2\sigma^2}\right)$$
#
# The mean $\mu$ is the centre of the bell, and the standard deviation $\sigma$ is its width. Both
# come from the training examples:
#
# $$\mu = \frac{1}{m} \sum_{i=1}^m x^{(i)} \qquad
#   \sigma^2 = \frac{1}{m} \sum_{i=1}^m (x^{(i)} - \mu)^2$$
#
# Here is the library's own code for them. We will come to `full` later.

# %%
show_source(estimate_gaussian)

# %% [markdown]
# We fit a Gaussian to TT4, the total level of the hormone thyroxine, and one to T4U, its uptake
# ratio.

# %%
two = ["TT4", "T4U"]
names = {"xlabel": "TT4 (nmol/L)", "ylabel": "T4U (ratio)"}
X = X_train[two].to_numpy()

mu, var = estimate_gaussian(X)

fig, axes = plt.subplots(1, 2, figsize=(9, 3))
for j, (ax, name) in enumerate(zip(axes, names.values(), strict=True)):
    draw_bell(ax, X[:, j])
    ax.set(xlabel=name, title=f"μ = {mu[j]:.3g}, σ = {var[j] ** 0.5:.2g}")
plt.show()

# %% [markdown]
# ### Why p can exceed 1
#
# The right-hand bell rises above 1. Only the area under it must be 1, so a narrow bell has to be
# tall.
#
# > **In the notes** $p(x)$ is called a probability. It is a **density**: probability per unit of
# > $x$.

# %%
x = np.linspace(-4, 4, 801)

fig, ax = plt.subplots(figsize=(7, 3))
for sigma, line in (1, ":"), (0.3, "--"), (0.1, "-"):
    p = np.exp(log_density(x[:, None], [0], [sigma**2]))
    ax.plot(x, p, line, label=f"σ = {sigma}: peak {p.max():.2f}, area {np.trapezoid(p, x):.2f}")
ax.set(xlabel="x", ylabel="density p(x)")
ax.legend()
plt.show()

# %% [markdown]
# It follows that $\varepsilon$ depends on the units. No value of it is "small" for every data set.
#
# ## The algorithm
#
# 1. Choose $n$ features that might give an anomaly away.
# 2. Fit $\mu_j$ and $\sigma_j^2$ for each.
# 3. For a new $x$, multiply the features' densities, and flag it if $p(x) < \varepsilon$:
#
# $$p(x) = \prod_{j=1}^n p(x_j; \mu_j, \sigma_j^2)$$
#
# One very unusual feature is enough to make the product small. The code works out $\log p(x)$. The
# logarithm turns the product into a sum, and undoes the $\exp$ in each Gaussian:
#
# $$\log p(x) = -\frac{1}{2} \sum_{j=1}^n \log(2\pi\sigma_j^2)
#   - \sum_{j=1}^n \frac{(x_j - \mu_j)^2}{2\sigma_j^2}$$

# %%
show_source(log_density)

# %%
V = X_val[two].to_numpy()
p_val = np.exp(log_density(V, mu, var))

fig, ax = plt.subplots(figsize=(8, 4.2))
draw_examples(ax, V, y_val)
draw_contours(ax, mu, var, [1e-2, 1e-3, 1e-5, 1e-8])
ax.set(**names, title="Validation patients, and the contours of p(x)")
fig.legend(loc="outside right center")
plt.show()

# %% [markdown]
# The density falls away from the centre in ellipses. The ill patients lie at its left edge, where
# thyroxine is low.
#
# Why work with $\log p(x)$? A product of many small numbers becomes too small for the computer,
# and then every example looks equally impossible:

# %%
many = np.random.default_rng(0).normal(size=(1, 1000))  # One ordinary example, 1,000 features.
print("p     =", (np.exp(-(many**2) / 2) / np.sqrt(2 * np.pi)).prod())
print("log p =", log_density(many, np.zeros(1000), np.ones(1000))[0].round())

# %% [markdown]
# ## Judging a detector
#
# A single number makes every later choice easier. Accuracy is the wrong one, because anomalies
# are rare:

# %%
print(f"Calling everyone healthy is {(y_val == 0).mean():.0%} accurate, and finds nobody.")

# %% [markdown]
# Count instead the true positives $tp$ (ill and flagged), the false positives $fp$ (healthy but
# flagged) and the false negatives $fn$ (ill but missed).
#
# $$\text{precision} = \frac{tp}{tp + fp} \qquad \text{recall} = \frac{tp}{tp + fn} \qquad
#   F_1 = \frac{2 \cdot \text{precision} \cdot \text{recall}}{\text{precision} + \text{recall}}$$
#
# Precision is the share of flags that are right. Recall is the share of anomalies that are found.
# $F_1$ is high only if both are.

# %%
show_source(precision_recall_f1)

# %% [markdown]
# Move $\varepsilon$: everything outside its contour is flagged.


# %%
def show(epsilon):
    flagged = p_val < epsilon
    precision, recall, f1 = precision_recall_f1(y_val, flagged)
    fig, ax = plt.subplots(figsize=(8, 4.2))
    draw_examples(ax, V, y_val, flagged)
    draw_contours(ax, mu, var, [epsilon], color="black")
    ax.set(**names, title=f"precision {precision:.2f}, recall {recall:.2f}, F1 {f1:.2f}")
    fig.legend(loc="outside right center")
    return fig


slider(show, epsilon=([1e-8, 1e-6, 1e-5, 1e-4, 2e-4, 5e-4, 1e-3, 2e-3, 5e-3, 1e-2], 1e-3))

# %% [markdown]
# A larger $\varepsilon$ finds more of the ill, and flags more of the healthy. Some healthy patients
# are flagged at almost any $\varepsilon$: unusual is not the same as ill.
#
# ## Choosing ε
#
# Take the $\varepsilon$ with the best $F_1$ on the validation set. The flags change only when
# $\varepsilon$ passes one of the examples, so `select_threshold` sorts them and tries every cut
# that could be best.

# %%
show_source(select_threshold)

# %% [markdown]
# From here on we use all six features.

# %%
mu, var = estimate_gaussian(X_train)
p_val = np.exp(log_density(X_val, mu, var))
epsilon, f1 = select_threshold(y_val, p_val)

cuts = np.sort(p_val)
scores = pd.DataFrame([precision_recall_f1(y_val, p_val < cut) for cut in cuts], index=cuts)

fig, ax = plt.subplots()
for name, line in ("precision", "--"), ("recall", ":"), ("f1", "-"):
    ax.semilogx(scores[name], line, drawstyle="steps-pre", label=name.replace("f1", "F1"))
ax.axvline(epsilon, color=GREY, linewidth=1)
ax.set(xlabel="ε", ylabel="score on the validation set", xlim=(1e-22, cuts[-1]))
ax.set_title(f"The best F1 is {f1:.2f}, at ε = {epsilon:.1e}")
ax.legend()
plt.show()

# %% [markdown]
# The course's lab tries 1,000 evenly spaced values of $\varepsilon$ instead. But densities spread
# over many powers of ten, so an even grid is coarsest just where the anomalies are. It can tie with
# the exact search, and never beat it.

# %%
grid = np.linspace(p_val.min(), p_val.max(), 1000)
print(f"Patients below the grid's first step: {(p_val < grid[1]).sum()}")
print(f"Best F1 on the grid: {max(precision_recall_f1(y_val, p_val < e).f1 for e in grid):.3f}")
print(f"Best F1 of any cut:  {f1:.3f}")

# %% [markdown]
# ## Features that move together
#
# Multiplying densities treats the features as independent, which is why the ellipses above lie
# square to the axes. But the cloud of patients is tilted. A Gaussian with a full **covariance
# matrix** $\Sigma$ can tilt with it:
#
# $$p(x) = \frac{1}{\sqrt{\det(2\pi\Sigma)}}
#   \exp\left(-\tfrac{1}{2} (x - \mu)^\top \Sigma^{-1} (x - \mu)\right)$$

# %%
fig, axes = plt.subplots(1, 2, figsize=(10, 3.8), sharey=True)
for ax, name, full in (axes[0], "One Gaussian each", False), (axes[1], "Full covariance", True):
    gaussian = estimate_gaussian(X, full=full)
    log_p = log_density(V, *gaussian)
    log_epsilon, f1 = select_threshold(y_val, log_p)  # Logs in, log out.
    draw_examples(ax, V, y_val, log_p < log_epsilon)
    draw_contours(ax, *gaussian, [np.exp(log_epsilon)], color="black")
    ax.set(**names, title=f"{name}: best F1 {f1:.2f}")
    ax.label_outer()
fig.legend(*ax.get_legend_handles_labels(), loc="outside right center")
plt.show()

# %% [markdown]
# The tilted ellipse knows that low thyroxine is stranger when the uptake is high. The price is
# about $n^2/2$ more numbers to learn, so it wants many more examples than features.
#
# ## The test, once
#
# `GaussianAnomalyDetector` does all of the above. With `transforms=None` it is the notes'
# algorithm. By default it first reshapes lopsided features, as the
# [next notebook](03_anomaly_features.ipynb) explains. We choose among four detectors on the
# validation set.

# %%
detectors = {
    "the notes": GaussianAnomalyDetector(transforms=None),
    "full covariance": GaussianAnomalyDetector(transforms=None, covariance_type="full"),
    "transforms (the default)": GaussianAnomalyDetector(),
    "both": GaussianAnomalyDetector(covariance_type="full"),
}
for detector in detectors.values():
    detector.fit(X_train).tune_threshold(X_val, y_val)

validation = pd.DataFrame([d.evaluate(X_val, y_val) for d in detectors.values()], list(detectors))
validation.round(2)

# %%
winner = validation["f1"].idxmax()
precision, recall, f1 = detectors[winner].evaluate(X_test, y_test)
print(f"{winner}, on the test set: precision {precision:.2f}, recall {recall:.2f}, F1 {f1:.2f}")

# %% [markdown]
# That is the figure to report. The validation figure tends to flatter, because both the detector
# and its $\varepsilon$ were picked to make it high. With so few ill patients, both are rough.
#
# ## On your own data
#
# Fit to a frame of examples that are all, or nearly all, normal. It may hold text and gaps. Without
# labels, $\varepsilon$ is set so that about 1% of new normal examples fall below it;
# `false_alarm_rate` changes that. `predict` gives 1 for an anomaly. `explain` says how many
# standard deviations out each feature is.

# %%
detector = GaussianAnomalyDetector().fit(X_train)
flagged = X_val[detector.predict(X_val) == 1]
print(f"{len(flagged)} of {len(X_val)} patients are flagged. The first five:")
detector.explain(flagged).head().round(1)

# %% [markdown]
# Now try the [exercises](exercises/02_anomaly_detection.ipynb), or go on to
# [choosing features](03_anomaly_features.ipynb).
