import numpy as np

from tests.tracing import Job
from tfml.anomaly import GaussianAnomalyDetector as Detector
from tfml.anomaly import (
    estimate_gaussian,
    log_density,
    log_frequency,
    precision_recall_f1,
    select_threshold,
)
from tfml.cluster import gmm_m_step
from tfml.probability import covariance, mvn_logpdf

X = np.random.default_rng(0).lognormal(size=(60, 3))
y = X[:, 0] > 3
diagonal, full = Detector().fit(X), Detector(covariance_type="full").fit(X)

JOBS = [
    Job(Detector, "fit", lambda: Detector().fit(X), [estimate_gaussian, log_density]),
    Job(Detector, "predict", lambda: diagonal.predict(X), [log_density]),
    Job(
        Detector,
        "full-fit",
        lambda: Detector(covariance_type="full").fit(X),
        [estimate_gaussian, covariance, mvn_logpdf],
    ),
    Job(Detector, "full-predict", lambda: full.predict(X), [mvn_logpdf]),
    Job(Detector, "flags-fit", lambda: Detector().fit(X > 1), [log_frequency]),
    Job(Detector, "mixture-fit", lambda: Detector(n_components=2).fit(X), [gmm_m_step, mvn_logpdf]),
    Job(Detector, "tune_threshold", lambda: diagonal.tune_threshold(X, y), [select_threshold]),
    Job(Detector, "evaluate", lambda: diagonal.evaluate(X, y), [precision_recall_f1]),
]
