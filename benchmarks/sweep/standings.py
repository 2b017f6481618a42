"""From raw timings to one standing for each contest."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from benchmarks.sweep.timing import OURS, Record

LOSS = 0.9  # Between runs, a ratio moves by about a tenth.
FIRST_CALL_NOISE = 0.005  # Seconds. Any first call in a new process meets this much in page faults.


@dataclass(frozen=True)
class Heat:
    """One contest on one shape."""

    ours: Record
    peers: list[Record]

    def fastest(self, call: str = "warm") -> Record:
        return min(self.peers, key=lambda peer: peer[call])

    def ratio(self, call: str = "warm") -> float:
        return self.fastest(call)[call] / self.ours[call]

    def agrees(self) -> bool:
        """Whether nearly all of the sampled answers match: float32 may move a few labels."""
        ours = np.array(self.ours["answer"])
        near = 1e-3 * np.abs(ours[np.isfinite(ours)]).max(initial=0)
        return all(
            len(peer["answer"]) == len(ours)
            and np.sum(~np.isclose(peer["answer"], ours, 1e-3, near, True)) <= 0.02 * len(ours)
            for peer in self.peers
        )

    def score_lead(self) -> float:
        """How much better tfml's score is than the fastest peer's, as a share of it."""
        (_, ours, higher), (_, theirs, _) = self.ours["score"], self.fastest()["score"]
        return (ours - theirs if higher else theirs - ours) / max(abs(theirs), 1e-12)


@dataclass(frozen=True)
class Standing:
    """One contest on all of its shapes."""

    name: str
    heats: list[Heat]

    @property
    def contested(self) -> list[Heat]:
        return [heat for heat in self.heats if heat.peers]

    @property
    def cause(self) -> str:
        return self.heats[0].ours["cause"]

    def first_ratios(self) -> list[tuple[Heat, float]]:
        cold = [h for h in self.contested if all(r["first"] for r in [h.ours, *h.peers])]
        return [(heat, heat.ratio("first")) for heat in cold]

    def worst(self) -> float:
        """The lowest ratio, of warm calls and of first calls that differ by more than noise."""
        firsts = [
            ratio
            for heat, ratio in self.first_ratios()
            if heat.ours["first"] * (1 - ratio) > FIRST_CALL_NOISE
        ]
        return min([heat.ratio() for heat in self.contested] + firsts)

    def loses(self) -> bool:
        return bool(self.contested) and self.worst() < LOSS

    def agrees(self) -> bool:
        return all(heat.agrees() for heat in self.contested if "answer" in heat.ours)


def standings(records: list[Record]) -> list[Standing]:
    """Those with a peer first, worst ratio first; then the rest, by name."""
    grouped: dict[str, dict[tuple, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for record in records:
        grouped[record["name"]][record["size"], record["shape"]].append(record)
    found = [
        Standing(name, [_heat(same_shape) for same_shape in by_shape.values()])
        for name, by_shape in grouped.items()
    ]
    return sorted(found, key=lambda each: (each.worst() if each.contested else np.inf, each.name))


def _heat(records: list[Record]) -> Heat:
    ours = [record for record in records if record["library"] == OURS]
    if len(ours) > 1:
        raise ValueError(f"Two contests are called {ours[0]['name']}: add a variant in brackets.")
    return Heat(ours[0], [record for record in records if record["library"] != OURS])
