"""Finds the table among a file's rows: what is a comment, a title, the header, data or a footer."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import filterfalse, pairwise, zip_longest
from statistics import multimode

from app.base.errors import Refusal
from app.base.limits import MAX_CLASSES
from app.data.notation import is_number, number_in, split_unit
from app.data.tables.numbers import are_categories, is_gap, is_gap_among_numbers, unit_of
from app.data.tables.source import SPARE_ROWS, Dropped, Row
from app.data.tables.wording import Doubt, fold, is_label_name, quoted

_SUMMARY = re.compile(r"(grand |sub)?totals?|sum(me)?|gesamt|mean|average|avg|median|min|max|count|std\.? ?(dev)?")


@dataclass
class Layout:
    body: list[Row]
    names: list[str] | None = None
    notes: list[str] = field(default_factory=list)
    dropped: list[Dropped] = field(default_factory=list)

    def drop(self, rows: list[Row], reason: str) -> None:
        if lines := {row.line for row in rows}:
            self.dropped.append(Dropped(reason, len(lines), sorted(lines)[:5]))
            self.body = [row for row in self.body if row.line not in lines]


class _Shape:
    """What an ordinary row of the table looks like, judged from rows spread over its later part."""

    def __init__(self, rows: list[Row]) -> None:
        later = rows[len(rows) // 3 :] if len(rows) > 2 else rows[-1:]
        sample = later[:: max(1, len(later) // 40)]
        self.width = max(multimode([row.width for row in sample]))
        self.filled = max(multimode([len(row.cells) - row.cells.count("") for row in sample]))
        self._rows = rows
        self.numeric: dict[int, str] = {}  # each column of numbers, with its unit
        for i, column in enumerate(zip_longest(*(row.cells for row in sample), fillvalue="")):
            cells = Counter(filterfalse(is_gap_among_numbers, column))
            unit = unit_of(cells)
            words = Counter({cell: count for cell, count in cells.items() if not _is_amount(cell, unit)})
            numbers = cells - words
            if numbers and numbers.total() >= words.total() and not are_categories(numbers, words):
                self.numeric[i] = unit

    def tally(self, row: Row) -> tuple[int, int]:
        """How many numbers and how many words the row has in the columns of numbers."""
        cells = {i: cell for i, cell in enumerate(row.cells) if i in self.numeric and not is_gap_among_numbers(cell)}
        numbers = sum(_is_amount(cell, self.numeric[i]) for i, cell in cells.items())
        return numbers, len(cells) - numbers

    @cached_property
    def _words(self) -> Counter[tuple[int, str]]:
        full = filter(self.is_full, self._rows)
        return Counter(pair for row in full for pair in enumerate(row.cells) if pair[0] not in self.numeric)

    def is_familiar(self, row: Row) -> bool:
        """Whether another row has one of its words in the same column, such as its class. A remark shares none."""
        itself = self.is_full(row)
        return any(self._words[i, cell] > itself for i, cell in enumerate(row.cells) if not is_gap_among_numbers(cell))

    def is_full(self, row: Row) -> bool:
        return 2 * (len(row.cells) - row.cells.count("")) > self.filled

    def is_data(self, row: Row) -> bool:
        numbers, words = self.tally(row)
        return self.is_full(row) and (numbers > words or not self.numeric or (numbers > 0 and self.is_familiar(row)))

    def is_prose(self, row: Row) -> bool:
        """A short row of words, such as a title or a source, and not a row of data with gaps."""
        numbers, words = self.tally(row)
        return not self.is_full(row) and (words > 0 or not numbers) and not all(map(is_gap_among_numbers, row.cells))


def _is_amount(cell: str, unit: str) -> bool:
    return is_number(cell) or (bool(unit) and split_unit(cell)[1] == unit)


def find_table(rows: list[Row], header: bool | None, skip: int | None) -> Layout:
    layout = Layout([row for row in rows if row.line > (skip or 0)])
    if not layout.body:
        raise Refusal("skip", f"nothing is left below line {skip}") if rows else Refusal("file", "it is empty")
    comments = _take_comments(layout)
    shape = _Shape(layout.body)
    if skip is None:
        _drop_titles(layout, shape)
    first = layout.body[0]
    commented = _commented_header(comments, first, shape) if header is not False else None
    if commented:
        comments.pop([row.line for row in comments].index(commented.line))
        layout.names = commented.cells
        layout.notes.append(f"The comment on line {commented.line} was taken as the header.")
    elif _is_header(layout, shape) if header is None else header:
        layout.names = _header_names(layout.body.pop(0), layout.body, shape)
        _drop_other_headers(layout, first, shape)
    layout.drop(comments, "a comment")
    _drop_footer(layout, shape)
    _drop_ragged(layout, shape)
    return layout


def _take_comments(layout: Layout) -> list[Row]:
    def is_comment(row: Row) -> bool:
        # In "# of rooms", or in "# rooms" beside "# baths", the sign is part of a name.
        start = row.cells[0]
        if not start.startswith(("#", "%", "//", "```")) or is_gap(start) or re.match(r"[#%] ?of\b", start):
            return False
        return row is not layout.body[0] or not any(cell[:1] == start[0] for cell in row.cells[1:] if cell.strip("#%/"))

    comments = [row for row in layout.body if is_comment(row)]
    # A first column of colours or ranks (#ff0000, #1) runs to the end of the table, and comments do not.
    if 2 * len(comments) > len(layout.body) and is_comment(layout.body[-1]) and len(layout.body[-1].cells) > 1:
        return []
    if len(comments) == len(layout.body):
        raise Refusal("file", "it has only comments, and no rows of data")
    if comments:
        layout.body = [row for row in layout.body if not is_comment(row)]
    return comments


def _commented_header(comments: list[Row], first: Row, shape: _Shape) -> Row | None:
    """numpy's savetxt writes the names as a comment, and some tables call their first column #."""
    above = next((row for row in comments if row.line == first.line - 1), None)
    if above is None or above.cells[0].startswith("```") or shape.tally(first)[1]:
        return None
    start, *rest = above.cells
    # "# columns: 3" states a fact.
    if any(cell.endswith(":") for cell in rest):
        return None
    if start == "#" and len(rest) == len(first.cells):
        return Row(above.line, rest, len(rest))
    if len(above.cells) == len(first.cells) and (start != "#" or 0 in shape.numeric):
        return Row(above.line, [start.removeprefix("#").strip() or start, *rest], above.width)
    return None


def _drop_titles(layout: Layout, shape: _Shape) -> None:
    """Leave out what stands above the header, or above the first row of data where there is no header."""
    top = layout.body[:SPARE_ROWS]
    start = next((i for i, row in enumerate(top) if shape.is_data(row)), 0)

    def fitness(i: int) -> tuple[int, bool]:
        # Names are as many as the columns and all differ, unlike a title, units or the names of groups.
        names = set(top[i].cells) - {""}
        return len(names) - 2 * max(0, len(top[i].cells) - shape.width), top[start].line - top[i].line == start - i

    headers = [i for i in range(start) if shape.is_full(top[i]) and shape.tally(top[i])[1]]
    if headers and not (len(top[start].cells) > 3 and _counts_up(top[start])):
        start = max(headers, key=fitness)
    else:
        while start and top[start - 1].width == shape.width and not shape.is_prose(top[start - 1]):
            start -= 1
    layout.drop(top[:start], f"text above the table, starting {quoted(' '.join(top[0].cells))}")


def _is_header(layout: Layout, shape: _Shape) -> bool:
    """Whether the first row holds names. Where that is in doubt, a note says so."""
    first, *below = layout.body[:1000]
    numbers, words = shape.tally(first)
    if not numbers and (words or not below):
        return True
    ends = {i: first.cells[i] for i in (0, len(first.cells) - 1)}
    others = [row for row in below if row.cells != first.cells]
    if any(is_label_name(cell) and fold(cell) not in _column(others, i) for i, cell in ends.items()):
        return True
    newcomers = [i for i, cell in ends.items() if not is_gap(cell) and fold(cell) not in _column(below, i)]
    # A value that never returns, in a column of a few that all do, would be a class of one row.
    few = min(MAX_CLASSES, len(below) // 3) if shape.numeric else len(below) - 1
    lone_class = any(1 < len(set(_column(below, i))) <= few for i in newcomers)
    whole_above_fractions = all(cell.isdigit() for cell in first.cells if cell) and any(
        all(number_in(cell, "point") % 1 > 0 for cell in _column(below[:20], i)) for i in range(len(first.cells))
    )
    if not (words or lone_class or (whole_above_fractions and len(below) > 2)):
        return False
    header = words >= sum(map(is_number, first.cells)) or _counts_up(first)
    taken, other = ("the header", "data") if header else ("data", "column names")
    doubt = f"The first row, {quoted(', '.join(first.cells))}, could be a header or data. It was read as {taken};"
    layout.notes.append(Doubt(f"{doubt} if that is wrong,", f"read it as {other}", header=str(not header).lower()))
    return header


def _column(rows: list[Row], i: int) -> list[str]:
    return [fold(row.cells[i]) if i < len(row.cells) else "" for row in rows]


def _counts_up(row: Row) -> bool:
    """Whether the row's numbers run 0, 1, 2 or 2019, 2020, as the names that pandas and yearly tables give."""
    numbers = [int(cell) for cell in row.cells if re.fullmatch(r"[0-9]{1,9}", cell)]
    others = [cell for cell in row.cells if cell and not cell.isdigit()]
    if len(others) > 1 or any(map(is_number, others)):
        return False
    # pandas numbers a label that is joined on from 0 again.
    if len(numbers) > 2 and numbers[0] == numbers[-1] == 0:
        numbers.pop()
    return len(numbers) > 1 and all(b == a + 1 for a, b in pairwise(numbers))


def _header_names(header: Row, body: list[Row], shape: _Shape) -> list[str]:
    # R's write.table gives the column of row names no cell in the header.
    sample = body[:1000]
    one_short = header.width == shape.width - 1 and any(len(row.cells) == shape.width for row in sample)
    row_names = {row.cells[0] for row in sample if row.cells[0].isdigit() or not is_number(row.cells[0])}
    return ["", *header.cells] if one_short and len(row_names) == len(sample) else header.cells


def _drop_other_headers(layout: Layout, header: Row, shape: _Shape) -> None:
    if not (shape.is_data(header) and any(map(is_number, header.cells))):
        layout.drop([row for row in layout.body if row.cells == header.cells], "the header again")
    units = []
    for row in layout.body[:2]:
        numbers, words = shape.tally(row)
        if numbers or 2 * words <= len(shape.numeric) or shape.is_familiar(row):
            break
        units.append(row)
    layout.drop(units, "words below the header, such as units, where numbers belong")


def _drop_footer(layout: Layout, shape: _Shape) -> None:
    footer: list[Row] = []
    for row in reversed(layout.body[1:][-20:]):
        numbers, words = shape.tally(row)
        is_summary = any(_SUMMARY.fullmatch(cell.lower().rstrip(":")) for cell in row.cells)
        if not (is_summary or shape.is_prose(row) or words > max(1, numbers)) or shape.is_familiar(row):
            break
        footer.insert(0, row)
    if footer:
        layout.drop(footer, f"a total or a remark below the table, starting {quoted(' '.join(footer[0].cells))}")


def _drop_ragged(layout: Layout, shape: _Shape) -> None:
    """A row with cells to spare has slipped, and no one can tell which of its cells belongs where."""
    width = max(shape.width, len(layout.names or ()))
    layout.drop([row for row in layout.body if len(row.cells) > width], f"more cells than the table's {width} columns")
    usual = max(multimode([len(row.cells) for row in layout.body] or [0]))
    if layout.names and (len(layout.names) > shape.width or len(layout.names) < usual):
        misfit = f"The header has {len(layout.names)} cells, but most rows have {usual}, so names may be out of place."
        layout.notes.append(f"{misfit} Check the separator, the decimal mark and the lines to skip.")
    if line := next((row.line for row in layout.body if row.width < usual), None):
        layout.notes.append(f"Some rows have too few cells, first on line {line}. The last ones count as missing.")
