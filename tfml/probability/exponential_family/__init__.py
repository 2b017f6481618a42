"""Exponential families and their conjugate prior."""
