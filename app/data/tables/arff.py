"""Weka's ARFF files. scipy's reader refuses much of the format: double quotes, comments after values, accents."""

import re
from collections.abc import Iterator
from itertools import islice

from app.base.errors import Refusal
from app.base.limits import MAX_COLUMNS
from app.data.tables.source import Source, check_size, collect
from app.data.tables.wording import quoted

# A quoted value, a brace, a comment, or a bare value. Commas and blanks only stand between them.
_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+"|[{}]|%.*|[^\s,{}%]+""")


def read_arff(text: str) -> Source:
    lines = ((number, tokens) for number, line in enumerate(text.split("\n"), 1) if (tokens := _tokens(line)))
    names: list[str] = []
    declared: dict[int, set[str]] = {}
    for number, (keyword, *rest) in lines:
        if keyword.lower() == "@data":
            return Source(collect(_rows(lines, names, declared)), names=names, nominal=set(declared), decimal="point")
        if keyword.lower() == "@attribute":
            if len(rest) < 2 or rest[1].lower() == "relational":
                raise Refusal("file", f"the attribute on line {number} needs a name and a type that is not relational")
            if rest[1] == "{":
                declared[len(names)] = {"", *map(_value, rest[2:-1])}
            names.append(_value(rest[0]))
            check_size(0, len(names))
    raise Refusal("file", "the ARFF file has no @data line")


def _rows(
    lines: Iterator[tuple[int, list[str]]], names: list[str], declared: dict[int, set[str]]
) -> Iterator[tuple[int, list[str]]]:
    for number, tokens in lines:
        if tokens[0] == "{":
            raise Refusal("file", "sparse ARFF cannot be read; save it as plain ARFF or CSV")
        # A row may end with its weight in braces.
        cells = list(map(_value, tokens[: tokens.index("{")] if "{" in tokens else tokens))
        if len(cells) != len(names):
            raise Refusal("file", f"line {number} has {len(cells)} values for {len(names)} attributes")
        if stranger := next((cells[i] for i, values in declared.items() if cells[i] not in values), None):
            raise Refusal("file", f"line {number} has {quoted(stranger)}, which its attribute does not declare")
        yield number, cells


def _tokens(line: str) -> list[str]:
    return [token[0] for token in islice(_TOKEN.finditer(line), 10 * MAX_COLUMNS) if token[0][0] != "%"]


def _value(token: str) -> str:
    return re.sub(r"\\(.)", r"\1", token[1:-1]) if token[0] in "'\"" else "" if token == "?" else token
