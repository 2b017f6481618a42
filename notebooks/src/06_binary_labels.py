# %% [markdown]
# # Binary labels: likes and clicks
#
# Few sites ask for stars. Most know only whether a person liked a post, clicked on an advert or
# bought a product. So the answer to predict is no longer a number from 1 to 5, but a yes or a no.
# How must collaborative filtering change, so that it tells us the chance of a yes?
#
# **Before you start.** You need the tables $Y$ and $R$, and the cost, from
# [collaborative filtering](05_collaborative_filtering.ipynb). We use $e^z$ and the natural
# logarithm, $\log$, which undoes it. The [glossary](glossary.ipynb) explains the terms.
#
# **By the end** you can
#
# - turn a prediction into a probability with the sigmoid, and score it with the cross-entropy;
# - write that cost in a form that a computer can work out safely, and train with it;
# - check whether the predicted probabilities can be believed;
# - learn from data that holds only likes, such as a list of purchases.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml.autodiff import descend
from tfml.backend import keras, tf
from tfml.datasets import by_title, load_films, load_ratings
from tfml.exercises import show_source
from tfml.plots import COLORS, GREY, use_style
from tfml.plots.diagrams import board, draw_arrow, draw_box
from tfml.recommend import CollaborativeFilter, binary_cofi_cost, rating_matrix

use_style()

# %% [markdown]
# ## Yes, no, and never shown
#
# A **label** is the right answer that a model learns to predict, and a **binary label** is one that
# is either 1 or 0. Although there are two labels, a cell of our table can be in three states.
#
# | The user was | $r(i,j)$ | $y^{(i,j)}$ |
# | --- | --- | --- |
# | shown the item, and liked it, clicked on it or bought it | 1 | 1 |
# | shown the item, and did not | 1 | 0 |
# | never shown the item | 0 | unknown |
#
# A 0 is evidence about the user's taste, and a gap is not. Here is a made-up example, with two
# romances, two action films and four users.

# %%
toy_films = ["Notting Hill", "Pretty Woman", "Die Hard", "Mad Max"]
gap = np.nan
Y_toy = np.array(
    [
        [1, 1, 0, gap],
        [1, gap, 0, 0],
        [0, 0, 1, 1],
        [gap, 0, gap, 1],
    ]
)
R_toy = np.where(np.isnan(Y_toy), 0, 1)

# %%
# Picture: A table of four films by four users. Each cell is a 1, a 0 or a question mark.
fig, ax = plt.subplots(figsize=(5.6, 2.8))
shade = np.nan_to_num(0.15 + 0.3 * Y_toy)
ax.pcolormesh(shade, cmap="Blues", vmin=0, vmax=1, edgecolors="white", lw=3)
for (i, j), value in np.ndenumerate(Y_toy):
    text, color = ("?", COLORS[3]) if np.isnan(value) else (f"{value:.0f}", "black")
    ax.text(j + 0.5, i + 0.5, text, ha="center", va="center", size=13, color=color)
ax.set_xticks(np.arange(4) + 0.5, [f"user {name}" for name in "ABCD"])
ax.set_yticks(np.arange(4) + 0.5, toy_films)
ax.set(title="1: liked      0: not liked      ?: never shown", ylim=(4, 0), frame_on=False)
ax.tick_params(length=0)
plt.show()

# %% [markdown]
# For each question mark, we want the probability that it would be a 1.
#
# ## The sigmoid and the cross-entropy
#
# As before, film $i$ has the features $x^{(i)}$, and user $j$ has the weights $w^{(j)}$ and the
# bias $b^{(j)}$. We need two new parts: one to make a probability, and one to say how good it was.

# %%
# Picture: The dot product gives a logit, the sigmoid a probability, and the cross-entropy a loss.
ax = board(9.8, 2.3)
vectors = draw_box(ax, 0.85, 1.6, "user $w, b$\nfilm $x$", GREY)
logit = draw_box(ax, 3.4, 1.6, "logit $z$\nany number")
chance = draw_box(ax, 6.0, 1.6, "probability $f$\nfrom 0 to 1")
price = draw_box(ax, 8.95, 1.6, "loss $L$\n0 or more", COLORS[1])
label = draw_box(ax, 8.95, 0.4, "label $y$", GREY)
draw_arrow(ax, vectors, logit, "$w \\cdot x + b$")
draw_arrow(ax, logit, chance, "sigmoid")
draw_arrow(ax, chance, price, "cross-entropy")
draw_arrow(ax, label, price)
plt.show()

# %% [markdown]
# ### From a score to a probability
#
# Our old prediction can be any number, such as 7 or -2, so it cannot be a probability. We keep it
# as a score $z$, called the **logit**, and pass it through the **sigmoid** function $g$:
#
# $$
# z = w^{(j)} \cdot x^{(i)} + b^{(j)} \qquad f = g(z) = \frac{1}{1 + e^{-z}}
# $$
#
# Here $e$ is the constant 2.718…, and $f$ is the predicted probability that $y = 1$. When $z$ is
# large, $e^{-z}$ is nearly 0, so $f$ is nearly 1. When $z$ is very negative, $e^{-z}$ is huge, so
# $f$ is nearly 0. A logit of 0 gives one half.
#
# Take a user who loves romance and dislikes action, with $w = (2, -2)$ and $b = 0$. A romance with
# $x = (1, 0)$ has $z = 2$, so $f = 1/(1 + 0.135) = 0.881$. An action film with $x = (0, 1)$ has
# $z = -2$, so $f = 0.119$.
#
# ### The price of a wrong probability
#
# A **loss** is the cost of one prediction. The **cross-entropy** loss looks at the probability that
# we gave to what really happened, and takes minus its logarithm. For a like that is $-\log f$, and
# otherwise it is $-\log(1 - f)$. One formula covers both cases, because $y$ is 0 or 1, and so one
# of its two terms always vanishes:
#
# $$
# L(f, y) = -y \log f - (1 - y) \log(1 - f)
# $$
#
# We said 0.881 for the romance. If the user likes it, the loss is $-\log 0.881 = 0.127$. If they do
# not, it is $-\log 0.119 = 2.127$.


# %%
def loss_as_written(z, y):
    f = tf.sigmoid(z)
    return -y * tf.math.log(f) - (1 - y) * tf.math.log(1 - f)


print(f"z = 2 gives f = {tf.sigmoid(2.0):.3f}")
for y in 1, 0:
    print(f"if y = {y}, the loss is {loss_as_written(2.0, y):.3f}")

# %%
# Picture: The S-shaped sigmoid, and the loss against the logit for each of the two labels.
z = np.linspace(-5, 5, 200)
fig, (left, right) = plt.subplots(1, 2, figsize=(8.5, 3.2))
left.plot(z, tf.sigmoid(z))
left.plot(2, tf.sigmoid(2.0), "o", color="black")
left.set(xlabel="logit z", ylabel="f = g(z)", title="The probability of a like")
right.plot(z, loss_as_written(z, 1), label="liked, y = 1")
right.plot(z, loss_as_written(z, 0), "--", label="not liked, y = 0")
right.plot([2, 2], [loss_as_written(2.0, 1), loss_as_written(2.0, 0)], "o", color="black")
right.set(xlabel="logit z", ylabel="loss L", title="The price of that prediction")
right.legend(loc="upper center")
plt.show()

# %% [markdown]
# The black dots are our example. A confident right answer costs almost nothing. A confident wrong
# one costs about as much as the size of its logit, with no upper limit.
#
# Why not keep the squared error, $(f - y)^2$? The sigmoid is almost flat at both ends. So when the
# model is confidently wrong, a nudge to $z$ hardly changes $f$, the derivative is almost 0, and
# training stalls just where it has most to learn. The cross-entropy keeps its slope there.
#
# ### A form that is safe to compute
#
# A computer keeps only so many digits. At $z = 20$ it rounds $f$ to exactly 1, and the formula then
# asks for $\log 0$, which is minus infinity. One such value ruins the whole cost.
#
# A little algebra avoids this. We can write $f = e^z / (1 + e^z)$ and $1 - f = 1 / (1 + e^z)$.
# Putting those into $L$ and collecting the terms gives
#
# $$
# L = \log(1 + e^z) - yz
# $$
#
# For our example with $y = 1$, that is $\log 8.389 - 2 = 0.127$, as before. TensorFlow works out
# $\log(1 + e^z)$ safely for any $z$, under the name **softplus**.

# %%
z, y = tf.constant([2.0, 20.0, 200.0]), 0  # Three predictions, each more confidently wrong.
pd.DataFrame({"z": z, "as written": loss_as_written(z, y), "safe": tf.math.softplus(z) - y * z})

# %% [markdown]
# The two agree at $z = 2$. For the larger logits the first gives `inf`, which stands for infinity,
# and the second gives the right answer.
#
# ## The cost
#
# The cost adds up the loss over every cell that has a label. We keep the penalty from the last
# chapter, whose strength is $\lambda$:
#
# $$
# J(w, b, x) = \sum_{(i,j):r(i,j)=1} L\left(f^{(i,j)}, y^{(i,j)}\right)
# + \frac{\lambda}{2} \sum_{j,k} \left(w_k^{(j)}\right)^2
# + \frac{\lambda}{2} \sum_{i,k} \left(x_k^{(i)}\right)^2
# $$
#
# Here $f^{(i,j)}$ is the predicted probability for film $i$ and user $j$, and $k$ counts the
# features.
#
# > **In the notes** this cost has no penalty. We will see below why it needs one.
#
# Suppose that our user with $w = (2, -2)$ liked both the romance and the action film. The losses
# are 0.127 and 2.127, which add up to 2.254. The squares of the weights add up to 8, and those of
# the features to 2, so with $\lambda = 1$ the cost is $2.254 + (8 + 2)/2 = 7.254$.

# %%
show_source(binary_cofi_cost)

# %% [markdown]
# The first line makes the whole table of logits, with a row for each film and a column for each
# user. The next applies the safe form to every cell, and multiplying by `R` drops the gaps.

# %%
example = {"X": [[1, 0], [0, 1]], "W": [[2, -2]], "b": [[0]], "Y": [[1], [1]], "R": [[1], [1]]}
print(f"J = {binary_cofi_cost(**example, lambda_=1):.3f}")

# %% [markdown]
# The training loop is the one from the last chapter, with this cost in place of the old one. We do
# not take off the films' means, because the labels must stay 0 or 1. Let us fill in the small
# table.


# %%
def random_start(num_movies, num_users, n):
    rng = np.random.default_rng(0)
    shapes = (num_movies, n), (num_users, n), (1, num_users)  # Those of X, W and b.
    return [tf.Variable(0.1 * rng.standard_normal(shape)) for shape in shapes]


def logits(X, W, b):
    return (tf.matmul(X, W, transpose_b=True) + b).numpy()


def learn(Y, R, n, lambda_, iterations=100):
    """A generator, like descend. It yields the table of logits after each step."""
    X, W, b = random_start(*R.shape, n)
    optimizer = keras.optimizers.Adam(learning_rate=1e-1)
    for _ in range(iterations):
        with tf.GradientTape() as tape:
            cost_value = binary_cofi_cost(X, W, b, Y, R, lambda_)
        grads = tape.gradient(cost_value, [X, W, b])
        optimizer.apply_gradients(zip(grads, [X, W, b], strict=True))
        yield logits(X, W, b)


*_, z = learn(Y_toy, R_toy, n=2, lambda_=0.2)  # Run every step, and keep the last table.
pd.DataFrame(tf.sigmoid(z).numpy(), index=toy_films, columns=list("ABCD")).round(2)

# %% [markdown]
# The known 1s have high probabilities, and the known 0s have low ones. The gaps follow the pattern:
# user B will probably like *Pretty Woman*, and user A will probably not like *Mad Max*.
#
# ### Why the penalty is needed
#
# For real labels, we take the MovieLens ratings from GroupLens, and count 4 stars or more as a
# like. A lower rating is a 0, and a film that the user has not rated is a gap. As in the last
# chapter, we put a test set aside, and begin with the most rated films. We hide a fifth of their
# labels as a validation set, and watch the loss on those as we train. We train twice, first with no
# penalty and then with $\lambda = 5$.

# %%
films = load_films()
ratings = load_ratings().assign(liked=lambda rows: (rows["rating"] >= 4).astype(int))
train, test = ratings[ratings.index % 5 != 0], ratings[ratings.index % 5 == 0]
pair = ["user", "item"]
print(f"{train['liked'].mean():.0%} of the training ratings are likes")

popular = train[train["item"].isin(train["item"].value_counts().index[:200])]
Y, R, _, _ = rating_matrix(popular[pair], popular["liked"])
hidden = np.random.default_rng(0).random(R.shape) < 0.2
fitting, validation = (R == 1) & ~hidden, (R == 1) & hidden  # Two tables of True and False.


def mean_loss(z, cells):
    """The mean cross-entropy of the cells that are marked True."""
    return float(tf.reduce_mean(tf.math.softplus(z[cells]) - Y[cells] * z[cells]))


progress = {}
for lambda_ in 0, 5:
    progress[f"λ = {lambda_}"] = pd.DataFrame(  # A row for each step.
        {
            "mean size of a logit": np.abs(z[fitting]).mean(),
            "training loss": mean_loss(z, fitting),
            "validation loss": mean_loss(z, validation),
        }
        for z in learn(Y, fitting, n=10, lambda_=lambda_)
    )
pd.DataFrame({name: each.iloc[-1] for name, each in progress.items()}).round(2)  # The last step.

# %%
# Picture: With no penalty, the logits and the validation loss keep growing. With one, they settle.
fig, panels = plt.subplots(1, 3, figsize=(10, 3.1))
for ax, measure in zip(panels, progress["λ = 0"], strict=True):
    for (name, each), line in zip(progress.items(), ("--", "-"), strict=True):
        ax.plot(each[measure], line, label=name)
    ax.set(xlabel="step", title=measure.capitalize(), ylim=0)
panels[0].legend()
plt.show()

# %% [markdown]
# The loss never quite reaches 0, so a label that is already predicted rightly can always be made a
# little cheaper by a larger logit. With no penalty, the logits therefore never stop growing. The
# model becomes certain of everything, and it pays heavily for each hidden label that it gets wrong.
# Always saying "one half" would have a loss of $\log 2 = 0.69$, and this model does far worse than
# that. With the penalty, the logits settle, and the model does better than that guess.
#
# ## Can the probabilities be believed?
#
# `CollaborativeFilter` switches to this cost by itself when every label is 0 or 1, and it chooses
# $\lambda$ on a validation set. We train it on all the films. Then we take a probability above one
# half as a yes, and count how often it is right on the test set.

# %%
model = CollaborativeFilter(random_state=0).fit(train[pair], train["liked"])
results = pd.DataFrame({"predicted": model.predict(test[pair]), "liked": test["liked"]})

right = (results["predicted"] > 0.5) == results["liked"]
print(f"always saying yes is right {results['liked'].mean():.0%} of the time")
print(f"the model is right {right.mean():.0%} of the time")

# %% [markdown]
# That count ignores how sure the model was. A weather forecaster who says "70% chance of rain"
# should see rain on about 70% of those days. A model that passes this check is **calibrated**. To
# check ours, we sort the test set by the predicted probability, and cut it into ten equal groups.
# In each group, we compare the mean prediction with the share that really was liked.

# %%
group = pd.qcut(results["predicted"], 10, labels=False).rename("group")
calibration = results.groupby(group).mean()
calibration.T.round(2)

# %%
# Picture: The share that was liked against the predicted probability. The dots follow the diagonal.
plt.figure(figsize=(4.6, 4))
plt.plot([0, 1], [0, 1], "--", color=GREY, label="perfectly calibrated")
plt.plot(calibration["predicted"], calibration["liked"], "o-", label="the model")
plt.xlabel("predicted probability of a like")
plt.ylabel("share that was liked")
plt.title("The test set, in ten equal groups")
plt.legend()
plt.show()

# %% [markdown]
# The dots lie close to the diagonal, so these probabilities can be taken at face value. An
# overconfident model would give a flatter line, because its near-certainties would often be wrong.
#
# ## Beyond the lecture: when there are only likes
#
# A shop knows what each person bought. It usually does not know what they looked at and turned
# down, so its table has 1s and gaps, and no 0s. Data of this kind is called **implicit feedback**.
# If we train on it as it stands, the model can fit it perfectly by saying that everybody likes
# everything.
#
# The 0s have to come from somewhere. Most films that a person has not liked are films that they
# never will. So we add a background, in which every cell of the table counts once as a 0. A liked
# cell also counts once as a 1, so it has to stand out from that background. We try both ways, and
# then look at the likes in the validation set, which neither has seen. A useful model should give
# those a higher $f$ than it gives to the films that a user never rated.

# %%
seen_likes = fitting & (Y == 1)  # All that the shop would know.
zeros, ones = np.zeros(R.shape), np.ones(R.shape)


def learn_from_likes(background):
    X, W, b = random_start(*R.shape, n=10)

    def cost():
        as_ones = binary_cofi_cost(X, W, b, Y=ones, R=seen_likes, lambda_=5)
        as_zeros = binary_cofi_cost(X, W, b, Y=zeros, R=ones, lambda_=0)  # Every cell.
        return as_ones + as_zeros if background else as_ones

    list(descend(cost, [X, W, b], keras.optimizers.Adam(learning_rate=1e-1), 100))
    f = tf.sigmoid(logits(X, W, b)).numpy()
    return {
        "mean f of the hidden likes": f[validation & (Y == 1)].mean(),
        "mean f of the unrated films": f[R == 0].mean(),
    }


ways = {"likes alone": learn_from_likes(False), "with a background": learn_from_likes(True)}
pd.DataFrame(ways).round(2)

# %% [markdown]
# From the likes alone, the model says yes to nearly everything, which is of no use. With the
# background, the hidden likes score more than twice as high as the films that people passed by.
# These scores put the films in order, but they are not the chance of a like, because the background
# is our own assumption and not something that we observed.
#
# `CollaborativeFilter` adds this background when you give it no labels. To test it, we make a list
# of ten new films for each user, and count how many of their likes in the test set it holds. The
# baseline gives everyone the most liked films that they have not already liked.

# %%
likes = train[train["liked"] == 1]
from_likes = CollaborativeFilter(random_state=0).fit(likes[pair])

known = likes.groupby("user")["item"].agg(set)  # For each user, a set of films.
wanted = test[test["liked"] == 1].groupby("user")["item"].agg(set)
favourites = likes["item"].value_counts().index.tolist()

hits = []  # For each user, how many of their test likes are in each of the two lists.
for user in wanted.index.intersection(known.index):
    for_anyone = [item for item in favourites[:500] if item not in known[user]][:10]
    personal = from_likes.recommend(user, 10)["item"]
    hits.append([len(wanted[user].intersection(top_ten)) for top_ten in (for_anyone, personal)])

hits = pd.DataFrame(hits, columns=["the most liked films", "the model of likes"])
hits.mean().round(2).to_frame("test likes in a top ten")

# %% [markdown]
# The personal lists find nearly twice as many. The learned features now say which films share an
# audience. These are the nearest to *Shrek*, and most are other big hits from about the same years.

# %%
[shrek] = by_title({"Shrek": 1})  # This looks up the film's id.
nearest = from_likes.similar_items(shrek, 5).join(films[["title", "year"]], on="item")
nearest.set_index("title")[["year", "distance"]].round(2)

# %% [markdown]
# ## On your own data
#
# If you know what was shown and ignored, pass those rows with a label of 0, as we did for `model`.
# If you have only the likes or purchases, pass the two columns of ids alone.
# [Retrieval and ranking](08_retrieval_ranking.ipynb) takes the same input, and is built to make
# such lists.

# %%
table = likes.head(3000)  # Yours: pd.read_csv("purchases.csv")
yours = CollaborativeFilter(random_state=0).fit(table[["user", "item"]])
yours.recommend(15, n=3).round(2)  # The three best new items for the user whose id is 15.

# %% [markdown]
# ## Summary
#
# - With binary labels, a 0 means "shown and not liked", and a gap means "never shown".
# - The sigmoid turns the old prediction, now called a logit, into a probability.
# - The cross-entropy is minus the logarithm of the probability that we gave to what happened. We
#   work it out from the logit, so that rounding cannot make it infinite.
# - The training loop does not change. The cost needs a penalty, or the logits grow for ever.
# - A model is calibrated if the things that it gives a 70% chance happen about 70% of the time.
# - With likes alone we must supply the 0s ourselves, and the scores then give only an order.
#
# ## Check yourself
#
# **1.** A user has $w = (1, 3)$ and $b = -2$, and a film has $x = (0.5, 0.5)$. What is the
# probability of a like, and what is the loss for each label?
#
# <details><summary>Answer</summary>
#
# The logit is $0.5 + 1.5 - 2 = 0$, so the probability is one half. The loss is
# $-\log 0.5 = 0.69$ whichever label is right.
#
# </details>
#
# **2.** Two models both predict a like that does not happen. One gave it a probability of 0.6, and
# the other 0.99. Do they pay the same?
#
# <details><summary>Answer</summary>
#
# No. The first pays $-\log 0.4 = 0.92$, and the second $-\log 0.01 = 4.6$. A count of wrong answers
# would treat them alike, but the cross-entropy punishes false confidence.
#
# </details>
#
# **3.** The derivative of the loss with respect to the logit turns out to be $f - y$. What does
# that say about a confident mistake, and about a confident right answer?
#
# <details><summary>Answer</summary>
#
# For a confident mistake, $f - y$ is nearly 1 or -1, so that label pushes hard on the parameters.
# For a confident right answer it is nearly 0, but never exactly. That small push is why the logits
# keep growing when there is no penalty.
#
# </details>
#
# **4.** A site shows you ten videos, and you click on one. It has a million others. Which cells of
# your column get a 1, a 0 and a gap?
#
# <details><summary>Answer</summary>
#
# The one that you clicked on gets a 1, and the other nine get a 0. The million that you were not
# shown are gaps.
#
# </details>
#
# **5.** With the background, a liked cell counts once as a 1 and once as a 0. Which value of $f$ is
# best for that cell?
#
# <details><summary>Answer</summary>
#
# Its loss is $-\log f - \log(1 - f)$, which is lowest at one half. So even a sure like aims for a
# score of only 0.5, which is one reason not to read these scores as probabilities.
#
# </details>
#
# ## Further reading
#
# - James, Witten, Hastie and Tibshirani, *An Introduction to Statistical Learning* (second edition,
#   2021), chapter 4. It explains logistic regression, which is this model with known features.
# - Hu, Koren and Volinsky, "Collaborative Filtering for Implicit Feedback Datasets" (2008). This is
#   the classic paper on treating every gap as a weak 0.
# - Niculescu-Mizil and Caruana, "Predicting Good Probabilities with Supervised Learning" (2005). It
#   draws calibration plots for many kinds of model.
#
# ## Next
#
# Write the cost yourself in the [exercises](exercises/ex06_binary_labels.ipynb). Then go on to
# [content-based filtering](07_content_based.ipynb), which can recommend a film that nobody has
# rated yet.
