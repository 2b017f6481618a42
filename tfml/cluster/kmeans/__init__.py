"""K-means. Read steps.py first: the other files choose its starts and spare it work."""
