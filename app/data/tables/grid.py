"""The first stage of reading: a file's bytes become named columns of text cells."""

from dataclasses import dataclass
from itertools import zip_longest

from app.data.tables.choices import Choices, Decimal, Separator, Task
from app.data.tables.formats import read_source
from app.data.tables.layout import Layout, find_table
from app.data.tables.source import Dropped, check_size
from app.data.tables.wording import distinct_names, listed, shorten, tidy
from app.errors import Refusal

PREVIEW_ROWS = 8


@dataclass(frozen=True)
class Grid:
    """A table's cells, before any is taken for a number, a feature or a label."""

    columns: list[str]
    unnamed: frozenset[int]  # the columns whose names we made up
    cells: list[tuple[str, ...]]  # one tuple a column
    lines: list[int]  # where each row stands in the file, from 1
    header: bool
    notes: list[str]
    dropped: list[Dropped]
    separator: Separator | None  # for text
    sheets: list[str]  # for workbooks
    sheet: str | None
    declared_decimal: Decimal | None
    declared_task: Task | None
    declared_outputs: int

    @property
    def preview(self) -> list[list[str]]:
        """The first rows below the header."""
        rows = zip(*(column[:PREVIEW_ROWS] for column in self.cells), strict=True)
        return [[shorten(tidy(cell)) for cell in row] for row in rows]


def read_grid(content: bytes, choices: Choices) -> Grid:
    """Uses the choices of encoding, separator, sheet, skip and header. Raises only `Refusal`."""
    source = read_source(content, choices)
    if source.names is None:
        layout = find_table(source.rows, choices.header, choices.skip)
    else:
        layout = Layout(source.rows, source.names)
    if not layout.body:
        raise Refusal("file", "it has a header but no rows of data")

    cells = zip_longest(*(row.cells for row in layout.body), fillvalue="")
    blank = ("",) * len(layout.body)
    # A separator at the end of every line, or a margin in a sheet, makes columns with neither a name nor a value.
    kept = [
        (tidy(name or ""), column or blank)
        for name, column in zip_longest(layout.names or (), cells)
        if name or any(column or ())
    ]
    check_size(len(layout.body), len(kept))
    written = [name or f"column {i}" for i, (name, _) in enumerate(kept, 1)]
    columns = distinct_names(written)
    notes = source.notes + layout.notes
    if renamed := [new for old, new in zip(written, columns, strict=True) if old != new]:
        notes.append(f"Repeated or overlong column names became {listed(renamed)}.")
    return Grid(
        columns=columns,
        unnamed=frozenset(i for i, (name, _) in enumerate(kept) if not name),
        cells=[column for _, column in kept],
        lines=[row.line for row in layout.body],
        header=layout.names is not None,
        notes=notes,
        dropped=layout.dropped,
        separator=source.separator,
        sheets=source.sheets,
        sheet=source.sheet,
        declared_decimal=source.decimal,
        declared_task=source.task,
        declared_outputs=source.outputs,
    )
