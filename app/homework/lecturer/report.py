"""What the lecturer gets: where the class goes wrong, and the spreadsheets."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from app.exports.spreadsheets import csv_text, harmless
from app.homework.problems.problem import Cell
from app.homework.problems.slips import SLIPS
from app.homework.records import ClassListEntry, Homework

_MOST_LISTED = 8
# These say why a mark was withheld, and nothing about what the student misunderstood.
_NOT_SLIPS = {"nothing_to_follow", "too_many_slips"}


class HardCell(NamedTuple):
    problem: int
    cell: Cell
    wrong: int
    answered: int


def hardest_cells(homework: Homework, entries: list[ClassListEntry]) -> list[HardCell]:
    marks = Counter(pair for entry in entries for marked in entry.marked for pair in marked.marks.items())
    cells = [
        HardCell(number, cell, wrong, wrong + marks[cell.id, "right"] + marks[cell.id, "follows"])
        for number, outline in enumerate(homework.outlines, 1)
        for cell in outline.cells
        if (wrong := marks[cell.id, "wrong"])
    ]
    return sorted(cells, key=lambda found: -found.wrong)[:_MOST_LISTED]


def commonest_slips(entries: list[ClassListEntry]) -> list[tuple[str, int]]:
    """With how many students made each."""
    made = [{slip for marked in entry.marked for slip in marked.slips.values()} - _NOT_SLIPS for entry in entries]
    students = Counter(slip for slips in made for slip in sorted(slips))
    return [(SLIPS[slip].title, count) for slip, count in students.most_common(_MOST_LISTED)]


def marks_csv(homework: Homework, entries: list[ClassListEntry]) -> str:
    is_adjusted = any(entry.adjustment or entry.note for entry in entries)

    def remarks(entry: ClassListEntry) -> list[object]:
        return [entry.adjustment, harmless(entry.note or "")]

    def marks(entry: ClassListEntry) -> list[object]:
        started = "yes" if entry.has_started else "no"
        return [
            entry.score,
            homework.out_of,
            started,
            *homework.scores(entry.marked),
            *(remarks(entry) if is_adjusted else ()),
        ]

    problems = [f"problem_{number}" for number in range(1, len(homework.outlines) + 1)]
    return _by_student(entries, ["score", "out_of", "started", *problems, *["adjustment", "note"] * is_adjusted], marks)


def links_csv(entries: list[ClassListEntry], address: str) -> str:
    """`address` is what a token is added to."""
    return _by_student(entries, ["url"], lambda entry: [address + entry.token])


def _by_student(
    entries: list[ClassListEntry], headings: list[str], values: Callable[[ClassListEntry], list[object]]
) -> str:
    fields = {"name": "name", "id": "student_id", "email": "email"}
    given = {heading: name for heading, name in fields.items() if any(getattr(entry, name) for entry in entries)}
    rows = (
        [entry.number, *(harmless(getattr(entry, name) or "") for name in given.values()), *values(entry)]
        for entry in entries
    )
    return csv_text(["paper", *given, *headings], rows)
