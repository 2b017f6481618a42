from functools import cache

from tests.tracing import Job
from tfml import autodiff, recommend
from tfml.recommend import RetrieveAndRank, TwoTower

PAIRS = [("Ann", "a"), ("Ann", "b"), ("Bo", "a"), ("Cy", "c")]
SHOP = [(j, i) for j in range(6) for i in range(6) if (i + j) % 3]
STARS, LABELS = [5, 1, 4, 2], [1, 0, 1, 0]
TRAINING = [
    recommend.build_tower,
    recommend.two_tower_model,
    recommend.with_id_vector,
    recommend.unit_vectors,
    autodiff.optimizer_step,
]


def fit_towers(y=STARS):
    return TwoTower(4, hidden_layers=[4], epochs=1, random_state=0).fit(PAIRS, y)


def lists(y=None, **options):
    return RetrieveAndRank(random_state=0, **options).fit(PAIRS, y)


towers = cache(fit_towers)
FROM_VECTORS, RANKING = recommend.predict_from_vectors, recommend.retrieve_and_rank
TOWERS = {
    "ratings": (fit_towers, [*TRAINING, recommend.two_tower_cost]),
    "labels": (lambda: fit_towers(LABELS), [*TRAINING, recommend.two_tower_cost]),
    "likes": (lambda: fit_towers(None), [*TRAINING, recommend.two_tower_likes_cost]),
    "predict": (lambda: towers().predict(PAIRS), [FROM_VECTORS]),
    "recommend": (lambda: towers().recommend("Bo"), [FROM_VECTORS, recommend.top_k]),
    "newcomer": (lambda: towers().recommend_for({"a": 5}), [recommend.unit_vectors, FROM_VECTORS]),
    "similar items": (lambda: towers().similar_items("a"), [recommend.most_similar]),
}
LISTS = {
    "fit": (
        lambda: RetrieveAndRank(random_state=0).fit(SHOP),
        [autodiff.optimizer_step, recommend.ranker_cost, recommend.ease_vectors],
    ),
    "times": (lambda: RetrieveAndRank().fit(PAIRS, times=[1, 2, 3, 4]), [recommend.fade]),
    "predict": (lambda: lists(STARS).predict(PAIRS), [recommend.predict_pairs]),
    "recommend": (lambda: lists().recommend("Bo"), [RANKING]),
    "candidates": (lambda: lists().candidates("Bo"), [RANKING]),
    "newcomer": (lambda: lists(STARS).recommend_for({"a": 5}), [recommend.fold_in_user, RANKING]),
    "whole catalogue": (lambda: lists(n_candidates=None).recommend("Bo"), [recommend.top_k]),
    "similar items": (lambda: lists().similar_items("a"), [recommend.sq_dist]),
}
JOBS = [Job(TwoTower, case, *job) for case, job in TOWERS.items()]
JOBS += [Job(RetrieveAndRank, case, *job) for case, job in LISTS.items()]
