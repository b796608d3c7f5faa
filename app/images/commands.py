"""Making a training point of what is on the pad."""

from typing import Literal

from app.base.errors import Refusal
from app.images.reading import drawn_row
from app.runs.commands import AddPoint, Command, Look
from app.runs.run import Run
from app.runs.setup import Label


class AddDrawing(Command):
    do: Literal["add_drawing"] = "add_drawing"
    y: Label

    def apply(self, run: Run) -> None:
        plan, drawing = run.plan, run.head.view.drawing
        if not (plan.image and drawing):
            raise Refusal("drawing", "The pad is empty. Draw something first.")
        AddPoint(x=drawn_row(plan, drawing).tolist(), y=self.y).apply(run)
        Look(changes={"drawing": "", "picture": len(plan.dataset.x)}).apply(run)
