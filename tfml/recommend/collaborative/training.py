"""Training the collaborative filter: Adam on the observed ratings, and the search for λ."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import special

from tfml.autodiff import finite_cost
from tfml.backend import tf
from tfml.recommend.base import with_blank_row
from tfml.recommend.collaborative.costs import penalty
from tfml.recommend.collaborative.descent import Descent, Inputs
from tfml.recommend.collaborative.observed import deal_groups
from tfml.recommend.data.means import Means, positive_rate, shrunk_means
from tfml.recommend.data.ratings import Ratings

FIRST_LAMBDA = 0.55  # As a share of the λ at which all features vanish.
LAMBDA_RATIO = 0.7
FIRST_STEPS = 8
STEPS_PER_LAMBDA = 6
MOST_LAMBDAS = 20
# A user's liking for popular items is shrunk as if by this many ratings that show none.
POPULARITY_SHRINKAGE = 60.0
# Added to every count, or those who favour rarities would be sent to the one-vote items.
FEW_VOTES = 10


def starting_means(ratings: Ratings, kind: str, shrinkage: float | None) -> Means:
    """μᵢ and a first guess at b: in rating units, or as logits for binary labels and likes."""
    if kind == "likes":
        per_item = np.bincount(ratings.item, minlength=len(ratings.items)) + 0.5
        per_user = np.bincount(ratings.user, minlength=len(ratings.users)) + 0.5
        item, user = np.log(per_item / len(per_user)), np.log(per_user / per_user.mean())
        return Means(float(np.log(0.5 / len(per_user))), item, user, 0.0, 1.0)
    means = shrunk_means([ratings], shrinkage)
    if kind == "ratings":
        return means
    rate = positive_rate(means.overall, len(ratings))
    item = special.logit(np.clip(means.item, rate / 20, 1 - (1 - rate) / 20))
    slope = rate * (1 - rate)  # Of the sigmoid: what one label says about a logit.
    user = np.clip(means.user / slope, -2, 2)
    return Means(float(special.logit(rate)), item, user, 0.0, means.user_shrinkage * slope)


class Trainer:
    """Takes a ``Descent`` through any λ and any subset of the ratings.

    Ratings are standardised here, so that one learning rate suits any scale. ``lambda_``, the
    costs and the results are all in the ratings' own units.
    """

    def __init__(
        self,
        descent: Descent,
        ratings: Ratings,
        shrinkage: float | None,
        learning_rate: float,
        rng: np.random.Generator,
    ) -> None:
        self.descent, self.kind, self.shrinkage = descent, descent.kind, shrinkage
        self.learning_rate, self.rng = learning_rate, rng
        self.centre, self.scale = 0.0, 1.0
        if self.kind == "ratings":
            self.centre, self.scale = float(ratings.y.mean()), float(ratings.y.std()) or 1.0
        self.train_on(ratings)
        shapes = (len(ratings.items), descent.X.shape[1]), (len(ratings.users), descent.W.shape[1])
        X, W = (0.05 * rng.standard_normal(shape, np.float32) for shape in shapes)
        descent.start(X, W, (self.means.user / self.scale).astype(np.float32))
        self.trials: list[tuple[float, float]] = []  # (λ, held-out loss per rating)

    def train_on(self, ratings: Ratings) -> None:
        """From now on, count these ratings: in the means as well as in the cost."""
        self.ratings, self.means = ratings, starting_means(ratings, self.kind, self.shrinkage)
        self.inputs = Inputs(
            *self._observed(ratings),
            item_means=tf.constant(self._standard(self.means.item)),
            lambda_b=tf.constant(self.means.user_shrinkage, tf.float32),
        )
        # One feature is known, not learned. The last row is for an item with no ratings.
        log_votes = np.log(FEW_VOTES + np.bincount(ratings.item, minlength=len(ratings.items) + 1))
        rated, n_known = log_votes[ratings.item], self.descent.W.shape[1] - self.descent.X.shape[1]
        # Where all items are about as popular, small differences must not be blown up.
        self.popularity = ((log_votes - rated.mean()) / max(rated.std(), 1))[:, None][:, :n_known]

    def set_lambda(self, lambda_: float) -> None:
        self.lambda_, standard = lambda_, lambda_ / self.scale
        # Scaled with λ, so that the penalty on its weight has the same effect at every λ.
        self.known = (self.popularity * (standard / POPULARITY_SHRINKAGE) ** 0.5).astype(np.float32)
        self.inputs = self.inputs._replace(
            known=tf.constant(self.known[:-1]), lambda_=tf.constant(standard, tf.float32)
        )

    def steps(self, lambda_: float, count: int) -> Iterator[float]:
        """Yield the cost at each of ``count`` steps, which get shorter towards the end."""
        self.set_lambda(lambda_)
        sizes = len(self.ratings.items), len(self.ratings.users), len(self.ratings)
        for step in range(count):
            if self.kind == "likes":
                self.inputs = self.inputs._replace(groups=deal_groups(*sizes, self.rng))
            rate = np.float32(self.learning_rate * min(1, 1.6 * (1 - step / count)))
            cost = self.descent.step(self.inputs, tf.convert_to_tensor(rate))
            yield finite_cost(cost, step) * self.scale**2

    def search(self, held_out: Ratings) -> Iterator[float]:
        """Lower λ, training on as it falls, until ``held_out`` stops gaining. See ``trials``."""
        (pairs, y), m = self._observed(held_out), len(self.ratings)
        lambda_, best, kept = FIRST_LAMBDA * self.vanishing_lambda(), (0.0, np.inf), []
        for _ in range(MOST_LAMBDAS):
            yield from self.steps(lambda_, STEPS_PER_LAMBDA if self.trials else FIRST_STEPS)
            judge = self.inputs._replace(pairs=pairs, y=y, lambda_=0.0, lambda_b=0.0)
            # Weighted up to as many rows as were trained on, which is what the background balances.
            cost = finite_cost(self.descent.cost(judge, m / len(held_out)), STEPS_PER_LAMBDA)
            self.trials.append((lambda_, cost * self.scale**2 / m))
            if self.trials[-1][1] >= best[1]:
                break
            best, kept = self.trials[-1], [each.read_value() for each in self.descent.variables]
            lambda_ *= LAMBDA_RATIO
        self.set_lambda(best[0])
        for variable, value in zip(self.descent.variables, kept, strict=True):
            variable.assign(value)

    def vanishing_lambda(self) -> float:
        """The λ above which the best features are all 0: the errors' largest singular value."""
        ratings, means = self.ratings, self.means
        z = means.item[ratings.item] + means.user[ratings.user]
        errors = (z if self.kind == "ratings" else special.expit(z)) - ratings.y
        E = ratings.by_user(errors)
        # For likes, the background cancels the part that only says "popular" and "busy".
        busy, popular = np.zeros(E.shape[0]), np.zeros(E.shape[1])
        if self.kind == "likes":
            busy, popular = np.exp(means.user), np.exp(means.item)
        direction, length = self.rng.standard_normal(E.shape[1]), 0.0
        for _ in range(10):
            across = E @ direction + busy * (popular @ direction)
            direction = E.T @ across + popular * (busy @ across)
            length = float(np.linalg.norm(direction))
            direction /= length or 1
        return length**0.5 or self.scale

    def result(self) -> tuple[np.ndarray, np.ndarray, Means]:
        """X, with a last row for a new item; W; and the means, with b as their ``user``."""
        X, W, b = (each.numpy() for each in self.descent.variables)
        # The last step may have blown up.
        finite_cost(penalty(1.0, X, W, b), int(self.descent.optimizer.iterations.numpy()))
        X, root = np.hstack([self.known, with_blank_row(X)]), np.float32(self.scale**0.5)
        return X * root, W * root, replace(self.means, user=b.astype(float) * self.scale)

    def _observed(self, ratings: Ratings) -> tuple[tf.Tensor, tf.Tensor]:
        pairs = np.column_stack([ratings.item, ratings.user]).astype(np.int64)
        return tf.constant(pairs), tf.constant(self._standard(ratings.y))

    def _standard(self, values: np.ndarray) -> np.ndarray:
        return ((values - self.centre) / self.scale).astype(np.float32)
