"""Build the book: a static site made from the notebooks, the manual and the docstrings."""
