from types import SimpleNamespace

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

from tfml.itemsets import apriori, fp_growth, support

LISTS = [["milk", "beer"], ["milk"], ["jam", "beer", "milk"], ["jam"]]
LONG = pd.DataFrame(
    [(f"no. {i}", item) for i, basket in enumerate(LISTS) for item in basket],
    columns=["basket", "item"],
)
ONE_HOT = pd.crosstab(LONG["basket"], LONG["item"])


def mine(baskets, **columns):
    return apriori(baskets, min_count=1, **columns)


FORMS = {
    "sets": [set(basket) for basket in LISTS],
    "arrays": [np.array(basket) for basket in LISTS],
    "repeats": [basket * 2 for basket in LISTS],
    "series": pd.Series(LISTS),
    "dict": dict(enumerate(LISTS)),
    "long": LONG,
    "long, shuffled and repeated": pd.concat([LONG, LONG]).sample(frac=1, random_state=0),
    "long, item first": LONG[["item", "basket"]],
    "long, categories": LONG.astype({"item": pd.CategoricalDtype(["milk", "x", "jam", "beer"])}),
    "long, nullable": LONG.convert_dtypes(),
    "long, dates for baskets": LONG.assign(
        basket=pd.to_datetime(LONG["basket"].str[-1].astype(int))
    ),
    "long, other names": LONG.set_axis(["InvoiceNo", "Description"], axis=1).iloc[:, ::-1],
    "long, more columns": LONG.set_axis(["order_id", "product_name"], axis=1).assign(price=2.5),
    "one-hot": ONE_HOT,
    "one-hot, reversed": ONE_HOT.iloc[:, ::-1],
    **{
        f"one-hot, {kind}": ONE_HOT.astype(kind)
        for kind in (bool, float, object, "uint8", "boolean", "Int64", "Sparse[int]", "category")
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_frame(form):
    pd.testing.assert_frame_equal(mine(FORMS[form]), mine(LISTS))


def test_generators_are_read_once():
    pd.testing.assert_frame_equal(mine(iter(basket) for basket in LISTS), mine(LISTS))


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array, sparse.csc_matrix])
def test_one_hot_arrays_name_items_by_column(kind):
    pd.testing.assert_frame_equal(
        mine(kind(ONE_HOT.to_numpy())), mine([[0, 2], [2], [0, 1, 2], [1]])
    )


def test_unknown_columns_are_named_and_never_guessed():
    table = LONG.set_axis(["who", "what"], axis=1)
    with pytest.raises(ValueError, match="basket= and item="):
        mine(table)
    pd.testing.assert_frame_equal(mine(table, basket="who", item="what"), mine(LISTS))
    with pytest.raises(ValueError, match="item='thing' is not one of the columns"):
        mine(table, item="thing")


def test_items_keep_their_own_types():
    found = mine([[2**70, "a", ("size", 3), np.uint8(4)]])["itemset"].iloc[-1]
    assert set(found) == {2**70, 4, "a", ("size", 3)}
    assert {type(item) for item in found} == {int, str, tuple}


@pytest.mark.parametrize(
    ("baskets", "error", "message"),
    [
        (["milk", "beer"], TypeError, "basket 0 is the str 'milk'"),
        ([["milk"]] * 700 + [3], TypeError, "basket 700 is the int 3"),
        ([["milk"], 3], TypeError, "basket 1 is the int 3"),
        ([{"milk": 0}], TypeError, "basket 0 is the dict"),
        ("milk", TypeError, "Expected a list of baskets"),
        ([[["milk"]]], TypeError, "not a container"),
        ([], ValueError, "no baskets"),
        (LONG[:0], ValueError, "no baskets"),
        ([["a"], ["b", None]], ValueError, "missing item .* basket 1"),
        ([["a", np.nan]], ValueError, "missing item .* basket 0"),
        ([[1], ["1"]], ValueError, "both as int and as the text '1'"),
        (ONE_HOT.to_numpy().tolist(), ValueError, "one-hot"),
        (pd.Series(ONE_HOT.to_numpy().tolist()), ValueError, "one-hot"),
        (ONE_HOT.astype(str), ValueError, "column 'beer' holds '1'"),
        (pd.Series(["a b", None]).str.split(), TypeError, "basket 1 is the"),
        (SimpleNamespace(columns=["basket", "item"]), TypeError, "to_pandas"),
        (2 * ONE_HOT.to_numpy(), ValueError, "For counts pass array > 0"),
        (ONE_HOT.assign(jam=[0, 2, 0, 1]), ValueError, "column 'jam' holds 2"),
        (ONE_HOT.assign(jam=[0, np.nan, 0, 1]), ValueError, "column 'jam' holds nan"),
        (ONE_HOT.assign(jam=pd.array([0, None, 0, 1], "boolean")), ValueError, "column 'jam'"),
        (ONE_HOT.reset_index(), ValueError, "move ids to the index"),
        (LONG.assign(item=LONG["item"].shift()), ValueError, "'item' has a missing value at row 0"),
        (LONG.assign(basket=LONG["basket"].shift()), ValueError, "'basket' has a missing"),
        (pd.DataFrame({"basket": range(4), "items": LISTS}), TypeError, "that column alone"),
    ],
)
def test_bad_baskets_name_the_cause(baskets, error, message):
    with pytest.raises(error, match=message):
        mine(baskets)


PADDED = [["b", "a", ""], [" ", "a", "\r\n"], ["", "", ""]]


@pytest.mark.parametrize(
    "baskets",
    [
        PADDED,
        np.array(PADDED),
        pd.DataFrame({"basket": [1, 1, 2, 2, 3], "item": ["b", "a", "a", "", " "]}),
        pl.DataFrame({"item": ["b", "a", "a", ""], "basket": [1, 1, 2, 3]}),
        pl.Series(PADDED),
        [pl.Series(row) for row in PADDED],
        pa.array(PADDED),
        pa.table({"a": [True, True, False], "b": [1, 0, 0]}),
    ],
)
def test_blank_cells_are_no_items_in_any_librarys_table(baskets):
    found = fp_growth(baskets, min_count=1)
    assert found["itemset"].tolist() == [("a",), ("b",), ("a", "b")]
    assert found["support"].tolist() == [2 / 3, 1 / 3, 1 / 3]
    assert support(baskets, ["a"]) == 2


def test_stray_spaces_and_blank_basket_ids_are_refused():
    with pytest.raises(ValueError, match="'jam' also appears as ' jam'"):
        fp_growth([line.split(",") for line in ["tea, jam", "jam"]], min_count=1)
    with pytest.raises(ValueError, match="'basket' has a missing value at row 1"):
        fp_growth(pd.DataFrame({"basket": ["x", ""], "item": ["a", "b"]}), min_count=1)
