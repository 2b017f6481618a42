"""The small real data sets that ship with tfml. data/README.md has their credits and terms."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from importlib.resources import files

import pandas as pd

from tfml._base.validation import listed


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


def by_title(ratings: Mapping[str, float]) -> dict[int, float]:
    """Turn ``{"Toy Story": 5}`` into ``{1: 5}``. Where titles clash, write "Sabrina (1954)"."""
    films = load_films()
    dated = films["title"] + " (" + films["year"].astype("string").fillna("no year") + ")"
    short = films["title"].str.replace(r" \(.*", "", regex=True)
    short_dated = short + dated.str.extract(r"( \([^(]*)$")[0]
    names = pd.concat([films["title"], dated, short, short_dated]).str.casefold()
    found = {}
    for title, rating in ratings.items():
        wanted = re.sub(r"^(.*), (the|an?)\b(?= \(|$)", r"\2 \1", str(title).strip().casefold())
        matches = names.index[(names == wanted).to_numpy(bool)].unique()
        if len(matches) != 1:
            near = names.str.contains(wanted, regex=False)
            near |= names.isin(get_close_matches(wanted, set(short.str.casefold()), cutoff=0.75))
            choices = dated[matches if len(matches) else names.index[near.to_numpy(bool)].unique()]
            advice = (
                f"Try {listed(choices.tolist(), 8)}." if len(choices) else "The films end in 2016."
            )
            raise ValueError(f"{len(matches)} films are called {title!r}. {advice}")
        found[int(matches[0])] = rating
    return found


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
