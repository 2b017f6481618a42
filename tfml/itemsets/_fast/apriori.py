"""``apriori_steps`` in another layout, for thousands of baskets: a batch of candidates at once."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tfml._base.progress import progress_bar
from tfml.itemsets._fast.fp_growth import first_pass, frequent_items, mine
from tfml.itemsets._fast.itemset_lattice import Level
from tfml.itemsets._fast.support_counting import Scanner
from tfml.itemsets.baskets import Baskets
from tfml.itemsets.limits import Search
from tfml.itemsets.results import Counted, in_order

_LONG_SEARCH = 4 * 10**8  # Operations on 64 bits, roughly: about a second.


class Passes:
    """For each size in turn, the candidates that at least ``report_from`` baskets hold."""

    def __init__(self, baskets: Baskets, search: Search, report_from: int) -> None:
        self.baskets, self.search, self.report_from = baskets, search, report_from
        self.work = 0

    def __iter__(self) -> Iterator[Counted]:
        counts, min_count = self.baskets.item_counts(), self.search.min_count
        reported = np.flatnonzero(counts >= self.report_from)
        self.search.add(len(reported))
        yield reported[:, None], counts[reported]

        # With the rarest items first, prefixes have few siblings to join.
        items = frequent_items(counts, min_count).item[::-1]
        scanner, items = Scanner(self.baskets.keeping(items)), items.astype(np.int32)
        level = Level.of_items(np.arange(len(items), dtype=np.int32), len(items))
        for k in range(2, self.search.max_len + 1):
            if len(level) < k:
                return
            subsets, counts = self._scan(level, scanner)
            rows = level.joined(subsets)
            yield in_order(items.take(rows), counts)
            if not (frequent := counts >= min_count).all():
                rows, subsets = rows[frequent], subsets[:, frequent]
            level = Level(rows, subsets, len(items))

    def _scan(self, level: Level, scanner: Scanner) -> tuple[np.ndarray, np.ndarray]:
        """One pass. Candidates come and go a batch at a time, so only survivors take room."""
        k, kept_subsets, kept_counts = len(level.subsets) + 1, [], []
        for subsets in progress_bar(level.candidates(), description=f"Pass {k}", unit="batch"):
            if k == 2 and scanner.is_sparse and subsets.size:
                counts = scanner.count_pairs(subsets[1], subsets[0])
                self._spend(10 * len(counts))
            else:
                counts = scanner.count(level.joined(subsets))
                self._spend((300 + scanner.n_words) * len(counts))
            keep = np.flatnonzero(counts >= self.report_from)
            self.search.add(len(keep))
            kept_subsets.append(subsets.take(keep, axis=1))
            kept_counts.append(counts[keep])
        return np.hstack(kept_subsets), np.concatenate(kept_counts)

    def _spend(self, work: int) -> None:
        """Once a search proves long, find out whether it can end within the limit.

        Going size by size, Apriori meets the explosion last. FP-Growth goes deep, and meets it
        first, so a dry run of it refuses in a second what could take Apriori an hour.
        """
        before, self.work = self.work, self.work + work
        if before < _LONG_SEARCH <= self.work:
            tree = first_pass(self.baskets, self.search.min_count)
            for _ in mine(*tree, replace(self.search, found=0)):
                pass
