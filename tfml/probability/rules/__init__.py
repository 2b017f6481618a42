"""The rules of probability."""
