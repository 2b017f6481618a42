import numpy as np
import pandas as pd
import pytest

from tfml.datasets import load_ratings


@pytest.fixture(scope="session")
def movielens():
    ratings = load_ratings()
    return ratings[ratings.index % 5 != 0], ratings[ratings.index % 5 == 0]


@pytest.fixture(scope="session")
def films():
    """Films 0 to 39: the even ones are romances, and the odd ones action."""
    number = np.arange(40)
    genres = np.where(number % 2, "Action", "Romance")
    return pd.DataFrame({"year": 1980 + number, "genres": genres}, pd.Index(number, name="item"))


@pytest.fixture(scope="session")
def camps():
    """Users 0 to 59, with text ids. The even ones love the even films, and mostly watch those."""
    rng = np.random.default_rng(0)
    user, item = np.divmod(np.arange(60 * 40), 40)
    agree = user % 2 == item % 2
    rating = np.where(agree, 4.5, 1.5) + rng.choice([-0.5, 0, 0.5], len(user))
    ids = [f"user {number}" for number in user]
    table = pd.DataFrame({"user": ids, "item": item, "rating": rating})
    return table[rng.random(len(user)) < np.where(agree, 0.6, 0.15)].reset_index(drop=True)
