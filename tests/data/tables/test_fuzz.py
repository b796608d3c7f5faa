import io
import json
import random
import zipfile
from collections import Counter

import numpy as np
import pytest

from app.base.errors import Refusal
from app.base.limits import MAX_CLASSES, MAX_MAGNITUDE, MAX_NAME_LENGTH
from app.data.tables.reading import Reading
from tests.data.tables.samples import ARFF, BARE, CLEAN, NAMES, ROWS, X, Y, label, read, text, workbook

ROUNDS = 300
SCRAPS = [
    *(bytes([byte]) for byte in b",;\t \n\r\"'#%?-.0{}[]@\x00\xff"),
    *(word.encode() for word in ("NA", "inf", "1e999", "1,234", "Total", "null", "é", "²", "\\ud800", "9" * 500)),
]
CELLS = ["", "", "0", "1", "2", "1.5", "1,250", "NA", "-", "inf", "1e200", "a", "A", "id", "class", "#", "Total", "\0"]
CHOICES = {
    "label": ["kind", "width", "column 1"],
    "features": ["length", "kind,width", "column 2", ","],
    "header": [True, False],
    "task": ["classes", "regression"],
    "classes": ["ash,birch", "0,1"],
    "positive": ["ash", "1"],
    "skip": [0, 1, 3],
    "separator": ["comma", "tab", "blanks"],
    "decimal": ["point", "comma"],
    "encoding": ["cp1252", "utf-16"],
}
TEXTS = [CLEAN, BARE, text(ROWS, " "), text(ROWS, ";").replace(".", ","), ARFF, json.dumps({"x": X, "y": Y})]
WORKBOOK = workbook(Trees=[NAMES, *ROWS])


def damage(content: bytes, chance: random.Random) -> bytes:
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(content) + 1)
        content = content[:at] + chance.choice(SCRAPS) + content[at + chance.choice([0, 0, 1, 5, 80]) :]
    return content


def damaged_text(chance: random.Random) -> bytes:
    return damage(chance.choice(TEXTS).encode(), chance)


def damaged_workbook(chance: random.Random) -> bytes:
    if chance.random() < 0.3:
        return damage(WORKBOOK, chance)
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(WORKBOOK)) as old, zipfile.ZipFile(stream, "w") as new:
        victim = chance.choice([name for name in old.namelist() if name.startswith("xl/")])
        for name in old.namelist():
            new.writestr(name, damage(old.read(name), chance) if name == victim else old.read(name))
    return stream.getvalue()


def odd_cells(chance: random.Random) -> bytes:
    width = chance.randint(1, 4)
    rows = [chance.choices(CELLS, k=width + (chance.random() < 0.1)) for _ in range(chance.randint(1, 7))]
    return text(rows, chance.choice(";\t ")).encode()


def assert_usable(reading: Reading) -> None:
    assert reading.x.shape[1] == len(reading.features) > 0
    assert np.all(np.abs(reading.x) <= MAX_MAGNITUDE)
    assert all(0 < len(name) <= MAX_NAME_LENGTH for name in reading.roles.grid.columns)
    assert sorted([label(reading), *reading.features, *reading.ignored]) == sorted(set(reading.roles.grid.columns))
    if reading.y is None:
        assert reading.targets.shape == (len(reading.x), 1)
        assert np.all(np.abs(reading.targets) <= MAX_MAGNITUDE)
    else:
        assert len(reading.y) == len(reading.x)
        assert 2 <= len(set(reading.y)) <= MAX_CLASSES
        assert len({isinstance(label, str) for label in reading.y}) == 1
        assert all(0 < len(str(label)) <= MAX_NAME_LENGTH for label in reading.y)
    assert json.dumps([reading.notes, reading.y], ensure_ascii=False, allow_nan=False).encode()


@pytest.mark.parametrize("make", [damaged_text, damaged_workbook, odd_cells])
def test_any_file_gives_a_usable_reading_or_a_refusal(make):
    chance = random.Random(1)
    outcomes = Counter()
    for _ in range(ROUNDS):
        choices = {name: chance.choice(values) for name, values in CHOICES.items() if chance.random() < 0.08}
        try:
            assert_usable(read(make(chance), **choices))
            outcomes["read"] += 1
        except Refusal:
            outcomes["refused"] += 1
    assert min(outcomes["read"], outcomes["refused"]) > ROUNDS / 20
