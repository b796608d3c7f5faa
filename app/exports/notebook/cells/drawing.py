"""The boundary and the curves."""

from collections.abc import Callable, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import ListedColormap

from app.engine.arrays import Flags, Floats

COLOURS = ["#ee7f22", "#2b7de9", "#1fa571", "#b15fd8", "#d9a900", "#18a5bd", "#e2568f", "#8a6d4b", "#7da324", "#6b7590"]
MARKERS = "os^Dv<>PXp"
plt.rcParams["text.parse_math"] = False  # A $ in a column's name is no formula.


def draw_plane(
    answer: Callable[[Floats], Floats],
    points: Floats,
    y: Floats,
    held_out: Flags,
    columns: Sequence[str],
    classes: Sequence[Any],
    axes: tuple[int, int] = (0, 1),
) -> None:
    """`y` and `answer` give a position in `classes`, or a real value. Held-out points are hollow."""
    _, plot = plt.subplots(figsize=(6, 5), layout="constrained")
    shown = list(axes) if len(columns) > 1 else [0]
    low, high = points.min(axis=0), points.max(axis=0)
    room = np.where(high > low, 0.15 * (high - low), 1)
    count = 400 if len(columns) <= 4 else 150
    grid = np.meshgrid(*(np.linspace(low[i] - room[i], high[i] + room[i], count) for i in shown))
    probes = np.tile(points.mean(axis=0), (grid[0].size, 1))
    probes[:, shown] = np.column_stack([side.ravel() for side in grid])
    answers = answer(probes).reshape(grid[0].shape)
    across, up = points[:, shown[0]], points[:, shown[1]] if len(shown) > 1 else y

    colours: Any = np.take(COLOURS, y.astype(int)) if classes else np.full(len(y), COLOURS[1])
    if len(shown) == 1:
        plot.plot(grid[0], answers, color="black")
    elif classes:
        plot.contourf(*grid, answers, np.arange(11) - 0.5, cmap=ListedColormap(COLOURS), alpha=0.2)
        for label in np.unique(answers)[1:]:
            plot.contour(*grid, answers == label, [0.5], colors="black", linewidths=1)
    else:
        field = plot.pcolormesh(*grid, answers, vmin=y.min(), vmax=y.max(), alpha=0.6)
        colours = plt.colorbar(field, label="output").mappable.to_rgba(y)
    for label, name in enumerate(classes or [None]):
        rows = y == label if classes else np.full(len(y), True)
        solid, hollow, marker = rows & ~held_out, rows & held_out, MARKERS[label]
        plot.scatter(across[solid], up[solid], 24, colours[solid], marker=marker, label=str(name))
        plot.scatter(across[hollow], up[hollow], 24, "white", marker=marker, edgecolors=colours[hollow])
    plot.set(xlabel=columns[shown[0]], ylabel=columns[shown[1]] if len(shown) > 1 else "class" if classes else "y")
    if len(columns) > 2:
        plot.set_title("A slice, with the other columns at their means")
    if classes:
        plot.legend()
    plt.show()


def draw_curves(curves: Floats, run_curves: Floats) -> None:
    """Both have a row for an epoch: its number, the two losses and the two errors. The run's are wide and pale."""
    titles = ["loss", "share misclassified"][: 1 + np.isfinite(run_curves[:, 3]).any()]
    _, plots = plt.subplots(1, len(titles), figsize=(5 * len(titles), 3.5), layout="constrained", squeeze=False)
    for index, (plot, title) in enumerate(zip(plots[0], titles, strict=True)):
        for column, name, colour in [(1 + 2 * index, "training", "C0"), (2 + 2 * index, "validation", "C1")]:
            if np.isfinite(run_curves[:, column]).any():
                plot.plot(*run_curves[:, [0, column]].T, colour, linewidth=5, alpha=0.25, label=f"{name}, in the run")
                if len(curves):
                    plot.plot(*curves[:, [0, column]].T, colour, linewidth=1.2, label=f"{name}, here")
        plot.set(xlabel="epoch", ylabel=title)
    if plots[0, 0].lines:
        plots[0, 0].legend()
    plt.show()
