import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from tfml.anomaly import log_density
from tfml.cluster import find_closest_centroids
from tfml.probability import MultivariateNormal, mvn_logpdf, mvn_sample
from tfml.regression import BayesianLinearRegression, Linear, bayes_predict, gp_predict, se_kernel

X = pd.DataFrame(np.random.default_rng(0).normal([0, 5, 9], [1, 2, 3], (20, 3)), columns=[*"abc"])
y, mu, var, Sigma = X.sum(axis=1), X.mean(), X.var(), X.cov()

# Each call passes its second labelled argument through f.
CALLS = {
    "log_density": lambda f: log_density(X, f(mu), f(var)),
    "full log_density": lambda f: log_density(X, f(mu), f(Sigma)),
    "mvn_logpdf": lambda f: mvn_logpdf(X, f(mu), f(Sigma)),
    "mvn_sample": lambda f: mvn_sample(mu, f(Sigma), 3, 0),
    "MultivariateNormal": lambda f: MultivariateNormal(mu, f(Sigma)).logpdf(f(X)),
    "find_closest_centroids": lambda f: find_closest_centroids(X, f(X[:5])),
    "se_kernel": lambda f: se_kernel(X, f(X), 3),
    "kernel": lambda f: Linear()(X, f(X)),
    "gp_predict": lambda f: gp_predict(Linear(), X, y, f(X), 1),
    "bayes_predict": lambda f: bayes_predict(X, y, X, f(mu), f(Sigma), 100),
    "prior": lambda f: BayesianLinearRegression(f(mu), f(Sigma), 100).fit(X, y).coef_,
}


def shuffled(values):
    order = [*"cab"]
    return values.loc[order, order] if values is Sigma else values[order]


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_the_order_of_labels_does_not_matter(call):
    assert_allclose(call(shuffled), call(np.asarray))


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_label_that_differs_is_named(call):
    with pytest.raises(ValueError, match=r"same features.*'z'"):
        call(lambda values: values.rename({"c": "z"}, axis=values.ndim - 1))


def test_a_number_that_is_both_a_name_and_a_position_is_refused():
    normal = MultivariateNormal.fit(X.set_axis([2, 0, 1], axis=1))
    with pytest.raises(ValueError, match="position of one variable and the name of another"):
        normal.marginal(np.int64(2))
    assert normal.marginal("2").mu == pytest.approx(mu["a"])
