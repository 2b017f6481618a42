"""A practice midterm for the data-mining review, with numbers drawn from a seed."""
