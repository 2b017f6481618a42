"""DBSCAN on many rows."""
