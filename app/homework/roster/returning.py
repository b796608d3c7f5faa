"""The roster as it came, with the marks in it."""

import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress

from app.base.errors import Refusal
from app.data.tables.delimited import MARKS
from app.data.tables.wording import guarded, unguarded
from app.homework.class_list import Student
from app.homework.records import ClassListEntry, Homework, tidy
from app.homework.roster.gradebooks import MoodleWorksheet
from app.homework.roster.keeping import lines_of
from app.homework.roster.reading import Roster, RosterChoices
from app.homework.roster.sheet import Sheet

# No spreadsheet runs these, and a gradebook would refuse them with an apostrophe. Moodle's “no grade” is a lone dash.
_PLAIN = re.compile(r"-|[-+]?[0-9]+([.,][0-9]+)?%?")
_DECIMAL = re.compile(r"-?[0-9]+([.,])([0-9]{1,2})")
_NO_ROSTER = "Name,Id,Email", RosterChoices(headings=1, name=[1], id=2, email=3)


def gradebook_csv(homework: Homework, entries: Sequence[ClassListEntry], roster: Roster | None) -> str:
    roster = roster or Roster.read(*_NO_ROSTER)
    gradebook, (rows, lines) = roster.gradebook, _with_everyone(entries, roster)
    if not roster.headings:
        rows = {0: _made_up_headings(roster)} | rows
    has_commas = _has_decimal_commas(roster)

    def written(marks: float) -> str:
        return str(tidy(marks)).replace(".", "," if has_commas else ".")

    column, maximum = roster.marks_column(homework.title), None
    if column:
        maximum = gradebook.maximum_in(column)
    else:
        column, heading = (
            gradebook.new_column(roster.sheet.width),
            gradebook.new_heading(homework.title, str(homework.out_of)),
        )
        for cells in rows.values():
            cells.insert(column - 1, "")
        rows[roster.headings_line][column - 1] = heading + " (marks)" * (heading in rows[roster.headings_line])
    if not maximum and (line := gradebook.maximum_line()):
        rows[line][column - 1] = written(homework.out_of)
    scale = maximum / homework.out_of if maximum and homework.out_of else 1
    for entry in entries:
        marks = rows[lines[entry.number]]
        # Someone who has not begun has no mark until their time is up. Then it is 0, unless the gradebook has one.
        if entry.has_started or entry.adjustment or (entry.is_closed and marks[column - 1].strip() in ("", "-")):
            marks[column - 1] = written(scale * entry.score)
    return _as_csv(list(rows.values()), roster)


def _has_decimal_commas(roster: Roster) -> bool:
    """In a file of commas, “1,2” is a list of groups. A gradebook that quotes its decimal commas gives two places."""
    decimals = [found for row in roster.body for one in row.cells if (found := _DECIMAL.fullmatch(one))]
    commas = sum(one[1] == "," and (len(one[2]) == 2 or roster.sheet.separator != "comma") for one in decimals)
    return commas > sum(one[1] == "." for one in decimals)


def whole_class(entries: Sequence[ClassListEntry], roster: Roster | None) -> Roster:
    """The roster with its latecomers and without the marks, for setting other homework."""
    if roster is None or isinstance(roster.gradebook, MoodleWorksheet):  # A worksheet is for one assignment alone.
        roster = Roster.read(*_NO_ROSTER)
    rows, lines = _with_everyone(entries, roster)
    text = io.StringIO()
    csv.writer(text, delimiter=MARKS[roster.sheet.separator], lineterminator="\n").writerows(rows.values())
    sheet = Sheet.read(text.getvalue())
    moved = dict(zip(rows, (row.line for row in sheet.rows), strict=False))
    left_out = [moved[line] for line in rows.keys() - lines.values() if line > roster.headings_line]
    said = {"headings": moved.get(roster.headings_line, 0), "left_out": left_out}
    return Roster(sheet, roster.decided.model_copy(update=said))


def _with_everyone(entries: Sequence[ClassListEntry], roster: Roster) -> tuple[dict[int, list[str]], dict[int, int]]:
    """The rows by their lines, and each paper's line."""
    rows, lines = roster.sheet.as_written(), _lines(entries, roster)
    for entry in entries:
        if entry.number not in lines:
            lines[entry.number] = max(rows) + 1
            rows[lines[entry.number]] = _new_row(entry, roster)
    return rows, lines


def _lines(entries: Sequence[ClassListEntry], roster: Roster) -> dict[int, int]:
    """By paper. A latecomer may have been in the roster all along, in a row that was left out."""
    lines = {entry.number: entry.roster_row for entry in entries if entry.roster_row and roster.body}
    taken, spare = set(lines.values()), {}
    for row in roster.body:
        if row.line not in taken:
            name, student_id, email = roster.who(row)
            with suppress(Refusal):
                spare[row.line] = Student.read({"name": name, "id": student_id or None, "email": email or None})
    return lines | lines_of([entry for entry in entries if not entry.roster_row], spare)


def _made_up_headings(roster: Roster) -> list[str]:
    named = {roster.email: "Email", roster.id: "Id"} | dict.fromkeys(roster.name, "Name")
    return [named.get(column, "") for column in roster.sheet.columns]


def _new_row(entry: ClassListEntry, roster: Roster) -> list[str]:
    """The whole name goes in one column, since nothing says where to split it."""
    student_id = entry.student_id and roster.gradebook.id_prefix + entry.student_id
    cells = roster.gradebook.blank_row(roster.sheet.width)
    for column, text in ((roster.name[0], entry.name), (roster.email, entry.email), (roster.id, student_id)):
        if column and text:
            cells[column - 1] = text
    return cells


def _as_csv(rows: list[list[str]], roster: Roster) -> str:
    """No gradebook's CSV has tabs or bars, which come from a paste."""
    has_semicolons = roster.sheet.separator == "semicolon"

    def harmless(text: str) -> str:
        if _PLAIN.fullmatch(text.strip()):
            return text
        # A spreadsheet that expects commas would start a cell after each one in a file of semicolons.
        return ",".join(guarded(unguarded(part)) for part in (text.split(",") if has_semicolons else [text]))

    file = io.StringIO()
    writer = csv.writer(file, delimiter=";" if has_semicolons else ",", quoting=roster.gradebook.quoting)
    writer.writerows(map(harmless, row) for row in rows)
    # The byte-order mark tells Excel that this is UTF-8.
    return "\ufeff" * (roster.sheet.text.startswith("\ufeff") or not file.getvalue().isascii()) + file.getvalue()
