from functools import partial

import numpy as np
from scipy.spatial.distance import pdist

from tests.tracing import Job
from tfml import cluster
from tfml.cluster import DBSCAN, OPTICS, AgglomerativeClustering, GaussianMixture, KMedoids, linkage
from tfml.probability import mvn_logpdf, mvn_sample
from tfml.similarity import euclidean

MANY = np.random.default_rng(0).normal(size=(1200, 12))
X = MANY[:60, :2]
mixture = GaussianMixture(2, random_state=0).fit(X)

E_STEP = [cluster.gmm_e_step, mvn_logpdf]
M_STEP = [cluster.gmm_m_step, cluster.weighted_covariances, cluster.floor_covariances]
LINKAGES = {
    "ward": [cluster.squared_ward_distance],
    "single": [cluster.optics_steps],
    "complete": [cluster.merged_distance],
    "average": [cluster.merged_distance],
}


def fit(model, case, lectures, data=X):
    return Job(type(model), case, partial(model.fit, data), lectures)


JOBS = [
    fit(KMedoids(3, random_state=0), "fit", [cluster.medoid, cluster.swap_changes]),
    fit(DBSCAN(), "fit", [cluster.dbscan, cluster.has_neighbors]),
    fit(DBSCAN(2), "many-rows-and-features", [euclidean], MANY),
    fit(OPTICS(), "fit", [cluster.core_distances, cluster.optics_steps]),
    *(fit(AgglomerativeClustering(linkage=name), name, each) for name, each in LINKAGES.items()),
    Job(
        linkage,
        "table",
        partial(linkage, pdist(X), "ward", "precomputed"),
        [cluster.merged_ward_distance],
    ),
    *(Job(linkage, name, partial(linkage, X, name), each) for name, each in LINKAGES.items()),
    *(
        fit(
            GaussianMixture(2, covariance_type=kind, random_state=0),
            kind,
            [cluster.em_steps, *E_STEP, *M_STEP],
        )
        for kind in ("full", "diag")
    ),
    Job(GaussianMixture, "predict", lambda: mixture.predict(X), E_STEP),
    Job(GaussianMixture, "sample", mixture.sample, [mvn_sample]),
]
