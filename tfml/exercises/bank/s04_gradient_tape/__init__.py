EXERCISES = ["gradient_step", "optimizer_step", "minibatches"]
