# %% [markdown]
# # Content-based filtering with two towers
#
# A film comes out today, and nobody has rated it. Collaborative filtering can only take it for an
# average film. Can we recommend from what we know about the film and the viewer?
#
# By the end you can build the two networks in Keras, say why their vectors are normalised, keep the
# answer out of the features, and score a brand-new film.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml.backend import keras, tf
from tfml.datasets import by_title, load_films, load_ratings
from tfml.exercises import show_source
from tfml.pca import PCA
from tfml.plots import COLORS, LIGHT_GREY, MARKERS, use_style
from tfml.recommend import (
    CollaborativeFilter,
    TwoTower,
    build_tower,
    course_features,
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
ratings, films = load_ratings(), load_films()
train, test = ratings[ratings.index % 5 != 0], ratings[ratings.index % 5 == 0]
pair = ["user", "item"]

# %% [markdown]
# ## Features
#
# | | recommends from | needs |
# | --- | --- | --- |
# | Collaborative filtering | the ratings of people who rate as you do | ratings of this very film |
# | Content-based filtering | a match between your features and the film's | features |
#
# Each user $j$ has features $x_u^{(j)}$, and each film $i$ has $x_m^{(i)}$, with $m$ for *movie*.
# The two lists need not have the same length. The course describes a film by its year, genres and
# average rating, and a user by their taste for each genre. We make them from the **training**
# ratings only.

# %%
user_features, item_features = course_features(train[pair], train["rating"], films)
item_features.join(films["title"]).set_index("title").head(3).round(2)

# %%
user_features.iloc[:3, :5].round(2)

# %% [markdown]
# A taste is in stars, above or below that user's own average.
#
# ## The two towers
#
# One network turns $x_u$ into a vector $v_u$, and another turns $x_m$ into $v_m$. They may differ
# in every way except the length of that vector, 32, because the prediction is $v_u \cdot v_m$.
# `build_tower` makes one network, and `two_tower_model` joins the two. This is their own source.

# %%
show_source(build_tower, two_tower_model)


# %%
def standardised(table):
    return ((table - table.mean()) / table.std()).fillna(0).astype(np.float32)


genre_flags = item_features["genres"].str.get_dummies()
x_users = standardised(user_features)
x_items = standardised(item_features.drop(columns="genres").astype(float).join(genre_flags))

user_NN, item_NN = build_tower(random_state=10), build_tower(random_state=20)
n_user, n_item = x_users.shape[1], x_items.shape[1]
by_hand = two_tower_model(user_NN, item_NN, n_user, n_item)
print(f"{n_user} user features, {n_item} film features")
print(f"{by_hand.count_params():,} parameters")

# %% [markdown]
# One cost trains both towers:
#
# $$J = \frac{1}{2} \sum_{(i,j):r(i,j)=1} \left(v_u^{(j)} \cdot v_m^{(i)} - y^{(i,j)}\right)^2$$
#
# For binary labels, the dot product goes through a sigmoid, and the cost is the cross-entropy.

# %%
show_source(two_tower_cost)

# %% [markdown]
# Both vectors have length 1, so their dot product lies between -1 and 1. We scale the ratings to
# match, and train with the tape and Adam on mini-batches.


# %%
def inputs(rows):
    return [x_users.loc[rows["user"]].to_numpy(), x_items.loc[rows["item"]].to_numpy()]


optimizer = keras.optimizers.Adam(learning_rate=0.003)


@tf.function
def step(x_u, x_m, y):
    with tf.GradientTape() as tape:
        cost_value = two_tower_cost(by_hand, x_u, x_m, y)
    grads = tape.gradient(cost_value, by_hand.trainable_variables)
    optimizer.apply_gradients(zip(grads, by_hand.trainable_variables, strict=True))


for seed in range(300):
    batch = train.sample(512, random_state=seed)
    step(*inputs(batch), ((batch["rating"] - 2.75) / 2.25).to_numpy(np.float32))


def predict_by_hand(rows):
    return 2.75 + 2.25 * by_hand(inputs(rows)).numpy()[:, 0]


for name, rows in ("training", train[::4]), ("test", test):
    print(f"{name} RMSE {rmse(rows['rating'], predict_by_hand(rows)):.3f}")

# %% [markdown]
# ## Why normalise the vectors?
#
# Without it, a film can raise its score for everyone just by having a long vector, and the same
# ratings can be fitted by doubling every $v_u$ and halving every $v_m$. With length 1, only the
# direction is left. The prediction is bounded, and distance and dot product say the same thing:
#
# $$\lVert a - b \rVert^2 = 2 - 2\, a \cdot b$$

# %%
raw = item_NN(x_items.to_numpy()).numpy()
unit = unit_vectors(raw)
fig, axes = plt.subplots(1, 2, figsize=(8.5, 3.2))
for ax, V, title in zip(axes, (raw, unit), ("As the tower gives them", "At length 1"), strict=True):
    ax.scatter(V[::5] @ V[0], sq_dist(V[::5], V[0]), s=4)
    ax.set(xlabel="dot product with Toy Story", ylabel="squared distance from it", title=title)
plt.show()

# %% [markdown]
# On the left, a few films with long vectors have a large dot product, and yet are the farthest of
# all. On the right there is one order, whichever we sort by.
#
# ## Keeping the answer out of the features
#
# A film's average contains the very rating that we ask the network to predict. For a film with one
# vote, it gives the answer away, so the network learns to trust it far more than it should. That
# is much of the gap between the two errors above. Had the averages included the test ratings, the
# test error would look as good, and be as false.
#
# `TwoTower` builds those features itself, inside `fit`, and leaves each batch out of its own
# averages. You give it only what you know apart from the ratings.

# %%
facts = films[["year", "genres"]]
model = TwoTower(random_state=0).fit(train[pair], train["rating"], item_features=facts)
collaborative = CollaborativeFilter(random_state=0).fit(train[pair], train["rating"])

predictions = pd.DataFrame(
    {
        "the user's own mean": test["user"].map(train.groupby("user")["rating"].mean()),
        "collaborative filter": collaborative.predict(test[pair]),
        "two towers, by hand": predict_by_hand(test),
        "TwoTower": model.predict(test[pair]),
    }
)
votes = test["item"].map(train["item"].value_counts()).fillna(0)
band = pd.cut(votes, [-1, 0, 4, 19, 79, np.inf], labels=["0", "1-4", "5-19", "20-79", "80+"])
squared = predictions.sub(test["rating"], axis=0) ** 2
errors = squared.groupby(band, observed=True).mean() ** 0.5
plt.figure(figsize=(9, 3.6))
for name, marker in zip(errors, MARKERS, strict=False):
    label = f"{name} ({squared[name].mean() ** 0.5:.3f} in all)"
    plt.plot(errors.index.astype(str), errors[name], marker=marker, label=label)
plt.xlabel("the film's ratings in the training set")
plt.ylabel("test RMSE (stars)")
plt.title("Content against collaboration")
plt.legend(loc="upper left", bbox_to_anchor=(1, 1))
plt.show()

# %% [markdown]
# Features help most where ratings are scarce, and that is also where the leak hurts the towers that
# we built by hand. For well-known films the collaborative filter does at least as well, with no
# facts about them at all.
#
# ## A vector for each id
#
# The notes' towers know a user only by their features, so two users with the same features must
# get the same list. `TwoTower` therefore gives each user and each film a few numbers of its own,
# $e_u$ and $e_m$, which Adam learns along with the weights. They go round the tower, and are joined
# to its output. The dot product then gains the term $e_u \cdot e_m$, which is collaborative
# filtering. A newcomer has $e = 0$, so their features still speak for them.

# %%
show_source(with_id_vector)

# %% [markdown]
# Here is a world with no features at all. Even-numbered users love the even-numbered films, and odd
# users the odd ones. An R² of 1 is perfect, and 0 is no better than guessing the mean.

# %%
user, item = np.divmod(np.random.default_rng(0).permutation(100 * 40)[:1800], 40)
ids, loved = np.column_stack([user, item]), np.where(user % 2 == item % 2, 5, 1)
for name, own in ("features only", 0), ("with id vectors", 8):
    trial = TwoTower(id_components=own, random_state=0).fit(ids[:1500], loved[:1500])
    print(f"{name}: R² {trial.score(ids[1500:], loved[1500:]):.2f} on new ratings")

# %% [markdown]
# ## Likes alone
#
# A log of clicks has only 1s, and a model that always says 1 would fit it perfectly. So we draw
# some films at random, and let them stand in for the 0s. The cost is the cross-entropy, as in
# [binary labels](06_binary_labels.ipynb). nDCG, which the next walkthrough explains, is higher for
# a better top ten.

# %%
show_source(two_tower_likes_cost)

# %%
from_likes = TwoTower(random_state=0).fit(train.query("rating >= 4")[pair])
evaluate_lists(from_likes, test.query("rating >= 4")[pair])[["ndcg", "best_seller_ndcg"]].round(3)

# %% [markdown]
# ## Similar films
#
# Films are alike when $\lVert v_m^{(k)} - v_m^{(i)} \rVert^2$ is small. That does not depend on who
# is asking, so it can be worked out ahead of time. The model makes every film's vector once and
# saves it, and finding a film's neighbours then takes no network at all.

# %%
show_source(sq_dist, most_similar)

# %%
[toy_story] = by_title({"Toy Story": 5})
model.similar_items(toy_story, 5).join(films, on="item").set_index("title").round(3)

# %% [markdown]
# The notes also measure between the features themselves, $\lVert x_m^{(k)} - x_m^{(i)} \rVert^2$.
# That needs no training, but every feature counts alike, whether or not it matters to viewers.

# %%
nearest = most_similar(x_items.to_numpy(), x_items.index.get_loc(toy_story), 5)
films.loc[x_items.index[nearest], "title"].tolist()

# %% [markdown]
# Here are the vectors of the 1,500 most rated films, seen along the two directions in which they
# vary most. [PCA](09_pca.ipynb) explains how those are found.

# %%
shown = train["item"].value_counts().index[:1500]
vectors = pd.DataFrame(model.item_vectors_, model.items_).loc[shown].to_numpy()
flat = PCA(2).fit_transform(vectors)
fig, axes = plt.subplots(1, 3, figsize=(11, 3.6), sharex=True, sharey=True)
colourings = {"average rating": item_features["ratings: average"], "year": films["year"].clip(1950)}
for ax, (name, values) in zip(axes, colourings.items(), strict=False):
    dots = ax.scatter(*flat.T, c=values[shown].astype(float), s=6)
    fig.colorbar(dots, label=name, location="top", shrink=0.8)
axes[2].scatter(*flat.T, color=LIGHT_GREY, s=6)
for genre, color, marker in zip(("Action", "Children"), COLORS, MARKERS, strict=False):
    chosen = films.loc[shown, "genres"].str.contains(genre).to_numpy()
    axes[2].scatter(*flat[chosen].T, color=color, marker=marker, s=14, lw=0, label=genre)
axes[2].legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1), markerscale=2)
fig.supxlabel("first direction", fontsize=10)
axes[0].set_ylabel("second direction")
plt.show()

# %% [markdown]
# The map is drawn by what predicts ratings. Quality is its main direction, the old classics have a
# corner of their own, and genres show only as tendencies.
#
# ## A brand-new film
#
# Two films are about to open. We have only their year and genres, and we ask what two very
# different users would make of them.

# %%
opening = pd.DataFrame(
    {"year": [2016, 2016], "genres": ["Animation|Children", "Horror|Thriller"]},
    index=[900_001, 900_002],
)
leaning = user_features["ratings: taste for Children"] - user_features["ratings: taste for Horror"]
viewers = {"prefers children's films": leaning.idxmax(), "prefers horror": leaning.idxmin()}
stars = {
    name: model.predict([(user, item) for item in opening.index], item_features=opening)
    for name, user in viewers.items()
}
pd.DataFrame(stars, index=opening["genres"]).round(1)

# %% [markdown]
# ## On your own data
#
# Give `fit` a table of items, of users, or both, indexed by id. Columns can be numbers or
# categories, and can have gaps; the model does its own scaling. `model_` is an ordinary Keras
# model, for you to inspect or to train further.

# %%
table = train.head(5000)  # Yours: pd.read_csv("ratings.csv")
products = films[["year", "genres"]]  # Yours: pd.read_csv("items.csv", index_col="item")
yours = TwoTower(random_state=0).fit(table[pair], table["rating"], item_features=products)
print([layer.name for layer in yours.model_.layers])
yours.recommend(15, n=3).round(2)

# %% [markdown]
# Now try the [exercises](exercises/07_content_based.ipynb), or go on to
# [retrieval and ranking](08_retrieval_ranking.ipynb).
