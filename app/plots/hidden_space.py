"""The points and the plane's grid as a hidden layer sees them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.engine.arrays import Floats
from app.plots import paths
from app.plots.axes import Axis
from app.plots.chart import Series
from app.plots.field import Field, regions_of
from app.plots.scatter import drawn_rows
from app.plots.window import Square, Window
from app.runs.moment import Moment
from app.training.fast.backprop import Model

_GRID_LINES, _SAMPLES_A_LINE = 11, 41


@dataclass(frozen=True, eq=False)
class HiddenSpace:
    moment: Moment
    window: Window
    layer: int
    units: tuple[int, int]

    @property
    def _width(self) -> int:
        return self.moment.plan.network.hidden[self.layer]

    def _seen(self, x: Floats) -> Floats:
        """The chosen two units' outputs for rows of inputs. A layer of one unit has only a level line to show."""
        plan, seen = self.moment.plan, np.zeros((len(x), 2))
        units = list(self.units[: self._width])
        with np.errstate(all="ignore"):
            for part, work in Model(plan.network, self.moment.progress.params).forward_in_parts(plan.inputs_for(x)):
                seen[part, : len(units)] = work.activations[self.layer][units].T
        return np.clip(np.nan_to_num(seen), -1e100, 1e100)

    @cached_property
    def square(self) -> Square:
        x = self.window.dataset.x
        ends = self.moment.plan.network.activation(self.layer).range
        if np.isfinite(ends).all():
            low, high = np.full(2, float(ends[0])), np.full(2, float(ends[1]))
        else:
            seen = self._seen(x[drawn_rows(len(x))])
            low, high = seen.min(axis=0, initial=0), seen.max(axis=0, initial=0)
        span = np.full(2, 1.2 * (float((high - low).max()) or 1))
        return Square((low + high) / 2 * [1, self._width > 1] - span / 2, span)

    @property
    def axes(self) -> tuple[Axis, Axis | None]:
        low, high = self.square.low, self.square.low + self.square.span
        across, up = (
            Axis(low[i], high[i], f"layer {self.layer + 1}, unit {self.units[i] + 1}", most_ticks=7) for i in (0, 1)
        )
        return across, up if self._width > 1 else None

    def spots_of(self, x: Floats) -> Floats:
        return self.square.to_picture(self._seen(x))

    @property
    def grid(self) -> Series:
        places = self.window.grid(_SAMPLES_A_LINE).reshape(_SAMPLES_A_LINE, _SAMPLES_A_LINE, 2)
        every = (_SAMPLES_A_LINE - 1) // (_GRID_LINES - 1)
        threads = np.concatenate([places[::every], places[:, ::every].swapaxes(0, 1)])
        spots = self.spots_of(self.window.rows_at(threads.reshape(-1, 2)))
        return Series("warped-grid", paths.lines(spots.reshape(threads.shape)))

    @property
    def _feeds_the_output(self) -> bool:
        """Whether these two units are all that the output reads, so that its boundary can be drawn here."""
        plan = self.moment.plan
        network = plan.network
        return (
            self.layer == len(network.hidden) - 1
            and self._width <= 2
            and not network.skip
            and bool(plan.dataset.classes)
        )

    @property
    def field(self) -> Field:
        if not self._feeds_the_output:
            return Field(None, [], "")
        network, output = self.moment.plan.network, self.moment.layers[-1]
        count = 2 if network.outputs == 1 else 96
        z = output[:, list(self.units[: self._width])] @ self.square.grid(count).T[: self._width] + output[:, -1:]
        return regions_of(network, z.reshape(-1, count, count))

    @property
    def note(self) -> str:
        if self._feeds_the_output:
            return "Here the output's boundary is straight."
        return f"Hidden layer {self.layer + 1}'s view" + (
            f", through 2 of its {self._width} units." if self._width > 2 else "."
        )
