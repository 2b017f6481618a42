"""Distribution-based clustering: each cluster is a Gaussian, fitted by EM."""
