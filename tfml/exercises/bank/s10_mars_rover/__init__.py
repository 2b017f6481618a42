EXERCISES = ["discounted_return", "bellman_backup", "greedy_policy"]
