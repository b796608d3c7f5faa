"""The command behind a diagnosis's button."""

from typing import Any, Literal

from pydantic import Field

from app.runs.commands import Command, Configure, Step
from app.runs.run import Run
from app.runs.setup import MAX_COUNT


class ApplyCure(Command):
    """Repeat the cure's trial on the run itself: change the settings, start again, and train as far as it did."""

    do: Literal["cure"] = "cure"
    changes: dict[str, Any]
    epochs: int = Field(ge=0, le=MAX_COUNT)

    def apply(self, run: Run) -> None:
        # On a copy, so that the change and the new start are one edit for Undo.
        changed = run.fork()
        Configure(changes=self.changes).apply(changed)
        run.restart(changed.plan.settings, changed.plan.dataset)
        Step(unit="epoch", count=self.epochs).apply(run)
