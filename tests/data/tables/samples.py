"""Small tables made for these tests, and the ways to save them."""

import io
import random

import openpyxl

from app.data.tables.choices import Choices
from app.data.tables.formats import read_source
from app.data.tables.grid import Grid, grid_of
from app.data.tables.reading import Reading
from app.data.tables.stages import read_table

_random = random.Random(0)
NAMES = ["length", "width", "kind"]
X = [[round(_random.uniform(1, 9), 2), round(_random.uniform(-3, 3), 2)] for _ in range(24)]
Y = ["ash"] * 8 + ["birch"] * 8 + ["cedar"] * 8
ROWS = [[*x, y] for x, y in zip(X, Y, strict=True)]


def text(rows: list[list], separator: str = ",") -> str:
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


CLEAN = text([NAMES, *ROWS])
BARE = text(ROWS)
ARFF = (
    "% trees\n@relation trees\n\n@attribute length real\n@ATTRIBUTE width\tNUMERIC\n"
    "@attribute kind {ash,birch,cedar}\n@data\n" + BARE + "%\n"
)


def workbook(**sheets: list[list]) -> bytes:
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book)


def saved(book: openpyxl.Workbook) -> bytes:
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def read(content: str | bytes, **choices: object) -> Reading:
    return read_table(content.encode() if isinstance(content, str) else content, Choices(**choices))


def grid(content: str | bytes, **choices: object) -> Grid:
    asked = Choices(**choices)
    return grid_of(read_source(content.encode() if isinstance(content, str) else content, asked), asked)


def label(reading: Reading) -> str:
    return ",".join(column.name for column in reading.roles.outputs)


def says(reading: Reading, *words: str) -> bool:
    return any(all(word in note for word in words) for note in reading.notes)
