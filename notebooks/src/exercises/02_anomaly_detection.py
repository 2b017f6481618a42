# %% [markdown]
# # Exercises 2: anomaly detection
#
# You will fit a Gaussian to healthy patients, score new ones, and choose the threshold. Then your
# detector looks for an underactive thyroid in real blood tests. The
# [walkthrough](../02_anomaly_detection.ipynb) has the ideas.
#
# Fill in a function and run its cell. `check` tries it and tells you what it finds. If you are
# stuck, `hint(estimate_gaussian)` gives one more hint on each call, and
# `solution(estimate_gaussian)` shows an answer.

# %%
import matplotlib.pyplot as plt
import numpy as np

from tfml.anomaly import precision_recall_f1, train_val_test_split
from tfml.datasets import load_hypothyroid
from tfml.exercises import check, hint, progress, ready, solution
from tfml.plots import COLORS, use_style

use_style()

# %% [markdown]
# ## 1. Fit the Gaussians
#
# $$\mu_j = \frac{1}{m} \sum_{i=1}^m x_j^{(i)} \qquad
# \sigma_j^2 = \frac{1}{m} \sum_{i=1}^m \left(x_j^{(i)} - \mu_j\right)^2$$
#
# `X` is (m, n), with one example in each row. Return `(mu, var)`, each of shape (n,).


# %%
def estimate_gaussian(X):
    """Return (mu, var): the mean and the variance of each feature."""
    # Your code here.


check(estimate_gaussian)

# %% [markdown]
# ## 2. How likely is an example?
#
# $$p(x) = \prod_{j=1}^n \frac{1}{\sqrt{2\pi}\,\sigma_j}
# \exp\left(-\frac{(x_j - \mu_j)^2}{2\sigma_j^2}\right)$$
#
# Return $\log p(x)$ for each row of `X`, as (m,). Use the natural logarithm. `mu` and `var` are
# (n,), and `var` holds each $\sigma_j^2$. It must also work for a far outlier, or a thousand
# features, where $p(x)$ is too small for a float.


# %%
def log_density(X, mu, var):
    """Return log p(x), (m,), for each row of X."""
    # Your code here.


check(log_density)

# %% [markdown]
# ## 3. Choose the threshold
#
# An example is flagged when $p < \varepsilon$. With $tp$ anomalies caught, $fp$ false alarms and
# $fn$ anomalies missed:
#
# $$\text{precision} = \frac{tp}{tp + fp} \qquad \text{recall} = \frac{tp}{tp + fn} \qquad
# F_1 = \frac{2 \cdot \text{precision} \cdot \text{recall}}{\text{precision} + \text{recall}}$$
#
# $F_1$ is 0 when nothing is caught. `y_val` is (m,), with 1 for an anomaly. `p_val` is (m,), and
# holds densities or their logs. Return `(epsilon, F1)` for the best $F_1$. Any `epsilon` that earns
# it will do, and you may assume that flagging everything is not best.


# %%
def select_threshold(y_val, p_val):
    """Return (epsilon, F1): the best threshold, and its score."""
    # Your code here.


check(select_threshold)

# %% [markdown]
# ## Your detector finds ill patients
#
# It learns from healthy patients only, and takes its threshold from the validation set. The picture
# and the scores are of the test set, which it has never seen. Both blood tests have a long tail, so
# we take their square roots.

# %%
if ready(estimate_gaussian, log_density, select_threshold):
    patients = load_hypothyroid().dropna()
    X_train, X_val, y_val, X_test, y_test = train_val_test_split(
        np.sqrt(patients[["FTI", "TSH"]].to_numpy()), patients["ill"].to_numpy(), random_state=0
    )
    mu, var = map(np.asarray, estimate_gaussian(X_train))

    def log_p(X):
        return np.asarray(log_density(X, mu, var))

    log_epsilon, _ = select_threshold(y_val, log_p(X_val))
    P, R, F1 = precision_recall_f1(y_test, log_p(X_test) < log_epsilon)
    print(f"On the test set: precision {P:.2f}, recall {R:.2f}, F1 {F1:.2f}")

    grid = np.stack(np.meshgrid(np.linspace(0, 25, 80), np.linspace(0, 20, 80)), axis=-1)
    heights = log_p(grid.reshape(-1, 2)).reshape(80, 80)
    plt.contour(*grid.T, heights.T, [log_epsilon], colors="black", linestyles="solid")
    plt.scatter(*X_test[y_test == 0].T, s=10, color=COLORS[0], label="healthy")
    plt.scatter(*X_test[y_test == 1].T, s=25, color=COLORS[1], marker="x", label="ill")
    plt.xlabel("√FTI (free thyroxine index)")
    plt.ylabel("√TSH (TSH in mU/L)")
    plt.title("Outside the curve, p(x) < ε")
    plt.legend()
    plt.show()

# %% [markdown]
# ## To think about
#
# **1. Your `log_density` returns a positive number, so p(x) > 1. Is that a bug?**
#
# <details><summary>Answer</summary>
#
# No. p(x) is a density, not a probability: only its area must be 1. A Gaussian with σ = 0.1 is
# nearly 4 high at its peak.
#
# </details>
#
# **2. One patient in 20 is ill. Why not choose ε by accuracy?**
#
# <details><summary>Answer</summary>
#
# A detector that flags nobody is already 95% accurate, so accuracy hardly tells a good detector
# from a useless one. That detector's F1 is 0.
#
# </details>
#
# **3. Why report the test set's F1, when `select_threshold` has already given you one?**
#
# <details><summary>Answer</summary>
#
# ε was picked to make that F1 as high as it can be on the validation set, luck included. Only
# examples that played no part in the choice give a fair figure.
#
# </details>

# %%
progress("02_anomaly_detection")
