# %% [markdown]
# # Anomaly detection
#
# A factory has tested thousands of good engines, and has hardly ever seen a bad one. A new engine
# comes off the line. Is there anything unusual about it? A bank asks the same about a payment, and
# a doctor about a blood test. An unusual example is called an **anomaly**. We cannot learn what
# anomalies look like, because we have seen so few. So we will learn what is normal, and raise a
# flag for anything that does not fit.
#
# **Before you start.** You should know what examples and features are, and how NumPy broadcasts,
# as in [k-means](01_kmeans.ipynb). It helps to have met powers and logarithms. The
# [glossary](glossary.ipynb) explains the terms.
#
# **By the end** you can
#
# - fit a bell curve to a feature, and read off how unusual a value is;
# - combine several features into one score, $p(x)$;
# - judge a detector by its precision, its recall and its $F_1$;
# - choose the threshold with a few labelled examples, and report honestly how well it works.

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
from tfml.plots import COLORS, GREY, slider, use_style
from tfml.plots.anomaly import draw_bell, draw_contours, draw_examples
from tfml.plots.diagrams import board, draw_arrow, draw_box

use_style()

# %% [markdown]
# ## The data, in three sets
#
# The plan has two parts. First we build a function $p(x)$ that is high for examples like the normal
# ones, and low for examples unlike them. Then we pick a small number $\varepsilon$ (the Greek
# letter epsilon), called the **threshold**, and flag every example with $p(x) < \varepsilon$.
#
# We will work small examples by hand with engines, and then try each idea on real patients. A few
# of the patients have an underactive thyroid, a gland that makes the hormone thyroxine. They are
# our anomalies, and they have the label $y = 1$. We will call the others healthy, and they have
# $y = 0$. You need no medicine to follow, but here is what the six features are.
#
# | Feature | What it measures |
# | --- | --- |
# | age | the patient's age in years |
# | TSH | the hormone that tells the thyroid to work harder |
# | T3 | a second hormone of the thyroid |
# | TT4 | the total amount of thyroxine |
# | T4U | the uptake, which shows how strongly the blood binds thyroxine |
# | FTI | an index of the thyroxine that is left free |
#
# A model should be judged on examples that it has not learned from, just as an exam should not
# repeat the homework. So before we look at the patients, we split them into three sets, each with
# its own job.

# %%
# Picture: The training set fits p(x), the validation set chooses ε, and the test set scores both.
ax = board(9, 2.6)
sets = [
    ("Training set\n60% of the healthy,\nand none of the ill", "Fit $p(x)$."),
    ("Validation set\n20% of the healthy,\nand half of the ill", r"Choose $\varepsilon$."),
    ("Test set\n20% of the healthy,\nand half of the ill", "Report the score."),
]
jobs = []
for place, (contents, job) in zip([1.5, 4.5, 7.5], sets, strict=True):
    jobs.append(draw_box(ax, place, 0.45, job, COLORS[1]))
    draw_arrow(ax, draw_box(ax, place, 1.9, contents), jobs[-1])
draw_arrow(ax, jobs[0], jobs[1], "then")
draw_arrow(ax, jobs[1], jobs[2], "then")
plt.show()

# %%
patients = load_hypothyroid().dropna()  # Keep the patients who have every test on record.
X_train, X_val, y_val, X_test, y_test = train_val_test_split(
    patients.drop(columns="ill"), patients["ill"], random_state=0
)

print(f"Training:   {len(X_train)} patients, all healthy")
print(f"Validation: {len(X_val)} patients, of whom {y_val.sum()} are ill")
print(f"Test:       {len(X_test)} patients, of whom {y_test.sum()} are ill")
X_train.head(3)

# %% [markdown]
# The **training set** shows the model what is normal, so it needs no labels. The
# **validation set**, which the lecture calls the cross-validation set, is for making choices. The
# **test set** is put away until all the choices have been made.
#
# ## The Gaussian distribution
#
# Begin with a single feature. Many measurements pile up around a typical value, and become rarer
# the farther you go from it. The **Gaussian distribution**, also called the normal distribution, is
# a bell-shaped curve that describes this:
#
# $$
# p(x; \mu, \sigma^2) = \frac{1}{\sqrt{2\pi}\,\sigma}
#   \exp\left(-\frac{(x - \mu)^2}{2\sigma^2}\right)
# $$
#
# - $x$ is the value that we ask about. The two numbers after the semicolon fix the bell's shape.
# - $\mu$ (mu) is the mean, where the bell has its peak.
# - $\sigma$ (sigma) is the **standard deviation**, which sets the bell's width. Its square,
#   $\sigma^2$, is the **variance**.
# - $\exp(t)$ means $e^t$, where $e \approx 2.718$. As usual, $\pi \approx 3.142$.
#
# The part that matters is inside the $\exp$. At $x = \mu$ it is 0, and $\exp(0) = 1$. As $x$ moves
# away in either direction, it becomes more and more negative, and $p$ falls towards 0. The fraction
# in front only scales the curve, so that the area under it is 1.

# %%
# Picture: A bell curve, with 95% of its area shaded within two standard deviations of the mean.
z = np.linspace(-4, 4, 401)
height = np.exp(log_density(z[:, None], [0], [1]))

fig, ax = plt.subplots(figsize=(7, 2.8))
ax.plot(z, height, color="black")
ax.fill_between(z, height, where=abs(z) <= 2, color=COLORS[5])
ax.text(0, 0.12, "about 95%\nof the values", ha="center")
for side in -1, 1:
    pointer = {"arrowstyle": "->", "color": GREY}
    ax.annotate("rare", (3 * side, 0.01), (3.2 * side, 0.12), ha="center", arrowprops=pointer)
ax.set_xticks(range(-3, 4), ["μ − 3σ", "μ − 2σ", "μ − σ", "μ", "μ + σ", "μ + 2σ", "μ + 3σ"])
ax.set(xlabel="x", ylabel="p(x)", yticks=[], ylim=0)
plt.show()

# %% [markdown]
# To **fit** the bell is to work out $\mu$ and $\sigma^2$ from the $m$ training examples
# $x^{(1)}, \dots, x^{(m)}$. The mean is their average, and the variance is their average squared
# distance from the mean:
#
# $$
# \mu = \frac{1}{m} \sum_{i=1}^m x^{(i)} \qquad
# \sigma^2 = \frac{1}{m} \sum_{i=1}^m \left(x^{(i)} - \mu\right)^2
# $$
#
# Suppose that five good engines run at 67, 69, 70, 71 and 73 degrees. Their mean is $\mu = 70$.
# They differ from it by $-3, -1, 0, 1$ and $3$, so $\sigma^2 = (9 + 1 + 0 + 1 + 9) / 5 = 4$, and
# $\sigma = 2$. We have also measured how much each engine vibrates, and that feature gets a bell of
# its own.

# %%
# Each row is an engine. Its two features are its temperature and its vibration.
engines = np.array([[67, 3.5], [69, 1.5], [70, 3.0], [71, 4.5], [73, 2.5]])

engine_mu, engine_var = estimate_gaussian(engines)
print("means:    ", engine_mu)
print("variances:", engine_var)

# %%
show_source(estimate_gaussian)

# %% [markdown]
# `axis=0` adds down each column, so `mu` and `var` hold one number for each feature. In `X - mu`,
# broadcasting subtracts the means from every row. You can ignore `full` until the last part of this
# chapter, and any line that starts with `@`, which only helps with very large arrays.
#
# Now we can ask about a new engine. At 72 degrees it is one standard deviation from the mean, and
#
# $$
# p(72) = \frac{1}{\sqrt{2\pi} \cdot 2} \exp\left(-\frac{2^2}{2 \cdot 4}\right)
#   = 0.1995 \times 0.6065 = 0.121
# $$
#
# The next cell types in the formula as it stands, and tries some more temperatures.


# %%
def gaussian(x, mu, var):
    return np.exp(-((x - mu) ** 2) / (2 * var)) / np.sqrt(2 * np.pi * var)


for degrees in 70, 72, 74, 76, 78:
    print(f"p({degrees}) = {gaussian(degrees, mu=70, var=4):.5f}")

# %% [markdown]
# Notice how quickly $p$ falls. At three standard deviations, or 76 degrees, it is about a hundredth
# of its peak.
#
# Let us do the same for the patients. We start with just two features, TT4 and T4U, so that we can
# draw everything.

# %%
two = ["TT4", "T4U"]
mu_two, var_two = estimate_gaussian(X_train[two])

print("means:              ", mu_two.round(2))
print("standard deviations:", np.sqrt(var_two).round(2))

# %%
# Picture: Histograms of the healthy patients' TT4 and T4U, each under its fitted bell.
fig, axes = plt.subplots(1, 2, figsize=(9, 3))
for ax, name, label in zip(axes, two, ["TT4 (nmol/L)", "T4U (ratio)"], strict=True):
    draw_bell(ax, X_train[name])
    ax.set_xlabel(label)
plt.show()

# %% [markdown]
# The bars form a **histogram**: the taller a bar is, the more patients have a value in its range.
# The curves are the fitted bells. The fit is rough, since both features have a longer tail on the
# right than a bell has. The next chapter will improve on that.
#
# ### Why p can exceed 1
#
# The right-hand bell rises above 1, which no probability can do.
#
# > **In the notes** $p(x)$ is called a probability. It is really a **density**, which is
# > probability per unit of $x$.
#
# Probabilities are areas under the curve. The chance that an engine runs between 71.95 and 72.05
# degrees is the area of a thin strip, with height 0.121 and width 0.1, so it is about 0.012. The
# whole area must be 1, and so a narrow bell has to be tall.

# %%
# Picture: Three bells with the same area. The narrowest has a peak of nearly 4.
x = np.linspace(-3, 3, 601)

fig, ax = plt.subplots(figsize=(7, 3))
for sigma, line in (1, ":"), (0.3, "--"), (0.1, "-"):
    p = gaussian(x, 0, sigma**2)
    ax.plot(x, p, line, label=f"σ = {sigma}: peak {p.max():.2f}, area {np.trapezoid(p, x):.2f}")
ax.set(xlabel="x", ylabel="density p(x)")
ax.legend()
plt.show()

# %% [markdown]
# It follows that $p(x)$ depends on the units of $x$. No one value of $\varepsilon$ is small for
# every data set, and we will have to choose it for ours.
#
# ## The algorithm
#
# An example usually has several features, $x_1, \dots, x_n$. The lecture's algorithm gives each its
# own bell.
#
# 1. Choose $n$ features that might give an anomaly away.
# 2. Fit a mean $\mu_j$ and a variance $\sigma_j^2$ to each feature $j$.
# 3. For a new example $x$, multiply the densities of its features, and flag it if
#    $p(x) < \varepsilon$.
#
# $$
# p(x) = \prod_{j=1}^n p(x_j; \mu_j, \sigma_j^2)
# $$
#
# The sign $\prod$ means "multiply together", as $\sum$ means "add up". Why multiply? If one engine
# in 10 runs hot, and one in 20 shakes, and the two have nothing to do with each other, then one in
# 200 does both. Features that have nothing to do with each other are called **independent**. Real
# features seldom are, but the product often works well all the same.
#
# Here are two new engines. Recall that the temperature has $\mu_1 = 70$ and $\sigma_1 = 2$, and
# that the vibration has $\mu_2 = 3$ and $\sigma_2 = 1$.
#
# | Engine | Temperature | Its density | Vibration | Its density | The product, $p(x)$ |
# | --- | --- | --- | --- | --- | --- |
# | first | 72 | 0.121 | 4 | 0.242 | 0.029 |
# | second | 70 | 0.199 | 7 | 0.000134 | 0.000027 |
#
# With $\varepsilon = 0.001$, the first engine passes and the second is flagged. Its temperature is
# perfect, but one very unusual feature is enough to make the product small.

# %%
new_engines = np.array([[72, 4], [70, 7]])

densities = gaussian(new_engines, engine_mu, engine_var)  # One for each engine and feature.
p_engines = densities.prod(axis=1)  # Multiply along each row.

for name, p in zip(["first", "second"], p_engines, strict=True):
    print(f"The {name} engine: p(x) = {p:.6f}, flagged: {p < 0.001}")

# %% [markdown]
# ### Working with logarithms
#
# There is one practical difficulty. A product of many small numbers soon becomes too small for the
# computer to store, and is rounded to 0. This is called **underflow**. The cure is to work with the
# natural **logarithm**, $\log$, which undoes $\exp$. It turns a product into a sum, because
# $\log(ab) = \log a + \log b$. So we get
#
# $$
# \log p(x) = -\frac{1}{2} \sum_{j=1}^n \log(2\pi\sigma_j^2)
#   - \sum_{j=1}^n \frac{(x_j - \mu_j)^2}{2\sigma_j^2}
# $$
#
# The first sum is the same for every example. The second is a penalty: for each feature, count how
# many standard deviations it is from its mean, square that, and halve it. A smaller number has a
# smaller logarithm, so $\log p(x) < \log \varepsilon$ flags exactly the same examples as before.
# The logarithm of a number below 1 is negative, so expect negative scores. The more negative the
# score, the more unusual the example.

# %%
show_source(log_density)

# %% [markdown]
# The `if` is for the model in the last part of this chapter, so skip it for now. `log_peak` is the
# first sum. The last line is the second sum: the operator `@` multiplies each squared difference by
# that feature's $1 / (2\sigma_j^2)$, and adds up the results. Let us check it on the two engines,
# and then on an example with so many features that the plain product fails.

# %%
log_p_engines = log_density(new_engines, engine_mu, engine_var)
for name, log_p in zip(["first", "second"], log_p_engines, strict=True):
    print(f"The {name} engine: log p(x) = {log_p:.2f}, so p(x) = {np.exp(log_p):.6f}")

# One perfectly ordinary example with 1,000 features, each of mean 0 and variance 1.
wide = np.random.default_rng(0).normal(size=(1, 1000))
print("With 1,000 features, the product is", gaussian(wide, 0, 1).prod())
print("but its logarithm is", log_density(wide, np.zeros(1000), np.ones(1000))[0].round())

# %% [markdown]
# Now we score the validation patients, whom the bells have never seen.

# %%
p_two = np.exp(log_density(X_val[two], mu_two, var_two))

# The median is the middle value.
print(f"The median p(x) of the healthy is {np.median(p_two[y_val == 0]):.4f}")
print(f"The median p(x) of the ill is     {np.median(p_two[y_val == 1]):.4f}")

# %%
# Picture: The validation patients among oval contours of p(x). The ill ones lie to the left.
fig, ax = plt.subplots(figsize=(8, 4.2))
draw_examples(ax, X_val[two], y_val)
draw_contours(ax, mu_two, var_two, [1e-2, 1e-3, 1e-5, 1e-8])
ax.set(xlabel="TT4 (nmol/L)", ylabel="T4U (ratio)", title="The validation patients")
fig.legend(loc="outside right center")
plt.show()

# %% [markdown]
# Think of $p(x)$ as a hill that we see from above. Each grey **contour** joins points of equal
# height, as on a map. Its label gives that height, where `1e-03` is the computer's way to write
# $10^{-3}$, or 0.001. The healthy patients crowd around the top of the hill. The ill ones lie on
# its left slope, where thyroxine is low. To choose $\varepsilon$ is to choose one contour, and to
# flag everyone outside it.
#
# ## Judging a detector
#
# Which contour is best? Choices like this are much easier if we can score each option with one
# number, which the lecture calls **real-number evaluation**. That is what the validation set's
# labels are for.
#
# The obvious score is the **accuracy**, the share of examples that we get right. But when anomalies
# are rare, a useless detector can be very accurate.

# %%
print(f"Flagging nobody is {(y_val == 0).mean():.0%} accurate, and finds none of the ill.")

# %% [markdown]
# It is better to count the different ways of being right and wrong. "Positive" means flagged, and
# "true" means that the detector was right.
#
# | | Really an anomaly | Really normal |
# | --- | --- | --- |
# | Flagged | **true positive**, $tp$ | **false positive**, $fp$: a false alarm |
# | Not flagged | **false negative**, $fn$: a miss | true negative |
#
# The **precision** $P$ is the share of our flags that are right. The **recall** $R$ is the share of
# the anomalies that we find. The **$F_1$ score** joins them into one number:
#
# $$
# P = \frac{tp}{tp + fp} \qquad R = \frac{tp}{tp + fn} \qquad F_1 = \frac{2 P R}{P + R}
# $$
#
# $F_1$ is a kind of average that stays close to the smaller of the two, so it is high only if both
# are. All three scores run from 0 to 1, and higher is better.
#
# Take ten validation engines, three of which are faulty. Here they are, in order of $p(x)$.
#
# | $p(x)$ | 0.001 | 0.002 | 0.004 | 0.008 | 0.02 | 0.03 | 0.04 | 0.05 | 0.06 | 0.07 |
# | --- | --- | --- | --- | --- | --- | --- | --- | --- | --- | --- |
# | Faulty? | yes | no | yes | no | no | no | no | yes | no | no |
#
# With $\varepsilon = 0.01$ we flag the first four. Two of those are faulty and two are not, and we
# miss one faulty engine. So $tp = 2$, $fp = 2$ and $fn = 1$. That gives $P = 2/4$, $R = 2/3$ and
# $F_1 = 4/7 = 0.57$.

# %%
p_ten = np.array([0.001, 0.002, 0.004, 0.008, 0.02, 0.03, 0.04, 0.05, 0.06, 0.07])
y_ten = np.array([1, 0, 1, 0, 0, 0, 0, 1, 0, 0])

precision, recall, f1 = precision_recall_f1(y_ten, flagged=p_ten < 0.01)
print(f"precision {precision:.2f}, recall {recall:.2f}, F1 {f1:.2f}")

# %%
show_source(precision_recall_f1)

# %% [markdown]
# The operator `&` means "and", example by example. Adding up an array of `True` and `False` counts
# the `True`s, so each of the first three lines counts one box of the table.
#
# Here are the patients again. If you are running the notebook, move $\varepsilon$ and watch the
# three scores.


# %%
# Picture: The contour at the slider's ε, with a ring around each patient who lies outside it.
def show_threshold(epsilon):
    flagged = p_two < epsilon
    precision, recall, f1 = precision_recall_f1(y_val, flagged)
    fig, ax = plt.subplots(figsize=(8, 4.2))
    draw_examples(ax, X_val[two], y_val, flagged)
    draw_contours(ax, mu_two, var_two, [epsilon], color="black")
    ax.set(xlabel="TT4 (nmol/L)", ylabel="T4U (ratio)")
    ax.set_title(f"precision {precision:.2f}, recall {recall:.2f}, F1 {f1:.2f}")
    fig.legend(loc="outside right center")
    return fig


slider(show_threshold, epsilon=([1e-8, 1e-6, 1e-5, 1e-4, 2e-4, 5e-4, 1e-3, 2e-3, 5e-3, 1e-2], 1e-3))

# %% [markdown]
# A larger $\varepsilon$ draws a smaller oval. It finds more of the ill, and it also flags more of
# the healthy. Some healthy patients at the top right are flagged sooner than any ill one. The
# detector is right that they are unusual, but being unusual is not the same as being ill.
#
# ## Choosing ε
#
# We take the $\varepsilon$ that gives the best $F_1$ on the validation set. There are endless
# values to try, but few are worth trying. As $\varepsilon$ rises past a normal example, we only
# gain a false alarm. So the best $\varepsilon$ must lie just above one of the anomalies, and our
# ten engines leave three candidates.
#
# | $\varepsilon$ just above | $tp$ | $fp$ | $fn$ | Precision | Recall | $F_1$ |
# | --- | --- | --- | --- | --- | --- | --- |
# | 0.001 | 1 | 0 | 2 | 1/1 | 1/3 | 0.50 |
# | 0.004 | 2 | 1 | 1 | 2/3 | 2/3 | **0.67** |
# | 0.05 | 3 | 5 | 0 | 3/8 | 3/3 | 0.55 |

# %%
epsilon_ten, f1_ten = select_threshold(y_ten, p_ten)
print(f"The best ε is just above {epsilon_ten:.3f}, where F1 = {f1_ten:.2f}")

# %%
show_source(select_threshold)

# %% [markdown]
# The function builds that table. `np.nextafter` gives the very next number that the computer can
# store, which is our "just above". `np.searchsorted` finds where a number would go in a sorted
# list, and that position is the count of the entries below it. So `tp`, `fp`, `fn` and `f1` are the
# table's columns, and `argmax` picks the best row.
#
# We now have the whole method, and it takes three lines. From here on we use all six features.

# %%
mu, var = estimate_gaussian(X_train)  # Fit the bells to the training set.
p_val = np.exp(log_density(X_val, mu, var))  # Score the validation set.
best_epsilon, best_f1 = select_threshold(y_val, p_val)  # Choose ε with its labels.

print(f"The best ε is {best_epsilon:.1e}, where F1 = {best_f1:.2f}")

# %%
# Picture: As ε grows, recall rises and precision falls. F1 peaks in between.
cuts = np.sort(p_val)
curves = pd.DataFrame([precision_recall_f1(y_val, p_val < cut) for cut in cuts], index=cuts)

fig, ax = plt.subplots()
for name, line in ("precision", "--"), ("recall", ":"), ("f1", "-"):
    ax.semilogx(curves[name], line, drawstyle="steps-pre", label=name.replace("f1", "F1"))
ax.axvline(best_epsilon, color=GREY, linewidth=1)
ax.set(xlabel="ε (log scale)", ylabel="score on the validation set", xlim=(1e-22, cuts[-1]))
ax.legend()
plt.show()

# %% [markdown]
# On the left we flag only the strangest patients. Most of them are ill, but we miss many others. On
# the right we flag everyone, so the recall is perfect and the precision is poor. The grey line
# marks the best balance. This $\varepsilon$ is far smaller than the ones on the slider, because
# $p(x)$ is now a product of six densities and not of two.
#
# The course's lab tries 1,000 evenly spaced values of $\varepsilon$ instead. But the densities
# spread over many powers of ten, and the anomalies are all squeezed in near 0. An even grid can
# jump over them in its very first step. It may tie with the exact search, but it cannot beat it.

# %%
grid = np.linspace(p_val.min(), p_val.max(), 1000)
grid_f1 = max(precision_recall_f1(y_val, p_val < epsilon).f1 for epsilon in grid)

print(f"The grid's first step jumps over {(p_val < grid[1]).sum()} patients.")
print(f"The best F1 on the grid is {grid_f1:.2f}, and the exact search found {best_f1:.2f}.")

# %% [markdown]
# ## The test, once
#
# The class `GaussianAnomalyDetector` does all of this for you. `fit` finds the bells,
# `tune_threshold` chooses $\varepsilon$, and `evaluate` gives the three scores. With
# `transforms=None` it is exactly the lecture's algorithm. By default it first reshapes lopsided
# features, as the next chapter explains. Choosing between the two is one more job for the
# validation set.

# %%
detectors = {
    "the lecture's algorithm": GaussianAnomalyDetector(transforms=None),
    "with reshaped features": GaussianAnomalyDetector(),
}
validation_f1 = {}
for name, detector in detectors.items():
    detector.fit(X_train).tune_threshold(X_val, y_val)
    validation_f1[name] = detector.evaluate(X_val, y_val).f1
    print(f"{name:24} validation F1 {validation_f1[name]:.2f}")

# %% [markdown]
# The first line agrees with our own three lines above. But a validation score tends to flatter,
# because we picked both $\varepsilon$ and the detector to make it high, and some of that height is
# luck. For an honest figure we take the winner, change nothing, and score it on the test set.

# %%
winner = max(validation_f1, key=validation_f1.get)  # The name with the highest score.
precision, recall, f1 = detectors[winner].evaluate(X_test, y_test)

print(f"The winner is the detector {winner}.")
print(f"On the test set: precision {precision:.2f}, recall {recall:.2f}, F1 {f1:.2f}")

# %% [markdown]
# That is the figure to report. The detector finds most of the ill, and most of its flags are right,
# although its bells were fitted without a single ill patient. With only 61 ill patients in the set,
# the figure is rough, and another split would move it by a few hundredths.
#
# ## Beyond the lecture: features that move together
#
# Multiplying the densities treats the features as independent. That is why the ovals above lie
# square to the axes, although the cloud of patients is tilted. Patients with a high TT4 tend to
# have a high T4U as well.
#
# The **correlation** $\rho$ (rho) of two features measures this. It is 1 if they rise together in
# perfect step, 0 if they show no such trend, and $-1$ if one falls as the other rises. A Gaussian
# can take the correlations into account, and then its ovals tilt. We call this model
# **full covariance**:
#
# $$
# p(x) = \frac{1}{\sqrt{\det(2\pi\Sigma)}}
#   \exp\left(-\tfrac{1}{2} (x - \mu)^\top \Sigma^{-1} (x - \mu)\right)
# $$
#
# The **covariance matrix** $\Sigma$ (a capital sigma, which here is not a sum) is a table with a
# row and a column for each feature. It has the variances on its diagonal, and
# $\rho \, \sigma_j \sigma_k$ for each pair of features $j$ and $k$. Multiplying by its inverse,
# $\Sigma^{-1}$, takes the place of dividing by $\sigma^2$, and the fraction in front again only
# scales the hill. The chapter on [Gaussians](19_gaussians.ipynb) explains the determinant $\det$
# and the transpose $\top$, but for two features we can do without them.
#
# Let $z_1$ and $z_2$ say how many standard deviations each feature is from its mean. The penalty
# that is taken off $\log p(x)$ is then
#
# $$
# \text{one bell each: } \frac{z_1^2 + z_2^2}{2} \qquad
# \text{full covariance: } \frac{z_1^2 - 2\rho z_1 z_2 + z_2^2}{2 (1 - \rho^2)}
# $$
#
# Suppose that $\rho = 0.8$. Example A is low on both features, with $z = (-2, -2)$. Example B is
# low on one and high on the other, with $z = (-2, 2)$. With one bell each, both get a penalty of 4.
# With full covariance, A gets $(8 - 6.4) / 0.72 = 2.2$, and B gets $(8 + 6.4) / 0.72 = 20$.

# %%
a_and_b = np.array([[-2, -2], [-2, 2]])
spreads = {"One bell each": np.array([1, 1]), "Full covariance": np.array([[1, 0.8], [0.8, 1]])}

for name, spread in spreads.items():
    # The penalty is how far log p(x) lies below its peak, which is at the mean (0, 0).
    penalty = log_density([[0, 0]], [0, 0], spread) - log_density(a_and_b, [0, 0], spread)
    print(f"{name}: A has the penalty {penalty[0]:.1f}, and B has {penalty[1]:.1f}")

# %%
# Picture: Round contours treat A and B alike. Tilted contours leave B far outside.
cloud = np.random.default_rng(0).multivariate_normal(
    [0, 0], spreads["Full covariance"], 300, method="cholesky"
)

fig, axes = plt.subplots(1, 2, figsize=(8, 4), sharey=True)
for ax, (name, spread) in zip(axes, spreads.items(), strict=True):
    ax.scatter(*cloud.T, s=8, alpha=0.4, linewidths=0)
    ax.set(xlim=(-4, 4), ylim=(-4, 4), aspect="equal", xlabel="$z_1$", ylabel="$z_2$", title=name)
    draw_contours(ax, np.zeros(2), spread, [5e-2, 1e-3])
    for letter, point in zip("AB", a_and_b, strict=True):
        ax.scatter(*point, color=COLORS[3], marker="x", s=60, zorder=3)
        ax.annotate(letter, point, (8, -4), textcoords="offset points", weight="bold")
    ax.label_outer()
plt.show()

# %% [markdown]
# So full covariance is stricter with examples that break the usual pattern, like B. In return it is
# more forgiving of examples that follow the pattern a long way, like A. Whether that helps depends
# on which kind your anomalies are.
#
# ### Why it loses on these patients
#
# Let us try both models, with two features and with all six. The differences are small, so we deal
# the healthy patients into training and validation sets in 20 different ways, and average the
# results. The test set stays out of it.

# %%
healthy, ill = pd.concat([X_train, X_val[y_val == 0]]), X_val[y_val == 1]


def mean_f1(features, full):
    scores = []
    for seed in range(20):
        train = healthy.sample(len(X_train), random_state=seed)
        val = pd.concat([healthy.drop(train.index), ill])  # The other healthy ones, and the ill.
        is_ill = val.index.isin(ill.index)
        means, spread = estimate_gaussian(train[features], full=full)
        # select_threshold only compares values, so it works with logarithms too.
        _, f1 = select_threshold(is_ill, log_density(val[features], means, spread))
        scores.append(f1)
    return np.mean(scores)


for name, features in ("TT4 and T4U", two), ("All six", X_train.columns):
    separate, together = mean_f1(features, full=False), mean_f1(features, full=True)
    print(f"{name:12} F1 with one bell each {separate:.2f}, with full covariance {together:.2f}")

# %% [markdown]
# With two features, full covariance is a little better. The ill patients have a low TT4 without the
# low T4U that usually goes with it, so they break the pattern. With all six features it is a little
# worse, although it describes the healthy patients more faithfully. To see why, look at how the
# features move together in healthy patients, and at where a typical ill patient lies.

# %%
print("Correlation with TT4, among the healthy:")
print(X_train.corr()["TT4"].round(2).to_dict())

print("The median of the ill, in standard deviations from the healthy mean:")
print(((ill.median() - mu) / np.sqrt(var)).round(1).to_dict())

# %% [markdown]
# T3, TT4 and FTI rise and fall together, and the illness lowers all three. So in these features the
# ill patients are like A. The lecture's model charges them three penalties for what is largely one
# fact. That is a poor description of the data, but it happens to put extra weight on just the sign
# that we are looking for. Full covariance sees that the three agree, and charges less. If this
# explanation is right, then leaving out FTI, the closest copy of TT4, should take away the simple
# model's advantage.

# %%
without_fti = X_train.columns.drop("FTI")
separate, together = mean_f1(without_fti, full=False), mean_f1(without_fti, full=True)
print(f"Without FTI: F1 with one bell each {separate:.2f}, with full covariance {together:.2f}")

# %% [markdown]
# The simple model's score drops, and its lead is gone.
#
# ### When it wins
#
# Now we make some anomalies of B's kind. Imagine that a laboratory mixes up its tubes, so that each
# healthy patient is given somebody else's TT4. Every number is still an ordinary one, and only the
# combination is wrong. We set each model's $\varepsilon$ so that it flags 5% of the correct
# records, and count how many of the mixed-up records it flags.

# %%
correct = X_val[y_val == 0]
mixed_up = correct.assign(TT4=np.random.default_rng(0).permutation(correct["TT4"].to_numpy()))

for name, full in ("One bell each", False), ("Full covariance", True):
    means, spread = estimate_gaussian(X_train, full=full)
    log_epsilon = np.quantile(log_density(correct, means, spread), 0.05)  # 5% lie below this.
    caught = (log_density(mixed_up, means, spread) < log_epsilon).mean()
    print(f"{name:16} flags {caught:.0%} of the mixed-up records.")

# %% [markdown]
# The lecture's model flags the mixed-up records about as often as the correct ones, so it is blind
# to the mistake. Full covariance catches about ten times as many. It cannot catch them all, because
# many patients are handed a value that is close to their own.
#
# Use full covariance when an anomaly may be an odd combination of ordinary values, and let the
# validation set confirm the choice. It has a number to learn for every pair of features, so it
# needs many more examples than features. To get it, pass `covariance_type="full"` to the detector.
#
# ## On your own data
#
# Fit the detector to a data frame whose examples are all, or nearly all, normal. It may hold text
# and gaps. You may have no labels with which to choose $\varepsilon$. The detector then sets it so
# that about 1% of new normal examples are flagged, and `false_alarm_rate` changes that share.

# %%
normal_examples, new_examples = X_train, X_val  # Put your own two frames here.

my_detector = GaussianAnomalyDetector(false_alarm_rate=0.01).fit(normal_examples)
suspects = new_examples[my_detector.predict(new_examples) == 1]  # 1 means an anomaly.

print(f"{len(suspects)} of {len(new_examples)} examples are flagged. Here are the first five.")
my_detector.explain(suspects).head().round(1)

# %% [markdown]
# Far more than 1% are flagged here, because these new examples include the ill. `explain` says how
# many standard deviations each feature is from its mean, so look along a row for numbers beyond
# about 3 or $-3$. These patients have too little TT4 and FTI, and most of them have too much TSH.
#
# ## Summary
#
# - An anomaly detector learns a density $p(x)$ from normal examples, and flags a new example if
#   $p(x) < \varepsilon$.
# - The lecture's model fits a Gaussian to each feature, and multiplies their densities. The code
#   adds logarithms instead, so that the product cannot underflow.
# - Accuracy misleads when anomalies are rare. Precision, recall and $F_1$ are better guides.
# - The training set fits $p(x)$, the validation set chooses $\varepsilon$, and the test set gives
#   the score that you report.
# - Full covariance notices odd combinations of ordinary values. It is not always the better
#   detector, because a better description of normal examples need not single out your anomalies.
#
# ## Check yourself
#
# **1.** A feature has the training values 2, 4, 4 and 6. What are $\mu$ and $\sigma^2$? Which is
# the more unusual new value, 1 or 6.5?
#
# <details><summary>Answer</summary>
#
# The mean is 4, and the variance is $(4 + 0 + 0 + 4) / 4 = 2$. The bell is symmetric, so only the
# distance from the mean matters. The value 1 is 3 away and 6.5 is 2.5 away, so 1 is more unusual.
#
# </details>
#
# **2.** Among 1,000 engines, 10 are faulty. A detector flags 40 engines, and 8 of those are faulty.
# What are its precision, recall and accuracy? What accuracy would it have if it flagged nothing?
#
# <details><summary>Answer</summary>
#
# The precision is $8 / 40 = 0.2$, and the recall is $8 / 10 = 0.8$. It makes 32 false alarms and 2
# misses, so its accuracy is 96.6%. Flagging nothing would score 99%, although it finds no faults.
#
# </details>
#
# **3.** You change one feature from metres to centimetres, fit the bells again, and keep the old
# $\varepsilon$. What happens?
#
# <details><summary>Answer</summary>
#
# That feature's bell becomes 100 times wider, and so 100 times lower. Every $p(x)$ is divided by
# 100, and more examples are flagged. Their order has not changed, so dividing $\varepsilon$ by 100
# gives you back the old detector.
#
# </details>
#
# **4.** Can raising $\varepsilon$ lower the recall? Can it raise the precision?
#
# <details><summary>Answer</summary>
#
# It cannot lower the recall, because everything that was flagged stays flagged. It usually lowers
# the precision, but it raises it when the newly flagged example is an anomaly. With our ten
# engines, going from 0.003 to 0.005 takes the precision from 1/2 to 2/3.
#
# </details>
#
# **5.** A record says that someone is 195 cm tall and weighs 52 kg. Neither number is very rare by
# itself. Which of the two models is more likely to flag it?
#
# <details><summary>Answer</summary>
#
# Full covariance is. Height and weight usually rise together, and this record breaks that pattern,
# like example B. The lecture's model looks at each number alone, unless you give it a new feature
# that combines them. The next chapter does just that.
#
# </details>
#
# ## Further reading
#
# - Varun Chandola, Arindam Banerjee and Vipin Kumar, "Anomaly Detection: A Survey" (2009). It maps
#   the main families of methods, and says what each assumes about the anomalies.
# - Charu Aggarwal, *Outlier Analysis*, second edition (2017). This textbook treats models like ours
#   in depth, and goes on to methods that use distances.
# - Christopher Bishop, *Pattern Recognition and Machine Learning* (2006), chapter 2. It shows why
#   our formulas for $\mu$ and $\sigma^2$ are the best fit, and explains the covariance matrix.
#
# ## Next
#
# In the [exercises](exercises/ex02_anomaly_detection.ipynb) you build this detector yourself. The
# next chapter, [choosing features](03_anomaly_features.ipynb), makes it better by changing what we
# feed it.
