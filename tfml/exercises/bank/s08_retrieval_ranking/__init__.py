EXERCISES = ["retrieve_and_rank"]
