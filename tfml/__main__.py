"""``python -m tfml``, for where the ``tfml`` command is not on the path."""

from tfml.cli import main

if __name__ == "__main__":
    main()
