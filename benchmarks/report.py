"""Timings as Markdown tables."""

import re
from collections.abc import Iterable, Sequence
from statistics import median

from benchmarks.job import Timing


def warm(timing: Timing) -> float:
    """The median of the runs after the first; or the first, if it used up the budget."""
    return median(timing.seconds[1:] or timing.seconds)


def beside_peers(ours: Sequence[Timing], peers: Sequence[Timing]) -> str:
    rows = []
    for own in ours:
        rivals = [each for each in peers if (each.call, each.input) == (own.call, own.input)]
        ratios = [f"{each.library} {_rounded(warm(each) / warm(own), 2)}x" for each in rivals]
        scores = " / ".join(_score(each) for each in [own, *rivals]) if own.quality else ""
        times = [_milliseconds(own.seconds[0]), _warm_time(own) if own.seconds[1:] else ""]
        rows.append([own.call, own.input, *times, ", ".join(ratios), f"{own.quality} {scores}"])
    return _table(["Call", "Input", "First", "Warm", "Speed-up", "Quality"], rows)


def beside_checkout(ours: Sequence[Timing], other: Sequence[Timing]) -> str:
    rows = [
        [
            new.call,
            new.input,
            *(_warm_time(each) for each in (old, new)),
            f"{warm(new) / warm(old):.2f}",
            f"{_score(old)} / {_score(new)}" if new.quality else "",
        ]
        for new, old in zip(ours, other, strict=True)
    ]
    return _table(["Call", "Input", "There", "Here", "Here/there", "Quality"], rows)


def placed(page: str, chapter: str, table: str) -> str:
    """The page, with ``table`` in place of the first table under the chapter's heading."""
    pattern = rf"(^### {chapter}\n(?:[^|#\n].*\n|\n)*)(?:\|.*\n)*"
    new, found = re.subn(pattern, lambda match: f"{match[1]}{table}\n", page, flags=re.M)
    return new if found else f"{page}\n### {chapter}\n\n{table}\n"


def _score(timing: Timing) -> str:
    """The median over the seeds; and where there are ten or more, their range."""
    low, middle, high = (_rounded(pick(timing.scores), 4) for pick in (min, median, max))
    return f"{middle} ({low} to {high})" if len(timing.scores) >= 10 else middle


def _warm_time(timing: Timing) -> str:
    """The median; and where there are twenty runs or more, the slowest of all."""
    slowest = f" (at most {_milliseconds(max(timing.seconds))})" if timing.seconds[19:] else ""
    return _milliseconds(warm(timing)) + slowest


def _milliseconds(seconds: float) -> str:
    return _rounded(1000 * seconds, 3 if seconds >= 0.1 else 2)


def _rounded(value: float, figures: int) -> str:
    return f"{float(f'{value:.{figures}g}'):,.12g}"


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A column with nothing in it is left out."""
    columns = [[cell.strip() for cell in column] for column in zip(heading, *rows, strict=True)]
    filled = [[title, "---", *cells] for title, *cells in columns if any(cells)]
    return "\n".join(f"| {' | '.join(line)} |" for line in zip(*filled, strict=True))
