"""The confidence and the lift of one rule."""

from tfml import itemsets
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.s13_itemsets.baskets import some_baskets, some_items, subset
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple | None:
    items = some_items(draw, least=3)
    baskets, A = some_baskets(draw, items), subset(draw, items, draw.choice([1, 1, 2]))
    rest = sorted(set(items) - A)
    B = subset(draw, rest, min(draw.choice([1, 1, 2]), len(rest)))
    both_occur = all(any(basket >= side for basket in baskets) for side in (A, B))
    return (baskets, A, B) if both_occur else None


exercise = Exercise(
    itemsets.rule_metrics,
    inputs=inputs,
    hints=[
        "You need three counts: the baskets with A, those with B, and those with both.",
        "A basket with both holds the union A | B. Confidence is that count over A's count.",
        "Lift divides the confidence by B's share: its count over the number of baskets.",
    ],
    mistakes=[
        Mistake(
            "reversed rule",
            "You measured B -> A; the confidence of A -> B divides by the count of A.",
            [
                {"    with_a =": "    A, B = B, A\n    with_a ="},
                {"with_both / with_a": "with_both / with_b"},
            ],
        ),
        Mistake(
            "count in lift",
            "You divided by the count of B, as the notes do; lift divides by B's share.",
            {"(with_b / len(baskets))": "with_b"},
        ),
        Mistake(
            "difference for ratio",
            "You subtracted B's share, which gives the interest; lift divides by it.",
            {"c / (": "c - ("},
        ),
        Mistake(
            "intersection for union",
            "You counted A & B, which is empty; a basket with both sides holds the union A | B.",
            {"A | B": "A & B"},
        ),
        Mistake(
            "pair swapped",
            "You returned (lift, confidence); the order is (confidence, lift).",
            {"c, c / (with_b / len(baskets))": "c / (with_b / len(baskets)), c"},
        ),
    ],
)
