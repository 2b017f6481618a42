EXERCISES = ["pca_fit", "pca_project", "pca_reconstruct"]
