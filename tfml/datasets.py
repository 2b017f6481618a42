"""The small real data sets that ship with tfml. data/README.md has their credits and terms."""

from importlib.resources import files

import pandas as pd


def _table(name: str) -> pd.DataFrame:
    with files("tfml_data").joinpath(f"{name}.csv.gz").open("rb") as handle:
        return pd.read_csv(handle, compression="gzip")


def load_ratings() -> pd.DataFrame:
    """100,004 MovieLens ratings: ``user``, ``item``, ``rating`` (0.5 to 5) and ``timestamp``.

    For non-commercial research use, with acknowledgement of GroupLens.
    """
    return _table("movielens/ratings")


def load_films() -> pd.DataFrame:
    """The 9,066 rated films, indexed by ``item``: ``title``, ``year`` and ``genres`` ("A|B").

    Five films have no year, and their id stands in for the missing title.
    """
    films = _table("movielens/films")
    films["title"] = films["title"].fillna("Film " + films["item"].astype(str))
    return films.astype({"year": "Int64"}).set_index("item")


def load_bodies() -> pd.DataFrame:
    """507 adults: height, weight, five girths, ``age`` and ``sex``."""
    return _table("bodies")


def load_hypothyroid() -> pd.DataFrame:
    """3,163 patients: ``age``, five blood tests (with gaps), and ``ill``, which is 1 for 151."""
    return _table("hypothyroid")


def load_penguins() -> pd.DataFrame:
    """344 penguins of three species, with four measurements (and a few gaps)."""
    return _table("penguins")


def load_groceries() -> pd.DataFrame:
    """20,000 shopping baskets, one row for each ``basket`` and ``item`` (a product category)."""
    return _table("groceries")


def load_email() -> pd.DataFrame:
    """3,921 emails: ``spam`` (0 or 1) and 19 features, such as how often a word occurs."""
    return _table("email")


def load_concrete() -> pd.DataFrame:
    """1,030 concrete mixtures: seven ingredients, ``age`` and ``compressive_strength`` in MPa."""
    return _table("concrete")


def load_co2() -> pd.DataFrame:
    """Monthly carbon dioxide at Mauna Loa, 1958 to 2001: decimal ``year`` and ``co2`` in ppm."""
    return _table("co2")
