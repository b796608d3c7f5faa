"""A command as the page means it. Unlike a program, a student never wants an action to cost them earlier work."""

from contextlib import nullcontext
from dataclasses import dataclass

from app.base.errors import Refusal
from app.playground.burst import Burst, can_go_on
from app.playground.tutor import Tutor
from app.runs.commands import Command, Look, Step
from app.runs.entries import keep_entries
from app.runs.handwork import as_one_edit
from app.runs.run import Run


@dataclass(frozen=True)
class PageAction:
    command: Command
    tutor: Tutor
    is_in_playground: bool = False
    is_judged: bool = True  # Most frames of Play are not, since a lesson's checks can be slow.
    then: Step | None = None  # A frame of Play that follows an edit, so that a drag does not hold up training.
    burst: Burst | None = None  # Carries the command out several times, for Play.

    def needs_a_copy(self, run: Run) -> bool:
        """The playground can change anything, so a lesson step's run is left as it is for the step."""
        return self.is_in_playground and run.head.view.lesson is not None

    def apply(self, run: Run) -> None:
        command = self.command
        if self.needs_a_copy(run):
            Look(changes={"lesson": None, "answer": None}).apply(run)
        elif self.is_judged and not command.sees_to_the_tick:
            self.tutor.keep_tick(run)
        if not command.only_looks:
            keep_entries(run)
        with as_one_edit(run) if command.can_be_undone else nullcontext():
            (self.burst or command).apply(run)
        if command.can_void_a_task and self.tutor.is_out_of_reach(run):
            raise Refusal("weight", "This task is done with its sliders. To change more, open it in the playground.")
        if self.then and can_go_on(run):
            self.then.apply(run)
