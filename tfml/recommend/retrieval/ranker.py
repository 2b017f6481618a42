"""Ranking: the notes' binary-label model, where 1 means "went on to choose it, and liked it"."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import logit

from tfml._base.blocks import blocks
from tfml._deferred import keras, tf
from tfml.autodiff.lecture import descend
from tfml.recommend.metrics import liked_from
from tfml.recommend.retrieval.lecture import fade, ranker_cost
from tfml.recommend.retrieval.log import Log
from tfml.recommend.retrieval.people import People
from tfml.recommend.retrieval.regions import Tags
from tfml.recommend.retrieval.signals import Signals
from tfml.recommend.retrieval.sources import nearest_vectors, popular

# The weights that stand until the data bears out better ones; any other is 0. For new items they
# are little more than the best-sellers, and for repeats a person's own most bought.
PRIOR = {"match": 0.02, "predicted rating": 0.1, "popularity": 1.0, "regional appeal": 2.0}
REPEAT_PRIOR = {
    "match": 0.2,
    "predicted rating": 0.5,
    "times chosen": 1.0,
    "chosen before": 1.0,
    "amount": 0.3,
}
PULL_TO_PRIOR = 10.0
CHANCE = 3.0  # Squared standard errors, for each weight.
FOLDS = 8
ENOUGH_HIDDEN = 15_000  # Rows. A small log is rehearsed fold by fold, to come nearer to that.
LATEST = 0.15  # The share of the rows that stands for the future.
RETURNERS = 150  # So many people who came back halve the doubt that they are typical.
USERS = 1000  # In each rehearsal. It is enough for so few weights.
MATCHES, OTHERS = 100, 10
STEPS = 60

Weights = dict[str, float]  # By the name of each signal, and "bias".


@dataclass(frozen=True)
class Ranker:
    """To choose something again is another decision than to try it, so it has its own weights."""

    new: Weights
    repeat: Weights

    def z(
        self, signals: Signals, people: People, j: np.ndarray, items: np.ndarray, dots: Any = None
    ) -> np.ndarray:
        """w · signals + b, for each pair of a person j and an item."""
        z = np.zeros(len(j))
        for part in blocks(len(j), 8):
            known = None if dots is None else dots[part]
            for again, which, table in _tables(signals, people, j[part], items[part], known):
                weights = self.repeat if again else self.new
                terms = (w * table[name] for name, w in weights.items() if name in table)
                z[part][which] = sum(terms, weights["bias"])
        return z

    def item_terms(self, signals: Signals) -> np.ndarray:
        """The part of a new item's z that is the same for everybody."""
        terms = [self.new.get(name, 0) * each[:-1] for name, each in signals.of_items.items()]
        return np.sum(terms, axis=0)

    def lift(self, signals: Signals) -> np.ndarray:
        """The ``item_terms`` as a factor on the match, of which z takes the log."""
        terms = self.item_terms(signals) / max(self.new["match"], 0.5)
        return np.exp(terms - terms.max()).astype(np.float32)

    @classmethod
    def learn(cls, log: Log, regions: Tags | None, places: np.ndarray, size: int, rng: Any) -> Self:
        """Hide some rows, learn the signals from the rest, and practise finding the likes."""
        if tf.distribute.has_strategy():
            raise ValueError(
                "RetrieveAndRank trains on one device. Call fit outside strategy.scope()."
            )
        weights = [PRIOR | {"bias": -5.0}, REPEAT_PRIOR | {"bias": 0.0}]
        liked = log.y >= liked_from(log.y)
        for masks, trust in _rehearsals(log, rng):
            examples: list[list[pd.DataFrame]] = [[], []]
            for hidden in masks:
                if not hidden.all() and (hidden & liked).any():
                    blind = Signals.learn(log.rows(~hidden), regions, size, rng)
                    for again, table in _examples(blind, log.rows(hidden & liked), places, rng):
                        examples[again].append(table)
            for prior, tables in zip(weights, examples, strict=True):
                learned = learn_weights(pd.concat(tables).fillna(0), prior) if tables else {}
                for name, w in learned.items():
                    prior[name] = trust * w + (1 - trust) * prior.get(name, 0)
        return cls(*weights)


def _rehearsals(log: Log, rng: np.random.Generator) -> Iterator[tuple[list[np.ndarray], float]]:
    """Masks of rows to hide, and how far to move to the weights that find those rows best."""
    fold, needed = rng.permutation(len(log)) % FOLDS, -(-ENOUGH_HIDDEN * FOLDS // len(log))
    yield [fold == k for k in range(min(needed, FOLDS))], 1.0
    if (latest := log.age < LATEST).any() and not latest.all():
        yield [latest], trust_in_returners(log.user[~latest], log.user[latest])


def trust_in_returners(earlier: np.ndarray, later: np.ndarray) -> float:
    """From 0 to 1: how far the people who came back speak for all. Each row is given as its user.

    Only they show what follows a history, and they may be a few odd ones. That doubt goes if they
    made most of the later rows, or if they are many, however many newcomers there are besides.
    """
    returned = np.isin(later, earlier)
    doubt = (1 - returned.mean()) * fade.unchecked(len(np.unique(later[returned])), RETURNERS)
    return float(1 - doubt)


def _tables(
    signals: Signals, people: People, j: np.ndarray, items: np.ndarray, dots: Any = None
) -> Iterator[tuple[bool, np.ndarray, dict[str, np.ndarray]]]:
    """For the new items, and then for the repeats: which pairs those are, and their signals."""
    entry = people.history.find(j, items)
    for again in False, True:
        if len(which := np.flatnonzero((entry >= 0) == again)):
            known = None if dots is None else dots[which]
            table = signals.of_pairs(people, j[which], items[which], known)
            for name, column in people.history.columns.items() if again else ():
                if name not in ("rating", "weight"):
                    table[name] = column[entry[which]]
            yield again, which, table


def _examples(
    blind: Signals, sought: Log, places: np.ndarray, rng: np.random.Generator
) -> Iterator[tuple[bool, pd.DataFrame]]:
    """The signals of some users' candidates, and a label "y" for whether each is ``sought``."""
    who = np.sort(rng.permutation(np.intersect1d(sought.user, blind.log.user))[:USERS])
    if len(who) == 0:
        return
    people = blind.people(blind.log, who, places[who], blind.suggestions(blind.log, who))
    if blind.log.time is not None:  # The lists will lean to what is selling, so these should too.
        rising = blind.of_items["short trend"] - blind.of_items["popularity"] / 2
        blind.catalogue.lift = np.exp(0.7 * rising[:-1]).astype(np.float32)
    lists = []
    for person in range(len(who)):
        visit = blind.visit(people, person, None, None)
        found = [nearest_vectors(visit, MATCHES), popular(visit, MATCHES), visit.suggested]
        # Some at random too, or the ranker would never learn what a poor match is worth.
        found.append(rng.integers(len(sought.items), size=OTHERS))
        found.append(rng.permutation(visit.watched)[:MATCHES])
        items = np.unique(np.concatenate(found))
        lists.append(items[blind.catalogue.votes[items] > 0])  # No list can hold an unknown item.
    j, items = np.repeat(np.arange(len(who)), list(map(len, lists))), np.concatenate(lists)
    y = sought.pairs.rated[who[j], items]
    for part in blocks(len(j), 8):
        for again, which, table in _tables(blind, people, j[part], items[part]):
            yield again, pd.DataFrame(table | {"y": y[part][which]})


def learn_weights(examples: pd.DataFrame, prior: Weights) -> Weights:
    """The weights with the least ``ranker_cost``, by Adam. With labels all alike there are none."""
    y, names = examples["y"].to_numpy(), examples.columns.drop("y")
    if y.min() == y.max():
        return {}
    x, w_prior = examples[names].to_numpy(), np.array([prior.get(name, 0) for name in names])
    # A list matters as much to a quiet person as to a busy one, who has many more likes to find.
    r = np.exp(-examples["user's activity"].to_numpy() / 2)
    r /= r[y == 1].mean()
    centre, rate = np.average(x, axis=0, weights=r), np.average(y, weights=r)
    x = x - centre
    # The signals are much alike, which would leave Adam in a long narrow valley. So it moves along
    # the axes of the cost's curvature, scaled so that the valley is round.
    curvature = rate * (1 - rate) * (x.T * r) @ x + PULL_TO_PRIOR * np.eye(len(names))
    sizes, axes = np.linalg.eigh(curvature / (rate * (1 - rate) * r.sum()))
    axes = (axes / np.sqrt(sizes)).astype(np.float32)
    step = tf.Variable(tf.zeros(len(names)))
    b = tf.Variable(logit(rate) - np.log(np.mean(np.exp(x @ w_prior))), dtype=tf.float32)
    data = tf.constant(x, tf.float32), tf.constant(y, tf.float32)

    def cost() -> tf.Tensor:
        w = w_prior + tf.linalg.matvec(axes, step)
        return ranker_cost.unchecked(*data, w, b, w_prior, PULL_TO_PRIOR, r)

    slowing = keras.optimizers.schedules.CosineDecay(0.3, STEPS)
    list(descend(cost, [step, b], keras.optimizers.Adam(slowing, beta_1=0.7), STEPS))
    change = axes @ step.numpy()
    # Chance alone moves each weight by about its standard error, and would spoil a good prior.
    # So a change counts as far as it exceeds that. A person's own signals cannot spoil a list.
    shared = ~names.astype(str).str.startswith("user's")
    tested = shared & (names != "popularity")
    errors = np.linalg.inv(curvature)[np.ix_(tested, tested)]
    evidence = change[tested] @ np.linalg.solve(errors, change[tested])
    change[shared] *= 1 - CHANCE * tested.sum() / max(evidence, CHANCE * tested.sum())
    w = w_prior + change
    return dict(zip(names, w.tolist(), strict=True)) | {"bias": float(b.numpy() - w @ centre)}
