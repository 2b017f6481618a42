"""The checks that scikit-learn's own k-means is excused from, for the same reason."""

RANDOM_DRAWS = {
    f"check_sample_weight_equivalence_on_{layout}_data": "Copies of rows change the random draws."
    for layout in ("dense", "sparse")
}
