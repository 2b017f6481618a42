"""The collaborative filter's costs, in TensorFlow so that a GradientTape can differentiate them.

Y and R are (movies, users), with R = 1 where a rating exists. X is (movies, features),
W is (users, features) and b is (1, users). Unrated entries of Y may hold anything, even NaN.
"""

from collections.abc import Callable
from typing import Any

from tfml.backend import tf

Loss = Callable[[tf.Tensor, tf.Tensor], tf.Tensor]


def squared_error(z: tf.Tensor, y: tf.Tensor) -> tf.Tensor:
    """½ (z - y)², for each prediction z."""
    return 0.5 * tf.square(z - y)


def cross_entropy(z: tf.Tensor, y: tf.Tensor) -> tf.Tensor:
    """-y log g(z) - (1 - y) log(1 - g(z)), rearranged as log(1 + eᶻ) - yz so no log sees 0."""
    return tf.math.softplus(z) - y * z


def penalty(lambda_: Any, *parameters: tf.Tensor) -> tf.Tensor:
    """(λ/2) times the sum of the squares of all the ``parameters``."""
    return lambda_ * tf.add_n([tf.nn.l2_loss(each) for each in parameters])


def cofiCostFuncV(
    X: Any, W: Any, b: Any, Ynorm: Any, R: Any, num_users: int, num_movies: int, lambda_: float
) -> tf.Tensor:
    """J = ½ Σ_{r(i,j)=1} (w⁽ʲ⁾·x⁽ⁱ⁾ + b⁽ʲ⁾ - y⁽ⁱʲ⁾)² + (λ/2) (Σ w² + Σ x²)."""
    if tf.TensorShape([num_movies, num_users]) != (shape := tf.convert_to_tensor(R).shape):
        raise ValueError(f"R must be (num_movies, num_users) = {num_movies, num_users}: {shape}.")
    return _dense_cost(squared_error, X, W, b, Ynorm, R, lambda_)


def binary_cofi_cost(X: Any, W: Any, b: Any, Y: Any, R: Any, lambda_: float) -> tf.Tensor:
    """J = Σ_{r(i,j)=1} L(g(w⁽ʲ⁾·x⁽ⁱ⁾ + b⁽ʲ⁾), y⁽ⁱʲ⁾) + (λ/2) (Σ w² + Σ x²), for labels 0 and 1.

    The notes leave the penalty out, but without it the weights grow for ever.
    """
    return _dense_cost(cross_entropy, X, W, b, Y, R, lambda_)


def user_cost(w: Any, b: Any, X: Any, y: Any, r: Any, lambda_: float) -> tf.Tensor:
    """One user's J = ½ Σ_{r(i)=1} (w·x⁽ⁱ⁾ + b - y⁽ⁱ⁾)² + (λ/2) Σ w². y and r are (movies,)."""
    w, b, X, y, r, lambda_ = _same_floats(w, b, X, y, r, lambda_)
    return _rated_loss(squared_error, tf.linalg.matvec(X, w) + b, y, r) + penalty(lambda_, w)


def _dense_cost(loss: Loss, X: Any, W: Any, b: Any, Y: Any, R: Any, lambda_: float) -> tf.Tensor:
    X, W, b, Y, R, lambda_ = _same_floats(X, W, b, Y, R, lambda_)
    z = tf.matmul(X, W, transpose_b=True) + tf.reshape(b, (1, -1))
    return _rated_loss(loss, z, Y, R) + penalty(lambda_, X, W)


def _rated_loss(loss: Loss, z: tf.Tensor, Y: tf.Tensor, R: tf.Tensor) -> tf.Tensor:
    if not (z.shape.is_compatible_with(Y.shape) and z.shape.is_compatible_with(R.shape)):
        raise ValueError(
            f"The predictions are {z.shape}, movies first, but the ratings are {Y.shape} and "
            f"their mask is {R.shape}."
        )
    # 0 × NaN is NaN, so multiplying by R would not be enough to hide an unrated entry.
    return tf.reduce_sum(R * loss(z, tf.where(R != 0, Y, tf.zeros_like(Y))))


def _same_floats(*values: Any) -> list[tf.Tensor]:
    """TensorFlow will not mix number types, so all take that of the first, or float64."""
    tensors = [tf.convert_to_tensor(value, dtype_hint=tf.float64) for value in values]
    dtype = tensors[0].dtype if tensors[0].dtype.is_floating else tf.float64
    return [tf.cast(tensor, dtype) for tensor in tensors]
