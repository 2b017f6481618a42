"""Least squares, ridge and the LASSO."""
