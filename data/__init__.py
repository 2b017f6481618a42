"""The shipped data sets, installed as ``tfml_data`` and read by ``tfml.datasets``."""
