# %% [markdown]
# # Content-based filtering with two towers
#
# A film comes out today, and nobody has rated it. Collaborative filtering learns about a film only
# from its ratings, so it cannot say who will like this one. Yet we know that it is a cartoon, and
# we know which users have liked cartoons before. Can we recommend from such facts?
#
# **Before you start.** You need Adam and mini-batches from [GradientTape](04_gradient_tape.ipynb).
# You also need the dot product, the RMSE and the validation set from
# [collaborative filtering](05_collaborative_filtering.ipynb). We explain neural networks as far as
# we need them. The [glossary](glossary.ipynb) explains the terms.
#
# **By the end** you can
#
# - describe users and films by features, and turn those into vectors with two Keras networks;
# - train both networks with one cost, and test them against a baseline;
# - notice when a feature gives away the answer, and mend it;
# - find similar films, and predict ratings for a film that is brand new.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml.autodiff import minibatches
from tfml.backend import keras, tf
from tfml.datasets import by_title, load_films, load_ratings
from tfml.exercises import show_source
from tfml.pca import PCA
from tfml.plots import COLORS, GREY, LIGHT_GREY, MARKERS, use_style
from tfml.plots.diagrams import board, draw_arrow, draw_box
from tfml.recommend import (
    CollaborativeFilter,
    TwoTower,
    build_tower,
    evaluate_lists,
    most_similar,
    rmse,
    sq_dist,
    two_tower_cost,
    two_tower_likes_cost,
    two_tower_model,
    unit_vectors,
    with_id_vector,
)

use_style()

# %% [markdown]
# ## Features
#
# **Content-based filtering** recommends by matching facts about the user with facts about the item.
# It still learns from ratings, but what it learns is a rule that works for any film.
#
# | Method | It recommends from | To judge a film, it needs |
# | --- | --- | --- |
# | Collaborative filtering | the ratings of people who rate as you do | ratings of that very film |
# | Content-based filtering | the match between your features and the film's | the film's features |
#
# We write $x_u^{(j)}$ for the features of user $j$, and $x_m^{(i)}$ for those of film $i$, with $m$
# for *movie*. As before, $y^{(i,j)}$ is a rating, and $r(i,j) = 1$ says that it exists.
#
# We use the MovieLens ratings from GroupLens, in three parts. The model learns from the training
# set, we make our choices on the validation set, and we keep the test set for the end.

# %%
ratings, films = load_ratings(), load_films()
tenth = ratings.index % 10  # Of every ten ratings, seven train, one validates and two test.
train = ratings[~tenth.isin([0, 1, 5])]
validation, test = ratings[tenth == 1], ratings[tenth.isin([0, 5])]
pair = ["user", "item"]
print(f"ratings: {len(train):,} training, {len(validation):,} validation, {len(test):,} test")

# %% [markdown]
# Like the course, we describe a film by its genres, its year and its average rating, and we add its
# number of votes. Each genre gets a column of its own, with a 1 if the film belongs to it. A
# network learns best from numbers that are near 0 and of similar sizes, so we shift and scale the
# others. For example, we count the year from 1990, in units of 20 years.

# %%
genres = films["genres"].str.get_dummies().drop(columns="(no genres listed)")
overall = train["rating"].mean()


def film_features(source):
    """A row for each film. Its average and its votes come from the ratings in source."""
    stars = source.groupby("item")["rating"]
    table = genres.assign(
        year=(films["year"].astype(float) - 1990) / 20,
        average=stars.mean() - overall,  # In stars above the mean of all the ratings.
        votes=np.log1p(stars.count()) / 3,  # log(1 + votes), so that the hits do not stand far out.
    )
    return table.fillna(0)  # A film with no ratings counts as average.


columns = ["Action", "Children", "Comedy", "Crime", "year", "average", "votes"]
film_features(train)[columns].set_axis(films["title"]).head(6).round(2)

# %% [markdown]
# MovieLens tells us nothing about its users, so we describe each by their past ratings. One feature
# is their own average. The others are their tastes, one for each genre. If someone gives 3 stars on
# average, and gave 4 and 5 to the two comedies that they saw, their taste for comedy is
# $4.5 - 3 = 1.5$ stars.


# %%
def user_features(source):
    """A row for each user, from the ratings in source."""
    user = source["user"]
    average = source["rating"].groupby(user).mean()
    above = source["rating"] - user.map(average)  # Each rating, less its own user's average.
    flags = genres.loc[source["item"]].set_axis(source.index)  # The genres of each rating's film.
    taste = flags.mul(above, axis=0).groupby(user).sum() / flags.groupby(user).sum()
    return taste.assign(average=average - overall).fillna(0)  # 0 for a genre that they never saw.


user_features(train)[["Action", "Children", "Comedy", "Crime", "average"]].head(3).round(2)

# %% [markdown]
# The library's `course_features` makes two tables much like these, in one call.
#
# A training example is one rating. Its inputs are the row of its user and the row of its film, and
# its right answer is the number of stars. This function looks up those two rows for each rating.


# %%
def inputs(rows, source):
    """[x_u, x_m] for each of these ratings, with the features worked out from source."""
    x_u = user_features(source).reindex(rows["user"], fill_value=0)
    x_m = film_features(source).loc[rows["item"]]
    return [x_u.to_numpy(np.float32), x_m.to_numpy(np.float32)]


train_inputs = inputs(train, source=train)
validation_inputs = inputs(validation, source=train)
num_user_features, num_item_features = (x.shape[1] for x in train_inputs)
print(f"a user has {num_user_features} features, and a film has {num_item_features}")

# %% [markdown]
# ## The two towers
#
# We would like to predict with a dot product again. But the two lists of features have different
# lengths and meanings, so we cannot multiply them entry by entry. Instead, one neural network turns
# $x_u$ into a vector $v_u$ of 32 numbers, and a second turns $x_m$ into a vector $v_m$ of 32
# numbers. The prediction is their dot product, $v_u \cdot v_m$. Drawn side by side, the networks
# look like **two towers**.

# %%
# Picture: Two networks turn user and film features into vectors, which meet in a dot product.
ax = board(8, 5.6)
top = draw_box(ax, 4, 5.15, "prediction $v_u \\cdot v_m$", COLORS[2])
sides = [
    (1.9, "u", "user", f"{num_user_features} numbers: tastes, average", COLORS[0]),
    (6.1, "m", "film", f"{num_item_features} numbers: genres, year, …", COLORS[1]),
]
for x, letter, who, holds, color in sides:
    floors = [draw_box(ax, x, 0.45, f"the {who}'s features $x_{letter}$\n{holds}", GREY)]
    layers = ["layer of 256 units, ReLU", "layer of 128 units, ReLU", "layer of 32 units"]
    floors += [draw_box(ax, x, 1.5 + 0.85 * k, text, color) for k, text in enumerate(layers)]
    floors += [
        draw_box(ax, x, 4.15, f"the {who}'s vector $v_{letter}$\nscaled to length 1", GREY),
        top,
    ]
    for k in range(5):
        draw_arrow(ax, floors[k], floors[k + 1])
plt.show()

# %% [markdown]
# A **neural network** is a stack of layers, each of which turns one list of numbers into another. A
# **dense layer** is made of units. Each unit takes all the layer's inputs $x$, and works out
# $w \cdot x + b$ with weights and a bias of its own. Most layers then apply **ReLU**, which
# replaces a negative result with 0. For example, a unit with $w = (2, -1)$ and $b = 0$ turns the
# input $(1, 0.5)$ into 1.5. It turns $(0, 1)$ into -1, which ReLU makes 0. Without that bend, the
# whole stack could do no more than a single layer.
#
# The last step of each tower **normalises** its vector, which means that it divides it by its
# length. The length $\lVert v \rVert$ is the square root of the sum of the squares. With two
# numbers in place of 32, $(3, 4)$ has length 5, and becomes $(0.6, 0.8)$. If the film's tower gives
# $(8, 6)$, that becomes $(0.8, 0.6)$, and the dot product is $0.48 + 0.48 = 0.96$.
#
# For vectors of length 1, the dot product is 1 when they point the same way, and -1 when they point
# opposite ways. Our ratings run from 0.5 to 5, which is 2.25 to either side of 2.75. So the
# predicted rating $\hat y$ of user $j$ for film $i$ is
#
# $$
# \hat y^{(i,j)} = 2.75 + 2.25 \, v_u^{(j)} \cdot v_m^{(i)}
# $$

# %%
v_u, v_m = unit_vectors([3, 4]), unit_vectors([8, 6])
print(f"v_u = {v_u}, v_m = {v_m}, dot product {v_u @ v_m:.2f}, {2.75 + 2.25 * v_u @ v_m:.2f} stars")

# %% [markdown]
# Here is the drawing in Keras. `Sequential` stacks layers, and `Dense(256)` is a dense layer of 256
# units. `keras.Input` stands for the features that will come later. We pass it through the layers
# to say how they are joined, and `keras.Model` makes the result into one model. The last steps are
# layers too: `UnitNormalization` divides by the length, `Dot` takes the dot product, and
# `Rescaling` turns it into stars.


# %%
def new_model(seed):
    # The weights start as small random numbers. The seed makes them the same on every run.
    start = keras.initializers.GlorotUniform(keras.random.SeedGenerator(seed))

    def tower(name):
        layers = [
            keras.layers.Dense(256, activation="relu", kernel_initializer=start),
            keras.layers.Dense(128, activation="relu", kernel_initializer=start),
            keras.layers.Dense(32, kernel_initializer=start),  # No ReLU, so v may be negative.
        ]
        return keras.Sequential(layers, name=name)

    user_NN, item_NN = tower("user_NN"), tower("item_NN")  # Each has weights of its own.
    x_u, x_m = keras.Input((num_user_features,)), keras.Input((num_item_features,))
    v_u = keras.layers.UnitNormalization()(user_NN(x_u))
    v_m = keras.layers.UnitNormalization()(item_NN(x_m))
    dot = keras.layers.Dot(axes=1)([v_u, v_m])
    stars = keras.layers.Rescaling(scale=2.25, offset=2.75)(dot)
    return keras.Model([x_u, x_m], stars)


print(f"the model has {new_model(seed=0).count_params():,} parameters")

# %% [markdown]
# None of those parameters belongs to a particular user or film. That is why the model can handle a
# film that it has never seen. In the library, `build_tower` and `two_tower_model` make the same
# model, with a few more options. You can pass over `tiny` and `dtype`, which only keep the
# arithmetic safe.

# %%
show_source(build_tower, two_tower_model)

# %% [markdown]
# ## Training the towers
#
# Nobody can tell us what the right $v_u$ or $v_m$ would be, so we cannot train either tower alone.
# We judge them together, by the squared errors of their predictions:
#
# $$
# J = \frac{1}{2} \sum_{(i,j):r(i,j)=1} \left(\hat y^{(i,j)} - y^{(i,j)}\right)^2
# $$
#
# Our example predicted 4.91 stars. If the user gave 4, that rating adds $0.91^2 / 2 = 0.41$ to the
# cost. The tape follows the error back through the dot product into both towers, so one step
# improves them both.

# %%
show_source(two_tower_cost)

# %% [markdown]
# The model's output `f` is a column with a row for each rating, and `y[:, None]` makes the ratings
# a column to match. For [binary labels](06_binary_labels.ipynb), the model ends with a sigmoid and
# the cost is the cross-entropy.
#
# The loop is the usual one, on mini-batches of 500 ratings. We chose the learning rate on the
# validation set, and we stop after three epochs to keep the wait short.


# %%
def train_towers(x, seed=0):
    model, rng = new_model(seed), np.random.default_rng(seed)
    optimizer = keras.optimizers.Adam(learning_rate=0.001)
    weights = model.trainable_variables  # Those of both towers, in one list.
    optimizer.build(weights)  # Set up Adam's running averages.

    @tf.function  # Record the step as a graph, which runs faster.
    def step(x_u, x_m, y):
        with tf.GradientTape() as tape:
            cost_value = two_tower_cost(model, x_u, x_m, y)
        grads = tape.gradient(cost_value, weights)
        optimizer.apply_gradients(zip(grads, weights, strict=True))

    (x_u, x_m), y = x, train["rating"].to_numpy(np.float32)
    for _ in range(3):  # The epochs.
        for rows in minibatches(len(y), 500, rng):
            step(x_u[rows], x_m[rows], y[rows])
    return model


first_try = train_towers(train_inputs)

# %% [markdown]
# How good are the towers? We measure their RMSE on the training set, and on the validation set.
# Our baseline predicts each user's own average for every film.


# %%
def predict(model, x):
    return model(x).numpy()[:, 0]


def errors(model, x):
    return {
        "training RMSE": rmse(train["rating"], predict(model, x)),
        "validation RMSE": rmse(validation["rating"], predict(model, validation_inputs)),
    }


user_means = train.groupby("user")["rating"].mean()
first_scores = {
    "the user's own average": {
        "training RMSE": rmse(train["rating"], train["user"].map(user_means)),
        "validation RMSE": rmse(validation["rating"], validation["user"].map(user_means)),
    },
    "towers, first try": errors(first_try, train_inputs),
}
pd.DataFrame(first_scores).T.round(3)

# %% [markdown]
# The towers beat the baseline. But their error on new ratings is much higher than on their training
# ratings, while the baseline's two errors are close. A gap like that is worth looking into.
#
# ## Keeping the answer out of the features
#
# Look again at the film's average. We worked it out from the training ratings, and those are the
# very ratings that we ask the network to predict. If a film has one rating, of 5 stars, then its
# average is 5, and the feature simply *is* the answer. About a third of the rated films have just
# one rating in the training set. The picture shows those films.

# %%
# Picture: With one vote, a film's average equals its training rating, but not its new ones.
once = train.groupby("item")["rating"].agg(["mean", "count"]).query("count == 1")["mean"]
fig, panels = plt.subplots(1, 2, figsize=(8.5, 3.6), sharey=True)
parts = {"Training ratings": train, "Validation ratings": validation}
for ax, (title, rows) in zip(panels, parts.items(), strict=True):
    chosen = rows[rows["item"].isin(once.index)]
    shake = np.random.default_rng(0).uniform(-0.13, 0.13, (2, len(chosen)))
    ax.scatter(chosen["item"].map(once) + shake[0], chosen["rating"] + shake[1], s=6, linewidths=0)
    ax.set(xlabel="the feature: the film's average (stars)", title=title)
panels[0].set_ylabel("the answer: the rating (stars)")
share = f"{len(once):,} of the {train['item'].nunique():,} rated films have one training vote"
fig.suptitle(f"{share}. The dots are shaken a little, to part them", fontsize=10)
plt.show()

# %% [markdown]
# In training, the feature predicts these ratings perfectly, so the network learns to copy it. For a
# new rating, the same feature is only one other person's opinion, and copying it is a poor guess.
# This mistake is called **target leakage**: the answer, or target, has leaked into the inputs. It
# is in the users' tastes too, for any genre that they have seldom rated.
#
# We could drop those features, but the averages do hold useful information. It is better to make
# training look like real use, where a rating is never part of its own features. We deal the
# training ratings at random into ten groups, called **folds**. For the ratings in each fold, we
# work out the features from the other nine.
#
# Say that a film has the ratings 5, 3 and 1, in three different folds. The 5 is then shown the
# average $(3 + 1)/2 = 2$, and the 1 is shown $(5 + 3)/2 = 4$. A film's only rating is shown a film
# with no votes, so the network also gets to practise on brand-new films.

# %%
fold = np.random.default_rng(0).integers(10, size=len(train))  # A fold for each rating.
clean_inputs = [np.zeros_like(x) for x in train_inputs]
for k in range(10):
    x_u, x_m = inputs(train[fold == k], source=train[fold != k])  # This line is the whole cure.
    clean_inputs[0][fold == k], clean_inputs[1][fold == k] = x_u, x_m

# A seed sets the first weights and the batches. We try three, in case one is lucky.
mended = [train_towers(clean_inputs, seed) for seed in range(3)]
scores = {f"towers, no leak, seed {k}": errors(each, clean_inputs) for k, each in enumerate(mended)}
pd.DataFrame(first_scores | scores).T.round(3)

# %% [markdown]
# The training error has gone up, because the network can no longer copy. The validation error,
# which is the one that matters, has gone down for every seed. The networks and the loop are the
# same as before, and only the features have changed.
#
# Our validation set showed the problem only because its own ratings were in no feature. Had we
# worked out the averages from all the ratings before splitting them, every score would have looked
# good, and every one would have been false.
#
# ## The library's towers, and a test
#
# `TwoTower` does all of this inside `fit`. It makes the features that come from ratings, and leaves
# each batch out of its own averages. You give it only the other facts. Our choices are made now, so
# we can turn to the test set. We add the collaborative filter, trained on the same ratings.

# %%
facts = films[["year", "genres"]]
library = TwoTower(random_state=0).fit(train[pair], train["rating"], item_features=facts)
collaborative = CollaborativeFilter(random_state=0).fit(train[pair], train["rating"])

by_hand, test_inputs = mended[0], inputs(test, source=train)
predictions = {
    "the user's own average": test["user"].map(user_means),
    "our towers, with the leak": predict(first_try, test_inputs),
    "our towers, mended": predict(by_hand, test_inputs),
    "TwoTower": library.predict(test[pair]),
    "CollaborativeFilter": collaborative.predict(test[pair]),
}
squared_errors = pd.DataFrame({name: (f - test["rating"]) ** 2 for name, f in predictions.items()})
(squared_errors.mean() ** 0.5).round(3).to_frame("test RMSE")

# %% [markdown]
# The test agrees with the validation set. The mended towers are about a tenth of a star better than
# the baseline, and the library's two models are a little better still. One number hides where the
# errors fall, so let us split the test set by how well known each film is.

# %%
# Picture: Each method's test error, for films with no, few and many ratings in the training set.
votes = test["item"].map(train["item"].value_counts()).fillna(0)
band = pd.cut(votes, [-1, 0, 4, 19, 79, np.inf], labels=["0", "1-4", "5-19", "20-79", "80+"])
by_band = squared_errors.groupby(band, observed=True).mean() ** 0.5
plt.figure(figsize=(9, 3.6))
for name, marker in zip(by_band, MARKERS, strict=False):
    plt.plot(by_band.index.astype(str), by_band[name], marker=marker, label=name)
plt.xlabel("the film's number of ratings in the training set")
plt.ylabel("test RMSE (stars)")
plt.title("Where each method makes its errors")
plt.legend(loc="upper left", bbox_to_anchor=(1, 1))
plt.show()

# %% [markdown]
# The leak does its harm on the left, among the films with few ratings. There the leaky towers are
# no better than the baseline, while the mended ones are well ahead of it. For a well-known film,
# one rating is a tiny part of the average, so the leak hardly matters.
#
# The collaborative filter is the best on the well-known films, because their many ratings say more
# than a list of genres can. For films with no ratings it is hardly better than the baseline, and
# there the mended towers win clearly.
#
# ## Similar films
#
# The film's tower gives each film a vector, and films that suit the same users get similar ones. So
# the films most like film $i$ are the films $k$ with the smallest squared distance:
#
# $$
# \lVert v_m^{(k)} - v_m^{(i)} \rVert^2 =
# \sum_{l=1}^{32} \left(v_{m,l}^{(k)} - v_{m,l}^{(i)}\right)^2
# $$
#
# The letter $l$ counts the 32 entries. For $(0.6, 0.8)$ and $(0.8, 0.6)$, the squared distance is
# $0.2^2 + 0.2^2 = 0.08$.

# %%
show_source(sq_dist, most_similar)

# %% [markdown]
# `sq_dist(V, V[i])` subtracts row `i` from every row of `V` by broadcasting, and so finds all the
# distances at once. `top_k` picks the largest values, so we give it minus the distances.
#
# None of this depends on who is asking. A site can therefore run the film's tower once, overnight,
# and store each film's neighbours. Here we look among the 1,500 most rated films.

# %%
print(f"the small example: {sq_dist([0.6, 0.8], [0.8, 0.6]):.2f}")

well_known = train["item"].value_counts().index[:1500]
X_m = film_features(train).loc[well_known].to_numpy(np.float32)
V_raw = by_hand.get_layer("item_NN")(X_m).numpy()  # One tower alone. Its result is (1500, 32).
V_m = unit_vectors(V_raw)

[toy_story] = by_title({"Toy Story": 5})
i_toy = well_known.get_loc(toy_story)  # Its row in those tables.
nearest = {
    "by the vectors v": well_known[most_similar(V_m, i_toy, 5)],
    "by the features x": well_known[most_similar(X_m, i_toy, 5)],
}
pd.DataFrame({how: films.loc[ids, "title"].tolist() for how, ids in nearest.items()})

# %% [markdown]
# The second column uses the notes' other distance, $\lVert x_m^{(k)} - x_m^{(i)} \rVert^2$, between
# the features themselves. That needs no training, but each feature counts according to the scale
# that we happened to give it. The tower has learned how much each one matters to viewers. For
# *Toy Story*, both ways find other family films. In the library, `library.similar_items(toy_story)`
# does this search.
#
# We cannot draw 32 dimensions, but [PCA](09_pca.ipynb) can find the two directions along which the
# vectors differ most. Here are the same 1,500 films, coloured in three ways.

# %%
# Picture: A map of the films' vectors, coloured by average rating, by year and by genre.
flat = PCA(2).fit_transform(V_m)
fig, axes = plt.subplots(1, 3, figsize=(11, 3.6), sharex=True, sharey=True)
colourings = {"average rating": train.groupby("item")["rating"].mean(), "year": films["year"]}
for ax, (name, values) in zip(axes, colourings.items(), strict=False):
    shown = values[well_known].astype(float)
    dots = ax.scatter(*flat.T, c=shown, s=6, vmin=shown.quantile(0.02))
    fig.colorbar(dots, label=name, location="top", shrink=0.8)
axes[2].scatter(*flat.T, color=LIGHT_GREY, s=6)
for genre, color, marker in zip(("Action", "Children"), COLORS, MARKERS, strict=False):
    chosen = genres.loc[well_known, genre].to_numpy(bool)
    axes[2].scatter(*flat[chosen].T, color=color, marker=marker, s=14, lw=0, label=genre)
axes[2].legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1), markerscale=2)
fig.supxlabel("first direction", fontsize=10)
axes[0].set_ylabel("second direction")
plt.show()

# %% [markdown]
# The tower arranges the films by whatever helps to predict ratings. The clearest pattern is how
# well a film is liked. Years and genres show only as tendencies.
#
# ### Why normalise the vectors?
#
# Without that step, a film could get a large dot product just by having a long vector. With it,
# only the direction counts, and the prediction can never leave the scale of the ratings. It also
# ties the distance to the dot product. For two vectors $a$ and $b$ of length 1,
#
# $$
# \lVert a - b \rVert^2 = \lVert a \rVert^2 + \lVert b \rVert^2 - 2 \, a \cdot b
# = 2 - 2 \, a \cdot b
# $$
#
# Our small example agrees, since $2 - 2 \times 0.96 = 0.08$.

# %%
# Picture: Distance against dot product is a cloud for the raw vectors, and a line at length 1.
fig, axes = plt.subplots(1, 2, figsize=(8.5, 3.2))
for ax, V, title in zip(
    axes, (V_raw, V_m), ("As the tower gives them", "At length 1"), strict=True
):
    ax.scatter(V @ V[i_toy], sq_dist(V, V[i_toy]), s=4)
    ax.set(xlabel="dot product with Toy Story", ylabel="squared distance from it", title=title)
plt.show()

# %% [markdown]
# Each dot is a film. On the left, some films with long vectors have a large dot product, and yet
# are far away. On the right, the two measures put the films in exactly the same order.
#
# ## A brand-new film
#
# We can now answer the opening question. Two made-up films are about to open, and we have only
# their year and genres. We pick the user who most prefers children's films to horror, and the user
# who most prefers the opposite, and predict their stars.

# %%
opening = pd.DataFrame(
    {"year": [2016, 2016], "genres": ["Animation|Children", "Horror|Thriller"]},
    index=[900_001, 900_002],  # Ids that no other film has.
)
tastes = user_features(train)[train["user"].value_counts().sort_index() >= 100]  # Regulars only.
leaning = tastes["Children"] - tastes["Horror"]
viewers = {"prefers children's films": leaning.idxmax(), "prefers horror": leaning.idxmin()}

stars = {
    name: library.predict([(user, item) for item in opening.index], item_features=opening)
    for name, user in viewers.items()
}
pd.DataFrame(stars, index=opening["genres"]).round(1)

# %% [markdown]
# The first user is predicted to like the cartoon more than the second does, and the horror film
# less, although neither film has a single rating. A collaborative filter would have had no way to
# tell the two films apart.
#
# ## Beyond the lecture: what TwoTower adds
#
# ### A vector for each id
#
# The notes' towers know a user only by their features, so two users with the same features must get
# the same list. `TwoTower` therefore gives each user and each film a few numbers of its own, $e_u$
# and $e_m$, which Adam learns along with the weights. Such a learned vector is called an
# **embedding**. It goes round the tower, and is joined on to the end of the tower's output. The dot
# product then gains the term $e_u \cdot e_m$, which is collaborative filtering. A newcomer has
# $e = 0$, so their features still speak for them.

# %%
show_source(with_id_vector)

# %% [markdown]
# To see the difference, we make up a world in which the features say nothing. Even-numbered users
# give 5 stars to the even-numbered films and 1 star to the rest, and odd-numbered users do the
# opposite. Always guessing 3 stars would have an RMSE of 2.

# %%
cells = np.random.default_rng(0).permutation(100 * 40)[:1800]  # Of 100 users by 40 films.
user, item = np.divmod(cells, 40)
ids, given = np.column_stack([user, item]), np.where(user % 2 == item % 2, 5, 1)

for name, length in ("features only", 0), ("with a vector for each id", 8):
    trial = TwoTower(id_components=length, random_state=0).fit(ids[:1500], given[:1500])
    print(f"{name}: RMSE {rmse(given[1500:], trial.predict(ids[1500:])):.1f} on new ratings")

# %% [markdown]
# With features alone, the towers do no better than that guess. With a vector for each id, they find
# the pattern almost exactly.
#
# ### Likes alone
#
# A log of clicks has only 1s, and a model that always says 1 would fit it perfectly. As in
# [binary labels](06_binary_labels.ipynb), we must supply the 0s. Here we draw a few films at random
# for each batch, and let them stand in for the 0s. This is called **negative sampling**. In the
# cost, `z` holds the logits of the likes, and `z_others` those of the films that were drawn. The
# `weights` say how much each drawn film counts, beside one like.

# %%
show_source(two_tower_likes_cost)

# %% [markdown]
# We count 4 stars or more as a like. The **precision** of a top ten is the share of its films that
# the user turns out to like in the test set. The baseline recommends the most liked films.

# %%
from_likes = TwoTower(random_state=0).fit(train.query("rating >= 4")[pair])
quality = evaluate_lists(from_likes, test.query("rating >= 4")[pair])
print(f"precision of the most liked films: {quality['best_seller_precision']:.1%}")
print(f"precision of the towers:           {quality['precision']:.1%}")

# %% [markdown]
# Both shares are low, because the test set holds only a few of the films that each user would like.
# What matters is that the towers' lists find more of them.
#
# ## On your own data
#
# Give `fit` a table of items, of users, or both, indexed by id. Its columns can be numbers or
# categories, and can have gaps, because the model does its own scaling. Leave out any average that
# you worked out from these ratings, since it would leak. `yours.model_` is an ordinary Keras model,
# for you to inspect or to train further.

# %%
table = train.head(5000)  # Yours: pd.read_csv("ratings.csv")
products = films[["year", "genres"]]  # Yours: pd.read_csv("items.csv", index_col="item")
yours = TwoTower(random_state=0).fit(table[pair], table["rating"], item_features=products)
yours.recommend(15, n=3).round(2)  # The three best new items for the user whose id is 15.

# %% [markdown]
# ## Summary
#
# - Content-based filtering predicts from features of the user and of the film, so it can judge a
#   film that has no ratings.
# - Two networks turn the two lists of features into vectors with the same number of entries. The
#   prediction comes from their dot product.
# - One cost trains both networks, and the loop is the usual one with a tape and Adam.
# - A feature that is made from the ratings can leak the answer. Work out each training example's
#   features from the other ratings.
# - Films with nearby vectors are similar, and their neighbours can be found ahead of time.
#
# ## Check yourself
#
# **1.** The towers give $(0, 5)$ for a user and $(4, -3)$ for a film, before normalising. How many
# stars do we predict?
#
# <details><summary>Answer</summary>
#
# Both have length 5, so they become $(0, 1)$ and $(0.8, -0.6)$. The dot product is -0.6, and the
# prediction is $2.75 - 2.25 \times 0.6 = 1.4$ stars.
#
# </details>
#
# **2.** May the two towers have different numbers of layers? What must be the same?
#
# <details><summary>Answer</summary>
#
# They may differ in their inputs, and in the number and size of their layers. Only the last layers
# must have the same number of units, because the dot product pairs their outputs one to one.
#
# </details>
#
# **3.** We could join $x_u$ and $x_m$ into one list, and give that to a single network. Why might a
# site with a million films prefer two towers?
#
# <details><summary>Answer</summary>
#
# A single network would have to run a million times for each visitor, once for each film. With two
# towers, the films' vectors are worked out in advance. A visit then takes one run of the user's
# tower, and some cheap dot products.
#
# </details>
#
# **4.** A shop predicts whether a customer will buy a product. One feature is the customer's total
# spending on that brand, worked out from the same purchases. What is wrong, and how could it be
# mended?
#
# <details><summary>Answer</summary>
#
# The total includes the purchase that is being predicted, so in training a total of 0 always means
# no. That is target leakage. Work out the total from other folds, or better still, from the
# purchases that were made before that day.
#
# </details>
#
# **5.** Two new films have the same year and genres. One is a masterpiece, and the other is
# dreadful. What do our towers predict for them?
#
# <details><summary>Answer</summary>
#
# They predict exactly the same, because the features are the same. The films can only be told
# apart by more features, such as the director, or by their first ratings.
#
# </details>
#
# ## Further reading
#
# - Covington, Adams and Sargin, "Deep Neural Networks for YouTube Recommendations" (2016). It shows
#   learned vectors for users and videos at work on a very large site.
# - Kaufman, Rosset and Perlich, "Leakage in Data Mining: Formulation, Detection, and Avoidance"
#   (2011). It collects real cases in which the answer slipped into the features.
# - Zhang, Lipton, Li and Smola, *Dive into Deep Learning* (2023). Read its chapter on multilayer
#   perceptrons if neural networks are new to you.
#
# ## Next
#
# Build a tower yourself in the [exercises](exercises/ex07_content_based.ipynb). Then go on to
# [retrieval and ranking](08_retrieval_ranking.ipynb), which makes lists from a catalogue that is
# too large to score in full.
