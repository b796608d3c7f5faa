"""Text whose columns are split by a separator or by runs of blanks."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from statistics import fmean

from app.base.errors import Refusal
from app.base.limits import MAX_BODY_BYTES, MAX_COLUMNS
from app.data.notation import is_number, split_unit
from app.data.tables.choices import Delimiter
from app.data.tables.source import MAX_SEPARATORS, Row, Source, collect, too_large

MARKS: dict[Delimiter, str] = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|"}
_SEPARATORS = {mark: name for name, mark in MARKS.items()}
_OTHER_KEYBOARDS = str.maketrans("，、،；؛", ",,,;;")
# Commas often stand within cells, and tabs hardly ever.
_WEIGHTS = {"\t": 2, ";": 1.2, "|": 1.2, ",": 1}
_QUOTED_CELL = re.compile(r"""(?<![^,;\t| ])(["'])(?:(?!\1).|\1\1){0,200}+\1(?![^,;\t|\n])""")
_IN_ONE_CELL = "Each row was in a single cell, and was split into columns."
# A spreadsheet that opened a file with the wrong separator saves each line as one quoted cell.
_ONE_CELL = re.compile(r'(?m)^"((?:[^"\n]|"")++)"[,;\t]*$')
_ORANGE_TYPE = re.compile(r"[cdst]?|continuous|discrete|string|time|\S+( \S+)+")
_ORANGE_FLAG = re.compile(r"|[cmiw]|class|meta|ignore|weight")
_WORD = re.compile(r'"([^"]*)"|(\S+)')


def read_delimited(text: str, separator: Delimiter | None) -> Source:
    # Excel's own way to name the separator. The line stays, empty, so that the others keep their numbers.
    if hint := re.match(r'"?sep=([,;\t|])"?[,;\t]*(?=\n)', text):
        text, separator = text[hint.end() :], separator or _SEPARATORS[hint[1]]
    # A Chinese, Japanese or Arabic keyboard has commas of its own.
    if not any(mark in text for mark in _SEPARATORS):
        text = text.translate(_OTHER_KEYBOARDS)
    notes: list[str] = []
    wrapped = [_ONE_CELL.match(line) for line in islice(filter(str.strip, io.StringIO(text)), 60)]
    if 2 * sum(bool(cell and holds_a_row(cell[1])) for cell in wrapped) > len(wrapped):
        text = _ONE_CELL.sub(lambda cell: cell[1].replace('""', '"'), text)
        notes.append(_IN_ONE_CELL)
    separator, quote = _dialect(text, separator)
    rows = _split_at_blanks(text) if separator == "blanks" else _split(text, MARKS[separator], quote, notes)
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


def holds_a_row(cell: str) -> bool:
    return any(mark in cell for mark in _SEPARATORS) and not is_number(split_unit(cell)[0])


def _dialect(text: str, chosen: Delimiter | None) -> tuple[Delimiter, str]:
    """The separator and the quote character, from the first lines. csv.Sniffer fails on titles and decimal commas."""
    sample = [line[:20_000] for line in islice((s for s in io.StringIO(text) if s.strip() and s[0] not in "#%`"), 60)]
    quoted = Counter(cell[1] for line in sample for cell in _QUOTED_CELL.finditer(line))
    quote = "'" if quoted["'"] > quoted['"'] else '"'
    split = partial(csv.reader, sample, quotechar=quote, skipinitialspace=True)
    fits = {mark: weight * _fit(split(delimiter=mark)) for mark, weight in _WEIGHTS.items()}
    mark = max(fits, key=fits.__getitem__)
    is_blanks = 4 * fits[mark] <= _fit(map(str.split, sample)) or _aligned_with_blanks(sample, mark)
    return chosen or ("blanks" if is_blanks else _SEPARATORS[mark]), quote


def _fit(rows: Iterable[list[str]]) -> float:
    """How many rows agree on two or more cells. A cell with a separator or a lone quote in it counts for little."""
    votes: dict[int, float] = defaultdict(float)
    with suppress(csv.Error):
        for cells in (cells for cells in rows if len(cells) > 1):
            votes[len(cells)] += 1 - 0.9 * fmean(holds_a_row(cell) or cell.count('"') == 1 for cell in cells[:20])
    return max(votes.values(), default=0)


def _aligned_with_blanks(sample: list[str], mark: str) -> bool:
    """Whether the tabs are only some of the blanks between columns, or the commas only decimal marks and prose."""
    if mark == "\t":
        uneven = len({line.count("\t") for line in sample[1:]}) > 1
        if uneven and len({len(line.split()) for line in sample[1:]}) == 1:
            return True
        aligned = [any(_several_numbers(cell) for cell in line.split("\t")[:20]) for line in sample]
    else:
        # A decimal comma has a digit after it, unlike the one in "2, 6".
        words = [line.split()[:20] for line in sample]
        aligned = [len(row) > 1 and all(is_number(w) and w[-1] != mark for w in row if mark in w) for row in words]
    return 2 * sum(aligned) > len(sample)


def _several_numbers(cell: str) -> bool:
    return sum(map(is_number, cell.split())) > 1 and not is_number(cell.strip())


def _split(text: str, mark: str, quote: str, notes: list[str]) -> Iterator[tuple[int, list[str]]]:
    if any(line.count(mark) > MAX_SEPARATORS for line in io.StringIO(text)):
        raise too_large(MAX_COLUMNS, "columns")
    reader = csv.reader(io.StringIO(text), delimiter=mark, quotechar=quote, skipinitialspace=True)
    line, longest = 1, (0, 0)
    try:
        for cells in reader:
            yield line, cells
            longest = max(longest, (reader.line_num - line, line))
            line = reader.line_num + 1
    except csv.Error as error:
        raise Refusal("file", f"line {line} has an overlong cell, or a quotation mark that is never closed") from error
    more, first = longest
    if more:
        notes.append(f"A quotation mark on line {first} stays open until line {first + more}, so they are one row.")


def _split_at_blanks(text: str) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(io.StringIO(text), 1):
        if '"' in line:
            yield number, [word[1] or word[2] or "" for word in islice(_WORD.finditer(line), MAX_COLUMNS + 1)]
        else:
            yield number, line.split(maxsplit=MAX_COLUMNS)
