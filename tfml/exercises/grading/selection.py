"""Which exercises were set as work: those of the teacher's sheets, or else of the class's."""

from collections.abc import Collection, Iterable

from tfml.exercises import catalogue
from tfml.exercises.grading.marks import Marked


def on_sheets(sheets: Iterable[str]) -> list[str]:
    chosen = set(map(catalogue.find_sheet, sheets))
    return [n for sheet, names in catalogue.sheets().items() if sheet in chosen for n in names]


def handed_in(marked: Collection[Marked]) -> tuple[list[str], list[str]]:
    """The exercises that count, and those that were written only as helpers.

    A sheet imports other sheets' functions from tfml, and those were not set as work. And one
    student's own ``sq_dist`` inside their k-means must not cost all the others a mark.
    """
    work = {name for each in marked for name in each.written if name not in each.helpers}
    sheets = [sheet for sheet, names in catalogue.sheets().items() if work.intersection(names)]
    defined = {name for each in marked for name in each.marks}
    counted = [name for name in on_sheets(sheets) or catalogue.names() if name in defined]
    return counted, sorted({name for each in marked for name in each.helpers} - set(counted))
