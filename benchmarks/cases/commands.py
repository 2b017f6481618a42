"""Imports and commands. Every call starts a new interpreter, whose own start-up is counted."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

import nbformat

from benchmarks.sweep.contest import Contest, Shape, cases
from tests.exercises.solved_sheets import solved

# A name from each package, and the nearest thing in a peer.
IMPORTS = {
    "anomaly.GaussianAnomalyDetector": {"scikit-learn": "sklearn.covariance.EllipticEnvelope"},
    "cluster.KMeans": {"scikit-learn": "sklearn.cluster.KMeans"},
    "cluster.find_closest_centroids": {"SciPy": "scipy.cluster.vq.vq"},
    "exercises.check": {},
    "itemsets.fp_growth": {
        "mlxtend": "mlxtend.frequent_patterns.fpgrowth",
        "pyfim": "fim.fpgrowth",
    },
    "pca.PCA": {"scikit-learn": "sklearn.decomposition.PCA"},
    "probability.NaiveBayes": {"scikit-learn": "sklearn.naive_bayes.BernoulliNB"},
    "probability.entropy": {"SciPy": "scipy.stats.entropy"},
    "recommend.CollaborativeFilter": {"Surprise": "surprise.SVD"},
    "recommend.TwoTower": {"Keras": "keras.Model"},
    "regression.Ridge": {"scikit-learn": "sklearn.linear_model.Ridge"},
    "rl.compute_loss": {"Stable-Baselines3": "stable_baselines3.DQN", "SBX": "sbx.DQN"},
    "similarity.euclidean": {"SciPy": "scipy.spatial.distance.euclidean"},
}
BASE = "Most of the import is scikit-learn's base class, which loads scipy.stats and pandas."
CAUSES = {
    "itemsets.fp_growth": "Four fifths of the import is NumPy and pandas; pyfim is one C module.",
    "recommend.TwoTower": "All but a few percent of the import is Keras and TensorFlow.",
    "rl.compute_loss": "All but a few percent of the import is Keras and TensorFlow.",
}


def python(*words: str | Path) -> None:
    subprocess.run([sys.executable, *words], check=True, capture_output=True)


def import_from(name: str) -> None:
    module, _, member = name.rpartition(".")
    python("-c", f"from {module} import {member}")


@cases()
def imports(shape: Shape) -> Iterator[Contest]:
    yield Contest("import (tfml)", partial(python, "-c", "import tfml"))
    yield Contest("import (backend.tf)", partial(import_from, "tfml.backend.tf"))
    for name, others in IMPORTS.items():
        peers = {library: partial(import_from, theirs) for library, theirs in others.items()}
        ours = partial(import_from, f"tfml.{name}")
        yield Contest(f"import ({name})", ours, peers, same=None, cause=CAUSES.get(name, BASE))


@cases()
def commands(shape: Shape) -> Iterator[Contest]:
    def tfml_in_new_folder(*words: str) -> None:
        python("-m", "tfml", *words, mkdtemp(dir=shape.path("")))

    yield Contest("tfml --help", partial(python, "-m", "tfml", "--help"))
    yield Contest("tfml lab --copy-only", partial(tfml_in_new_folder, "lab", "--copy-only"))
    yield Contest("tfml demo", partial(tfml_in_new_folder, "demo"))


@cases(usual=5, small=1, dtypes=("float64",), unit="notebooks")
def grading(shape: Shape) -> Iterator[Contest]:
    (folder := shape.path("class")).mkdir()
    notebook = nbformat.writes(solved("01_kmeans"))
    for student in range(shape.rows):
        (folder / f"{student}.ipynb").write_text(notebook, encoding="utf-8")
    options = ["--output", shape.path("marks.csv"), "--overwrite"]
    yield Contest("tfml grade", partial(python, "-m", "tfml", "grade", folder, *options))
