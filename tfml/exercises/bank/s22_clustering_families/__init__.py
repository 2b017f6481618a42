EXERCISES = ["medoid", "linkage_distance", "dbscan", "reachability", "gmm_e_step"]
