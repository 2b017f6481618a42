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
from tfml.exercises import check, hint, progress, ready, solution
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

# %%
progress("18_naive_bayes")
