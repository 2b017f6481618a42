"""A practice exam for each course, with numbers drawn from a seed."""
