"""Many merges at a time."""
