"""Made-up ratings with hidden tastes and a long tail, at any size."""

import numpy as np
import pandas as pd

from tfml._base.validation import Seed, check_integer, generator


def synthetic_ratings(
    n_users: int,
    n_items: int,
    n_ratings: int,
    *,
    scale: tuple[float, float] = (1, 5),
    noise: float = 0.7,
    rank: int = 8,
    random_state: Seed = None,
) -> pd.DataFrame:
    """Up to ``n_ratings`` rows of ``user``, ``item`` and ``rating``: repeated draws are dropped.

    Item popularity follows Zipf's law, every item has a rating, and each user draws most of
    their items from two of 40 genres.

    Parameters
    ----------
    n_users, n_items, n_ratings : int
        The sizes. There must be at least as many ratings as items.
    scale : tuple of two numbers
        The lowest and the highest rating.
    noise : float
        The noise's standard deviation, relative to a spread of about 1.
    rank : int
        The number of hidden features.
    random_state : int, Generator or None
        The same number gives the same table.

    Returns
    -------
    DataFrame
        One rating in each row.

    Examples
    --------
    >>> table = synthetic_ratings(20, 10, 100, random_state=0)
    >>> list(table.columns), table["item"].nunique()
    (['user', 'item', 'rating'], 10)
    """
    rng, genres = generator(random_state), min(40, check_integer("n_items", n_items))
    check_integer("n_users", n_users)
    check_integer("n_ratings", n_ratings, minimum=n_items)
    activity = rng.lognormal(0, 0.8, n_users)
    user = rng.choice(n_users, n_ratings, p=activity / activity.sum())
    appeal = 1 / (np.arange(n_items // genres) + 3.0)
    favourite = rng.integers(genres, size=(n_users, 2))[user, rng.integers(2, size=n_ratings)]
    genre = np.where(rng.random(n_ratings) < 0.7, favourite, rng.integers(genres, size=n_ratings))
    item = rng.choice(len(appeal), n_ratings, p=appeal / appeal.sum()) * genres + genre
    item[:n_items] = np.arange(n_items)
    key = rng.permutation(pd.unique(user * n_items + item))
    user, item = np.divmod(key, n_items)

    z = 0.4 * rng.standard_normal(n_users)[user] + 0.4 * rng.standard_normal(n_items)[item]
    for _ in range(rank):
        taste, trait = rng.standard_normal(n_users), rng.standard_normal(n_items)
        z += 0.5 / rank**0.5 * taste[user] * trait[item]
    z += noise * rng.standard_normal(len(z))
    low, high = scale
    rating = np.clip(np.round(low + (high - low) * (0.6 + z / 4)), low, high)
    return pd.DataFrame({"user": user, "item": rng.permutation(n_items)[item], "rating": rating})
