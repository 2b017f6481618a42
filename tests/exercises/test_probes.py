"""Mistakes that nobody listed, on a teacher's exercises, which list none."""

from fractions import Fraction

import numpy as np
import pytest

from tfml.exercises import check, declare


def cost(X, w, y, lambda_):
    errors = X @ w - y
    return np.sum(errors**2) / len(X) + lambda_ * np.sum(w**2)


def table(A, B):
    return np.abs(A[:, None] - 2 * B).sum(axis=2)


def ends(x):
    lowest, highest = np.min(x), np.max(x)
    return lowest, highest


def halvings(n, floor):
    count = 0
    while n > floor:
        n, count = n / 2, count + 1
    return count


def cost_inputs(draw):
    m, n = draw.count(), draw.count()
    return draw.numbers(m, n), draw.numbers(n), draw.numbers(m), draw.choice([0.5, 1.0, 3.0])


def table_inputs(draw):
    n = draw.count()
    return draw.numbers(draw.count(), n), draw.numbers(draw.count(), n)


INPUTS = {
    cost: cost_inputs,
    table: table_inputs,
    ends: lambda draw: (draw.numbers(draw.count(least=2)),),
    halvings: lambda draw: (float(draw.numbers(low=2, high=500)), draw.choice([0.5, 1.0])),
}


def verdict(solution, answer):
    declare(solution, inputs=INPUTS[solution])
    answer.__name__ = solution.__name__
    return check(answer)


def last_row_unset(A, B):
    result = table(A, B)
    result[-1] = 0
    return result


def truncating(A, B):
    return (table(A, B) / 7).astype(A.dtype) * 7


@pytest.mark.parametrize(
    ("solution", "answer", "words"),
    [
        (cost, lambda *given: cost(*given) / 2, "is 0.5 times the right one"),
        (cost, lambda *given: -cost(*given), "with the opposite sign"),
        (cost, lambda *given: cost(*given) + 3, "is 3 too large"),
        (cost, lambda *given: cost(*given) ** 0.5, "the square root of the right one"),
        (cost, lambda X, *rest: cost(X, *rest) * len(X), "times the number of rows of X"),
        (cost, lambda X, w, y, _: cost(X, w, y, 0), "stays the same when lambda_ changes"),
        (cost, lambda X, w, y, a: cost(X[:1], w, y[:1], a), "only the first row of X and y"),
        (cost, lambda X, w, y, a: cost(X[:-1], w, y[:-1], a), "all but the last row of X and y"),
        (cost, lambda X, w, y, a: cost(X, w, -y, a), "`X @ w + y` in place of `X @ w - y`"),
        (table, lambda A, B: table(A, B).T, "the right one transposed"),
        (table, lambda A, B: table(B, A), "with A and B swapped"),
        (table, lambda A, B: table(A, B)[::-1], "in reverse order"),
        (table, last_row_unset, "right except in its last row"),
        (table, truncating, "right for floats, but not for the same numbers as integers"),
        (table, lambda A, B: table(A, B).clip(max=1000), "about a million times larger"),
        (table, lambda A, B: table(A, B).round(7), "about a million times smaller"),
        (ends, lambda x: ends(x)[::-1], "your lowest and your highest have changed places"),
        (ends, lambda x: (min(x), np.std(x)), "all is right except your highest"),
        (ends, lambda x: ends(x) if len(x) < 6 else (x[0] - 9, 7), "x has more than 5 rows"),
    ],
)
def test_a_rule_that_always_holds_is_stated(solution, answer, words):
    result = verdict(solution, answer)
    assert (result.status, result.mistakes) == ("systematic error", ())
    assert words in result.message.split("\n\n")[0]


def test_a_rule_that_fails_on_one_input_is_not_stated():
    calls = iter(range(10**6))
    result = verdict(cost, lambda *given: cost(*given) * (3 if next(calls) == 40 else 2))
    assert result.status == "wrong"
    assert "none of the mistakes" in result.message


@pytest.mark.slow
def test_edits_and_arguments_that_make_a_loop_endless_are_given_up():
    result = verdict(halvings, lambda n, floor: halvings(n, floor) + int(n) % 7)
    assert result.status == "wrong"


def test_a_forgotten_b_is_named_in_tensorflow():
    from tfml.backend import tf

    def cofiCostFuncV(X, W, b, Ynorm, R, num_users, num_movies, lambda_):
        errors = (X @ tf.transpose(W) - Ynorm) * R
        return tf.nn.l2_loss(errors) + lambda_ * (tf.nn.l2_loss(W) + tf.nn.l2_loss(X))

    assert "stays the same when b changes" in check(cofiCostFuncV).message


def test_single_precision_is_right_in_any_units():
    assert verdict(table, lambda A, B: table(A.astype("f4"), B.astype("f4"))).passed


def test_a_formula_that_has_no_units_is_not_tried_on_large_numbers():
    def softmax(z):
        return np.exp(z - z.max()) / np.exp(z - z.max()).sum()

    declare(softmax, inputs=lambda draw: (draw.numbers(draw.count(least=2)),))

    def softmax(z):
        return np.exp(z) / np.exp(z).sum()

    assert check(softmax).passed


def test_a_solution_that_truncates_integers_fails_no_right_answer():
    def thirds(x):
        result = np.zeros_like(x)
        result[:] = x / 3
        return result

    declare(thirds, inputs=lambda draw: (draw.numbers(draw.count()),))

    def thirds(x):
        return x / 3

    assert check(thirds).passed


def test_a_tensorflow_answer_need_not_take_integers():
    from tfml.backend import tf

    def distortion(X, idx, centroids):
        return tf.reduce_mean(tf.norm(X - centroids[idx], axis=1) ** 2).numpy()

    def estimate_gaussian(X):
        return tf.nn.moments(tf.constant(X), axes=0)

    assert check(distortion).passed
    assert check(estimate_gaussian).passed


def test_learned_vectors_are_never_integers():
    def most_similar(V, i, k):
        distances = np.sum((V - V[i]) ** 2, axis=1)
        distances[i] = np.inf
        return np.argsort(distances)[:k]

    assert check(most_similar).passed


@pytest.mark.parametrize(("extra", "passed"), [(0, True), (1, False)])
def test_exact_fractions_are_numbers(extra, passed):
    def categorical_mle(counts):
        return [Fraction(float(n)) / Fraction(float(sum(counts) + extra)) for n in counts]

    assert check(categorical_mle).passed == passed
