"""The frames of an animation, a few at a time. The browser turns them into pixels, and those into a file."""

import hashlib
from time import monotonic
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from app.base import offload
from app.base.deadlines import has_passed
from app.base.errors import Refusal
from app.exports.recording import PARTS, STYLES, Part, Recording
from app.http.dependencies import TheRuns
from app.http.rendering import fragment
from app.plots.naming import is_single_unit
from app.runs.anonymous import anonymous
from app.runs.parts import PROGRESS
from app.runs.run import Run
from app.runs.setup import Name, Strict
from app.runs.time_budget import TRAINING_SECONDS
from app.runs.tour import Tour
from app.training.loop import Goal
from app.training.progress import Counter

router = APIRouter(prefix="/exports")

_MOST_AT_ONCE = 25
# After this a reply goes with the frames that it has, so that the progress bar keeps moving.
_SECONDS_A_REPLY = 1.5
_FEW_EPOCHS = 10


class Span(NamedTuple):
    """What a range can be chosen from, in one unit."""

    counter: Counter
    first: int
    last: int


class Wanted(Strict):
    counter: Counter
    at: list[Annotated[int, Field(ge=0, le=2**53)]] = Field(min_length=1, max_length=_MOST_AT_ONCE)
    part: list[Part] = Field(min_length=1, max_length=len(PARTS))
    course: Name


def spans_of(run: Run) -> list[Span]:
    """The most telling unit comes first. A run that has not moved has none."""
    marks = run.timeline.as_recorded.marks
    first, last = marks[0], marks[-1]
    # An epoch counts from its first step, as it does on the page.
    last_epoch = last.epoch + (not run.parts.get(PROGRESS, last.progress).between_epochs)
    steps, epochs = Span("step", first.step, last.step), Span("epoch", first.epoch, last_epoch)
    spans = [epochs, steps] if last.epoch - first.epoch >= _FEW_EPOCHS else [steps, epochs]
    if run.plan.recipe.rule == "perceptron":
        spans.insert(0, Span("updates", first.updates, last.updates))
    return [span for span in spans if span.last > span.first] if last.step > first.step else []


def course_of(run: Run) -> str:
    """Stays the same while the run only moves along its timeline, and changes with an edit or a restart."""
    edits = [mark.parts for mark in run.timeline.as_recorded.marks if mark.is_edit]
    return hashlib.blake2b(repr(edits).encode(), digest_size=8).hexdigest()


def record(run: Run, wanted: Wanted) -> Recording:
    """At least the first of the frames that are wanted."""
    if wanted.course != course_of(run):
        raise Refusal("course", "The run has been changed since this dialog opened. Close it and open it again.", 409)
    run = anonymous(run)
    offload.restart_to_share("slides", run.timeline, run.head.view, wanted, is_heavy=True)
    tour, recording, began = Tour(run), Recording(wanted.part), monotonic()
    for value in wanted.at:
        mark = tour.reach(Goal(wanted.counter, value), began + TRAINING_SECONDS)
        if not tour.arrived:
            break
        recording.add(tour.run_at(mark))
        if has_passed(began + _SECONDS_A_REPLY):
            break
    if not recording.frames:
        raise Refusal("at", "Training again up to that part of the run takes too long. Choose another range.")
    return recording


@router.get("/frames/{run_id}")
def frames(run_id: str, request: Request, runs: TheRuns, wanted: Annotated[Wanted, Query()]) -> Response:
    def slide(run: Run) -> Response:
        recording, is_unit = record(run, wanted), is_single_unit(run.plan)
        return fragment(
            request,
            "exports/recording/slide.html",
            recording=recording,
            is_unit=is_unit,
            styles=(*STYLES, "exports/slide"),
        )

    return runs.read(run_id, slide)
