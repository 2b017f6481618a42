"""What all the families' estimators have in common."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import make_blobs
from sklearn.utils.estimator_checks import check_estimator

from tests.cluster.random_draws import RANDOM_DRAWS
from tfml.cluster import (
    DBSCAN,
    OPTICS,
    AgglomerativeClustering,
    GaussianMixture,
    KMedoids,
    MiniBatchKMeans,
)

X = (make_blobs(40, random_state=1)[0] * 5 + 80).round()
MODELS = [
    MiniBatchKMeans(3, random_state=0),
    KMedoids(3, random_state=0),
    AgglomerativeClustering(3),
    DBSCAN(7),
    OPTICS(),
    GaussianMixture(3, random_state=0),
]
every_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)


@pytest.mark.parametrize(
    "model",
    [
        MiniBatchKMeans(2),
        KMedoids(2),
        AgglomerativeClustering(),
        AgglomerativeClustering(linkage="average"),
        DBSCAN(),
        OPTICS(),
        GaussianMixture(),
        GaussianMixture(2, covariance_type="diag"),
    ],
    ids=repr,
)
def test_scikit_learn_conventions(model):
    results = check_estimator(model, on_skip=None, expected_failed_checks=RANDOM_DRAWS)
    assert sum(result["status"] == "passed" for result in results) > 35


@every_model
def test_data_as_people_have_it(model):
    expected = clone(model).fit_predict(X)
    assert len(set(expected) - {-1}) == 3
    for form in (
        X.tolist(),
        X.astype(np.uint8),
        X.astype(np.float32),
        pd.DataFrame(X).astype("Int64"),
    ):
        np.testing.assert_array_equal(clone(model).fit_predict(form), expected)


@every_model
def test_a_failed_fit_names_the_column_and_keeps_the_model(model):
    model = clone(model).fit(X)
    before = dict(vars(model))
    with pytest.raises(ValueError, match="Column 'b' of X holds a missing value"):
        model.fit(pd.DataFrame({"a": X[:, 0], "b": np.nan}))
    assert all(vars(model)[name] is value for name, value in before.items())


ANSWERS = {
    MiniBatchKMeans: lambda m: [*m.labels_, *m.counts_, *m.transform(X[:2]).ravel()],
    KMedoids: lambda m: [*m.labels_, *m.medoid_indices_, *m.transform(X[:2]).ravel()],
    AgglomerativeClustering: lambda m: [*m.labels_, *m.cut(5), *m.cut(height=9)],
    DBSCAN: lambda m: [*m.labels_, *m.core_sample_indices_],
    OPTICS: lambda m: [*m.labels_, *m.cut(6), *m.predecessor_],
    GaussianMixture: lambda m: [*m.score_samples(X[:5]), m.bic(X), *m.log_likelihoods_],
}


@every_model
def test_saving(model, check_saving):
    check_saving(clone(model).fit(X), ANSWERS[type(model)])
