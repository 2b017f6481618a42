# %% [markdown]
# # Collaborative filtering
#
# Each person has rated a few films out of thousands. What would they make of the rest? We will
# answer from the ratings alone, knowing nothing about the people or the films.
#
# By the end you can write the joint cost, train it with the notes' Adam loop, say why that recipe
# overfits and how to cure it, learn from which films people chose to rate, and get a list of films
# for yourself.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml.autodiff import descend
from tfml.backend import keras, tf
from tfml.datasets import by_title, load_films, load_ratings
from tfml.exercises import show_source
from tfml.plots import COLORS, GREY, use_style
from tfml.recommend import (
    CollaborativeFilter,
    choice_axes,
    choice_features,
    cofi_adam_loop,
    cofiCostFuncV,
    doubt_penalty,
    feature_doubt,
    fold_in_user,
    informed_vectors,
    l2_penalty,
    normalize_ratings,
    predict_ratings,
    rating_matrix,
    rmse,
    user_cost,
)

use_style()
ratings, films = load_ratings(), load_films()
train, test = ratings[ratings.index % 5 != 0], ratings[ratings.index % 5 == 0]
pair = ["user", "item"]
print(f"{len(train):,} ratings to learn from, {len(test):,} held out")
print(f"{ratings['user'].nunique()} users, {len(films):,} films (MovieLens, from GroupLens)")

# %% [markdown]
# ## The notation
#
# | | |
# | --- | --- |
# | $r(i,j)$ | 1 if user $j$ has rated film $i$, and otherwise 0 |
# | $y^{(i,j)}$ | that rating |
# | $x^{(i)}$ | the features of film $i$ |
# | $w^{(j)}, b^{(j)}$ | the parameters of user $j$ |
# | $m^{(j)}$ | the number of films that user $j$ has rated |
# | $n_u, n_m, n$ | the numbers of users, of films (the notes' *movies*) and of features |
#
# The prediction is $w^{(j)} \cdot x^{(i)} + b^{(j)}$. The matrices $Y$ and $R$ have a row for each
# film and a column for each user. To keep them small, we begin with the 300 most rated films.

# %%
known = train[train["item"].isin(train["item"].value_counts().index[:300])]
Y, R, items, users = rating_matrix(known[pair], known["rating"])
num_movies, num_users = Y.shape
titles = films.loc[items, "title"].to_numpy()

plt.imshow(np.where(R, Y, np.nan)[:50, :120], interpolation="none")
plt.colorbar(label="stars", shrink=0.7)
plt.xlabel("user j")
plt.ylabel("film i")
plt.title(f"A corner of Y. Even for popular films, only {R.mean():.0%} of it is filled in")
plt.show()

# %% [markdown]
# ## If the features are known
#
# Suppose that we describe each film by four genres, each 0 or 1. One user's parameters are then a
# linear regression on the films that they have rated:
#
# $$J(w^{(j)}, b^{(j)}) = \frac{1}{2} \sum_{i:r(i,j)=1}
# \left(w^{(j)} \cdot x^{(i)} + b^{(j)} - y^{(i,j)}\right)^2
# + \frac{\lambda}{2} \sum_{k=1}^n \left(w_k^{(j)}\right)^2$$

# %%
show_source(user_cost)

# %%
genres = ["Romance", "Action", "Children", "Crime"]
X_genres = films.loc[items, "genres"].str.get_dummies()[genres].to_numpy(float)
j = R.sum(axis=0).argmax()  # The busiest user.

w, b = tf.Variable(np.zeros(4)), tf.Variable(np.zeros(()))
adam = keras.optimizers.Adam(learning_rate=0.1)
list(descend(lambda: user_cost(w, b, X_genres, Y[:, j], R[:, j], 1.0), [w, b], adam, 300))

no_means = np.zeros(num_movies)
exact_w, exact_b = fold_in_user(X_genres, Y[:, j], R[:, j], no_means, lambda_=1.0)
found = {"by the tape": [*w.numpy(), float(b)], "solved exactly": [*exact_w, exact_b]}
pd.DataFrame(found, index=[*genres, "b"]).T.round(2)

# %% [markdown]
# Each weight is the stars that this user adds for a genre. `fold_in_user` solves the same problem
# in one step. The cost for all users is the sum of their costs,
# $\sum_{j=1}^{n_u} J(w^{(j)}, b^{(j)})$. Since no two share a parameter, we can solve for each in
# turn.
#
# ## If the users are known
#
# The prediction is as linear in $x$ as it is in $w$. So if we know the users' tastes, we can work
# out a film's features from who liked it:
#
# $$J(x^{(i)}) = \frac{1}{2} \sum_{j:r(i,j)=1}
# \left(w^{(j)} \cdot x^{(i)} + b^{(j)} - y^{(i,j)}\right)^2
# + \frac{\lambda}{2} \sum_{k=1}^n \left(x_k^{(i)}\right)^2$$
#
# To test that, we learn the tastes from half of the films. Then we ask the ratings which of the
# *other* half are made for children.

# %%
told = np.arange(num_movies) % 2 == 0
means = normalize_ratings(Y, R)[1]
tastes = [fold_in_user(X_genres, Y[:, j], R[:, j] * told, means, 3.0) for j in range(num_users)]
W_known, b_known = map(np.array, zip(*tastes, strict=True))

# The same regression, with the roles of the films and the users exchanged.
learned = np.array([fold_in_user(W_known, Y[i], R[i], b_known, 3.0)[0] for i in range(num_movies)])
guesses = pd.DataFrame({"learned": learned[:, 2], "true": X_genres[:, 2]}, index=titles)[~told]
print(f"{guesses['true'].mean():.0%} of these films are for children. The highest guesses:")
guesses.nlargest(6, "learned").round(2)

# %% [markdown]
# ## Learning both together
#
# Users can be found from films, and films from users. The two costs share their first term, so we
# can add the penalties and learn everything at once, from a random start:
#
# $$J(w, b, x) = \frac{1}{2} \sum_{(i,j):r(i,j)=1}
# \left(w^{(j)} \cdot x^{(i)} + b^{(j)} - y^{(i,j)}\right)^2
# + \frac{\lambda}{2} \sum_{j,k} \left(w_k^{(j)}\right)^2
# + \frac{\lambda}{2} \sum_{i,k} \left(x_k^{(i)}\right)^2$$
#
# $XW^\top + b$ holds every prediction, and multiplying by $R$ keeps the errors that count.

# %%
show_source(cofiCostFuncV)


# %%
def random_start(n=10):
    rng = np.random.default_rng(0)
    shapes = (num_movies, n), (num_users, n), (1, num_users)
    return [tf.Variable(0.1 * rng.standard_normal(shape)) for shape in shapes]


# %% [markdown]
# This is the notes' Adam loop. It trains on `Ynorm`, the ratings less each film's mean; the next
# section says why.
#
# > **In the notes** the loop has `lambda`, which Python reserves, `cost_vale` for `cost_value`,
# > and both `x` and `X`, `B` and `b` for the same things.

# %%
Ynorm, Ymean = normalize_ratings(Y, R)
X, W, b = random_start()
lambda_ = 10

optimizer = keras.optimizers.Adam(learning_rate=1e-1)
iterations, adam_costs = 200, []
for _ in range(iterations):
    with tf.GradientTape() as tape:
        cost_value = cofiCostFuncV(X, W, b, Ynorm, R, num_users, num_movies, lambda_)
    grads = tape.gradient(cost_value, [X, W, b])
    optimizer.apply_gradients(zip(grads, [X, W, b], strict=True))
    adam_costs.append(float(cost_value))

# %% [markdown]
# Plain gradient descent, with $w \leftarrow w - \alpha\,\partial J/\partial w$ and the same for $b$
# and $x$, needs only another optimiser.

# %%
start = random_start()


def cost():
    return cofiCostFuncV(*start, Ynorm, R, num_users, num_movies, lambda_)


plain_costs = list(descend(cost, start, keras.optimizers.SGD(learning_rate=0.003), iterations))
plt.plot(plain_costs, "--", label="plain descent")
plt.plot(adam_costs, label="Adam")
plt.xlabel("step")
plt.ylabel("cost J")
plt.title("Learning X, W and b together")
plt.legend()
plt.show()

# %% [markdown]
# Both reach about the same cost, and Adam gets there in far fewer steps. A busy user's gradient is
# a sum of hundreds of terms, and a quiet one's of a few. Plain descent must use an $\alpha$ that is
# safe for the busiest.
#
# ## Mean normalisation
#
# For a user with no ratings, only the penalty is left of the cost, so $w = 0$ and $b$ stays at 0.
# We would predict 0 stars for every film. The cure is to subtract each film's mean $\mu_i$, taken
# over the users who rated it, and to add it back when we predict:
#
# $$\hat y^{(i,j)} = w^{(j)} \cdot x^{(i)} + b^{(j)} + \mu_i$$
#
# > **In the notes** this section has a heading and no text.

# %%
show_source(normalize_ratings, predict_ratings)

# %%
w_new, b_new = fold_in_user(X, np.zeros(num_movies), np.zeros(num_movies), Ymean, lambda_)
stranger = {
    "without the means": predict_ratings(X, [w_new], [b_new], no_means)[:, 0],
    "with the means": predict_ratings(X, [w_new], [b_new], Ymean)[:, 0],
}
pd.DataFrame(stranger, index=titles).head(4).round(2)

# %% [markdown]
# ## All the films, and a test
#
# The library has the same loop as a function, which yields the cost at each step.

# %%
show_source(cofi_adam_loop)

# %% [markdown]
# `CollaborativeFilter.as_lectured()` runs `normalize_ratings` and then exactly that loop, with the
# course's settings: 100 features and $\lambda = 1$. It takes some seconds, because the full $Y$ is
# 99% empty and every step works through all of it. The default `CollaborativeFilter()` adds up the
# same errors over the list of observed ratings, which is far less work.
#
# We judge both on ratings that they have not seen, by the root mean squared error (RMSE).

# %%
lectured = CollaborativeFilter.as_lectured(random_state=0).fit(train[pair], train["rating"])
model = CollaborativeFilter(random_state=0).fit(train[pair], train["rating"])

film_mean = train.groupby("item")["rating"].mean()
predictors = {
    "each film's mean": lambda rows: rows["item"].map(film_mean).fillna(train["rating"].mean()),
    "as lectured": lambda rows: lectured.predict(rows[pair]),
    "the default": lambda rows: model.predict(rows[pair]),
}
errors = {
    name: [rmse(rows["rating"], predict(rows)) for rows in (train, test)]
    for name, predict in predictors.items()
}
pd.DataFrame(errors, index=["training RMSE", "test RMSE"]).T.round(3)

# %% [markdown]
# The lectured recipe has learned its training ratings by heart, and on new ones it gains little
# over each film's mean. It has about ten parameters for every rating. Its lists have a second
# fault. This is what each model tells a stranger to watch:

# %%
votes = train["item"].value_counts().rename("votes")


def named(table):
    table = table.join(films["title"].str[:40], on="item").join(votes, on="item")
    return table.drop(columns="item").set_index("title").round(2)


lists = {"as lectured": lectured, "the default": model}
pd.concat({name: named(each.recommend_for({}, 4)) for name, each in lists.items()})

# %% [markdown]
# A film with a single rating of 5 has a mean of 5. The default starts with three changes.
#
# 1. **It shrinks the means.** Each film gets a few imaginary average votes, which outweigh one
#    real vote and vanish beside a hundred. Each user's $b$ is steadied in the same way.
# 2. **It chooses $\lambda$ on held-out ratings.** It sets a tenth of the training rows aside, and
#    lowers $\lambda$ until they stop improving. Then it finishes on all the rows.
# 3. **It adds one known feature,** how often the film is rated. Some people favour hits, and others
#    rarities.

# %%
fig, (shrunk, search) = plt.subplots(1, 2, figsize=(9.5, 3.6))
count = votes[model.items_] * np.random.default_rng(0).uniform(0.9, 1.1, len(model.items_))
shrunk.scatter(count, lectured.item_means_, s=9, color=COLORS[1], marker="x", lw=0.6, label="plain")
shrunk.scatter(count, model.item_means_, s=3, color=COLORS[0], label="shrunk")
shrunk.set(xscale="log", xlabel="the film's votes", ylabel="its mean (stars)", title="The means")
shrunk.legend(markerscale=2, loc="lower right")
trials = model.lambda_trials_
search.plot(trials["lambda"], np.sqrt(2 * trials["loss"]), "o-")
search.axvline(model.best_lambda_, color=GREY, linestyle="--", label="chosen")
search.set(xlabel="λ", ylabel="held-out RMSE (stars)", title="The search for λ, right to left")
search.legend()
plt.show()

# %% [markdown]
# ## Which films you chose says much
#
# So far, $R$ has only told us which errors to count. But people do not pick films at random.
# Someone who has rated thirty horror films probably likes horror, and we know that before we see a
# single star. In the same way, a film's audience says what kind of film it is.
#
# A film's row of $R$ has a 0 or 1 for every user, which is too many numbers to learn from.
# [Principal component analysis](09_pca.ipynb) is made for this: it finds the few axes along which
# the rows differ most. A film's place on those axes, and the log of its number of ratings, become
# its **known features** $f^{(i)}$. The columns of $R$ give each user's, $g^{(j)}$. We go back to
# our 300 films to see them.

# %%
show_source(choice_axes, choice_features)

# %%
over_movies, over_users = choice_axes(R, 12, rng=0)
F, G = choice_features(R, over_users), choice_features(R.T, over_movies)

year = films.loc[items, "year"].to_numpy()
axis = np.abs(np.corrcoef(F.T, year)[-1, :12]).argmax()  # The axis that follows the year best.
other = np.abs(np.corrcoef(F.T, Ymean[:, 0])[-1, :12]).argmax()
fig, (by_year, by_stars) = plt.subplots(1, 2, figsize=(9.5, 3.6))
by_year.scatter(F[:, axis], year, s=9)
by_year.set(xlabel=f"the film's place on axis {axis}", ylabel="its year", title="One axis of R")
by_stars.scatter(F[:, other], Ymean, s=9)
by_stars.set(xlabel=f"its place on axis {other}", ylabel="its mean (stars)", title="Another")
plt.show()

# %% [markdown]
# $R$ holds no years and no stars. Yet one axis can tell older films from newer ones, and another
# goes with how well a film is liked.
#
# To use such features, we write each vector as a free part plus a linear map of the known features.
# All the films share one map $A$, and all the users one map $B$:
#
# $$x^{(i)} = u^{(i)} + f^{(i)} A \qquad w^{(j)} = v^{(j)} + g^{(j)} B$$
#
# With one feature of each sort, $u = 0.1$, $f = 2$ and $A = 0.3$ give $x = 0.7$. The penalty now
# falls on $U$, $V$, $A$ and $B$. It used to draw a film with few ratings towards 0. Now it draws it
# towards $f^{(i)} A$, the usual vector of films with such an audience. The errors are the notes'
# own, and the tape finds the new gradients by itself.

# %%
show_source(informed_vectors)

# %%
hidden = test[test["item"].isin(items) & test["user"].isin(users)]
cells = np.searchsorted(items, hidden["item"]), np.searchsorted(users, hidden["user"])


def hidden_error(F, G, lambda_=15.0):
    U, V, b = random_start()
    A, B = (tf.Variable(np.zeros((each.shape[1], 10))) for each in (F, G))

    def cost():
        X, W = informed_vectors(U, F, A), informed_vectors(V, G, B)
        errors = cofiCostFuncV(X, W, b, Ynorm, R, num_users, num_movies, lambda_=0)
        return errors + l2_penalty(lambda_, U, V, A, B)

    list(descend(cost, [U, V, b, A, B], keras.optimizers.Adam(learning_rate=0.1), 100))
    X, W = informed_vectors(U, F, A), informed_vectors(V, G, B)
    return rmse(hidden["rating"], predict_ratings(X, W, b, Ymean)[cells])


F, G = F - F.mean(axis=0), G - G.mean(axis=0)
print(f"test RMSE on these films, with free vectors alone: {hidden_error(0 * F, 0 * G):.3f}")
print(f"                        and with the known features: {hidden_error(F, G):.3f}")

# %% [markdown]
# ## Doubt
#
# One more idea completes the default. A $w$ that was learned from five ratings is only a rough
# guess, yet the cost trusts it as much as one from five hundred. So the model keeps a **variance**
# for each number, which says how far off it may be. It shrinks as evidence comes in:
#
# $$\operatorname{var}\left(x_k^{(i)}\right) = \frac{\sigma^2}{\lambda + \sum_{j:r(i,j)=1}
# \left[\left(w_k^{(j)}\right)^2 + \operatorname{var}\left(w_k^{(j)}\right)\right]}$$
#
# Here $\sigma^2$ is the noise in a rating, and the formula for $w$ has the roles exchanged. If $w$
# may be off by 0.5 and $x = 2$, the prediction may be off by 1. On average that adds
# $\frac{1}{2} x^2 \operatorname{var}(w) = 0.5$ to the cost. Adding such a term for every rating
# stops the model from building much on a guess. The method is called *variational Bayes*.

# %%
show_source(feature_doubt, doubt_penalty)

# %% [markdown]
# Both ideas can be switched off, so we can see what they are worth on all the films.

# %%
models = {
    "neither": CollaborativeFilter(n_axes=0, use_doubt=False, random_state=0),
    "doubt alone": CollaborativeFilter(n_axes=0, random_state=0),
}
models = {name: each.fit(train[pair], train["rating"]) for name, each in models.items()}
models["doubt and who rated what (the default)"] = model
errors = {name: rmse(test["rating"], each.predict(test[pair])) for name, each in models.items()}
pd.DataFrame({"test RMSE": errors}).round(3)

# %% [markdown]
# ## Related items
#
# Nobody told the model what its features mean, and no single one need mean anything. But films
# that the same people like end up close together, so $\lVert x^{(k)} - x^{(i)} \rVert^2$ measures
# how alike they are.

# %%
[toy_story] = by_title({"Toy Story": 5})
named(model.similar_items(toy_story, 5))

# %% [markdown]
# ## Your own list
#
# A new person needs no retraining. The films' features are known now, so this is the first problem
# of the chapter again, with $gB$ as a first guess at $w$. Here is someone who loves eight cartoons.
# These are the highest ratings that the model predicts for them:

# %%
cartoons = ["Toy Story", "The Lion King", "Finding Nemo", "Aladdin (1992)", "Shrek"]
cartoons += ["Monsters, Inc.", "Beauty and the Beast (1991)", "The Incredibles"]
mine = by_title(dict.fromkeys(cartoons, 5))
named(model.recommend_for(mine, 4, min_votes=30, use_likeness=False))

# %% [markdown]
# That is no mistake: a person who gives five stars so freely would probably love these too. But it
# is not the list that they wanted. So by default the score of `recommend_for` blends two things.
# One is the predicted rating. The other is how much a film is *like the favourites*, which means
# that its $x$ points the same way and that it has the same fans.
#
# **Change the titles and the stars, and run the cell.** If a title is not found, the error suggests
# the nearest ones. Add `min_votes=30` to see only films that you may have heard of.

# %%
mine = dict.fromkeys(cartoons, 5) | {"Pulp Fiction": 2}
named(model.recommend_for(by_title(mine), 8))

# %% [markdown]
# Other tastes get other lists. The stars matter too: a low rating steers away from a film's kin.

# %%
horror = ["Halloween (1978)", "The Exorcist", "The Shining", "A Nightmare on Elm Street (1984)"]
westerns = ["High Noon", "A Fistful of Dollars", "The Searchers", "Once Upon a Time in the West"]
westerns += ["For a Few Dollars More", "The Magnificent Seven (1960)"]
romances = ["Notting Hill", "Pretty Woman", "Sleepless in Seattle", "You've Got Mail"]
romances += ["Love Actually", "Four Weddings and a Funeral"]
people = {
    "loves horror": dict.fromkeys(horror, 5),
    "loves westerns": dict.fromkeys(westerns, 5),
    "loves romances": dict.fromkeys(romances, 5),
    "hates those romances": dict.fromkeys(romances, 0.5),
}
pd.concat({who: named(model.recommend_for(by_title(given), 5)) for who, given in people.items()})

# %% [markdown]
# The model has never seen a genre, so it knows a taste only through the people who share it. Few of
# these users watch many westerns, and those who do also watch other old films, so that list is
# mostly old classics. [Retrieval and ranking](08_retrieval_ranking.ipynb) takes the making of
# lists further.
#
# ## Summary
#
# - One cost learns the films' features and the users' tastes together, from the ratings alone.
# - Mean normalisation gives a stranger each film's mean, in place of 0 stars.
# - Most films and users have few ratings, so the notes' recipe overfits. Shrunk means, a tested
#   $\lambda$ and doubt all keep the model from believing thin evidence.
# - Who rated what is evidence too, and PCA turns it into features.
#
# ## On your own data
#
# You need a table with a user id, an item id and a rating in each row. The ids can be text or whole
# numbers, and the ratings on any scale. `model.save(path)` and `tfml.load(path)` keep the result.

# %%
table = train.head(5000)  # Yours: pd.read_csv("ratings.csv")
yours = CollaborativeFilter(random_state=0).fit(table[["user", "item"]], table["rating"])
yours.recommend(15, n=3).round(2)

# %% [markdown]
# Now try the [exercises](exercises/05_collaborative_filtering.ipynb), or go on to
# [binary labels](06_binary_labels.ipynb).
