"""Judging a clustering, whichever method made it: how well it fits, and what it holds."""
