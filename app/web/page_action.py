"""A command as the page means it. Unlike a program, a student never wants an action to cost them earlier work."""

from dataclasses import dataclass

import numpy as np

from app.errors import Refusal
from app.lessons.library import Library
from app.lessons.moves import Move
from app.runs import handwork
from app.runs.commands import Command, Configure, Look, Preset, Seek, Step, Undo, set_params
from app.runs.run import Run
from app.runs.seen import keep_before_undo
from app.web.burst import Burst, Rewind, can_go_on
from app.web.gestures import Aim, Slide
from app.web.page_commands import ChooseActivation, Pick, Resize, Set, TypeWeight, Walk

_GENERATING = ("data.noise", "data.points", "data.margin", "data.seed")


@dataclass(frozen=True)
class PageAction:
    command: Command | Burst
    library: Library
    is_in_playground: bool = False
    is_judged: bool = True  # Most frames of Play are not, since a lesson's checks can be slow.
    then: Step | None = None  # A frame of Play that follows an edit, so that a drag does not hold up training.

    @property
    def only_looks(self) -> bool:
        command = self.command
        return isinstance(command, Look | Pick) or (isinstance(command, Set) and command.field.startswith("view."))

    def needs_a_copy(self, run: Run) -> bool:
        """The playground can change anything, so a lesson step's run is left as it is for the step."""
        return self.is_in_playground and run.head.view.lesson is not None

    def apply(self, run: Run) -> None:
        command = self.command
        if self.needs_a_copy(run):
            Look(changes={"lesson": None, "answer": None}).apply(run)
        elif self.is_judged and not isinstance(command, Move):  # A move sees to the tick itself.
            self.library.keep_tick(run)
        if isinstance(command, Undo):
            keep_before_undo(run)
        is_an_answer = isinstance(command, Move) and command.answer is not None
        if self.only_looks or is_an_answer or isinstance(command, Burst | Rewind | Step | Seek | Walk | Undo):
            return command.apply(run)
        with handwork.as_one_edit(run):
            handwork.bring_later_points(run)
            _edit(run, command)
        if isinstance(command, TypeWeight | Aim | Slide | Resize | ChooseActivation):
            self._require_a_solvable_task(run)
        if self.then and can_go_on(run):
            self.then.apply(run)
        return None

    def _require_a_solvable_task(self, run: Run) -> None:
        if self.library.step_of(run) and self.library.stage_of(run).is_out_of_reach(run):
            raise Refusal("weight", "This task is done with its sliders. To change more, open it in the playground.")


def _edit(run: Run, command: Command) -> None:
    if isinstance(command, Preset) or _brings_points(command):
        _load(run, command)
    elif isinstance(command, Set) and command.field in _GENERATING:
        with handwork.keeping_placed_points(run):
            command.apply(run)
    else:
        command.apply(run)
    if isinstance(command, TypeWeight | Aim | Slide):
        handwork.note_hand_set_weights(run)


def _brings_points(command: Command) -> bool:
    data = command.changes.get("data") if isinstance(command, Configure) else None
    return isinstance(data, dict) and "x" in data


def _load(run: Run, command: Command) -> None:
    """Starting weights that were set by hand stay if they fit. A file, unlike a built-in set, has no share held out."""
    share, weights = run.plan.settings.data.validation, handwork.hand_set_weights(run)
    were_the_start = weights is not None and np.array_equal(weights, run.plan.starting_params())
    command.apply(run)
    data = run.plan.settings.data
    if share and data.name is None and data.validation is None and not run.plan.dataset.held_out.any():
        Configure(changes={"data": {"validation": share}}).apply(run)
    if were_the_start and (weights := handwork.hand_set_weights(run)) is not None:
        set_params(run, weights)
