"""A run's past and future: checkpoints, the edits among them, and its history. It holds only the names of parts."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from pydantic import TypeAdapter

from app.runs.parts import Codec, size_of
from app.training.loop import Goal
from app.training.progress import Counter

_MOST_CHECKPOINTS, _FEWEST_CHECKPOINTS = 48, 4
_CHECKPOINT_BYTES = 16 * 1024 * 1024
_MOST_EDITS = 200
_EDIT_BYTES = 64 * 1024 * 1024


class Mark(NamedTuple):
    """A checkpoint. Replay can find any other again, but not an edit: that is where the past was changed."""

    step: int
    updates: int
    epoch: int
    progress: str
    settings: str
    dataset: str
    is_edit: bool

    def at(self, counter: Counter) -> int:
        return int(getattr(self, counter))

    @property
    def parts(self) -> tuple[str, str, str]:
        return self.progress, self.settings, self.dataset

    @property
    def entries(self) -> tuple[str, str]:
        return self.settings, self.dataset


@dataclass(frozen=True)
class Timeline:
    now: Mark
    marks: tuple[Mark, ...]  # By step, `now` among them. The first is an edit, or the start.
    history: tuple[str, ...]  # Blocks of records, as far as the run has ever got.
    recorded: "Timeline | None" = None  # The one in which the page went back to before an edit. See entries.py.

    @cached_property
    def parts(self) -> frozenset[str]:
        own = frozenset([*self.history, *(name for mark in self.marks for name in mark.parts)])
        return own | self.recorded.parts if self.recorded else own

    @property
    def as_recorded(self) -> "Timeline":
        return self.recorded or self

    @property
    def last_edit(self) -> Mark:
        return next(mark for mark in reversed(self.marks) if mark.is_edit and mark.step <= self.now.step)

    @property
    def edit_just_ended(self) -> Mark | None:
        """If the present is an edit, the one that was in force for the step before."""
        earlier = (mark for mark in reversed(self.marks) if mark.is_edit and mark.step < self.now.step)
        return next(earlier, None) if self.now.is_edit else None

    def next_edit(self, step: int) -> Mark | None:
        return next((mark for mark in self.marks if mark.is_edit and mark.step > step), None)

    def nearest_before(self, goal: Goal) -> Mark:
        """The latest checkpoint that is not past the goal. Many positions share an epoch, but none share a step."""
        limit = goal.value + (goal.counter == "step")
        return next((mark for mark in reversed(self.marks) if mark.at(goal.counter) < limit), self.marks[0])


_ADAPTER = TypeAdapter(Timeline)
TIMELINE = Codec[Timeline](partial(_ADAPTER.dump_json, exclude_none=True), _ADAPTER.validate_json)


def with_checkpoint(marks: tuple[Mark, ...], new: Mark, keep: Mark) -> tuple[Mark, ...]:
    """Add one, and thin the others: densest near the new one, but never so sparse that the scrubber has gaps."""
    kept = sorted([new, *(mark for mark in marks if mark.step != new.step)])
    most = max(_FEWEST_CHECKPOINTS, min(_MOST_CHECKPOINTS, _CHECKPOINT_BYTES // size_of(new.progress)))
    while sum(not mark.is_edit for mark in kept) > most:
        steps = np.array([mark.step for mark in kept], dtype=float)
        distance = np.minimum(np.abs(steps[1:-1] - new.step), (steps[-1] - steps[0]) / 4)
        harm = (steps[2:] - steps[:-2]) / (distance + 1)
        harm[[mark.is_edit or mark.step in (new.step, keep.step) for mark in kept[1:-1]]] = np.inf
        del kept[1 + int(harm.argmin())]
    return tuple(kept)


def size_of_weights(marks: Iterable[Mark]) -> int:
    """In bytes. Points are left out of a run's limits, because an edited table is stored as a small patch."""
    return sum(map(size_of, {name for mark in marks for name in (mark.progress, mark.settings)}))


def with_edit(marks: tuple[Mark, ...], edit: Mark) -> tuple[Mark, ...]:
    """An edit discards the future. Past the limit on edits, the run can go back only as far as those kept."""
    kept = [*(mark for mark in marks if mark.step < edit.step), edit]
    while True:
        edits = [mark for mark in kept if mark.is_edit]
        if len(edits) <= 2 or (len(edits) <= _MOST_EDITS and size_of_weights(edits) <= _EDIT_BYTES):
            return tuple(kept)
        kept = kept[kept.index(edits[1]) :]
