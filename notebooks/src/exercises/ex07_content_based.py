# %% [markdown]
# # Exercises 7: content-based filtering
#
# You will build a tower, measure the distance between two vectors, and find an item's neighbours.
# Then two of your towers learn from real ratings, and you ask them which films are alike. The
# [walkthrough](../07_content_based.ipynb) has the ideas.
#
# Fill in a function and run its cell. `check` tries it and tells you what it finds. If you are
# stuck, `hint(build_tower)` gives one more hint on each call, and `solution(build_tower)` shows an
# answer.
#
# Real data comes in many forms, so `check` may also give you arrays of integers, or numbers that
# are very large or very small. Take care that no result is cut to a whole number, or swayed by a
# small constant that you add.

# %%
import matplotlib.pyplot as plt
import numpy as np

from tfml.backend import keras
from tfml.datasets import load_films, load_ratings
from tfml.exercises import check, check_task, hint, progress, ready, solution
from tfml.plots import use_style
from tfml.recommend import course_features, two_tower_model

use_style()

# %% [markdown]
# ## 1. A tower
#
# A tower turns features $x$ into a vector $v$. Return a new Keras model with three `Dense` layers:
#
# - 256 units, with ReLU;
# - 128 units, with ReLU;
# - `num_outputs` units, with no activation.
#
# Leave out the input layer, since users and films have different numbers of features. Scaling $v$
# to length 1 happens later, outside the tower.


# %%
def build_tower(num_outputs=32):
    """Return a new network from features, (batch, n), to vectors, (batch, num_outputs)."""
    # Your code here.


check(build_tower)

# %% [markdown]
# ## 2. Squared distance
#
# $$\lVert a - b \rVert^2 = \sum_l (a_l - b_l)^2$$
#
# `a` and `b` are arrays of shape (n,). Return one number.


# %%
def sq_dist(a, b):
    """Return the squared distance between two vectors."""
    # Your code here.


check(sq_dist)

# %% [markdown]
# ## 3. The nearest items
#
# `V` is (items, n), with one vector in each row. Return the numbers of the `k` rows with the
# smallest squared distance from row `i`, the nearest first. Row `i` itself is never among
# them, but another item may have the very same vector.


# %%
def most_similar(V, i, k):
    """Return k row numbers, (k,), from the nearest outwards."""
    # Your code here.


check(most_similar)

# %% [markdown]
# ## Your towers find similar films
#
# A user's features are their average rating and their taste for each genre. A film's are its year,
# its genres and its ratings' average and count. We keep the films with 50 ratings or more. The
# averages come from the training rows alone.

# %%
if ready(build_tower, sq_dist, most_similar):
    ratings = load_ratings()
    ratings = ratings[ratings.groupby("item")["item"].transform("size") >= 50]
    train, test = ratings[ratings.index % 5 > 0], ratings[ratings.index % 5 == 0]
    test = test[test["user"].isin(train["user"])]
    films = load_films().loc[ratings["item"].unique()]

    x_u, x_m = course_features(train[["user", "item"]], train["rating"], films)
    x_m = x_m.drop(columns="genres").join(films["genres"].str.get_dummies()).astype(float)
    x_u, x_m = (((x - x.mean()) / x.std()).fillna(0) for x in (x_u, x_m))

    def examples(rows):
        inputs = x_u.loc[rows["user"]].to_numpy(), x_m.loc[rows["item"]].to_numpy()
        return inputs, rows["rating"].to_numpy()

    keras.utils.set_random_seed(0)
    user_NN, item_NN = build_tower(), build_tower()
    model = two_tower_model(user_NN, item_NN, x_u.shape[1], x_m.shape[1], scale=2.25, offset=2.75)
    rng = np.random.default_rng(0)  # Every run starts from the same small random weights.
    model.set_weights([rng.normal(0, 0.05, w.shape) for w in model.weights])
    model.compile(keras.optimizers.Adam(0.002), loss="mse")
    model.fit(*examples(train), batch_size=512, epochs=4, verbose=0)
    error = np.sqrt(model.evaluate(*examples(test), batch_size=4096, verbose=0))
    print(
        f"Test RMSE: {error:.2f} stars. One guess for everything gives {test['rating'].std():.2f}."
    )

    V = item_NN(x_m.to_numpy()).numpy()
    V /= np.linalg.norm(V, axis=1, keepdims=True)
    titles = films.loc[x_m.index, "title"].tolist()
    fig, axes = plt.subplots(2, sharex=True)
    for ax, title in zip(axes, ["Toy Story", "The Terminator"], strict=True):
        i = titles.index(title)
        nearest = list(most_similar(V, i, 5))[::-1]
        distances = [sq_dist(V[i], V[j]) for j in nearest]
        ax.barh(range(5), distances, tick_label=[titles[j][:40] for j in nearest])
        ax.set_title(f"Nearest to {title}")
    axes[1].set_xlabel("squared distance between the films' vectors")
    plt.show()

# %% [markdown]
# ## To think about
#
# **1. The two towers may differ in almost everything. What must they have in common?**
#
# <details><summary>Answer</summary>
#
# The length of their output, so that the dot product of a user's vector and a film's exists.
#
# </details>
#
# **2. For vectors of length 1, how is `sq_dist` related to the dot product?**
#
# <details><summary>Answer</summary>
#
# ‖a − b‖² = ‖a‖² − 2 a·b + ‖b‖² = 2 − 2 a·b. So the nearest vector is also the one with the largest
# dot product.
#
# </details>
#
# **3. A film came out today, and has no ratings. Which kind of filtering can place it?**
#
# <details><summary>Answer</summary>
#
# Content-based: the tower needs only features, such as the year and the genres, with a neutral
# value for the average rating. A collaborative filter learns each film's vector from its ratings,
# and has none to learn from.
#
# </details>

# %% [markdown]
# ## Find the bug
#
# The three tasks from here on are for practice, and earn no marks. In the first, mend the function
# and run its cell again, until `check_task` passes it.
#
# To score every film for every user in one call, the two towers need one row for each pair. The
# rows should take the first user with each film in turn, then the second user, and so on. Two users
# and four films should make eight different pairs. Look at what comes out.


# %%
def every_pair(x_u, x_m):
    """Return (user_rows, film_rows), each with len(x_u) * len(x_m) rows."""
    user_rows = np.tile(x_u, (len(x_m), 1))
    film_rows = np.tile(x_m, (len(x_u), 1))
    return user_rows, film_rows


print(np.hstack(every_pair(np.array([[1], [2]]), np.array([[10], [20], [30], [40]]))).tolist())
check_task(every_pair)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Does user 1 ever meet film 20? Compare `np.tile([1, 2], 3)` with `np.repeat([1, 2], 3)`.
#
# </details>
#
# <details><summary>The bug</summary>
#
# Both lists cycle, so some pairs come twice and others never. The user must stay the same while the
# films go round. The shapes were right all along, so the model would have raised no error, and
# given the scores to the wrong people.
#
# ```diff
# -    user_rows = np.tile(x_u, (len(x_m), 1))
# +    user_rows = np.repeat(x_u, len(x_m), axis=0)
# ```
#
# </details>

# %% [markdown]
# ## Derive it
#
# How large is a match that is mere chance? Let $v_u$ and $v_m$ be vectors of length 1 with $d$
# entries, which point in independent, random directions. Their dot product is 0 on average. Find
# the average of its square, $(v_u \cdot v_m)^2$.
#
# You need no integral. Turn the axes so that $v_u = (1, 0, \dots, 0)$, and remember that no axis is
# special for $v_m$.
#
# Work it out on paper, and then type your formula. `check_task` finds the same number in another
# way, and compares.


# %%
def mean_square_match(d):
    """Return the average squared dot product, one number."""
    # Your formula here.


check_task(mean_square_match)

# %% [markdown]
# <details><summary>The derivation</summary>
#
# With the axes turned, the dot product is the first entry of $v_m$. The squares of its $d$ entries
# add up to 1, and by symmetry each has the same average. So
#
# $$\mathbb{E}\left[(v_u \cdot v_m)^2\right] = \frac{1}{d}$$
#
# With 32 entries, a chance match is typically about $1 / \sqrt{32} = 0.18$ from zero. Long vectors
# leave room for many tastes that have little to do with each other.
#
# ```python
# def mean_square_match(d):
#     return 1 / d
# ```
#
# </details>

# %% [markdown]
# ## Which method, and why?
#
# A jobs site gets 20,000 new adverts a day, and most are filled within a week. Each has a trade, a
# town and a salary, and each visitor has a profile. The site must score a great many adverts for
# every visit. Which model suits it?
#
# - **A.** Collaborative filtering on who applied for what.
# - **B.** Two towers, one for the profile and one for the advert.
# - **C.** One network that takes a profile and an advert together.
#
# Choose one, and give your reason in a sentence. Say what is wrong with the others, too.
#
# <details><summary>If you chose A</summary>
#
# **There is a better choice.** It learns an advert's vector from the people who applied. By the
# time that there are enough of them, the job has gone.
#
# </details>
#
# <details><summary>If you chose B</summary>
#
# **This is the best choice.** A new advert gets its vector from its features, at once, and that
# vector can be stored. A visit then costs one run of the user's tower, and a dot product for each
# advert.
#
# </details>
#
# <details><summary>If you chose C</summary>
#
# **There is a better choice.** This can handle new adverts too, and may be a little more accurate.
# But the whole network must run again for every pair, so it suits only a short list that something
# cheaper has chosen.
#
# </details>

# %%
progress("07_content_based")
