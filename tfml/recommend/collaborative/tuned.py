"""The default recipe: choose the penalties on held-out ratings, and then train on them all."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tfml._base.progress import progress_bar
from tfml.recommend.collaborative.settings import Settings, Training
from tfml.recommend.collaborative.training import Trainer
from tfml.recommend.data.ratings import Ratings

FIRST_LAMBDA = 0.67  # As a share of the λ at which all features vanish.
LAMBDA_RATIO = 0.6
MOST_LAMBDAS = 14
PATIENCE = 3  # One trial can fail by chance, so the search ends after this many in a row.
CLEAR_RISE = 1.01  # It ends at once if the loss rises by this factor.
PRICE = 1.5  # In log-likelihood over all the held-out rows.
STRICTER = (5.0, 25.0)  # Factors on the maps' penalty, tried at the best λ.
FIRST_STEPS = 15
STEPS_PER_TRIAL = 9
STEPS_AFTER_SEARCH = 15
STEPS_FROM_SCRATCH = 60


def train(
    ratings: Ratings,
    kind: str,
    settings: Settings,
    held_out: np.ndarray | None,
    rng: np.random.Generator,
) -> Training:
    """Choose λ on the rows ``held_out``, if there are any, and then train on all the rows."""
    trainer = Trainer(ratings, kind, settings, rng, held_out)
    lambda_, strictness = settings.lambda_, 1.0
    trials: list[tuple[float, float]] = []
    if lambda_ is None:
        lambda_ = FIRST_LAMBDA * trainer.vanishing_lambda()
    if held_out is not None:
        search = Search(trainer, ratings.rows(held_out))
        list(progress_bar(search.run(lambda_), description="Choosing λ"))
        lambda_, strictness = trainer.lambda_, trainer.strictness
        trials = list(search.trials.items())
        trainer.train_on(ratings)
    count = settings.max_iter or (STEPS_AFTER_SEARCH if trials else STEPS_FROM_SCRATCH)
    steps = trainer.steps(lambda_, count, strictness)
    costs = list(progress_bar(steps, description="Training", total=count))
    return Training(trainer.factors(), costs, trials)


class Search:
    """Trains on while the penalties change, and leaves the trainer where ``held_out`` did best."""

    def __init__(self, trainer: Trainer, held_out: Ratings) -> None:
        self.trainer, self.held_out = trainer, held_out
        self.trials: dict[float, float] = {}  # The lowest held-out loss at each λ.
        self.lowest = np.inf
        self.best: tuple[Any, ...] = ()
        self.best_lowerings = -1

    def run(self, first: float) -> Iterator[float]:
        """Yield the cost at each step."""
        lambdas = first * LAMBDA_RATIO ** np.arange(MOST_LAMBDAS)
        yield from self.lower(lambdas, strictness=1.0)
        # In some data, who rated what says nothing of the ratings, and the maps only fit noise.
        for strictness in STRICTER if self.trainer.choices else ():
            yield from self.trainer.steps(self.trainer.lambda_, STEPS_PER_TRIAL, strictness)
            if not self.keep_if_best(
                self.trainer.held_out_loss(self.held_out), self.best_lowerings
            ):
                break
            yield from self.lower(lambdas, strictness)
        self.trainer.go_back(self.best)

    def lower(self, lambdas: np.ndarray, strictness: float) -> Iterator[float]:
        """Try each λ below the best so far, until the held-out loss has clearly risen."""
        losses = []
        for lowerings in range(self.best_lowerings + 1, len(lambdas)):
            lambda_, count = (
                float(lambdas[lowerings]),
                STEPS_PER_TRIAL if lowerings else FIRST_STEPS,
            )
            yield from self.trainer.steps(lambda_, count, strictness)
            losses.append(self.trainer.held_out_loss(self.held_out))
            self.trials[lambda_] = min(losses[-1], self.trials.get(lambda_, np.inf))
            self.keep_if_best(losses[-1], lowerings)
            lowest = min(self.lowest, *losses)
            level = lowest + self.price(lowest) / 2
            if losses[-1] > CLEAR_RISE * level or min(losses[-PATIENCE:]) > level:
                break
        self.trainer.go_back(self.best)

    def keep_if_best(self, loss: float, lowerings: int) -> bool:
        """Remember this state, ``lowerings`` steps below the first λ, if it is the best so far."""
        loss += lowerings * self.price(loss)
        if is_best := loss < self.lowest:
            self.lowest, self.best, self.best_lowerings = loss, self.trainer.snapshot(), lowerings
        return is_best

    def price(self, loss: float) -> float:
        """What each lowering of λ must gain, since a few held-out rows can favour one by chance."""
        variance = 2 * loss if self.trainer.kind == "ratings" else 1
        return PRICE * variance / len(self.held_out)
