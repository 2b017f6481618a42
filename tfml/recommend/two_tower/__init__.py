"""Content-based filtering: a network for the user and a network for the item."""
