"""Collaborative filtering, as in the notes.

Y and R are (movies, users), with R = 1 where a rating exists. X is (movies, n), W is (users, n),
b is (1, users) and Ymean is (movies, 1). Unrated entries of Y may hold anything, even NaN.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.utils.extmath import randomized_svd

from tfml._base.checked import Array, Indices, Rows, checked, floats, number, seed, whole_number
from tfml._deferred import keras, tf
from tfml.autodiff.checks import finite_costs
from tfml.recommend.collaborative.checks import (
    array,
    binary_cost_tensors,
    column,
    cost_tensors,
    feature_count,
    flat,
    loop_tensors,
    one_answer,
    one_user_tensors,
    only_rated_movies,
    row,
    sparse_marks,
    zeros_where_unrated,
)

# When the movies' features are known


@checked(one_user_tensors)
def user_cost(w: Any, b: Any, X: Any, y: Any, r: Any, lambda_: float) -> tf.Tensor:
    """One user's cost, J = ½ Σ_{i: r(i)=1} (w·x⁽ⁱ⁾ + b - y⁽ⁱ⁾)² + (λ/2) Σ w².

    Parameters
    ----------
    w : array or tf.Variable of shape (n,)
        The user's weights.
    b : float or tf.Variable
        The user's bias.
    X : array of shape (movies, n)
        The movies' features.
    y, r : arrays of shape (movies,)
        The user's ratings, and 1 where there is one.
    lambda_ : float
        The strength of the penalty, λ.

    Returns
    -------
    J : tensor
        One number, which a tape can differentiate.

    Examples
    --------
    The predictions are 4 and 7, so the errors are -1 and 3. J = (1 + 9) / 2 + 9.

    >>> float(user_cost(w=[3], b=1, X=[[1], [2]], y=[5, 4], r=[1, 1], lambda_=2))
    14.0
    """
    errors = tf.linalg.matvec(X, w) + b - y  # (movies,)
    return tf.reduce_sum(r * tf.square(errors)) / 2 + lambda_ / 2 * tf.reduce_sum(tf.square(w))


@checked(only_rated_movies, lambda_=number(), then=one_answer)
def fold_in_user(
    X: Array, y: Array, r: Array, Ymean: Array, lambda_: float, *, lambda_b: float = 0.0
) -> tuple[Array, float]:
    """The w and b that minimise ½ Σᵢ r(i) (w·x⁽ⁱ⁾ + b - (y⁽ⁱ⁾ - μᵢ))² + (λ/2) Σ w².

    This is ridge regression. It serves a new user, with no need to train X again. With no ratings,
    or too few for λ = 0, many answers fit equally well, and it gives the smallest.

    Parameters
    ----------
    X : array of shape (movies, n)
        The movies' features.
    y, r : arrays of shape (movies,)
        The user's ratings, and 1 where there is one.
    Ymean : array of shape (movies, 1) or (movies,)
        Each movie's mean, μᵢ.
    lambda_ : float
        The strength of the penalty, λ.
    lambda_b : float
        The same for b², which the notes do not penalise.

    Returns
    -------
    w : array of shape (n,)
        The user's weights.
    b : float
        The user's bias.

    Examples
    --------
    The ratings are 1 and 3 above the means, so the line through them is 2x + 1.

    >>> w, b = fold_in_user([[0], [1]], y=[3, 5], r=[1, 1], Ymean=[[2], [2]], lambda_=0)
    >>> w.round(3), round(b, 3)
    (array([2.]), 1.0)
    """
    A = np.column_stack([X, np.ones(len(X))])  # A @ theta predicts, where theta is w and then b.
    target = y - np.ravel(Ymean)
    D = np.diag([lambda_] * X.shape[1] + [lambda_b])
    rated = A.T * r  # A movie that has no rating becomes a column of 0s.
    theta = np.linalg.solve(rated @ A + D, rated @ target)  # Here the cost's gradient is 0.
    return theta[:-1], float(theta[-1])


# Learning the features too


@checked(X=floats, W=floats, b=row, Y=floats)
def cofi_cost_func(X: Array, W: Array, b: Array, Y: Array, R: Array, lambda_: float) -> float:
    """J = ½ Σ_{r(i,j)=1} (w⁽ʲ⁾·x⁽ⁱ⁾ + b⁽ʲ⁾ - y⁽ⁱʲ⁾)² + (λ/2) (Σ w² + Σ x²), a rating at a time.

    Parameters
    ----------
    X : array of shape (movies, n)
        The movies' features.
    W, b : arrays of shapes (users, n) and (1, users)
        The users' weights and biases.
    Y, R : arrays of shape (movies, users)
        The ratings, and 1 where there is one.
    lambda_ : float
        The strength of the penalty, λ.

    Returns
    -------
    J : float
        The cost.

    Examples
    --------
    The errors are -1 and 3, so J = (1 + 9) / 2 + (9 + 1 + 4).

    >>> cofi_cost_func(X=[[1], [2]], W=[[3]], b=[[1]], Y=[[5], [4]], R=[[1], [1]], lambda_=2)
    19.0
    """
    J = 0.0
    for i, j in np.argwhere(R):  # Each movie i and user j with a rating.
        J += (W[j] @ X[i] + b[0, j] - Y[i, j]) ** 2 / 2
    penalty = lambda_ / 2 * (np.sum(W**2) + np.sum(X**2))
    return float(J + penalty)


@checked(cost_tensors)
def cofiCostFuncV(
    X: Any, W: Any, b: Any, Ynorm: Any, R: Any, num_users: int, num_movies: int, lambda_: float
) -> tf.Tensor:
    """J = ½ Σ_{r(i,j)=1} (w⁽ʲ⁾·x⁽ⁱ⁾ + b⁽ʲ⁾ - y⁽ⁱʲ⁾)² + (λ/2) (Σ w² + Σ x²), all at once.

    Parameters
    ----------
    X : array or tf.Variable of shape (movies, n)
        The movies' features. The cost has their type of float.
    W, b : arrays or tf.Variables of shapes (users, n) and (1, users)
        The users' weights and biases.
    Ynorm, R : arrays of shape (movies, users)
        The ratings less each movie's mean, and 1 where there is one. Unrated entries may be NaN.
    num_users, num_movies : int
        The notes pass these. They only serve to check the shape of R.
    lambda_ : float
        The strength of the penalty, λ.

    Returns
    -------
    J : tensor
        One number, which a tape can differentiate.

    Examples
    --------
    The errors are -1 and 3, so J = (1 + 9) / 2 + (9 + 1 + 4).

    >>> X, W, b = [[1], [2]], [[3]], [[1]]
    >>> float(cofiCostFuncV(X, W, b, [[5], [4]], [[1], [1]], 1, 2, lambda_=2))
    19.0
    """
    errors = tf.matmul(X, W, transpose_b=True) + b - Ynorm  # (movies, users)
    squares = tf.reduce_sum(tf.square(W)) + tf.reduce_sum(tf.square(X))
    return tf.reduce_sum(R * tf.square(errors)) / 2 + lambda_ / 2 * squares


@checked(
    loop_tensors,
    learning_rate=number(above_low=True),
    iterations=whole_number(0),
    result=finite_costs,
)
def cofi_adam_loop(
    X: tf.Variable,
    W: tf.Variable,
    b: tf.Variable,
    Ynorm: Any,
    R: Any,
    lambda_: float,
    learning_rate: float = 0.1,
    iterations: int = 200,
) -> Iterator[float]:
    """The notes' loop: Adam lowers ``cofiCostFuncV``, with the gradients from a tape.

    ``CollaborativeFilter.as_lectured()`` runs it. Put the call in ``list(...)``, or loop over it:
    a loop that is dropped unused trains nothing, and warns.

    Parameters
    ----------
    X, W, b : tf.Variables of shapes (movies, n), (users, n) and (1, users)
        They are changed in place. Start X and W from small random numbers: at 0 they never move.
    Ynorm, R : arrays of shape (movies, users)
        The ratings less each movie's mean, and 1 where there is one.
    lambda_ : float
        The strength of the penalty, λ.
    learning_rate : float
        Adam's learning rate.
    iterations : int
        The number of steps.

    Yields
    ------
    J : float
        The cost before each step.

    Examples
    --------
    Adam's first step moves each variable by 0.1. The prediction goes from 1 to 1.1² + 0.1 = 1.31.

    >>> from tfml.backend import tf
    >>> X, W, b = tf.Variable([[1.0]]), tf.Variable([[1.0]]), tf.Variable([[0.0]])
    >>> [round(J, 2) for J in cofi_adam_loop(X, W, b, [[3]], [[1]], lambda_=0, iterations=2)]
    [2.0, 1.43]
    """
    num_movies, num_users = R.shape
    optimizer = keras.optimizers.Adam(learning_rate=learning_rate)

    @tf.function(autograph=False)  # The same steps, run as a graph, which is quicker.
    def step() -> tf.Tensor:
        with tf.GradientTape() as tape:
            cost_value = cofiCostFuncV(X, W, b, Ynorm, R, num_users, num_movies, lambda_)
        grads = tape.gradient(cost_value, [X, W, b])
        optimizer.apply_gradients(zip(grads, [X, W, b], strict=True))
        return cost_value

    for _ in range(iterations):
        yield float(step())


# Binary labels


@checked(binary_cost_tensors)
def binary_cofi_cost(X: Any, W: Any, b: Any, Y: Any, R: Any, lambda_: float) -> tf.Tensor:
    """J = Σ_{r(i,j)=1} L(g(w⁽ʲ⁾·x⁽ⁱ⁾ + b⁽ʲ⁾), y⁽ⁱʲ⁾) + (λ/2) (Σ w² + Σ x²), for labels 0 and 1.

    g is the sigmoid, and L(f, y) = -y log f - (1 - y) log(1 - f). The notes leave the penalty out,
    but without it the weights grow for ever.

    Parameters
    ----------
    X : array or tf.Variable of shape (movies, n)
        The movies' features.
    W, b : arrays or tf.Variables of shapes (users, n) and (1, users)
        The users' weights and biases.
    Y, R : arrays of shape (movies, users)
        The labels, and 1 where there is one.
    lambda_ : float
        The strength of the penalty, λ.

    Returns
    -------
    J : tensor
        One number, which a tape can differentiate.

    Examples
    --------
    Here z = 0, so f = ½ and the loss is log 2.

    >>> round(float(binary_cofi_cost([[0]], [[0]], [[0]], Y=[[1]], R=[[1]], lambda_=1)), 3)
    0.693
    """
    z = tf.matmul(X, W, transpose_b=True) + b  # (movies, users)
    # -Y log g(z) - (1 - Y) log(1 - g(z)) simplifies to log(1 + e^z) - Y z, where no log sees 0.
    loss = tf.math.softplus(z) - Y * z
    squares = tf.reduce_sum(tf.square(W)) + tf.reduce_sum(tf.square(X))
    return tf.reduce_sum(R * loss) + lambda_ / 2 * squares


# Mean normalisation, and predicting


@checked(zeros_where_unrated)
def normalize_ratings(Y: Array, R: Array) -> tuple[Array, Array]:
    """Take each movie's mean, μᵢ = Σⱼ r(i,j) y⁽ⁱʲ⁾ / Σⱼ r(i,j), off its ratings.

    Parameters
    ----------
    Y, R : arrays of shape (movies, users)
        The ratings, and 1 where there is one.

    Returns
    -------
    Ynorm : array of shape (movies, users)
        y⁽ⁱʲ⁾ - μᵢ where there is a rating, and 0 elsewhere.
    Ymean : array of shape (movies, 1)
        Each μᵢ. It is 0 for a movie that nobody has rated.

    Examples
    --------
    >>> normalize_ratings(Y=[[5, 3, 0]], R=[[1, 1, 0]])
    (array([[ 1., -1.,  0.]]), array([[4.]]))
    """
    counts = np.sum(R, axis=1, keepdims=True)  # (movies, 1)
    Ymean = np.sum(Y, axis=1, keepdims=True) / np.maximum(counts, 1)  # Y is 0 where R is.
    Ynorm = np.where(R, Y - Ymean, 0)
    return Ynorm, Ymean


@checked(X=array, W=array, b=row, Ymean=column)
def predict_ratings(X: Array, W: Array, b: Array, Ymean: Array) -> Array:
    """ŷ⁽ⁱʲ⁾ = w⁽ʲ⁾·x⁽ⁱ⁾ + b⁽ʲ⁾ + μᵢ, for every movie i and every user j.

    Parameters
    ----------
    X : array of shape (movies, n)
        The movies' features.
    W, b : arrays of shapes (users, n) and (1, users)
        The users' weights and biases.
    Ymean : array of shape (movies, 1)
        Each movie's mean, μᵢ.

    Returns
    -------
    array of shape (movies, users)
        The predicted ratings.

    Examples
    --------
    >>> predict_ratings(X=[[1], [-1]], W=[[0.5]], b=[[1]], Ymean=[[3], [2]])
    array([[4.5],
           [2.5]])
    """
    return X @ W.T + b + Ymean


# The same formulas for a list of ratings. Most of a real Y is empty, so CollaborativeFilter keeps
# a row (i, j, y) for each rating, and builds its cost from these terms.


@checked(
    X=array, W=array, b=flat, Ymean=flat, i=flat, j=flat, in_blocks=Rows("i j", width=feature_count)
)
def predict_pairs(X: Array, W: Array, b: Array, Ymean: Array, i: Indices, j: Indices) -> Array:
    """ŷ⁽ⁱʲ⁾ = w⁽ʲ⁾·x⁽ⁱ⁾ + b⁽ʲ⁾ + μᵢ, for only the listed pairs of a movie i and a user j.

    Parameters
    ----------
    X : array of shape (movies, n)
        The movies' features.
    W, b : arrays of shapes (users, n) and (users,)
        The users' weights and biases.
    Ymean : array of shape (movies,)
        Each movie's mean, μᵢ.
    i, j : arrays of shape (pairs,)
        Each pair's row in X, and its row in W.

    Returns
    -------
    array of shape (pairs,)
        The predicted ratings.

    Examples
    --------
    >>> predict_pairs(X=[[1], [-1]], W=[[0.5]], b=[1], Ymean=[3, 2], i=[1], j=[0])
    array([2.5])
    """
    w, x = W.take(j, axis=0), X.take(i, axis=0)  # (pairs, n) each
    dots = np.einsum("pk,pk->p", w, x)  # For each pair p, the sum over k of w[p, k] * x[p, k].
    return dots + b[j] + Ymean[i]


def squared_error(z: tf.Tensor, y: tf.Tensor) -> tf.Tensor:
    """½ (z - y)²: what one rating y adds to the cost, when the prediction is z.

    Parameters
    ----------
    z, y : tensors of the same shape and type
        The predictions and the ratings.

    Returns
    -------
    tensor
        The loss of each prediction.

    Examples
    --------
    >>> float(squared_error(5.0, 2.0))
    4.5
    """
    return tf.square(z - y) / 2


def cross_entropy(z: tf.Tensor, y: tf.Tensor) -> tf.Tensor:
    """-y log g(z) - (1 - y) log(1 - g(z)), rearranged as log(1 + eᶻ) - yz so that no log sees 0.

    Parameters
    ----------
    z, y : tensors of the same shape and type
        The logits, and the labels 0 and 1.

    Returns
    -------
    tensor
        The loss of each prediction.

    Examples
    --------
    A model that is sure and wrong pays about the size of its logit.

    >>> float(cross_entropy(200.0, 0.0))
    200.0
    """
    return tf.math.softplus(z) - y * z


def l2_penalty(lambda_: Any, *parameters: Any) -> tf.Tensor:
    """(λ/2) times the sum of the squares of all the parameters.

    Parameters
    ----------
    lambda_ : float
        The strength of the penalty, λ.
    *parameters : tensors of one type of float
        Such as X and W.

    Returns
    -------
    tensor
        One number.

    Examples
    --------
    >>> float(l2_penalty(2, [1.0, 2.0], [3.0]))
    14.0
    """
    return lambda_ * sum(tf.nn.l2_loss(each) for each in parameters)  # l2_loss(v) is ½ Σ v².


# Beyond the notes: which movies someone chose to rate says much, whatever the stars were.


@checked(R=sparse_marks, k=whole_number(), rng=seed)
def choice_axes(R: Any, k: int, rng: Any = None) -> tuple[Array, Array]:
    """The k principal axes of R, along which people's choices of movie differ most.

    Each row and column of R is first divided by the fourth root of its count. Otherwise the hits
    and the busiest users would take all the axes for themselves.

    Parameters
    ----------
    R : array or sparse array of shape (movies, users)
        1 where there is a rating.
    k : int
        The most axes to find.
    rng : int, Generator or None
        The search for the axes starts from random directions.

    Returns
    -------
    over_movies, over_users : arrays of shapes (movies, k) and (users, k)
        A user's column of R is projected on the first, and a movie's row on the second.

    Examples
    --------
    The main axis holds the two movies that go together.

    >>> over_movies, _ = choice_axes([[1, 1, 0], [1, 1, 0], [0, 0, 1]], k=1, rng=0)
    >>> abs(over_movies).round(1).ravel()
    array([0.6, 0.6, 0. ])
    """
    movie_weights = np.maximum(R.sum(axis=1), 1)[:, None] ** -0.25  # (movies, 1)
    user_weights = np.maximum(R.sum(axis=0), 1)[:, None] ** -0.25  # (users, 1)
    evened = (R * movie_weights * user_weights.T).tocsr()
    U, _, Vt = randomized_svd(evened, min(k, *R.shape), n_iter=2, random_state=rng.integers(2**31))
    return U * movie_weights, Vt.T * user_weights


@checked(R=sparse_marks, axes=floats)
def choice_features(R: Any, axes: Array) -> Array:
    """Each row of R in a few numbers: its projection z on the axes, and the log of its count.

    z is divided by √(count + 5). Long rows then come out at about one size, and the shortest,
    which say little, stay small.

    Parameters
    ----------
    R : array or sparse array of shape (movies, users)
        1 where there is a rating. For the users' features, pass its transpose.
    axes : array of shape (users, k)
        From ``choice_axes``.

    Returns
    -------
    F : array of shape (movies, k + 1)
        Features that are known before any training.

    Examples
    --------
    z is (1 + 2 + 3 + 4) / √9, and log 4 is 1.39.

    >>> choice_features([[1, 1, 1, 1]], axes=[[1], [2], [3], [4]]).round(2)
    array([[3.33, 1.39]])
    """
    counts = np.maximum(R.sum(axis=1), 1)[:, None]  # (movies, 1)
    return np.hstack([R @ axes / np.sqrt(counts + 5), np.log(counts)])


def informed_vectors(U: Any, F: Any, A: Any) -> tf.Tensor:
    """x⁽ⁱ⁾ = u⁽ⁱ⁾ + f⁽ⁱ⁾A: a free vector, plus what the known features suggest. So too for w⁽ʲ⁾.

    The penalty falls on U and A. A movie with few ratings therefore stays near f⁽ⁱ⁾A, the usual
    vector of movies with such an audience, where the notes would leave it near 0.

    Parameters
    ----------
    U : tensor of shape (movies, n)
        Each movie's own part, which is learned.
    F : tensor of shape (movies, k)
        The known features.
    A : tensor of shape (k, n)
        One learned map, which all the movies share.

    Returns
    -------
    X : tensor of shape (movies, n)
        It goes into the notes' cost.

    Examples
    --------
    >>> informed_vectors(U=[[1.0]], F=[[2.0, 3.0]], A=[[10.0], [100.0]]).numpy()
    array([[321.]], dtype=float32)
    """
    return U + tf.matmul(F, A)


# Beyond the notes: a vector that was learned from few ratings is in doubt.


@checked(R=sparse_marks, W=floats, W_doubt=floats, lambda_=number(), noise=number())
def feature_doubt(R: Any, W: Array, W_doubt: Array, lambda_: float, noise: float) -> Array:
    """The variance of each xₖ⁽ⁱ⁾: σ² / (λ + Σ_{j: r(i,j)=1} (wₖ⁽ʲ⁾² + the variance of wₖ⁽ʲ⁾)).

    Every rating by someone who cares about feature k makes it surer. With the roles exchanged, and
    R transposed, this gives the variances of W.

    Parameters
    ----------
    R : array or sparse array of shape (movies, users)
        1 where there is a rating.
    W, W_doubt : arrays of shape (users, n)
        The users' weights, and their variances.
    lambda_ : float
        The strength of the penalty, λ.
    noise : float
        σ², the variance of a rating about its prediction.

    Returns
    -------
    X_doubt : array of shape (movies, n)
        The variances.

    Examples
    --------
    The first movie has two ratings, which gives 1 / (1 + 4 + 5). The second has none.

    >>> feature_doubt([[1, 1], [0, 0]], W=[[2], [2]], W_doubt=[[0], [1]], lambda_=1, noise=1)
    array([[0.1],
           [1. ]])
    """
    evidence = R @ (W**2 + W_doubt)  # (movies, n)
    return noise / (lambda_ + evidence)


def doubt_penalty(X: Any, raters_doubt: Any) -> tf.Tensor:
    """½ Σ_{r(i,j)=1} Σₖ xₖ⁽ⁱ⁾² var(wₖ⁽ʲ⁾): what doubt about W adds to the expected cost.

    If w is off by d, the prediction is off by x·d. So a large x is costly where its raters' tastes
    are in doubt. The same term, with the roles exchanged, falls on W.

    Parameters
    ----------
    X : tensor of shape (movies, n)
        The movies' features.
    raters_doubt : tensor of shape (movies, n)
        ``R @ W_doubt``: for each movie, the sum of its raters' variances.

    Returns
    -------
    tensor
        One number.

    Examples
    --------
    >>> float(doubt_penalty([[2.0, 1.0]], [[0.5, 4.0]]))
    3.0
    """
    return tf.reduce_sum(raters_doubt * tf.square(X)) / 2
