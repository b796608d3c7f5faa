"""The second stage of reading: a file's rows become named columns of text cells."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from app.base.errors import Refusal
from app.data.tables.choices import Choices
from app.data.tables.layout import Layout, find_table
from app.data.tables.source import Dropped, Source, check_size
from app.data.tables.wording import distinct_names, listed, quoted, tidy, unguarded


@dataclass(frozen=True)
class Grid:
    """A table's cells, before any is taken for a number, a feature or a label."""

    source: Source  # for what the format settles; its rows are left behind
    columns: list[str]
    unnamed: frozenset[int]  # the columns whose names we made up
    cells: list[Sequence[str]]  # column by column
    lines: list[int]  # where each row stands in the file, from 1
    header: bool
    notes: list[str]
    dropped: list[Dropped]


def grid_of(source: Source, choices: Choices) -> Grid:
    is_bare = source.names is None
    layout = find_table(source.rows, choices.header, choices.skip) if is_bare else Layout(source.rows, source.names)
    if not layout.body:
        raise Refusal("file", "it has a header but no rows of data")

    cells = source.columns or zip_longest(*(row.cells for row in layout.body), fillvalue="")
    # A separator at the end of every line, or a margin in a sheet, makes columns with neither a name nor a value.
    kept = [
        (tidy(unguarded(name or "")), column or ("",) * len(layout.body))
        for name, column in zip_longest(layout.names or (), cells)
        if name or any(column or ()) or not is_bare
    ]
    check_size(len(layout.body), len(kept))
    written = [name or f"column {i}" for i, (name, _) in enumerate(kept, 1)]
    columns = distinct_names(written)
    notes = source.notes + layout.notes
    if set(source.sheets) - {source.sheet, *source.stacked} and choices.sheet is None:
        notes.append(f"The file has the sheets {listed(source.sheets)}; {quoted(source.sheet or '')} was read.")
    if not (source.is_unicode or choices.encoding):
        notes.append(f"The text was read as {source.encoding}, a guess. If names look wrong, choose the encoding.")
    if renamed := [new for old, new in zip(written, columns, strict=True) if old != new]:
        notes.append(f"Repeated or overlong column names became {listed(renamed)}.")
    unnamed = frozenset(i for i, (name, _) in enumerate(kept) if not name)
    lines, header = [row.line for row in layout.body], layout.names is not None
    return Grid(replace(source, rows=[]), columns, unnamed, [c for _, c in kept], lines, header, notes, layout.dropped)
