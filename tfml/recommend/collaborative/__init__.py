"""Collaborative filtering: learning every x, w and b from the ratings alone."""
