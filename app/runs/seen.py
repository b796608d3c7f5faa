"""What a page had on screen when it gave a command. The run may have moved on before the command arrives."""

import base64
import hashlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Self

from pydantic import Field

from app.base.errors import Refusal
from app.runs.commands import Entered, Seek
from app.runs.entries import moving_only_the_training, with_entries
from app.runs.erasure import erases, start_after_the_last_erasure
from app.runs.parts import SETTINGS
from app.runs.run import Missed, Run
from app.runs.setup import Name, Strict
from app.runs.timeline import TIMELINE, Timeline
from app.runs.view import View

_SECONDS_TO_REPLAY = 2.0
_MOST_UNDONE = 2


class Seen(Strict):
    plane: Name  # Stands for the data set and its axes. While that stays, a spot on the plane means the same.
    step: int = Field(ge=0, le=2**53)
    edit: tuple[Name, Name, Name]  # The parts of the edit in force.
    last_points: Name  # Of the last edit of all, which may lie ahead.
    view: View = View()

    @classmethod
    def of(cls, run: Run) -> "Seen":
        timeline = run.timeline
        return cls.model_construct(
            plane=_plane_of(run),
            step=timeline.now.step,
            edit=timeline.last_edit.parts,
            last_points=timeline.marks[-1].dataset,
            view=run.head.view,
        )

    @classmethod
    def from_token(cls, token: str) -> Self:
        try:
            return cls.model_validate_json(base64.urlsafe_b64decode(token))
        except ValueError:
            raise Refusal("seen", "The server cannot tell what this page shows. Reload it.") from None

    @property
    def token(self) -> str:
        return base64.urlsafe_b64encode(self.model_dump_json(exclude_defaults=True).encode()).decode()

    def is_on_the_plane_of(self, run: Run) -> bool:
        return self.plane == _plane_of(run)

    @property
    def digest(self) -> str:
        return hashlib.blake2b(self.token.encode(), digest_size=6).hexdigest()

    def missed_in(self, run: Run) -> Missed | None:
        """What is entered now, if that is not what was seen."""
        edit, answer = with_entries(run).timeline.last_edit, run.head.view.answer
        is_as_seen = (edit.parts, answer) == (self.edit, self.view.answer)
        return None if is_as_seen else Missed(self.digest, edit.entries, edit.progress, answer)

    def differs_in(self, run: Run, missed: Missed, entry: Callable[[Entered], object]) -> bool:
        timeline = self._timeline_in(run) if missed.entries != self.edit[1:] else None
        entries = timeline.marks[-1].entries if timeline else missed.entries
        seen = Entered(run.parts.plan(*entries), self.edit[0], self.view.answer)
        return entry(seen) != entry(Entered(run.parts.plan(*missed.entries), missed.weights, missed.answer))

    def restore(self, run: Run, *, is_owner: bool) -> None:
        """Put a run that is about to be copied back as it was seen. What has been erased since stays erased."""
        timeline = self._timeline_in(run)
        if timeline and not is_owner and erases(run.parts, timeline.marks[-1], run.timeline.marks[-1]):
            # Points that were put on a built-in set are not taken back merely by choosing another set.
            is_built_in = run.parts.get(SETTINGS, timeline.now.settings).data.source
            timeline = run.timeline if self.is_on_the_plane_of(run) else timeline if is_built_in else None
        if timeline is None:
            raise Refusal("seen", "This run has changed too much since your page last heard from it.", 409)
        if timeline is not run.timeline:
            run.head = replace(run.head, timeline=timeline, ghost=None)
        if not is_owner:
            start_after_the_last_erasure(run)
        if timeline.now.step != self.step:
            with moving_only_the_training(run):
                Seek(step=self.step, seconds=_SECONDS_TO_REPLAY, snap=True).apply(run)
        run.head.view = self.view.fitted(run.plan)

    def _timeline_in(self, run: Run) -> Timeline | None:
        # The middle of a drag is not kept, nor is the edit that going back makes. What came of either has the same
        # points or the same settings.
        tests: list[Callable[[Timeline], bool]] = [
            self._is_from,
            lambda one: one.marks[-1].entries == self.edit[1:],
            lambda one: not set(one.marks[-1].entries).isdisjoint(self.edit),
        ]
        return next((one for test in tests for one in _timelines(run) if test(one)), None)

    def _is_from(self, timeline: Timeline) -> bool:
        edits = [mark for mark in timeline.marks if mark.is_edit and mark.step <= self.step]
        return bool(edits) and (edits[-1].parts, timeline.marks[-1].dataset) == (self.edit, self.last_points)


def keep_before_undo(run: Run) -> None:
    """Every other edit leaves the timeline before it among those that `restore` searches."""
    run.head.undone = (*run.head.undone, run.parts.put(TIMELINE, run.timeline))[-_MOST_UNDONE:]


def _plane_of(run: Run) -> str:
    plan, view = run.plan, run.head.view.fitted(run.plan)
    facts = plan.settings.data.name, plan.dataset.columns, bool(plan.dataset.classes), view.axes, view.projection
    return hashlib.blake2b(repr(facts).encode(), digest_size=6).hexdigest()


def _timelines(run: Run) -> Iterator[Timeline]:
    yield run.timeline
    for name in (*reversed(run.head.undone), *reversed(run.head.undo)):
        yield run.parts.get(TIMELINE, name)
