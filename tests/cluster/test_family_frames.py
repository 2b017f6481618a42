"""The lecture functions of the four families, on labelled tables."""

import numpy as np
import pandas as pd
import pytest

from tfml.cluster import (
    KMedoids,
    dbscan,
    em_steps,
    gmm_e_step,
    gmm_m_step,
    linkage,
    linkage_distance,
    medoid,
    reachability,
)
from tfml.similarity import nearest_neighbors, pairwise_distances, scale

TABLE = pd.DataFrame({"age": [20, 22, 25, 60, 64], "pay": [3.0, 1, 2, 9, 7]}, index=list("vwxyz"))
GROUP = pd.Series(["young"] * 3 + ["old"] * 2, index=TABLE.index)

FUNCTIONS = {
    "dbscan": lambda X: dbscan(X, 5, 2),
    "linkage": linkage,
    "linkage_distance": lambda X: linkage_distance(TABLE[:2], X, "ward"),
    "gmm_m_step": lambda X: gmm_m_step(X, np.ones((5, 1))).covs,
    "nearest_neighbors": lambda X: nearest_neighbors(TABLE, X, 2),
    "scale": lambda X: scale(TABLE, X),
}


@pytest.mark.parametrize("call", FUNCTIONS.values(), ids=FUNCTIONS)
def test_real_columns_give_the_clean_result_or_are_named(call):
    for table in TABLE.convert_dtypes(), TABLE.astype({"age": "category"}):
        np.testing.assert_allclose(call(table), call(TABLE.to_numpy()))
    for table in TABLE.astype({"pay": str}), TABLE.assign(pay=pd.array([1, None, 2, 3, 4])):
        with pytest.raises(ValueError, match="Column 'pay'"):
            call(table)


def test_two_clusters_are_matched_by_feature_name():
    assert linkage_distance(TABLE[:1], TABLE.iloc[1:2, ::-1], "single") == pytest.approx(8**0.5)


def test_a_table_of_distances_is_read_by_its_labels():
    D = pairwise_distances(TABLE)
    shuffled = pd.DataFrame(D, TABLE.index, TABLE.index)[list("zxvyw")]
    assert medoid(shuffled, [0, 1, 2]) == 1
    renumbered = pd.DataFrame(D, columns=[4, 2, 0, 3, 1])  # As after a shuffle and reset_index.
    assert medoid(renumbered, [0, 1, 2]) == 1
    np.testing.assert_array_equal(reachability(shuffled, 2), reachability(D, 2))
    model = KMedoids(2, metric="precomputed", random_state=0).fit(shuffled)
    assert model.labels_.tolist() == model.predict(shuffled).tolist() == [0, 0, 0, 1, 1]


def test_a_mixture_from_groupby_is_read_by_its_labels():
    weights, means = GROUP.value_counts(normalize=True), TABLE.groupby(GROUP).mean()
    variances, floor = TABLE.groupby(GROUP).var() * 100, pd.Series({"pay": 500, "age": 1})
    assert list(weights.index) != list(means.index)
    labelled = TABLE, weights, means.iloc[:, ::-1], variances.iloc[::-1, ::-1]
    plain = TABLE.to_numpy(), [0.4, 0.6], means.to_numpy(), variances.to_numpy()
    np.testing.assert_allclose(gmm_e_step(*labelled), gmm_e_step(*plain))
    first = next(em_steps(*labelled, floor=floor))
    np.testing.assert_allclose(first.covs, next(em_steps(*plain, floor=[1, 500])).covs)
    np.testing.assert_allclose(gmm_m_step(TABLE, pd.get_dummies(GROUP)[::-1]).means, means)
