"""Random baskets, for all the exercises of this sheet."""

from tfml.exercises import Draw

ITEMS = "abcdefg"


def some_items(draw: Draw, least: int = 1) -> list[str]:
    return list(ITEMS[: min(draw.count(least), len(ITEMS))])


def subset(draw: Draw, items: list[str], size: int) -> set[str]:
    return set(draw.rng.choice(items, size, replace=False).tolist())


def some_baskets(draw: Draw, items: list[str]) -> list[set[str]]:
    sizes = draw.rng.integers(1, len(items) + 1, draw.count(least=2))
    return [subset(draw, items, size) for size in sizes]
