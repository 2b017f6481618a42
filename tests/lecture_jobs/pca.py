import numpy as np

from tests.tracing import Job
from tfml import pca
from tfml.pca import PCA

X = np.random.default_rng(0).normal(size=(20, 4))

JOBS = [
    Job(PCA, "fit", lambda: PCA().fit(X), [pca.pca_fit, pca.pca_project]),
    Job(PCA, "long fit", lambda: PCA().fit(np.tile(X, (5000, 1))), [pca.principal_axes]),
    Job(PCA, "wide", lambda: PCA(2).fit(X.T), [pca.wide_principal_axes, pca.principal_axes]),
    Job(PCA, "transform", lambda: PCA(2).fit_transform(X), [pca.pca_project]),
    Job(PCA, "inverse", lambda: PCA().fit(X).inverse_transform(X), [pca.pca_reconstruct]),
]
