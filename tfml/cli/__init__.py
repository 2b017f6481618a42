"""The ``tfml`` command. Each subcommand is a module with ``add_parser``."""

import argparse
import io
import sys
from collections.abc import Sequence

from tfml import __version__
from tfml.cli import demo, grade, lab, sheet


def main(argv: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A file's name may be beyond the console.
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(prog="tfml", description="Two courses to run and practise.")
    parser.add_argument("--version", action="version", version=f"tfml {__version__}")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for command in demo, lab, sheet, grade:
        command.add_parser(commands)
    words = list(sys.argv[1:] if argv is None else argv)
    # What follows "--" belongs to the program that the command starts.
    cut = words.index("--") if words[:1] == ["lab"] and "--" in words else len(words)
    arguments = parser.parse_args(words[:cut] or ["--help"])
    arguments.passed_on = words[cut + 1 :]
    try:
        status = arguments.run(arguments)
    except OSError as error:
        status = f"tfml: {error}"
    except KeyboardInterrupt:
        status = 130
    if status:
        sys.exit(status)
