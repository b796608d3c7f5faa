"""Text whose columns are split by a separator or by runs of blanks."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from app.data.tables.choices import Delimiter
from app.data.tables.numbers import is_number
from app.data.tables.source import MAX_SEPARATORS, Row, Source, collect, too_large
from app.errors import Refusal
from app.limits import MAX_BODY_BYTES, MAX_COLUMNS

_MARKS: dict[Delimiter, str] = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|"}
_SEPARATORS = {mark: name for name, mark in _MARKS.items()}
_IN_ONE_CELL = "Each row was in a single cell, and was split into columns."
_ORANGE_TYPE = re.compile(r"[cdst]?|continuous|discrete|string|time|\S+( \S+)+")
_ORANGE_FLAG = re.compile(r"|[cmiw]|class|meta|ignore|weight")
_WORD = re.compile(r'"([^"]*)"|(\S+)')


def read_delimited(text: str, separator: Delimiter | None) -> Source:
    # Excel's own way to name the separator. The line stays, empty, so that the others keep their numbers.
    if hint := re.match(r'"?sep=([,;\t|])"?[,;\t]*(?=\n)', text):
        text, separator = text[hint.end() :], separator or _SEPARATORS[hint[1]]
    notes: list[str] = []
    first_lines = list(islice(filter(str.strip, io.StringIO(text)), 60))
    if 2 * sum(_unwrapped(line) != line for line in first_lines) > len(first_lines):
        text = "".join(map(_unwrapped, io.StringIO(text)))
        notes.append(_IN_ONE_CELL)
    separator, quote = _dialect(_sample(text), separator)
    rows = _split_at_blanks(text) if separator == "blanks" else _split(text, _MARKS[separator], quote, notes)
    source = Source(collect(rows), notes, separator=separator)
    return _orange(source) or source


def _orange(source: Source) -> Source | None:
    """Orange's three header lines: the names, the types, and flags such as `class`."""
    names, types, flags = (next((row.cells for row in source.rows[:3] if row.line == n), []) for n in (1, 2, 3))
    flags = [flag.partition(" ")[0] for flag in flags]
    fits = all(map(_ORANGE_TYPE.fullmatch, types)) and all(map(_ORANGE_FLAG.fullmatch, flags))
    if not fits or not {"c", "d", "continuous", "discrete"} & set(types) or max(len(types), len(flags)) > len(names):
        return None
    labels = [i for i, flag in enumerate(flags) if flag in ("c", "class")]
    unused = [i for i, flag in enumerate(flags) if flag and i not in labels]
    return replace(source, rows=[row for row in source.rows if row.line > 3], names=names, labels=labels, unused=unused)


def spread_out(rows: list[Row], separator: Delimiter | None) -> Source:
    """A CSV file that a spreadsheet opened with the wrong separator has all of each row in its first column."""
    first = [holds_a_row(row.cells[0]) for row in rows[:60]]
    if any(len(row.cells) != 1 for row in rows) or 2 * sum(first) <= len(first):
        return Source(rows)
    if sum(len(row.cells[0]) for row in rows) > MAX_BODY_BYTES:
        raise too_large(MAX_BODY_BYTES // 2**20, "MB")
    lines = {row.line: " ".join(row.cells[0].splitlines()) for row in rows}
    split = read_delimited("\n".join(lines.get(line, "") for line in range(1, rows[-1].line + 1)), separator)
    return replace(split, notes=[_IN_ONE_CELL, *split.notes])


def _unwrapped(line: str) -> str:
    """A spreadsheet that opened a file with the wrong separator saves each line as one quoted cell."""
    cell = line.rstrip(",;\t\n")
    inside = cell[1:-1]
    is_one_cell = len(cell) > 2 and cell[0] == cell[-1] == '"' and '"' not in inside.replace('""', "")
    return inside.replace('""', '"') + "\n" if is_one_cell and holds_a_row(inside) else line


def holds_a_row(cell: str) -> bool:
    return any(mark in cell for mark in _SEPARATORS) and not is_number(cell)


def _sample(text: str) -> list[str]:
    """The starts of the first lines that are not comments. CleverCSV is very slow on long cells."""
    sample = []
    for line in islice((line for line in io.StringIO(text) if line.strip() and line[0] not in "#%`"), 60):
        start = line[:1000].rstrip("\n")
        # Cutting by cells keeps the lines alike; commas get more room because they may be decimal marks.
        for mark, most in ((";", 20), ("\t", 20), ("|", 20), (",", 45)):
            start = mark.join(start.split(mark)[:most])
        sample.append(start)
    return sample


def _dialect(sample: list[str], chosen: Delimiter | None) -> tuple[Delimiter, str]:
    """The separator and the quote character."""
    import clevercsv  # takes 0.2 s, which starting the server should not pay

    marks = [_MARKS[chosen]] if chosen in _MARKS else list(_SEPARATORS)
    try:
        dialect = clevercsv.Detector().detect("\n".join(sample), delimiters=marks)
    except clevercsv.Error as error:
        raise Refusal("file", f"its first lines cannot be split into cells ({error})") from error
    quote = "'" if dialect and dialect.quotechar == "'" else '"'
    if chosen:
        return chosen, quote
    if dialect is None:
        raise Refusal("separator", "it is unclear what separates the columns; choose the separator")
    if not dialect.delimiter or _aligned_with_blanks(sample, dialect.delimiter):
        return "blanks", quote
    return _SEPARATORS[dialect.delimiter], quote


def _aligned_with_blanks(sample: list[str], mark: str) -> bool:
    """Whether the tabs are only some of the blanks between columns, or the commas only decimal marks and prose."""
    if mark == "\t":
        uneven = len({line.count("\t") for line in sample[1:]}) > 1
        if uneven and len({len(line.split()) for line in sample[1:]}) == 1:
            return True
        aligned = [any(_several_numbers(cell) for cell in line.split("\t")) for line in sample]
    else:
        # A decimal comma has a digit after it, unlike the one in "2, 6".
        words = [line.split() for line in sample]
        aligned = [len(row) > 1 and all(is_number(w) and w[-1] != mark for w in row if mark in w) for row in words]
    return 2 * sum(aligned) > len(sample)


def _several_numbers(cell: str) -> bool:
    return sum(map(is_number, cell.split())) > 1 and not is_number(cell.strip())


def _split(text: str, mark: str, quote: str, notes: list[str]) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(_lines(text, mark), delimiter=mark, quotechar=quote, skipinitialspace=True)
    line = 1
    longest = 0, 0
    try:
        for cells in reader:
            yield line, cells
            longest = max(longest, (reader.line_num - line, line))
            line = reader.line_num + 1
    except csv.Error as error:
        raise Refusal("file", f"line {line} has an overlong cell, or a quotation mark that is never closed") from error
    extra, first = longest
    if extra:
        notes.append(
            f"A quotation mark on line {first} stays open until line {first + extra}, so these lines count as one row."
        )


def _lines(text: str, mark: str) -> Iterator[str]:
    for line in io.StringIO(text):
        if len(line) > MAX_SEPARATORS and line.count(mark) > MAX_SEPARATORS:
            raise too_large(MAX_COLUMNS, "columns")
        yield line


def _split_at_blanks(text: str) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(io.StringIO(text), 1):
        if '"' in line:
            yield number, [word[1] or word[2] or "" for word in islice(_WORD.finditer(line), MAX_COLUMNS + 1)]
        else:
            yield number, line.split(maxsplit=MAX_COLUMNS)
