"""The courses' exercises: ``sNN_sheet/function.py``, one folder a sheet, one file an exercise.

A folder's ``EXERCISES`` lists its files in the sheet's order, so checking one exercise imports
nothing that another needs. A file holds no solution: that is the lecture function itself.
"""
