# %% [markdown]
# # Exercises 18: naive Bayes
#
# You will write naive Bayes in two functions, and filter real spam with it. The
# [walkthrough](../18_naive_bayes.ipynb) has the ideas.
#
# Fill in a function and run its cell. `check` tries it and tells you what it finds. If you are
# stuck, `hint(fit_naive_bayes)` gives one more hint on each call, and `solution(fit_naive_bayes)`
# shows an answer.

# %%
import matplotlib.pyplot as plt
import numpy as np

from tfml.datasets import load_email
from tfml.exercises import check, check_task, hint, progress, ready, solution
from tfml.plots import hatch_bars, use_style

use_style()

# %% [markdown]
# ## 1. Fit
#
# $$p(y = k) = \frac{N_k + \alpha}{N + K\alpha} \qquad\qquad
# \phi_{kd} = \frac{N_{kd} + \alpha}{N_k + 2\alpha}$$
#
# `X` is (N, D) and holds 0s and 1s. `y` is (N,) and holds the classes 0 to K − 1, each at least
# once. $N_k$ examples are in class $k$, and $N_{kd}$ of those have word $d$. `prior` holds each
# $p(y = k)$.


# %%
def fit_naive_bayes(X, y, alpha):
    """Return (prior, phi), with shapes (K,) and (K, D)."""
    # Your code here.


check(fit_naive_bayes)

# %% [markdown]
# ## 2. Predict
#
# $$\log p(y = k \mid x) = \log p(y = k) +
# \sum_d \big[x_d \log \phi_{kd} + (1 - x_d) \log(1 - \phi_{kd})\big] - \log p(x)$$
#
# `X` is (N, D). Every entry of `prior` and `phi` lies strictly between 0 and 1. $p(x)$ makes each
# row's probabilities sum to 1. There may be hundreds of words, so do not leave the logs.


# %%
def nb_log_posterior(X, prior, phi):
    """Return log p(y = k | x), (N, K)."""
    # Your code here.


check(nb_log_posterior)

# %% [markdown]
# ## Your filter reads an inbox
#
# It learns from 3,000 emails and scores the others. The further right an email lies, the more it
# looks like spam.

# %%
if ready(fit_naive_bayes, nb_log_posterior):
    email = load_email().sample(frac=1, random_state=0)
    words = email.select_dtypes("number").drop(columns=["spam", "num_char", "line_breaks"]) > 0
    words["winner"], words["any_number"] = email["winner"] == "yes", email["number"] != "none"
    X, y = words.to_numpy(dtype=int), email["spam"].to_numpy()

    prior, phi = map(np.array, fit_naive_bayes(X[:3000], y[:3000], 1.0))
    log_p = np.array(nb_log_posterior(X[3000:], prior, phi))
    log_odds, spam = log_p[:, 1] - log_p[:, 0], y[3000:] == 1
    wins = np.mean(log_odds[spam][:, None] > log_odds[~spam])

    fig, ax = plt.subplots()
    ax.hist([log_odds[~spam], log_odds[spam]], bins=15, density=True, label=["not spam", "spam"])
    ax.set(xlabel="log odds of spam", ylabel="density within the class")
    ax.set_title(f"A spam outscores another email in {wins:.0%} of pairs")
    hatch_bars(ax)
    ax.legend()
    plt.show()

# %% [markdown]
# ## To think about
#
# **1. You copy one column of X ten times. What happens?**
#
# <details><summary>Answer</summary>
#
# Its evidence is counted eleven times, so the probabilities move towards 0 and 1 with no new
# information. That is the price of assuming independence.
#
# </details>
#
# **2. What does the filter do as $\alpha$ grows without limit?**
#
# <details><summary>Answer</summary>
#
# Every $\phi_{kd}$ tends to 1/2 and the prior to $1/K$, so each class gets the same probability for
# every email.
#
# </details>
#
# **3. Why is the boundary between the two classes flat?**
#
# <details><summary>Answer</summary>
#
# The log odds are a constant plus $\sum_d w_d x_d$, which is linear in $x$. Logistic regression has
# the same form, but chooses its weights together.
#
# </details>

# %% [markdown]
# ## Find the bug
#
# The three tasks from here on are for practice, and earn no marks. In the first, mend the function
# and run its cell again, until `check_task` passes it.
#
# Naive Bayes needs a table with a 1 where an email holds a word of the vocabulary. These emails
# have no punctuation, and capitals should not matter. The harmless one below holds none of the
# three words, but it is marked as holding them all.


# %%
def word_table(emails, vocabulary):
    """Return X, (emails, words), with 1 where the email holds the word and 0 elsewhere."""
    rows = []
    for text in emails:
        words = text.lower()
        rows.append([int(word in words) for word in vocabulary])
    return np.array(rows)


print(word_table(["The cashier says the window may freeze"], ["win", "free", "cash"]))
check_task(word_table)

# %% [markdown]
# <details><summary>Hint</summary>
#
# What is the type of `words`? What does `in` do with that type?
#
# </details>
#
# <details><summary>The bug</summary>
#
# `words` is still one string, and `in` finds any run of letters in a string, such as "win" in
# "window". Split it into a list of words. The filter would have run without an error, and merely
# been worse than it should be.
#
# ```diff
# -        words = text.lower()
# +        words = text.lower().split()
# ```
#
# </details>

# %% [markdown]
# ## Derive it
#
# A word is in a share $\phi_s$ of the spam, and in a share $\phi_h$ of the other emails, which are
# called ham. Two emails are the same, except that only the first holds this word. By how much are
# its log odds of spam,
#
# $$\log \frac{p(\text{spam} \mid x)}{p(\text{ham} \mid x)}$$
#
# higher than the second's? Remember that a word's absence is evidence too.
#
# Work it out on paper, and then type your formula. `check_task` finds the same number in another
# way, and compares.


# %%
def word_weight(phi_spam, phi_ham):
    """Return the rise in the log odds, one number."""
    # Your formula here.


check_task(word_weight)

# %% [markdown]
# <details><summary>The derivation</summary>
#
# By Bayes' rule, the odds are the prior odds times one ratio for each word. This word's ratio is
# $\phi_s / \phi_h$ when it is present, and $(1 - \phi_s) / (1 - \phi_h)$ when it is absent. All the
# rest is the same for both emails, and cancels:
#
# $$\log \frac{\phi_s}{\phi_h} - \log \frac{1 - \phi_s}{1 - \phi_h}$$
#
# A word that is equally common in both classes has the weight 0. A word with $\phi_h = 0$ has an
# infinite weight, and overrules all the others.
#
# ```python
# def word_weight(phi_spam, phi_ham):
#     return np.log(phi_spam / phi_ham) - np.log((1 - phi_spam) / (1 - phi_ham))
# ```
#
# </details>

# %% [markdown]
# ## Which method, and why?
#
# A help desk has 300 messages, each labelled "billing" or "fault", with 4,000 different words among
# them. Most of the words occur only once or twice. It wants to sort new messages. Which model
# should it fit?
#
# - **A.** Naive Bayes, by maximum likelihood.
# - **B.** Naive Bayes, with Laplace smoothing.
# - **C.** A table of every combination of words, so as not to assume independence.
#
# Choose one, and give your reason in a sentence. Say what is wrong with the others, too.
#
# <details><summary>If you chose A</summary>
#
# **There is a better choice.** Most words have been seen in one class only, and get the probability
# 0 in the other. A new message with one such word from each class is impossible in both, and its
# posterior is 0/0.
#
# </details>
#
# <details><summary>If you chose B</summary>
#
# **This is the best choice.** It needs only one number for each word and class, and the
# pseudocounts keep a rare word from ruling a class out. Try a few strengths of smoothing on
# held-out messages.
#
# </details>
#
# <details><summary>If you chose C</summary>
#
# **There is a better choice.** It is true that words are not independent. But the table has 2⁴⁰⁰⁰
# cells for each class, and 300 messages to fill them. A wrong assumption that you can fit beats a
# right one that you cannot.
#
# </details>

# %%
progress("18_naive_bayes")
