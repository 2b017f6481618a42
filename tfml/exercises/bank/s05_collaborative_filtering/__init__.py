EXERCISES = [
    "cofi_cost_func",
    "cofiCostFuncV",
    "normalize_ratings",
    "predict_ratings",
    "fold_in_user",
]
