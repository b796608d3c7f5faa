"""The page's commands that move through a run. Going back moves the training, and never what was entered."""

from typing import Literal

from pydantic import Field

from app.plots.phases import phases_of
from app.runs import commands
from app.runs.commands import Command, Look
from app.runs.entries import moving_only_the_training
from app.runs.recent import worked_moment
from app.runs.run import Run
from app.runs.seen import keep_before_undo


class Step(commands.Step):
    do: Literal["step"] = "step"

    def apply(self, run: Run) -> None:
        if self.count >= 0:
            return super().apply(run)
        with moving_only_the_training(run):
            return super().apply(run)


class Seek(commands.Seek):
    do: Literal["seek"] = "seek"

    def apply(self, run: Run) -> None:
        with moving_only_the_training(run):
            super().apply(run)


class Rewind(Command):
    """Take back the frames that Pause kept off the screen, unless something else has moved the run since."""

    do: Literal["rewind"] = "rewind"
    step: int = Field(strict=True, ge=0)
    reached: int = Field(strict=True, ge=0)

    def apply(self, run: Run) -> None:
        if run.timeline.now.step != self.reached or self.step >= self.reached:
            return
        with moving_only_the_training(run):
            furthest = run.timeline.marks[-1]
            commands.Seek(step=self.step).apply(run)
            # A future that the user has been to stays, and so does one with an edit in it.
            if furthest.step == self.reached and not run.timeline.next_edit(run.timeline.now.step):
                run.forget_the_future()


class Walk(Command):
    """On to the next phase of an update. After the last comes the first phase of a new step."""

    do: Literal["walk"] = "walk"

    def apply(self, run: Run) -> None:
        phase, last = run.head.view.phase, len(phases_of(run.plan.network)) - 1
        if not run.plan.obstacle and (phase == last or (phase is None and not worked_moment(run).trace)):
            Step().apply(run)
        following = 0 if phase in (None, last) else (phase or 0) + 1
        Look(changes={"phase": following, "panel": "arithmetic", "weight": None}).apply(run)


class Undo(commands.Undo):
    do: Literal["undo"] = "undo"

    def apply(self, run: Run) -> None:
        keep_before_undo(run)
        super().apply(run)
