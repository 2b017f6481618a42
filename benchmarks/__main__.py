"""Time tfml beside its peers, and print one Markdown table for each chapter.

A chapter is a module ``bench_NAME.py`` with ``run(data: Path | None) -> Iterator[Row]``. With none
named, the sweep of every public call follows them. To run it alone: ``sweep [OPTIONS]``.
"""

import argparse
import os
import platform
import sys
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

from benchmarks.harness import HEADER
from benchmarks.sweep import command as sweep


def main() -> None:
    if sys.argv[1:2] == ["sweep"]:
        return sweep.main(sys.argv[2:])
    known = sorted(p.stem.removeprefix("bench_") for p in Path(__file__).parent.glob("bench_*.py"))
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("chapters", nargs="*", help=f"any of {', '.join(known)} (default: all)")
    parser.add_argument("--data", type=Path, help="a folder of further sets (docs/benchmarks.md)")
    arguments = parser.parse_args()
    if unknown := set(arguments.chapters) - set(known):
        parser.error(f"no chapter {', '.join(sorted(unknown))}; choose from {', '.join(known)}")
    if arguments.data and not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder")

    os.environ["TQDM_DISABLE"] = "1"
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}")
    for chapter in arguments.chapters or known:
        print(f"\n## {chapter}\n\n{HEADER}", flush=True)
        with patch.dict(os.environ):  # A Dask cluster would leave later chapters one thread.
            for row in import_module(f"benchmarks.bench_{chapter}").run(arguments.data):
                print(row, flush=True)
    if not arguments.chapters:
        print("\n# sweep\n", flush=True)
        sweep.main([])


if __name__ == "__main__":
    main()
