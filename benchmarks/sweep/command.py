"""Time every public call on a grid of inputs, and print the table, worst ratio first."""

import argparse
import json
import os
import sys
import time
from pathlib import Path

from benchmarks.sweep.public import uncovered
from benchmarks.sweep.standings import standings
from benchmarks.sweep.tables import SIZES, every_heat, page
from benchmarks.sweep.timing import time_module

ROOT = Path(__file__).parents[2]
RESULTS = ROOT / "build" / "sweep"
MARK = "<!-- The rest of this page is written by the sweep. -->\n\n"


def main(words: list[str]) -> None:
    known = sorted(path.stem for path in ROOT.glob("benchmarks/cases/[a-z]*.py"))
    parser = argparse.ArgumentParser(prog="python -m benchmarks sweep", description=__doc__)
    parser.add_argument("modules", nargs="*", help=f"any of {', '.join(known)} (default: all)")
    parser.add_argument("--only", default="", help="the generators that have this in their name")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--seed", type=int, default=0, help="of the inputs")
    parser.add_argument("--each", action="store_true", help="print each input's own times")
    parser.add_argument("--write", action="store_true", help="rewrite the table in docs/speed.md")
    arguments = parser.parse_args(words)
    if unknown := set(arguments.modules) - set(known):
        parser.error(f"no module {', '.join(sorted(unknown))}; choose from {', '.join(known)}")

    os.environ["TQDM_DISABLE"] = "1"
    whole = not arguments.only and arguments.sizes == list(SIZES)
    RESULTS.mkdir(parents=True, exist_ok=True)
    records = []
    for module in arguments.modules or known:
        start = time.perf_counter()
        records += (new := time_module(module, arguments.only, arguments.sizes, arguments.seed))
        print(f"{module}: {time.perf_counter() - start:.0f} s", file=sys.stderr)
        if whole:
            (RESULTS / f"{module}.json").write_text(json.dumps(new))
    print((every_heat if arguments.each else page)(standings(records)))

    # Each module's last whole run counts, so that one package can be timed again by itself.
    files = [path for path in RESULTS.glob("*.json") if path.stem in known]
    latest = standings([record for path in files for record in json.loads(path.read_text())])
    if whole:
        packages = {record["name"].partition(".")[0] for record in records}
        missing = uncovered(each.name for each in latest)
        asked = [n for n in missing if arguments.write or n.partition(".")[0] in packages]
        if asked:
            sys.exit(f"Not yet timed: {', '.join(asked)}")
    if arguments.write:
        docs = ROOT / "docs" / "speed.md"
        method = docs.read_text(encoding="utf-8").partition(MARK)[0]
        docs.write_text(method + MARK + page(latest), encoding="utf-8")
