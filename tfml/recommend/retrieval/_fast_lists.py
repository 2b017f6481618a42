"""The shortcut of ``recommend_all``. Its job is a list for every customer of a shop.

It restates the ranker's z for new items as products of matrices, only to choose which pairs the
ranker scores. That gives the best of the whole catalogue, which is also the best of the candidates
if retrieval is sure to find them. The few users for whom it is not are left to the two steps.
"""

from collections.abc import Iterator

import numpy as np

from tfml._base.blocks import blocks
from tfml.recommend._fast import ROUNDING, SCORES_AT_ONCE, contenders
from tfml.recommend.retrieval.people import People
from tfml.recommend.retrieval.ranker import Ranker
from tfml.recommend.retrieval.signals import FLOOR, Signals
from tfml.recommend.shelf import Lists, Shelf, first_places


def certain_lists(
    signals: Signals,
    people: People,
    ranker: Ranker,
    users: np.ndarray,
    n: int,
    shelf: Shelf,
    n_candidates: int | None,
) -> Iterator[Lists]:
    """The lists, scored by z, of those ``users`` whose best n ``nearest_vectors`` would find."""
    catalogue, w = signals.catalogue, ranker.new
    stock = np.flatnonzero(shelf.allowed)
    if len(stock) == 0:
        return
    column = np.where(shelf.allowed, shelf.allowed.cumsum() - 1, -1)
    V = catalogue.vectors_of(stock) / np.float32(signals.match_unit)
    lift = np.float32(1) if catalogue.lift is None else catalogue.lift[stock]
    of_users, of_items = _linear_terms(signals, people, ranker, users, stock)

    found = []
    for rows in blocks(len(users), len(stock), at_least=max(32, SCORES_AT_ONCE // len(stock))):
        j = users[rows]
        match = people.vectors[j] @ V.T
        z = np.maximum(match, 0)
        z += FLOOR
        np.log(z, out=z)
        z *= w["match"]
        z += of_users[rows] @ of_items.T
        owner, entry = people.suggestions.entries(j)
        place, votes = column[people.suggestions.item[entry]], people.suggestions.columns["votes"]
        support = w.get("neighbours", 0) * signals.support(votes[entry])
        z[owner[place >= 0], place[place >= 0]] += support[place >= 0]
        if links := people.links:
            owner, entry = links.entries(j)
            place, lead = (
                column[links.item[entry]],
                w.get("links", 0) * links.columns["lead"][entry],
            )
            z[owner[place >= 0], place[place >= 0]] += lead[place >= 0]
        for k in np.flatnonzero(people.places[j] >= 0):
            z[k] += w.get("regional appeal", 0) * signals.appeal(people, stock * 0 + j[k], stock)

        owner, entry = people.history.entries(j)
        place = column[people.history.item[entry]]
        seen = owner[place >= 0], place[place >= 0]
        z[seen] = -np.inf
        if shelf.include_seen:
            dots = match[seen] * signals.match_unit
            z[seen] = ranker.z(signals, people, j[seen[0]], stock[seen[1]], dots)
        row, place = contenders(z, n, ROUNDING)

        if n_candidates is not None:
            match *= lift
            match[seen] = np.nan  # Repeats are always candidates, and take no source's room.
            weakest = np.full(len(j), np.inf, np.float32)
            np.fmin.at(weakest, row, match[row, place] * (1 - 1e-3 * np.sign(match[row, place])))
            certain = (match >= weakest[:, None]).sum(axis=1, dtype=np.int32) <= n_candidates
            row, place = row[certain[row]], place[certain[row]]
        found.append((rows.start + row, stock[place]))
    if found:
        row, item = map(np.concatenate, zip(*found, strict=True))
        yield first_places(row, item, ranker.z(signals, people, users[row], item), n)


def _linear_terms(
    signals: Signals, people: People, ranker: Ranker, users: np.ndarray, items: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A row for each user and for each item, whose dot product is the rest of z."""
    w = ranker.new
    own = sum((w.get(name, 0) * each[users] for name, each in people.signals.items()), w["bias"])
    shared, W, X = ranker.item_terms(signals)[items], people.W[users], np.zeros((len(items), 0))
    if stars := signals.stars:
        per_star = w["predicted rating"] / signals.stars_unit
        own = own + per_star * people.b[users]
        shared = shared + per_star * (stars.item_means[items] - stars.item_means[-1])
        W, X = per_star * W, stars.X[items]
    of_users = np.column_stack([W, own, np.ones(len(users))])
    of_items = np.column_stack([X, np.ones(len(items)), shared])
    return of_users.astype(np.float32), of_items.astype(np.float32)
