EXERCISES = ["binary_cofi_cost"]
