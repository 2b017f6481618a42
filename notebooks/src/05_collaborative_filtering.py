# %% [markdown]
# # Collaborative filtering
#
# A film site has thousands of films, and each of its users has rated only a few. How many stars
# would a user give to a film that they have not seen? If we can predict that, we can recommend the
# films with the highest predictions. We will do it from the ratings alone, with no facts about the
# people or the films.
#
# **Before you start.** You need the training loop from [GradientTape](04_gradient_tape.ipynb), and
# NumPy's two-dimensional arrays. The [glossary](glossary.ipynb) explains the terms.
#
# **By the end** you can
#
# - learn a user's taste from the films' features, and a film's features from the users' tastes;
# - write the one cost that learns both at once, and train it with the notes' Adam loop;
# - say what mean normalisation is for, and choose the strength of the penalty;
# - find films that are alike, and get a list of films for yourself.

# %%
from textwrap import fill

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from tfml.autodiff import descend
from tfml.backend import keras, tf
from tfml.datasets import by_title, load_films, load_ratings
from tfml.exercises import show_source
from tfml.plots import COLORS, GREY, use_style
from tfml.plots.diagrams import board, draw_arrow, draw_box
from tfml.recommend import (
    CollaborativeFilter,
    choice_axes,
    choice_features,
    cofi_adam_loop,
    cofi_cost_func,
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

# %% [markdown]
# ## The notation
#
# We start with a made-up example that is small enough to work by hand. Four users, A to D, have
# rated some of five films. We put the ratings in a table $Y$, with a row for each film and a column
# for each user. A second table, $R$, marks which ratings exist.

# %%
toy_films = ["Notting Hill", "Pretty Woman", "Titanic", "Die Hard", "Mad Max"]
gap = np.nan  # "Not a number" stands for a missing rating.
Y_toy = np.array(
    [
        [5, 4, 1, gap],
        [5, gap, 1, 2],
        [gap, 3, 3, 3],
        [1, 2, 5, gap],
        [1, gap, gap, 4],
    ]
)
R_toy = np.where(np.isnan(Y_toy), 0, 1)

# %%
# Picture: The table Y of five films by four users, with six gaps, and the table R that marks them.
fig, panels = plt.subplots(1, 2, figsize=(8, 3.1), sharey=True, gridspec_kw={"wspace": 0.12})
for ax, cells, title in zip(panels, (Y_toy, R_toy), ("Y: the stars", "R: 1 if rated"), strict=True):
    ax.pcolormesh(np.where(R_toy, 0.2, 0), cmap="Blues", vmin=0, vmax=1, edgecolors="white", lw=3)
    for (i, j), value in np.ndenumerate(cells):
        text, color = ("?", COLORS[3]) if np.isnan(value) else (f"{value:.0f}", "black")
        ax.text(j + 0.5, i + 0.5, text, ha="center", va="center", size=13, color=color)
    ax.set_xticks(np.arange(4) + 0.5, [f"user {name}\nj = {j}" for j, name in enumerate("ABCD")])
    ax.set_yticks(np.arange(5) + 0.5, [f"{name}, i = {i}" for i, name in enumerate(toy_films)])
    ax.set(title=title, ylim=(5, 0), frame_on=False)
    ax.tick_params(length=0)
plt.show()

# %% [markdown]
# Our task is to fill in the question marks. You can probably guess some of them. User D agrees with
# user C in disliking *Pretty Woman*, and C loved *Die Hard*, so D will probably like it too. Using
# other people's ratings in this way is called **collaborative filtering**. A gap does not mean
# 0 stars, which is why we need $R$.
#
# These are the notes' symbols. A raised number in brackets says which film or user we mean, and is
# not a power. The notes count from 1, and Python counts from 0.
#
# | Symbol | Meaning |
# | --- | --- |
# | $i$, $j$ | the number of a film (the notes say *movie*), and of a user |
# | $n_m$, $n_u$ | how many films there are, and how many users: here 5 and 4 |
# | $r(i,j)$ | 1 if user $j$ has rated film $i$, and otherwise 0 |
# | $y^{(i,j)}$ | that rating |
# | $m^{(j)}$ | how many films user $j$ has rated |
# | $x^{(i)}$ | a list of $n$ numbers that describe film $i$ |
# | $w^{(j)}$, $b^{(j)}$ | a list of $n$ numbers, and one more, that describe user $j$'s taste |
#
# Our real data is MovieLens, from the GroupLens research group. It comes as a list with one rating
# in each row. We put every fifth rating aside as a **test set**, which no model may learn from, so
# that we can judge the models fairly later. The rest is the **training set**. To keep the tables
# small, we begin with the 300 most rated films, and the users who have rated any of them.
# `rating_matrix` turns that list into $Y$ and $R$, and gives the ids of their rows and columns.

# %%
ratings, films = load_ratings(), load_films()
train, test = ratings[ratings.index % 5 != 0], ratings[ratings.index % 5 == 0]
pair = ["user", "item"]  # The two columns of ids. "Item" is the general word for a film.
print(f"{len(train):,} ratings to learn from, and {len(test):,} for the test")
print(f"{ratings['user'].nunique()} users and {len(films):,} films")

popular = train[train["item"].isin(train["item"].value_counts().index[:300])]
Y, R, items, users = rating_matrix(popular[pair], popular["rating"])
titles = films.loc[items, "title"].to_numpy()
print(f"Y has the shape {Y.shape}, and {R.mean():.0%} of it is filled in")

# %%
# Picture: A corner of the real table Y. Most of its cells are empty.
plt.figure(figsize=(8, 3.4))
plt.imshow(np.where(R, Y, np.nan)[:50, :120], interpolation="none")
plt.colorbar(label="stars", shrink=0.7)
plt.xlabel("user j")
plt.ylabel("film i")
plt.title("A corner of the real Y. White cells have no rating")
plt.show()

# %% [markdown]
# Even for the most popular films, the table is mostly gaps. The upright stripes are the few users
# who have rated a great many.
#
# ## If the features are known
#
# A **feature** is a number that describes something. Suppose that each film comes with $n = 2$
# features: how much romance it has, and how much action. A list of numbers like this is called a
# **vector**. *Notting Hill* has the vector $x = (1, 0)$, *Die Hard* has $(0, 1)$, and *Titanic* has
# $(0.5, 0.5)$.
#
# Each user has a **weight** for each feature, which is the number of stars that it adds for them.
# They also have a bias $b$, the stars that they start from. We predict
#
# $$
# w^{(j)} \cdot x^{(i)} + b^{(j)}
# $$
#
# The dot is the **dot product**: multiply the two vectors entry by entry, and add up the results.
# User A loves romance and gets nothing from action, so try $w = (4, 0)$ and $b = 1$. For *Notting
# Hill* that gives $4 \times 1 + 0 \times 0 + 1 = 5$, which is just what A said. For *Titanic*,
# which A has not seen, it gives $4 \times 0.5 + 0 \times 0.5 + 1 = 3$.

# %%
X_toy = np.array([[1, 0], [1, 0], [0.5, 0.5], [0, 1], [0, 1]])  # A row for each film.
X_toy @ [4, 0] + 1  # @ takes the dot product of each row with w.

# %% [markdown]
# We guessed those weights. To learn them, we need a cost that is low when they fit:
#
# $$
# J(w^{(j)}, b^{(j)}) = \frac{1}{2} \sum_{i:r(i,j)=1}
# \left(w^{(j)} \cdot x^{(i)} + b^{(j)} - y^{(i,j)}\right)^2
# + \frac{\lambda}{2} \sum_{k=1}^n \left(w_k^{(j)}\right)^2
# $$
#
# The first sum adds up the squared errors. The writing under it means "over the films $i$ that user
# $j$ has rated", so the gaps play no part. The second sum adds up the squares of the weights, where
# $w_k$ is the weight of feature $k$. It is a **penalty** on large weights, also called
# **regularisation**, and it stops us from drawing strong conclusions from a few ratings. We choose
# its strength $\lambda$ (lambda). We could divide the whole cost by the number of ratings $m^{(j)}$
# to make it a mean, but the same $w$ and $b$ would still be best, so we leave that out.
#
# Take user A and $\lambda = 1$. With $w = (4, 0)$ and $b = 1$ there are no errors, and the penalty
# is $4^2 / 2 = 8$. With $w = (3, 0)$, both romances are predicted one star too low, so
# $J = (1 + 1)/2 + 3^2/2 = 5.5$. The cost prefers the more cautious weights.

# %%
show_source(user_cost)

# %% [markdown]
# `matvec(X, w)` is TensorFlow's `X @ w`, so `errors` holds an error for every film. Multiplying by
# `r` turns those of the unrated films into 0, and `reduce_sum` adds up the rest. The name `lambda_`
# has an underscore because Python keeps the word `lambda` for itself.
#
# There is one trap if you write this yourself: 0 times `np.nan` is still `np.nan`. So tfml puts a 0
# in each gap before it runs the formula. Any number would do, since `r` cancels it.

# %%
for guess in [4, 0], [3, 0]:
    J = user_cost(guess, 1, X_toy, Y_toy[:, 0], R_toy[:, 0], lambda_=1)  # Column 0 is user A.
    print(f"w = {guess}: J = {J:.1f}")

# %% [markdown]
# Now for a real person. We describe each film by four genres, each 0 or 1, and let Adam minimise
# the cost of the user with the most ratings. This is ordinary **linear regression**, the fitting of
# a weighted sum by least squared error, so it also has an exact solution. `fold_in_user` works that
# out, and we use it as a check.

# %%
genres = ["Romance", "Action", "Children", "Crime"]
X_genres = films.loc[items, "genres"].str.get_dummies()[genres].to_numpy(float)  # (300, 4)
busiest = R.sum(axis=0).argmax()
y, r = Y[:, busiest], R[:, busiest]

w, b = tf.Variable(np.zeros(4)), tf.Variable(np.zeros(()))
adam = keras.optimizers.Adam(learning_rate=0.1)
list(descend(lambda: user_cost(w, b, X_genres, y, r, lambda_=1), [w, b], adam, 300))

# Ymean is an amount to take off each rating first. For now we take off nothing.
exact_w, exact_b = fold_in_user(X_genres, y, r, Ymean=np.zeros(len(y)), lambda_=1)
found = {"by the tape": [*w.numpy(), float(b)], "solved exactly": [*exact_w, exact_b]}
pd.DataFrame(found, index=[*genres, "b"]).T.round(2)

# %% [markdown]
# This user starts from about 3.1 stars, adds a third of a star for a crime film, and takes off half
# a star for a children's film.
#
# Here is the exact method. At the lowest point of the cost, every derivative is 0. That gives one
# linear equation for each weight and one for $b$, and `np.linalg.solve` solves them together. You
# do not need to follow the algebra to go on.

# %%
show_source(fold_in_user)

# %% [markdown]
# The cost for all the users is just the sum of their costs,
# $\sum_{j=1}^{n_u} J(w^{(j)}, b^{(j)})$. No two users share a parameter, so this is the same as
# fitting each in turn.
#
# ## If the users are known
#
# Usually nobody has measured how much romance a film has. So let us turn the question round.
# Suppose that we know the users' tastes, and not the features of *Notting Hill*.
#
# - User A has $w = (4, 0)$ and $b = 1$, and gave it 5 stars. So $4 x_1 + 1 = 5$, and $x_1 = 1$.
# - User C has $w = (0, 4)$ and $b = 1$, and gave it 1 star. So $4 x_2 + 1 = 1$, and $x_2 = 0$.
#
# We have found that it is a romance, without watching it, from who liked it. Real ratings never
# agree so neatly, so again we minimise a cost:
#
# $$
# J(x^{(i)}) = \frac{1}{2} \sum_{j:r(i,j)=1}
# \left(w^{(j)} \cdot x^{(i)} + b^{(j)} - y^{(i,j)}\right)^2
# + \frac{\lambda}{2} \sum_{k=1}^n \left(x_k^{(i)}\right)^2
# $$
#
# The errors are the same as before. But the sum now runs over the users who rated film $i$, along a
# row of $Y$, and the unknown is $x^{(i)}$.
#
# Does this work on real ratings? We reveal the genres of half of the films, and learn each user's
# taste from those. Then we use the tastes to guess which of the *other* films are for children.

# %%
revealed = np.arange(len(items)) % 2 == 0  # Every second film.
means = (Y * R).sum(axis=1) / R.sum(axis=1)  # We ask who likes a film more than its mean rating.

# Step 1: each user's w and b, from their column of Y, using only the revealed films.
tastes = [
    fold_in_user(X_genres, Y[:, j], R[:, j] * revealed, means, lambda_=3) for j in range(len(users))
]
W_known = np.array([w for w, b in tastes])
b_known = np.array([b for w, b in tastes])

# Step 2: each film's x, from its row of Y. It is the same regression, with the roles exchanged.
# The users' biases come off the ratings first, and [0] keeps x and drops the film's own bias.
learned = np.array(
    [fold_in_user(W_known, Y[i], R[i], b_known, lambda_=3)[0] for i in range(len(items))]
)

k = genres.index("Children")
guesses = pd.DataFrame({"learned": learned[:, k], "true": X_genres[:, k]}, index=titles)[~revealed]
print(f"{guesses['true'].mean():.0%} of the other films are for children. Our highest guesses:")
guesses.nlargest(6, "learned").round(2)

# %% [markdown]
# The column `learned` is our estimate of the feature, and `true` is 1 for a children's film. Fewer
# than one in ten of these films is for children, and yet all six of our highest guesses are. The
# ratings really do reveal the features.
#
# ## Learning both together
#
# We can learn tastes from features, and features from tastes. But at the start we have neither.

# %%
# Picture: Features give tastes, and tastes give features, and both are fitted to the same ratings.
ax = board(8.5, 2.7)
features = draw_box(ax, 1.4, 1.35, "the films' features\n$x^{(i)}$")
weights = draw_box(ax, 7.1, 1.35, "the users' tastes\n$w^{(j)}, b^{(j)}$", COLORS[1])
draw_box(ax, 4.25, 1.35, "one set of errors\n$w^{(j)} \\cdot x^{(i)} + b^{(j)} - y^{(i,j)}$", GREY)
draw_arrow(ax, features, weights, "fit each user's column of Y", bend=-0.35)
draw_arrow(ax, weights, features, "fit each film's row of Y", bend=-0.35)
plt.show()

# %% [markdown]
# The way out is that both costs add up the same squared errors, one column by column and the other
# row by row. So we write those errors once, add both penalties, and treat $w$, $b$ and $x$ all as
# unknowns:
#
# $$
# J(w, b, x) = \frac{1}{2} \sum_{(i,j):r(i,j)=1}
# \left(w^{(j)} \cdot x^{(i)} + b^{(j)} - y^{(i,j)}\right)^2
# + \frac{\lambda}{2} \sum_{j=1}^{n_u} \sum_{k=1}^n \left(w_k^{(j)}\right)^2
# + \frac{\lambda}{2} \sum_{i=1}^{n_m} \sum_{k=1}^n \left(x_k^{(i)}\right)^2
# $$
#
# The first sum now runs over every rating that exists. The two double sums only mean "square every
# weight and every feature, and add them up".
#
# In the small example, give the users the weights $(3, 0)$, $(3, 1)$, $(0, 4)$ and $(1, 3)$, and
# let every $b$ be 1. The only errors are A's two from before, which cost 1. The squares of the
# weights add up to $9 + 10 + 16 + 10 = 45$, and those of the features to 4.5. So with
# $\lambda = 1$, $J = 1 + (45 + 4.5)/2 = 25.75$.
#
# In code, the vectors are the rows of two tables, or **matrices**: `X` has a row for each film, and
# `W` has one for each user. Here is the cost twice, first as a loop and then as the notes use it.

# %%
show_source(cofi_cost_func, cofiCostFuncV)

# %% [markdown]
# The loop follows the formula one rating at a time. The second form is **vectorised**, which means
# that it works on whole tables at once, and is far quicker.
#
# - `tf.matmul(X, W, transpose_b=True)` takes the dot product of every row of `X` with every row of
#   `W`. The result has a row for each film and a column for each user, just as $Y$ has.
# - `b` is a single row. Adding it to a table adds it to every row, which is called
#   **broadcasting**.
# - Multiplying by `R` keeps only the errors where there is a rating.
#
# The ratings are called `Ynorm` for a reason that the next section gives.

# %%
W_toy, b_toy = [[3, 0], [3, 1], [0, 4], [1, 3]], [[1, 1, 1, 1]]
print(f"as a loop:  {cofi_cost_func(X_toy, W_toy, b_toy, Y_toy, R_toy, lambda_=1):.2f}")
print(f"vectorised: {cofiCostFuncV(X_toy, W_toy, b_toy, Y_toy, R_toy, 4, 5, lambda_=1):.2f}")

# %% [markdown]
# To minimise the cost, we start from small random numbers, and move every one of them against its
# own derivative. (The curly $\partial$ marks a derivative for one unknown among several.)
#
# $$
# w_k^{(j)} \leftarrow w_k^{(j)} - \alpha \frac{\partial J}{\partial w_k^{(j)}} \qquad
# b^{(j)} \leftarrow b^{(j)} - \alpha \frac{\partial J}{\partial b^{(j)}} \qquad
# x_k^{(i)} \leftarrow x_k^{(i)} - \alpha \frac{\partial J}{\partial x_k^{(i)}}
# $$
#
# The tape finds all these derivatives. This is the notes' loop, with Adam to set the steps. We give
# it the small table of ratings and nothing else: it is told nothing of romance or action.
#
# > **In the notes** the loop has `lambda` for `lambda_` and `cost_vale` for `cost_value`, and it
# > writes both `x` and `X`, and both `B` and `b`, for the same things.


# %%
def random_start(num_movies, num_users, n):
    rng = np.random.default_rng(0)
    shapes = (num_movies, n), (num_users, n), (1, num_users)  # Those of X, W and b.
    return [tf.Variable(0.1 * rng.standard_normal(shape)) for shape in shapes]


def learn(Ynorm, R, n, lambda_, optimizer, iterations=200):
    num_movies, num_users = R.shape
    X, W, b = random_start(num_movies, num_users, n)
    costs = []
    for _ in range(iterations):
        with tf.GradientTape() as tape:
            cost_value = cofiCostFuncV(X, W, b, Ynorm, R, num_users, num_movies, lambda_)
        grads = tape.gradient(cost_value, [X, W, b])  # The features are learned too.
        optimizer.apply_gradients(zip(grads, [X, W, b], strict=True))
        costs.append(float(cost_value))
    return X.numpy(), W.numpy(), b.numpy(), costs


X, W, b, _ = learn(Y_toy, R_toy, n=2, lambda_=0.4, optimizer=keras.optimizers.Adam(1e-1))
pd.DataFrame(X @ W.T + b, index=toy_films, columns=list("ABCD")).round(1)  # Every prediction.

# %% [markdown]
# Compare this with the first picture. The known ratings are matched closely, and every gap now
# holds a sensible number. User D gets about 4 stars for *Die Hard*, as we guessed, and user A gets
# about 3 for *Titanic*.
#
# ## Mean normalisation
#
# Suppose that a fifth user joins, and has rated nothing. They appear in no error, so only the
# penalty acts on them, and it drives their $w$ to 0. Their $b$ stays where it began, near 0. We
# would predict 0 stars for every film, when a far better guess is what other people thought of it.
#
# **Mean normalisation** builds that guess in. Let $\mu_i$ (mu) be the mean of the ratings that film
# $i$ has. We subtract it from each of them, train on what is left, and add it back to predict:
#
# $$
# \hat y^{(i,j)} = w^{(j)} \cdot x^{(i)} + b^{(j)} + \mu_i
# $$
#
# The hat on $\hat y$ marks a prediction. *Mad Max* has the ratings 1 and 4, so its mean is 2.5, and
# they become -1.5 and 1.5. The model now learns how far a user is from the crowd. For the newcomer
# it predicts $0 + 0 + 2.5$ stars.
#
# > **In the notes** this section has a heading and no text.

# %%
show_source(normalize_ratings, predict_ratings)

# %% [markdown]
# `axis=1` adds along each row. `keepdims=True` leaves the result as a column, so that broadcasting
# takes each film's mean off that film's row. We divide by the number of ratings, and not by the
# number of users, because the gaps must not count.

# %%
Ynorm_toy, Ymean_toy = normalize_ratings(Y_toy, R_toy)
table = pd.DataFrame(np.where(R_toy, Ynorm_toy, gap), index=toy_films, columns=list("ABCD"))
table["mean"] = Ymean_toy
table["for a newcomer"] = predict_ratings(X_toy, W=[[0, 0]], b=[[0]], Ymean=Ymean_toy)
table.round(2)

# %% [markdown]
# ## Training on real ratings
#
# We now have the whole recipe: normalise the ratings, and then run the loop. Here it is on the 300
# films, with $n = 10$ features. For comparison we also run plain gradient descent.

# %%
Ynorm, Ymean = normalize_ratings(Y, R)
# learn gives four results. The *_ takes the first three, which we do not need here.
*_, adam_costs = learn(Ynorm, R, n=10, lambda_=10, optimizer=keras.optimizers.Adam(1e-1))
*_, plain_costs = learn(Ynorm, R, n=10, lambda_=10, optimizer=keras.optimizers.SGD(0.003))

# %%
# Picture: The cost at each step. Adam gets to the bottom sooner than plain descent.
plt.plot(plain_costs, "--", label="plain descent")
plt.plot(adam_costs, label="Adam")
plt.xlabel("step")
plt.ylabel("cost J")
plt.title("Learning X, W and b together")
plt.legend()
plt.show()

# %% [markdown]
# Both head for about the same cost, and Adam gets there far sooner. A busy user's derivative
# is a sum of hundreds of terms, and a quiet user's is a sum of a few. Plain descent must use one
# learning rate that is safe for the busiest, so the others learn slowly.
#
# The library has the same loop as `cofi_adam_loop`. Like `descend`, it takes one step for each cost
# that you ask for, so we put the call in `list(...)`.

# %%
show_source(cofi_adam_loop)

# %% [markdown]
# ### Choosing the penalty
#
# A low cost shows only that the model fits the ratings that it has seen. A model with many
# parameters can learn those by heart, accidents and all, and then predict new ones badly. This is
# called **overfitting**, and the penalty is our defence against it.
#
# To choose $\lambda$, we hide a fifth of the training ratings as a **validation set**, and see
# which value predicts them best. We do not use the test set for this, because a score that guided
# our choices would no longer be a fair test. The score is the **root mean squared error** (RMSE):
# square the errors, take their mean, and take its square root. Errors of 1 and -1 give an RMSE of
# 1, so you can read it as a typical error in stars.

# %%
hidden = np.random.default_rng(0).random(R.shape) < 0.2
R_fit, R_validation = R * ~hidden, R * hidden  # Each rating is marked in just one of these.
Ynorm_fit, Ymean_fit = normalize_ratings(Y, R_fit)  # The means must not see the hidden ratings.


def error(predictions, marks):
    return rmse(Y[marks == 1], predictions[marks == 1])


results = {}
for lambda_ in 0.3, 1, 3, 10, 30, 100:
    X, W, b = random_start(*R.shape, n=10)
    list(cofi_adam_loop(X, W, b, Ynorm_fit, R_fit, lambda_, iterations=100))
    predictions = predict_ratings(X, W, b, Ymean_fit)
    results[lambda_] = error(predictions, R_fit), error(predictions, R_validation)

sweep = pd.DataFrame(results, index=["training RMSE", "validation RMSE"]).T.rename_axis("λ")
best_lambda = sweep["validation RMSE"].idxmin()
sweep.round(3)

# %%
# Picture: As λ grows, the training error rises, while the validation error falls and then rises.
plt.semilogx(sweep["training RMSE"], "s--", label="ratings that it learned from")
plt.semilogx(sweep["validation RMSE"], "o-", label="hidden ratings")
plt.axvline(best_lambda, color=GREY, linestyle=":", label="best λ")
plt.xticks(sweep.index, [f"{each:g}" for each in sweep.index])
plt.xlabel("strength of the penalty, λ")
plt.ylabel("RMSE (stars)")
plt.title("The best fit is not the best predictor")
plt.legend()
plt.show()

# %% [markdown]
# On the left, the model fits its training ratings best and the hidden ones worst, so it has
# overfitted. On the right, the penalty has pushed every $w$ and $x$ to 0. Only the films' means and
# the users' biases are left, and personal taste is lost. The best $\lambda$ lies between.
#
# ## All the films, and a test
#
# The library wraps all this in `CollaborativeFilter`, which has `fit` to train and `predict` to
# predict. `CollaborativeFilter.as_lectured()` runs `normalize_ratings` and then exactly our loop,
# with the course's settings of 100 features and $\lambda = 1$. Plain `CollaborativeFilter()`, the
# default, chooses $\lambda$ on a validation set, and makes a few more changes that we meet later.
#
# We train both on all the films, which takes some seconds, and at last use the test set. A score
# means little by itself, so we add a **baseline**, a simple method that any model should beat.

# %%
lectured = CollaborativeFilter.as_lectured(random_state=0).fit(train[pair], train["rating"])
model = CollaborativeFilter(random_state=0).fit(train[pair], train["rating"])
film_means = train.groupby("item")["rating"].mean()

scores = {}
for name, rows in ("training RMSE", train), ("test RMSE", test):
    baseline = rows["item"].map(film_means).fillna(train["rating"].mean())
    scores[name] = {
        "each film's mean": rmse(rows["rating"], baseline),
        "as lectured": rmse(rows["rating"], lectured.predict(rows[pair])),
        "the default": rmse(rows["rating"], model.predict(rows[pair])),
    }
pd.DataFrame(scores).round(3)

# %% [markdown]
# The lectured recipe has about ten parameters for every rating, and it has learned its training
# ratings almost perfectly. On new ones it is only a little better than each film's mean. The
# default fits its training ratings less well, and predicts the new ones much better.
#
# ## Related items
#
# Nobody told the model what its features should mean, and a single one need not mean anything that
# we could name. But if the same people like two films, the model must give those films similar
# features. So we can measure how alike films $k$ and $i$ are by the **squared distance** between
# their vectors:
#
# $$
# \lVert x^{(k)} - x^{(i)} \rVert^2 = \sum_{l=1}^n \left(x_l^{(k)} - x_l^{(i)}\right)^2
# $$
#
# In the small example, *Notting Hill* is $0.5^2 + 0.5^2 = 0.5$ from *Titanic*, and $1^2 + 1^2 = 2$
# from *Die Hard*. These are the real films nearest to *Toy Story*. The column `votes` is the number
# of ratings that each has in the training set.

# %%
votes = train["item"].value_counts().rename("votes")


def named(table):
    """Put each film's title and number of ratings in place of its id."""
    titles = films["title"].str.replace(r" \(.*", "", regex=True)  # Without their other names.
    table = table.join(titles, on="item").join(votes, on="item")
    return table.drop(columns="item").set_index("title").round(2)


[toy_story] = by_title({"Toy Story": 5})  # This looks up the film's id.
named(model.similar_items(toy_story, 5))

# %% [markdown]
# They are family films, although this model has never seen a genre.
#
# ## Your own list
#
# A new person needs no retraining. The films' features are known now, so finding a person's $w$ and
# $b$ is the first problem of this chapter again. `recommend_for` solves it, and lists the best
# films. Here is someone who loves eight cartoons. With `use_likeness=False`, the column `score` is
# the rating that we predict for them, and `min_votes=30` keeps to films that many people know.

# %%
cartoons = ["Toy Story", "The Lion King", "Finding Nemo", "Aladdin (1992)", "Shrek"]
cartoons += ["Monsters, Inc.", "Beauty and the Beast (1991)", "The Incredibles"]
cartoon_lover = dict.fromkeys(cartoons, 5)  # Five stars for each.
named(model.recommend_for(by_title(cartoon_lover), 4, min_votes=30, use_likeness=False))

# %% [markdown]
# These are the classics that almost everybody rates highly. The predictions are reasonable, because
# a person who gives five stars so freely would probably love these too. But it is not the list that
# they hoped for. So by default, `recommend_for` blends the predicted rating with how much a film is
# *like the favourites*, which means that it has similar features and the same fans. The `score` is
# then that blend, so it puts the films in order, but is no longer a predicted rating.
#
# **Change the titles and the stars, and run the cell.**

# %%
# The | joins two dictionaries, so this person also gives Pulp Fiction two stars.
mine = cartoon_lover | {"Pulp Fiction": 2}  # Yours: {"Fargo": 5, "The Matrix": 4, "Shrek": 1}
named(model.recommend_for(by_title(mine), 8))

# %% [markdown]
# Now most of the list is cartoons. When you try your own, remember that the data has no films from
# after 2016. If you are not sure how a title is written, type what you remember. The error lists
# the nearest titles, and you can copy one from there.

# %%
for misspelt in "Harry Poter", "Starwars":
    try:
        by_title({misspelt: 4})
    except ValueError as problem:
        print(fill(str(problem), width=90), end="\n\n")  # fill breaks the text into lines.

# %% [markdown]
# Other tastes get other lists. The stars matter too, because a low rating steers the list away from
# similar films.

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
pd.concat({who: named(model.recommend_for(by_title(given), 4)) for who, given in people.items()})

# %% [markdown]
# The model has never seen a genre, and knows a taste only through the people who share it. So the
# list for the lover of westerns mixes them with other old films that have the same audience.
#
# ## Beyond the lecture: what the default adds
#
# You can skip to "On your own data" at a first reading. This part explains why the default did so
# much better in the test. Most films and many users have very few ratings, and each of the three
# ideas here is a way to cope with that.
#
# ### Shrunk means
#
# This is what each model recommends to a newcomer who has rated nothing.

# %%
recipes = {"as lectured": lectured, "the default": model}
pd.concat({name: named(each.recommend_for({}, 4)) for name, each in recipes.items()})

# %% [markdown]
# The lectured recipe lists films that one or two people happened to love, since a single rating of
# 5 gives a mean of 5. The cure is **shrinkage**: we give every film a few imaginary average votes.
# Say that we add three votes of 3.5. One real vote of 5 then gives $(5 + 10.5)/4 = 3.9$, but a
# hundred of them give $(500 + 10.5)/103 = 4.96$. The default estimates from the data how many votes
# to add, and steadies each user's $b$ in the same way.

# %%
# Picture: Plain means of films with few votes spread from 0.5 to 5, and shrunk means far less.
count = votes[model.items_] * np.random.default_rng(0).uniform(0.9, 1.1, len(model.items_))
fig, panels = plt.subplots(1, 2, figsize=(9, 3.3), sharey=True)
for ax, each, title in zip(panels, (lectured, model), ("As lectured", "The default"), strict=True):
    ax.scatter(count, each.item_means_, s=3, linewidths=0)
    ax.set(xscale="log", xlabel="the film's number of votes", title=title)
    ax.set_xticks([1, 10, 100], ["1", "10", "100"])
panels[0].set_ylabel("its mean μ (stars)")
plt.show()

# %% [markdown]
# Each dot is a film, moved sideways a little so that it hides fewer of the others. On the left, the
# most extreme means belong to the films with the fewest votes. On the right, those films are drawn
# towards the middle, and well-known films hardly move.
#
# ### Who rated what
#
# So far, $R$ has only told us which errors to count. But people do not pick films at random.
# Someone who has rated thirty horror films probably likes horror, and we know that before we see a
# single star. In the same way, a film's audience says what kind of film it is.
#
# A film's row of $R$ has a 0 or 1 for every user, which is too many numbers to learn from.
# [Principal component analysis](09_pca.ipynb), the subject of a later chapter, sums up each row in
# a few numbers, by finding the directions, or axes, along which the rows differ most. A film's
# places on those axes, and the logarithm of its number of votes, become its **known features**
# $f^{(i)}$. The columns of $R$ give each user's known features $g^{(j)}$ in the same way.
#
# `choice_axes` finds the axes (`randomized_svd` does that work), and `choice_features` places each
# row on them. Their other lines keep the hits and the busiest users from outweighing the rest. We
# go back to our 300 films to try them. With 12 axes and the votes, each has 13 known features.

# %%
show_source(choice_axes, choice_features)

# %%
over_movies, over_users = choice_axes(R_fit, 12, rng=0)
F, G = choice_features(R_fit, over_users), choice_features(R_fit.T, over_movies)
F, G = F - F.mean(axis=0), G - G.mean(axis=0)  # Now 0 stands for an average film or user.
print(f"F has the shape {F.shape}, and G has the shape {G.shape}")

# %%
# Picture: One axis of R follows the films' years, and another goes with their mean ratings.
facts = {"its year": films.loc[items, "year"].to_numpy(float), "its mean (stars)": Ymean[:, 0]}
fig, panels = plt.subplots(1, 2, figsize=(9, 3.3))
for ax, (name, values) in zip(panels, facts.items(), strict=True):
    axis = np.abs(np.corrcoef(F.T, values)[-1, :12]).argmax()
    ax.scatter(F[:, axis], values, s=9)
    ax.set(xlabel=f"the film's place on axis {axis}", ylabel=name)
fig.suptitle("The two axes of R that best follow a film's year and its mean", fontsize=11)
plt.show()

# %% [markdown]
# $R$ holds no years and no stars. Yet one axis partly tells older films from newer ones, and
# another goes with how well a film is liked.
#
# To use the known features, we write each vector as a part of its own, plus a part that the known
# features suggest:
#
# $$
# x^{(i)} = u^{(i)} + f^{(i)} A \qquad w^{(j)} = v^{(j)} + g^{(j)} B
# $$
#
# Here $u^{(i)}$ and $v^{(j)}$ are the own parts. All the films share the matrix $A$, and all the
# users share $B$. With one number of each sort, $u = 0.1$, $f = 2$ and $A = 0.3$ give $x = 0.7$.
#
# The penalty now falls on the own parts, and on $A$ and $B$. It used to draw a film with few
# ratings towards 0. Now it draws it towards $f^{(i)} A$, the usual vector for films with such an
# audience. We need no new calculus for this, because the tape finds the new gradients by itself.

# %%
show_source(informed_vectors)


# %%
def validation_error(F, G):
    U, V, b = random_start(*R.shape, n=10)
    A, B = tf.Variable(np.zeros((F.shape[1], 10))), tf.Variable(np.zeros((G.shape[1], 10)))

    def cost():
        X, W = informed_vectors(U, F, A), informed_vectors(V, G, B)
        errors = cofiCostFuncV(X, W, b, Ynorm_fit, R_fit, len(users), len(items), lambda_=0)
        return errors + l2_penalty(best_lambda, U, V, A, B)  # λ/2 times the sum of their squares.

    list(descend(cost, [U, V, b, A, B], keras.optimizers.Adam(learning_rate=0.1), 100))
    X, W = informed_vectors(U, F, A), informed_vectors(V, G, B)
    return error(predict_ratings(X, W, b, Ymean_fit), R_validation)


print(f"validation RMSE without the known features: {validation_error(0 * F, 0 * G):.3f}")
print(f"validation RMSE with them:                  {validation_error(F, G):.3f}")

# %% [markdown]
# The gain is small here, because each of these 300 films has plenty of ratings of its own. We will
# see a larger one on all the films.
#
# ### Doubt
#
# A $w$ that was learned from five ratings is only a rough guess, yet the cost trusts it as much as
# one that was learned from five hundred. So the default keeps a **variance** for each learned
# number, which is the square of how far off it is likely to be:
#
# $$
# \operatorname{var}\left(x_k^{(i)}\right) = \frac{\sigma^2}{\lambda + \sum_{j:r(i,j)=1}
# \left[\left(w_k^{(j)}\right)^2 + \operatorname{var}\left(w_k^{(j)}\right)\right]}
# $$
#
# Here $\sigma^2$ (sigma squared) measures the noise in a rating. Every rating adds to the bottom of
# the fraction, so the doubt shrinks as evidence comes in. The formula for $w$ has the roles
# exchanged.
#
# If $w$ may be off by 0.5 and $x = 2$, the prediction may be off by 1. On average that adds
# $\frac{1}{2} x^2 \operatorname{var}(w) = \frac{1}{2} \times 4 \times 0.25 = 0.5$ to the cost. The
# default adds such a term for every rating, which stops it from building much on a guess. The
# method is called *variational Bayes*.

# %%
show_source(feature_doubt, doubt_penalty)

# %% [markdown]
# `feature_doubt` is the fraction above, with `noise` for $\sigma^2$. In `doubt_penalty`, a film's
# row of `raters_doubt` adds up the variances of the users who rated it.
#
# The last two ideas can be switched off, so we can see what they are worth on all the films.

# %%
simpler = {
    "shrunk means and a chosen λ": CollaborativeFilter(n_axes=0, use_doubt=False, random_state=0),
    "and doubt": CollaborativeFilter(n_axes=0, random_state=0),
}
stages = {"as lectured": lectured}
stages |= {name: each.fit(train[pair], train["rating"]) for name, each in simpler.items()}
stages["and who rated what (the default)"] = model
scores = {name: rmse(test["rating"], each.predict(test[pair])) for name, each in stages.items()}
pd.DataFrame({"test RMSE": scores}).round(3)

# %% [markdown]
# The first step gains the most. (It also has 16 learned features in place of 100, and one known
# feature, the film's popularity.) Doubt by itself changes little on these ratings, and knowing who
# rated what gives a clear further gain.
#
# ## On your own data
#
# You need a table with a user id, an item id and a rating in each row. The ids can be text or whole
# numbers, and the ratings can be on any scale. `yours.save(path)` and `tfml.load(path)` keep the
# result.

# %%
table = train.head(5000)  # Yours: pd.read_csv("ratings.csv")
yours = CollaborativeFilter(random_state=0).fit(table[["user", "item"]], table["rating"])
yours.recommend(15, n=3).round(2)  # The three best new items for the user whose id is 15.

# %% [markdown]
# ## Summary
#
# - The predicted rating is the dot product of a user's weights and a film's features, plus the
#   user's bias.
# - With known features, each user's weights are a linear regression. With known weights, so are
#   each film's features.
# - Collaborative filtering minimises one cost over both, so it needs nothing but the ratings. Only
#   the ratings that exist count in that cost.
# - Mean normalisation gives a newcomer each film's mean, in place of 0 stars.
# - Too weak a penalty lets the model learn its ratings by heart, so we choose $\lambda$ on a
#   validation set.
# - Films whose learned features are close together are liked by the same people.
#
# ## Check yourself
#
# **1.** In the small example, user B has $w = (3, 1)$ and $b = 1$. What do we predict for B's two
# gaps, *Pretty Woman* with $x = (1, 0)$ and *Mad Max* with $x = (0, 1)$?
#
# <details><summary>Answer</summary>
#
# *Pretty Woman* gets $3 + 0 + 1 = 4$ stars, and *Mad Max* gets $0 + 1 + 1 = 2$. The model that
# learned its own features predicted nearly the same.
#
# </details>
#
# **2.** What would go wrong if we filled the gaps with 0 and left $R$ out of the cost?
#
# <details><summary>Answer</summary>
#
# The model would be taught that people hate every film that they have not rated. Most of the table
# is gaps, so most predictions would be dragged towards 0 stars.
#
# </details>
#
# **3.** Why do $X$ and $W$ start from random numbers, and not from 0?
#
# <details><summary>Answer</summary>
#
# They appear in the prediction only as a product. If $x$ is 0, then nudging $w$ changes no
# prediction, and the same is true the other way round. Both derivatives would be 0, so neither
# would ever move.
#
# </details>
#
# **4.** Two runs from different random starts give very different features, but almost the same
# predictions. How can that be?
#
# <details><summary>Answer</summary>
#
# Many sets of features give the same dot products. For example, swap the first two features of
# every film, and the first two weights of every user. No prediction changes, and nor does the
# penalty. This is why a single learned feature need not have a meaning.
#
# </details>
#
# **5.** A film comes out today. What can this method say about who will like it?
#
# <details><summary>Answer</summary>
#
# It can say nothing. The film is in no error, so the penalty makes its features 0, and it has no
# mean either. This is called the **cold start** problem.
# [Content-based filtering](07_content_based.ipynb) solves it by using facts about the film.
#
# </details>
#
# ## Further reading
#
# - Koren, Bell and Volinsky, "Matrix Factorization Techniques for Recommender Systems" (2009). This
#   is a short and readable account of the model, by members of the team that won the Netflix Prize.
# - Leskovec, Rajaraman and Ullman, *Mining of Massive Datasets* (third edition, 2020), chapter 9.
#   It works through small tables of ratings by hand.
# - Harper and Konstan, "The MovieLens Datasets: History and Context" (2015). It tells how these
#   ratings were gathered.
#
# ## Next
#
# Write the cost yourself in the [exercises](exercises/ex05_collaborative_filtering.ipynb). Then go
# on to [binary labels](06_binary_labels.ipynb), where people give likes and clicks in place of
# stars.
