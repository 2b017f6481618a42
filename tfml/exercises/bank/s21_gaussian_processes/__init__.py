EXERCISES = ["bayes_predict", "se_kernel", "periodic_kernel", "linear_kernel", "gp_predict"]
