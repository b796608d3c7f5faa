"""In words, the pictures that only lessons have. The other figures are tables or lists already."""

from typing import Any

import numpy as np

from app.lessons.rivals import Rival
from app.playground.scene import Scene
from app.plots.descriptions.description import MOST_ROWS, Description, listed, spoken
from app.plots.landscapes import Bowl, Graph
from app.plots.unit_geometry import Cube


def neuron(_: Scene, __: object) -> Description:
    parts = [("other cells", "inputs"), ("synapses and dendrites", "weights"), ("cell body", "sum and threshold")]
    return Description(
        ["Each part of the cell has its match in the unit."],
        "The matching parts",
        ["in the cell", "in the unit"],
        [*parts, ("spikes on the axon", "output")],
    )


def cube(scene: Scene, it: Cube) -> Description:
    classes, said = scene.plan.dataset.classes, scene.moment.predicted
    return Description(
        [f"The unit gets {sum(corner.is_wrong for corner in it.corners)} of the {len(it.corners)} corners wrong."],
        "The corners",
        ["corner", "class", "the unit says"],
        [
            (listed(x), str(classes[corner.label]), str(classes[label]))
            for x, corner, label in zip(scene.plan.dataset.x, it.corners, said, strict=True)
        ],
    )


def turn(scene: Scene, it: dict[str, Any]) -> Description:
    update, now = it["update"], scene.progress.params[:2]
    if not update or not update.error:
        return Description(["There is one arrow, w."], "The arrow", ["arrow", "value"], [("w", listed(now))])
    old, change = update.before[:2], "+ηx" if update.error > 0 else "−ηx"
    return Description(
        [f"The arrow {change} starts at the tip of the old w, and ends at the tip of the new w."],
        "The arrows",
        ["arrow", "value"],
        [("old w", listed(old)), (change, listed((now - old).round(12))), ("new w", listed(now))],
    )


def graph(_: Scene, it: Graph) -> Description:
    across = it.chart.x
    places = np.array([float(tick.label.replace("−", "-")) for tick in across.ticks])
    heights = it.heights_at(places)
    return Description(
        [f"The graph has {across.title} from {spoken(across.low)} to {spoken(across.high)}.", *it.dots],
        "The curves' heights",
        [across.title, *heights],
        [[spoken(round(value, 4)) for value in row] for row in zip(places, *heights.values(), strict=True)],
    )


def bowl(scene: Scene, it: Bowl) -> Description:
    places = {"the start": scene.moment.origin.params, "now": scene.progress.params, "the bottom": it.lowest}
    return Description(
        [f"Descent has reached (w, b) = {listed(scene.progress.params)}."],
        "Places in the bowl",
        ["place", "w", "b"],
        [(name, *map(spoken, np.round(params, 12))) for name, params in places.items()],
    )


def rival(scene: Scene, it: Rival) -> Description:
    dataset = scene.plan.dataset
    order = dataset.x[:, 0].argsort()
    rows = order[np.unique(np.linspace(0, len(order) - 1, MOST_ROWS).round().astype(int))]
    x = dataset.x[rows, 0]
    return Description(
        [f"There are {len(order):,} points, and {len(dataset.validation_rows):,} of them are held out."],
        f"{len(rows)} points, from left to right",
        ["x", "y", "the fit", "used for"],
        [
            (
                spoken(place),
                spoken(dataset.targets[row, 0]),
                spoken(fit),
                "validation" if dataset.held_out[row] else "training",
            )
            for row, place, fit in zip(rows, x, it.fit.curve(x), strict=True)
        ],
    )
