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

# %%
from itertools import cycle

import matplotlib.pyplot as plt
import numpy as np

from tfml.anomaly import estimate_gaussian, log_density, train_val_test_split
from tfml.datasets import load_hypothyroid
from tfml.exercises import check, hint, progress, ready, solution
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

# %%
progress("03_anomaly_features")
