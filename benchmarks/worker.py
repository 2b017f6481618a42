"""Time one side of one chapter, and print the timings as JSON."""

import contextlib
import json
import os
import sys
import warnings
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from benchmarks.job import timed


def main(chapter: str, side: str, checkout: str, only: str, data: str) -> None:
    # This process, and those that it starts, take tfml from that checkout.
    sys.path.insert(0, checkout)
    os.environ["PYTHONPATH"] = checkout
    warnings.simplefilter("ignore")
    folder, timings = Path(data) if data else None, []
    with contextlib.redirect_stdout(sys.stderr):
        for job in import_module(f"benchmarks.chapters.{chapter}").jobs(folder):
            runs = {"tfml": job.ours} if side == "tfml" else job.peers
            timings += [timed(job, name, run) for name, run in runs.items() if only in job.call]
    print(json.dumps([asdict(each) for each in timings]))
