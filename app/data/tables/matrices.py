"""Named arrays become sheets: inputs and labels side by side, with the training set apart from the test set."""

import re
from dataclasses import dataclass, field, replace
from math import prod
from typing import Any

import numpy as np

from app.base.errors import Refusal
from app.base.limits import MAX_CLASSES
from app.data.tables.choices import Choices, Prediction, pick_one
from app.data.tables.saved_arrays import Variables
from app.data.tables.source import Numbers, Row, Source, check_size, fits, split_cells
from app.data.tables.wording import Doubt, is_label_name, listed, quoted, tidy

_PARTS = ("train", "val", "test")
# As in X_train, trainX, Xval, test_set_y and Xte, but not in strain or values.
_PART = re.compile(
    r"(?:(?<![a-z])|(?<=^[xyt])|(?<=data)|(?<=labels))(train(ing)?|test(ing)?|val(id(ation)?)?(?![a-w]))"
    r"|(?:(?<=^[xy])|(?<=^[xy]_))(trn?|te|tst?)$"
)


@dataclass
class _Sheet:
    part: str
    rows: int
    arrays: Variables = field(default_factory=dict)

    @property
    def name(self) -> str:
        return ", ".join(sorted(self.arrays, key=_order))

    @property
    def widths(self) -> dict[str, int]:
        """Each array's columns. The label comes last: one that is named as such, or else the narrowest."""
        widths = {name: _width(self.arrays[name]) for name in sorted(self.arrays, key=_order)}
        label = max(reversed(widths), key=lambda name: (_is_a_label(name), -widths[name]))
        widths[label] = widths.pop(label)
        return widths

    @property
    def width(self) -> int:
        return sum(map(_width, self.arrays.values()))

    @property
    def has_labels(self) -> bool:
        return any(map(_is_a_label, self.arrays))

    def takes(self, name: str, array: Any) -> bool:
        """A matrix of inputs has one array of labels, and another matrix of its shape holds other examples."""
        if (self.rows, self.part) != (array.shape[0], _part(name)):
            return False
        if _is_a_label(name):
            return not self.has_labels or self.width == len(self.arrays)
        return _width(array) == 1 or all(other.shape != array.shape for other in self.arrays.values())


def read_arrays(variables: Variables, choices: Choices) -> Source:
    unusable = {name: reason for name, value in variables.items() if (reason := _flaw(value))}
    usable = {name: variables[name] for name in sorted(variables, key=_order) if name not in unusable}
    turned = {name for name in usable if _holds_columns(name, usable, choices)}
    sheets = _sheets({name: _by_rows(array, name in turned) for name, array in usable.items()})
    unusable |= {
        sheet.name: f"a list of {sheet.rows:,} that fits no other array" for sheet in sheets if sheet.width < 2
    }
    sheets = [sheet for sheet in sheets if sheet.width > 1]
    _require_the_label(sheets, variables)

    offered = {" + ".join(sheet.name for sheet in stack): stack for stack in _stacks(sheets, bool(choices.split))}
    chosen = list(offered)[0 if choices.sheet is None else pick_one(choices.sheet, list(offered), "sheet", "sheet")]
    stack = offered[chosen]
    about_labels = _gather_one_hot_labels(stack, choices)
    widths, rows = stack[0].widths, sum(sheet.rows for sheet in stack)
    check_size(rows, stack[0].width)
    names = [name if width == 1 else f"{name}{i + 1}" for name, width in widths.items() for i in range(width)]
    labels = range(len(names) - [*widths.values()][-1], len(names)) if len(widths) > 1 else ()
    cells = [_cells(pieces) for pieces in zip(*map(_columns, stack), strict=True)]
    if len(stack) > 1:
        names.append("set")
        cells.append(split_cells(row >= stack[0].rows for row in range(rows)))
    notes = _notes(stack, [] if choices.examples else sorted(turned), unusable) + about_labels
    task: Prediction | None = "classes" if about_labels and choices.label is None else None
    lines = [Row(line + 1, [], 0) for line in range(rows)]
    source = Source(lines, notes, names, cells, labels=labels, task=task, decimal="point")
    return replace(source, sheets=list(offered), sheet=chosen, stacked=[sheet.name for sheet in stack])


def _flaw(value: Any) -> str | None:
    if isinstance(value, str):
        return value
    if value.dtype.kind not in "biufUT":
        return "neither real numbers nor text"
    return "empty" if 0 in value.shape else "a single value" if prod(value.shape) == 1 else None


def _width(array: Any) -> int:
    return prod(array.shape[1:])


def _order(name: str) -> tuple[bool, int, str]:
    """The training set first, and x before y."""
    return "train" not in name.lower(), len(name), name.lower()


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()


def _part(name: str) -> str:
    """An array that does not say what it is for is for training."""
    said = found[0] if (found := _PART.search(_words(name))) else "train"
    return "train" if said.startswith("tr") else "val" if said.startswith("v") else "test"


def _is_a_label(name: str) -> bool:
    words = re.findall("[a-z]+", _PART.sub("_", _words(name)))
    return "names" not in words and any(word in ("y", "ys") or is_label_name(word) for word in words)


def _holds_columns(name: str, arrays: Variables, choices: Choices) -> bool:
    """Whether the examples run along the array's last axis. There are as many as labels, or else more than inputs."""
    shape = arrays[name].shape
    if max(shape) == prod(shape) or choices.examples:
        return max(shape) < prod(shape) and choices.examples == "columns"
    beside = {key: array.shape for key, array in arrays.items() if _part(key) == _part(name)}
    labels = max((max(other) for key, other in beside.items() if _is_a_label(key)), default=None)
    if labels in (shape[0], shape[-1]):
        return bool(labels != shape[0])
    lists = {max(other) for other in beside.values() if max(other) == prod(other)}
    return len(shape) == 2 and shape[0] < shape[1] and shape[0] not in lists


def _by_rows(array: Any, is_turned: bool) -> Any:
    if max(array.shape) == prod(array.shape):
        return array.reshape(-1, 1)
    return (array.T if array.ndim == 2 else np.moveaxis(array, -1, 0)) if is_turned else array


def _sheets(arrays: Variables) -> list[_Sheet]:
    """Those for training come first, and then those with labels."""
    sheets: list[_Sheet] = []
    for name, array in sorted(arrays.items(), key=lambda item: (_is_a_label(item[0]), _width(item[1]) == 1)):
        if not (open_to_it := [sheet for sheet in sheets if sheet.takes(name, array)]):
            sheets += (open_to_it := [_Sheet(_part(name), array.shape[0])])
        min(open_to_it, key=lambda sheet: len(sheet.arrays)).arrays[name] = array
    return sorted(sheets, key=lambda sheet: (_PARTS.index(sheet.part), not sheet.has_labels))


def _require_the_label(sheets: list[_Sheet], variables: Variables) -> None:
    """If the labels could not be read, a column of the inputs must not take their place."""
    unread = [name for name, value in variables.items() if isinstance(value, str)]
    lost = [name for name in unread if not sheets or (_is_a_label(name) and not sheets[0].has_labels)]
    if lost:
        raise Refusal("file", f"{quoted(lost[0])} is {variables[lost[0]]}; save plain arrays of numbers or text")
    if not sheets:
        raise Refusal("file", "it holds no array of numbers; save a matrix X with a row for each example, and a y")


def _stacks(sheets: list[_Sheet], with_split: bool) -> list[list[_Sheet]]:
    """Each sheet alone. With the file's split, the training set on top of its held-out set comes before them."""
    first, *others = sheets
    alike = [one for one in others if one.part != first.part and [*one.widths.values()] == [*first.widths.values()]]
    can_stack = with_split and alike and first.part == "train" and fits(first.rows + alike[0].rows, first.width + 1)
    return ([[first, alike[0]]] if can_stack else []) + [[sheet] for sheet in sheets]


def _gather_one_hot_labels(stack: list[_Sheet], choices: Choices) -> list[str]:
    """An array of labels with a single 1 in each row becomes the position of that 1. The note is returned."""
    names = [[*sheet.widths][-1] for sheet in stack]
    name, arrays = names[0], [sheet.arrays[name] for sheet, name in zip(stack, names, strict=True)]
    wants_its_columns = re.search(rf"(?i){re.escape(name)}\d", f"{choices.label},{choices.features}")
    if len(stack[0].arrays) < 2 or wants_its_columns or not all(map(_is_one_hot, arrays)):
        return []
    found = f"Each row of {quoted(name)} has a single 1"
    if choices.task == "regression":
        return [Doubt(f"{found}. If it marks the row's class,", "predict classes", task="classes")]
    for sheet, one, array in zip(stack, names, arrays, strict=True):
        sheet.arrays[one] = array.argmax(axis=1).reshape(-1, 1)
    doubt = f"{found}, so its position, counted from 0, is the class. If the columns are separate targets,"
    return [Doubt(doubt, "predict numbers", task="regression")]


def _is_one_hot(array: Any) -> bool:
    if (
        not isinstance(array, np.ndarray)
        or array.ndim != 2
        or array.dtype.kind in "UT"
        or not 2 <= array.shape[1] <= MAX_CLASSES
    ):
        return False
    return bool(
        np.isin(array, (0, 1)).all() and (array.sum(axis=1) == 1).all() and len(np.unique(array.argmax(axis=1))) > 1
    )


def _columns(sheet: _Sheet) -> list[Any]:
    arrays = (sheet.arrays[name] for name in sheet.widths)
    dense = (array.toarray() if hasattr(array, "toarray") else array for array in arrays)
    return [column for array in dense for column in array.reshape(sheet.rows, -1).T]


def _cells(pieces: tuple[Any, ...]) -> Numbers | list[str]:
    if any(piece.dtype.kind in "UT" for piece in pieces):
        return [tidy(str(cell)) for piece in pieces for cell in piece]
    return Numbers(np.concatenate(pieces, dtype=float))


def _notes(stack: list[_Sheet], turned: list[str], unusable: dict[str, str]) -> list[str]:
    notes: list[str] = []
    if len(stack[0].arrays) > 1:
        notes.append(f"The arrays {listed(list(stack[0].widths))} were put side by side.")
    if len(stack) > 1:
        notes.append(f"The {stack[1].rows:,} rows of {listed(list(stack[1].widths))} were put below the others.")
    if turned := [name for name in turned if any(name in sheet.arrays for sheet in stack)]:
        doubt = f"Each column of {listed(turned)} was read as one example. If that is wrong,"
        notes.append(Doubt(doubt, "read each row as one", examples="rows"))
    for reason in list(dict.fromkeys(unusable.values()))[:10]:
        names = [name for name in unusable if unusable[name] == reason]
        notes.append(f"Left out {'each of ' * (len(names) > 1)}{listed(names)}: it is {reason}.")
    return notes
