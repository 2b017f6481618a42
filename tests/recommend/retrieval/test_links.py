"""Exact EASE among the best-known items."""

import numpy as np
import pandas as pd

from tfml.recommend import RetrieveAndRank


def test_a_sequel_is_found_although_the_main_axes_blur_it():
    rng = np.random.default_rng(0)
    firsts = [(u, 2 * i) for u in range(400) for i in rng.choice(60, 8, replace=False)]
    rows = firsts + [(u, i + 1) for u, i in firsts]
    X, y = pd.DataFrame(rows, columns=["user", "item"]), rng.integers(3, 6, len(rows))
    model = RetrieveAndRank(n_components=4, random_state=0).fit(X, y)
    assert model.ranking_weights_["links"] > 0
    assert set(model.recommend_for({10: 4, 46: 4, 80: 4}, n=3)["item"]) == {11, 47, 81}
