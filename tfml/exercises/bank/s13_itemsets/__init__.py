EXERCISES = ["support", "rule_metrics", "apriori_candidates", "build_fp_tree"]
