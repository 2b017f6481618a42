EXERCISES = ["beta_map", "beta_log_evidence", "bernoulli_natural"]
