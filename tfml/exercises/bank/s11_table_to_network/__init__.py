EXERCISES = ["epsilon_greedy", "build_q_network", "store_transition"]
