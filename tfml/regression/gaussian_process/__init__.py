"""Gaussian processes and their kernels."""
