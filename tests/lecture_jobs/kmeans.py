import numpy as np

from tests.tracing import Job
from tfml.cluster import (
    KMeans,
    MiniBatchKMeans,
    cluster_sums,
    compare_k,
    compute_centroids,
    distortion,
    draw_by_weight,
    find_closest_centroids,
    init_centroids,
    kmeans_steps,
    minibatch_step,
    restart_empty_clusters,
    silhouette_from_totals,
    silhouette_score,
)

SMALL = np.random.default_rng(0).normal(size=(100, 2))
# Whole numbers, as in a photograph, so that some examples are close calls.
LARGE = np.random.default_rng(0).integers(20, size=(20_000, 3))
STEPS = [find_closest_centroids, compute_centroids, distortion]
LARGE_STEPS = [draw_by_weight, cluster_sums, find_closest_centroids]
BATCHES = [minibatch_step, cluster_sums, find_closest_centroids]


def fitted(X, K=3, kind=KMeans, **options):
    return kind(K, random_state=0, **options).fit(X)


def predicting(centroids, X):
    model = fitted(centroids, len(centroids))
    return lambda: model.predict(X)


def streaming():
    model = fitted(SMALL, kind=MiniBatchKMeans)
    return lambda: model.partial_fit(SMALL)


JOBS = [
    Job(KMeans, "fit", lambda: fitted(SMALL), [draw_by_weight, kmeans_steps, *STEPS]),
    Job(KMeans, "large fit", lambda: fitted(LARGE[:9000], 8), [*LARGE_STEPS, *STEPS]),
    # The means and J of weighted rows are restated, and merged repeats are weighted rows.
    Job(KMeans, "repeated rows", lambda: fitted(LARGE, 8), LARGE_STEPS),
    Job(KMeans, "restarts", lambda: fitted(LARGE[:500], init="random"), [init_centroids, *STEPS]),
    Job(
        KMeans,
        "empty cluster",
        lambda: fitted(LARGE, init=99 * np.eye(3) + [[0], [0], [99]], max_iter=2),
        [restart_empty_clusters],
    ),
    Job(KMeans, "predict", predicting(SMALL[:3], SMALL), [find_closest_centroids]),
    Job(KMeans, "large predict", predicting(np.eye(3), LARGE), [find_closest_centroids]),
    Job(MiniBatchKMeans, "fit", lambda: fitted(SMALL, kind=MiniBatchKMeans), BATCHES),
    Job(MiniBatchKMeans, "partial_fit", streaming(), BATCHES),
    Job(compare_k, "default", lambda: compare_k(SMALL, [2, 3]), [kmeans_steps, *STEPS]),
    Job(
        silhouette_score,
        "default",
        lambda: silhouette_score(SMALL, SMALL[:, 0] > 0),
        [silhouette_from_totals],
    ),
]
