"""Small problems, solved exactly with a table of Q-values. None of this loads TensorFlow."""
