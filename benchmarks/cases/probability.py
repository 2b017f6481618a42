"""tfml.probability beside SciPy, NumPy and scikit-learn."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse, stats
from sklearn.metrics import mutual_info_score
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB

from benchmarks.sweep.contest import Contest, Score, Shape, cases, saving
from tfml import probability as pr

for _name in pr.__all__:
    getattr(pr, _name)  # The names load lazily, and no import is to be timed.

FLOAT64 = ("float64",)
CHECKS = "tfml checks that the table is finite, not negative and sums to 1; the peer does not."
ARGUMENTS = "The arithmetic is as fast as the peer's; checking the arguments adds 10 to 30 µs."
ROOT = "tfml takes the root of Σ by its eigenvectors, which unlike Cholesky's allows a singular Σ."
FACTOR = "tfml factorises Σ on each call; SciPy's frozen object did so when it was made."
VOCABULARY = "With few rows, most of the time goes on a logarithm for each class and word."
CAUSES = {
    "marginals": CHECKS,
    "expectation": CHECKS,
    "variance": CHECKS,
    "kl_divergence": "Both run SciPy's rel_entr, but tfml first widens float32 to float64.",
    "covariance": ARGUMENTS,
    "Beta.sample": ARGUMENTS,
    "Dirichlet.sample": ARGUMENTS,
    "Dirichlet.logpdf": ARGUMENTS,
    "Dirichlet.pdf": ARGUMENTS,
    "GaussianFamily.log_density": "t(x) takes fresh memory, whose page faults outlast the sums.",
    "PoissonFamily.log_density": "Two thirds is SciPy's gammaln; h and t each check the counts.",
    "NaiveBayes.fit (measurements)": "A third of a small fit finds which columns are measurements.",
    "mvn_sample": ROOT,
    "MultivariateNormal.sample": ROOT,
    "MultivariateNormal.logpdf": FACTOR,
    "MultivariateNormal.pdf": FACTOR,
    "MultivariateNormal.fit": (
        "tfml works in float64 and makes a checked distribution; SciPy returns two bare arrays."
    ),
    "NaiveBayes.predict (counts)": (
        "Two thirds is the sparse product that the peer also makes, so they are about level."
    ),
    "NaiveBayes.fit (counts)": VOCABULARY,
    "NaiveBayes.fit (sparse words)": VOCABULARY,
    "NaiveBayes.partial_fit (counts)": VOCABULARY,
}


def alone(name: str, call: Any, *arguments: Any) -> Contest:
    return Contest(f"probability.{name}", partial(call, *arguments))


def beside(name: str, ours: Any, peer: str, theirs: Any, **options: Any) -> Contest:
    return Contest(
        f"probability.{name}", ours, {peer: theirs}, cause=CAUSES.get(name, ""), **options
    )


@cases(usual=2_000, widths=(2, 32))
def tables(shape: Shape) -> Iterator[Contest]:
    counts = shape.rng.poisson(shape.rng.gamma(2, 9, (shape.rows, shape.width))) + 1
    joint = (counts / counts.sum()).astype(shape.dtype)
    p, q, values = joint.ravel(), joint.ravel()[::-1].copy(), shape.rng.normal(size=joint.size)
    p_x, rows = counts.sum(axis=1) / counts.sum(), counts / counts.sum(axis=1, keepdims=True)
    x, y = values[: shape.rows], values[: shape.width]
    yield beside(
        "marginals",
        lambda: pr.marginals(joint),
        "SciPy",
        lambda: stats.contingency.margins(joint),
        same=lambda both: both[0],
    )
    yield alone("product_rule", pr.product_rule, p_x, rows.astype(shape.dtype))
    yield alone("conditional", pr.conditional, joint)
    yield alone("bayes_posterior", pr.bayes_posterior, p, q)
    yield beside(
        "expectation",
        lambda: pr.expectation(values, p),
        "NumPy",
        lambda: np.average(values, weights=p),
    )
    yield beside(
        "variance",
        lambda: pr.variance(values, p),
        "NumPy",
        lambda: np.cov(values, aweights=p, bias=True),
    )
    yield alone("joint_covariance", pr.joint_covariance, x, y, joint)
    yield alone("categorical_mle", pr.categorical_mle, counts.ravel())
    yield alone("categorical_log_likelihood", pr.categorical_log_likelihood, counts.ravel(), q)
    yield beside("entropy", lambda: pr.entropy(p), "SciPy", lambda: stats.entropy(p))
    yield alone("cross_entropy", pr.cross_entropy, p, q)
    yield beside(
        "kl_divergence", lambda: pr.kl_divergence(p, q), "SciPy", lambda: stats.entropy(p, q)
    )
    yield beside(
        "mutual_information",
        lambda: pr.mutual_information(joint),
        "scikit-learn",
        lambda: mutual_info_score(None, None, contingency=counts),
    )


@cases(usual=20_000)
def coins(shape: Shape) -> Iterator[Contest]:
    mu = shape.rng.beta(3, 5, shape.rows).astype(shape.dtype)
    x, belief, peer = (
        (shape.rng.random(shape.rows) < mu).astype(shape.dtype),
        pr.Beta(3, 5),
        stats.beta(3, 5),
    )
    yield alone("beta_map", pr.beta_map, x, 3, 5)
    yield alone("beta_log_evidence", pr.beta_log_evidence, x, 3, 5)
    yield alone("Beta.update", belief.update, x)
    yield alone("Beta.log_evidence", belief.log_evidence, x)
    yield beside("Beta.logpdf", lambda: belief.logpdf(mu), "SciPy", lambda: peer.logpdf(mu))
    yield beside("Beta.pdf", lambda: belief.pdf(mu), "SciPy", lambda: peer.pdf(mu))
    yield beside(
        "Beta.sample",
        lambda: belief.sample(shape.rows, 0),
        "NumPy",
        lambda: np.random.default_rng(0).beta(3, 5, shape.rows),
        same=None,
    )


@cases(usual=2_000, widths=(3, 40), dtypes=FLOAT64)
def dice(shape: Shape) -> Iterator[Contest]:
    alpha = shape.rng.uniform(1, 4, shape.width)
    theta, x = shape.rng.dirichlet(alpha, shape.rows), shape.rng.choice(shape.width, shape.rows)
    belief, peer = pr.Dirichlet(alpha), stats.dirichlet(alpha)
    yield alone("Dirichlet.update", belief.update, x)
    yield alone("Dirichlet.log_evidence", belief.log_evidence, x)
    yield beside(
        "Dirichlet.logpdf", lambda: belief.logpdf(theta), "SciPy", lambda: peer.logpdf(theta.T)
    )
    yield beside("Dirichlet.pdf", lambda: belief.pdf(theta), "SciPy", lambda: peer.pdf(theta.T))
    yield beside(
        "Dirichlet.sample",
        lambda: belief.sample(shape.rows, 0),
        "NumPy",
        lambda: np.random.default_rng(0).dirichlet(alpha, shape.rows),
    )
    yield alone(
        "CategoricalFamily.sufficient_statistics",
        pr.CategoricalFamily(shape.width).sufficient_statistics,
        x,
    )


@cases(usual=20_000)
def families(shape: Shape) -> Iterator[Contest]:
    rng, N = shape.rng, shape.rows
    for family, usual, x, theirs in [
        (pr.BernoulliFamily(), [0.3], rng.random(N) < 0.3, stats.bernoulli(0.3).logpmf),
        (pr.PoissonFamily(), [4.5], rng.poisson(4.5, N), stats.poisson(4.5).logpmf),
        (pr.GaussianFamily(), [1, 4], rng.normal(1, 2, N), stats.norm(1, 2).logpdf),
    ]:
        name, x = type(family).__name__, x.astype(shape.dtype)
        ours = partial(family.log_density, x, family.natural(*usual))
        yield beside(f"{name}.log_density", ours, "SciPy", partial(theirs, x))
        for method in "sufficient_statistics", "log_base_measure":
            yield alone(f"{name}.{method}", getattr(family, method), x)
    prior = pr.ConjugatePrior(family, [0, 2], 2)
    yield alone("ConjugatePrior.update", prior.update, x)
    yield alone("ConjugatePrior.log_evidence", prior.log_evidence, x)


@cases()
def parameters(shape: Shape) -> Iterator[Contest]:
    coin, peer = pr.Beta(3, 5), stats.beta(3, 5)
    yield beside("Beta.interval", lambda: coin.interval(0.9), "SciPy", lambda: peer.interval(0.9))
    yield alone("bernoulli_natural", pr.bernoulli_natural, 0.3)
    yield alone("BernoulliFamily.natural", pr.BernoulliFamily().natural, 0.3)
    for family, usual, lambda_ in [
        (pr.CategoricalFamily(3), [[0.2, 0.5, 0.3]], [1.0, 1.0]),
        (pr.PoissonFamily(), [4.5], [2.0]),
        (pr.GaussianFamily(), [1, 4], [0.0, 3.0]),
    ]:
        name, eta = type(family).__name__, family.natural(*usual)
        yield alone(f"{name}.natural", family.natural, *usual)
        yield alone(f"{name}.log_normalizer", family.log_normalizer, eta)
        yield alone(
            f"{name}.prior_log_normalizer", family.prior_log_normalizer, np.array(lambda_), 3
        )
    yield alone("ConjugatePrior.logpdf", pr.ConjugatePrior(family, lambda_, 3).logpdf, eta)
    yield from saving("probability.Beta", shape, coin)
    yield from saving("probability.Dirichlet", shape, pr.Dirichlet([1, 2, 3]))
    yield from saving(
        "probability.MultivariateNormal", shape, pr.MultivariateNormal(np.ones(9), np.eye(9))
    )


@cases(usual=4_000, widths=(3, 64))
def gaussians(shape: Shape) -> Iterator[Contest]:
    X, N, D = shape.table(), shape.rows, shape.width
    mu, Sigma = shape.rng.normal(size=D), np.cov(X[:200].T)
    ours, theirs = pr.MultivariateNormal(mu, Sigma), stats.multivariate_normal(mu, Sigma)
    yield beside("covariance", lambda: pr.covariance(X), "NumPy", lambda: np.cov(X.T, bias=True))
    yield beside(
        "mvn_logpdf",
        lambda: pr.mvn_logpdf(X, mu, Sigma),
        "SciPy",
        lambda: stats.multivariate_normal.logpdf(X, mu, Sigma),
    )
    yield beside(
        "MultivariateNormal.fit",
        lambda: pr.MultivariateNormal.fit(X).Sigma,
        "SciPy",
        lambda: stats.multivariate_normal.fit(X)[1],
    )
    yield beside(
        "MultivariateNormal.logpdf", lambda: ours.logpdf(X), "SciPy", lambda: theirs.logpdf(X)
    )
    yield beside("MultivariateNormal.pdf", lambda: ours.pdf(X), "SciPy", lambda: theirs.pdf(X))
    if shape.dtype == "float32":  # The other calls read no rows.
        return
    for name, sample in [
        ("mvn_sample", partial(pr.mvn_sample, mu, Sigma)),
        ("MultivariateNormal.sample", ours.sample),
    ]:
        yield beside(
            name,
            partial(sample, N, 0),
            "NumPy",
            lambda: np.random.default_rng(0).multivariate_normal(mu, Sigma, N, method="cholesky"),
            same=None,
        )


@cases(usual=40, small=4, dtypes=FLOAT64, unit="variables")
def conditioning(shape: Shape) -> Iterator[Contest]:
    D, half = shape.rows, shape.rows // 2
    root, mu, y = (
        shape.rng.normal(size=(D, 2 * D)),
        shape.rng.normal(size=D),
        shape.rng.normal(size=half),
    )
    Sigma = np.einsum("ik,jk->ij", root, root)
    ours, theirs = pr.MultivariateNormal(mu, Sigma), stats.multivariate_normal(mu, Sigma)
    blocks = Sigma[half:, half:], Sigma[:half, :half], Sigma[half:, :half]
    yield alone("condition_gaussian", pr.condition_gaussian, mu[half:], mu[:half], *blocks, y)
    yield alone("MultivariateNormal.condition", ours.condition, dict(enumerate(y)))
    yield beside(
        "MultivariateNormal.marginal",
        lambda: ours.marginal(list(range(half))).Sigma,
        "SciPy",
        lambda: theirs.marginal(list(range(half))).cov,
    )


def naive_bayes(
    kind: str, shape: Shape, X: Any, y: np.ndarray, ours: Any, theirs: Any
) -> Iterator[Contest]:
    def contest(method: str, *arguments: Any, **options: Any) -> Contest:
        mine, other = (partial(getattr(model, method), *arguments) for model in (ours, theirs))
        return beside(f"NaiveBayes.{method} ({kind})", mine, "scikit-learn", other, **options)

    accuracy = Score("accuracy", lambda model: model.score(X, y), higher_is_better=True)
    yield contest("fit", X, y, score=accuracy)
    if kind == "measurements":  # tfml smooths the variances, so the probabilities differ.
        yield contest("predict", X, score=Score("accuracy", lambda p: np.mean(p == y), True))
        return
    yield contest("predict_proba", X)
    if kind == "counts":
        yield contest("predict", X)
        yield contest("predict_log_proba", X)
        yield contest("score", X, y)
        yield alone("NaiveBayes.most_telling", ours.most_telling)
        yield from saving("probability.NaiveBayes", shape, ours, theirs)
        yield contest("partial_fit", X, y, same=lambda m: m.feature_count_ / m.class_count_.sum())


@cases(usual=2_000, widths=(500, 20_000))
def texts(shape: Shape) -> Iterator[Contest]:
    """Documents of 30 words, which follow Zipf's law. A few depend on the class."""
    rng, N = shape.rng, shape.rows
    y = rng.integers(5, size=N)
    words = rng.zipf(1.3, (N, 30)) + (rng.random((N, 30)) < 0.1) * 50 * y[:, None]
    entries = (
        np.ones(words.size, shape.dtype),
        (np.arange(N).repeat(30), words.ravel() % shape.width),
    )
    X = sparse.csr_matrix(entries, (N, shape.width))
    counts = pr.NaiveBayes(features="counts", class_alpha=0)
    yield from naive_bayes("counts", shape, X, y, counts, MultinomialNB())
    yield from naive_bayes("sparse words", shape, X, y, pr.NaiveBayes(class_alpha=0), BernoulliNB())


@cases(usual=2_000, widths=(8, 100))
def columns(shape: Shape) -> Iterator[Contest]:
    y = shape.rng.integers(3, size=shape.rows)
    X = shape.rng.normal(scale=shape.width**-0.5, size=(3, shape.width))[y]
    X = (X + shape.rng.normal(size=X.shape)).astype(shape.dtype)
    flags, peer = (X > 0.5).astype(shape.dtype), BernoulliNB()
    yield from naive_bayes("measurements", shape, X, y, pr.NaiveBayes(), GaussianNB())
    yield from naive_bayes("dense words", shape, flags, y, pr.NaiveBayes(class_alpha=0), peer)
    yield beside(
        "fit_naive_bayes",
        lambda: pr.fit_naive_bayes(flags, y)[1],
        "scikit-learn",
        lambda: np.exp(peer.fit(flags, y).feature_log_prob_),
    )
    prior, phi = (
        np.bincount(y) / len(y),
        np.array(
            [(flags[y == k].sum(axis=0, dtype=float) + 1) / (np.sum(y == k) + 2) for k in range(3)]
        ),
    )
    yield beside(
        "nb_log_posterior",
        lambda: pr.nb_log_posterior(flags, prior, phi),
        "scikit-learn",
        lambda: peer.predict_log_proba(flags),
    )
