import pandas as pd
import pytest

from tfml.anomaly import train_val_test_split


def test_the_three_sets_are_kept_apart():
    X = pd.DataFrame({"id": range(110)}, index=range(110, 0, -1))
    y = (X["id"] >= 100).astype(int)
    train, val, y_val, test, y_test = train_val_test_split(X, y, random_state=0)
    assert sorted([*train["id"], *val["id"], *test["id"]]) == list(range(110))
    assert (len(train), len(val), y_val.sum(), y_test.sum()) == (60, 25, 5, 5)
    assert y_val.equals(y[val.index])
    assert y_test.equals(y[test.index])
    from_lists = train_val_test_split(X.to_numpy().tolist(), y.tolist(), random_state=0)
    assert from_lists[0].tolist() == train.to_numpy().tolist()
    with pytest.raises(ValueError, match="1 anomalies"):
        train_val_test_split(X[:101], y[:101])
