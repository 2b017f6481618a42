"""Cold starts and commands. Each run is a new interpreter, whose own start-up is counted."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import nbformat

from benchmarks.job import Job, python
from tests.exercises.solved_sheets import solved

TABLE = "import numpy as np; X = np.random.default_rng(0).random((500, 4)); "
BASKETS = "baskets = ['mcb', 'mpj', 'mb', 'cj', 'mcb', 'mcbj', 'cbj', 'bc']; "
RATINGS = "from tfml.datasets import load_ratings; r = load_ratings(); "
SURPRISE = """
import surprise
known = surprise.Dataset.load_from_df(r.iloc[:, :3], surprise.Reader()).build_full_trainset()
surprise.SVD(n_epochs=60, lr_all=0.01, reg_all=0.1).fit(known)
"""
ANSWER = """
from tfml.exercises import check
def estimate_gaussian(X): return X.mean(axis=0), X.var(axis=0, ddof=1)
check(estimate_gaussian)
"""


def jobs(data: Path | None) -> Iterator[Job]:
    yield cold(
        "`KMeans`",
        TABLE + "from tfml.cluster import KMeans; KMeans(5).fit(X)",
        sklearn=TABLE + "from sklearn.cluster import KMeans; KMeans(5).fit(X)",
    )
    yield cold(
        "`fp_growth`",
        BASKETS + "from tfml.itemsets import fp_growth; fp_growth(list(map(list, baskets)), 0.3)",
        pyfim=BASKETS + "import fim; fim.fpgrowth(list(map(list, baskets)), supp=30)",
    )
    fit = "from tfml.recommend import CollaborativeFilter as C; C().fit(r.iloc[:, :2], r.rating)"
    yield cold("`CollaborativeFilter`", RATINGS + fit, Surprise=RATINGS + SURPRISE)
    yield cold("`check`", ANSWER)
    yield command("demo", "")
    yield command("lab", "copy only", "--copy-only")
    for sheet, students in ("01_kmeans", 100), ("12_lunar_lander", 100):
        with tempfile.TemporaryDirectory() as folder:
            for student in range(students):
                nbformat.write(solved(sheet), Path(folder, f"{student}.ipynb"))
            yield command("grade", f"{students} of sheet {sheet[:2]}", folder)


def cold(call: str, code: str, **peers: str) -> Job:
    runs = {name: lambda _, theirs=theirs: python("-c", theirs) for name, theirs in peers.items()}
    return Job(call, "import and first call", lambda _: python("-c", code), runs, runs=3, budget=9)


def command(name: str, given: str, *options: str) -> Job:
    return Job(f"`tfml {name}`", given, lambda _: python("-m", "tfml", name, *options), runs=1)
