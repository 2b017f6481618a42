EXERCISES = ["compute_loss", "soft_update"]
