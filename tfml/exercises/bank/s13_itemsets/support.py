"""How many baskets hold an itemset."""

from tfml import itemsets
from tfml.exercises import Draw, Mistake
from tfml.exercises.bank.s13_itemsets.baskets import some_baskets, some_items, subset
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    items = some_items(draw, least=3)
    return some_baskets(draw, items), subset(draw, items, draw.choice([1, 2, 2, 3]))


exercise = Exercise(
    itemsets.support,
    inputs=inputs,
    hints=[
        "Go through the baskets, and count those that hold every item of the itemset.",
        "A basket may hold other items as well. For sets, a <= b says that all of a is in b.",
    ],
    mistakes=[
        Mistake(
            "any for all",
            "You counted baskets with any of the items; a basket must hold all of them.",
            {"itemset <= basket": "itemset & basket"},
        ),
        Mistake(
            "exact match",
            "You counted only baskets that equal the itemset; a basket may hold other items too.",
            {"itemset <= basket": "itemset == basket"},
        ),
        Mistake(
            "fraction for count",
            "You returned the share of the baskets; this function returns their number.",
            {"return count": "return count / len(baskets)"},
        ),
        Mistake(
            "subset reversed",
            "You counted baskets that lie inside the itemset; it must lie inside the basket.",
            {"itemset <= basket": "itemset >= basket"},
        ),
        Mistake(
            "proper subset",
            "You missed baskets that hold the itemset and nothing else; use <=, not <.",
            {"itemset <= basket": "itemset < basket"},
        ),
    ],
)
