"""The deep Q-network: the notes' steps and loop in lecture.py, and the tuned agent beside it."""
