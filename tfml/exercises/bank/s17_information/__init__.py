EXERCISES = ["entropy", "kl_divergence", "mutual_information"]
