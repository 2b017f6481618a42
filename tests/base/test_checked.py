import inspect
import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest

from tfml._base.checked import Rows, checked, matrix, number, one_of, seed, vector, whole_number
from tfml._base.labels import aligned


def same_columns(X, centres):
    return {"centres": aligned(centres, X, "centres", "X")}


def same_width(X, centres):
    if X.shape[1] != centres.shape[1]:
        raise ValueError("The widths differ.")


@checked(same_columns, X=matrix, centres=matrix, then=same_width, in_blocks="X")
def nearest(X, centres):
    squares = ((X[:, None] - centres) ** 2).sum(axis=2)
    return squares.argmin(axis=1), squares.min(axis=1)


def test_labels_are_matched_before_the_checks_and_shapes_are_compared_after():
    X, centres = pd.DataFrame({"a": [0], "b": [9]}), pd.DataFrame({"b": [0, 8], "a": [9, 0]})
    np.testing.assert_array_equal(nearest(X, centres=centres), [[1], [1]])
    with pytest.raises(ValueError, match="widths differ"):
        nearest([[1, 2]], [[1]])
    with pytest.raises(ValueError, match="Column 'b' of centres holds a missing value"):
        nearest(X, centres.assign(b=np.nan))
    with pytest.raises(TypeError, match=r"nearest\(\).*centres"):
        nearest(X)


@pytest.mark.parametrize("function", [nearest, nearest.unchecked])
def test_blocks_give_the_whole_answer_in_little_memory(function):
    X, centres = np.random.default_rng(0).random((20_001, 10)), np.eye(50, 10)
    tracemalloc.start()
    found = function(X, centres)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    np.testing.assert_array_equal(found, inspect.unwrap(nearest)(X, centres))
    assert peak < 4e6  # All the differences at once take 80 MB.


@pytest.mark.parametrize("join", ["sum", "mean"])
def test_blocks_of_unequal_length_join(join):
    lengths = []

    @checked(in_blocks=Rows("x y", width=lambda: 2**16, at_least=4, join=join))
    def total(x, y):
        lengths.append(len(x))
        return getattr(np, join)(x * y)

    assert total(np.arange(10), np.full(10, 2)) == pytest.approx({"sum": 90, "mean": 9}[join])
    assert lengths == [4, 4, 2]


def test_defaults_are_checked_but_an_absent_argument_stays_absent():
    @checked(k=whole_number(2), p=number(high=1), how=one_of("a"), w=vector, rng=seed)
    def given(k, p=1, w=None, rng=None, *, how="a"):
        return k, p, w, type(rng)

    assert given(np.int8(2)) == (2, 1.0, None, np.random.Generator)
    for name, bad in {"k": 1, "p": 2, "how": "b", "w": [np.inf], "rng": -1}.items():
        with pytest.raises(ValueError, match="random_state" if name == "rng" else f"^{name} "):
            given(**{"k": 2, name: bad})


def test_a_result_gets_its_labels_back():
    @checked(x=vector, result=lambda value, x: pd.Series(value, x.index))
    def doubled(x):
        return 2 * x

    assert doubled(pd.Series({"a": 1})).to_dict() == {"a": 2}


def test_it_shows_its_own_source_and_travels_by_name():
    assert "squares.argmin" in inspect.getsource(nearest)
    assert list(inspect.signature(nearest).parameters) == ["X", "centres"]
    for function in nearest, nearest.unchecked:
        assert pickle.loads(pickle.dumps(function)) is function
