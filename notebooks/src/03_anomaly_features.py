# %% [markdown]
# # Choosing features for anomaly detection
#
# A classifier learns from its labels which features matter. An anomaly detector has no labels to
# learn from, so that work falls to you. What should you feed it, and when should you use a
# classifier after all?
#
# By the end you can make a feature look Gaussian, turn a missed anomaly into a new feature, and
# choose between anomaly detection and supervised learning. You can also handle text, gaps, and
# normal examples that come in groups. This follows on from
# [anomaly detection](02_anomaly_detection.ipynb), with the same patients in the same three sets.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

from tfml.anomaly import (
    GaussianAnomalyDetector,
    Log,
    Power,
    log_frequency,
    log_transform,
    precision_recall_f1,
    train_val_test_split,
)
from tfml.datasets import load_hypothyroid, load_penguins
from tfml.exercises import show_source
from tfml.plots import COLORS, GREY, hatch_bars, slider, use_style
from tfml.plots.anomaly import draw_bell, draw_examples, draw_normal_region

use_style()

patients = load_hypothyroid().dropna()
X_train, X_val, y_val, X_test, y_test = train_val_test_split(
    patients.drop(columns="ill"), patients["ill"], random_state=0
)

# %% [markdown]
# ## Make the features Gaussian
#
# The model puts a bell on every feature, so plot each one and see if a bell fits. FTI, an index of
# free thyroxine, has a long tail to the right. That tail widens the bell, until an FTI near zero,
# which is a real sign of illness, no longer looks rare.
#
# The notes' remedy is to replace $x$ by $\log(x + c)$, or by a power such as $\sqrt{x}$. Both pull
# a right tail in.

# %%
fti = X_train["FTI"]
versions = {"FTI": fti, "√FTI": np.sqrt(fti), "log(FTI + 30)": np.log(fti + 30)}

fig, axes = plt.subplots(1, 3, figsize=(10, 2.8))
for ax, (name, x) in zip(axes, versions.items(), strict=True):
    draw_bell(ax, x)
    ax.set(xlabel=name, title=f"skewness {x.skew():.1f}")
plt.show()

# %% [markdown]
# Skewness is 0 for a symmetric histogram. The smaller $c$ is, the harder the logarithm pulls. Try
# some values. With $c = 1$ it pulls too hard: the lowest values are flung far out to the left.


# %%
def show(c):
    x = np.log(fti + c)
    fig, ax = plt.subplots(figsize=(6, 2.8))
    draw_bell(ax, x)
    ax.set(xlabel=f"log(FTI + {c})", title=f"skewness {x.skew():.1f}")
    return fig


slider(show, c=([1, 3, 10, 30, 100, 300, 1000], 1))

# %% [markdown]
# The simplest rule picks the $c$ that takes the lowest training value to $\log 1 = 0$.

# %%
show_source(log_transform)

# %% [markdown]
# That rule can pull too hard. So by default the detector tries several logarithms and powers for
# each feature, and chooses among them on the training set.

# %%
detector = GaussianAnomalyDetector().fit(X_train)
for name, transform in zip(X_train.columns, detector.transforms_, strict=True):
    print(f"{name:4} {transform or 'left as it is'}")

# %% [markdown]
# It prefers mild transforms. A strong one flattens the long tail, and the anomalies may live there.
# You can also name your own, and let the validation set judge.

# %%
choices = {
    "none": None,
    "square roots": {name: Power(0.5) for name in X_train.columns},
    "log(x + 0.01)": {name: Log(0.01) for name in X_train.columns},
    "chosen for each feature": "auto",
}
for name, transforms in choices.items():
    model = GaussianAnomalyDetector(transforms=transforms).fit(X_train)
    f1 = model.tune_threshold(X_val, y_val).evaluate(X_val, y_val).f1
    print(f"{name:24} validation F1 {f1:.2f}")

# %% [markdown]
# Whatever you do to the training set, you must do to the validation and test sets, with the same
# $c$. The detector stores its transforms and applies them itself. A new value may fall where the
# logarithm does not exist, as a mistyped negative FTI would. It gets a very low score, not a NaN.

# %%
typo = X_train.head(1).assign(FTI=-500)
print(f"log p = {detector.score_samples(typo)[0]:.3g}, flagged: {detector.predict(typo)[0] == 1}")

# %% [markdown]
# ## Error analysis
#
# The usual failure is an anomaly whose $p(x)$ is as high as a normal example's. Look at those, and
# ask what gives them away. To see it on two axes, suppose that the lab had measured only TT4 (total
# thyroxine) and T4U (its uptake), and that it can afford to call back 5% of healthy patients.

# %%
two = ["TT4", "T4U"]
before = GaussianAnomalyDetector(false_alarm_rate=0.05).fit(X_train[two])
missed = before.missed_anomalies(X_val[two], y_val)
print(f"{len(missed)} of {y_val.sum()} ill patients are missed. Some, in standard deviations:")
before.explain(missed[two])[::3].round(1).T

# %% [markdown]
# No single value is far out. But there is a pattern: TT4 is lowish, and T4U mostly has not fallen
# with it. In healthy people the two rise and fall together.
#
# So try their **ratio** as a new feature. A few records have a T4U of 0, so we put a floor under
# it.


# %%
def with_ratio(X):
    return X[two].assign(ratio=X["TT4"] / X["T4U"].clip(lower=0.3))


after = GaussianAnomalyDetector(false_alarm_rate=0.05).fit(with_ratio(X_train))
caught = missed.index[after.predict(with_ratio(missed)) == 1]

fig, axes = plt.subplots(1, 2, figsize=(10, 3.8), sharey=True)
units = {"TT4": "TT4 (nmol/L)", "ratio": "TT4 / T4U (nmol/L)"}
for ax, (name, label) in zip(axes, units.items(), strict=True):
    points = with_ratio(X_val)[[name, "T4U"]]
    draw_examples(ax, points, y_val)
    rings = points.loc[caught].to_numpy().T
    ax.scatter(*rings, s=110, marker="s", color="none", edgecolors="black", label="newly caught")
    ax.set(xlabel=label, ylabel="T4U (ratio)", xlim=(0, 260))
    ax.label_outer()
fig.legend(*ax.get_legend_handles_labels(), loc="outside right center")
plt.show()

print(f"Validation F1 before: {before.evaluate(X_val[two], y_val).f1:.2f}")
print(f"Validation F1 after:  {after.evaluate(with_ratio(X_val), y_val).f1:.2f}")
print(f"{len(caught)} of the missed patients are now caught. In standard deviations:")
after.explain(with_ratio(missed.loc[caught])).round(1).T

# %% [markdown]
# On the left the border between ill and healthy is slanted, so neither feature can draw it alone.
# On the right it is nearly upright: the ratio does the job by itself. Doctors know this ratio:
# it is the FTI column that we set aside.

# %%
print(f"Correlation with FTI: {with_ratio(X_train)['ratio'].corr(X_train['FTI']):.2f}")

# %% [markdown]
# ## Anomaly detection or supervised learning?
#
# With some labelled anomalies in hand, why not train a classifier? Let both have the same healthy
# patients and the same few ill ones. The detector uses the ill ones only to set $\varepsilon$. The
# classifier, a random forest, learns what they look like. Both are scored on the test set, over
# several random draws of the ill patients.

# %%
healthy, ill = pd.concat([X_train, X_val[y_val == 0]]), X_val[y_val == 1]


def train_both(n_ill, seed):
    X = pd.concat([healthy, ill.sample(n_ill, random_state=seed)])
    y = np.repeat([0, 1], [len(healthy), n_ill])
    held_out = len(X_train)  # The rows from here on are validation patients.
    detector = GaussianAnomalyDetector().fit(X_train).tune_threshold(X[held_out:], y[held_out:])
    return {
        "anomaly detector": detector,
        "classifier": RandomForestClassifier(30, random_state=seed).fit(X, y),
    }


results = pd.DataFrame(
    {"ill": n_ill, "model": name, "F1": precision_recall_f1(y_test, model.predict(X_test)).f1}
    for n_ill in [1, 2, 4, 8, 16, 32, len(ill)]
    for seed in range(10)
    for name, model in train_both(n_ill, seed).items()
)
f1 = results.pivot_table("F1", index="ill", columns="model")

fig, ax = plt.subplots(figsize=(7, 3.4))
for name, line in zip(f1, ["o-", "s--"], strict=True):
    ax.semilogx(f1[name], line, label=name)
unlabelled = GaussianAnomalyDetector().fit(X_train).evaluate(X_test, y_test).f1
ax.axhline(unlabelled, color=GREY, linestyle=":", label="detector with no labels at all")
ax.set_xticks(f1.index, f1.index)
ax.minorticks_off()
ax.set(xlabel="labelled ill patients", ylabel="mean F1 on the test set", ylim=(0, 1))
ax.legend(loc="lower right")
plt.show()

# %% [markdown]
# With a handful of labels the detector is far ahead. It needs them only for its threshold, and
# so few set that no better than its default does. With enough labels the classifier wins, because
# it learns *which way* of being unusual means illness.
#
# That strength is also its weakness. Let a **new kind of anomaly** appear. We simulate a faulty
# analyser that reports T3 and TT4 four times too high for the healthy test patients. No label ever
# looked like that.

# %%
well = X_test[y_test == 0]
groups = {
    "healthy": well,
    "ill: the known kind": X_test[y_test == 1],
    "faulty analyser: a new kind": well.assign(T3=4 * well["T3"], TT4=4 * well["TT4"]),
}

fig, ax = plt.subplots(figsize=(7, 3.2))
for i, (name, model) in enumerate(train_both(len(ill), seed=0).items()):
    shares = [100 * model.predict(X).mean() for X in groups.values()]
    bars = ax.bar(np.arange(3) + 0.4 * i - 0.2, shares, 0.38, color=COLORS[i], label=name)
    ax.bar_label(bars, fmt="%.0f%%")
ax.set_xticks(range(3), groups)
ax.set(xlabel="test examples", ylabel="share flagged (%)", ylim=(0, 110))
hatch_bars(ax)
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# The classifier waves the faulty readings through, since they look nothing like illness. The
# detector flags most of them, since they look nothing like health.
#
# | | Anomaly detection | Supervised learning |
# | --- | --- | --- |
# | Labelled anomalies | very few, or none | many |
# | Future anomalies | may be of new kinds | resemble past ones |
# | Examples | fraud, new defects, failing machines | spam, known defects, known diseases |
#
# ## Flags, categories and gaps
#
# This section and the next go beyond the lecture, to tables as you will meet them. Here are some
# penguins. Their species is a word, and some of their cells are empty.

# %%
penguins = load_penguins()[["species", "sex", "bill_length_mm", "bill_depth_mm"]]
penguins.head()

# %% [markdown]
# No bell fits a column of words, or a flag that is only ever yes or no. But the product $p(x)$ only
# needs *some* probability for each feature, and here we can count. If 50 of 100 penguins are
# Gentoos, then $p(\text{Gentoo})$ is about 0.5.
#
# Counting alone would give a species that we have not met a probability of 0, and so make the whole
# product 0. To avoid that, we add $\alpha$ imagined examples to the $m$ real ones:
#
# $$p(v) = \frac{\text{times}(v) + \alpha \cdot \text{guess}(v)}{m + \alpha}$$
#
# Here $\text{times}(v)$ is how often we saw the value $v$, and $\text{guess}(v)$ is the share of
# the imagined examples that have it. With $m = 100$, $\alpha = 3$ and a guess of 0.01, a Gentoo
# gets $50.03 / 103 = 0.49$. A new species gets $0.03 / 103 = 0.0003$, which is rare but possible.

# %%
show_source(log_frequency)

# %% [markdown]
# The detector decides for itself what kind of column it has been given. You can overrule it with
# `column_kinds`.

# %%
one_bell = GaussianAnomalyDetector().fit(penguins)
pd.Series(one_bell.column_kinds_, penguins.columns, name="kind").to_frame()

# %% [markdown]
# An empty cell simply leaves its feature out, so the example is judged by the rest. Let us make up
# four visitors. For a word, `explain` shows the number of standard deviations that would be
# equally rare.

# %%
visitors = pd.DataFrame(
    [
        ["Adelie", "female", 38, 18],
        ["Adelie", None, np.nan, 18],
        ["Emperor", "female", 38, 18],
        ["Gentoo", "female", 38, 18],
    ],
    index=["ordinary", "half measured", "new species", "wrong label"],
    columns=penguins.columns,
)
one_bell.explain(visitors).round(1).assign(flagged=one_bell.predict(visitors))

# %% [markdown]
# The gaps raise no flag, and the new species does. But the last visitor slips through. It is called
# a Gentoo, and it has the short, deep bill of an Adelie. Each of its features is common by itself.
#
# ## When one bell is not enough
#
# Normal examples often come in groups. One bell has to cover all the groups, and so it covers the
# empty space between them too. A **mixture** gives each group a bell of its own, and adds them up:
#
# $$p(x) = \sum_{k=1}^K \pi_k \, p(x; \mu_k, \Sigma_k)$$
#
# There are $K$ bells, which are called components. Component $k$ has the mean $\mu_k$ and the
# covariance $\Sigma_k$, and $\pi_k$ is its share of the examples.
#
# Suppose that half of the examples lie near $-5$ and half near $5$, each with $\sigma = 1$. A
# single bell has its peak at 0, where there is nothing. In the mixture, 0 is five standard
# deviations from both components, and so it is flagged.
#
# `n_components` sets $K$. With `"auto"` the detector tries several numbers, and judges each on
# examples that it has held back.

# %%
bills = penguins[["bill_length_mm", "bill_depth_mm"]]

fig, axes = plt.subplots(1, 2, figsize=(10, 3.8), sharey=True)
for ax, K in zip(axes, [1, "auto"], strict=True):
    model = GaussianAnomalyDetector(n_components=K, false_alarm_rate=0.05).fit(bills)
    for (name, group), marker in zip(bills.groupby(penguins["species"]), "o^s", strict=True):
        ax.scatter(*group.to_numpy().T, s=12, marker=marker, label=name)
    ax.set(xlim=(28, 63), ylim=(12, 23), xlabel="bill length (mm)", ylabel="bill depth (mm)")
    draw_normal_region(ax, model)
    ax.set_title(f"n_components={K!r}")
    ax.label_outer()
fig.legend(*ax.get_legend_handles_labels(), loc="outside right center")
plt.show()

# %% [markdown]
# In each picture the shaded region counts as normal, and is meant to hold 95% of new penguins. The
# single bell takes in a lot of empty space. The mixture follows the groups, although it was not
# told the species.
#
# Given the whole table, each component also learns which words go with it. Now the wrong label
# stands out:

# %%
mixture = GaussianAnomalyDetector(n_components="auto").fit(penguins)
mixture.explain(visitors).round(1).assign(flagged=mixture.predict(visitors))

# %% [markdown]
# A mixture is slower, and it is not always better. Our patients form one crowd, and the ill ones
# lie off its edge, where one bell sees them well. So let the validation set decide.

# %%
for K in 1, "auto":
    model = GaussianAnomalyDetector(n_components=K).fit(X_train).tune_threshold(X_val, y_val)
    print(f"n_components={K!r:6}  validation F1 {model.evaluate(X_val, y_val).f1:.2f}")

# %% [markdown]
# ## On your own data
#
# Fit, tune, look at the misses, add a feature, and go round again. Leave the test set alone until
# you have stopped changing things.

# %%
detector = GaussianAnomalyDetector().fit(X_train).tune_threshold(X_val, y_val)
detector.missed_anomalies(X_val, y_val).head().round(2)

# %% [markdown]
# Now try the [exercises](exercises/03_anomaly_features.ipynb), or go on to
# [GradientTape](04_gradient_tape.ipynb).
