EXERCISES = [
    "find_closest_centroids",
    "compute_centroids",
    "distortion",
    "init_centroids",
    "best_of_restarts",
]
