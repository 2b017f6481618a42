"""Association rules: each way to split a frequent itemset into "if" and "then"."""

import numpy as np
import pandas as pd

from tfml._base.frames import as_pandas
from tfml._base.validation import as_vector, check_integer, check_number
from tfml.itemsets._fast.rule_search import Lattice, confident_splits
from tfml.itemsets.baskets import read_lists
from tfml.itemsets.lecture import metrics_from_counts
from tfml.itemsets.limits import MAX_RESULTS, TooManyResultsError, as_fraction


def association_rules(
    itemsets: pd.DataFrame,
    min_confidence: float = 0.5,
    *,
    min_lift: float = 0.0,
    max_rules: int = MAX_RESULTS,
) -> pd.DataFrame:
    """Every rule A → B for which A ∪ B is frequent and σ(A ∪ B) / σ(A) ≥ ``min_confidence``.

    Parameters
    ----------
    itemsets : DataFrame
        The whole result of ``apriori``, ``fp_growth`` or ``pfp``.
    min_confidence : float
        The least confidence to keep, from 0 to 1.
    min_lift : float
        The least lift to keep.
    max_rules : int
        More confident rules than this raise ``TooManyResultsError``.

    Returns
    -------
    rules : DataFrame
        ``antecedent`` (A), ``consequent`` (B), the ``count`` and ``support`` of A ∪ B,
        ``confidence``, ``lift`` and ``interest``. It is sorted by descending confidence, then by A
        and by B in the miners' order.

    Examples
    --------
    >>> from tfml.itemsets import apriori
    >>> itemsets = apriori([["jam", "tea"], ["tea"], ["bun"], ["bun"]], min_count=1)
    >>> association_rules(itemsets)
      antecedent consequent  count  support  confidence  lift  interest
    0     (jam,)     (tea,)      1     0.25         1.0   2.0      0.50
    1     (tea,)     (jam,)      1     0.25         0.5   2.0      0.25
    """
    threshold = as_fraction("min_confidence", min_confidence, above_zero=False)
    check_number("min_lift", min_lift)
    check_integer("max_rules", max_rules)
    itemsets = as_pandas(itemsets)
    if not isinstance(itemsets, pd.DataFrame) or {"itemset", "count", "support"} - set(itemsets):
        raise TypeError(
            "itemsets must be the frame that apriori or fp_growth returns, with the columns "
            "'itemset', 'count' and 'support'."
        )
    sets, _ = read_lists(itemsets["itemset"].tolist(), "itemset")
    counts, N = _read_counts(itemsets)
    lattice = Lattice(sets, counts)

    found, n_rules = [np.empty((3, 0), np.intp)], 0
    for size in range(len(lattice.levels) - 1, 1, -1):
        for rules in confident_splits(lattice, size, threshold):
            found.append(rules)
            if (n_rules := n_rules + rules.shape[1]) > max_rules:
                raise TooManyResultsError(
                    f"A confidence of {min_confidence} gives more than {max_rules:,} rules. Raise "
                    "min_confidence, or mine fewer itemsets (a higher min_support, or max_len=3). "
                    "If you have the memory, about 150 bytes a rule, raise max_rules."
                )
    whole, A, B = np.hstack(found)
    count, with_a, with_b = (lattice.counts[each] for each in (whole, A, B))
    confidence, lift, interest = metrics_from_counts.unchecked(count, with_a, with_b, N)

    order = np.flatnonzero(lift >= min_lift)
    order = order[(A[order] * len(counts) + B[order]).argsort()]
    order = order[np.argsort(-confidence[order], kind="stable")]
    columns = {
        "antecedent": pd.Series(lattice.tuples[A[order]], dtype=object, copy=False),
        "consequent": pd.Series(lattice.tuples[B[order]], dtype=object, copy=False),
        "count": count[order],
        "support": count[order] / N,
        "confidence": confidence[order],
        "lift": lift[order],
        "interest": interest[order],
    }
    return pd.DataFrame(columns, copy=False)


def _read_counts(frame: pd.DataFrame) -> tuple[np.ndarray, int]:
    """The counts, and the number of baskets that they and the supports imply."""
    counts, shares = (as_vector(frame[name], f"Column {name!r}") for name in ("count", "support"))
    if not len(counts):
        return counts.astype(np.int64), 1
    if counts.min() >= 1 and shares.min() > 0:
        n_baskets = round(counts.max() / shares.max())
        if np.allclose(shares * n_baskets, counts.round(), rtol=1e-6, atol=0):
            return counts.astype(np.int64), n_baskets
    raise ValueError(
        "The columns 'count' and 'support' do not fit one number of baskets. Pass the result of "
        "one search, without rounding it."
    )
