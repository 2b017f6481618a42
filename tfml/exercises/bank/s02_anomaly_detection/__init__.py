EXERCISES = ["estimate_gaussian", "log_density", "select_threshold"]
