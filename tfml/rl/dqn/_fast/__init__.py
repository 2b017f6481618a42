"""What makes the tuned agent quick: acting in NumPy, and compiling a round of updates."""
