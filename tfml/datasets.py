"""The small real data sets that ship with tfml. data/README.md has their credits and terms."""

import re
from collections.abc import Mapping
from importlib.resources import files

import pandas as pd

from tfml._base.spelling import nearest_names
from tfml._base.validation import listed


def _table(name: str) -> pd.DataFrame:
    with files("tfml_data").joinpath(f"{name}.csv.gz").open("rb") as handle:
        return pd.read_csv(handle, compression="gzip")


def load_ratings() -> pd.DataFrame:
    """MovieLens ratings, for non-commercial research use with acknowledgement of GroupLens.

    Returns
    -------
    ratings : DataFrame
        ``user``, ``item``, ``rating`` (0.5 to 5) and ``timestamp``.

    Examples
    --------
    >>> load_ratings().shape
    (100004, 4)
    """
    return _table("movielens/ratings")


def load_films() -> pd.DataFrame:
    """The films that ``load_ratings`` rates.

    Five films have no year, and their id stands in for the missing title.

    Returns
    -------
    films : DataFrame
        Indexed by ``item``: ``title``, ``year`` and ``genres``, written as "A|B".

    Examples
    --------
    >>> load_films().shape
    (9066, 3)
    """
    films = _table("movielens/films")
    films["title"] = films["title"].fillna("Film " + films["item"].astype(str))
    return films.astype({"year": "Int64"}).set_index("item")


def by_title(ratings: Mapping[str, float]) -> dict[int, float]:
    """Look up the films that you name, to pass your own ratings to a recommender.

    Parameters
    ----------
    ratings : dict
        From title to rating. Where titles clash, add the year: "Sabrina (1954)". A title that
        is misspelt or incomplete is a ``ValueError`` that lists the nearest ones.

    Returns
    -------
    ratings : dict
        From each film's ``item`` to the same rating.

    Examples
    --------
    >>> by_title({"Toy Story": 5})
    {1: 5}
    """
    films = load_films()
    dated = films["title"] + " (" + films["year"].astype("string").fillna("no year") + ")"
    short = films["title"].str.replace(r" \(.*", "", regex=True)
    short_dated = short + dated.str.extract(r"( \([^(]*)$")[0]
    names = pd.concat([films["title"], dated, short, short_dated]).str.casefold()
    found = {}
    for title, rating in ratings.items():
        wanted = re.sub(r"^(.*), (the|an?)\b(?= \(|$)", r"\2 \1", str(title).strip().casefold())
        matches = names.index[(names == wanted).to_numpy(bool)].unique()
        if len(matches) > 1:
            choices = listed(dated[matches].tolist(), 8)
            raise ValueError(f"{len(matches)} films are called {title!r}. Try {choices}.")
        if len(matches) == 0:
            by_fame = dated[load_ratings()["item"].value_counts().index].tolist()
            near = [by_fame[place] for place in nearest_names(str(title), by_fame)]
            advice = f"Try {listed(near, 8)}." if near else "None is close: the films end in 2016."
            raise ValueError(f"No film is called {title!r}. {advice}")
        found[int(matches[0])] = rating
    return found


def load_bodies() -> pd.DataFrame:
    """Measurements of adults.

    Returns
    -------
    bodies : DataFrame
        Height, weight, five girths, ``age`` and ``sex``.

    Examples
    --------
    >>> load_bodies().shape
    (507, 9)
    """
    return _table("bodies")


def load_hypothyroid() -> pd.DataFrame:
    """Patients' thyroid tests.

    Returns
    -------
    patients : DataFrame
        ``age``, five blood tests (with gaps), and ``ill``, which is 1 for 151 of them.

    Examples
    --------
    >>> load_hypothyroid().shape
    (3163, 7)
    """
    return _table("hypothyroid")


def load_penguins() -> pd.DataFrame:
    """Penguins of three species.

    Returns
    -------
    penguins : DataFrame
        The species, and four measurements with a few gaps.

    Examples
    --------
    >>> load_penguins().shape
    (344, 8)
    """
    return _table("penguins")


def load_groceries() -> pd.DataFrame:
    """20,000 shopping baskets.

    Returns
    -------
    purchases : DataFrame
        One row for each ``basket`` and ``item``, which is a product category.

    Examples
    --------
    >>> load_groceries().shape
    (147775, 2)
    """
    return _table("groceries")


def load_purchases() -> pd.DataFrame:
    """What 600 households bought from a grocer in 2017, for teaching only: it is simulated.

    Returns
    -------
    purchases : DataFrame
        ``user``, ``item``, ``date`` and ``quantity``, with the earliest day first. There is one row
        for each item that a household bought on a day.

    Examples
    --------
    >>> load_purchases()["user"].nunique()
    600
    """
    purchases = _table("shop/purchases").astype({"date": "datetime64[s]"})
    return purchases.sort_values("date", kind="stable", ignore_index=True)[
        ["user", "item", "date", "quantity"]
    ]


def load_goods() -> pd.DataFrame:
    """The goods of ``load_purchases``. Each is a type of product, of any brand and size.

    Returns
    -------
    goods : DataFrame
        ``name``, ``category`` and ``department``, indexed by ``item``.

    Examples
    --------
    >>> load_goods().query("name == 'bananas'")["department"].tolist()
    ['produce']
    """
    return _table("shop/goods").set_index("item")


def load_email() -> pd.DataFrame:
    """Emails, some of them spam.

    Returns
    -------
    emails : DataFrame
        ``spam`` (0 or 1) and 19 features, such as how often a word occurs.

    Examples
    --------
    >>> load_email().shape
    (3921, 20)
    """
    return _table("email")


def load_reviews() -> pd.DataFrame:
    """Short reviews of foods, as their buyers wrote them.

    Returns
    -------
    reviews : DataFrame
        ``text``, and ``five_stars``, which is 1 if the writer gave the top rating and otherwise 0.

    Examples
    --------
    >>> load_reviews().shape
    (2963, 2)
    """
    return _table("reviews/reviews")


def load_concrete() -> pd.DataFrame:
    """Concrete mixtures and their strength.

    Returns
    -------
    mixtures : DataFrame
        Seven ingredients, ``age`` and ``compressive_strength`` in MPa.

    Examples
    --------
    >>> load_concrete().shape
    (1030, 9)
    """
    return _table("concrete")


def load_co2() -> pd.DataFrame:
    """Monthly carbon dioxide at Mauna Loa, 1958 to 2001.

    Returns
    -------
    months : DataFrame
        The decimal ``year``, and ``co2`` in parts per million.

    Examples
    --------
    >>> load_co2().shape
    (521, 2)
    """
    return _table("co2")
