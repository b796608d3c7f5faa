"""How a run is being looked at. It is part of the run, so that followers see what its owner sees."""

from typing import Annotated, Literal

from pydantic import Field

from app.data.projection import columns_show_enough, telling_columns
from app.runs.planning import Plan
from app.runs.setup import Number, Strict

Index = Annotated[int, Field(ge=0, le=1_000_000)]
Enlargeable = Literal["plane", "diagram", "detail", "curves"]
Page = Literal["playground", "lesson"]  # Where a run can be shown.
PAD_SIDE = 200
Drawing = Annotated[str, Field(max_length=8000, pattern=r"^(M[0-9]{1,3} [0-9]{1,3}(L[0-9]{1,3} [0-9]{1,3})*)*$")]


class View(Strict):
    threshold: bool = Field(False, description="Show θ = −b instead of b.")
    shading: Literal["regions", "probability"] = "probability"
    axes: tuple[Index, Index] = Field((0, 1), description="The two columns on the plane.")
    projection: Literal["auto", "columns", "components", "weights"] = Field(
        "auto", description="Past two inputs: the two `axes`, the principal components, or the view along w."
    )
    evidence: bool = Field(False, description="Draw the widest margin. Overlapping hulls are always drawn.")
    lines: bool = Field(False, description="Draw each first-layer unit's line, or on a curve its contribution.")
    unit: tuple[Index, Index] | None = Field(None, description="[layer, unit] to show on the plane.")
    space: Index | None = Field(None, description="Show the points as this hidden layer sees them.")
    space_axes: tuple[Index, Index] = Field((0, 1), description="Which two of its units.")
    panel: Literal["arithmetic", "steps", "weights", "scores", "layers"] = "arithmetic"
    phase: Index | None = Field(None, description="Of the last step: forward by layer, error, backward, update.")
    example: Index = Field(0, description="Which example of the last batch is worked through.")
    weight: tuple[Index, Index, Index] | None = Field(None, description="[layer, to, from]; the bias comes last.")
    layer: Index = Field(0, description="The layer whose weights are listed.")
    curve: Literal["both", "loss", "error"] = "both"
    log_time: bool = False
    log_loss: bool = False
    large: Enlargeable | None = Field(None, description="The panel that fills the page.")
    norm: bool = Field(False, description="Draw ‖w‖ with the curves.")
    pivot: tuple[Number, Number] | None = Field(None, description="The weight arrow stands near this point.")
    arrow_scale: Number | None = Field(None, gt=0, description="The arrow's length for each unit of ‖w‖.")
    shows: Literal["plane", "gallery", "pad"] = Field("plane", description="For pictures: what has the plane's place.")
    cell: tuple[Literal["train", "validation"], Index, Index] | None = Field(
        None, description="[group, class, predicted class]: the gallery's pictures. Without it, every mistake."
    )
    gallery_page: Index = 0
    picture: Index | None = Field(None, description="The row that the diagram reads, in place of the worked example.")
    drawing: Drawing = Field("", description=f"The pad's strokes, as in M100 20L100 180, from 0 to {PAD_SIDE}.")
    lesson: str | None = Field(None, max_length=200, description="The lesson step that this run belongs to.")
    answer: str | None = Field(None, max_length=200, description="The answer given to that step's question.")

    def fitted(self, plan: Plan) -> "View":
        """Without choices that point at something this model or data set does not have."""
        shapes, hidden, columns = plan.network.shapes, plan.network.hidden, plan.features.columns
        stale = {
            "axes": max(self.axes) >= max(columns, 2) or self.axes[0] == self.axes[1] or columns == 1,
            "unit": self.unit and not (self.unit[0] < len(shapes) and self.unit[1] < shapes[self.unit[0]][0]),
            "space": self.space is not None and self.space >= len(hidden),
            "space_axes": self.space is None or self.space >= len(hidden) or max(self.space_axes) >= hidden[self.space],
            "weight": self.weight and not plan.network.has_weight(*self.weight),
            "panel": self.panel == "layers" and not hidden,
            "layer": self.layer >= len(shapes),
            "phase": self.phase is not None and self.phase > 2 * len(shapes) + 1,
            "curve": self.curve == "error" and not plan.dataset.classes,
            "shows": not plan.image or (self.shows == "gallery" and not plan.dataset.classes),
            "cell": self.cell and max(self.cell[1:]) >= len(plan.dataset.classes),
            "picture": self.picture is not None and self.picture >= len(plan.dataset.x),
            "drawing": not plan.image,
        }
        can_look_along_w = plan.features.are_plain and not hidden and plan.network.outputs == 1
        stale["projection"] = columns <= 2 or stale["axes"] or (self.projection == "weights" and not can_look_along_w)
        view = self.model_copy(update={name: View.model_fields[name].default for name, gone in stale.items() if gone})
        return view._opening(plan) if columns > 2 and view.projection == "auto" else view

    def _opening(self, plan: Plan) -> "View":
        """A view of a wide table that shows something. It is chosen once, so that an edit does not change it."""
        axes = telling_columns(plan.dataset)
        if self.axes not in ((0, 1), axes):
            return self.model_copy(update={"projection": "columns"})
        by_columns = not plan.image and columns_show_enough(plan.dataset, axes)
        return self.model_copy(update={"axes": axes, "projection": "columns" if by_columns else "components"})
