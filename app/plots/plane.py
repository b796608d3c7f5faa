"""Everything on the plane, worked out only when a template asks for it."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from app.analysis.separability import Overlap, Separator
from app.base.numerals import percent, show
from app.data import projection
from app.engine.arrays import Floats, Indices
from app.engine.network import forward
from app.plots import paths
from app.plots.axes import Axis
from app.plots.chart import Series
from app.plots.field import FINEST_FOR_STEPS, ROUGH, Field, field_of, is_linear, resolution, unit_field
from app.plots.hidden_space import HiddenSpace
from app.plots.hyperplanes import Arrow, Line, arrow_from, arrow_scale, hull, margin_band
from app.plots.scatter import Scatter, drawn_rows, kinds_of, radius_for, scatter_of
from app.plots.true_curve import true_curve
from app.plots.window import Axes, Projection, Window
from app.plots.worked_example import worked_position
from app.runs.moment import Moment
from app.runs.separability import evidence_for
from app.runs.view import View

_MOST_OVERLAID = 12
_FAINT = 0.02
_MOST_RINGED = 32
_MANY_POINTS, _MOST_NEWEST = 256, 64
_CURVE_SAMPLES = 240


class WeightArrow(NamedTuple):
    arrow: Arrow
    scale: float
    on_line: bool
    before: Arrow | None
    change: Arrow | None  # From the old tip to the new.


class UnitLine(NamedTuple):
    kind: str
    name: str
    path: str
    arrow: Arrow


@dataclass(frozen=True, eq=False)
class Plane:
    moment: Moment
    view: View
    ghost: Floats | None = None  # The weights before the last move.
    rough: bool = False

    @cached_property
    def looks_along(self) -> Axes:
        return axes_of(self.moment, self.view)

    @cached_property
    def window(self) -> Window:
        return Window.onto(self.moment.plan.dataset, self.looks_along)

    @cached_property
    def space(self) -> HiddenSpace | None:
        layer = self.view.space
        return None if layer is None else HiddenSpace(self.moment, self.window, layer, self.view.space_axes)

    @property
    def axes(self) -> tuple[Axis, Axis | None]:
        return (self.space or self.window).axes

    @cached_property
    def rows(self) -> Indices:
        return drawn_rows(len(self.window.dataset.x))

    @property
    def radius(self) -> float:
        return radius_for(len(self.rows))

    def spots_of(self, rows: Indices) -> Floats:
        dataset = self.window.dataset
        if self.space:
            return self.space.spots_of(dataset.x[rows])
        return self.window.to_picture(self.window.places(dataset.x[rows], dataset.targets[rows]))

    @cached_property
    def spots(self) -> Floats:
        return self.spots_of(self.rows)

    @property
    def _older(self) -> slice:
        """Among many points the last few are drawn apart, so that a click need not send and paint all the rest."""
        count = len(self.rows)
        return slice(count if self.space or count < _MANY_POINTS else count - count % _MOST_NEWEST)

    @property
    def older_points(self) -> Scatter:
        return scatter_of(self.window.dataset, self.rows[self._older], self.spots[self._older], self.radius)

    @property
    def newest_points(self) -> Scatter:
        newest = slice(self._older.stop, None)
        return scatter_of(self.window.dataset, self.rows[newest], self.spots[newest], self.radius)

    @property
    def older_points_source(self) -> tuple[object, ...]:
        """All that `older_points` and the axes are drawn from."""
        dataset, rows = self.window.dataset, self.rows[self._older]
        arrays = rows, self.spots[self._older], kinds_of(dataset, rows), dataset.held_out[rows]
        return self.axes, self.radius, hashlib.sha256(b"".join(array.tobytes() for array in arrays)).digest()

    @property
    def mistakes(self) -> str:
        return paths.stamps(self.spots_of(self.rows[self.moment.wrong[self.rows]]))

    @cached_property
    def field(self) -> Field:
        plan, params, view = self.moment.plan, self.moment.drawn_params, self.view
        if self.space:
            return self.space.field
        if self.window.shows_targets:
            return Field(None, [], "")
        if view.unit:
            return unit_field(plan, self.moment.progress.params, self.looks_along, *view.unit)
        if not params.any():
            return Field(None, [], "")
        return field_of(
            plan, params, self.looks_along, view.shading == "probability", ROUGH if self.rough else FINEST_FOR_STEPS
        )

    @property
    def working_boundary(self) -> str:
        """Beside that of an average or a pocket, which `field` has."""
        if self.moment.plan.recipe.keep == "last" or self.space or self.view.unit or not self._working_params.any():
            return ""
        return field_of(self.moment.plan, self._working_params, self.looks_along, most=ROUGH).boundary

    @property
    def _working_params(self) -> Floats:
        return self.moment.working.drawn_params

    @property
    def fit(self) -> list[Series]:
        """With one input and real targets: the hidden units' contributions, the residuals, and the fitted curve."""
        window, moment = self.window, self.moment
        if not window.shows_targets or self.space:
            return []
        across = np.linspace(window.low[0], window.low[0] + window.span[0], _CURVE_SAMPLES)
        x = moment.plan.inputs_for(window.rows_at(across[:, None]))
        with np.errstate(all="ignore"):
            *hidden, last = forward(moment.plan.network, moment.progress.params, x)

        def curve(kind: str, outputs: Floats) -> Series:
            heights = window.dataset.in_target_units(outputs[:, None])[:, 0]
            return Series(kind, paths.line(window.to_picture(np.stack([across, heights], axis=1))))

        series = []
        if self.view.lines and hidden:
            shares = zip(moment.layers[-1][0, :_MOST_OVERLAID], hidden[-1].a, strict=False)
            series += [curve(f"contribution class-{unit % 10}", weight * a) for unit, (weight, a) in enumerate(shares)]
        if self.view.unit:
            series.append(curve("chosen-unit", [*hidden, last][self.view.unit[0]].a[self.view.unit[1]]))
        if len(self.rows) <= 200:
            fitted = window.to_picture(window.places(window.dataset.x[self.rows], moment.outputs[self.rows]))
            series.append(Series("residual", paths.lines(np.stack([self.spots, fitted], axis=1))))
        return [*series, curve("fit", last.a[0])]

    @property
    def true_curve(self) -> str:
        return "" if self.space else true_curve(self.moment.plan, self.window)

    @property
    def _has_lines(self) -> bool:
        return self.moment.plan.features.are_plain and not self.space and not self.window.shows_targets

    def _line_of(self, unit: Floats, cut: float = 0) -> Line:
        weights, bias = self.window.weights_on_plane(unit)
        return Line(self.window, weights, bias - cut)

    @cached_property
    def line(self) -> Line | None:
        """The working weights' boundary, where it is one straight line that can be dragged."""
        plan = self.moment.plan
        if not (self._has_lines and is_linear(plan) and plan.network.outputs == 1 and plan.dataset.classes):
            return None
        return self._line_of(self._working_params, plan.network.cut)

    @property
    def _is_round_off(self) -> bool:
        return bool((self._working_params != self.moment.progress.params).any())

    @cached_property
    def ghost_line(self) -> Line | None:
        if not self.line or self.ghost is None or self._is_round_off:
            return None
        return self._line_of(self.ghost, self.moment.plan.network.cut)

    @cached_property
    def weight_arrow(self) -> WeightArrow | None:
        line, ghost, window = self.line, self.ghost_line, self.window
        if not line or not line.length:
            return None
        stand = line.stand(None if self.view.pivot is None else np.array(self.view.pivot))
        # A w that is fading away beside the bias should be seen to shrink, not be magnified without end.
        farthest = float(np.abs([window.low, window.low + window.span]).max())
        faint = _FAINT * abs(self.moment.progress.params[-1]) / farthest
        scale = arrow_scale(window, max(line.length, ghost.length if ghost else 0, faint), self.view.arrow_scale)
        # From near an edge the arrow would leave the plane, and its tip could not be dragged.
        if scale != self.view.arrow_scale and not window.holds(stand + scale * line.weights, 0.47):
            scale /= 2
        arrow = arrow_from(window, stand, scale * line.weights)
        before = arrow_from(window, stand, scale * ghost.weights) if ghost else None
        return WeightArrow(
            arrow, scale, line.ends is not None, before, Arrow(before.tip, arrow.tip) if before else None
        )

    @property
    def line_handles(self) -> dict[str, object] | None:
        """Where the page can take hold of the arrow and the line."""
        if not self.weight_arrow or not self.line or isinstance(self.window, Projection):
            return None
        arrow, ends = self.weight_arrow.arrow, self.line.ends
        return {
            "tail": arrow.tail.round(1).tolist(),
            "tip": arrow.tip.round(1).tolist(),
            "scale": self.weight_arrow.scale,
            "ends": None if ends is None else self.window.to_picture(ends).round(1).tolist(),
        }

    @property
    def unit_lines(self) -> list[UnitLine]:
        """Each first-layer unit's line, or in a one-layer model each class's."""
        plan, window = self.moment.plan, self.window
        if not self.view.lines or not self._has_lines or self.line:
            return []
        by_class = not plan.network.hidden and bool(plan.dataset.classes)
        lines = [self._line_of(unit, plan.network.cut * by_class) for unit in self.moment.layers[0][:_MOST_OVERLAID]]
        scale = arrow_scale(window, max(line.length for line in lines)) * 0.6
        return [
            UnitLine(
                f"class-{unit}" if by_class else "hidden-unit",
                str(plan.dataset.classes[unit])[:12] if by_class else str(unit + 1),
                line.path,
                arrow_from(window, line.stand(), scale * line.weights),
            )
            for unit, line in enumerate(lines)
            if line.ends is not None
        ]

    @cached_property
    def _finding(self) -> Separator | Overlap | None:
        evidence = evidence_for(self.moment.plan) if self._has_lines and not self.window.is_slice else None
        return evidence.finding if evidence else None

    @cached_property
    def margin(self) -> tuple[str, str, float] | None:
        """The widest separator's band, its line, and the margin."""
        found = self._finding
        if not isinstance(found, Separator) or not (self.view.evidence or self.moment.progress.status == "converged"):
            return None
        line = self._line_of(np.append(found.weights, found.bias))
        return margin_band(line, found.margin), line.path, found.margin

    @cached_property
    def overlap(self) -> tuple[list[Series], Floats] | None:
        """The two hulls, and a spot in both."""
        found, dataset = self._finding, self.window.dataset
        if not isinstance(found, Overlap) or not (self.view.evidence or self.moment.plan.recipe.rule == "perceptron"):
            return None
        rows = dataset.training_rows
        spots = self.spots_of(rows)
        hulls = [Series(f"class-{label}", hull(spots[dataset.labels[rows] == label])) for label in (0, 1)]
        return hulls, self.window.to_picture(np.append(found.witness, 0)[:2])

    @property
    def rings(self) -> tuple[Floats | None, Floats]:
        """The example that is being worked through, and the rest of its batch."""
        plan, trace = self.moment.plan, self.moment.trace
        position = worked_position(self.moment, self.view)
        most = min(_MOST_RINGED, plan.task.examples.training_count - 1)
        others = self.spots_of(plan.rows[trace.rows]) if trace and 1 < len(trace.rows) <= most else np.empty((0, 2))
        return None if position is None else self.spots_of(plan.rows[[position]])[0], others

    @property
    def notes(self) -> list[str]:
        """Whatever the picture would otherwise mislead about."""
        dataset, line, view, notes = self.window.dataset, self.line, self.view, []
        keeps = self.moment.plan.recipe.keep != "last"
        if self.space:
            notes.append(self.space.note)
        elif view.unit:
            is_output = view.unit[0] == len(self.moment.plan.network.hidden)
            notes.append(
                f"Showing {'output' if is_output else f'hidden layer {view.unit[0] + 1}, unit'} {view.unit[1] + 1}."
            )
        elif not self.moment.progress.kept.any() and self.moment.progress.params.any():
            notes.append("The kept weights are all 0, so they have no boundary.")
        elif not self.moment.progress.kept.any() and len(dataset.x):
            notes.append("Every weight is 0, so there is no boundary yet." if dataset.classes else "Every weight is 0.")
        elif line and not line.length:
            why = "there is no working line" if keeps else "there is no line: the bias alone decides"
            notes.append(f"w {'≈' if self._is_round_off else '='} 0 here, so {why}.")
        elif line and line.ends is None:
            notes.append(f"The {'working ' * keeps}line is off the screen.")
        if self.window.is_slice and not self.space:
            notes.append(self._which_view)
        if self.moment.plan.settings.data.formula and not self.space and (dataset.classes or self.window.shows_targets):
            notes.append("Green dashes: the formula.")
        network = self.moment.plan.network
        if (side := resolution(network)) < ROUGH and not self.window.shows_targets and not is_linear(self.moment.plan):
            notes.append(f"So large a model is drawn from a {side} × {side} grid.")
        if (
            view.lines
            and not self.space
            and network.shapes[-2 if self.window.shows_targets and network.hidden else 0][0] > _MOST_OVERLAID
        ):
            notes.append(f"Drawing the first {_MOST_OVERLAID} units.")
        if len(self.rows) < len(dataset.x):
            notes.append(f"Drawing a sample of {len(self.rows):,} of the {len(dataset.x):,} points; all are used.")
        if self.margin:
            notes.append(f"Green: the widest margin, {show(self.margin[2], 3)}.")
        return notes

    @property
    def _which_view(self) -> str:
        dataset, axes = self.window.dataset, self.looks_along
        inputs, mistakes = f"{len(dataset.columns)} inputs", " Red marks the real mistakes." * bool(dataset.classes)
        if not isinstance(axes, projection.Basis):
            return f"A slice of {inputs}, the others at their means.{mistakes}"
        if axes is not projection.principal_components(dataset):
            drawn = "line" if dataset.classes else "shading"
            whose = "" if self.moment.plan.recipe.keep == "last" else "kept "
            return f"All {inputs} seen along {whose}w, so the {whose}{drawn} is exact for every point."
        return f"A projection of {inputs} that keeps {percent(round(axes.kept, 2))} of their variance.{mistakes}"


def axes_of(moment: Moment, view: View) -> Axes:
    dataset = moment.plan.dataset
    view = view.fitted(moment.plan) if view.projection == "auto" and len(dataset.columns) > 2 else view
    if view.projection == "weights":
        return projection.along(dataset, moment.progress.kept[:-1], dataset.x[drawn_rows(len(dataset.x))])
    return projection.principal_components(dataset) if view.projection == "components" else view.axes
