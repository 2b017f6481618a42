"""Clusters from a reachability plot, where each one is a valley."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from tfml.cluster.density.ordering import Walk


def cut_valleys(walk: Walk, eps: float, min_size: int) -> np.ndarray:
    """Labels from one level cut. Core points get DBSCAN's clusters; a few borders become noise."""
    far = walk.reachability[walk.ordering] > eps
    core = walk.core_distances[walk.ordering] <= eps
    valley = np.where(far & ~core, 0, np.cumsum(far & core))  # Noise is valley 0.
    kept = np.bincount(valley) >= min_size
    kept[0] = False
    labels = np.empty(len(far), np.intp)
    labels[walk.ordering] = np.where(kept, np.cumsum(kept) - 1, -1)[valley]
    return labels


@dataclass
class _Valley:
    """The visits from ``start`` up to ``stop``, under water at the present level."""

    start: int
    stop: int
    density_sum: float = 0.0  # Over its points, the density at which each one joined it.
    inner_mass: float = 0.0
    inner: list[tuple[int, int]] = field(default_factory=list)  # The best valleys inside it.

    def __len__(self) -> int:
        return self.stop - self.start

    def close(self, density: float) -> None:
        """It meets another valley here. It replaces those inside it if it outweighs them."""
        mass = self.density_sum - len(self) * density
        if mass >= self.inner_mass or not self.inner:
            self.inner_mass, self.inner = mass, [(self.start, self.stop)]


def stable_valleys(walk: Walk, min_size: int) -> np.ndarray:
    """Labels from the valleys that last longest as the cut rises, each at its own level.

    Density is 1 / reachability. A valley's mass adds up, over its points, the range of densities
    for which the point belongs to it. This is the rule of HDBSCAN, read off the plot.
    """
    bars = walk.reachability[walk.ordering]
    lowest = bars.min(where=bars > 0, initial=np.finfo(float).max)
    # Repeated points are infinitely dense. Counting them as just denser than the rest keeps
    # rounded data from falling apart into its stacks of repeats.
    densities = lowest / np.maximum(bars, 0.9 * lowest)
    # An infinite bar starts a part that nothing links to the rest.
    starts = np.flatnonzero(bars == np.inf).tolist()
    parts = [_flood(densities, *ends, min_size) for ends in pairwise([*starts, len(bars)])]
    parts = [part for part in parts if len(part) >= min_size]
    for part in parts:
        # "Everything" is a cluster only if it holds no two valleys.
        if len(parts) > 1 or not part.inner:
            part.close(0.0)

    labels = np.full(len(bars), -1)
    for label, (start, stop) in enumerate(span for part in parts for span in part.inner):
        labels[walk.ordering[start:stop]] = label
    return labels


def _flood(densities: np.ndarray, start: int, stop: int, min_size: int) -> _Valley:
    """Raise the level over these visits, joining the two sides of each bar as it goes under."""
    starting_at = {visit: _Valley(visit, visit + 1) for visit in range(start, stop)}
    ending_at = starting_at.copy()
    for visit in (np.argsort(-densities[start + 1 : stop], kind="stable") + start + 1).tolist():
        left, right, density = ending_at.pop(visit - 1), starting_at.pop(visit), densities[visit]
        joined = _Valley(left.start, right.stop, (len(left) + len(right)) * density)
        large = [side for side in (left, right) if len(side) >= min_size]
        for side in large:
            if len(large) == 2:
                side.close(density)
            else:
                joined.density_sum += side.density_sum - len(side) * density
            joined.inner_mass += side.inner_mass
            joined.inner += side.inner
        starting_at[joined.start] = ending_at[joined.stop - 1] = joined
    return starting_at[start]
