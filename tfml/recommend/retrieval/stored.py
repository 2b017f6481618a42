"""What a ``RetrieveAndRank`` has learned, as the plain values that a file holds, and back."""

from dataclasses import fields
from typing import Any

import numpy as np

from tfml.recommend.collaborative.factors import Factors
from tfml.recommend.retrieval.log import Log
from tfml.recommend.retrieval.people import ItemTable, People
from tfml.recommend.retrieval.ranker import Ranker
from tfml.recommend.retrieval.regions import places_of
from tfml.recommend.retrieval.signals import Signals

# The name of each attribute or field that is stored as a dict of its own fields.
PARTS: dict[str, Any] = {
    "_signals": Signals,
    "_people": People,
    "_ranker": Ranker,
    "log": Log,
    "stars": Factors,
    "history": ItemTable,
    "suggestions": ItemTable,
    "links": ItemTable,
}
SEEN = "_seen_starts", "_seen_items"  # These are the history's own arrays, so one copy will do.
FORMAT_2_SIGNALS = (
    "match",
    "predicted rating",
    "popularity",
    "user's generosity",
    "user's activity",
    "regional appeal",
)


def as_plain(state: dict[str, Any]) -> dict[str, Any]:
    plain = {name: value for name, value in state.items() if name not in SEEN}
    for name in PARTS:
        if part := state.get(name):
            plain[name] = as_plain({each.name: getattr(part, each.name) for each in fields(part)})
    return plain


def from_plain(plain: dict[str, Any]) -> dict[str, Any]:
    if "_weights" in plain:
        state = _from_format_2(plain)
    else:
        state = plain | {k: cls(**from_plain(plain[k])) for k, cls in PARTS.items() if plain.get(k)}
    if people := state.get("_people"):
        state |= dict(zip(SEEN, (people.history.starts, people.history.item), strict=True))
    return state


def _from_format_2(old: dict[str, Any]) -> dict[str, Any]:
    """Formats 1 and 2 hold a model with fewer signals, and one set of weights for all items."""
    state = {name: value for name, value in old.items() if name[0] != "_" or name == "_columns"}
    catalogue, rating_model, homes = old["_catalogue"], old["rating_model_"], old["_regions"]
    starts, item, y = old["_seen_starts"], old["_seen_items"], old["_seen_ratings"]
    users, sizes = old["users_"], np.diff(starts)
    log = Log(users, old["items_"], np.repeat(np.arange(len(users)), sizes), item, y).sorted()
    stars = rating_model.factors_ if rating_model else None
    scales = old["_enthusiasm"], None, old["_stars_unit"], old["_match_unit"]
    of_items = {"popularity": np.log1p(catalogue.votes)}
    signals = Signals(log, catalogue, stars, *scales, of_items, few_favourites=0)

    history = ItemTable(starts, item, {"rating": y, "weight": np.interp(y, *old["_enthusiasm"])})
    nothing = ItemTable(starts * 0, item[:0], {"votes": y[:0]})
    activity = {"user's activity": np.log1p(sizes)}
    tastes = (stars.W[:-1], stars.b[:-1]) if stars else None
    people = signals.with_history(history, places_of(users, homes), activity, nothing, tastes)
    weights = dict(zip(FORMAT_2_SIGNALS, old["_weights"].tolist(), strict=False))
    weights["bias"] = old["_bias"]
    learned = {"_signals": signals, "_people": people, "_ranker": Ranker(weights, weights)}
    return state | learned | {"_ranker_rows": 0, "_regions": homes}
