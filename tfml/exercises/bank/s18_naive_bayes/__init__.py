EXERCISES = ["fit_naive_bayes", "nb_log_posterior"]
