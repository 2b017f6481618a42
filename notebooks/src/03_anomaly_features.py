# %% [markdown]
# # Choosing features for anomaly detection
#
# You have built an anomaly detector, and it misses some of the anomalies. What can you do? Its
# formula leaves almost nothing to adjust, so the way to improve it is to change what you feed it.
# This chapter shows how. It begins with a question that comes even earlier: if you have some
# labelled anomalies, should you be using an anomaly detector at all?
#
# **Before you start.** Read [anomaly detection](02_anomaly_detection.ipynb) first. We use its
# density $p(x)$, its threshold $\varepsilon$ and its $F_1$ score. The [glossary](glossary.ipynb)
# explains the terms.
#
# **By the end** you can
#
# - choose between anomaly detection and supervised learning;
# - reshape a lopsided feature so that a bell fits it;
# - turn a missed anomaly into a new feature;
# - handle words, empty cells, and normal examples that come in groups.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

from tfml.anomaly import (
    GaussianAnomalyDetector,
    Log,
    Power,
    log_density,
    log_frequency,
    log_transform,
    precision_recall_f1,
    train_val_test_split,
)
from tfml.datasets import load_hypothyroid, load_penguins
from tfml.exercises import show_source
from tfml.plots import COLORS, GREY, hatch_bars, slider, use_style
from tfml.plots.anomaly import draw_bell, draw_examples, draw_normal_region
from tfml.plots.diagrams import board, draw_arrow, draw_box

use_style()

# %% [markdown]
# We use the same patients as before, in the same three sets. Each has an age and five blood tests,
# and the anomalies are those with an underactive thyroid. Three of the tests will matter most: TT4
# is the total amount of the hormone thyroxine, T4U shows how strongly the blood binds it, and FTI
# is an index of how much is left free.

# %%
patients = load_hypothyroid().dropna()
X_train, X_val, y_val, X_test, y_test = train_val_test_split(
    patients.drop(columns="ill"), patients["ill"], random_state=0
)

# %% [markdown]
# ## Anomaly detection or supervised learning?
#
# A **classifier** is a supervised model. It is shown labelled examples of both kinds, and learns to
# tell them apart. So the two methods ask different questions about a new patient. The classifier
# asks, "Does this look like the ill patients that I have seen?" The detector asks, "Does this look
# unlike the healthy ones?" The sketch shows where that leads. Its dots are normal examples, and
# anything outside the shaded region is flagged.

# %%
# Picture: A detector draws a ring round the normal examples. A classifier draws a dividing line.
sketch = np.random.default_rng(0)
normal, known = sketch.normal(0, 0.8, (150, 2)), sketch.normal([-3.8, 0], 0.4, (8, 2))

fig, axes = plt.subplots(1, 2, figsize=(9, 3.2), sharey=True)
for ax, name in zip(axes, ["Anomaly detector", "Classifier"], strict=True):
    ax.scatter(*normal.T, s=8, alpha=0.6, linewidths=0)
    ax.scatter(*known.T, color=COLORS[3], marker="x")
    ax.scatter(3.8, 1.5, color="black", marker="*", s=120)
    ax.text(-3.8, 1.5, "known\nanomalies", ha="center")
    ax.text(3.8, 0.5, "a new kind", ha="center")
    ax.set(xlim=(-5.5, 5.5), ylim=(-3.2, 3.2), xticks=[], yticks=[], aspect="equal")
    ax.set(title=f"{name}: the shaded region passes", xlabel="feature 1", ylabel="feature 2")
    ax.label_outer()
unflagged = {"facecolor": (GREY, 0.15), "edgecolor": "black", "zorder": 0.5}
axes[0].add_patch(plt.Circle((0, 0), 2.6, **unflagged))
axes[1].add_patch(plt.Rectangle((-2.7, -4), 9, 8, **unflagged))
plt.show()

# %% [markdown]
# The sketch suggests two things. The classifier needs enough anomalies to know where its line
# should go, and it may let through an anomaly of a new kind. Let us test both on the patients.
#
# ### When labels are few
#
# We give both methods the same healthy patients, and the same few ill ones. The detector uses the
# ill ones only to choose $\varepsilon$. Our classifier is a random forest from scikit-learn. You do
# not need to know how it works, only that it is a good all-round choice.

# %%
healthy_val, ill_val = X_val[y_val == 0], X_val[y_val == 1]


def train_both(n_ill, seed):
    """Train a detector and a classifier, when only n_ill of the ill patients are known."""
    X_few = pd.concat([healthy_val, ill_val.sample(n_ill, random_state=seed)])
    y_few = np.repeat([0, 1], [len(healthy_val), n_ill])  # The healthy get 0, and the ill get 1.
    detector = GaussianAnomalyDetector().fit(X_train).tune_threshold(X_few, y_few)

    # The classifier learns from all of these patients at once.
    X_all, y_all = pd.concat([X_train, X_few]), np.append(np.zeros(len(X_train)), y_few)
    classifier = RandomForestClassifier(30, random_state=seed).fit(X_all, y_all)
    return {"anomaly detector": detector, "classifier": classifier}


# %% [markdown]
# The result depends on which ill patients we happen to draw, so we average over ten draws. We are
# only measuring here, and will change nothing in either model, so we may use the test set.

# %%
results = []
for n_ill in 1, 2, 4, 8, 16, 32, len(ill_val):
    for seed in range(10):
        for name, model in train_both(n_ill, seed).items():
            f1 = precision_recall_f1(y_test, model.predict(X_test)).f1
            results.append({"labelled ill": n_ill, "model": name, "F1": f1})

# One row for each number of labels and one column for each model, averaged over the draws.
mean_f1 = pd.DataFrame(results).pivot_table("F1", index="labelled ill", columns="model")
f1_without_labels = GaussianAnomalyDetector().fit(X_train).evaluate(X_test, y_test).f1

# %%
# Picture: With few labels the detector is far ahead. With about 60, the classifier has passed it.
fig, ax = plt.subplots(figsize=(7, 3.4))
for name, line in zip(mean_f1, ["o-", "s--"], strict=True):
    ax.semilogx(mean_f1[name], line, label=name)
ax.axhline(f1_without_labels, color=GREY, linestyle=":", label="detector with no labels at all")
ax.set_xticks(mean_f1.index, mean_f1.index)
ax.minorticks_off()
ax.set(xlabel="number of labelled ill patients", ylabel="mean F1 on the test set", ylim=(0, 1))
ax.legend(loc="lower right")
plt.show()

# %% [markdown]
# With a handful of labels the classifier is nearly useless, and the detector is far ahead. It
# learned what is normal from the healthy patients, of whom we have plenty. (So few labels choose
# $\varepsilon$ hardly better than the default does, as the dotted line shows.) With a few dozen
# labels the classifier catches up and then passes it, because it learns which way of being unusual
# means illness.
#
# ### When a new kind of anomaly appears
#
# Now we simulate something that no label has ever shown. A faulty machine in the laboratory reports
# two of the tests, T3 and TT4, four times too high. Both models get all the labelled ill patients
# to learn from.

# %%
healthy_test = X_test[y_test == 0]
groups = {
    "healthy": healthy_test,
    "ill: the known kind": X_test[y_test == 1],
    "faulty machine: a new kind": healthy_test.assign(
        T3=4 * healthy_test["T3"], TT4=4 * healthy_test["TT4"]
    ),
}

# predict gives 1 for a flag and 0 otherwise, so its mean is the share that is flagged.
share_flagged = {
    name: [model.predict(group).mean() for group in groups.values()]
    for name, model in train_both(len(ill_val), seed=0).items()
}

# %%
# Picture: Both models flag most of the ill, but only the detector flags the faulty readings.
fig, ax = plt.subplots(figsize=(7, 3.2))
for i, (name, shares) in enumerate(share_flagged.items()):
    places = np.arange(3) + 0.4 * i - 0.2
    bars = ax.bar(places, 100 * np.array(shares), 0.38, color=COLORS[i], label=name)
    ax.bar_label(bars, fmt="%.0f%%")
ax.set_xticks(range(3), groups)
ax.set(xlabel="test examples", ylabel="share flagged (%)", ylim=(0, 110))
hatch_bars(ax)
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# The classifier lets the faulty readings through, since they look nothing like the illness. The
# detector flags most of them, since they look nothing like health. Our two experiments agree with
# the lecture's advice.
#
# | | Anomaly detection | Supervised learning |
# | --- | --- | --- |
# | Labelled anomalies | very few, often 0 to 20 | many |
# | Future anomalies | may be of new kinds | will resemble the past ones |
# | Typical uses | fraud, new defects, failing computers | spam, known defects, known diseases |
#
# ## Make the features Gaussian
#
# A classifier can learn from its labels to ignore a poor feature, or to make the best of an awkward
# one. A detector cannot, so the choice of features matters more.
#
# The detector puts a bell on every feature, whether or not a bell fits. Many real features do not
# fit, because they have a long tail of large values on the right. Take the training values 10, 20,
# 40, 80 and 160. Their mean is 62, and the large ones push the standard deviation up to 55. Now a
# new example arrives with the value 1, a tenth of anything that we have seen. To judge it, we count
# how many standard deviations it lies from the mean. This count is called its **z-score**:
#
# $$
# z = \frac{x - \mu}{\sigma} = \frac{1 - 62}{55} = -1.1
# $$
#
# That is quite ordinary, so the detector sees nothing wrong.
#
# The remedy is a **transform**, a function that we apply to the feature before we fit the bell. The
# logarithm is a good one, because it turns every doubling into a step of the same size. Our five
# values become 2.3, 3.0, 3.7, 4.4 and 5.1, which are evenly spread, with a mean of 3.7 and a
# standard deviation of 0.98. The new value becomes $\log 1 = 0$, and its z-score is now $-3.8$.


# %%
def z_score(new, training):
    return (new - training.mean(axis=0)) / training.std(axis=0)


lopsided = np.array([10, 20, 40, 80, 160])
print(f"As measured:        z = {z_score(1, lopsided):.1f}")
print(f"After a logarithm:  z = {z_score(np.log(1), np.log(lopsided)):.1f}")

# %% [markdown]
# The lecture suggests two families of transforms:
#
# $$
# x \to \log(x + c) \qquad \text{and} \qquad x \to \sqrt{x} \text{, or another power below 1}
# $$
#
# Both shrink large values more than small ones, and so pull in a tail on the right. The constant
# $c$ is ours to choose. One reason to add it is that 0 has no logarithm.
#
# To see whether a feature needs a transform, draw its histogram. Here is the FTI of the healthy
# patients. Each title gives the **skewness**, which measures how lopsided a histogram is. It is 0
# for a symmetric one, positive for a long tail on the right, and negative for one on the left.

# %%
# Picture: FTI has a long right tail. Its square root and its logarithm are more symmetric.
versions = {
    "FTI": X_train["FTI"],
    "√FTI": np.sqrt(X_train["FTI"]),
    "log(FTI + 30)": np.log(X_train["FTI"] + 30),
}

fig, axes = plt.subplots(1, 3, figsize=(10, 2.8))
for ax, (name, x) in zip(axes, versions.items(), strict=True):
    draw_bell(ax, x)
    ax.set(xlabel=name, title=f"skewness {x.skew():.1f}")
plt.show()

# %% [markdown]
# On the left, the tail reaches beyond 400 and makes the bell too wide. A low FTI, which is a real
# sign of illness, then looks less rare than it is. Both transforms make the histogram more
# symmetric.
#
# Where did the 30 come from? You find $c$ by trying values and looking. The smaller $c$ is, the
# harder the logarithm pulls. The slider starts at $c = 1$, which pulls too hard: a few very low
# values are flung far out to the left, and the skewness turns negative. They are too few to show as
# bars, but the axis has to stretch down to 0 to hold them.


# %%
# Picture: The histogram of log(FTI + c) under its bell, for the c that the slider chooses.
def show_logarithm(c):
    x = np.log(X_train["FTI"] + c)
    fig, ax = plt.subplots(figsize=(6, 2.8))
    draw_bell(ax, x)
    ax.set(xlabel=f"log(FTI + {c})", title=f"skewness {x.skew():.1f}")
    return fig


slider(show_logarithm, c=([1, 3, 10, 30, 100, 300, 1000], 1))

# %% [markdown]
# ### Use the same transform everywhere
#
# The bell is fitted to transformed values, so every example that we score later must be transformed
# too, and with the same $c$. The function below shows the pattern. It works out $c$ from the
# training set alone, and applies it to whichever examples `X` we pass.

# %%
show_source(log_transform)

# %% [markdown]
# Its rule for $c$ is a simple one, which takes the lowest training value to $\log 1 = 0$. If the
# training values are 3, 4 and 12, then $c = 1 - 3 = -2$. A validation value of 12 becomes
# $\log 10 = 2.3$, just as the training value of 12 does. Had we worked out a fresh $c$ from the
# validation set, the same measurement would have turned into a different number.

# %%
training, validation = [[3], [4], [12]], [[12], [20]]

print("training:                   ", log_transform(training, training).ravel().round(1))
print("validation, with the same c:", log_transform(training, validation).ravel().round(1))
print("validation, with its own c: ", log_transform(validation, validation).ravel().round(1))

# %% [markdown]
# The last line is the mistake. It makes 12, our highest training value, look like the lowest.
#
# ### Letting the detector choose
#
# That simple rule can pull too hard, as $c = 1$ did for FTI. So `GaussianAnomalyDetector` does by
# default what you did with the slider. It tries several logarithms and powers for each feature, and
# sees which make the training values most like a bell. It stores its choices, and applies them to
# every example that you give it later.

# %%
automatic = GaussianAnomalyDetector().fit(X_train)

for name, transform in zip(X_train.columns, automatic.transforms_, strict=True):
    print(f"{name:4} {transform or 'left as it is'}")

# %% [markdown]
# Here `x^0.5` is the square root. The detector prefers mild transforms, because a strong one
# squashes the long tail, and the anomalies may be out there. You can also name your own transforms,
# and let the validation set judge them.

# %%
choices = {
    "no transforms": None,
    "square roots": {name: Power(0.5) for name in X_train.columns},
    "log(x + 0.01)": {name: Log(0.01) for name in X_train.columns},
    "chosen for each feature": "auto",
}
for name, transforms in choices.items():
    model = GaussianAnomalyDetector(transforms=transforms).fit(X_train).tune_threshold(X_val, y_val)
    print(f"{name:24} validation F1 {model.evaluate(X_val, y_val).f1:.2f}")

# %% [markdown]
# The transforms help, and on these patients a plain square root does about as well as the automatic
# choice.
#
# A new value may fall where its transform does not exist, as a mistyped negative FTI would. NumPy's
# logarithm would give `nan`, "not a number", which is never below any threshold. The detector gives
# such an example a very low $\log p(x)$ instead, so that it is flagged.

# %%
typo = X_train.head(1).assign(FTI=-500)
print(f"log p(x) = {automatic.score_samples(typo)[0]:.3g}")
print("flagged:", automatic.predict(typo)[0] == 1)

# %% [markdown]
# ## Error analysis
#
# The most common failure is an anomaly whose $p(x)$ is as high as a normal example's. No threshold
# can mend that. **Error analysis** means looking at those anomalies one by one, and asking what is
# odd about them that the features do not show. The answer becomes a new feature.

# %%
# Picture: The loop of error analysis: fit, list the misses, find what is odd, and add a feature.
ax = board(9, 2.4)
fit = draw_box(ax, 1.1, 1.8, "Fit the detector,\nand choose $\\varepsilon$.")
misses = draw_box(ax, 4.3, 1.8, "List the validation\nanomalies that it misses.")
ask = draw_box(ax, 7.7, 1.8, "Ask what gives\nthem away.")
add = draw_box(ax, 4.3, 0.45, "Add a feature that\nmeasures it.", COLORS[1])
draw_arrow(ax, fit, misses)
draw_arrow(ax, misses, ask)
draw_arrow(ax, ask, add, bend=-0.15)
draw_arrow(ax, add, fit, bend=-0.15)
plt.show()

# %% [markdown]
# Here is a small case. We watch five healthy computers in a data centre, and record the traffic
# that each one handles and the load on its processor. A sixth is stuck in a loop, and the detector
# misses it.
#
# | | Five healthy computers | Mean | Standard deviation | The stuck one | Its z-score |
# | --- | --- | --- | --- | --- | --- |
# | Traffic | 10, 20, 30, 40, 50 | 30 | 14.1 | 15 | $-1.1$ |
# | Load | 9, 22, 30, 44, 45 | 30 | 13.6 | 45 | $1.1$ |
# | Load / traffic | 0.9, 1.1, 1.0, 1.1, 0.9 | 1 | 0.089 | 3 | $22$ |
#
# Its traffic is ordinary, and so is its load. What is odd is that it works so hard on so little
# traffic. The ratio in the last row measures just that, and on this new feature the stuck computer
# is 22 standard deviations out.

# %%
traffic = np.array([10, 20, 30, 40, 50])
load = np.array([9, 22, 30, 44, 45])

print(f"traffic:        z = {z_score(15, traffic):.1f}")
print(f"load:           z = {z_score(45, load):.1f}")
print(f"load / traffic: z = {z_score(45 / 15, load / traffic):.1f}")

# %% [markdown]
# Now for the patients. So that we can draw them, suppose that the laboratory had measured only TT4
# and T4U. Suppose too that it can afford to call back 5% of the healthy patients, which fixes
# $\varepsilon$. `missed_anomalies` lists the ill patients who are not flagged, and `explain` gives
# their z-scores, after the transforms.

# %%
two = ["TT4", "T4U"]
before = GaussianAnomalyDetector(false_alarm_rate=0.05).fit(X_train[two])
missed = before.missed_anomalies(X_val[two], y_val)

print(f"{len(missed)} of the {y_val.sum()} ill patients are missed. Here is every third one.")
before.explain(missed[two])[::3].round(1).T  # .T turns the table, so that a column is a patient.

# %% [markdown]
# No single value is extreme, but there is a pattern. TT4 is always on the low side, while T4U has
# mostly not fallen with it. In healthy people the two rise and fall together. This is the stuck
# computer again, so we try the same remedy, and add their ratio.


# %%
def with_ratio(X):
    # A few records have a T4U of 0. clip raises the lowest values, so that we never divide by 0.
    return X[two].assign(ratio=X["TT4"] / X["T4U"].clip(lower=0.3))


after = GaussianAnomalyDetector(false_alarm_rate=0.05).fit(with_ratio(X_train))
caught = missed.index[after.predict(with_ratio(missed)) == 1]

print(f"Validation F1 without the ratio: {before.evaluate(X_val[two], y_val).f1:.2f}")
print(f"Validation F1 with the ratio:    {after.evaluate(with_ratio(X_val), y_val).f1:.2f}")
print(f"{len(caught)} of the missed patients are now caught.")

# %%
# Picture: The border between ill and healthy is slanted for TT4, and nearly upright for the ratio.
fig, axes = plt.subplots(1, 2, figsize=(10, 3.8), sharey=True)
units = {"TT4": "TT4 (nmol/L)", "ratio": "the new feature, TT4 / T4U (nmol/L)"}
for ax, (name, label) in zip(axes, units.items(), strict=True):
    points = with_ratio(X_val)[[name, "T4U"]]
    draw_examples(ax, points, y_val)
    rings = points.loc[caught].to_numpy().T
    ax.scatter(*rings, s=110, marker="s", color="none", edgecolors="black", label="newly caught")
    ax.set(xlabel=label, ylabel="T4U", xlim=(0, 260))
    ax.label_outer()
fig.legend(*ax.get_legend_handles_labels(), loc="outside right center")
plt.show()

# %% [markdown]
# On the left, the border between the ill and the healthy is slanted, so neither feature can draw it
# alone. On the right it is nearly upright, which means that the ratio can nearly separate them by
# itself. The detector still misses the milder cases, because it does not know that only a low ratio
# means illness. It spends many of its false alarms on healthy patients with high values.
#
# Doctors know this ratio well. It is the FTI column that we set aside, as a correlation close to 1
# confirms. By studying the detector's mistakes, we have rediscovered a real medical test.

# %%
correlation = with_ratio(X_train)["ratio"].corr(X_train["FTI"])
print(f"The correlation of our ratio with FTI is {correlation:.2f}")

# %% [markdown]
# ## Beyond the lecture
#
# The lecture ends here. The tables that you meet in practice raise two more difficulties, and you
# can skip them on a first reading.
#
# ### Flags, categories and gaps
#
# Here are some penguins. Their species is a word, and some of their cells are empty, which pandas
# shows as `NaN`.

# %%
penguins = load_penguins()[["species", "sex", "bill_length_mm", "bill_depth_mm"]]
penguins.head()

# %% [markdown]
# A feature that takes one of a few names is called a **category**. No bell fits a category, or a
# feature that is only ever yes or no. But the product $p(x)$ just needs some probability for each
# feature, and here we can get one by counting. If 50 of 100 penguins are Gentoos, then
# $p(\text{Gentoo})$ is about 0.5.
#
# Counting alone would give a probability of 0 to a species that we have not met. The whole product
# would then be 0, whatever the other features said. To avoid that, we add a few imagined examples
# to the real ones, which is called **smoothing**:
#
# $$
# p(v) = \frac{\text{times}(v) + \alpha \cdot \text{guess}(v)}{m + \alpha}
# $$
#
# Here $v$ is a value such as "Gentoo", and $\text{times}(v)$ is how many of the $m$ real examples
# have it. There are $\alpha$ (alpha) imagined examples, and $\text{guess}(v)$ is the share of them
# that have it. With $m = 100$, $\alpha = 3$ and a guess of 0.01, a Gentoo gets
# $50.03 / 103 = 0.49$. A new species gets $0.03 / 103 = 0.0003$, which is rare but possible.

# %%
for name, times in ("Gentoo", 50), ("a new species", 0):
    log_p = log_frequency(times, m=100, log_guess=np.log(0.01), alpha=3)
    print(f"p({name}) = {np.exp(log_p):.4f}")

# %%
show_source(log_frequency)

# %% [markdown]
# This is the same fraction in logarithms, ready to be added to the other features' $\log p$. A
# product has become a sum, the division has become a subtraction, and `logaddexp` does the addition
# on top of the fraction.
#
# The detector decides for itself what kind of column it has been given. If it decides wrongly, you
# can overrule it with the argument `column_kinds`.

# %%
one_bell = GaussianAnomalyDetector().fit(penguins)

for name, kind in zip(penguins.columns, one_bell.column_kinds_, strict=True):
    print(f"{name:15} {kind}")

# %% [markdown]
# An empty cell simply leaves its feature out of the product, so the example is judged by the rest.
# Let us make up four visitors to the colony. A word has no z-score, so for a category `explain`
# shows the z-score that would be equally rare.

# %%
visitors = pd.DataFrame(
    [
        ["Adelie", "female", 38, 18],
        ["Adelie", None, np.nan, 18],
        ["Emperor", "female", 38, 18],
        ["Gentoo", "female", 38, 18],
    ],
    index=["ordinary", "half measured", "new species", "wrong name"],
    columns=penguins.columns,
)
one_bell.explain(visitors).round(1).assign(flagged=one_bell.predict(visitors))

# %% [markdown]
# The empty cells raise no flag, and the new species does. But the last visitor slips through. It is
# called a Gentoo, although it has the short, deep bill of an Adelie. Each of its features is common
# by itself, and this model looks at them one at a time.
#
# ### When one bell is not enough
#
# Normal examples often come in groups, as the penguins come in species. One bell has to cover all
# the groups, and so it covers the empty space between them too. A **mixture** gives each group a
# bell of its own, and adds the bells up:
#
# $$
# p(x) = \sum_{k=1}^K \pi_k \, p(x; \mu_k, \Sigma_k)
# $$
#
# There are $K$ bells, which are called **components**. Component $k$ has the mean $\mu_k$ and the
# covariance matrix $\Sigma_k$, which for a single feature is just its variance. The weight $\pi_k$
# is the share of the examples that belong to it, and has nothing to do with 3.14.
#
# Suppose that half of the examples lie near $-5$ and half near 5, each with a variance of 1. A
# single bell would have the mean 0 and the variance $5^2 + 1 = 26$. Its peak would be at 0, where
# there are no examples at all. In the mixture, 0 is five standard deviations from both components,
# so its density is tiny.

# %%
probes = np.array([[0], [5]])  # One point in the gap, and one in the middle of a group.

single = np.exp(log_density(probes, mu=[0], var=[26]))
left = np.exp(log_density(probes, mu=[-5], var=[1]))
right = np.exp(log_density(probes, mu=[5], var=[1]))
both = 0.5 * left + 0.5 * right

print(f"One bell:  p(0) = {single[0]:.7f}, p(5) = {single[1]:.3f}")
print(f"A mixture: p(0) = {both[0]:.7f}, p(5) = {both[1]:.3f}")

# %% [markdown]
# The detector's argument `n_components` sets $K$. With `"auto"` it tries several numbers, and
# judges each on examples that it has held back. It finds the groups in much the same way as k-means
# does, which [the families of clustering](22_clustering_families.ipynb) explains.

# %%
bills = penguins[["bill_length_mm", "bill_depth_mm"]]
bill_detectors = {
    "One bell": GaussianAnomalyDetector(false_alarm_rate=0.05).fit(bills),
    "A mixture": GaussianAnomalyDetector(n_components="auto", false_alarm_rate=0.05).fit(bills),
}

# %%
# Picture: One bell covers the three species and the space around them. A mixture follows them.
fig, axes = plt.subplots(1, 2, figsize=(10, 3.8), sharey=True)
for ax, (title, model) in zip(axes, bill_detectors.items(), strict=True):
    for (name, group), marker in zip(bills.groupby(penguins["species"]), "o^s", strict=True):
        ax.scatter(*group.to_numpy().T, s=12, marker=marker, label=name)
    ax.set(xlim=(28, 63), ylim=(12, 23), xlabel="bill length (mm)", ylabel="bill depth (mm)")
    draw_normal_region(ax, model)
    ax.set_title(f"{title}: the shaded region counts as normal")
    ax.label_outer()
fig.legend(*ax.get_legend_handles_labels(), loc="outside right center")
plt.show()

# %% [markdown]
# Each shaded region is meant to hold 95% of new penguins. The single bell takes in a lot of empty
# space. The mixture follows the groups, although it was not told the species.
#
# Given the whole table, each component also learns which words go with it. Now the visitor with the
# wrong name stands out.

# %%
mixture = GaussianAnomalyDetector(n_components="auto").fit(penguins)
mixture.explain(visitors).round(1).assign(flagged=mixture.predict(visitors))

# %% [markdown]
# A mixture is slower, and it is not always better. Our patients form one crowd, and the ill ones
# lie off its edge, where one bell already sees them well. As always, let the validation set decide.

# %%
for name, K in ("One bell", 1), ("A mixture", "auto"):
    model = GaussianAnomalyDetector(n_components=K).fit(X_train).tune_threshold(X_val, y_val)
    print(f"{name:10} validation F1 {model.evaluate(X_val, y_val).f1:.2f}")

# %% [markdown]
# ## On your own data
#
# Go round the loop of error analysis: fit, tune, look at the misses, and add a feature. Put your
# new features in one function, as we did with `with_ratio`, so that every set gets the same ones.
# Leave the test set alone until you have stopped changing things.

# %%
normal_examples, labelled_examples, labels = X_train, X_val, y_val  # Put your own here.

my_detector = GaussianAnomalyDetector().fit(normal_examples)
my_detector.tune_threshold(labelled_examples, labels)
my_detector.missed_anomalies(labelled_examples, labels).head().round(2)

# %% [markdown]
# The anomalies with the highest $\log p(x)$ come first. They are the ones that look most normal to
# the detector, so they have the most to teach you.
#
# ## Summary
#
# - Use anomaly detection when you have very few labelled anomalies, or when new kinds may appear.
#   Use a classifier when you have many, and the future ones will resemble them.
# - A long tail makes a feature's bell too wide. A logarithm or a square root pulls the tail in.
# - Choose each transform on the training set, and apply exactly the same one to every other set.
# - Error analysis turns missed anomalies into new features. A ratio often helps when the single
#   values are ordinary and their combination is not.
# - A category gets its probability from smoothed counts, and a mixture gives each group of normal
#   examples its own bell.
#
# ## Check yourself
#
# **1.** A factory has 5,000 photographs of scratched screens, and wants to find more scratches. A
# bank has 12 known frauds, and the fraudsters keep changing their methods. Which method suits each?
#
# <details><summary>Answer</summary>
#
# The factory should train a classifier, since it has many examples and future scratches will look
# like them. The bank should use anomaly detection, and keep its 12 frauds for choosing
# $\varepsilon$ and for testing.
#
# </details>
#
# **2.** You fit the bells to $\log(x + 1)$, but forget to transform the new examples. A typical
# value of $x$ is 100. What happens?
#
# <details><summary>Answer</summary>
#
# The bell is centred near $\log 101 = 4.6$, and the new values are near 100. They are all a huge
# number of standard deviations out, so nearly everything is flagged.
#
# </details>
#
# **3.** Would the transform $x \to x / 100$ make a lopsided feature more like a bell?
#
# <details><summary>Answer</summary>
#
# No. It divides the mean and the standard deviation by 100 as well, so every z-score stays the
# same. A transform changes the shape only if it shrinks some values more than others.
#
# </details>
#
# **4.** A stolen card is used for 30 payments in one day, which come to 35 dollars in all. Honest
# customers sometimes make 30 payments in a day, and sometimes spend 35 dollars. What feature would
# you add?
#
# <details><summary>Answer</summary>
#
# Add the average size of a payment, which is the total divided by the count. Honest customers who
# make many payments also spend a lot, so an average of about 1 dollar stands out. Such a feature
# usually has a long right tail, so take its logarithm too.
#
# </details>
#
# **5.** Why do we look for missed anomalies in the validation set, and not in the test set?
#
# <details><summary>Answer</summary>
#
# A feature that we invent after looking at some examples is tailored to those examples. If they
# came from the test set, its score would no longer tell us how the detector does on new ones.
#
# </details>
#
# ## Further reading
#
# - Max Kuhn and Kjell Johnson, *Feature Engineering and Selection* (2019). It is a practical guide
#   to transforms, categories, gaps and combinations of features.
# - George Box and David Cox, "An Analysis of Transformations" (1964). This paper treats the
#   logarithm and the powers as one family, and lets the data choose among them.
# - Andrew Ng, *Machine Learning Yearning* (2018). Its short chapters explain how to do error
#   analysis, and how to set up the validation and test sets.
#
# ## Next
#
# In the [exercises](exercises/ex03_anomaly_features.ipynb) you transform features and score the
# result yourself. The next chapter, [GradientTape](04_gradient_tape.ipynb), introduces the tool
# that the recommenders will use to learn.
