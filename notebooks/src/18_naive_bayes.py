# %% [markdown]
# # Naive Bayes: sorting text by counting words
#
# An email says "buy now". Is it spam? Neither word settles the matter, because your friends use
# both of them too. Each word is a weak clue, and we need a way to combine thousands of such clues
# into one probability. Naive Bayes does it with nothing more than counts and Bayes' rule. We will
# build a spam filter by hand from ten emails. Then the same code will read real reviews of food,
# and tell which of their writers were delighted.
#
# **Before you start.** Read [15, probability](15_probability.ipynb) for Bayes' rule and maximum
# likelihood, and the part of [16, conjugate priors](16_conjugate_priors.ipynb) on the Beta
# distribution. The [glossary](glossary.ipynb) explains the terms.
#
# **By the end** you can
#
# - turn texts into vectors, and read the diagram of the naive Bayes model;
# - fit the model and make a prediction by hand;
# - explain why an unseen word breaks it, and how Laplace smoothing mends that;
# - train it on real text, judge it fairly, and update it as new text arrives.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline

from tfml.datasets import load_email, load_reviews
from tfml.exercises import show_source
from tfml.plots import GREY, hatch_bars, use_style
from tfml.plots.probability import draw_graphical_model
from tfml.probability import Beta, NaiveBayes, fit_naive_bayes, nb_log_posterior

use_style()
np.set_printoptions(precision=3, suppress=True)

# %% [markdown]
# ## Emails as vectors
#
# We start from emails that someone has already sorted. As in chapter 15, $x$ is what we can see,
# and $y$ is what we want to know. The **label** $y_n$ is 1 if email number $n$ is spam, and 0 if it
# is not. These two kinds of email are the **classes**.
#
# To turn an email into numbers, we fix a list of $D$ words, called the **vocabulary**. Then
# $x_{nd}$ is 1 if email $n$ holds word $d$, and 0 if it does not. So each email becomes a vector
# $x_n$ of $D$ zeros and ones. This is called a **bag of words**, because the order of the words is
# lost.
#
# Here are $N = 10$ made-up emails, and a vocabulary of only $D = 3$ words. scikit-learn's
# `CountVectorizer` splits each text into words, and marks those that are in the vocabulary.

# %%
emails = {
    "buy a watch now": 1,
    "buy cheap gold now": 1,
    "buy followers": 1,
    "claim your prize now": 1,
    "the lecture starts now": 0,
    "lecture notes attached": 0,
    "no lecture today": 0,
    "please buy milk": 0,
    "shall we have lunch now": 0,
    "see you soon": 0,
}
tiny_words = ["buy", "now", "lecture"]
tiny_vectorizer = CountVectorizer(vocabulary=tiny_words, binary=True)
tiny_X = tiny_vectorizer.transform(list(emails)).toarray()  # A row for each email.
tiny_y = np.array(list(emails.values()))
pd.DataFrame(tiny_X, list(emails), tiny_words).assign(y=tiny_y)

# %% [markdown]
# ## The model
#
# Bayes' rule needs a prior $p(y)$ and a likelihood $p(x \mid y)$. The prior is one number, the
# probability of spam, which we call $\mu$ ("mu").
#
# The likelihood is harder. There are $2^D$ possible vectors $x$, which is over a billion for only
# 30 words. We could never see enough emails to count how often each one occurs. So **naive Bayes**
# makes a bold assumption: once you know the class, the words are independent of each other. This is
# called **conditional independence**. It lets us multiply one probability for each word:
#
# $$
# p(x_n \mid y_n = k) = \prod_{d=1}^D \phi_{kd}^{\,x_{nd}}\, (1 - \phi_{kd})^{1 - x_{nd}}
# $$
#
# Here $k$ is the class, 0 or 1, and $\phi_{kd}$ ("phi") is the probability that an email of class
# $k$ holds word $d$. The powers act as a switch. A word that is present contributes $\phi_{kd}$,
# and a word that is absent contributes $1 - \phi_{kd}$. Each class now needs only $D$ numbers.
#
# You can think of the model as a recipe for writing an email. First throw a coin with the
# probability $\mu$, to decide whether it is spam. Then, for each word, throw that class's coin
# $\phi_{kd}$, to decide whether the word goes in. Real emails are not written like that: "credit"
# makes "card" more likely in either class. That is why the method is called naive.
#
# A **graphical model** draws such a recipe.

# %%
# Picture: Arrows run from μ to the label, and from the label and φ to each word.
y_n, x_nd, mu_, phi_ = "$y_n$", "$x_{nd}$", r"$\mu$", r"$\phi_{kd}$"
arrows = [(mu_, y_n), (y_n, x_nd), (phi_, x_nd)]
plates = {"N": (0.65, -0.95, 2.55, 1.6), "D": (1.85, -0.55, 1.05, 1.05)}
stages = {"training: the label is known": "observed", "predicting: the label is unknown": "hidden"}
fig, axes = plt.subplots(1, 2, figsize=(9, 2.1))
for ax, (title, kind) in zip(axes, stages.items(), strict=True):
    nodes = {
        mu_: (0, 0, "parameter"),
        y_n: (1.15, 0, kind),
        x_nd: (2.35, 0, "observed"),
        phi_: (3.8, 0, "parameter"),
    }
    draw_graphical_model(ax, nodes, arrows, plates)
    ax.set_title(title)
plt.show()

# %% [markdown]
# - A shaded circle is a variable whose value we know, and an open circle is one that we do not
#   know. A bare letter is a parameter.
# - An arrow from A to B means that B depends on A. So the label $y_n$ depends on $\mu$, and each
#   word $x_{nd}$ depends on the label and on $\phi_{kd}$.
# - A box, called a **plate**, repeats what is inside it. There are $N$ emails, and each has an
#   entry for each of the $D$ words.
#
# No arrow joins one word to another, and that is the naive assumption. Notice also that the arrow
# runs from the label to the words, as the recipe does. To predict, we must reason against the
# arrow, from the words to the label, and Bayes' rule does that for us.
#
# ## Maximum likelihood
#
# To fit the model, we choose the parameters that make the labelled emails most probable:
#
# $$
# \arg\max_{\mu, \phi} \sum_{n=1}^N \log p(y_n, x_n \mid \mu, \phi)
# $$
#
# The probability of an email is a product with one factor for each coin throw, so its logarithm is
# a sum with a separate term for each coin. We can therefore fit each coin by itself. Chapter 15
# showed that the best estimate for a coin is a simple fraction:
#
# $$
# \mu = \frac{N_1}{N} \qquad\qquad \phi_{kd} = \frac{N_{kd}}{N_k}
# $$
#
# $N_k$ is the number of emails in class $k$, so $N_1$ counts the spam. $N_{kd}$ is the number of
# emails in class $k$ that hold word $d$. Four of our ten emails are spam, so $\mu = 0.4$. Counting
# down the columns of the table gives $\phi$:
#
# | | buy | now | lecture |
# | --- | --- | --- | --- |
# | not spam, $\phi_{0d}$ | 1/6 | 2/6 | 3/6 |
# | spam, $\phi_{1d}$ | 3/4 | 3/4 | 0/4 |

# %%
show_source(fit_naive_bayes)

# %% [markdown]
# For now, read this with `alpha = 0`. Skip `sizes`, the branch for `"counts"`, and any line that
# starts with `@`, which only handles special cases.
#
# `np.bincount` counts the emails in each of the $K$ classes, which gives $N_k$. `class_sums` adds
# up the rows of `X` in each class, which gives $N_{kd}$. `N_k[:, None]` stands the class sizes up
# as a column, so that each row of counts is divided by the size of its own class. The function
# returns the prior as the pair $(1 - \mu, \mu)$.

# %%
ml_prior, ml_phi = fit_naive_bayes(tiny_X, tiny_y, alpha=0)
print("prior:", ml_prior)
pd.DataFrame(ml_phi, ["not spam", "spam"], tiny_words).round(3)

# %% [markdown]
# ## Making a prediction
#
# A new email says "buy now", so its vector is $x = (1, 1, 0)$. For each class we multiply the prior
# by one factor for each word. "Lecture" is absent, so its factor is $1 - \phi_{kd}$.
#
# | | prior | "buy" | "now" | no "lecture" | product |
# | --- | --- | --- | --- | --- | --- |
# | not spam | 0.6 | 1/6 | 2/6 | 3/6 | 0.0167 |
# | spam | 0.4 | 3/4 | 3/4 | 4/4 | 0.2250 |
#
# Bayes' rule divides each product by their sum, which is $p(x)$. So the probability of spam is
# $0.2250 / (0.2250 + 0.0167) = 0.931$.
#
# With thousands of words, such a product can become so small that the computer rounds it to 0,
# which is called **underflow**. So the code adds logarithms instead:
#
# $$
# \log p(y = k \mid x) = \log p(y = k) + \sum_d \big[x_d \log \phi_{kd} +
# (1 - x_d) \log(1 - \phi_{kd})\big] - \log p(x)
# $$

# %%
show_source(nb_log_posterior)

# %% [markdown]
# The function arranges this sum to save work, since an email lacks most words. `no_words` is the
# score that each class gives to an empty email. For each word that is present, we must take away
# its `log_absent` and add its `log_present`. The matrix product `@ X.T` adds up those corrections,
# because it multiplies each by the word's 0 or 1. Finally, `log_softmax` does the division by
# $p(x)$, in logarithms.


# %%
def chance_of_spam(text, prior, phi):
    x = tiny_vectorizer.transform([text])
    log_posterior = nb_log_posterior(x, prior, phi)  # One row, with a column for each class.
    return np.exp(log_posterior[0, 1])


print(f"p(spam) = {chance_of_spam('buy now', ml_prior, ml_phi):.3f}")

# %% [markdown]
# ## The unseen word
#
# None of our four spams holds the word "lecture", so its $\phi$ is exactly 0. See what happens when
# a spammer uses that word.

# %%
suspect = "buy my lecture now"
print("p(spam) =", chance_of_spam(suspect, ml_prior, ml_phi))

# %% [markdown]
# A single 0 makes the whole product 0, whatever the other words say. The filter is completely
# certain, on the strength of only four spams. It is worse still if the email also holds a word that
# was never seen in good mail. Then both products are 0, and Bayes' rule gives $0/0$, for which tfml
# raises an error.
#
# ## Laplace smoothing is a prior
#
# The cure is to pretend that we have seen every outcome a little more often than we did. We add a
# pseudocount $\alpha$ ("alpha") to each count. With $\alpha = 1$ this is **Laplace smoothing**.
#
# $$
# \mu = \frac{N_1 + \alpha}{N + 2\alpha} \qquad\qquad
# \phi_{kd} = \frac{N_{kd} + \alpha}{N_k + 2\alpha}
# $$
#
# The denominator gains $2\alpha$, because we imagine $\alpha$ emails with the word and $\alpha$
# without it. These are the two formulas in `fit_naive_bayes`. For "lecture" in spam, we now get
# $(0 + 1) / (4 + 2) = 1/6$. The calculation for "buy my lecture now" becomes:
#
# | | prior | "buy" | "now" | "lecture" | product |
# | --- | --- | --- | --- | --- | --- |
# | not spam | 7/12 | 2/8 | 3/8 | 4/8 | 0.0273 |
# | spam | 5/12 | 4/6 | 4/6 | 1/6 | 0.0309 |
#
# So the probability of spam is $0.0309 / (0.0309 + 0.0273) = 0.53$. The word "lecture" still speaks
# against spam, but the other words can now outweigh it.

# %%
smooth_prior, smooth_phi = fit_naive_bayes(tiny_X, tiny_y, alpha=1)
print(f"p(spam) = {chance_of_spam(suspect, smooth_prior, smooth_phi):.2f}")

# %% [markdown]
# Smoothing has a sound reason behind it. We do not really know $\mu$ and $\phi$, so let us treat
# them as unknown variables, and give each a $\mathrm{Beta}(\alpha, \alpha)$ prior. A recipe that
# says how all of the data comes about is called a **generative model**, and ours now has three
# steps. The sign $\sim$ means "is drawn from", and Bern is the Bernoulli distribution, a coin.
#
# 1. Make the coins: $\mu \sim \mathrm{Beta}(\alpha, \alpha)$, and each
#    $\phi_{kd} \sim \mathrm{Beta}(\alpha, \alpha)$.
# 2. Choose each email's class: $y_n \sim \mathrm{Bern}(\mu)$.
# 3. Choose its words, with the coins of its class $k$: $x_{nd} \sim \mathrm{Bern}(\phi_{kd})$.

# %%
# Picture: The same diagram with priors, in which μ and φ are open circles that depend on α.
y_n, x_nd, mu_, phi_ = "$y_n$", "$x_{nd}$", r"$\mu$", r"$\phi_{kd}$"
left, right = r"$\alpha$", r"$\alpha$ "  # Two nodes need two names.
nodes = {
    left: (-1.2, 0, "parameter"),
    mu_: (0, 0, "hidden"),
    y_n: (1.15, 0, "observed"),
    x_nd: (2.35, 0, "observed"),
    phi_: (3.9, 0, "hidden"),
    right: (5.3, 0, "parameter"),
}
arrows = [(left, mu_), (mu_, y_n), (y_n, x_nd), (phi_, x_nd), (right, phi_)]
plates = {
    "N": (0.65, -0.95, 2.55, 1.6),
    "D": (1.85, -0.55, 1.05, 1.05),
    "2 × D": (3.4, -0.7, 1.15, 1.2),
}
fig, ax = plt.subplots(figsize=(6.5, 1.9))
draw_graphical_model(ax, nodes, arrows, plates)
plt.show()

# %% [markdown]
# Now $\mu$ and $\phi_{kd}$ are open circles, and the new plate holds one coin for each of the 2
# classes and $D$ words. [Chapter 16](16_conjugate_priors.ipynb) showed how such a coin predicts its
# next throw: add the counts to the pseudocounts, and take the share of heads. That is exactly the
# smoothed fraction. With $\alpha = 1$ the prior is Beta(1, 1), so Laplace smoothing is the
# prediction that follows from a flat prior.
#
# > **In the notes** the denominator of $\phi_{kd}$ is $N_k + D$. That is a slip. A word is either
# > present or absent, which makes two outcomes however large the vocabulary is. The $D$ belongs to
# > another model, which we meet under "Counting words".
#
# The next cell shows how much it matters, for a word that is in 90 of a class's 100 emails.

# %%
print(f"the Beta's prediction:        {Beta(1, 1).update(ones=90, zeros=10).predictive:.3f}")
print(f"(90 + 1) / (100 + 2):         {(90 + 1) / (100 + 2):.3f}")
print(f"the slip, with 10,000 words:  {(90 + 1) / (100 + 10_000):.3f}")

# %% [markdown]
# ## Real text
#
# Nothing in the method is special to spam. Our real texts are 2,963 short reviews of foods, written
# by Amazon's customers. The label $y$ is 1 if the writer gave five stars, and 0 for any lower
# rating. Can the words alone tell which it was?

# %%
reviews = load_reviews()
for text, five_stars in reviews[reviews["text"].str.len() < 85].head(5).to_numpy():
    print(f"y = {five_stars}: {text}")

# %% [markdown]
# The task is not easy. Someone who liked a product and gave it four stars has the label 0, just as
# someone who hated it does.
#
# We set a quarter of the reviews aside as a **test set**, to judge the model on text that it has
# never seen. The rest are the **training set**. The vocabulary is every word of two or more
# characters in the training set, and any other word is ignored.

# %%
texts, test_texts, y, y_test = train_test_split(
    reviews["text"], reviews["five_stars"].to_numpy(), random_state=0
)
vectorizer = CountVectorizer(binary=True).fit(texts)  # fit collects the vocabulary.
vocabulary = vectorizer.get_feature_names_out()
X, X_test = vectorizer.transform(texts), vectorizer.transform(test_texts)

print(f"N = {X.shape[0]:,} training reviews, and D = {X.shape[1]:,} words")
print(f"A review holds {X.sum() / X.shape[0]:.0f} different words on average.")
print(f"{np.mean(X.sum(axis=0) == 1):.0%} of the words occur in only one review.")

# %% [markdown]
# Nearly every entry of `X` is 0, so it is stored as a **sparse matrix**, which records only the
# other entries. About half of the words occur in just one review, so each of them is unseen in one
# class. On real text we cannot do without smoothing.
#
# We fit the model with the same function as before.

# %%
prior, phi = fit_naive_bayes(X, y, alpha=1)
print("prior:", prior)

# %%
# Picture: The probabilities of nine words in reviews with five stars and with fewer.
chosen = ["great", "love", "best", "delicious", "the", "it", "but", "not", "disappointed"]
shares = pd.DataFrame(phi.T, vocabulary, ["fewer stars (k = 0)", "five stars (k = 1)"]).loc[chosen]
fig, ax = plt.subplots(figsize=(8.5, 3.2))
shares.plot.bar(ax=ax, width=0.8, rot=0)
ax.set(xlabel="word d", ylabel=r"$\phi_{kd}$, the share of reviews with it")
hatch_bars(ax)
ax.legend()
plt.show()

# %% [markdown]
# "Great" and "love" are more common with five stars, and "but" and "not" with fewer. "The" and "it"
# are common in both classes, so they tell us little. A word is a strong clue when one of its bars
# is many times as high as the other, even if both are short, as with "disappointed".
#
# ## How good is it?
#
# We predict the more probable class for each test review. The **accuracy** is the share of these
# predictions that are right. It means little until we compare it with a **baseline**, a simple rule
# that any useful model must beat. Ours ignores the text, and always guesses the commoner class.

# %%
log_posterior = nb_log_posterior(X_test, prior, phi)  # A row for each review.
predicted = log_posterior.argmax(axis=1)  # The class with the higher posterior.
baseline = np.mean(y_test == 1)
print(f"always guessing five stars: {baseline:.3f}")
print(f"naive Bayes:                {np.mean(predicted == y_test):.3f}")

# The class NaiveBayes does the same work in one line.
model = NaiveBayes(alpha=1, features="binary").fit(X, y)
print(f"the same, by NaiveBayes:    {model.score(X_test, y_test):.3f}")

# %% [markdown]
# Naive Bayes is right nearly 80% of the time, against 70% for the baseline, and all that it did was
# count. We will improve on this a little under "Counting words".
#
# ### The most telling words
#
# The **odds** of five stars are its probability divided by that of fewer stars. If we divide Bayes'
# rule for one class by the rule for the other, $p(x)$ cancels. What remains is the prior odds,
# times one ratio for each word. A word that is present contributes $\phi_{1d} / \phi_{0d}$, and one
# that is absent contributes $(1 - \phi_{1d}) / (1 - \phi_{0d})$.
#
# Here are the words whose presence contributes the largest and the smallest ratios.

# %%
ratios = pd.DataFrame({"phi_1": phi[1], "phi_0": phi[0], "ratio": phi[1] / phi[0]}, vocabulary)
ranked = ratios.sort_values("ratio", ascending=False, kind="stable")
pd.concat([ranked.head(5), ranked.tail(5)]).round(4)

# %% [markdown]
# A ratio above 1 raises the odds of five stars, and a ratio below 1 lowers them. So "thank"
# multiplies the odds by about 11. "Worst" multiplies them by about 0.03, which divides them by
# about 30. Nobody told the model what these words mean.
#
# ### Can the probabilities be believed?
#
# If a model says "90% sure" many times, it should be right on about 90% of those occasions. A model
# that passes this check is **calibrated**. Let us look at the reviews about which ours is surest.

# %%
confidence = np.exp(log_posterior).max(axis=1)  # The probability of the predicted class.
correct = predicted == y_test
very_sure = confidence > 0.99
print(f"It is over 99% sure about {very_sure.mean():.0%} of the test reviews.")
print(f"It is right about {correct[very_sure].mean():.0%} of those.")

# %%
# Picture: In five groups of test reviews, the model is right less often than it claims.
groups = pd.DataFrame({"claimed": confidence, "right": correct})
means = groups.groupby(pd.qcut(confidence, 5), observed=True).mean()
means.columns = ["how sure the model was", "how often it was right"]
means.index = ["least sure", "second", "third", "fourth", "surest"]
fig, ax = plt.subplots(figsize=(7, 3.2))
means.plot.bar(ax=ax, width=0.75, rot=0)
ax.set(xlabel="the test reviews, in five equal groups", ylabel="probability or share")
hatch_bars(ax)
ax.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))
plt.show()

# %% [markdown]
# The picture sorts the test reviews by how sure the model was, and cuts them into five groups. The
# model is right more often when it is surer, so its ranking of the reviews is useful. But it claims
# too much in every group. One cause is the naive assumption. Words such as "highly" and "recommend"
# come together and are really one clue, but the model multiplies in a ratio for each, and so counts
# the same evidence twice. Do not take its probabilities at face value.
#
# ## Learning online
#
# The model is nothing but counts, so it can learn from new examples without going back to the old
# ones. This is called **online learning**. In the language of chapter 16, today's posterior is
# tomorrow's prior. `partial_fit` adds a batch of examples to the counts.

# %%
online = NaiveBayes(alpha=1, features="binary")
accuracies = {}
for start in range(0, len(y), 100):
    batch = slice(start, start + 100)  # The next 100 reviews.
    online.partial_fit(X[batch], y[batch])
    accuracies[online.class_count_.sum()] = online.score(X_test, y_test)
print("The same as one fit on everything:", np.allclose(online.phi_, model.phi_))

# %%
# Picture: The test accuracy starts at the baseline, and rises as more reviews are counted.
fig, ax = plt.subplots(figsize=(6.5, 3))
ax.plot(list(accuracies), list(accuracies.values()), "o-", label="naive Bayes")
ax.axhline(baseline, linestyle="--", color=GREY, label="always guessing five stars")
ax.set(xlabel="training reviews seen", ylabel="test accuracy")
ax.legend()
plt.show()

# %% [markdown]
# At first the model does no better than the baseline. With few reviews, most of the counts are 0,
# and the pseudocounts of thousands of words drown the real evidence. The curve is still rising at
# the end, so more reviews would probably help.
#
# ## Beyond the lecture
#
# ### Counting words
#
# Our model only asks whether a word is present. Another version counts how often it occurs. Its
# recipe writes a text one word at a time, by throwing a die with $D$ sides, one for each word. This
# is called **multinomial naive Bayes**, and the version with coins is **Bernoulli naive Bayes**.
#
# Now $x_d$ is the number of times that word $d$ occurs in the text, and $N_{kd}$ is its total in
# class $k$. The die shows word $d$ with the probability $\phi_{kd}$. It has $D$ outcomes, and each
# gets a pseudocount, so here $D$ does belong in the denominator:
#
# $$
# \phi_{kd} = \frac{N_{kd} + \alpha}{\sum_{j=1}^D N_{kj} + D\alpha} \qquad\qquad
# \log p(x \mid y = k) = \sum_d x_d \log \phi_{kd} + \text{constant}
# $$
#
# The constant is the same for both classes, so it cancels in Bayes' rule. Absent words now add
# nothing. In our four spams, the three words occur 3, 3 and 0 times, so with $\alpha = 1$ the die
# for spam is $(4/9, 4/9, 1/9)$.

# %%
_, dice = fit_naive_bayes(tiny_X, tiny_y, alpha=1, features="counts")
print("the die for spam:", dice[1])

# %% [markdown]
# Which version is better for the reviews, and with which $\alpha$? We must not choose by the test
# set, or it would no longer be a fair test. So we use **cross-validation**. It cuts the training
# set into five parts, fits on four and scores on the fifth, and repeats this so that each part has
# its turn.

# %%
counter = CountVectorizer(vocabulary=vocabulary)  # Without binary=True, it counts the words.
word_counts = counter.transform(texts)
scores = {}
for features in "binary", "counts":  # "binary" treats any count above 0 as 1.
    for alpha in 0.01, 0.1, 0.3, 1, 3, 10:
        candidate = NaiveBayes(alpha, features=features)
        scores[features, alpha] = cross_val_score(candidate, word_counts, y).mean()

best_features, best_alpha = max(scores, key=scores.get)
best = NaiveBayes(best_alpha, features=best_features).fit(word_counts, y)
print(f"The best setting is features={best_features!r} with alpha={best_alpha}.")
print(f"Its test accuracy is {best.score(counter.transform(test_texts), y_test):.3f}.")

# %%
# Picture: The accuracy in cross-validation peaks at a moderate pseudocount for both versions.
table = pd.Series(scores).unstack(0)
fig, ax = plt.subplots(figsize=(6.5, 3.2))
ax.semilogx(table["binary"], "o-", label="binary (Bernoulli)")
ax.semilogx(table["counts"], "s--", label="counts (multinomial)")
ax.axhline(y.mean(), linestyle=":", color=GREY, label="always guessing five stars")
ax.set(xlabel="the pseudocount α", ylabel="accuracy in cross-validation")
ax.set_xticks(table.index, [f"{value:g}" for value in table.index])
ax.legend(loc=(0.03, 0.12))
plt.show()

# %% [markdown]
# With too small an $\alpha$, a word that was seen once counts as strong evidence. With too large an
# $\alpha$, the imagined counts swamp the real ones, and the model falls back to the baseline. The
# two versions are close at their peaks. The winner reaches about 81% on the test set, so it makes
# over a third fewer mistakes than the baseline.
#
# ### Columns that are not words
#
# Naive Bayes only needs some model of $p(x_d \mid y)$ for each column, and those models need not be
# alike. Unless you set `features`, `NaiveBayes` chooses one to suit each column.
#
# - A flag, which is yes or no, gets a coin.
# - A category gets a die, with one side for each of its values.
# - A count gets a die too, with a side for 0, for 1, and so on. It is smoothed, so that
#   neighbouring counts get similar probabilities.
# - A measurement gets a bell curve.
#
# This lets us return to the real inbox of chapter 15, which records facts about each email but not
# its text. We use five columns: whether it went to several people, whether you had written to the
# sender, the size of its numbers, its attached files and its number of lines.

# %%
inbox = load_email()
facts = inbox[["to_multiple", "sent_email", "number", "attach", "line_breaks"]]
known, new, known_spam, new_spam = train_test_split(facts, inbox["spam"], random_state=0)
spam_filter = NaiveBayes().fit(known, known_spam)
pd.DataFrame({"in the first email": facts.iloc[0], "kind": spam_filter.column_kinds_})

# %% [markdown]
# You can overrule a choice, as in `NaiveBayes(column_kinds={"attach": "category"})`.
#
# Only about a tenth of this inbox is spam. When one class is so rare, accuracy says little, and it
# is better to count the two kinds of mistake separately. We flag an email when its probability of
# spam is above a **threshold**, and try three thresholds.

# %%
print(f"accuracy {spam_filter.score(new, new_spam):.3f}, baseline {1 - new_spam.mean():.3f}")
p_spam = spam_filter.predict_proba(new)[:, 1]
for threshold in 0.5, 0.2, 0.1:
    flagged = p_spam > threshold
    caught, false_alarms = flagged[new_spam == 1].mean(), flagged[new_spam == 0].mean()
    print(f"above {threshold}: flags {caught:.0%} of the spam, {false_alarms:.0%} of the good mail")

# %% [markdown]
# By accuracy, this filter is no real improvement on never flagging anything. Five weak clues seldom
# lift so low a prior above one half. Yet the filter has learned something, for at the lower
# thresholds it flags a far larger share of the spam than of the good mail. The right threshold
# depends on what each mistake costs you, as chapter 15 showed.
#
# ## On your own data
#
# You need a column of texts and a column of labels, which may have more than two classes. A
# pipeline joins the vectoriser to the model, so that you can give it raw text.

# %%
frame, text_column, label_column = reviews, "text", "five_stars"  # Put your own here.
own_texts, own_labels = frame[text_column], frame[label_column]

pipeline = make_pipeline(CountVectorizer(), NaiveBayes(features="counts"))
print(f"baseline {own_labels.value_counts(normalize=True).max():.3f}")
print(f"accuracy {cross_val_score(pipeline, own_texts, own_labels).mean():.3f}")

pipeline.fit(own_texts, own_labels)
print(pipeline.predict(["The best tea ever, I love it", "Stale and bland, a waste of money"]))
pipeline[-1].most_telling(3, names=pipeline[0].get_feature_names_out()).round(1)

# %% [markdown]
# `most_telling` lists the typical words of each class. Its ratio says how many times more probable
# the word is in that class than outside it. So for class 0 it is $\phi_{0d} / \phi_{1d}$, which is
# our earlier ratio turned upside down.
#
# ## Summary
#
# - A bag of words turns a text into a vector, with one entry for each word of a vocabulary.
# - Naive Bayes assumes that the words are independent once the class is known, so the likelihood is
#   a product with one factor for each word.
# - Maximum likelihood fits it by counting, and Bayes' rule turns the fitted fractions into a
#   prediction.
# - A word that a class has never shown would rule that class out. Laplace smoothing prevents this,
#   and is the same as giving each probability a flat Beta prior.
# - The model is only counts, so it can learn online.
# - Its predictions are often good, but its probabilities are too extreme. Always compare its
#   accuracy with a baseline.
#
# ## Check yourself
#
# **1.** With the unsmoothed fractions of the ten emails, what is the probability of spam for "hello
# there"? Why is it not the prior, 0.4?
#
# <details><summary>Answer</summary>
#
# All three words are absent. Spam scores $0.4 \times \frac14 \times \frac14 \times 1 = 0.025$, and
# other mail scores $0.6 \times \frac56 \times \frac46 \times \frac36 = 0.167$. The answer is
# $0.025 / 0.192 = 0.13$. Spam usually says "buy" or "now", so their absence is evidence too.
#
# </details>
#
# **2.** By accident, you put every word into the vocabulary twice. What happens to the odds?
#
# <details><summary>Answer</summary>
#
# Each word's ratio is multiplied in twice, so the evidence from the words is squared. A ratio of 10
# becomes 100, although nothing new was learned. Words that tend to come together have a milder form
# of the same effect.
#
# </details>
#
# **3.** Can the model tell "good, not bad" from "bad, not good"?
#
# <details><summary>Answer</summary>
#
# No, because both have the same bag of words. One remedy is to add pairs of neighbouring words to
# the vocabulary, with `CountVectorizer(ngram_range=(1, 2))`.
#
# </details>
#
# **4.** What happens to $\mu$ and $\phi_{kd}$ as $\alpha$ grows without limit?
#
# <details><summary>Answer</summary>
#
# The real counts cease to matter, and every fraction approaches $\alpha / 2\alpha = 1/2$. The two
# classes then look the same, and the posterior approaches 1/2 for every text.
#
# </details>
#
# **5.** One email in 100 is spam, and a filter has an accuracy of 98%. Is it a good filter?
#
# <details><summary>Answer</summary>
#
# You cannot tell yet. Flagging nothing at all would score 99%. Ask what share of the spam it
# catches, and what share of the good mail it flags.
#
# </details>
#
# ## Further reading
#
# - Christopher Manning, Prabhakar Raghavan and Hinrich Schütze, *Introduction to Information
#   Retrieval* (2008). Chapter 13 works through both versions of naive Bayes on small examples.
# - Andrew McCallum and Kamal Nigam, "A Comparison of Event Models for Naive Bayes Text
#   Classification" (1998). It compares the coins with the die on several collections of text.
# - Pedro Domingos and Michael Pazzani, "On the Optimality of the Simple Bayesian Classifier under
#   Zero-One Loss" (1997). It explains why the predictions can be right when the assumption is
#   wrong.
#
# ## Next
#
# Write the fit and the prediction yourself in the [exercises](exercises/ex18_naive_bayes.ipynb).
# Then [19, Gaussians](19_gaussians.ipynb) moves from coins and counts to measurements.
