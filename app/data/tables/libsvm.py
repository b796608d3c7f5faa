"""LIBSVM's sparse rows: a label, then index:value for each feature that is not 0."""

import re

from app.base.errors import Refusal
from app.data.tables.source import Source, check_size, collect

_ROW = re.compile(r"\s*([^\s:,;]+)(?:\s+qid:\d+)?((?:\s+\d{1,9}:[-+.\deE]+)*+)\s*")
OPENING = re.compile(r"(?m)(?:\s*(?:#.*|[-+.\d]+)\n)*+\s*[-+.\deE]+(?: +qid:\d+)?(?:[ \t]+\d+:[-+.\deE]+)+ *(?:#.*)?$")


def read_libsvm(text: str) -> Source:
    uncommented = (line.partition("#")[0].strip() for line in text.split("\n"))
    lines = {number: line for number, line in enumerate(uncommented, 1) if line}
    check_size(len(lines), 1)
    rows = []
    for number, line in lines.items():
        if not (row := _ROW.fullmatch(line)):
            raise Refusal("file", f"line {number} is not a label followed by index:value pairs, like the first")
        check_size(len(lines), row[2].count(":"))
        rows.append((number, row[1], {int(index): value for index, value in re.findall(r"(\d+):(\S+)", row[2])}))
    used = {index for _, _, values in rows for index in values}
    indices = range(min(1, *used), max(used) + 1)
    check_size(len(rows), len(indices) + 1)
    cells = ((number, [*(values.get(index, "0") for index in indices), label]) for number, label, values in rows)
    return Source(collect(cells), names=[*(f"x{index}" for index in indices), "label"], labels=[-1], decimal="point")
