# %% [markdown]
# # Information: entropy, KL divergence and mutual information
#
# You may ask one question about an email before you guess whether it is spam. Which one?
#
# By the end you can rank distributions by entropy at a glance, say which way round a KL divergence
# goes, and measure what one variable tells about another.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml.datasets import load_email
from tfml.exercises import show_source
from tfml.plots import COLORS, LIGHT_GREY, slider, use_style
from tfml.probability import (
    cross_entropy,
    entropy,
    joint_covariance,
    kl_divergence,
    mutual_information,
)

use_style()

# %% [markdown]
# ## Entropy
#
# An outcome of probability $p$ brings a surprise of $-\log p$. **Entropy** is the average surprise:
#
# $$H[p] = -\sum_x p(x) \log p(x)$$
#
# An impossible outcome adds nothing, because $p \log p \to 0$. With natural logarithms the unit is
# the nat; with base 2 it is the bit. For $K$ equally likely outcomes $H = \log K$, the most that
# $K$ outcomes can have. So read entropy as **the log of the number of real choices**.

# %%
show_source(entropy)

# %%
p = np.array([0.5, 0.25, 0.25])  # The surprises are 1, 2 and 2 bits.
print(f"by hand {0.5 * 1 + 0.25 * 2 + 0.25 * 2} bits")
print(f"library {entropy(p):.3f} nats, or {entropy(p, base=2):.1f} bits")
print(f"That is as hard to guess as {np.exp(entropy(p)):.2f} equal choices.")

mu = np.linspace(0, 1, 201)
fig, ax = plt.subplots(figsize=(5.5, 2.8))
ax.plot(mu, [entropy([m, 1 - m], base=2) for m in mu])
ax.set(xlabel="a coin's probability of heads", ylabel="entropy (bits)")
plt.show()

# %% [markdown]
# ## A question
#
# Answer before you read on.
#
# 1. Rank these three distributions from the highest entropy to the lowest.
# 2. Which of them have $H > \log 5$?

# %%
candidates = {
    "(a)": np.array([0, 0, 0.1, 0.2, 0.4, 0.2, 0.1, 0, 0, 0]),
    "(b)": np.array([0.06, 0.08, 0.1, 0.12, 0.14, 0.14, 0.12, 0.1, 0.08, 0.06]),
    "(c)": np.array([0.5, 0, 0, 0, 0, 0, 0, 0, 0, 0.5]),
}
fig, axes = plt.subplots(1, 3, figsize=(9, 2.4), sharey=True)
for ax, (name, p) in zip(axes, candidates.items(), strict=True):
    ax.bar(range(1, 11), p)
    ax.set(title=name, xlabel="x", xticks=range(1, 11))
axes[0].set_ylabel("p(x)")
plt.show()

# %% [markdown]
# No calculator is needed. (c) has the largest variance, but only two choices: entropy ignores where
# the outcomes lie. (a) has five outcomes, and they are unequal, so it stays below $\log 5$. In (b)
# every outcome has a probability under $1/5$, so every surprise is above $\log 5$.

# %%
for name, p in candidates.items():
    print(f"{name} H = {entropy(p):.3f} = log {np.exp(entropy(p)):.2f}")

# %% [markdown]
# ## Cross-entropy and KL divergence
#
# Suppose that outcomes come from $p$ while you believe $q$. Your average surprise is the
# **cross-entropy**. The part of it that is your own fault is the **KL divergence**.
#
# $$H[p, q] = -\sum_x p(x) \log q(x) \qquad\qquad
# \mathrm{KL}(p \,\|\, q) = \sum_x p(x) \log \frac{p(x)}{q(x)} = H[p, q] - H[p]$$
#
# KL is never negative, and is zero only if $q = p$. But it is no distance: the order matters.

# %%
show_source(cross_entropy, kl_divergence)

# %%
p, q = candidates["(a)"], candidates["(b)"]
print(f"H[a, b] - H[a] = {cross_entropy(p, q):.3f} - {entropy(p):.3f}")
print(f"KL(a || b) = {kl_divergence(p, q):.3f}")
print(f"KL(b || a) = {kl_divergence(q, p)}")

# %% [markdown]
# Believing (b) when (a) is true wastes a little. Believing (a) when (b) is true is infinitely bad,
# for something that you called impossible will happen. Remember this when
# [naive Bayes](18_naive_bayes.ipynb) meets a new word.
#
# The order also decides what "the closest" means. Below, $p$ has two humps, and we search all
# single humps $q$ for the best in each direction.

# %%
x = np.linspace(-7, 7, 141)


def hump(center, width):
    heights = np.exp(-(((x - center) / width) ** 2) / 2)
    return heights / heights.sum()


humps = [hump(c, w) for c in np.linspace(-3, 3, 25) for w in np.geomspace(0.5, 4, 20)]


def closest_humps(gap):
    p = 0.55 * hump(-gap / 2, 0.7) + 0.45 * hump(gap / 2, 0.7)
    fig, ax = plt.subplots(figsize=(7, 3))
    ax.fill_between(x, p, color=LIGHT_GREY, label="p")
    ax.plot(x, min(humps, key=lambda q: kl_divergence(p, q)), label="q with the least KL(p ‖ q)")
    ax.plot(
        x, min(humps, key=lambda q: kl_divergence(q, p)), "--", label="q with the least KL(q ‖ p)"
    )
    ax.set(xlabel="x", ylabel="probability")
    ax.legend()
    return fig


slider(closest_humps, gap=(range(7), 5))

# %% [markdown]
# $\mathrm{KL}(p \| q)$ makes $q$ cover all that $p$ can do. This is the direction that maximum
# likelihood minimises. $\mathrm{KL}(q \| p)$ keeps $q$ away from where $p$ is small, so it settles
# on one hump.
#
# ## Mutual information
#
# How far is a joint distribution from independence? Equally: how much does the entropy of $x$
# fall, on average, when you learn $y$?
#
# $$I[x; y] = \mathrm{KL}\big(p(x, y) \,\|\, p(x)\, p(y)\big) = H[x] + H[y] - H[x, y]$$

# %%
show_source(mutual_information)

# %% [markdown]
# It sees any kind of dependence. Let $x$ be $-1$, 0 or 1, and let $y = x^2$:

# %%
joint = np.array([[0, 1], [1, 0], [0, 1]]) / 3
print(f"covariance {joint_covariance([-1, 0, 1], [0, 1], joint):.3f}")
print(f"mutual information {mutual_information(joint, base=2):.3f} bits")

# %% [markdown]
# Now for the opening question. Each feature of an email becomes a yes or a no, and we measure what
# it tells about spam.

# %%
email = load_email()
answers = email.select_dtypes("number").drop(columns=["spam", "num_char", "line_breaks"]) > 0
answers["any_number"], answers["winner"] = email["number"] != "none", email["winner"] == "yes"


def bits_about(target, column):
    return mutual_information(pd.crosstab(target, column, normalize=True), base=2)


bits = answers.apply(lambda column: bits_about(email["spam"], column)).sort_values()
print(f"H[spam] = {entropy(email['spam'].value_counts(normalize=True), base=2):.3f} bits")
print(
    "'viagra' is in",
    answers["viagra"].sum(),
    "email; spam:",
    email["spam"][answers["viagra"]].sum(),
)

fig, ax = plt.subplots(figsize=(6.5, 4))
ax.barh(bits.index, bits, color=COLORS[0])
ax.set(xlabel="mutual information with spam (bits)", ylabel="feature")
plt.show()

# %% [markdown]
# The best question is whether you have written to the sender lately (`sent_email`). The word
# "viagra" ranks low. It may be damning when it appears, but it hardly ever does, and mutual
# information is an average over all emails. Even the best question removes only a small part of the
# entropy, so a filter must combine many.
#
# ## On your own data
#
# Cut a column of measurements into a few bins first. Keep the bins few: with a handful of rows in
# each, even pure noise seems informative.

# %%
frame, target = email, "spam"  # Put your own table and column here.
noise = pd.Series(np.random.default_rng(0).random(len(frame)), frame.index)
print(f"length, 5 bins:    {bits_about(frame[target], pd.qcut(frame['num_char'], 5)):.3f} bits")
print(f"noise, 5 bins:     {bits_about(frame[target], pd.qcut(noise, 5)):.3f} bits")
print(f"noise, 1,000 bins: {bits_about(frame[target], pd.qcut(noise, 1000)):.3f} bits")

# %% [markdown]
# Now try the [exercises](exercises/17_information.ipynb), or go on to
# [naive Bayes](18_naive_bayes.ipynb).
