# %% [markdown]
# # Exercises 5: collaborative filtering
#
# You will write the cost twice, normalise the ratings, predict, and serve a newcomer. Then your
# functions learn from real film ratings, and recommend films to you. The
# [walkthrough](../05_collaborative_filtering.ipynb) has the ideas.
#
# Fill in a function and run its cell. `check` tries it and tells you what it finds. If you are
# stuck, `hint(cofi_cost_func)` gives one more hint on each call, and `solution(cofi_cost_func)`
# shows an answer.
#
# Real data comes in many forms, so `check` may also give you arrays of integers, or numbers that
# are very large or very small. Take care that no result is cut to a whole number, or swayed by a
# small constant that you add.

# %%
from difflib import get_close_matches

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml.autodiff import optimizer_step
from tfml.backend import keras, tf
from tfml.datasets import load_films, load_ratings
from tfml.exercises import check, check_task, hint, progress, ready, solution
from tfml.plots import use_style
from tfml.recommend import CollaborativeFilter, rating_matrix, rmse

use_style()

# %% [markdown]
# ## 1. The cost
#
# $$J = \frac{1}{2} \sum_{(i,j):\,r(i,j)=1}
# \left(w^{(j)} \cdot x^{(i)} + b^{(j)} - y^{(i,j)}\right)^2
# +\frac{\lambda}{2} \sum_{j,k} \left(w_k^{(j)}\right)^2
# +\frac{\lambda}{2} \sum_{i,k} \left(x_k^{(i)}\right)^2$$
#
# These shapes hold for the whole sheet:
#
# - `X` is (films, features), `W` is (users, features) and `b` is (1, users).
# - `Y` and `R` are (films, users). `R` is 1 where there is a rating. Elsewhere both are 0.
#
# A real rating can be 0 too. Return one number. Use NumPy; loops are fine.


# %%
def cofi_cost_func(X, W, b, Y, R, lambda_):
    """Return the cost J."""
    # Your code here.


check(cofi_cost_func)

# %% [markdown]
# ## 2. The same cost, for the tape
#
# Write J again, with TensorFlow operations and no loops, so that a `GradientTape` can differentiate
# it. `X`, `W` and `b` are now Variables. `Ynorm` takes the place of `Y`, and can be negative. You
# will not need `num_users` and `num_movies`; the notes pass them.
#
# `check` tests the gradient as well as the value.


# %%
def cofiCostFuncV(X, W, b, Ynorm, R, num_users, num_movies, lambda_):
    """Return the cost J, as a tensor."""
    # Your code here.


check(cofiCostFuncV)

# %% [markdown]
# ## 3. Mean normalisation
#
# $$\mu_i = \frac{\sum_j r(i,j)\, y^{(i,j)}}{\sum_j r(i,j)}$$
#
# Return `(Ynorm, Ymean)`. `Ymean` is (films, 1), and holds each $\mu_i$, or 0 for a film that
# nobody has rated. `Ynorm` is (films, users), and holds $y^{(i,j)} - \mu_i$ where there is a
# rating, and 0 elsewhere.


# %%
def normalize_ratings(Y, R):
    """Return (Ynorm, Ymean)."""
    # Your code here.


check(normalize_ratings)

# %% [markdown]
# ## 4. Predict
#
# $$\hat y^{(i,j)} = w^{(j)} \cdot x^{(i)} + b^{(j)} + \mu_i$$
#
# Return all the predictions, as (films, users). The arguments are NumPy arrays.


# %%
def predict_ratings(X, W, b, Ymean):
    """Return every predicted rating, (films, users)."""
    # Your code here.


check(predict_ratings)

# %% [markdown]
# ## 5. A new user
#
# A newcomer rates a few films. There is no need to train again: keep `X` fixed, and find the $w$
# and $b$ that minimise
#
# $$\frac{1}{2} \sum_{i:\,r_i=1} \left(w \cdot x^{(i)} + b - (y_i - \mu_i)\right)^2
# +\frac{\lambda}{2} \sum_k w_k^2$$
#
# Let $A$ hold the rated rows of `X`, with a last column of ones, and let $t$ hold their
# $y_i - \mu_i$. Setting the gradient to zero gives
#
# $$(A^\top A + D)\,\theta = A^\top t$$
#
# where $\theta$ is $w$ followed by $b$, and $D$ is diagonal. What is on its diagonal?
#
# `y` and `r` are (films,), and `Ymean` is (films, 1). Return `(w, b)`: an array of shape
# (features,), and a number.


# %%
def fold_in_user(X, y, r, Ymean, lambda_):
    """Return (w, b) for one user."""
    # Your code here.


check(fold_in_user)

# %% [markdown]
# ## Your cost learns from real ratings
#
# We take the 300 most rated films of MovieLens, and hide a fifth of their ratings for a test. Adam
# then lowers your cost.

# %%
if ready(cofi_cost_func, cofiCostFuncV, normalize_ratings, predict_ratings):
    ratings = load_ratings()
    popular = ratings[ratings["item"].isin(ratings["item"].value_counts().index[:300])]
    Y, rated, items, users = rating_matrix(popular[["user", "item"]], popular["rating"])
    rng = np.random.default_rng(0)
    hidden = (rated == 1) & (rng.random(Y.shape) < 0.2)
    R, lambda_ = rated * ~hidden, 10.0
    Ynorm, Ymean = map(np.asarray, normalize_ratings(Y * R, R))

    shapes = (len(items), 10), (len(users), 10), (1, len(users))
    X, W, b = variables = [tf.Variable(rng.normal(0, 0.1, shape)) for shape in shapes]
    optimizer, errors = keras.optimizers.Adam(0.1), []

    def cost():
        return cofiCostFuncV(X, W, b, Ynorm, R, len(users), len(items), lambda_)

    for _ in range(60):
        learned = [variable.numpy() for variable in variables]
        predicted = np.asarray(predict_ratings(*learned, Ymean))
        errors.append([rmse(Y[cells], predicted[cells]) for cells in (R == 1, hidden)])
        J = optimizer_step(cost, variables, optimizer)
    print(
        f"J = {J:.1f} by TensorFlow, and {cofi_cost_func(*learned, Ynorm, R, lambda_):.1f} by NumPy"
    )

    means_alone = rmse(Y[hidden], np.broadcast_to(Ymean, Y.shape)[hidden])
    on_training, on_hidden = np.transpose(errors)
    plt.plot(on_training, label="training ratings")
    plt.plot(on_hidden, "-.", label="hidden ratings")
    plt.axhline(means_alone, color="black", linestyle="--", label="hidden, by each film's mean")
    plt.xlabel("Adam steps")
    plt.ylabel("RMSE (stars)")
    plt.legend(loc=(0.6, 0.15))
    plt.show()

# %% [markdown]
# ## And it recommends films to you
#
# Run the cell above first. Then put in your own ratings: `titles` lists the 300 films. Nothing in
# the formula keeps a prediction below 5 stars, but only their order matters here.
#
# The first list is your functions' own. A few ratings move it only a little from everybody's
# favourites, above all if they are all high. The second is from the library, which starts with the
# same regression, and also looks for films that are like the ones you love.

# %%
my_ratings = {"Toy Story": 5, "Aladdin": 5, "The Lion King": 4.5, "Pulp Fiction": 1, "Fargo": 2}

if ready(cofi_cost_func, cofiCostFuncV, normalize_ratings, predict_ratings, fold_in_user):
    titles = load_films().loc[items, "title"]
    for title in sorted(set(my_ratings) - set(titles)):
        nearest = get_close_matches(title, titles.tolist(), n=3, cutoff=0)
        print(f"{title!r} is not among the 300 titles. The closest are {nearest}.")
    y = np.array([my_ratings.get(title, 0.0) for title in titles])
    r = titles.isin(my_ratings).to_numpy(int)

    if r.any():
        my_w, my_b = fold_in_user(X.numpy(), y, r, Ymean, 1.0)
    else:  # With no ratings, nothing decides b, and the equation has no single solution.
        print("None of your titles is known, so you get each film's mean rating.")
        my_w, my_b = np.zeros(X.shape[1]), 0.0
    stars = predict_ratings(X.numpy(), np.array([my_w]), np.array([[my_b]]), Ymean)
    table = pd.DataFrame({"you": np.ravel(stars), "everyone": Ymean[:, 0]}, index=titles)
    print(table[r == 0].nlargest(8, "you").round(1))

    model = CollaborativeFilter(random_state=0).fit(ratings[["user", "item"]], ratings["rating"])
    picks = model.recommend_for(dict(zip(items[r == 1], y[r == 1], strict=True)), 8)
    print(picks.join(load_films()["title"], on="item").set_index("title")[["score"]].round(1))

# %% [markdown]
# ## To think about
#
# **1. Why do `X` and `W` start from random numbers, and not from zeros?**
#
# <details><summary>Answer</summary>
#
# The gradient for each is proportional to the other. If both are zero, both gradients are zero, and
# neither ever moves.
#
# </details>
#
# **2. A user has rated nothing. What does the model predict for them, with and without mean
# normalisation?**
#
# <details><summary>Answer</summary>
#
# Only the penalty acts on their w, so it goes to 0, and b stays near its start at 0. Without
# normalisation, every film gets about 0 stars. With it, each film gets its mean.
#
# </details>
#
# **3. Set `lambda_` to 0 above. Which curve gets better, and which gets worse?**
#
# <details><summary>Answer</summary>
#
# The training error falls further, and the error on the hidden ratings rises. Many users have fewer
# ratings than parameters, so they can be fitted exactly, noise and all.
#
# </details>

# %% [markdown]
# ## Find the bug
#
# The three tasks from here on are for practice, and earn no marks. In the first, mend the function
# and run its cell again, until `check_task` passes it.
#
# This function reports the root mean squared error of the ratings that exist, which are those where
# `R` is 1. Below, every prediction is off by exactly one star, so it should report 1. It flatters
# the model.


# %%
def rating_error(predicted, Y, R):
    """Return the root mean squared error of the real ratings, one number."""
    squares = (predicted - Y) ** 2
    squares[R == 0] = 0
    return np.sqrt(squares.mean())


few_ratings = np.array([[4.0, 0, 0, 0], [0, 0, 2, 0]])
print("RMSE:", rating_error(few_ratings + 1, few_ratings, 1 * (few_ratings > 0)))
check_task(rating_error)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Add a user who has rated nothing. Should the error change? Does it?
#
# </details>
#
# <details><summary>The bug</summary>
#
# The empty cells add nothing to the sum, but `mean` still counts them. Divide by the number of
# ratings. In real data about 99 cells in 100 are empty, so the error would look ten times smaller
# than it is.
#
# ```diff
# -    return np.sqrt(squares.mean())
# +    return np.sqrt(squares.sum() / R.sum())
# ```
#
# </details>

# %% [markdown]
# ## Derive it
#
# The notes leave the gradient to the tape. Find one piece of it yourself. A film has a single
# feature $x$, and the part of the cost that depends on it is
#
# $$J = \frac{1}{2} \sum_j \left(w^{(j)} x + b^{(j)} - y^{(j)}\right)^2 + \frac{\lambda}{2} x^2$$
#
# The sum is over the users who rated the film. Find $dJ/dx$. The arrays `w`, `b` and `y` have one
# entry for each of those users.
#
# Work it out on paper, and then type your formula. `check_task` finds the same number in another
# way, and compares.


# %%
def feature_slope(x, w, b, y, lambda_):
    """Return dJ/dx, one number."""
    # Your formula here.


check_task(feature_slope)

# %% [markdown]
# <details><summary>The derivation</summary>
#
# By the chain rule, each square gives twice its error times the error's own slope, which is
# $w^{(j)}$. The twos cancel the halves:
#
# $$\frac{dJ}{dx} = \sum_j \left(w^{(j)} x + b^{(j)} - y^{(j)}\right) w^{(j)} + \lambda x$$
#
# Suppose that a user who likes this feature ($w > 0$) rated the film higher than predicted. Their
# term is negative, so descent raises $x$. That is how ratings reveal a film's features.
#
# ```python
# def feature_slope(x, w, b, y, lambda_):
#     return np.sum((w * x + b - y) * w) + lambda_ * x
# ```
#
# </details>

# %% [markdown]
# ## Which method, and why?
#
# A library has two million star ratings from 40,000 readers. It knows nothing about a reader or a
# book except an id, and most readers have rated under 1% of the books. It wants to predict each
# reader's ratings. What should it use?
#
# - **A.** A linear regression for each reader, on the books' features.
# - **B.** PCA on the table of ratings, with 0 in the empty cells.
# - **C.** Collaborative filtering, with mean normalisation.
#
# Choose one, and give your reason in a sentence. Say what is wrong with the others, too.
#
# <details><summary>If you chose A</summary>
#
# **There is a better choice.** This is where the lecture starts, but it needs features such as
# "romance" and "action" for every book. The library has none, and an id is only a name.
#
# </details>
#
# <details><summary>If you chose B</summary>
#
# **There is a better choice.** An empty cell means "not read", but PCA would take it for a rating
# of 0. It would mostly learn who has read what, and predict nearly 0 stars for any unread book.
#
# </details>
#
# <details><summary>If you chose C</summary>
#
# **This is the best choice.** It learns the books' features and the readers' tastes together, from
# the ratings alone, and its cost skips the empty cells. Mean normalisation gives a reader with few
# ratings a sensible start, near each book's average.
#
# </details>

# %%
progress("05_collaborative_filtering")
