"""From a set-up's `data` to a data set, and back."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod
from typing import Any

import numpy as np

from app.base import offload
from app.base.errors import Refusal
from app.base.limits import MAX_CELLS, MAX_CLASSES, MAX_MAGNITUDE, MAX_UNITS
from app.base.numerals import counted
from app.data import builtin
from app.data.dataset import Dataset, Label, symbols
from app.data.notation import Notation
from app.data.rows import FileColumn
from app.data.split import hold_out
from app.data.words import WordColumn
from app.engine.arrays import Floats
from app.runs.setup import Data, DataOptions, Scaling

# With `scale`, these options are the record of how a file's row becomes what the model reads and answers.
ROW_RECORD = {"words", "fill", "notation", "pixel_order", "target_scale"}
_SCALINGS = {"none": Dataset.unscaled, "standard": Dataset.standardised, "largest": Dataset.divided_by_largest}


def dataset_of(data: Data, sample: int = 0) -> Dataset:
    """Another `sample` gives other points from the same generator and seed."""
    offload.restart_if_large(rows=data.points or len(data.x or ()))
    dataset = prepared(_given(data) if data.source is None else _made(data, data.source, sample), data)
    return with_given_scalings(dataset, data, data.scaling, data.target_scaling)


def with_given_scalings(
    dataset: Dataset, data: DataOptions, inputs: Scaling | None, targets: Scaling | None
) -> Dataset:
    if inputs:
        mean, deviation = _given_scaling("data.scaling", inputs, "data.scale", data.scale, dataset.x)
        dataset = replace(dataset, mean=mean, deviation=deviation)
    if targets:
        given = _given_scaling("data.target_scaling", targets, "data.target_scale", data.target_scale, dataset.targets)
        dataset = replace(dataset, target_scaling=given)
    return dataset


def _given_scaling(field: str, given: Scaling, switch: str, scale: str, values: Floats) -> Floats:
    if scale == "none":
        raise Refusal(field, f"This does not apply when {switch} is “none”. Make it “standard”.")
    if {len(given.mean), len(given.deviation)} != {values.shape[1]}:
        raise Refusal(field, f"Needs a mean and a deviation for each of the {values.shape[1]} columns.")
    scaling = np.array([given.mean, given.deviation])
    if (np.abs(values - scaling[0]) > MAX_MAGNITUDE * scaling[1]).any():
        raise Refusal(field, f"A deviation is too small: it scales a point past the limit of {MAX_MAGNITUDE:g}.")
    return scaling


def prepared(dataset: Dataset, options: DataOptions) -> Dataset:
    """Split, then scaled."""
    if isinstance(options.validation, list):
        held_out = np.zeros(len(dataset.x), dtype=bool)
        if options.validation and max(options.validation) >= len(held_out):
            cause = f"There is no row {max(options.validation)}: the {len(held_out)} rows count from 0."
            raise Refusal("data.validation", cause)
        held_out[options.validation] = True
        if len(held_out) and held_out.all():
            raise Refusal("data.validation", "Every row is held out, which leaves none to train on.")
    else:
        held_out = hold_out(dataset, options.validation or 0, options.seed)
    return rescaled(replace(dataset, held_out=held_out), options)


def rescaled(dataset: Dataset, options: DataOptions) -> Dataset:
    """With both scalings fitted afresh to the training rows."""
    dataset = _SCALINGS[options.scale](dataset)
    if options.target_scale == "none":
        return replace(dataset, target_scaling=None)
    if dataset.classes:
        raise Refusal("data.target_scale", "Only real targets can be scaled, and these points have classes.")
    return dataset.with_standard_targets()


def rescaled_for_change(dataset: Dataset, before: DataOptions, after: DataOptions) -> Dataset:
    """Only a scaling that was switched is fitted afresh. With neither, it is the very same data set."""
    if before.scale != after.scale:
        dataset = replace(rescaled(dataset, after), target_scaling=dataset.target_scaling)
    if before.target_scale != after.target_scale:
        dataset = replace(dataset, target_scaling=rescaled(dataset, after).target_scaling)
    return dataset


def scaling_fields(dataset: Dataset, options: DataOptions) -> dict[str, Any]:
    """The scalings in force, as a set-up's `data` gives them."""
    inputs = np.array([dataset.mean, dataset.deviation]) if options.scale != "none" else None
    return {
        name: {"mean": scaling[0].tolist(), "deviation": scaling[1].tolist()}
        for name, scaling in (("scaling", inputs), ("target_scaling", dataset.target_scaling))
        if scaling is not None
    }


def data_fields(dataset: Dataset, options: DataOptions) -> dict[str, Any]:
    """A set-up's `data` that gives this very data set again, with its actual points."""
    fields: dict[str, Any] = {"x": dataset.x.tolist(), "seed": options.seed, "scale": options.scale}
    fields["columns"] = list(dataset.columns)
    fields |= options.model_dump(mode="json", include=ROW_RECORD, exclude_defaults=True)
    if image := image_of(dataset, options):
        fields["image"] = list(image)
    if dataset.classes:
        fields |= {"y": [dataset.classes[label] for label in dataset.labels], "classes": list(dataset.classes)}
    else:
        fields["targets"] = dataset.targets.tolist()
    if dataset.held_out.any():
        fields["validation"] = dataset.validation_rows.tolist()
    fitted = scaling_fields(rescaled(dataset, options), options)
    return fields | {name: kept for name, kept in scaling_fields(dataset, options).items() if kept != fitted.get(name)}


def image_of(dataset: Dataset, options: DataOptions) -> tuple[int, int] | None:
    """The height and width, if the rows are pictures. Some of a built-in picture's pixels are no picture."""
    if options.image and prod(options.image) != len(dataset.columns):
        cause = f"That is {counted(prod(options.image), 'pixel')}, but a row has {len(dataset.columns):,} columns."
        raise Refusal("data.image", cause)
    return options.image or (options.source.image if options.source and not options.columns else None)


def check_row_record(dataset: Dataset, options: DataOptions) -> None:
    width = len(dataset.columns)
    ends = [0, *(end for column in _worded(options) for end in (column.span.start, column.span.stop)), width]
    if ends != sorted(ends):
        raise Refusal("data.words", f"They should come in order, not overlap, and fit the {width:,} columns.")
    if options.fill is not None and len(options.fill) != width:
        raise Refusal("data.fill", f"Needs a number or a null for each of the {width:,} columns.")
    if options.notation is not None and len(options.notation) != width:
        raise Refusal("data.notation", f"Needs an object or a null for each of the {width:,} columns.")


def file_columns(dataset: Dataset, options: DataOptions) -> list[FileColumn]:
    """The table's columns as its author had them."""
    nulls = [None] * len(dataset.columns)
    columns = [
        FileColumn(name, fill=fill, read=Notation(**dict(written)) if written else float)
        for name, fill, written in zip(dataset.columns, options.fill or nulls, options.notation or nulls, strict=True)
    ]
    for worded in reversed(_worded(options)):
        columns[worded.span] = [FileColumn(worded.name, worded.words)]
    return columns


def words_still_named(options: DataOptions, old: Dataset, new: Dataset) -> DataOptions:
    """Columns that were given other names no longer stand for a column of words."""
    pairs = zip(options.words or (), _worded(options), strict=True)
    words = [one for one, worded in pairs if old.columns[worded.span] == new.columns[worded.span]]
    return options.model_copy(update={"words": words or None})


def _worded(options: DataOptions) -> list[WordColumn]:
    return [WordColumn(one.name, one.first, tuple(one.words)) for one in options.words or ()]


def sorted_classes(field: str, labels: Sequence[Label]) -> list[Label]:
    classes = {
        int(label) if isinstance(label, float) and label.is_integer() and abs(label) < 2**53 else label
        for label in set(labels)
    }
    if len({isinstance(label, str) for label in classes}) > 1:
        raise Refusal(field, "The labels mix numbers and text. Use one or the other.")
    if len(classes) > MAX_CLASSES:
        cause = f"There are {len(classes):,} classes, and the limit is {MAX_CLASSES}. For real values use data.targets."
        raise Refusal(field, cause)
    return sorted(classes)


def _made(data: Data, source: builtin.Builtin, sample: int) -> Dataset:
    for field in ("x", "y", "targets"):
        if getattr(data, field) is not None:
            either = "the name of a data set" if data.name else "a formula"
            raise Refusal(f"data.{field}", f"Give either points or {either}, not both.")
    if data.formula and (other := next((name for name in ("name", "columns", "classes") if getattr(data, name)), None)):
        raise Refusal(f"data.{other}", "This does not go with a formula.")
    if source.kind != "generated":
        _refuse_generator_options(data, f"“{data.name}” is a fixed data set")
    elif data.margin is not None and data.name != "margin":
        raise Refusal("data.margin", "This applies only to the data set named “margin”.")
    dataset = source.load(data.points, data.noise, data.seed, data.margin, sample)
    return builtin.narrowed(dataset, data.columns, data.classes)


def _refuse_generator_options(data: Data, reason: str) -> None:
    for field in ("points", "noise", "margin"):
        if getattr(data, field):
            raise Refusal(f"data.{field}", f"This applies only to generated data, and {reason}.")


def _given(data: Data) -> Dataset:
    if data.x is None:
        raise Refusal("data", "Give the points as data.x, or the name of a data set as data.name.")
    _refuse_generator_options(data, "these points were given")
    if (data.y is None) == (data.targets is None):
        raise Refusal("data.y", "Give either class labels as data.y or real values as data.targets.")
    if not data.x and not data.columns:
        raise Refusal("data.x", "There are no points yet. Give at least one of each class.")
    x = _table("data.x", data.x, len(data.columns or ()))
    columns = data.columns or symbols(x.shape[1])
    if len(columns) != x.shape[1]:
        raise Refusal("data.columns", f"There are {len(columns)} names for {counted(x.shape[1], 'column')}.")
    field, answers = ("data.targets", data.targets) if data.y is None else ("data.y", data.y)
    if len(answers or ()) != len(x):
        raise Refusal(field, f"It has {counted(len(answers or ()), 'row')}, but data.x has {len(x):,}.")
    if data.y is None:
        return Dataset.of(x, _real_targets(data), columns=columns)
    classes = _classes(data, data.y)
    positions = {label: position for position, label in enumerate(classes)}
    return Dataset.of(x, np.array([positions[label] for label in data.y], dtype=float)[:, None], classes, columns)


def _real_targets(data: Data) -> Floats:
    if data.classes:
        raise Refusal("data.classes", "Real targets have no classes.")
    targets = _table("data.targets", data.targets or [], 1)
    if targets.shape[1] > MAX_UNITS:
        raise Refusal("data.targets", f"There are {targets.shape[1]} outputs, and the limit is {MAX_UNITS}.")
    return targets


def _classes(data: Data, y: Sequence[Label]) -> list[Label]:
    present = sorted_classes("data.y", y)
    classes = sorted_classes("data.classes", data.classes) if data.classes else present
    if strangers := [label for label in present if label not in classes]:
        raise Refusal("data.y", f"“{strangers[0]}” is not one of data.classes.")
    if len(classes) < 2:
        raise Refusal("data.y", "There is only one class, and learning a boundary takes at least two.")
    return classes


def _table(field: str, rows: list[list[float]], width_if_empty: int) -> Floats:
    width = len(rows[0]) if rows else width_if_empty
    for index, row in enumerate(rows):
        if len(row) != width:
            cause = f"The rows differ in length: row {index} has {counted(len(row), 'number')}, but row 0 has {width}."
            raise Refusal(field, cause)
    if len(rows) * width > MAX_CELLS:
        raise Refusal(field, f"There are {len(rows) * width:,} cells, and the limit is {MAX_CELLS:,}.")
    return np.array(rows, dtype=float).reshape(len(rows), width)
