"""Which exercises were set as work: those of the teacher's sheets, or else of the class's."""

from collections.abc import Iterable, Sequence

from tfml.exercises import catalogue
from tfml.exercises.grading.marks import Marked


def on_sheets(sheets: Iterable[str]) -> list[str]:
    chosen = set(map(catalogue.find_sheet, sheets))
    return [n for sheet, names in catalogue.sheets().items() if sheet in chosen for n in names]


def beside(written: Iterable[set[str]]) -> list[str]:
    """The exercises of each sheet for which some file has written a function, or else of all.

    A sheet also imports other sheets' functions from tfml, and those were not set as work.
    """
    functions = set().union(*written)
    sheets = [sheet for sheet, names in catalogue.sheets().items() if functions & set(names)]
    return on_sheets(sheets) or catalogue.names()


def handed_in(written: Sequence[set[str]], marked: Sequence[Marked]) -> tuple[list[str], list[str]]:
    """The exercises that count, and those that were written only as helpers.

    One student's own ``sq_dist`` inside their k-means must not cost all the others a mark.
    """
    work = [functions - each.helpers for functions, each in zip(written, marked, strict=True)]
    defined = {name for each in marked for name in each.marks}
    counted = [name for name in beside(work) if name in defined]
    return counted, sorted(set().union(*written).intersection(defined).difference(counted))
