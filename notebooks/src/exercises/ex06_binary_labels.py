# %% [markdown]
# # Exercises 6: binary labels
#
# Often you know only whether someone liked an item. You will write the cost for such labels, and
# train a model whose predictions are probabilities. The [walkthrough](../06_binary_labels.ipynb)
# has the ideas.
#
# Fill in a function and run its cell. `check` tries it and tells you what it finds. If you are
# stuck, `hint(binary_cofi_cost)` gives one more hint on each call, and `solution(binary_cofi_cost)`
# shows an answer.

# %%
import matplotlib.pyplot as plt
import numpy as np

from tfml.autodiff import optimizer_step
from tfml.backend import keras, tf
from tfml.datasets import load_ratings
from tfml.exercises import check, check_task, hint, progress, ready, solution
from tfml.plots import use_style
from tfml.recommend import rating_matrix

use_style()

# %% [markdown]
# ## The cost for likes
#
# $$z = w^{(j)} \cdot x^{(i)} + b^{(j)} \qquad f = g(z) = \frac{1}{1 + e^{-z}} \qquad
# L(f, y) = -y \log f - (1 - y) \log(1 - f)$$
#
# $$J = \sum_{(i,j):\,r(i,j)=1} L\left(f, y^{(i,j)}\right)
# +\frac{\lambda}{2} \sum_{j,k} \left(w_k^{(j)}\right)^2
# +\frac{\lambda}{2} \sum_{i,k} \left(x_k^{(i)}\right)^2$$
#
# - `X` is (items, features), `W` is (users, features) and `b` is (1, users). All are Variables.
# - `Y` and `R` are (items, users). `R` is 1 where the user saw the item, and `Y` is 1 for a like.
#
# Use TensorFlow operations, as `check` tests the gradient too. J must stay right when $z$ is in the
# hundreds. It helps to know that $1 - g(z) = g(-z)$, and that `tf.math.log_sigmoid` gives $\log g$
# in one step.


# %%
def binary_cofi_cost(X, W, b, Y, R, lambda_):
    """Return the cost J, as a tensor."""
    # Your code here.


check(binary_cofi_cost)

# %% [markdown]
# ## Your cost predicts who will like what
#
# We call four stars or more a like, and hide a fifth of the labels of the 300 most rated films. If
# the predictions are honest probabilities, then about 70% of the hidden pairs that are given 0.7
# should be likes. The dots then lie on the diagonal.

# %%
if ready(binary_cofi_cost):
    ratings = load_ratings()
    popular = ratings[ratings["item"].isin(ratings["item"].value_counts().index[:300])]
    stars, seen, items, users = rating_matrix(popular[["user", "item"]], popular["rating"])
    rng = np.random.default_rng(0)
    hidden = (seen == 1) & (rng.random(seen.shape) < 0.2)
    liked, R = 1.0 * (stars >= 4), seen * ~hidden

    def train(lambda_):
        shapes = (len(items), 10), (len(users), 10), (1, len(users))
        X, W, b = variables = [tf.Variable(rng.normal(0, 0.1, shape)) for shape in shapes]
        optimizer = keras.optimizers.Adam(0.1)
        for _ in range(60):
            optimizer_step(
                lambda: binary_cofi_cost(X, W, b, liked * R, R, lambda_), variables, optimizer
            )
        return tf.sigmoid(X @ tf.transpose(W) + b).numpy()

    y = liked[hidden]
    for lambda_, line in (5.0, "o-"), (0.0, "s--"):
        p = train(lambda_)[hidden]
        tenths = np.array_split(p.argsort(), 10)
        label = f"λ = {lambda_:g}: {np.mean((p > 0.5) == y):.0%} right"
        plt.plot([p[t].mean() for t in tenths], [y[t].mean() for t in tenths], line, label=label)
    plt.plot([0, 1], [0, 1], color="black", linewidth=0.8)
    plt.xlabel("predicted probability of a like")
    plt.ylabel("share that were likes")
    plt.legend()
    plt.show()
    print(f"Always guessing a like would be {y.mean():.0%} right.")

# %% [markdown]
# ## To think about
#
# **1. With λ = 0, why are the predictions so sure of themselves?**
#
# <details><summary>Answer</summary>
#
# Once a label is on the right side of 0.5, scaling the weights up lowers its loss a little more,
# for ever. Only the penalty stops that.
#
# </details>
#
# **2. Why is an item that a user never saw not a dislike?**
#
# <details><summary>Answer</summary>
#
# They had no chance to like it. Nearly all pairs are unseen, so counting them as dislikes would
# teach the model what gets shown, more than what is liked.
#
# </details>
#
# **3. A site records only likes, so every observed label is 1. What would this cost learn?**
#
# <details><summary>Answer</summary>
#
# To predict 1 for everything, with a large b. It needs some zeros to push against, such as unseen
# items that count as weak dislikes.
#
# </details>

# %% [markdown]
# ## Find the bug
#
# The three tasks from here on are for practice, and earn no marks. In the first, mend the function
# and run its cell again, until `check_task` passes it.
#
# A table of stars has NaN where a user never saw a film. This function turns it into `Y`, with 1
# for four stars or more, and `R`, with 1 where the film was seen. The table below holds three
# ratings, but `R` claims more.


# %%
def likes_and_seen(stars):
    """Return (Y, R): two tables of 0s and 1s, in the shape of stars."""
    liked = stars >= 4
    seen = stars != np.nan
    return liked.astype(int), seen.astype(int)


small_table = np.array([[5, np.nan, 2], [np.nan, np.nan, 4]])
print("Films seen:", likes_and_seen(small_table)[1].sum())
check_task(likes_and_seen)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Try `np.nan == np.nan` in a cell of its own.
#
# </details>
#
# <details><summary>The bug</summary>
#
# NaN is unequal to everything, even to itself, so `seen` is true everywhere. Every unseen film
# would enter the cost as a dislike, and the model would learn that nobody likes anything. Use
# `np.isnan`.
#
# ```diff
# -    seen = stars != np.nan
# +    seen = ~np.isnan(stars)
# ```
#
# </details>

# %% [markdown]
# ## Derive it
#
# Take a user whose $w$ is 0, so that every film gets the same probability $g(b)$. They have $L$
# likes and $D$ dislikes, and at least one of each. Their loss is
#
# $$J(b) = -L \log g(b) - D \log\left(1 - g(b)\right)$$
#
# Find the $b$ at which it is lowest. The sigmoid's slope is $g'(b) = g(b)\,(1 - g(b))$.
#
# Work it out on paper, and then type your formula. `check_task` finds the same number in another
# way, and compares.


# %%
def best_bias(likes, dislikes):
    """Return the b with the lowest loss, one number."""
    # Your formula here.


check_task(best_bias)

# %% [markdown]
# <details><summary>The derivation</summary>
#
# By the chain rule, $dJ/db = -L\,(1 - g) + D\,g$. That is zero when $g = L / (L + D)$, so the best
# probability is the user's share of likes. Now solve $1 / (1 + e^{-b}) = L / (L + D)$. It gives
# $e^{-b} = D / L$, so
#
# $$b = \log \frac{L}{D}$$
#
# A user who likes half of what they see has $b = 0$. With no dislikes at all, $b$ would grow for
# ever.
#
# ```python
# def best_bias(likes, dislikes):
#     return np.log(likes / dislikes)
# ```
#
# </details>

# %% [markdown]
# ## Which method, and why?
#
# A shop logs which offers it showed to each customer, and which of those were clicked. It wants
# each customer's chance of clicking on each offer, to multiply by the profit from a click. Which
# model suits that?
#
# - **A.** The sigmoid and the cross-entropy loss, on the offers that were shown.
# - **B.** The squared error of sheet 5, with the clicks as ratings of 0 and 1.
# - **C.** Each offer's overall share of clicks.
#
# Choose one, and give your reason in a sentence. Say what is wrong with the others, too.
#
# <details><summary>If you chose A</summary>
#
# **This is the best choice.** The sigmoid keeps every prediction between 0 and 1, and this loss is
# lowest on average when the prediction is the true chance. Check on hidden clicks that the chances
# are honest, as the picture above does.
#
# </details>
#
# <details><summary>If you chose B</summary>
#
# **There is a better choice.** It may put the offers in a fair order, but nothing keeps its
# predictions between 0 and 1. A chance of −0.2 times a profit means nothing.
#
# </details>
#
# <details><summary>If you chose C</summary>
#
# **There is a better choice.** That is an honest chance, and a good baseline to beat. But it is the
# same for every customer, so it cannot say who should see which offer.
#
# </details>

# %%
progress("06_binary_labels")
