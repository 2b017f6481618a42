"""The notebooks, installed as ``tfml_notebooks`` for ``tfml lab`` and ``tfml demo``."""
