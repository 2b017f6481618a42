EXERCISES = ["polynomial_features", "ridge_fit", "soft_threshold"]
