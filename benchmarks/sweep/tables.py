"""The standings as Markdown."""

from collections.abc import Callable, Iterable

import numpy as np

from benchmarks.harness import duration
from benchmarks.sweep.standings import LOSS, Standing

SIZES = ("small", "usual", "large")
GRID = ["Small", "Usual", "Ten times", "First call"]


def page(standings: list[Standing]) -> str:
    contested = [each for each in standings if each.contested]
    losses = [each for each in contested if each.loses()]
    twice = sum(each.worst() >= 2 for each in contested)
    causes = list(dict.fromkeys(each.cause or "**No cause is given.**" for each in losses))
    header = ["Call", "Usual input", "Time", "Fastest peer", *GRID, "Quality"]

    def cause(each: Standing) -> str:
        return str(causes.index(each.cause or "**No cause is given.**") + 1)

    ratios = np.array([heat.ratio() for each in contested for heat in each.contested] or [1])
    alone = [_times(each) for each in standings if not each.contested]
    sections = [
        f"Of {len(standings)} contests, {len(contested)} have a peer. On its worst input, tfml is "
        f"at least twice as fast in {twice} of them, level or ahead in "
        f"{len(contested) - twice - len(losses)} more, and behind in {len(losses)}. Over all "
        f"{len(ratios):,} warm comparisons, the median speed-up is {np.median(ratios):.1f}; "
        f"{np.mean(ratios >= 2):.0%} are 2 or more, and {np.mean(ratios < LOSS):.0%} are behind.",
        "## Behind on some input",
        _table([*header, "Cause"], [[*_ratios(each), cause(each)] for each in losses]),
        "\n".join(f"{number}. {text}" for number, text in enumerate(causes, 1)),
        "## Level or ahead on every input",
        _table(header, [_ratios(each) for each in contested if not each.loses()]),
        "## With no peer",
        _table(["Call", "Usual input", *GRID], alone),
    ]
    return "\n\n".join(sections) + "\n"


def every_heat(standings: list[Standing]) -> str:
    """Each input's own times, for finding which of them is slow."""

    def both(record: dict) -> str:
        first = f" (first {duration(record['first'])})" if record["first"] else ""
        score = f", {record['score'][1]:.4g}" if "score" in record else ""
        return f"{record['library']} {duration(record['warm'])}{first}{score}"

    return "\n".join(
        f"{each.name}  {heat.ours['shape']}  {f'{heat.ratio():.2f}x  ' if heat.peers else ''}"
        + "; ".join(map(both, [heat.ours, *heat.peers]))
        for each in standings
        for heat in each.heats
    )


def _table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def _span(values: Iterable[float], show: Callable[[float], str]) -> str:
    ordered = sorted(values)
    return "–".join(dict.fromkeys(map(show, ordered[:1] + ordered[-1:])))


def _ratio(value: float) -> str:
    return f"{value:,.0f}" if value >= 9.95 else f"{value:.1f}" if value >= 0.95 else f"{value:.2f}"


def _ratios(each: Standing) -> list[str]:
    heats = each.contested
    by_size = [[heat for heat in heats if heat.ours["size"] == size] for size in SIZES]
    return [
        f"`{each.name}`",
        heats[0].ours["usual"],
        _span((heat.ours["warm"] for heat in by_size[1]), duration),
        ", ".join(sorted({heat.fastest()["library"] for heat in heats})),
        *[_span((heat.ratio() for heat in same_size), _ratio) for same_size in by_size],
        _span((ratio for _, ratio in each.first_ratios()), _ratio),
        _quality(each),
    ]


def _quality(each: Standing) -> str:
    record = each.contested[0].ours
    if "score" in record:
        leads = (heat.score_lead() for heat in each.contested)
        span = _span(leads, lambda lead: f"{round(100 * lead):+}%").replace("–", " to ")
        return f"{record['score'][0]} {span}"
    return "" if "answer" not in record else "Same" if each.agrees() else "**Differs**"


def _times(each: Standing) -> list[str]:
    ours = [heat.ours for heat in each.heats]
    warm = [_span((r["warm"] for r in ours if r["size"] == size), duration) for size in SIZES]
    first = _span((r["first"] for r in ours if r["first"] and r["size"] == "usual"), duration)
    return [f"`{each.name}`", ours[0]["usual"], *warm, first]
