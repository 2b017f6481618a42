"""Moved: import these from the lecture files."""

from tfml.recommend.retrieval.checks import item_ids
from tfml.recommend.retrieval.lecture import top_k
from tfml.recommend.two_tower.lecture import most_similar, sq_dist

__all__ = ["item_ids", "most_similar", "sq_dist", "top_k"]
