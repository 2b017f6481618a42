# %% [markdown]
# # Information: entropy, KL divergence and mutual information
#
# You must guess whether an email is spam, and you may first ask one question about it. You could
# ask whether it holds the word "winner", or whether it comes from someone you know. Which question
# tells you the most? To decide, we need a way to measure uncertainty, so that we can see how much
# of it each answer removes.
#
# **Before you start.** Read [15, probability](15_probability.ipynb) for joint tables, independence
# and expected values. You also need logarithms: $\log_2 8 = 3$ because $2^3 = 8$, and
# $\log(1/p) = -\log p$. The [glossary](glossary.ipynb) explains the terms.
#
# **By the end** you can
#
# - compute the entropy of a distribution, and rank distributions by entropy at a glance;
# - measure the cost of a wrong belief with the KL divergence, and say why its order matters;
# - use mutual information to find the features that tell the most about a label.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml.datasets import load_email
from tfml.exercises import show_source
from tfml.plots import COLORS, LIGHT_GREY, slider, use_style
from tfml.plots.diagrams import board, draw_arrow, draw_box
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
# In a certain town, half of the days are sunny, a quarter are cloudy and a quarter are rainy. A
# friend there knows today's weather, and answers only yes or no. How many questions do you need?
# It is best to ask about the most probable weather first.

# %%
# Picture: A tree of questions finds sun with one question, and cloud or rain with two.
ax = board(8, 2.9)
first = draw_box(ax, 0.9, 1.75, "Is it sunny?", COLORS[1])
second = draw_box(ax, 3.3, 1.0, "Is it cloudy?", COLORS[1])
draw_arrow(ax, first, draw_box(ax, 6.4, 2.5, "sun, p = 1/2\n1 question"), "yes")
draw_arrow(ax, first, second, "no")
draw_arrow(ax, second, draw_box(ax, 6.4, 1.45, "cloud, p = 1/4\n2 questions"), "yes")
draw_arrow(ax, second, draw_box(ax, 6.4, 0.4, "rain, p = 1/4\n2 questions"), "no")
plt.show()

# %% [markdown]
# An outcome of probability 1/2 takes one question, and an outcome of probability 1/4 takes two. In
# both cases the number is $-\log_2 p$, where $p$ is the probability. We call $-\log p$ the
# **surprise** of the outcome. Something certain brings a surprise of 0, and the rarer an outcome
# is, the more it surprises us.
#
# On average you need $\frac12 \times 1 + \frac14 \times 2 + \frac14 \times 2 = 1.5$ questions. This
# average surprise is the **entropy** of the distribution:
#
# $$
# H[p] = -\sum_x p(x) \log p(x)
# $$
#
# The sum goes through the outcomes $x$, and weights each surprise $-\log p(x)$ by its probability
# $p(x)$. An outcome that never happens adds nothing. People also write $H[x]$ for the entropy of
# the variable $x$. When the probabilities are not halves, quarters and so on, the best questions
# may take a little more than the entropy on average, but never less.
#
# The base of the logarithm only sets the unit. With base 2 the unit is the **bit**, which is one
# answer to a well-chosen yes-or-no question. With the natural logarithm, whose base is
# $e \approx 2.718$, it is the **nat**. One bit is 0.693 nats. tfml uses nats unless you pass
# `base=2`.

# %%
show_source(entropy)

# %% [markdown]
# `p[p > 0]` keeps only the positive entries, because 0 has no logarithm. The last line is the
# formula. `np.log` is the natural logarithm, and dividing by `np.log(base)` changes the unit.

# %%
weather = np.array([0.5, 0.25, 0.25])  # Sun, cloud and rain.
print(f"{entropy(weather, base=2):.1f} bits, or {entropy(weather):.3f} nats")
print(f"That is like choosing among {np.exp(entropy(weather)):.2f} equally likely outcomes.")

# %% [markdown]
# The second line gives another way to think of entropy. If $K$ outcomes are equally likely, each
# has the surprise $\log K$, so $H = \log K$. No distribution over $K$ outcomes has more. You can
# therefore read entropy as *the logarithm of the number of real choices*. Our weather has three
# outcomes, but they are unequal, so it counts as only $2^{1.5} = 2.83$ choices.
#
# Now take a real inbox of 3,921 emails. Whether an email is spam is like the throw of a bent coin.

# %%
email = load_email()
spam_share = email["spam"].mean()
spam_entropy = entropy([1 - spam_share, spam_share], base=2)
print(f"{spam_share:.1%} of the emails are spam, and the entropy is {spam_entropy:.3f} bits.")

# %%
# Picture: The entropy of two outcomes is an arch, with the real inbox marked on its left side.
shares = np.linspace(0, 1, 201)
fig, ax = plt.subplots(figsize=(6, 3))
ax.plot(shares, [entropy([share, 1 - share], base=2) for share in shares])
ax.plot(spam_share, spam_entropy, "o", color=COLORS[3])
ax.text(spam_share + 0.03, spam_entropy, "our inbox", va="center")
ax.set(xlabel="the probability of spam", ylabel="entropy (bits)")
plt.show()

# %% [markdown]
# The entropy is 0 at both ends, where the answer is certain. It reaches 1 bit in the middle, where
# the answer is hardest to guess. Our inbox has 0.448 bits, and that is the uncertainty which we
# hope to reduce with a good question.
#
# ## A question
#
# Here is an exam question of the kind that the lecture sets. Try it without a calculator, before
# you read on.
#
# 1. Rank these three distributions from the highest entropy to the lowest.
# 2. Which of them have $H > \log 5$?

# %%
candidates = {
    "(a)": np.array([0, 0, 0.1, 0.2, 0.4, 0.2, 0.1, 0, 0, 0]),
    "(b)": np.array([0.06, 0.08, 0.1, 0.12, 0.14, 0.14, 0.12, 0.1, 0.08, 0.06]),
    "(c)": np.array([0.5, 0, 0, 0, 0, 0, 0, 0, 0, 0.5]),
}

# %%
# Picture: Three distributions: a narrow hump, a broad hump, and two spikes that are far apart.
fig, axes = plt.subplots(1, 3, figsize=(9, 2.4), sharey=True)
for ax, (name, p) in zip(axes, candidates.items(), strict=True):
    ax.bar(range(1, 11), p)
    ax.set(title=name, xlabel="x", xticks=range(1, 11))
axes[0].set_ylabel("p(x)")
plt.show()

# %% [markdown]
# Count the real choices in each.
#
# - (c) has two equal choices, so its entropy is $\log 2$. They lie far apart, which gives (c) the
#   largest variance. But entropy uses only the heights of the bars, and ignores where they stand.
# - (a) has five possible outcomes. Five equal ones would give exactly $\log 5$. These are unequal,
#   so the entropy is less. It is still more than that of (c), because every bar is below $1/2$, and
#   so every surprise is above $\log 2$.
# - In (b) every bar is below $1/5$. So every surprise is above $\log 5$, and their average is too.
#
# The order is (b), (a), (c), and only (b) is above $\log 5$. The computer agrees.

# %%
for name, p in candidates.items():
    print(f"{name} H = {entropy(p):.3f} nats, which is log {np.exp(entropy(p)):.2f}")

# %% [markdown]
# ## Cross-entropy and KL divergence
#
# A visitor to the town believes that half of the days are rainy, a quarter sunny and a quarter
# cloudy. Call this belief $q$, and the true distribution $p$. The visitor asks about rain first.
#
# | weather | truth $p$ | belief $q$ | your questions | the visitor's questions |
# | --- | --- | --- | --- | --- |
# | sun | 1/2 | 1/4 | 1 | 2 |
# | cloud | 1/4 | 1/4 | 2 | 2 |
# | rain | 1/4 | 1/2 | 2 | 1 |
#
# The weather still follows $p$, so the visitor needs
# $\frac12 \times 2 + \frac14 \times 2 + \frac14 \times 1 = 1.75$ questions on average. This is the
# **cross-entropy**, the average surprise of someone who believes $q$ when $p$ is true:
#
# $$
# H[p, q] = -\sum_x p(x) \log q(x)
# $$
#
# Of those 1.75 bits, 1.5 cannot be avoided, because the weather really is uncertain. The other 0.25
# bits are the price of the wrong belief. That price is the **Kullback–Leibler (KL) divergence**:
#
# $$
# \mathrm{KL}(p \,\|\, q) = H[p, q] - H[p] = \sum_x p(x) \log \frac{p(x)}{q(x)}
# $$
#
# The double bar only separates the two distributions. The first one, $p$, supplies the weights of
# the average. The KL divergence is never negative, and it is 0 only when $q$ equals $p$. So it
# measures how different two distributions are.

# %%
show_source(cross_entropy, kl_divergence)

# %% [markdown]
# In each function the last line is the sum. The lines with `np.errstate` stop NumPy from warning
# about $\log 0$, for a reason that we are about to see.

# %%
visitor = np.array([0.25, 0.25, 0.5])
print(f"cross-entropy {cross_entropy(weather, visitor, base=2):.2f} bits")
print(f"KL divergence {kl_divergence(weather, visitor, base=2):.2f} bits")

# %% [markdown]
# This also explains the loss of [chapter 15](15_probability.ipynb). Let $p$ be the shares in the
# data, and $q$ the model. Training cannot change $H[p]$. So maximising the likelihood, minimising
# the cross-entropy and minimising $\mathrm{KL}(p \,\|\, q)$ all choose the same model.
#
# ### The order matters
#
# The distance from your home to your school equals the distance back. The KL divergence is not like
# that: it is **asymmetric**. Consider an optimist, who believes that sun and cloud each have the
# probability 1/2, and that it never rains.

# %%
optimist = np.array([0.5, 0.5, 0])
print("KL(optimist || weather) =", round(kl_divergence(optimist, weather, base=2), 2))
print("KL(weather || optimist) =", kl_divergence(weather, optimist, base=2))

# %% [markdown]
# The first distribution plays the part of the truth. So in the first line the optimist is right,
# and you, with the town's usual weather in mind, have prepared for rain that never comes. That
# wastes half a bit a day. In the second line the optimist is wrong. One day it rains, and an event
# of probability 0 brings an infinite surprise, which Python prints as `inf`. It is much safer to
# allow too much than to rule something out. We will need this lesson when [naive
# Bayes](18_naive_bayes.ipynb) meets a word that it has never seen.
#
# ## Mutual information
#
# We can now return to the opening question. Let $x$ be the answer to a question about an email, and
# let $y$ say whether it is spam. If the two were independent, the answer would be useless, and
# their joint table would be $p(x)\, p(y)$. The **mutual information** is the KL divergence between
# the true table and that one:
#
# $$
# I[x; y] = \mathrm{KL}\big(p(x, y) \,\|\, p(x)\, p(y)\big)
# = \sum_x \sum_y p(x, y) \log \frac{p(x, y)}{p(x)\, p(y)}
# $$
#
# It is 0 when the variables are independent, and otherwise positive. The same number has a second
# meaning, which is how far the entropy of $y$ falls when you learn $x$:
#
# $$
# I[x; y] = H[y] - H[y \mid x]
# $$
#
# The **conditional entropy** $H[y \mid x]$ is the uncertainty that is left. To find it, take the
# entropy of $y$ after each possible answer, and weight it by the probability of that answer.
#
# Take a made-up inbox of eight emails, and ask whether an email holds the word "prize".
#
# | | not spam | spam |
# | --- | --- | --- |
# | no | 4 | 0 |
# | yes | 2 | 2 |
#
# A quarter of the emails are spam, so $H[y] = \frac34 \log_2 \frac43 + \frac14 \log_2 4 = 0.811$
# bits. Half of the time the answer is no, and then you are certain, with 0 bits left. Otherwise it
# is yes, and you face an even choice, with 1 bit left. So $H[y \mid x] = 0.5$, and the question is
# worth $0.811 - 0.5 = 0.311$ bits.

# %%
show_source(mutual_information)

# %% [markdown]
# The function follows the first formula. `np.outer` multiplies every $p(x)$ by every $p(y)$, which
# builds the table that independent variables would have. Our calculation by hand followed the
# second formula, and the two should agree.

# %%
prize = np.array([[4, 0], [2, 2]]) / 8
print(f"{mutual_information(prize, base=2):.3f} bits")

# %% [markdown]
# ### The best question about a real email
#
# Most columns of the real inbox count something, such as attached files or uses of a word. We turn
# each into a yes-or-no question by asking whether it is above 0. For each question, `pd.crosstab`
# builds the joint table of the answer and the label.


# %%
def bits_about(label, answer):
    """How many bits one column tells about another."""
    joint = pd.crosstab(answer, label, normalize=True)  # The counts, divided by their total.
    return mutual_information(joint, base=2)


questions = {
    "Have you written to the sender lately?": email["sent_email"] > 0,
    'Does the subject start with "Re:"?': email["re_subj"] > 0,
    "Does it hold a number?": email["number"] != "none",
    "Is it formatted as HTML?": email["format"] > 0,
    "Was it sent to several people?": email["to_multiple"] > 0,
    "Is a file attached?": email["attach"] > 0,
    'Does it say "winner"?': email["winner"] == "yes",
    'Does it say "password"?': email["password"] > 0,
    'Does it say "viagra"?': email["viagra"] > 0,
}
bits = pd.Series({text: bits_about(email["spam"], yes) for text, yes in questions.items()})
print(f"The best question tells {bits.max():.3f} of the {spam_entropy:.3f} bits.")

with_viagra = email["spam"][email["viagra"] > 0]
print(f'Emails that say "viagra": {len(with_viagra)}, of which spam: {with_viagra.sum()}')

# %%
# Picture: Nine questions about an email, ranked by their mutual information with spam.
ranked = bits.sort_values()
fig, ax = plt.subplots(figsize=(7.5, 3.4))
ax.bar_label(ax.barh(ranked.index, ranked, color=COLORS[0]), fmt="%.3f", padding=3)
ax.set(xlabel="mutual information with spam (bits)")
ax.margins(x=0.1)
plt.show()

# %% [markdown]
# The best question is whether you have written to the sender lately. The word "viagra" ranks low,
# which may surprise you. It was a sure sign of spam when it appeared, but it appeared only once.
# Mutual information is an average over all emails, and for nearly all of them that question tells
# you nothing.
#
# Even the best question removes only about a tenth of the entropy. A useful filter must combine
# many clues, which is the subject of the next chapter.
#
# ## Beyond the lecture
#
# ### Dependence that the covariance misses
#
# Let $x$ be −1, 0 or 1 with equal probability, and let $y = x^2$. If you know $x$, you know $y$
# exactly. But $y$ is high both when $x$ is low and when $x$ is high, so the terms of the covariance
# cancel.

# %%
square = np.array([[0, 1], [1, 0], [0, 1]]) / 3  # The rows are x = -1, 0, 1; the columns y = 0, 1.
print(f"covariance         {joint_covariance([-1, 0, 1], [0, 1], square):.3f}")
print(f"mutual information {mutual_information(square, base=2):.3f} bits")
print(f"entropy of y       {entropy([1 / 3, 2 / 3], base=2):.3f} bits")

# %% [markdown]
# The covariance only detects a rising or a falling trend. Mutual information detects any kind of
# dependence. Here it equals the whole entropy of $y$, because no uncertainty is left.
#
# ### Two meanings of "the closest distribution"
#
# We often approximate a complicated distribution $p$ with a simple one, $q$. Since the KL
# divergence is asymmetric, there are two ways to choose the best $q$. In the picture, $p$ has two
# humps and $q$ may have only one. We try 500 single humps, of various positions and widths, and
# draw the winner in each direction. The slider moves the two humps apart.


# %%
# Picture: One direction of KL picks a wide hump over both peaks, and the other a narrow one.
def closest_humps(gap):
    x = np.linspace(-7, 7, 141)

    def hump(center, width):
        heights = np.exp(-(((x - center) / width) ** 2) / 2)
        return heights / heights.sum()

    humps = [hump(c, w) for c in np.linspace(-3, 3, 25) for w in np.geomspace(0.5, 4, 20)]
    p = 0.55 * hump(-gap / 2, 0.7) + 0.45 * hump(gap / 2, 0.7)
    covering = min(humps, key=lambda q: kl_divergence(p, q))
    cautious = min(humps, key=lambda q: kl_divergence(q, p))
    fig, ax = plt.subplots(figsize=(7, 3))
    ax.fill_between(x, p, color=LIGHT_GREY, label="p")
    ax.plot(x, covering, label="q with the least KL(p ‖ q)")
    ax.plot(x, cautious, "--", label="q with the least KL(q ‖ p)")
    ax.set(xlabel="x", ylabel="probability")
    ax.legend(loc="upper right")
    return fig


slider(closest_humps, gap=(range(7), 5))

# %% [markdown]
# $\mathrm{KL}(p \,\|\, q)$ is large if $q$ nearly rules out something that $p$ allows, as the
# optimist did. So the solid curve spreads out to cover both humps. In the other order, the penalty
# falls on a $q$ that expects something which $p$ nearly rules out. So the dashed curve avoids the
# valley, and settles on one hump. When the gap is small there is no valley, and the two agree.
#
# ## On your own data
#
# Mutual information needs categories. If a column holds measurements, first cut it into a few
# ranges, or bins. `pd.qcut` makes bins that hold about equally many rows. Here we try the length of
# an email, and compare it with a column of random numbers, which can tell us nothing.

# %%
frame, feature, target = email, "num_char", "spam"  # Put your own table and columns here.
noise = pd.Series(np.random.default_rng(0).random(len(frame)), frame.index)
for name, column, bins in (feature, frame[feature], 5), ("noise", noise, 5), ("noise", noise, 1000):
    binned = pd.qcut(column, bins, duplicates="drop")
    print(f"{name} in {bins} bins: {bits_about(frame[target], binned):.3f} bits")

# %% [markdown]
# With five bins, the length is informative and the noise is not. With 1,000 bins, even the noise
# seems to beat every real question. Each bin then holds about four emails. By pure chance many bins
# hold no spam and a few hold several, so the bin seems to predict the label. So keep the bins few,
# and compare your result with that of noise.
#
# ## Summary
#
# - The surprise of an outcome is $-\log p$, and entropy is the average surprise.
# - Entropy is the logarithm of the number of real choices. For $K$ outcomes it is at most $\log K$.
# - The cross-entropy is your average surprise when you believe $q$ and the truth is $p$.
# - The KL divergence is the part of the cross-entropy that a correct belief would remove. It is
#   never negative, it is asymmetric, and it is infinite if $q$ rules out something that can happen.
# - Mutual information is the entropy of one variable that you remove by learning another. It is 0
#   only when they are independent.
#
# ## Check yourself
#
# **1.** What is the entropy of a fair die with eight sides? How does it change if you renumber the
# sides 10, 20, and so on up to 80?
#
# <details><summary>Answer</summary>
#
# It is $\log_2 8 = 3$ bits. Renumbering changes the mean and the variance, but not the entropy,
# which depends only on the probabilities.
#
# </details>
#
# **2.** A distribution has 100 possible outcomes. Must its entropy be above $\log 5$?
#
# <details><summary>Answer</summary>
#
# No. If one outcome has a probability close to 1, the entropy is close to 0. The number of outcomes
# gives only an upper limit, which here is $\log 100$.
#
# </details>
#
# **3.** Can a clever model reach a cross-entropy of 1.2 bits on the town's weather, in the long run
# and with no other clues?
#
# <details><summary>Answer</summary>
#
# No. The cross-entropy is the entropy, 1.5 bits, plus a KL divergence, which cannot be negative. To
# do better, the model needs a clue that shares information with the weather, such as a barometer.
#
# </details>
#
# **4.** The KL divergence is asymmetric. Does $x$ tell as much about $y$ as $y$ tells about $x$?
#
# <details><summary>Answer</summary>
#
# Yes. Exchanging $x$ and $y$ changes neither $p(x, y)$ nor $p(x)\, p(y)$, so the sum stays the
# same. The two distributions inside the divergence have not changed places.
#
# </details>
#
# **5.** Two questions each tell 0.04 bits about spam. Do they tell 0.08 bits together?
#
# <details><summary>Answer</summary>
#
# They need not. If they are the same question in different words, the second adds nothing. So the
# two best questions of a ranking are not always the best pair.
#
# </details>
#
# ## Further reading
#
# - David MacKay, *Information Theory, Inference, and Learning Algorithms* (2003). Chapter 4 uses
#   puzzles and guessing games to show why $-\log p$ is the right measure.
# - Thomas Cover and Joy Thomas, *Elements of Information Theory* (second edition, 2006). Chapter 2
#   proves the facts that we have only stated, such as that the KL divergence is never negative.
# - Claude Shannon, "A Mathematical Theory of Communication" (1948). This paper began the subject,
#   and its opening sections are easy to read.
#
# ## Next
#
# Write the three measures yourself in the [exercises](exercises/ex17_information.ipynb). Then
# [18, naive Bayes](18_naive_bayes.ipynb) combines many weak clues into one prediction.
