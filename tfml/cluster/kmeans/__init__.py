"""K-means. Read lecture.py first, and then estimator.py, which runs it."""
