"""What each region watches, believed only as far as its ratings bear it out."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from tfml.recommend.data.feature_tables import read_tags
from tfml.recommend.data.ids import locate
from tfml.recommend.data.ratings import Ratings
from tfml.recommend.two_tower.lecture import unit_vectors

# Imaginary ratings that follow the whole world's taste. Each region takes the amount that suits it.
SHRINKAGES = 3.0 ** np.arange(2, 19)[:, None]
# Imaginary typical users in each region, so that a region with few ratings or none has a taste.
REGION_SHRINKAGE = 1.0
# A region with a taste all of its own says as much about a person as this many of their choices.
REGION_WORTH = 4.0

Tags = tuple[sparse.csr_array, list[str]]  # A (raters, regions) matrix of 0s and 1s, and the names.
# The ids in user_features, rated or not, and each one's place among those names, or -1.
Homes = tuple[np.ndarray, np.ndarray]


def read_regions(column: pd.Series) -> tuple[Homes, list[str]]:
    tags, names = read_tags(column)
    places = np.full(len(column) + 1, -1)
    located, region = tags.nonzero()
    places[located] = region
    return (column.index.to_numpy(), places), names


def region_tags(places: np.ndarray, names: list[str]) -> Tags | None:
    """The ``Tags`` of the raters who live in these places."""
    located = np.flatnonzero(places >= 0)
    entries = np.ones(len(located), np.float32), (located, places[located])
    return (sparse.csr_array(entries, (len(places), len(names))), names) if names else None


def places_of(users: Any, homes: Homes | None) -> np.ndarray:
    return np.full(len(users), -1) if homes is None else homes[1][locate(homes[0], users, "user")]


def regional_tastes(
    regions: Tags, ratings: Ratings, votes: np.ndarray, user_vectors: np.ndarray, typical: Any
) -> dict[str, Any]:
    """The ``Catalogue``'s fields for regions: what each one watches, and its typical user."""
    tags, names = regions
    totals = tags.T @ unit_vectors(user_vectors) + REGION_SHRINKAGE * typical
    natives, popular, shares = dict(zip(names, unit_vectors(totals), strict=True)), {}, {}
    table = (tags.T @ ratings.rated).tocsr().sorted_indices()
    for name, start, end in zip(names, table.indptr[:-1], table.indptr[1:], strict=True):
        if end > start:
            members, counts = table.indices[start:end], table.data[start:end]
            popular[name] = members[np.lexsort((-votes[members], -counts))]
            shares[name] = members, *local_shares(counts, votes[members], len(ratings))
    return {"popular_in_region": popular, "typical_in_region": natives, "shares_in_region": shares}


def local_shares(counts: np.ndarray, votes: np.ndarray, m: int) -> tuple[np.ndarray, float]:
    """``(own, rest)``: an item's share of a region's ratings is own + rest · its share of all m.

    The items have ``counts`` ratings in the region and ``votes`` in all. The shrinkage is the one
    that best predicts each rating from the others, so a region like any other gets rest = 1.
    """
    total, elsewhere = counts.sum(), (votes - 0.5) / m
    chances = (counts - 1 + SHRINKAGES * elsewhere) / (total - 1 + SHRINKAGES)
    [shrinkage] = SHRINKAGES[np.argmax(np.log(chances) @ counts)]
    return (counts / (total + shrinkage)).astype(np.float32), shrinkage / (total + shrinkage)
