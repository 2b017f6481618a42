EXERCISES = ["marginals", "bayes_posterior", "expectation", "categorical_mle"]
