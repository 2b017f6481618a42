"""From several lists of candidates to one short list."""

from collections.abc import Callable

from tfml import recommend
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    items = draw.rng.choice(100, draw.count(least=3), replace=False).tolist()
    scores = dict(zip(items, (draw.rng.permutation(len(items)) / 2 - 1).tolist(), strict=True))
    lists = [draw.rng.permutation(items)[: draw.count(0)].tolist() for _ in range(draw.count())]
    return lists, set(items[: draw.count(0) // 2]), scores, draw.count()


def scored_by_table(
    function: Callable, candidate_lists: list, seen: set, score: dict, k: int
) -> list:
    return function(candidate_lists, seen, lambda item: score[item], k)


def sorted_but_not_the_best(got: list, lists: list, seen: set, score: dict, k: int) -> bool:
    unseen = set().union(*lists) - seen
    in_order = list(got) == sorted(unseen.intersection(got), key=score.__getitem__, reverse=True)
    return in_order and len(got) == min(k, len(unseen))


exercise = Exercise(
    recommend.retrieve_and_rank,
    inputs=inputs,
    observe=scored_by_table,
    hints=[
        "Retrieval first: one collection of all the candidates, each once, and none that is seen.",
        "Then ranking: sorted(candidates, key=score, reverse=True).",
        "Cut to k last of all, or a good candidate may never be scored.",
    ],
    mistakes=[
        Mistake(
            "duplicates",
            "An item that two sources found is in your list twice; keep each item once.",
            {"excluded.add(item)": "pass"},
        ),
        Mistake(
            "seen kept",
            "You recommend items that the user has already seen; drop those.",
            {"set(seen)": "set()"},
        ),
        Mistake(
            "ascending",
            "You put the lowest scores first; the best item heads the list.",
            [{"reverse=True": "reverse=False"}, {"[:k]": "[:k][::-1]"}],
        ),
        Mistake(
            "cut before scoring",
            "You sorted k candidates, but not the best k; score them all before you cut.",
            {"sorted(candidates,": "sorted(candidates[:k],"},
            recognise=sorted_but_not_the_best,
        ),
    ],
)
