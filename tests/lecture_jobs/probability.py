import numpy as np
from scipy import sparse

from tests.tracing import Job
from tfml import probability as pr

rng = np.random.default_rng(0)
y = np.arange(40) % 2
WORDS, MEASURED = rng.integers(2, size=(40, 5)), rng.normal(size=(40, 3))
VOCABULARY = sparse.random_array((40, 2000), density=0.01, format="csr", rng=rng).ceil()
OF_WORDS = [pr.class_sums, pr.laplace_smoothing, pr.fit_naive_bayes, pr.nb_log_posterior]
OF_MEASUREMENTS = [pr.class_sums, pr.laplace_smoothing, pr.class_gaussians, pr.mvn_logpdf]


def naive_bayes(case, X, lectures, **options):
    return Job(pr.NaiveBayes, case, lambda: pr.NaiveBayes(**options).fit(X, y).predict(X), lectures)


def gaussian():
    fitted = pr.MultivariateNormal.fit(MEASURED)
    return fitted.logpdf(MEASURED), fitted.condition({0: 1}).sample(2, 0)


def belief(prior, point):
    posterior = prior.update([0, 1, 1])
    return posterior.mean, posterior.mode, posterior.pdf(point), prior.log_evidence([1])


OF_A_GAUSSIAN = [
    pr.covariance,
    pr.mvn_logpdf,
    pr.condition_gaussian,
    pr.cholesky_factor,
    pr.mvn_sample,
]
OF_A_BELIEF = [
    pr.dirichlet_posterior,
    pr.dirichlet_moments,
    pr.dirichlet_mode,
    pr.dirichlet_logpdf,
    pr.dirichlet_log_evidence,
    pr.log_beta,
]
JOBS = [
    naive_bayes("words", WORDS, OF_WORDS),
    naive_bayes("counts", VOCABULARY, OF_WORDS, features="counts"),
    naive_bayes("unsmoothed", np.eye(2)[y], OF_WORDS, alpha=0),
    naive_bayes("measurements", MEASURED, OF_MEASUREMENTS),
    naive_bayes("both", np.hstack([WORDS, MEASURED]), OF_WORDS + OF_MEASUREMENTS),
    naive_bayes("grades", WORDS + np.arange(40)[:, None] % 3, [*OF_WORDS, pr.ordered_frequencies]),
    Job(pr.NaiveBayes, "online", lambda: pr.NaiveBayes().partial_fit(WORDS, y), OF_WORDS[:3]),
    Job(pr.MultivariateNormal, "default", gaussian, OF_A_GAUSSIAN),
    Job(pr.Beta, "default", lambda: belief(pr.Beta(2, 2), 0.5), OF_A_BELIEF),
    Job(pr.Dirichlet, "default", lambda: belief(pr.Dirichlet([2, 2]), [0.5, 0.5]), OF_A_BELIEF),
]
