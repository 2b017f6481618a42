"""Bringing the collaborative filter's arguments to the notes' shapes, and to one type of float."""

from typing import Any

import numpy as np
from scipy import sparse

from tfml._base.validation import as_matrix
from tfml._deferred import tf

Arguments = dict[str, Any]


def array(value: Any, name: str) -> np.ndarray:
    return np.asarray(value)


def flat(value: Any, name: str) -> np.ndarray:
    return np.ravel(value)


def row(value: Any, name: str) -> np.ndarray:
    return np.asarray(value).reshape(1, -1)


def column(value: Any, name: str) -> np.ndarray:
    return np.asarray(value).reshape(-1, 1)


def sparse_marks(value: Any, name: str) -> sparse.csr_array:
    marks = sparse.csr_array(value if sparse.issparse(value) else as_matrix(value, name))
    return (marks != 0).astype(float)


def feature_count(X: np.ndarray) -> int:
    return X.shape[1]


def zeros_where_unrated(Y: Any, R: Any) -> Arguments:
    rated = np.asarray(R) != 0
    return {"Y": np.where(rated, Y, 0.0).astype(float, copy=False), "R": rated}


def only_rated_movies(X: Any, y: Any, r: Any, Ymean: Any) -> Arguments:
    """The others add nothing to the sums, and may hold NaN."""
    rated = np.ravel(r) != 0
    X, y, Ymean = (v[rated].astype(float) for v in (np.asarray(X), np.ravel(y), np.ravel(Ymean)))
    if not all(np.isfinite(each).all() for each in (X, y, Ymean)):
        raise ValueError("X, y and Ymean must be finite (no NaN) for every movie that r marks.")
    return {"X": X, "y": y, "r": rated[rated], "Ymean": Ymean}


def one_answer(X: np.ndarray, lambda_: float, lambda_b: float) -> Arguments:
    """The two penalties. If many w and b fit equally well, a faint one picks the smallest."""
    A = np.column_stack([X, np.ones(len(X))])
    if len(X) == 0:
        lambda_ = lambda_b = 1.0  # Any penalty gives w = 0 and b = 0.
    elif lambda_ < 1e-8 * np.vdot(A, A) and (rank := np.linalg.matrix_rank(A.T @ A)) < A.shape[1]:
        # It must be small beside every real direction of the data, and large beside rounding.
        sizes = np.linalg.svdvals(A)
        faint = 1e-8 * sizes[0] * sizes[rank - 1]
        if lambda_ < faint:
            lambda_, lambda_b = faint, max(lambda_b, faint)
    return {"lambda_": lambda_, "lambda_b": lambda_b}


def one_user_tensors(w: Any, b: Any, X: Any, y: Any, r: Any, lambda_: Any) -> Arguments:
    w, b, X, y, r, lambda_ = _same_floats(w, b, X, y, r, lambda_)
    y = _hiding_unrated(y, r, X.shape[:1])
    return {"w": w, "b": b, "X": X, "y": y, "r": r, "lambda_": lambda_}


def binary_cost_tensors(X: Any, W: Any, b: Any, Y: Any, R: Any, lambda_: Any) -> Arguments:
    X, W, b, Y, R, lambda_ = _same_floats(X, W, b, Y, R, lambda_)
    Y = _hiding_unrated(Y, R, X.shape[:1] + W.shape[:1])
    return {"X": X, "W": W, "b": tf.reshape(b, (1, -1)), "Y": Y, "R": R, "lambda_": lambda_}


def cost_tensors(
    X: Any, W: Any, b: Any, Ynorm: Any, R: Any, num_users: int, num_movies: int, lambda_: Any
) -> Arguments:
    if tf.TensorShape([num_movies, num_users]) != (shape := np.shape(R)):
        raise ValueError(f"R must be (num_movies, num_users) = {num_movies, num_users}: {shape}.")
    tensors = binary_cost_tensors(X, W, b, Ynorm, R, lambda_)
    return {"Ynorm" if name == "Y" else name: value for name, value in tensors.items()}


def loop_tensors(X: Any, W: Any, b: Any, Ynorm: Any, R: Any) -> Arguments:
    """The ratings are converted once here, and not again at every step."""
    if not all(hasattr(each, "assign") for each in (X, W, b)):
        raise TypeError("X, W and b are changed in place, so each must be a tf.Variable.")
    _, Ynorm, R = _same_floats(X, Ynorm, R)
    return {"Ynorm": Ynorm, "R": R}


def _hiding_unrated(Y: Any, R: Any, shape: Any) -> Any:
    if not (shape.is_compatible_with(Y.shape) and shape.is_compatible_with(R.shape)):
        raise ValueError(
            f"The predictions are {shape}, movies first, but the ratings are {Y.shape} and "
            f"their mask is {R.shape}."
        )
    # 0 × NaN is NaN, so multiplying by R would not be enough to hide an unrated entry.
    return tf.where(R != 0, Y, tf.zeros((), Y.dtype))


def _same_floats(*values: Any) -> list[Any]:
    """TensorFlow will not mix number types, so all take that of the first, or float64."""
    tensors = [tf.convert_to_tensor(value, dtype_hint=tf.float64) for value in values]
    dtype = tensors[0].dtype if tensors[0].dtype.is_floating else tf.float64
    return [tf.cast(tensor, dtype) for tensor in tensors]
