"""One user's w and b for binary labels: logistic regression, by Newton's method."""

from tfml.recommend.collaborative.matrices import solve_binary_user

__all__ = ["solve_binary_user"]
