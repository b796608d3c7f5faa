"""A first guess at a roster's layout, for the lecturer to correct. It goes by what cells hold, in any language."""

import re
from collections.abc import Callable, Sequence
from enum import IntEnum, auto
from statistics import median

from app.data.tables.source import Row
from app.homework.roster.sheet import Sheet, cell

EMAIL = re.compile(r"[^\s@<>]+@[^\s@<>]+")
_MARK_OR_DATE = re.compile(
    r"[-+]?(\d{0,3}[.,](?!\d{3}$)|\d{4,}[.,](?!0$))\d{1,9}%?|\d+%|\d{1,4}([-./])\d\d?\1(\d\d?|\d{4})\b.*|.*\d:\d\d.*"
)
_SHORT_NUMBER = re.compile(r"[\d.,]{1,5}")
_LONG_NUMBER = re.compile(r"\d{5,}")
_SAYS_NAME = re.compile(r"(\b|_)(sur|fore|first|last|full|user|student|vor|nach)?names?$", re.IGNORECASE)
_USERNAME = re.compile(r"#?[a-z][a-z0-9._-]+")
_MOST_GROUPS = 8
_SHORTEST_USUAL_ID = 4


class _Key(IntEnum):
    """The likeliest to be the id comes first."""

    LONG_CODE = auto()
    USERNAME = auto()
    SHORT_NUMBER = auto()
    ROW_NUMBER = auto()
    EMAIL = auto()


def _filled(rows: Sequence[Row], column: int) -> list[str]:
    return [text for row in rows if (text := cell(row, column))]


def _mostly(holds: Callable[[str], object], cells: Sequence[str]) -> bool:
    return 2 * sum(bool(holds(one)) for one in cells) > len(cells)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_code(text: str) -> bool:
    return _has_digit(text) or "@" in text


def _is_words(text: str) -> bool:
    """An address may follow a name, as a mail program copies it."""
    words = text.partition(" <")[0]
    return any(map(str.isalpha, words)) and not _is_code(words)


def _is_typed(sheet: Sheet, has_headings: bool) -> bool:
    return sheet.separator == "comma" and not has_headings


def headings_line(sheet: Sheet) -> int:
    """0 if there are none. Headings are words that stand over ids, addresses or marks. A title may be above them."""
    if not sheet.rows:
        return 0
    counts = [sum(map(bool, row.cells)) for row in sheet.rows]
    first = next(index for index, count in enumerate(counts) if 3 * count >= 2 * median(counts))
    # A title such as “Course: ML 101” may fill as many cells as a narrow table's row, but the headings come last.
    tops = [index for index in range(first, min(first + 5, len(counts))) if _are_headings(sheet, index)]
    tops = [index for at, index in enumerate(tops) if index == first + at]
    return sheet.rows[max(tops, key=lambda index: counts[index])].line if tops else 0


def _are_headings(sheet: Sheet, index: int) -> bool:
    top, below = sheet.rows[index], sheet.rows[index + 1 :]
    if any(EMAIL.search(one) or _LONG_NUMBER.fullmatch(one) for one in top.cells):
        return False
    for column in sheet.columns:
        heading, cells = cell(top, column), _filled(below, column)
        if heading and _mostly(_is_code, cells):
            is_over_marks = any(map(str.isalpha, heading)) and _mostly(_SHORT_NUMBER.fullmatch, cells)
            return not _has_digit(heading) or is_over_marks or _mostly(EMAIL.fullmatch, cells)
    # Over nothing but words, a heading cannot be told from a name, unless it says so.
    return any(_SAYS_NAME.search(one) for one in top.cells)


def email_column(sheet: Sheet, body: Sequence[Row]) -> int:
    return next((column for column in sheet.columns if _mostly(EMAIL.fullmatch, _filled(body, column))), 0)


def name_columns(sheet: Sheet, body: Sequence[Row], has_headings: bool) -> list[int]:
    """The first column of words that are no group's name, and the next one too if it is of the same kind."""
    filled = {column: _filled(body, column) for column in sheet.columns}
    of_words = [column for column, cells in filled.items() if _mostly(_is_words, cells)]

    def holds_names(cells: list[str]) -> bool:
        is_a_group = len(set(cells)) <= min(_MOST_GROUPS, len(cells) / 2)
        return 2 * len(cells) >= len(body) and not is_a_group and not _mostly(_USERNAME.fullmatch, cells)

    # In a typed list, a comma is within a name however few have one.
    is_typed = _is_typed(sheet, has_headings)
    likely = of_words if is_typed else [column for column in of_words if holds_names(filled[column])] or of_words
    if not likely:
        return [max(sheet.columns, key=lambda column: _mostly(lambda one: " " in one, filled[column]), default=1)]
    first = likely[0]
    is_whole = _mostly(lambda one: "," in one, filled[first])
    return [first, first + 1] if first + 1 in likely and not is_whole else [first]


def _keys(sheet: Sheet, body: Sequence[Row]) -> dict[int, _Key]:
    """The columns that could tell students apart, and what each holds."""
    ranks = {}
    for column in sheet.columns:
        cells = _filled(body, column)
        if 2 * len(cells) < len(body) or not cells or _mostly(_MARK_OR_DATE.fullmatch, cells):
            continue
        is_long, different = median(map(len, cells)) >= _SHORTEST_USUAL_ID, len(set(cells))
        # A long id that is there twice is a mistake to point out. Short numbers that repeat are marks.
        is_nearly_a_key = 3 * different >= 2 * len(cells) or len(cells) == sheet.width == 2
        if different < len(cells) and not (is_long and is_nearly_a_key):
            continue
        if [one.rstrip(".") for one in cells] == [str(number) for number in range(1, len(cells) + 1)]:
            ranks[column] = _Key.ROW_NUMBER
        elif _mostly(EMAIL.search, cells):
            ranks[column] = _Key.EMAIL
        elif _mostly(_has_digit, cells) and not _mostly(re.compile(r"[^\W\d]{4} ").search, cells):
            ranks[column] = _Key.LONG_CODE if is_long else _Key.SHORT_NUMBER
        elif _mostly(_USERNAME.fullmatch, cells):
            ranks[column] = _Key.USERNAME
    return ranks


def id_column(sheet: Sheet, body: Sequence[Row], besides: Sequence[int]) -> int:
    def could_be(column: int, kind: _Key) -> bool:
        """In a small class the marks may all differ, but an id stands beside the name, and few lack one."""
        if kind not in (_Key.SHORT_NUMBER, _Key.ROW_NUMBER):
            return kind != _Key.EMAIL
        cells = _filled(body, column)
        has_zeros = any(re.fullmatch(r"0\d+", one) for one in cells)
        return has_zeros or (column <= max(besides) + 1 and len(cells) >= 0.9 * len(body))

    ranks = {
        column: kind for column, kind in _keys(sheet, body).items() if column not in besides and could_be(column, kind)
    }
    return min(ranks, key=ranks.__getitem__, default=0)


def not_students(sheet: Sheet, body: Sequence[Row], name: Sequence[int], has_headings: bool) -> set[int]:
    """Rows such as “Points” and “Average”, above and below the class. In doubt, a row gets a paper."""
    keys = [column for column, rank in _keys(sheet, body).items() if column not in name and rank != _Key.SHORT_NUMBER]
    known = [row.line for row in body if any(cell(row, column) for column in keys)]
    email = email_column(sheet, body)

    def is_a_remark(row: Row) -> bool:
        if _is_typed(sheet, has_headings):
            return False  # Whoever types a list may not know everybody's id.
        lacks_a_name = not all(cell(row, column) for column in name)
        if row is body[-1] and lacks_a_name and email and not cell(row, email):
            return True  # A total may have a sum among the ids.
        if not known or known[0] <= row.line <= known[-1]:
            return False
        return len(keys) > 1 or lacks_a_name or (sum(map(bool, row.cells)) == 1 and sheet.width > len(name) + 1)

    return {row.line for row in body if is_a_remark(row) or not any(map(str.isalnum, "".join(row.cells)))}
