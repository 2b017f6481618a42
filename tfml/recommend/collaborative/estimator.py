"""The collaborative filter, for people with data."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import RegressorMixin

from tfml._base.validation import (
    Seed,
    check_integer,
    check_number,
    check_number_or_auto,
    check_option,
    generator,
)
from tfml._deferred import tf
from tfml.recommend.base import Recommender, one_history
from tfml.recommend.collaborative.choices import Choices
from tfml.recommend.collaborative.factors import Factors
from tfml.recommend.collaborative.kinship import taste_bonus, within_scale
from tfml.recommend.collaborative.lecture import predict_pairs
from tfml.recommend.collaborative.settings import Settings
from tfml.recommend.data.ids import locate
from tfml.recommend.data.ratings import Ratings, hold_out, read_ratings
from tfml.recommend.metrics import evaluate_lists
from tfml.recommend.shelf import Lists, Pairs, Shelf
from tfml.recommend.two_tower.lecture import most_similar, sq_dist

MAX_PARAMETERS = 1_000_000_000


class CollaborativeFilter(RegressorMixin, Recommender):
    """Predicts w⁽ʲ⁾·x⁽ⁱ⁾ + b⁽ʲ⁾ + μᵢ, having learned X, W and b with GradientTape and Adam.

    Labels that are all 0 or 1 switch it to the sigmoid and cross-entropy, and so do likes with
    no labels at all. It then predicts probabilities.

    Parameters
    ----------
    n_components : int
        The number of features learned for each item. All the users' and items' together are
        limited to a billion.
    lambda_ : float or "auto"
        The notes' λ. "auto" starts below the λ at which all features vanish, and lowers it by 40%
        until a held-out tenth of the ratings stops improving. The fewer those ratings are,
        the more a lower λ must gain.
    shrinkage : float or "auto"
        How many imaginary average votes steady each μᵢ and each b, whose penalty is
        (shrinkage / 2) Σ b². The means are also corrected for harsh and kind raters. "auto"
        estimates it from the data. 0 gives the notes' plain means and leaves b unpenalised.
    use_popularity : bool
        Whether to add one known feature, log(10 + the item's number of ratings), as the first
        column of ``X_``. Some people favour hits, and others rarities.
    learning_rate : float
        Adam's learning rate. The tuned recipe applies it to standardised ratings, and lowers it
        over the last steps.
    max_iter : int or None
        Adam steps on all the ratings. By default there are 15 after the search for λ, or else 60.
    recipe : "tuned" or "lecture"
        "tuned" trains on the list of observed ratings. "lecture" is the notes' loop on the whole
        matrix; ``as_lectured`` sets it up.
    random_state : int, Generator or None
        The same number gives the same model.
    n_axes : int
        How many principal axes of R describe who rated what. Each x, w, b and μ is then a free
        part plus a learned map of those features: see ``informed_vectors``. 0 leaves them out, as
        do likes and ``recipe="lecture"``.
    use_doubt : bool
        Whether the tuned recipe adds ``doubt_penalty``, which holds back what rests on few ratings.

    Attributes
    ----------
    users_, items_ : arrays
        The ids, sorted.
    X_, item_means_, votes_ : arrays
        x⁽ⁱ⁾, μᵢ and the number of ratings, for each of ``items_``.
    W_, b_ : arrays
        w⁽ʲ⁾ and b⁽ʲ⁾, for each of ``users_``.
    kind_ : "ratings", "binary" or "likes"
        What y held.
    rating_range_ : tuple
        The lowest and the highest rating in training.
    best_lambda_ : float
        The λ that was used.
    lambda_trials_ : DataFrame
        Each ``lambda`` that was tried, and its held-out ``loss``.
    cost_history_ : array
        The cost before each step on all the ratings.

    Examples
    --------
    Ann and Bo like film a and not film b. Cy agrees about a, and has not seen b.

    >>> pairs = [("Ann", "a"), ("Ann", "b"), ("Bo", "a"), ("Bo", "b"), ("Cy", "a")]
    >>> model = CollaborativeFilter(2, random_state=0).fit(pairs, [5, 1, 5, 1, 5])
    >>> model.recommend("Cy")["item"].tolist()
    ['b']
    >>> bool(model.predict([("Cy", "b")])[0] < 3)
    True
    """

    def __init__(
        self,
        n_components: int = 16,
        *,
        lambda_: float | str = "auto",
        shrinkage: float | str = "auto",
        use_popularity: bool = True,
        learning_rate: float = 0.1,
        max_iter: int | None = None,
        recipe: str = "tuned",
        random_state: Seed = None,
        n_axes: int = 50,
        use_doubt: bool = True,
    ) -> None:
        self.n_components = n_components
        self.lambda_ = lambda_
        self.shrinkage = shrinkage
        self.use_popularity = use_popularity
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.recipe = recipe
        self.random_state = random_state
        self.n_axes = n_axes
        self.use_doubt = use_doubt

    @classmethod
    def as_lectured(cls, n_components: int = 100, lambda_: float = 1.0, **others: Any) -> Self:
        """The course's recipe and nothing else, which overfits.

        ``fit`` then runs ``normalize_ratings`` and ``cofi_adam_loop``: 200 steps of Adam at a rate
        of 0.1 on ``cofiCostFuncV``, from small random numbers. Labels 0 and 1 get the same loop on
        ``binary_cofi_cost``, with no means. For likes alone, every cell also counts once as a 0.
        It works on the whole (items, users) matrix, so it is slow, and refuses one of over 50
        million cells.

        Parameters
        ----------
        n_components : int
            The number of features learned for each item.
        lambda_ : float
            The notes' λ.
        **others : keyword arguments
            Any other parameter. The notes' loop has no ``shrinkage``, ``use_popularity``,
            ``n_axes``, ``use_doubt`` or ``lambda_="auto"``, so asking for one of those also sets
            ``recipe="tuned"``.

        Returns
        -------
        CollaborativeFilter
            It is not fitted yet.
        """
        plain: dict[str, Any] = {"shrinkage": 0, "use_popularity": False, "max_iter": 200}
        plain |= {"n_axes": 0, "use_doubt": False}
        model = cls(n_components, lambda_=lambda_, **(plain | others))
        adds = model._adds_to_the_notes() or model.n_axes or model.use_doubt
        model.recipe = others.get("recipe", "tuned" if adds else "lecture")
        return model

    def _adds_to_the_notes(self) -> bool:
        return self.lambda_ == "auto" or self.shrinkage != 0 or bool(self.use_popularity)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn every item's features and every user's tastes.

        Parameters
        ----------
        X : table of shape (ratings, 2)
            A user id and an item id in each row.
        y : array of shape (ratings,) or None
            The ratings, or labels 0 and 1. None means that every row is a like.

        Returns
        -------
        self : CollaborativeFilter
        """
        ratings, kind = read_ratings(X, y)
        rng = generator(self.random_state)
        held_out = hold_out(ratings, rng) if self.lambda_ == "auto" else None
        settings = self._settings(ratings)
        # Imported here, so that a saved model can serve without loading TensorFlow.
        from tfml.recommend.collaborative.as_lectured import train_as_lectured
        from tfml.recommend.collaborative.tuned import train

        if self.recipe == "lecture":
            learned, costs, trials = train_as_lectured(ratings, kind, settings, rng)
        else:
            learned, costs, trials = train(ratings, kind, settings, held_out, rng)

        self._X, self._W, self._b = learned.X, learned.W, learned.b
        self._item_means, self._lambda_b = learned.item_means, learned.lambda_b
        self._choices = learned.choices and learned.choices._asdict()
        self._B, self._X_doubt = learned.B, learned.X_doubt
        self._mean, self._spread = float(ratings.y.mean()), float(ratings.y.std()) or 1.0
        self._n_learned = settings.n_components  # The last columns of X.
        knows_fans = self.recipe == "tuned" and kind != "likes"
        self._liked = ratings.y >= min(self._mean, ratings.y.max()) if knows_fans else None
        self.best_lambda_, self.cost_history_ = learned.lambda_, np.array(costs)
        self.lambda_trials_ = pd.DataFrame(np.reshape(trials, (-1, 2)), columns=["lambda", "loss"])
        self.votes_ = np.bincount(ratings.item, minlength=len(ratings.items))
        self._note_ratings(X, [ratings], kind)
        return self

    def _settings(self, ratings: Ratings) -> Settings:
        check_option("recipe", self.recipe, ("tuned", "lecture"))
        settings = Settings(
            n_components=check_integer("n_components", self.n_components),
            lambda_=check_number_or_auto("lambda_", self.lambda_),
            shrinkage=check_number_or_auto("shrinkage", self.shrinkage),
            use_popularity=bool(self.use_popularity),
            learning_rate=check_number("learning_rate", self.learning_rate, above_low=True),
            max_iter=None if self.max_iter is None else check_integer("max_iter", self.max_iter),
            n_axes=check_integer("n_axes", self.n_axes, minimum=0),
            use_doubt=bool(self.use_doubt),
        )
        if self.recipe == "lecture" and self._adds_to_the_notes():
            raise ValueError(
                'recipe="lecture" adds nothing to the notes, so it needs a number for lambda_, '
                'shrinkage=0 and use_popularity=False. Use as_lectured(), or recipe="tuned".'
            )
        size = settings.n_components * (len(ratings.users) + len(ratings.items))
        if size > MAX_PARAMETERS:
            raise ValueError(
                f"n_components={settings.n_components:,} makes {size:,} parameters, past the limit "
                f"of {MAX_PARAMETERS:,}. Lower it."
            )
        if tf.distribute.has_strategy():
            raise ValueError(
                "CollaborativeFilter and RetrieveAndRank train on one device. Call fit outside "
                "strategy.scope(), or use TwoTower, which can be distributed."
            )
        return settings

    @property
    def factors_(self) -> Factors:
        """All that was learned, by position, for models that are built on this one."""
        penalties = self.best_lambda_, self._lambda_b
        learned = self._X, self._W, self._b, self._item_means
        choices = Choices(**self._choices) if self._choices else None
        return Factors(self.kind_, *learned, *penalties, choices, self._B, self._X_doubt)

    def _restore(self, state: dict[str, Any]) -> None:
        # Files of formats 1 and 2 hold models that had none of these additions.
        plain = {
            "n_axes": 0,
            "use_doubt": False,
        }
        super()._restore(plain | dict.fromkeys(["_choices", "_B", "_X_doubt", "_liked"]) | state)

    X_ = property(lambda self: self._X[:-1], doc="x⁽ⁱ⁾ for each of ``items_``.")
    W_ = property(lambda self: self._W[:-1], doc="w⁽ʲ⁾ for each of ``users_``.")
    b_ = property(lambda self: self._b[:-1], doc="b⁽ʲ⁾ for each of ``users_``.")
    item_means_ = property(lambda self: self._item_means[:-1], doc="μᵢ for each of ``items_``.")

    def predict(self, X: Any) -> np.ndarray:
        """The rating of each (user, item) row, kept within the range seen in training.

        A new user gets the item's mean. A new item counts as an average one with no votes.

        Parameters
        ----------
        X : table of shape (rows, 2)
            A user id and an item id in each row.

        Returns
        -------
        array of shape (rows,)
            Ratings, or probabilities if the model learned from labels.
        """
        j, i = self._pairs(X)
        z = predict_pairs.unchecked(self._X, self._W, self._b, self._item_means, i, j)
        return self._as_rating(z)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """R², for scikit-learn's searches. Likes leave no variance to explain, so get nDCG at 10.

        Parameters
        ----------
        X, y : table and array
            Held-out rows, as for ``fit``.
        sample_weight : array or None
            How much each row counts in R².

        Returns
        -------
        float
            Higher is better, and 1 is perfect.
        """
        self._check_fitted()
        if self.kind_ == "likes" and sample_weight is None:
            return float(evaluate_lists(self, X, y)["ndcg"])
        return float(super().score(X, y, sample_weight))

    def recommend(
        self,
        user: Any,
        n: int = 10,
        *,
        min_votes: int = 0,
        include_seen: bool = False,
        among: Any = None,
        exclude: Any = None,
    ) -> pd.DataFrame:
        """The best items that a user has not rated.

        Parameters
        ----------
        user : id
            An unknown user counts as one with no ratings.
        n : int
            The length of the list.
        min_votes : int
            Items with fewer ratings are left out, since their scores are the least certain.
        include_seen : bool
            Whether the items that the user has rated may be listed too.
        among, exclude : collections of item ids, optional
            Only the items of ``among`` are listed, and none of ``exclude``.

        Returns
        -------
        DataFrame
            ``item`` and ``score``, best first.
        """
        shelf = self._shelf(include_seen, among, exclude, min_votes)
        return self._frame(self._lists([user], check_integer("n", n), shelf))

    def recommend_for(
        self,
        ratings: Any,
        n: int = 10,
        *,
        min_votes: int = 0,
        include_seen: bool = False,
        among: Any = None,
        exclude: Any = None,
        use_likeness: bool = True,
    ) -> pd.DataFrame:
        """The best items for someone new, whose w and b come from ``fold_in_user``.

        A few ratings move the predictions too little to make a personal list. So the score blends
        an item's predicted rating with its likeness to the items that were rated highly, and its
        unlikeness to those rated low. It stays within the scale of the ratings. A model of likes
        needs no blend, and ``as_lectured`` makes none.

        Parameters
        ----------
        ratings : dict
            Their ``{item: rating}``.
        n, min_votes, include_seen, among, exclude : as for ``recommend``
            They shape the list.
        use_likeness : bool
            False makes the score the predicted rating alone.

        Returns
        -------
        DataFrame
            ``item`` and ``score``, best first.
        """
        items, y = self._history(ratings)
        w, b = self.factors_.fold_in(items, y)
        shelf, n = self._shelf(include_seen, among, exclude, min_votes), check_integer("n", n)
        seen = one_history(items)
        check_option("use_likeness", use_likeness, (False, True))
        if not use_likeness or self._liked is None or len(items) == 0:
            return self._frame(self._best(w[None], np.array([b]), seen, n, shelf))
        z, bonus = self.factors_.scores(w, b)[:-1], self._taste_bonus(items, y)
        if self.kind_ == "ratings":
            merit = within_scale(z, bonus * self._spread, *self.rating_range_)
        else:
            merit = z + bonus  # These are logits, which the sigmoid keeps between 0 and 1.
        row, item, merit = shelf.best(merit[None], seen, n)
        return self._frame(Lists(row, item, self._as_rating(merit)))

    def _taste_bonus(self, items: np.ndarray, y: np.ndarray) -> np.ndarray:
        shape, known = (len(self.users_), len(self.items_)), items >= 0
        fans = sparse.csr_array((self._liked, self._seen_items, self._seen_starts), shape, float)
        learned = self.X_[:, -self._n_learned :]
        feeling = (y[known] - self._mean) / self._spread
        return taste_bonus(learned, fans, self.votes_, items[known], feeling)

    def _shelf(self, include_seen: bool, among: Any, exclude: Any, min_votes: int = 0) -> Shelf:
        shelf = super()._shelf(include_seen, among, exclude)
        return shelf.keeping(self.votes_ >= check_integer("min_votes", min_votes, minimum=0))

    def _lists(self, users: Any, n: int, shelf: Shelf) -> Lists:
        j = locate(self.users_, users, "user")
        return self._best(self._W[j], self._b[j], self._seen(j), n, shelf)

    def _best(self, W: np.ndarray, b: np.ndarray, seen: Pairs, n: int, shelf: Shelf) -> Lists:
        def score(j: np.ndarray, i: np.ndarray) -> np.ndarray:
            return predict_pairs.unchecked(self._X, W, b, self._item_means, i, j)

        row, item, z = shelf.best_dots(W, self.X_, self.item_means_, seen, n, score)
        return Lists(row, item, self._as_rating(z))

    def similar_items(self, item: Any, n: int = 10) -> pd.DataFrame:
        """The items k with the smallest ‖x⁽ᵏ⁾ - x⁽ⁱ⁾‖².

        Parameters
        ----------
        item : id
            The item i, which must have been in training.
        n : int
            The length of the list.

        Returns
        -------
        DataFrame
            ``item`` and squared ``distance``, nearest first.
        """
        i = self._known_item(item)
        nearest = most_similar.unchecked(self.X_, i, check_integer("n", n))
        return self._neighbours(nearest, sq_dist.unchecked(self._X[nearest], self._X[i]))
