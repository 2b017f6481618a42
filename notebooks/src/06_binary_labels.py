# %% [markdown]
# # Binary labels: likes and clicks
#
# Few sites ask for stars. Most know only that a person liked, clicked or bought something, or did
# not. How does collaborative filtering change when $y$ is 0 or 1?
#
# By the end you can write the cross-entropy cost so that it never overflows, check that its
# probabilities are honest, and learn from data that holds no 0s at all.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml.autodiff import descend
from tfml.backend import keras, tf
from tfml.datasets import by_title, load_films, load_ratings
from tfml.exercises import show_source
from tfml.plots import GREY, use_style
from tfml.recommend import CollaborativeFilter, binary_cofi_cost, rating_matrix

use_style()
ratings, films = load_ratings(), load_films()
ratings["liked"] = (ratings["rating"] >= 4).astype(int)
train, test = ratings[ratings.index % 5 != 0], ratings[ratings.index % 5 == 0]
pair = ["user", "item"]
print(f"We count 4 stars or more as a like. That is {train['liked'].mean():.0%} of the ratings.")

# %% [markdown]
# ## The sigmoid and the cross-entropy
#
# There are three cases: $y = 1$ for shown and liked, $y = 0$ for shown and not liked, and $r = 0$
# for never shown. The step from linear to logistic regression is the one we need. The sigmoid
# $g(z) = 1 / (1 + e^{-z})$ turns the old prediction, now called a *logit*, into a probability:
#
# $$f = g\left(w^{(j)} \cdot x^{(i)} + b^{(j)}\right) \qquad
# L(f, y) = -y \log f - (1 - y) \log(1 - f)$$

# %%
z = np.linspace(-5, 5, 200)
f = 1 / (1 + np.exp(-z))
fig, (sigmoid, loss) = plt.subplots(1, 2, figsize=(8.5, 3.2))
sigmoid.plot(z, f)
sigmoid.set(xlabel="logit z", ylabel="f = g(z)", title="The probability of a like")
loss.plot(z, -np.log(f), label="y = 1")
loss.plot(z, -np.log(1 - f), "--", label="y = 0")
loss.set(xlabel="logit z", ylabel="loss L", title="The price of being wrong")
loss.legend()
plt.show()

# %% [markdown]
# A confident right answer costs almost nothing, and a confident wrong one costs about $|z|$. But a
# computer that follows the formula as written rounds $f$ to exactly 1 and then takes $\log 0$.
# Putting $g$ into $L$ and simplifying gives a form that is safe:
#
# $$L = \log(1 + e^z) - yz$$

# %%
z, y = tf.constant([2.0, 20.0, 200.0]), 0.0
f = tf.sigmoid(z)
as_written = -y * tf.math.log(f) - (1 - y) * tf.math.log(1 - f)
from_logits = tf.math.softplus(z) - y * z  # softplus(z) is log(1 + e^z), computed with care.
pd.DataFrame({"z": z, "as written": as_written, "from logits": from_logits})

# %% [markdown]
# ## The cost
#
# $$J(w, b, x) = \sum_{(i,j):r(i,j)=1} L\left(f, y^{(i,j)}\right)
# + \frac{\lambda}{2} \sum_{j,k} \left(w_k^{(j)}\right)^2
# + \frac{\lambda}{2} \sum_{i,k} \left(x_k^{(i)}\right)^2$$
#
# > **In the notes** this cost has no penalty. Without one, any label that is already right can be
# > made cheaper by scaling the weights up, and so they never stop growing.

# %%
show_source(binary_cofi_cost)

# %% [markdown]
# The Adam loop is unchanged. We run it on the 200 most rated films.

# %%
known = train[train["item"].isin(train["item"].value_counts().index[:200])]
Y, R, items, users = rating_matrix(known[pair], known["liked"])


def random_start(n=10):
    rng = np.random.default_rng(0)
    shapes = (len(items), n), (len(users), n), (1, len(users))
    return [tf.Variable(0.1 * rng.standard_normal(shape)) for shape in shapes]


for lambda_, line in (0.0, "--"), (5.0, "-"):
    X, W, b = random_start()
    optimizer, sizes = keras.optimizers.Adam(learning_rate=1e-1), []
    for _ in range(120):
        logits = tf.matmul(X, W, transpose_b=True) + b  # Only for the picture.
        with tf.GradientTape() as tape:
            cost_value = binary_cofi_cost(X, W, b, Y, R, lambda_)
        grads = tape.gradient(cost_value, [X, W, b])
        optimizer.apply_gradients(zip(grads, [X, W, b], strict=True))
        sizes.append(np.abs(logits.numpy()[R == 1]).mean())
    plt.plot(sizes, line, label=f"λ = {lambda_:g}")
plt.xlabel("step")
plt.ylabel("mean size of a logit")
plt.title("Without a penalty, confidence grows for ever")
plt.legend()
plt.show()

# %% [markdown]
# ## Are the probabilities honest?
#
# `CollaborativeFilter` switches to that cost when every label is 0 or 1. To check its
# probabilities, we sort the held-out pairs by the prediction, and see how many in each group really
# were liked.

# %%
model = CollaborativeFilter(random_state=0).fit(train[pair], train["liked"])
results = pd.DataFrame({"predicted": model.predict(test[pair]), "liked": test["liked"]})
groups = results.groupby(pd.qcut(results["predicted"], 12), observed=True).mean()

plt.figure(figsize=(4.6, 4))
plt.plot([0, 1], [0, 1], "--", color=GREY, label="perfectly honest")
plt.plot(groups["predicted"], groups["liked"], "o-", label="the model")
plt.xlabel("predicted probability of a like")
plt.ylabel("share that was liked")
plt.title("Held-out ratings, in 12 equal groups")
plt.legend()
plt.show()

# %% [markdown]
# The points follow the diagonal, so the numbers can be taken at face value.
#
# ## When there are only likes
#
# A log of purchases has no 0s. If we train on it as it stands, nothing stops the model from saying
# that everybody likes everything:

# %%
X, W, b = random_start()
adam = keras.optimizers.Adam(learning_rate=1e-1)
only_likes = R * Y  # As the mask, this hides every 0.
list(descend(lambda: binary_cofi_cost(X, W, b, Y, only_likes, 5.0), [X, W, b], adam, 100))
p = tf.sigmoid(tf.matmul(X, W, transpose_b=True) + b).numpy()
print(f"mean probability of the likes:           {p[only_likes == 1].mean():.3f}")
print(f"mean probability of the hidden dislikes: {p[(R == 1) & (Y == 0)].mean():.3f}")

# %% [markdown]
# The 0s have to come from somewhere. Most films that a person has not liked, they never will, so we
# count every cell of the matrix once as a 0, and the likes once more as a 1. The likes then have to
# stand out from that background. For a large matrix, a fresh random part of it serves at each step.
#
# `CollaborativeFilter` does this when you give it no `y`. We test it by hiding some likes, and
# counting how many turn up among each user's top ten.

# %%
likes, hidden = train[train["liked"] == 1], test[test["liked"] == 1]
from_likes = CollaborativeFilter(random_state=0).fit(likes[pair])

wanted, seen = (rows.groupby("user")["item"].agg(set) for rows in (hidden, likes))
favourites = likes["item"].value_counts().index.tolist()
hits = {"the most liked films": [], "the likes-only model": []}
for user in wanted.index.intersection(seen.index):
    popular = [item for item in favourites[:500] if item not in seen[user]][:10]
    personal = from_likes.recommend(user, 10)["item"]
    for found, top_ten in zip(hits.values(), (popular, personal), strict=True):
        found.append(len(wanted[user].intersection(top_ten)))
pd.DataFrame(hits).mean().round(2).to_frame("hidden likes in a top ten")

# %% [markdown]
# Its scores put the films in order, but they are not the chance of a like: the background is an
# assumption, not something that we observed. Its features now say which films share an audience.

# %%
[shrek] = by_title({"Shrek": 1})
from_likes.similar_items(shrek, 5).join(films["title"], on="item").set_index("title").round(2)

# %% [markdown]
# ## On your own data
#
# If you know what was shown and ignored, pass those rows with a 0. If you have only the likes, pass
# the two columns alone. [Retrieval and ranking](08_retrieval_ranking.ipynb) takes the same input,
# and makes better lists still.

# %%
table = likes.head(3000)  # Yours: pd.read_csv("purchases.csv")
yours = CollaborativeFilter(random_state=0).fit(table[["user", "item"]])
yours.recommend(15, n=3).round(2)

# %% [markdown]
# Now try the [exercises](exercises/06_binary_labels.ipynb), or go on to
# [content-based filtering](07_content_based.ipynb).
