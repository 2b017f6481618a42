from functools import partial

import numpy as np

from tests.tracing import Job
from tfml import similarity
from tfml.similarity import distance_contrast, nearest_neighbors, pairwise_distances

X = np.random.default_rng(0).normal(size=(40, 12))
SCALERS = {
    similarity.MinMaxScaler: [similarity.scale],
    similarity.MaxScaler: [similarity.scale],
    similarity.ZScoreScaler: [similarity.scale, similarity.mean_and_deviation],
}

JOBS = [
    *(Job(each, "fit", partial(each().fit, X), lectures) for each, lectures in SCALERS.items()),
    *(
        Job(each, "transform", partial(each().fit(X).transform, X), [similarity.rescale])
        for each in SCALERS
    ),
    # The orders 1, 2 and infinity otherwise go to SciPy's compiled loops.
    Job(pairwise_distances, "close-pairs", lambda: pairwise_distances(X), [similarity.euclidean]),
    Job(pairwise_distances, "q=3", lambda: pairwise_distances(X, q=3), [similarity.minkowski]),
    Job(nearest_neighbors, "q=3", lambda: nearest_neighbors(X, X, q=3), [similarity.minkowski]),
    Job(distance_contrast, "q=2", lambda: distance_contrast(X), [similarity.relative_contrast]),
]
