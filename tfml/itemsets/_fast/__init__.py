"""The steps of lecture.py in another layout: arrays of item numbers, in place of sets and dicts.

One NumPy call then does the work of many turns of a Python loop. That is what lets the miners take
a shop's whole history of baskets. tests/itemsets/test_fast.py compares each with the lecture.
"""
