EXERCISES = ["build_tower", "sq_dist", "most_similar"]
