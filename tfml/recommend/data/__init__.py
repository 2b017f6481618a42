"""Ids, ratings, feature tables and splits: what the recommenders read."""
