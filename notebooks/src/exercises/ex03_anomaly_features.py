# %% [markdown]
# # Exercises 3: judging features
#
# A new feature is worth keeping only if the detector gets better. You will write a transform, and
# the scores that judge it, and use them to compare three sets of features. The
# [walkthrough](../03_anomaly_features.ipynb) has the ideas.
#
# Fill in a function and run its cell. `check` tries it and tells you what it finds. If you are
# stuck, `hint(log_transform)` gives one more hint on each call, and `solution(log_transform)` shows
# an answer.
#
# Real data comes in many forms, so `check` may also give you arrays of integers, or numbers that
# are very large or very small. Take care that no result is cut to a whole number, or swayed by a
# small constant that you add.

# %%
from itertools import cycle

import matplotlib.pyplot as plt
import numpy as np

from tfml.anomaly import estimate_gaussian, log_density, train_val_test_split
from tfml.datasets import load_hypothyroid
from tfml.exercises import check, check_task, hint, progress, ready, solution
from tfml.plots import LINES, use_style

use_style()

# %% [markdown]
# ## 1. Pull in a long tail
#
# $$x_j \leftarrow \log(x_j + c_j)$$
#
# Choose each $c_j$ so that the logarithm is 0 at the feature's lowest value in `X_train`. `X_train`
# is (m, n), and `X` holds other examples with the same n features. Return `X` transformed, in its
# own shape.


# %%
def log_transform(X_train, X):
    """Return log(X + c), with each feature's c taken from X_train."""
    # Your code here.


check(log_transform)

# %% [markdown]
# ## 2. Precision, recall and F1
#
# $$\text{precision} = \frac{tp}{tp + fp} \qquad \text{recall} = \frac{tp}{tp + fn} \qquad
# F_1 = \frac{2 \cdot \text{precision} \cdot \text{recall}}{\text{precision} + \text{recall}}$$
#
# $tp$ counts the anomalies that were flagged, $fp$ the normal examples that were flagged, and $fn$
# the anomalies that were not.
#
# `y` is (m,), with 1 for an anomaly and 0 otherwise. `flagged` is (m,), and holds True or False.
# Return `(precision, recall, f1)`. Where a ratio would be 0/0, it counts as 0.


# %%
def precision_recall_f1(y, flagged):
    """Return (precision, recall, f1), each from 0 to 1."""
    # Your code here.


check(precision_recall_f1)

# %% [markdown]
# ## Your transform pulls in a tail
#
# The training set decides $c$, and the validation set gets the same one.

# %%
if ready(log_transform):
    patients = load_hypothyroid().dropna()
    X_train, X_val, y_val, _, _ = train_val_test_split(
        patients[["TSH"]].to_numpy(), patients["ill"].to_numpy(), random_state=0
    )
    versions = {"TSH (mU/L)": X_val, "log(TSH + c)": np.asarray(log_transform(X_train, X_val))}
    fig, axes = plt.subplots(1, 2, figsize=(9, 2.8))
    for ax, (name, x) in zip(axes, versions.items(), strict=True):
        ax.hist(x[y_val == 0], bins=30)
        ax.set(xlabel=name, ylabel="healthy patients")
    plt.show()

# %% [markdown]
# ## Your scores choose the features
#
# Each curve is one detector on the validation set, as ε rises and more patients are flagged. Nearer
# the top right is better. The dot marks the best F1. Add a set of features of your own to
# `feature_sets`, and see where it lands.

# %%
if ready(precision_recall_f1):
    patients = load_hypothyroid().dropna()
    TSH, TT4, T4U = patients["TSH"], patients["TT4"], patients["T4U"]
    ratio = TT4 / T4U.clip(lower=0.3)  # A few records have a T4U of 0.
    feature_sets = {
        "TT4 and T4U": [TT4, T4U],
        "√(TT4 / T4U)": [np.sqrt(ratio)],
        "√(TT4 / T4U) and log(TSH + 1)": [np.sqrt(ratio), np.log(TSH + 1)],
    }
    for (name, columns), line in zip(feature_sets.items(), cycle(LINES), strict=False):
        X_train, X_val, y_val, _, _ = train_val_test_split(
            np.column_stack(columns), patients["ill"].to_numpy(), random_state=0
        )
        log_p = log_density(X_val, *estimate_gaussian(X_train))
        scores = [precision_recall_f1(y_val, log_p < cut) for cut in np.unique(log_p)[1:]]
        P, R, F1 = np.array(scores).T
        [curve] = plt.plot(R[R > 0], P[R > 0], line, label=f"{name}: F1 {F1.max():.2f}")
        plt.scatter(R[F1.argmax()], P[F1.argmax()], color=curve.get_color())
    plt.xlabel("recall (share of the ill who are flagged)")
    plt.ylabel("precision (share of flags that are right)")
    plt.gcf().legend(loc="outside lower center", ncols=2)
    plt.show()

# %% [markdown]
# ## To think about
#
# **1. A detector flags everyone, and 1 in 20 is ill. What are its three scores?**
#
# <details><summary>Answer</summary>
#
# Precision is 0.05 and recall is 1, so F1 = 0.1 / 1.05, or about 0.095. Their plain average would
# be over 0.5. F1 stays near the worse of the two.
#
# </details>
#
# **2. The ratio holds nothing that TT4 and T4U do not. Why does it help?**
#
# <details><summary>Answer</summary>
#
# The model looks at each feature alone. A patient can have an ordinary TT4 and an ordinary T4U that
# are unusual together. The ratio turns that combination into one unusual number.
#
# </details>
#
# **3. You try fifty sets of features, and keep the one with the best validation F1. What will the
# test set say?**
#
# <details><summary>Answer</summary>
#
# Probably a lower F1. With so few ill patients, the winner of fifty tries was partly lucky. That is
# why the test set is kept until all the choices are made.
#
# </details>

# %% [markdown]
# ## Find the bug
#
# The three tasks from here on are for practice, and earn no marks. In the first, mend the function
# and run its cell again, until `check_task` passes it.
#
# Skewness measures how lopsided a feature is. It is the mean cube of the number of standard
# deviations by which a value lies above the mean, and it is near 0 for a bell curve. It should not
# depend on the units. Yet here the same times look lopsided in minutes, and symmetric in seconds.


# %%
def skewness(X):
    """Return the skewness of each column of X, (n,)."""
    centred = X - X.mean(axis=0)
    spread = np.mean(centred**2, axis=0)
    return np.mean((centred / spread) ** 3, axis=0)


minutes = np.random.default_rng(0).exponential(size=(1000, 1))
print("In minutes:", skewness(minutes).round(3), " In seconds:", skewness(60 * minutes).round(3))
check_task(skewness)

# %% [markdown]
# <details><summary>Hint</summary>
#
# If `X` is in seconds, what are the units of `spread`, and of `centred / spread`?
#
# </details>
#
# <details><summary>The bug</summary>
#
# `spread` is the variance, in seconds squared, so the units do not cancel. Its square root is the
# standard deviation. Changing the units is a quick test of any quantity that should have none.
#
# ```diff
# -    spread = np.mean(centred**2, axis=0)
# +    spread = np.sqrt(np.mean(centred**2, axis=0))
# ```
#
# </details>

# %% [markdown]
# ## Derive it
#
# A share $s$ of all patients is ill. Your detector flags a share $r$ of the ill, which is its
# recall, and a share $f$ of the healthy, which is its false alarm rate. Imagine $m$ patients, count
# who is flagged, and find the precision in terms of $s$, $r$ and $f$.
#
# Work it out on paper, and then type your formula. `check_task` finds the same number in another
# way, and compares.


# %%
def precision_from_rates(share_ill, recall, false_alarm_rate):
    """Return the precision, from 0 to 1."""
    # Your formula here.


check_task(precision_from_rates)

# %% [markdown]
# <details><summary>The derivation</summary>
#
# Of the $ms$ ill patients, $msr$ are flagged. Of the $m(1 - s)$ healthy ones, $m(1 - s)f$ are
# flagged. Precision is the ill patients' share of all the flagged, and $m$ cancels:
#
# $$\text{precision} = \frac{sr}{sr + (1 - s)f}$$
#
# With $r = 0.9$ and $f = 0.04$, it is 0.91 in a clinic where 30% are ill, and 0.19 in a town where
# 1% are. So precision and F1 describe the population as well as the detector.
#
# ```python
# def precision_from_rates(share_ill, recall, false_alarm_rate):
#     caught = share_ill * recall
#     return caught / (caught + (1 - share_ill) * false_alarm_rate)
# ```
#
# </details>

# %% [markdown]
# ## Which method, and why?
#
# A bank's detector uses the amount that a customer spends in a day. Most days are under 100, some
# are exactly 0, and a few honest ones are in the thousands. The histogram has a long right tail,
# and those honest days keep being flagged. What should be done to the feature?
#
# - **A.** Subtract its mean, and divide by its standard deviation.
# - **B.** Replace x by log(x).
# - **C.** Replace x by log(x + 1), in every set.
#
# Choose one, and give your reason in a sentence. Say what is wrong with the others, too.
#
# <details><summary>If you chose A</summary>
#
# **There is a better choice.** The Gaussian model already allows for the mean and the spread.
# Shifting and stretching leave the histogram's shape as it was, so the same days would still look
# the most unusual.
#
# </details>
#
# <details><summary>If you chose B</summary>
#
# **There is a better choice.** This does pull in the tail, but log(0) is minus infinity. A single
# day with no spending would ruin the mean and the variance.
#
# </details>
#
# <details><summary>If you chose C</summary>
#
# **This is the best choice.** The logarithm pulls in the tail, and adding 1 keeps the zeros finite.
# Look at the new histogram, try other constants, and compare them by F1 on the validation set.
#
# </details>

# %%
progress("03_anomaly_features")
