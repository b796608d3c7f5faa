"""Halfplane's own JSON: a data object, alone or inside a set-up or a run document."""

import json
from collections.abc import Iterator
from typing import Any

from app.data.tables.source import MAX_LINES, Source, cell_text, check_size, collect, too_large
from app.errors import Refusal
from app.limits import MAX_CELLS


def read_document(text: str) -> Source:
    data = _data_object(text)
    x = data["x"]
    key = "y" if data.get("y") is not None else "targets"
    answers = data.get(key)
    if not isinstance(x, list) or not x or not all(isinstance(row, list) and len(row) == len(x[0]) for row in x):
        raise Refusal("file", "“x” must be a list of rows of equal length")
    if not isinstance(answers, list) or len(answers) != len(x):
        raise Refusal("file", "the JSON needs “y” or “targets”, with one entry for each row of “x”")
    answers = [answer if isinstance(answer, list) else [answer] for answer in answers]
    outputs = 1 if key == "y" else max(1, len(answers[0]))
    if any(len(answer) != outputs for answer in answers):
        raise Refusal("file", f"each entry of “{key}” must be {'one value' if outputs == 1 else f'{outputs} values'}")
    check_size(len(x), len(x[0]) + outputs)
    return Source(
        collect(_rows(x, answers)),
        names=_names(data.get("columns"), len(x[0]), ["y"] if key == "y" else target_names(outputs)),
        task="classes" if key == "y" else "regression",
        labels=range(-outputs, 0),
        decimal="point",
    )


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


def _data_object(text: str) -> dict[str, Any]:
    found = parse_json(text)
    for key in ("setup", "data"):
        if isinstance(found, dict) and key in found:
            found = found[key]
    if not isinstance(found, dict) or "x" not in found:
        raise Refusal("file", "the JSON must be an object with “x” and either “y” or “targets”, alone or under “data”")
    return found


def _rows(x: list[list[object]], answers: list[list[object]]) -> Iterator[tuple[int, list[str]]]:
    for number, (inputs, answer) in enumerate(zip(x, answers, strict=True), 1):
        values = inputs + answer
        if any(isinstance(value, list | dict) for value in values):
            raise Refusal("file", f"row {number} holds a list or an object where a value belongs")
        yield number, list(map(cell_text, values))


def _names(columns: object, inputs: int, labels: list[str]) -> list[str]:
    if not columns:
        return [*(f"x{i + 1}" for i in range(inputs)), *labels]
    are_names = isinstance(columns, list) and all(isinstance(column, str) for column in columns)
    if isinstance(columns, list) and are_names and len(columns) - inputs in (0, len(labels)):
        return [*columns, *labels][: inputs + len(labels)]
    raise Refusal("file", f"“columns” must be a list of {inputs} names, one for each column of “x”")
