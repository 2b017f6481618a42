EXERCISES = ["log_transform", "precision_recall_f1"]
