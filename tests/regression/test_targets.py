"""y as a Series, for everything that learns from X and y."""

import numpy as np
import pandas as pd
import pytest

from tests.probability.closeness import assert_allclose
from tfml import probability as pr
from tfml import regression as rg

rng = np.random.default_rng(0)
X = pd.DataFrame(rng.integers(2, size=(12, 3)), [f"id {n}" for n in range(12)], [*"abc"])
y = X["a"] + X["b"] * (np.arange(12) > 3)
KERNEL = rg.SquaredExponential()
MODELS = [
    rg.LinearRegression(),
    rg.Ridge(),
    rg.Lasso(),
    rg.BayesianLinearRegression(),
    rg.GaussianProcess(KERNEL, 0.1, optimize=False),
    pr.NaiveBayes(),
]
USES = {
    **{type(m).__name__: lambda X, y, m=m: m.fit(X, y).predict(X) for m in MODELS},
    "R²": lambda X_test, y_test: rg.Ridge().fit(X, y).score(X_test, y_test),
    "accuracy": lambda X_test, y_test: pr.NaiveBayes().fit(X, y).score(X_test, y_test),
    "partial_fit": lambda X, y: pr.NaiveBayes().partial_fit(X, y).phi_,
    "fit_naive_bayes": lambda X, y: pr.fit_naive_bayes(X, y)[1],
    "least_squares": rg.least_squares,
    "lasso_path": lambda X, y: rg.lasso_path(X, y, [0.1]),
    "gp_predict": lambda X, y: rg.gp_predict(KERNEL, X, y, X, 0.1),
    "bayes_predict": lambda X, y: rg.bayes_predict(X, y, X, np.ones(3), np.eye(3), 0.1),
    "evidence": lambda X, y: rg.log_marginal_likelihood(KERNEL, X, y, 0.1)[1],
}
every_use = pytest.mark.parametrize("use", USES.values(), ids=USES)


@every_use
def test_any_column_type_and_row_order_gives_the_arrays_result(use):
    expected = use(X.to_numpy(), y.to_numpy())
    for dtype in "Int64", "Float64", "category", object:
        assert_allclose(use(X, y.astype(dtype)), expected, atol=1e-12)
    assert_allclose(use(X, y.sample(frac=1, random_state=0)), expected, atol=1e-12)
    # Labels that X does not share, and repeats in the same order, leave the rows as they are.
    assert_allclose(use(X.reset_index(drop=True), y), expected, atol=1e-12)
    assert_allclose(use(X.set_axis([7] * 12), y.set_axis([7] * 12)), expected, atol=1e-12)


@every_use
def test_an_order_that_could_mean_two_things_is_refused(use):
    for labels in np.arange(12), np.arange(12) // 2:
        with pytest.raises(ValueError, match=r"different orders.*y\.loc\[X\.index\]"):
            use(X.set_axis(labels), y.set_axis(labels[::-1]))


@every_use
def test_a_gap_in_y_is_named(use):
    with pytest.raises(ValueError, match=r"y .* row 5"):
        use(X, y.astype("Int64").mask(np.arange(12) == 5))


@pytest.mark.parametrize("dtype", ["string", "category", object])
def test_numbers_left_as_text_are_refused(dtype):
    with pytest.raises(ValueError, match="y holds text"):
        rg.Ridge().fit(X, y.astype(str).astype(dtype))


def test_a_labelled_prior_is_matched_to_itself_when_x_has_no_names():
    m0, S0 = pd.Series([1.0, 2, 3], [*"abc"]), pd.DataFrame(np.diag([3, 2, 1]), [*"cba"], [*"cba"])
    plain, values = (m0.to_numpy(), np.diag([1, 2, 3])), X.to_numpy()
    models = [
        rg.BayesianLinearRegression(*prior, 1.0).fit(values, y) for prior in [(m0, S0), plain]
    ]
    assert_allclose(*(model.coef_ for model in models))
    assert_allclose(*(rg.bayes_predict(values, y, values, *p, 1) for p in [(m0, S0), plain]))
