"""Connectivity-based clustering: merge the closest clusters, then cut the tree of merges."""
