"""A run: a replayable value. Going anywhere in it is "nearest checkpoint, then train"."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from time import monotonic
from typing import Literal, NamedTuple, Self

import numpy as np

from app.base.errors import Refusal
from app.data.dataset import Dataset
from app.engine.arrays import Floats
from app.runs.moment import Moment
from app.runs.parts import DATASET, PROGRESS, RECORDS, SETTINGS, Parts
from app.runs.planning import Plan
from app.runs.points import dataset_of
from app.runs.refitting import in_the_scaling_of
from app.runs.setup import Settings, Setup
from app.runs.time_budget import hindrance
from app.runs.timeline import TIMELINE, Mark, Timeline, size_of_weights, with_checkpoint, with_edit
from app.runs.view import View
from app.training.history import Record, column
from app.training.keeping import keep_after_an_edit
from app.training.loop import UNLIMITED, Goal, Trainer, record_of
from app.training.memory import Memory
from app.training.progress import Progress

_RECORDS_IN_A_BLOCK = 128
# Checkpoints are laid this often while training, which is the most that the next Back has to replay.
SECONDS_BETWEEN_CHECKPOINTS = 0.04
_SECONDS_PER_WEIGHT = 2e-6
_MOST_UNDOS = 50
_UNDO_BYTES = 64 * 1024 * 1024


class HandSet(NamedTuple):
    """Weights that were typed or dragged: the progress that holds them, and the network that they fit."""

    progress: str
    shapes: tuple[tuple[int, int], ...]


class BestEpoch(NamedTuple):
    """What patience would go back to."""

    epoch: int
    validation_loss: float
    params: Floats


class Missed(NamedTuple):
    """What had been entered elsewhere when a tab that had not heard of it began to send its waiting commands."""

    seen: str  # Stands for the picture on which they were all given.
    entries: tuple[str, str]
    weights: str
    answer: str | None


@dataclass
class Head:
    """The small part of a run, which every change saves."""

    timeline: Timeline
    view: View = field(default_factory=View)
    undo: tuple[str, ...] = ()  # Earlier timelines, the latest last.
    gesture: str | None = None  # The drag that made the last edit: one Undo takes all of it back.
    dragged_row: int | None = None  # Of two points in one place, this one is on top.
    ghost: str | None = None  # The progress before the last move forward, whose boundary is drawn faintly.
    commands: tuple[str, ...] = ()  # The ids of the latest commands, so that a retry is not applied twice.
    senders: tuple[tuple[str, int], ...] = ()  # The same for pages, which number theirs. The latest page is last.
    missed: Missed | None = None  # By the latest of those pages.
    undone: tuple[str, ...] = ()  # Timelines that the page's Undo took back, which a follower may still have on screen.
    hand_set: HandSet | None = None
    chosen_share: float | None = None  # The share held out, if the student chose it and no data set brought it.
    tick: Literal["earned", "shown"] | None = None  # How its lesson step came to be solved, once it has been.


@dataclass
class Run:
    head: Head
    parts: Parts
    id: str = ""
    revision: int = 0
    key_hash: str | None = None  # None for a run that nobody owns.
    arrived: bool = True  # Whether the last command got where it was going in its time.
    overtaken: bool = False  # Whether that command went to this copy because the run had been changed elsewhere.
    _moment: tuple[Timeline, Moment] | None = None
    _idle_trainers: dict[Mark, Trainer] | None = None  # By where each stands.

    @classmethod
    def from_setup(cls, setup: Setup, view: View | None = None) -> Self:
        return cls.at_start(setup.settings(), dataset_of(setup.data), view or View())

    @classmethod
    def at_start(cls, settings: Settings, dataset: Dataset, view: View) -> Self:
        parts = Parts()
        return cls(Head(_fresh_timeline(parts, settings, dataset), view), parts)

    def fork(self) -> Self:
        """A run that can be changed without touching this one."""
        return replace(self, head=replace(self.head), parts=self.parts.fork(), _idle_trainers=None)

    @property
    def timeline(self) -> Timeline:
        return self.head.timeline

    @property
    def plan(self) -> Plan:
        return self.parts.plan(self.timeline.now.settings, self.timeline.now.dataset)

    @property
    def progress(self) -> Progress:
        return self.parts.get(PROGRESS, self.timeline.now.progress)

    @property
    def moment(self) -> Moment:
        if self._moment is None or self._moment[0] is not self.timeline:
            origin = self.parts.get(PROGRESS, self.timeline.last_edit.progress)
            moment = Moment(self.plan, self.progress, self.records(self.timeline.now.epoch), origin)
            self._moment = self.timeline, moment
        return self._moment[1]

    def records(self, up_to_epoch: int = UNLIMITED) -> Floats:
        records = np.concatenate([self.parts.get(RECORDS, name) for name in self.timeline.history])
        return records[: column(records, "epoch").searchsorted(up_to_epoch, side="right")]

    def part_names(self) -> set[str]:
        head = self.head
        others = (*head.undo, *head.undone)
        weights = filter(None, [head.ghost, head.hand_set and head.hand_set.progress])
        names = set(self.timeline.parts).union(others, weights, head.missed.entries if head.missed else ())
        return names.union(*(self.parts.get(TIMELINE, name).parts for name in others))

    def travel(self, goal: Goal, deadline: float) -> None:
        """Go to the goal or an ending, through any edits on the way, but not past one that left nothing to train.

        When time runs out, a run that is going forward stays as far as it got. One that is going back stays where it
        was, with checkpoints laid, so that asking again gets further.
        """
        origin, mark = self.timeline.now, self.timeline.nearest_before(goal)
        self.arrived, trainer = True, None
        while not goal.is_met(progress := self.parts.get(PROGRESS, mark.progress)) and progress.status == "running":
            if mark != origin and hindrance(self.parts.plan(mark.settings, mark.dataset)):
                break
            if trainer and monotonic() > deadline:
                self.arrived = False
                break
            if trainer is None or mark.is_edit:
                trainer = (self._idle_trainers or {}).pop(mark, None) or self._trainer_at(mark)
            mark = self._train_a_while(trainer, mark, goal, deadline)
        if trainer and self._idle_trainers is not None and not mark.is_edit:
            self._idle_trainers = {mark: trainer}
        if not self.arrived and mark.step < origin.step:
            mark = origin
        self.head.timeline, self.head.ghost = replace(self.timeline, now=mark, recorded=None), None

    @contextmanager
    def training_on(self) -> Iterator[None]:
        """Around several moves forward with no edit between them, which then share one trainer and its buffers."""
        self._idle_trainers = {}
        try:
            yield
        finally:
            self._idle_trainers = None

    def carry_on_to(self, progress: Progress, records: Sequence[Record]) -> None:
        """Go to where training from here is known to lead, with the history's rows on the way. No edit lies ahead."""
        mark = self._lay_a_checkpoint(self.timeline.now, progress, records)
        self.head.timeline = replace(self.timeline, now=mark)

    def _trainer_at(self, mark: Mark) -> Trainer:
        plan, progress = self.parts.plan(mark.settings, mark.dataset), self.parts.get(PROGRESS, mark.progress)
        if refusal := hindrance(plan):
            raise refusal
        records = self.records(mark.epoch)
        since_edit = records[column(records, "epoch") >= progress.first_whole_epoch]
        return Trainer(plan.task, progress.copy(), column(since_edit, "fingerprint").tolist())

    def _train_a_while(self, trainer: Trainer, start: Mark, goal: Goal, deadline: float) -> Mark:
        edit, progress = self.timeline.next_edit(start.step), trainer.progress
        pause = monotonic() + max(SECONDS_BETWEEN_CHECKPOINTS, _SECONDS_PER_WEIGHT * progress.params.size)
        trainer.advance(goal, min(deadline, pause), edit.step if edit else UNLIMITED)
        if edit and progress.step >= edit.step:
            return edit
        mark = self._lay_a_checkpoint(start, progress.copy(), trainer.records)
        trainer.records.clear()
        return mark

    def _lay_a_checkpoint(self, start: Mark, progress: Progress, records: Sequence[Record]) -> Mark:
        mark = _mark(self.parts, progress, start.settings, start.dataset, is_edit=False)
        marks = with_checkpoint(self.timeline.marks, mark, keep=self.timeline.now)
        self.head.timeline = Timeline(self.timeline.now, marks, self._history_with(records))
        return mark

    def drop_checkpoint(self, mark: Mark) -> None:
        """One in the past, which replay can find again."""
        self.head.timeline = replace(self.timeline, marks=tuple(one for one in self.timeline.marks if one != mark))

    def _history_with(self, records: Sequence[Record]) -> tuple[str, ...]:
        *full, last = self.timeline.history
        tail = self.parts.get(RECORDS, last)
        last_epoch = tail[-1, 0]
        new = [record for record in records if record.epoch > last_epoch]
        return (*full, *blocks_of(self.parts, np.concatenate([tail, new]))) if new else self.timeline.history

    def forget_the_future(self) -> None:
        now = self.timeline.now
        marks = tuple(mark for mark in self.timeline.marks if mark.step <= now.step)
        self.head.timeline = Timeline(now, marks, blocks_of(self.parts, self.records(now.epoch)))

    def restart(self, settings: Settings, dataset: Dataset) -> None:
        self.replace_timeline(_fresh_timeline(self.parts, settings, dataset))

    def edit(
        self, settings: Settings, dataset: Dataset, params: Floats | None = None, best: BestEpoch | None = None
    ) -> None:
        """Carry on from here with other settings, points or weights. The network's shape must stay."""
        if self.timeline.now.step == 0:
            return self.restart(settings, dataset)
        names = self.parts.put(SETTINGS, settings), self.parts.put(DATASET, dataset)
        plan = self.parts.plan(*names)
        progress = _after_an_edit(self.progress, self.plan, plan, params)
        if best:
            progress.best_epoch, progress.best_loss, progress.best_params = best
        records = self.records(progress.epoch)
        if progress.between_epochs and records[-1, 0] == progress.epoch:
            records = np.concatenate([records[:-1], [record_of(plan.task, progress)]])
        mark = _mark(self.parts, progress, *names, is_edit=True)
        return self.replace_timeline(
            Timeline(mark, with_edit(self.timeline.marks, mark), blocks_of(self.parts, records))
        )

    def replace_timeline(self, timeline: Timeline) -> None:
        """In a way that Undo can take back."""
        if timeline == self.timeline:
            return
        head = self.head
        head.undo = (*head.undo, self.parts.put(TIMELINE, self.timeline))[-_MOST_UNDOS:]
        head.timeline, head.ghost = timeline, None
        while len(head.undo) > 1 and self._size_of_undo() > _UNDO_BYTES:
            head.undo = head.undo[1:]

    def _size_of_undo(self) -> int:
        marks = (mark for name in self.head.undo for mark in self.parts.get(TIMELINE, name).as_recorded.marks)
        return size_of_weights(mark for mark in marks if mark.progress not in self.timeline.parts)

    def undo(self) -> None:
        head = self.head
        if not head.undo:
            raise Refusal("undo", "There is nothing to undo.", 409)
        head.timeline, head.undo, head.ghost = self.parts.get(TIMELINE, head.undo[-1]), head.undo[:-1], None


def blocks_of(parts: Parts, records: Floats) -> tuple[str, ...]:
    starts = range(0, len(records), _RECORDS_IN_A_BLOCK)
    return tuple(parts.put(RECORDS, records[start : start + _RECORDS_IN_A_BLOCK].copy()) for start in starts)


def _mark(parts: Parts, progress: Progress, settings: str, dataset: str, *, is_edit: bool) -> Mark:
    return Mark(
        progress.step, progress.updates, progress.epoch, parts.put(PROGRESS, progress), settings, dataset, is_edit
    )


def _fresh_timeline(parts: Parts, settings: Settings, dataset: Dataset) -> Timeline:
    names = parts.put(SETTINGS, settings), parts.put(DATASET, dataset)
    plan = parts.plan(*names)
    progress = Progress.at_start(plan.starting_params())
    start = _mark(parts, progress, *names, is_edit=True)
    return Timeline(start, (start,), blocks_of(parts, np.array([record_of(plan.task, progress)])))


def _after_an_edit(before: Progress, old: Plan, new: Plan, params: Floats | None) -> Progress:
    """Whatever was concluded under the old conditions no longer holds."""
    progress = before.copy()
    keeps_course = params is None and old.recipe.optimizer == new.recipe.optimizer and before.status != "diverged"
    if not new.dataset.is_scaled_like(old.dataset):
        for name in ("params", "epoch_params", "kept_params"):
            if (weights := getattr(before, name)) is not None:
                setattr(progress, name, in_the_scaling_of(new, old, weights))
        keeps_course = False
    progress.memory = before.memory.after_an_edit() if keeps_course else Memory()
    if params is not None:
        progress.params = params
    keep_after_an_edit(new.task, progress, weights_were_set=params is not None)
    if before.between_epochs:
        progress.epoch_params = progress.kept.copy()
    progress.status, progress.last_rows = "running", None
    progress.best_loss = progress.best_params = None
    progress.first_whole_epoch = progress.epoch + (not before.between_epochs)
    progress.cursor = min(_cursor_in(new, old, before.cursor), max(new.task.examples.training_count - 1, 0))
    return progress


def _cursor_in(new: Plan, old: Plan, cursor: int) -> int:
    """In the given order, the rows that were still to come are still to come, whatever happened to those before."""
    was, now = (plan.task.examples.training_inputs for plan in (old, new))
    moved = cursor + len(now) - len(was)
    if not cursor or moved < 0 or new.task.shuffles or np.array_equal(was[:cursor], now[:cursor]):
        return cursor
    return moved if np.array_equal(was[cursor:], now[moved:]) else cursor
