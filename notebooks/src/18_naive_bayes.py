# %% [markdown]
# # Naive Bayes: a spam filter from counts
#
# Each clue about an email is weak. How do you combine many of them into one probability?
#
# By the end you can fit naive Bayes by hand, explain why it needs smoothing, update it as mail
# arrives, and use it on raw text and on a table with columns of several kinds.

# %%
from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline

from tfml.datasets import load_email
from tfml.exercises import show_source
from tfml.plots import COLORS, GREY, hatch_bars, use_style
from tfml.plots.probability import draw_graphical_model
from tfml.probability import Beta, NaiveBayes, fit_naive_bayes, nb_log_posterior

use_style()
np.set_printoptions(precision=3, suppress=True)

# %% [markdown]
# ## Emails as vectors
#
# In the notes, $x_{nd}$ is 1 if email $n$ holds word $d$, and $y_n$ is 1 for spam. Our inbox
# records a few words, such as "winner" and "password", and other yes-or-no facts, such as whether
# the subject starts with "Re:". We call them all words. A quarter of the emails are kept for
# testing.

# %%
email = load_email()
words = email.select_dtypes("number").drop(columns=["spam", "num_char", "line_breaks"]) > 0
words["winner"], words["any_number"] = email["winner"] == "yes", email["number"] != "none"
words["short"] = email["num_char"] < 1  # Under a thousand characters.
X, X_test, y, y_test = train_test_split(words.astype(int), email["spam"], random_state=0)
print(f"N = {len(X)} emails and D = {X.shape[1]} words")
X.iloc[:3, :10]

# %% [markdown]
# ## The model
#
# A full table of $p(x \mid y)$ would need $2^D$ entries for each class. Naive Bayes assumes that
# the words are **independent once the class is known**, which leaves $D$:
#
# $$y_n \sim \mathrm{Bern}(\mu) \qquad\qquad x_{nd} \mid y_n = k \sim \mathrm{Bern}(\phi_{kd})$$
#
# In the picture, an arrow means "depends on" and a box means "repeat". Shaded circles are observed,
# open ones are unknown, and bare letters are parameters.

# %%
y_n, x_nd, mu_, phi_ = "$y_n$", "$x_{nd}$", r"$\mu$", r"$\phi_{kd}$"
arrows = [(mu_, y_n), (y_n, x_nd), (phi_, x_nd)]
plates = {"N": (0.65, -0.85, 2.55, 1.5), "D": (1.85, -0.55, 1.05, 1.05)}
fig, axes = plt.subplots(1, 2, figsize=(9, 1.9))
for ax, (title, label) in zip(
    axes, [("training", "observed"), ("predicting", "hidden")], strict=True
):
    nodes = {
        mu_: (0, 0, "parameter"),
        y_n: (1.15, 0, label),
        x_nd: (2.35, 0, "observed"),
        phi_: (3.8, 0, "parameter"),
    }
    draw_graphical_model(ax, nodes, arrows, plates)
    ax.set_title(title)
plt.show()

# %% [markdown]
# ## Maximum likelihood
#
# The log-likelihood $\sum_n \log p(y_n, x_n \mid \mu, \phi)$ falls apart into one coin for $\mu$
# and one for each $\phi_{kd}$. So each estimate is a fraction. With $N_k$ emails in class $k$, of
# which $N_{kd}$ hold word $d$:
#
# $$\mu = \frac{N_1}{N} \qquad\qquad \phi_{kd} = \frac{N_{kd}}{N_k}$$
#
# Read the function below with `alpha = 0`, which gives these fractions. We come to `alpha` and to
# `"counts"` later, and `sizes` is only for learning online. `class_sums` adds up each class's rows
# of `X`.

# %%
show_source(fit_naive_bayes)

# %%
prior, phi = fit_naive_bayes(X, y, alpha=0)
mu = prior[1]

fig, ax = plt.subplots(figsize=(8.5, 3.5))
pd.DataFrame(phi.T, X.columns, ["not spam", "spam"]).plot.bar(ax=ax, width=0.8)
ax.set(xlabel="word d", ylabel=r"$\phi_{kd}$", title=f"μ = {mu:.3f}")
hatch_bars(ax)
ax.legend()
plt.show()

# %% [markdown]
# To predict, use Bayes' rule. A product of many small numbers would underflow, so add logarithms.
# Absent words count too:
#
# $$\log p(y = k \mid x) = \log p(y = k) + \sum_d \big[x_d \log \phi_{kd} +
# (1 - x_d) \log(1 - \phi_{kd})\big] - \log p(x)$$

# %%
show_source(nb_log_posterior)

# %% [markdown]
# ## The unseen word
#
# Some of those fractions are exactly 0. Take a plain spam, and let it come from someone whom you
# have written to. No spam in the training set did.

# %%
print("never seen in spam:", list(X.columns[phi[1] == 0]))
print("never seen in other mail:", list(X.columns[phi[0] == 0]))

suspect = pd.DataFrame(0, index=[0], columns=X.columns)
suspect[["from", "winner", "inherit", "urgent_subj", "short", "sent_email"]] = 1
print("p(spam) =", np.exp(nb_log_posterior(suspect, prior, phi))[0, 1])

# %% [markdown]
# One zero overrules every other clue. It is worse if each class has a zero, as "viagra" has
# here: the posterior is then 0 / 0, and tfml raises an error.
#
# ## Laplace smoothing is a prior
#
# Treat $\mu$ and $\phi$ as unknowns too, and put a $\mathrm{Beta}(\alpha, \alpha)$ prior on each.
# The **generative model** now has three steps: draw the coins, throw $\mu$ for each email's class,
# and throw that class's $\phi_{kd}$ for each word.

# %%
left, right = r"$\alpha$", r"$\alpha$ "  # Two nodes need two names.
nodes = {
    left: (-1.2, 0, "parameter"),
    mu_: (0, 0, "hidden"),
    y_n: (1.15, 0, "observed"),
    x_nd: (2.35, 0, "observed"),
    phi_: (3.9, 0, "hidden"),
    right: (5.3, 0, "parameter"),
}
fig, ax = plt.subplots(figsize=(6.5, 1.7))
coins = {"2 × D": (3.4, -0.65, 1.15, 1.15)}
draw_graphical_model(ax, nodes, [*arrows, (left, mu_), (right, phi_)], plates | coins)
plt.show()

# %% [markdown]
# To predict, average over each coin's posterior, which gives its
# [predictive](16_conjugate_priors.ipynb). Laplace smoothing is the flat prior, $\alpha = 1$:
#
# $$\mu = \frac{N_1 + \alpha}{N + 2\alpha} \qquad\qquad
# \phi_{kd} = \frac{N_{kd} + \alpha}{N_k + 2\alpha}$$
#
# > **In the notes** the second denominator is $N_k + D$. But a word is present or absent, which
# > makes two outcomes however many words there are.
#
# See what that slip does to a word in 90 of 100 emails:

# %%
print(f"Beta predictive      = {Beta(1, 1).update(ones=90, zeros=10).predictive:.3f}")
print(f"(90 + 1) / (100 + 2) = {91 / 102:.3f}")
print(f"(90 + 1) / (100 + D) = {91 / 10_100:.3f} with D = 10,000 words")

prior, phi = fit_naive_bayes(X, y, alpha=1)
print(f"The suspect, smoothed: p(spam) = {np.exp(nb_log_posterior(suspect, prior, phi))[0, 1]:.3f}")

# %% [markdown]
# ## How good is it?
#
# `NaiveBayes` does the same in one line, except that it ignores a word that no training email
# holds, such as "viagra" here. (`features="binary"` keeps such words, as the notes do.) Most emails
# are not spam, so accuracy alone says little. Look at the mistakes of each kind, and at whether the
# probabilities can be believed.

# %%
model = NaiveBayes(alpha=1).fit(X, y)
p_spam = pd.Series(model.predict_proba(X_test)[:, 1], y_test.index)
print(f"accuracy {model.score(X_test, y_test):.3f}")
print(f"always saying 'not spam' {1 - y_test.mean():.3f}")

thresholds = np.linspace(0, 1, 101)
bins = pd.cut(p_spam, [0, 0.02, 0.1, 0.3, 0.6, 1])
fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.3))
left.plot(thresholds, [(p_spam[y_test == 1] > t).mean() for t in thresholds], label="spam caught")
left.plot(
    thresholds,
    [(p_spam[y_test == 0] > t).mean() for t in thresholds],
    "--",
    label="good mail hidden",
)
left.set(xlabel="hide an email if p(spam) is above", ylabel="share of the class")
left.legend()
right.plot([0, 1], [0, 1], ":", color=GREY, label="honest probabilities")
right.plot(
    p_spam.groupby(bins, observed=True).mean(),
    y_test.groupby(bins, observed=True).mean(),
    "o-",
    label="naive Bayes",
)
right.set(xlabel="predicted p(spam)", ylabel="share that was spam")
right.legend()
plt.show()

# %% [markdown]
# The accuracy is no better than never flagging anything, and yet the filter knows a lot: a low
# threshold catches most spam and spares most good mail. On the right, its highest probabilities are
# too high. Words such as `short` and `any_number` overlap, and the naive assumption counts the same
# evidence twice.
#
# ## The most telling words
#
# Each word that is present multiplies the odds of spam by $\phi_{1d} / \phi_{0d}$.

# %%
model.most_telling(4).round(1)

# %% [markdown]
# ## Learning online
#
# The model is only counts, so yesterday's posterior is today's prior. `partial_fit` adds a batch
# and needs none of the old emails.

# %%
online, losses = NaiveBayes(), []
edges = [0, *np.geomspace(5, len(X), 25).round().astype(int)]
for start, stop in pairwise(edges):
    online.partial_fit(X[start:stop], y[start:stop], classes=[0, 1])
    losses.append(-online.predict_log_proba(X_test)[np.arange(len(y_test)), y_test].mean())
print("The same as one fit on everything:", np.allclose(online.phi_, model.phi_))

fig, ax = plt.subplots(figsize=(6, 3))
ax.semilogx(edges[1:], losses, "o-", label="naive Bayes")
ax.axhline(-np.log(prior)[y_test].mean(), linestyle="--", color=COLORS[1], label="the prior alone")
ax.set(xlabel="emails seen", ylabel="test cross-entropy (nats)")
ax.legend()
plt.show()

# %% [markdown]
# It takes a few hundred emails to beat the prior. Until then there are so few spams that their
# $\phi$ is mostly pseudocounts.
#
# ## Counting words
#
# To use how often a word occurs, treat each word of a message as one throw of a die with $D$ sides.
# Now $N_{kd}$ counts occurrences, the prior is a Dirichlet, and $D$ does belong in the denominator:
#
# $$\phi_{kd} = \frac{N_{kd} + \alpha}{\sum_{d'} N_{kd'} + D\alpha} \qquad\qquad
# \log p(x \mid y = k) = \sum_d x_d \log \phi_{kd} + \text{constant}$$
#
# This is `features="counts"`, and it is usually the better choice for text.
#
# ## Columns that are not words
#
# We began by turning every column into a yes or a no, which throws something away. Naive Bayes
# only needs some model of $p(x_d \mid y)$ for each column, and the models need not be alike. So
# `NaiveBayes` looks at each column by itself. A **flag** gets a coin, as above. A **category** gets
# a die, with one side for each of its values. A **count** gets a die too, whose neighbouring sides
# are taken to be about equally likely. A **measurement** gets a bell curve.
#
# Here are five columns of the inbox, just as they were recorded.

# %%
table = email[["to_multiple", "sent_email", "number", "attach", "line_breaks"]]
mixed = NaiveBayes().fit(table.loc[X.index], y)
pd.DataFrame({"in one email": table.iloc[0], "kind": mixed.column_kinds_})

# %% [markdown]
# The text in `number` needed no preparation. If you disagree with a verdict, overrule it, as in
# `NaiveBayes(column_kinds={"attach": "category"})`.
#
# ## On your own data
#
# A vectoriser turns text into a sparse matrix of counts, which `NaiveBayes` takes as it is. Put
# your own texts and labels in place of these made-up ones.

# %%
messages = {
    "Win a free prize, claim your prize now": "spam",
    "Free cash for you, reply now": "spam",
    "You win! Claim free tickets": "spam",
    "Are you coming to the lecture?": "ham",
    "The lecture notes are on my desk": "ham",
    "Lunch after the exam?": "ham",
}
pipeline = make_pipeline(CountVectorizer(), NaiveBayes(features="counts"))
pipeline.fit(list(messages), list(messages.values()))
print(pipeline.predict(["claim your cash", "notes for the exam"]))
pipeline[-1].most_telling(2, names=pipeline[0].get_feature_names_out()).round(1)

# %% [markdown]
# Now try the [exercises](exercises/18_naive_bayes.ipynb), or go on to
# [Gaussians](19_gaussians.ipynb).
