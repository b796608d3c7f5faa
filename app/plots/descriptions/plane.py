"""The plane in words: its points, its line, and what is under the keyboard's cursor."""

import numpy as np

from app.base.numerals import counted
from app.engine.arrays import Floats, Indices
from app.plots.descriptions.description import MOST_ROWS, Description, joined, spoken
from app.plots.paths import SIDE
from app.plots.plane import Plane
from app.plots.window import Projection
from app.training.scores import predictions

# In the picture's units. They are those within which the page's keys take hold of a point, the arrow and the line.
_POINT_REACH, _TIP_REACH, _LINE_REACH = 20, 26, 14


def describe_plane(plane: Plane) -> Description:
    dataset, moment = plane.window.dataset, plane.moment
    if not len(dataset.x):
        return Description(["The plane has no points."])
    spans = [f"{axis.title} from {spoken(axis.low)} to {spoken(axis.high)}" for axis in plane.axes if axis]
    sentences = [f"The plane shows {counted(len(dataset.x), 'point')}, with {joined(spans)}."]
    if dataset.classes:
        counts = np.bincount(dataset.labels, minlength=len(dataset.classes))
        sentences.append(
            f"It has {joined([f'{n:,} of class {name}' for n, name in zip(counts, dataset.classes, strict=True)])}."
        )
        sentences.append(f"The model gets {int(moment.wrong.sum()):,} wrong.")
    # The last note is about the margin, which a lesson draws only when it asks for the evidence.
    notes = plane.notes[: -1 if plane.margin and not plane.view.evidence else None]
    if plane.view.evidence and plane.overlap:
        notes.append("The two classes' hulls overlap.")
    rows = (
        np.arange(len(dataset.x)) if len(dataset.x) <= MOST_ROWS else (~moment.wrong).argsort(kind="stable")[:MOST_ROWS]
    )
    caption = "The points" if len(rows) == len(dataset.x) else f"{len(rows)} of the points"
    results = ["class", "the model says", "result"] if dataset.classes else ["target", "output"]
    return Description(
        [*sentences, *_line(plane), *notes],
        caption + ", the wrong ones first" * bool(len(rows) < len(dataset.x) and moment.wrong.any()),
        ["point", *_axis_names(plane), *results],
        [
            [f"{row + 1:,}{', held out' * bool(dataset.held_out[row])}", *map(spoken, place), *result]
            for row, place, result in zip(rows.tolist(), _places(plane, rows), _results(plane, rows), strict=True)
        ],
    )


def _is_mixed(plane: Plane) -> bool:
    """Whether the axes are something other than columns of the data."""
    return bool(plane.space) or isinstance(plane.window, Projection)


def _axis_names(plane: Plane) -> list[str]:
    return [axis.title for axis in plane.axes[: 1 if plane.window.shows_targets and not plane.space else 2] if axis]


def _on_the_axes(plane: Plane, spots: Floats) -> Floats:
    shares = np.column_stack([spots[:, 0], SIDE - spots[:, 1]]) / SIDE
    axes = [axis for axis in plane.axes if axis][: len(_axis_names(plane))]
    return np.column_stack(
        [axis.low + share * (axis.high - axis.low) for axis, share in zip(axes, shares.T, strict=False)]
    )


def _places(plane: Plane, rows: Indices) -> Floats:
    if _is_mixed(plane):
        return _on_the_axes(plane, plane.spots_of(rows)).round(9)
    return plane.window.dataset.x[rows][:, plane.window.columns]


def _results(plane: Plane, rows: Indices) -> list[list[str]]:
    dataset, moment = plane.window.dataset, plane.moment
    if not dataset.classes:
        return [[spoken(y), spoken(a)] for y, a in zip(dataset.targets[rows, 0], moment.outputs[rows, 0], strict=True)]
    return [
        [str(dataset.classes[label]), str(dataset.classes[said]), "wrong" if is_wrong else "right"]
        for label, said, is_wrong in zip(dataset.labels[rows], moment.predicted[rows], moment.wrong[rows], strict=True)
    ]


def _line(plane: Plane) -> list[str]:
    line, dataset, columns = plane.line, plane.window.dataset, list(plane.window.columns)
    if not line or not line.length or _is_mixed(plane):
        return []
    weights = line.weights[: len(columns)] / dataset.deviation[columns]
    bias, names = line.bias - weights @ dataset.mean[columns], _axis_names(plane)
    crossings = [(name, spoken(-bias / w)) for name, w in zip(names, weights, strict=True) if w]
    if len(crossings) == 1:
        where = f"is at {' = '.join(crossings[0])}"
    elif bias:
        where = f"crosses {joined([f'the {name} axis at {at}' for name, at in crossings])}"
    else:
        where = f"goes through (0, 0) and (1, {spoken(-weights[0] / weights[1])})"
    across, up = np.sign(line.weights).astype(int)
    way = joined([word for word in (["", "up", "down"][up], ["", "to the right", "to the left"][across]) if word])
    which = "line" if plane.moment.plan.recipe.keep == "last" else "working line"
    return [f"The {which} {where}.", f"The arrow w points {way}, to the side of class {dataset.classes[1]}."]


def under_the_cursor(plane: Plane, spot: tuple[float, float]) -> list[str]:
    dataset, here = plane.window.dataset, np.array(spot)
    distances = np.hypot(*(plane.spots.clip(0, SIDE) - here).T)
    sentences = []
    if len(distances) and distances.min() <= _POINT_REACH:
        rows = plane.rows[[distances.argmin()]]
        result, place = _results(plane, rows)[0], _named(plane, _places(plane, rows)[0])
        about = f"class {result[0]}, {result[2]}" if dataset.classes else f"target {result[0]}, output {result[1]}"
        sentences.append(f"Point {rows[0] + 1:,}, {place}: {about}.")
    else:
        sentences.append(_empty_place(plane, spot))
    if plane.line_handles and plane.weight_arrow and plane.line:
        foot = plane.window.to_picture(plane.line.foot(plane.window.from_picture(spot)))
        if np.hypot(*(plane.weight_arrow.arrow.tip - here)) <= _TIP_REACH:
            sentences.append("At the tip of the arrow w.")
        elif np.hypot(*(foot - here)) <= _LINE_REACH:
            sentences.append("At the line.")
    return sentences


def _named(plane: Plane, place: Floats) -> str:
    return ", ".join(f"{name} = {spoken(value)}" for name, value in zip(_axis_names(plane), place, strict=True))


def _empty_place(plane: Plane, spot: tuple[float, float]) -> str:
    """Where Enter would put a point, and what the model would make of it."""
    plan, window = plane.moment.plan, plane.window
    x, height = window.clicked(spot)
    place = _named(plane, _on_the_axes(plane, np.array([spot]))[0] if _is_mixed(plane) else x[list(window.columns)])
    if plane.space:
        return f"{place}."
    z, a = plane.moment.answers_to(plan.inputs_for(x[None]))
    if plan.dataset.classes:
        return f"{place}. Here the model says class {plan.dataset.classes[predictions(plan.network, z)[0]]}."
    return f"{place}{f', y = {spoken(height)}' * window.shows_targets}. Here the output is {spoken(a[0, 0])}."
