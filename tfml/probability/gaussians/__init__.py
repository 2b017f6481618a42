"""The multivariate Gaussian."""
