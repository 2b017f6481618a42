"""The sets of ratings that the recommender benchmarks share, and their split."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from tfml.datasets import load_films, load_ratings

PAIR = ["user", "item"]


def split(ratings: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Every fifth row, from the first, is held out."""
    ratings = ratings.reset_index(drop=True)
    return ratings[ratings.index % 5 != 0], ratings[ratings.index % 5 == 0]


def real_sets(data: Path | None) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame]]:
    """(name, ratings, films): the shipped set, then any folder with MovieLens's two files."""
    yield "shipped", load_ratings(), load_films()[["year", "genres"]]
    for path in sorted(data.glob("*/ratings.csv")) if data else []:
        ratings = pd.read_csv(path).rename(columns={"userId": "user", "movieId": "item"})
        films = pd.read_csv(path.with_name("movies.csv"), index_col="movieId")
        films["year"] = films["title"].str.extract(r"\((\d{4})\)\s*$")[0].astype(float)
        yield path.parent.name, ratings, films[["year", "genres"]]
