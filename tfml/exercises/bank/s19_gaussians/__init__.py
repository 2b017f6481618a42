EXERCISES = ["covariance", "mvn_logpdf", "condition_gaussian"]
