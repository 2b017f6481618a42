EXERCISES = ["minkowski", "scale", "edge_length"]
