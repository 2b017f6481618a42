"""Time real jobs beside their peers, and print a table for each chapter. See docs/speed.md."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

from benchmarks import report
from benchmarks.job import Timing

ROOT = Path(__file__).resolve().parents[1]
CHAPTERS = sorted(path.stem for path in ROOT.glob("benchmarks/chapters/[a-z]*.py"))
# With -m, each of Dask's processes would look for the worker again, and in the other checkout.
WORKER = "import sys, benchmarks.worker as worker; worker.main(*sys.argv[1:])"


def timings(chapter: str, side: str, checkout: Path, options: argparse.Namespace) -> list[Timing]:
    """One side's times, from a process of its own, where no rival's threads are spinning."""
    command = [sys.executable, "-c", WORKER, chapter, side, str(checkout.resolve())]
    command += [options.only, str(options.data.resolve()) if options.data else ""]
    quiet = os.environ | {"TQDM_DISABLE": "1"}
    done = subprocess.run(command, cwd=ROOT, env=quiet, stdout=subprocess.PIPE, check=True)
    return [Timing(**each) for each in json.loads(done.stdout)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("chapters", nargs="*", help=f"any of {', '.join(CHAPTERS)} (default: all)")
    parser.add_argument("--data", type=Path, help="a folder of further public sets")
    parser.add_argument("--only", default="", help="time only the calls whose names hold this")
    parser.add_argument("--against", type=Path, help="another checkout of tfml, to time as well")
    parser.add_argument("--write", action="store_true", help="put the tables in docs/speed.md")
    options = parser.parse_args()
    if unknown := set(options.chapters) - set(CHAPTERS):
        parser.error(f"no chapter {', '.join(sorted(unknown))}; choose from {', '.join(CHAPTERS)}")
    if options.data and not options.data.is_dir():
        parser.error(f"{options.data} is not a folder")
    if options.against and not (options.against / "tfml").is_dir():
        parser.error(f"{options.against} is not a checkout of tfml")
    if options.write and options.only:
        parser.error("--write replaces whole tables, so it cannot go with --only")

    for chapter in options.chapters or CHAPTERS:
        ours = timings(chapter, "tfml", ROOT, options)
        table = report.beside_peers(ours, timings(chapter, "peers", ROOT, options))
        print(f"\n### {chapter}\n\n{table}", flush=True)
        if options.against:
            other = timings(chapter, "tfml", options.against, options)
            print(f"\n{report.beside_checkout(ours, other)}", flush=True)
        if options.write:
            page = ROOT / "docs" / "speed.md"
            page.write_text(report.placed(page.read_text("utf-8"), chapter, table), "utf-8")


if __name__ == "__main__":
    main()
