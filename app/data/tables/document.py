"""Halfplane's own JSON: a data object, alone or inside a set-up or a run document."""

import json

from app.base.errors import Refusal
from app.base.limits import MAX_CELLS
from app.data.tables.choices import Prediction
from app.data.tables.source import MAX_LINES, Source, cell_text, check_size, collect, split_cells, too_large


def read_document(text: str, with_split: bool) -> Source:
    data = parse_json(text)
    for key in ("setup", "data"):
        data = data.get(key, data) if isinstance(data, dict) else data
    if not isinstance(data, dict) or "x" not in data:
        raise Refusal("file", "the JSON must be an object with “x” and either “y” or “targets”, alone or under “data”")
    key = "y" if data.get("y") is not None else "targets"
    x, answers = data["x"], data.get(key)
    if not isinstance(x, list) or not x or not all(isinstance(row, list) and len(row) == len(x[0]) for row in x):
        raise Refusal("file", "“x” must be a list of rows of equal length")
    if not isinstance(answers, list) or len(answers) != len(x):
        raise Refusal("file", "the JSON needs “y” or “targets”, with one entry for each row of “x”")
    answers = [answer if isinstance(answer, list) else [answer] for answer in answers]
    outputs = 1 if key == "y" else max(1, len(answers[0]))
    if any(len(answer) != outputs for answer in answers):
        raise Refusal("file", f"each entry of “{key}” must be {'one value' if outputs == 1 else f'{outputs} values'}")
    check_size(len(x), len(x[0]) + outputs)
    rows = [inputs + answer for inputs, answer in zip(x, answers, strict=True)]
    if nested := next((i for i, row in enumerate(rows, 1) if any(isinstance(v, list | dict) for v in row)), None):
        raise Refusal("file", f"row {nested} holds a list or an object where a value belongs")
    names = _names(data.get("columns"), len(x[0]), ["y"] if key == "y" else target_names(outputs))
    task: Prediction = "classes" if key == "y" else "regression"
    labels, validation = range(len(names) - outputs, len(names)), data.get("validation") if with_split else None
    if isinstance(validation, list) and (held_out := {row for row in validation if type(row) is int}):
        sets = split_cells(row in held_out for row in range(len(rows)))
        names, rows = [*names, "set"], [[*row, cell] for row, cell in zip(rows, sets, strict=True)]
    share = validation if isinstance(validation, float) and 0 < validation < 1 else None
    cells = collect(enumerate((list(map(cell_text, row)) for row in rows), 1))
    record = {name: data[name] for name in ("words", "fill", "notation") if data.get(name)}
    return Source(cells, names=names, labels=labels, task=task, share=share, record=record, decimal="point")


def target_names(outputs: int) -> list[str]:
    return ["target"] if outputs == 1 else [f"target {i + 1}" for i in range(outputs)]


def parse_json(text: str, most_cells: int = MAX_CELLS, most_lists: int = MAX_LINES) -> object:
    # Parsed, a list takes thirty times the room of its text, so count before parsing.
    if text.count(",") > most_cells + most_lists:
        raise too_large(most_cells, "cells")
    if text.count("[") + text.count("{") > most_lists:
        raise too_large(most_lists, "JSON lists and objects")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise Refusal("file", f"the JSON is broken at line {error.lineno}, character {error.colno}") from error
    except (ValueError, RecursionError) as error:
        raise Refusal("file", "the JSON is nested too deeply or has an overlong number") from error


def _names(columns: object, inputs: int, labels: list[str]) -> list[str]:
    columns = columns or [f"x{i + 1}" for i in range(inputs)]
    if isinstance(columns, list) and {*map(type, columns)} == {str} and len(columns) - inputs in (0, len(labels)):
        return [*columns, *labels][: inputs + len(labels)]
    raise Refusal("file", f"“columns” must be a list of {inputs} names, one for each column of “x”")
