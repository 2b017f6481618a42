"""The collaborative filter, for people with data.

Another model that is built on one, as ``RetrieveAndRank`` is, needs only two things:

- ``fit_with_draft(X, ratings, kind, held_out, rng)`` fits a default filter to ratings that are
  already read. It also gives the draft: the ``Factors`` from before ``held_out`` was trained on.
- ``model.factors_`` is a fitted filter's ``Factors``. They work on positions, not ids, and have
  ``taste(j)``, ``fold_in(items, y)``, ``scores(w, b, items)`` and ``overall_mean``.

``solve_binary_user``, for any logistic regression, is in ``logistic.py``.
"""

from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import RegressorMixin

from tfml._base.progress import progress_bar
from tfml._base.validation import Seed, check_integer, check_number, check_number_or_auto, generator
from tfml.recommend.base import Recommender, paired_dots, with_blank_row
from tfml.recommend.collaborative.factors import Factors
from tfml.recommend.data.means import Means
from tfml.recommend.data.outliers import outlier_cap
from tfml.recommend.data.ratings import Ratings, hold_out, read_ratings
from tfml.recommend.metrics import evaluate_lists
from tfml.recommend.ranking import most_similar, sq_dist

MAX_PARAMETERS = 1_000_000_000
STEPS_AFTER_SEARCH = 10
STEPS_FROM_SCRATCH = 60


class Training(NamedTuple):
    """What one run of training gave."""

    ratings: Ratings
    factors: Factors
    draft: Factors | None
    costs: list[float]
    trials: list[tuple[float, float]]


class CollaborativeFilter(RegressorMixin, Recommender):
    """Predicts w⁽ʲ⁾·x⁽ⁱ⁾ + b⁽ʲ⁾ + μᵢ, having learned X, W and b with GradientTape and Adam.

    Labels that are all 0 or 1 switch it to the sigmoid and cross-entropy, and so do likes with
    no labels at all. It then predicts probabilities.

    n_components: the number of features learned for each item.
    lambda_: the notes' λ, or "auto" to choose it on a tenth of the ratings, held out.
    shrinkage: how many imaginary average votes steady each μᵢ and each b. "auto" estimates it;
        0 gives the notes' plain means and leaves b unpenalised.
    use_popularity: adds one known feature, log(10 + the item's number of ratings), as the
        first column of ``X_``. Some people favour hits, and others rarities.
    max_iter: Adam steps on all the ratings. By default 10 after the search for λ, or else 60.

    Fitted: ``X_``, ``item_means_`` and ``votes_`` (for each of ``items_``), ``W_`` and ``b_`` (for
    each of ``users_``), ``best_lambda_``, ``lambda_trials_`` and ``cost_history_``.
    """

    def __init__(
        self,
        n_components: int = 30,
        *,
        lambda_: float | str = "auto",
        shrinkage: float | str = "auto",
        use_popularity: bool = True,
        learning_rate: float = 0.1,
        max_iter: int | None = None,
        random_state: Seed = None,
    ) -> None:
        self.n_components = n_components
        self.lambda_ = lambda_
        self.shrinkage = shrinkage
        self.use_popularity = use_popularity
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.random_state = random_state

    @classmethod
    def as_lectured(cls, n_components: int = 100, lambda_: float = 1.0, **others: Any) -> Self:
        """The course's recipe, which overfits: plain means, a small λ, and 200 steps."""
        recipe: dict[str, Any] = {"shrinkage": 0, "use_popularity": False, "max_iter": 200}
        return cls(n_components, lambda_=lambda_, **(recipe | others))

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from X, two columns of user and item ids, and their ratings y (none for likes)."""
        if isinstance(y, Training):  # From fit_with_draft.
            training = y
        else:
            ratings, kind = read_ratings(X, y)
            ratings, rng = outlier_cap([ratings])(ratings), generator(self.random_state)
            held_out = hold_out(ratings, rng) if self.lambda_ == "auto" else None
            training = _train(self, ratings, kind, held_out, rng)
        ratings, learned = training.ratings, training.factors
        self._X, self._W, self._b = learned.X, learned.W, learned.b
        self._item_means, self._lambda_b = learned.item_means, learned.lambda_b
        self.best_lambda_, self.cost_history_ = learned.lambda_, np.array(training.costs)
        self.lambda_trials_ = pd.DataFrame(
            np.reshape(training.trials, (-1, 2)), columns=["lambda", "loss"]
        )
        self.votes_ = np.bincount(ratings.item, minlength=len(ratings.items))
        self._note_ratings(X, [ratings], learned.kind)
        return self

    @property
    def factors_(self) -> Factors:
        """All that was learned, by position, for models that are built on this one."""
        penalties = self.best_lambda_, self._lambda_b
        return Factors(self.kind_, self._X, self._W, self._b, self._item_means, *penalties)

    X_ = property(lambda self: self._X[:-1], doc="x⁽ⁱ⁾ for each of ``items_``.")
    W_ = property(lambda self: self._W[:-1], doc="w⁽ʲ⁾ for each of ``users_``.")
    b_ = property(lambda self: self._b[:-1], doc="b⁽ʲ⁾ for each of ``users_``.")
    item_means_ = property(lambda self: self._item_means[:-1], doc="μᵢ for each of ``items_``.")

    def predict(self, X: Any) -> np.ndarray:
        """The rating of each (user, item) row, kept within the range seen in training.

        A new user gets the item's mean. A new item counts as an average one with no votes.
        """
        return self._as_rating(self._z_pairs(*self._pairs(X)))

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """R², for scikit-learn's searches. Likes leave no variance to explain, so get nDCG@10."""
        self._check_fitted()
        if self.kind_ == "likes" and sample_weight is None:
            return float(evaluate_lists(self, X, y)["ndcg"])
        return float(super().score(X, y, sample_weight))

    def recommend(self, user: Any, n: int = 10, *, min_votes: int = 0) -> pd.DataFrame:
        """The n best items that ``user`` has not rated: ``item`` and ``score``, best first.

        ``min_votes`` leaves out items with fewer ratings, whose scores are the least certain.
        """
        j = self._user(user)
        return self._list(self._W[j], self._b[j], self._seen_items[self._rows_of(j)], n, min_votes)

    def recommend_for(self, ratings: Any, n: int = 10, *, min_votes: int = 0) -> pd.DataFrame:
        """The same for someone new, from their ``{item: rating}``, with no retraining."""
        items, y = self._history(ratings)
        return self._list(*self._fold_in(items, y), items, n, min_votes)

    def _list(
        self, w: np.ndarray, b: float, seen: np.ndarray, n: int, min_votes: int
    ) -> pd.DataFrame:
        z = self._z(w, b)
        if check_integer("min_votes", min_votes, minimum=0):
            z[:-1][self.votes_ < min_votes] = -np.inf
        return self._best_unseen(z, seen, n)

    def similar_items(self, item: Any, n: int = 10) -> pd.DataFrame:
        """The n items nearest to ``item``: ``item`` and ``distance``, ‖x⁽ᵏ⁾ - x⁽ⁱ⁾‖²."""
        i = self._known_item(item)
        nearest = most_similar(self.X_, i, check_integer("n", n))
        return self._neighbours(nearest, sq_dist(self._X[nearest], self._X[i]))

    def _z_pairs(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        return (
            paired_dots(self._W, users, self._X, items) + self._b[users] + self._item_means[items]
        )

    # The next three go once retrieval/ has moved to factors_ and fit_with_draft.
    def _z(self, w: np.ndarray, b: float, items: Any = slice(None)) -> np.ndarray:
        return self.factors_.scores(w, b, items)

    def _fold_in(self, items: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
        return self.factors_.fold_in(items, y)

    def _learn(self, X: Any, ratings: Ratings, kind: str, held_out: Any, rng: Any) -> Any:
        training = _train(self, ratings, kind, held_out, rng)
        self.fit(X, training)
        draft = training._replace(factors=training.draft or training.factors)
        return CollaborativeFilter().fit(X, draft)


def fit_with_draft(
    X: Any, ratings: Ratings, kind: str, held_out: np.ndarray | None, rng: np.random.Generator
) -> tuple[CollaborativeFilter, Factors | None]:
    """A default filter fitted to ``ratings``, which were read from X, and its draft.

    λ is chosen on the rows ``held_out``, which the draft has not seen. With none, it is None.
    """
    model = CollaborativeFilter()
    training = _train(model, ratings, kind, held_out, rng)
    return model.fit(X, training), training.draft


def _train(
    model: CollaborativeFilter,
    ratings: Ratings,
    kind: str,
    held_out: np.ndarray | None,
    rng: np.random.Generator,
) -> Training:
    """Choose λ on the rows ``held_out``, if any, and then train on all the rows."""
    n_components = check_integer("n_components", model.n_components)
    lambda_ = check_number_or_auto("lambda_", model.lambda_)
    shrinkage = check_number_or_auto("shrinkage", model.shrinkage)
    learning_rate = check_number("learning_rate", model.learning_rate, above_low=True)
    max_iter = None if model.max_iter is None else check_integer("max_iter", model.max_iter)
    if (size := n_components * (len(ratings.users) + len(ratings.items))) > MAX_PARAMETERS:
        raise ValueError(
            f"n_components={n_components:,} makes {size:,} parameters, past the limit of "
            f"{MAX_PARAMETERS:,}. Lower it."
        )
    # Imported here, so that a saved model can serve without loading TensorFlow.
    from tfml.recommend.collaborative.descent import borrowed_descent
    from tfml.recommend.collaborative.training import FIRST_LAMBDA, Trainer

    draft = None
    with borrowed_descent(kind, int(bool(model.use_popularity)), n_components) as descent:
        first = ratings if held_out is None else ratings.rows(~held_out)
        trainer = Trainer(descent, first, shrinkage, learning_rate, rng)
        del first  # So that this copy is freed when the trainer moves on.
        if held_out is not None:
            list(progress_bar(trainer.search(ratings.rows(held_out)), description="Choosing λ"))
            draft = _factors(kind, trainer.lambda_, *trainer.result())
            lambda_ = trainer.lambda_
            trainer.train_on(ratings)
        if lambda_ is None:
            lambda_ = FIRST_LAMBDA * trainer.vanishing_lambda()
        count = max_iter or (STEPS_AFTER_SEARCH if trainer.trials else STEPS_FROM_SCRATCH)
        steps = progress_bar(trainer.steps(lambda_, count), description="Training", total=count)
        costs = list(steps)
        factors = _factors(kind, lambda_, *trainer.result())

    return Training(ratings, factors, draft, costs, trainer.trials)


def _factors(kind: str, lambda_: float, X: np.ndarray, W: np.ndarray, means: Means) -> Factors:
    b, item_means = with_blank_row(means.user), with_blank_row(means.item, means.overall)
    return Factors(kind, X, with_blank_row(W), b, item_means, lambda_, means.user_shrinkage)
