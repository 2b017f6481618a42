"""The three sets: one to fit the Gaussian, one to choose ε, and one to report on."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tfml._base.frames import as_pandas
from tfml._base.labels import paired_rows
from tfml._base.lazy import check_fits_in_memory
from tfml._base.validation import Seed, generator
from tfml.anomaly.checks import as_labels


def train_val_test_split(X: Any, y: ArrayLike, random_state: Seed = None) -> tuple[Any, ...]:
    """Split labelled examples into training, validation and test sets, which share no example.

    Training gets 60% of the normal examples and no anomaly. The other normal examples, and the
    anomalies, are each halved between validation and test.

    Parameters
    ----------
    X : array or frame of shape (m, n)
        One example in each row. A frame keeps its index and columns.
    y : array of shape (m,)
        1 for an anomaly, and 0 for a normal example. At least 2 and 5 are needed.
    random_state : int, Generator or None
        The same number gives the same split.

    Returns
    -------
    X_train, X_val, y_val, X_test, y_test : arrays or pandas objects
        The training set needs no labels, since all of it is normal.

    Examples
    --------
    >>> X, y = np.arange(12).reshape(12, 1), [0] * 10 + [1] * 2
    >>> X_train, X_val, y_val, X_test, y_test = train_val_test_split(X, y, random_state=0)
    >>> len(X_train), y_val, y_test
    (6, array([0, 0, 1]), array([0, 0, 1]))
    """
    X, y = as_pandas(X), paired_rows(y, X)
    labels, rng = as_labels(y, "y", len(X)), generator(random_state)
    normal, anomalous = (rng.permutation(np.flatnonzero(each)) for each in (~labels, labels))
    if len(normal) < 5 or len(anomalous) < 2:
        raise ValueError(
            f"y has {len(normal)} normal examples and {len(anomalous)} anomalies, and three sets "
            "need at least 5 and 2."
        )
    train, rest = np.split(normal, [len(normal) * 3 // 5])
    val, test = (np.sort(np.append(rest[half::2], anomalous[half::2])) for half in (0, 1))

    def rows(data: Any, which: np.ndarray) -> Any:
        check_fits_in_memory(data)
        return data.iloc[which] if hasattr(data, "iloc") else np.asarray(data)[which]

    return rows(X, np.sort(train)), rows(X, val), rows(y, val), rows(X, test), rows(y, test)
