"""How often ``elbow`` is right, on data with and without clusters: python -m benchmarks.elbows"""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist, pdist

from tfml.cluster import KMeans, elbow

FEATURES = 1, 2, 4, 10, 50
TOP = 16


def problems(rng: np.random.Generator) -> Iterator[tuple[str, np.ndarray, int | None]]:
    """A name, the examples, and their true K."""
    for n, m in product(FEATURES, (150, 400, 1000)):
        yield "one Gaussian", rng.normal(size=(m, n)), None
        yield "one tilted Gaussian", rng.normal(size=(m, n)) @ rng.normal(size=(n, n)), None
        yield "uniform", rng.random((m, n)), None
    for n, K, gap in product(FEATURES, (2, 3, 4, 7, 12), (8, 15)):
        candidates, chosen = rng.random((5 * K, n)), [0]
        for _ in range(K - 1):
            chosen.append(int(cdist(candidates, candidates[chosen]).min(axis=1).argmax()))
        centres = candidates[chosen] * gap / pdist(candidates[chosen]).min()
        X = rng.normal(centres.repeat(rng.integers(30, 120, K), axis=0))
        yield f"clusters {gap} sigma apart", X * 10 ** rng.uniform(-6, 6), K


def main() -> None:
    rng, rows = np.random.default_rng(0), []
    for name, X, K in problems(rng):
        J = pd.Series(
            {k: KMeans(k, random_state=rng).fit(X).distortion_ for k in range(1, TOP + 1)}
        )
        right = [elbow(J.loc[:top]) == K for top in range((K or 2) + 1, TOP + 1)]
        rows.append((name, 1, right[-1], all(right)))
    columns = ["data", "sets", f"right for K = 1 to {TOP}", "right for every range past K"]
    print(pd.DataFrame(rows, columns=columns).groupby("data").sum().to_string())


if __name__ == "__main__":
    main()
