"""The courses' exercises: ``sNN_sheet/eNN_function.py``, one folder a sheet, one file an exercise.

The file names are the index, so checking one exercise imports nothing that another needs.
"""
