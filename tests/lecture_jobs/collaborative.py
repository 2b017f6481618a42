from tests.tracing import Job
from tfml import autodiff, recommend
from tfml.recommend import CollaborativeFilter

PAIRS = [("Ann", "a"), ("Ann", "b"), ("Bo", "a"), ("Cy", "b")]
STARS, LABELS = [5, 1, 4, 2], [1, 0, 1, 0]
TUNED = [autodiff.optimizer_step, recommend.l2_penalty, recommend.informed_vectors]
TUNED += [recommend.doubt_penalty, recommend.feature_doubt]
CHOICES = [recommend.choice_axes, recommend.choice_features]


def fit(y=STARS):
    return CollaborativeFilter(2, max_iter=7).fit(PAIRS, y)


def fit_as_lectured(y):
    return CollaborativeFilter.as_lectured(2, max_iter=2).fit(PAIRS, y)


CASES = {
    "ratings": (fit, [*TUNED, *CHOICES, recommend.squared_error]),
    "labels": (lambda: fit(LABELS), [*TUNED, *CHOICES, recommend.cross_entropy]),
    "likes": (lambda: fit(None), [*TUNED, recommend.cross_entropy]),
    "as lectured": (
        lambda: fit_as_lectured(STARS),
        [recommend.normalize_ratings, recommend.cofi_adam_loop, recommend.cofiCostFuncV],
    ),
    "labels as lectured": (
        lambda: fit_as_lectured(LABELS),
        [autodiff.descend, autodiff.optimizer_step, recommend.binary_cofi_cost],
    ),
    "predict": (lambda: fit().predict(PAIRS), [recommend.predict_pairs]),
    "recommend": (lambda: fit().recommend("Bo"), [recommend.predict_pairs, recommend.top_k]),
    "newcomer": (lambda: fit().recommend_for({"a": 5}), [recommend.fold_in_user]),
    "newcomer's labels": (lambda: fit(LABELS).recommend_for({"a": 1}), [recommend.fold_in_user]),
    "similar items": (lambda: fit().similar_items("a"), [recommend.most_similar]),
}
JOBS = [Job(CollaborativeFilter, case, *job) for case, job in CASES.items()]
