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
#
# Real data comes in many forms, so `check` may also give you arrays of integers, or numbers that
# are very large or very small. Take care that no result is cut to a whole number, or swayed by a
# small constant that you add.

# %%
import matplotlib.pyplot as plt
import numpy as np

from tfml.anomaly import precision_recall_f1, train_val_test_split
from tfml.datasets import load_hypothyroid
from tfml.exercises import check, check_task, hint, progress, ready, solution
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

# %% [markdown]
# ## Find the bug
#
# The three tasks from here on are for practice, and earn no marks. In the first, mend the function
# and run its cell again, until `check_task` passes it.
#
# With no labelled anomalies, you can still set ε by deciding what share of the normal examples may
# raise a false alarm. Here we allow 5% of 10,000, so about 500 should be flagged. Hardly any are.


# %%
def alarm_threshold(log_p, share):
    """Return the log ε below which this share (from 0 to 1) of log_p lies."""
    return np.percentile(log_p, share)


healthy_scores = -np.random.default_rng(0).exponential(size=10_000)
print("Flagged:", np.sum(healthy_scores < alarm_threshold(healthy_scores, 0.05)))
check_task(alarm_threshold)

# %% [markdown]
# <details><summary>Hint</summary>
#
# By what factor is the count too small? Which `share` would give you the median?
#
# </details>
#
# <details><summary>The bug</summary>
#
# `np.percentile` counts from 0 to 100, so 0.05 asks for a twentieth of one per cent. `np.quantile`
# counts from 0 to 1. A detector that is too quiet looks as if all is well, so always count how many
# examples a threshold flags.
#
# ```diff
# -    return np.percentile(log_p, share)
# +    return np.quantile(log_p, share)
# ```
#
# </details>

# %% [markdown]
# ## Derive it
#
# With one feature, the rule $p(x) < \varepsilon$ flags everything that is further than some
# distance $d$ from the mean. Solve
#
# $$\frac{1}{\sqrt{2\pi}\,\sigma} \exp\left(-\frac{d^2}{2\sigma^2}\right) = \varepsilon$$
#
# for $d$. You may assume that ε is lower than the peak of the curve.
#
# Work it out on paper, and then type your formula. `check_task` finds the same number in another
# way, and compares.


# %%
def alarm_distance(sigma, epsilon):
    """Return d, one positive number."""
    # Your formula here.


check_task(alarm_distance)

# %% [markdown]
# <details><summary>The derivation</summary>
#
# Multiply both sides by $\sqrt{2\pi}\,\sigma$, and take logarithms. That gives
# $-d^2 / (2\sigma^2) = \log(\sqrt{2\pi}\,\sigma\varepsilon)$, so
#
# $$d = \sigma \sqrt{-2 \log\left(\sqrt{2\pi}\,\sigma\varepsilon\right)}$$
#
# The boundary moves slowly. With σ = 1, going from ε = 0.001 to ε = 0.000001 takes it only from 3.5
# to 5.1. That is why useful values of ε span many powers of ten.
#
# ```python
# def alarm_distance(sigma, epsilon):
#     return sigma * np.sqrt(-2 * np.log(np.sqrt(2 * np.pi) * sigma * epsilon))
# ```
#
# </details>

# %% [markdown]
# ## Which method, and why?
#
# A factory has measured heat and vibration on 10,000 good engines and 12 faulty ones. Nearly every
# one of the 12 failed in a different way, and the next fault will probably be new again. How should
# it screen engines?
#
# - **A.** Fit a Gaussian to good engines, and use the faulty ones to choose ε and to test.
# - **B.** Train a classifier on the labels "good" and "faulty".
# - **C.** Run k-means with K = 2, and call the smaller cluster faulty.
#
# Choose one, and give your reason in a sentence. Say what is wrong with the others, too.
#
# <details><summary>If you chose A</summary>
#
# **This is the best choice.** There is plenty of data on what normal looks like, and anything far
# from normal is flagged, whether or not that fault has been seen before. The 12 are too few to
# learn from, but they give a rough check of the threshold.
#
# </details>
#
# <details><summary>If you chose B</summary>
#
# **There is a better choice.** A classifier learns what the known faults look like, so it has no
# reason to flag a new kind. It would be the better choice with hundreds of faults of a few kinds
# that keep coming back.
#
# </details>
#
# <details><summary>If you chose C</summary>
#
# **There is a better choice.** The faults do not resemble each other, so they form no cluster.
# K-means will probably lower its cost most by cutting the 10,000 good engines in two.
#
# </details>

# %%
progress("02_anomaly_detection")
