"""Recommending from a large catalogue: retrieval, and then ranking."""
