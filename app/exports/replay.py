"""A run as one HTML file that plays with no server."""

import base64
import hashlib
import re
from collections.abc import Sequence
from time import monotonic

import numpy as np
from fastapi import APIRouter, Response

from app.base import offload
from app.base.deadlines import has_passed
from app.base.folders import STATIC
from app.base.limits import MAX_WORK_SECONDS
from app.exports.api import download, text_reply
from app.exports.recording import PARTS, STYLES, Recording
from app.http.dependencies import TheRuns
from app.http.rendering import render
from app.plots.naming import is_single_unit
from app.runs.anonymous import anonymous
from app.runs.entries import as_recorded
from app.runs.parts import size_of
from app.runs.run import Run
from app.runs.time_budget import hindrance
from app.runs.timeline import Mark
from app.runs.tour import Tour
from app.training.loop import Goal
from app.training.progress import Counter

router = APIRouter(prefix="/runs", tags=["files"])

MOST_FRAMES = 300
EPOCHS_AHEAD = 100
# No frame is added past this. What is left of 3 MB holds the last one added, the styles, the font and the script.
_FRAME_BYTES = 2_520_000
_FONT = re.compile(r'url\("[./]*(vendor/[\w-]+\.woff2)"\)')
_WEIGHT_BYTES = 64 * 2**20
_FEW_EPOCHS = 30
# When each stage must be over, as a share of a request's time.
_AHEAD, _TRAVELLING, _DRAWING = 0.1, 0.35, 0.8


@router.get("/{run_id}/replay.html", **text_reply("text/html"))
def replay(run_id: str, runs: TheRuns) -> Response:
    """One file that plays the run with no server. A run that has not started is recorded for its first epochs."""
    return download(runs, run_id, replay_html, "halfplane-replay.html", "text/html")


def replay_html(run: Run) -> str:
    began, run = monotonic(), anonymous(as_recorded(run))
    offload.restart_to_share("replay", run.timeline, run.head.view, is_heavy=True)
    if not run.timeline.marks[-1].step and not hindrance(run.plan):
        run.travel(Goal("epoch", EPOCHS_AHEAD), began + _AHEAD * MAX_WORK_SECONDS)
    tour, recording = Tour(run), Recording(PARTS, ["verdict"])
    marks = _positions(run, tour, began + _TRAVELLING * MAX_WORK_SECONDS)
    shown: list[Mark] = []
    for mark in _coarse_to_fine(marks):
        if len(shown) >= 2 and (recording.size > _FRAME_BYTES or has_passed(began + _DRAWING * MAX_WORK_SECONDS)):
            break
        recording.add(tour.run_at(mark))
        shown.append(mark)
    if has_passed(began + _DRAWING * MAX_WORK_SECONDS):
        offload.note_cut_short()
    script = _static("js/exports/replay.js")
    return render(
        "exports/recording/replay.html",
        recording=recording,
        plan=run.plan,
        is_unit=is_single_unit(run.plan),
        steps=tour.last.step - tour.first.step,
        has_every_update=_has_every_update(sorted(shown)),
        styles=_FONT.sub(_inlined, "".join(_static(f"css/{name}.css") for name in (*STYLES, "exports/replay"))),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _static(path: str) -> str:
    return (STATIC / path).read_text(encoding="utf-8")


def _inlined(font: re.Match[str]) -> str:
    return f'url("data:font/woff2;base64,{base64.b64encode((STATIC / font[1]).read_bytes()).decode()}")'


def _positions(run: Run, tour: Tour, deadline: float) -> list[Mark]:
    """In order. Where training again would take too long, they stay near the run's checkpoints."""
    goals = _goals(run, tour.first, tour.last)
    marks = [tour.first, tour.last, *(mark for mark in run.timeline.marks if mark.is_edit)]
    for done, goal in enumerate(goals):
        now = monotonic()
        if now > deadline:
            marks += [mark for mark in run.timeline.marks if mark.at(goal.counter) >= goal.value]
            break
        # The goals grow further apart, and each has time in proportion.
        passed = goals[done - 1].value if done else tour.first.at(goal.counter)
        marks.append(tour.reach(goal, now + (deadline - now) * (goal.value - passed) / (goals[-1].value - passed)))
    return sorted({mark.step: mark for mark in reversed(marks)}.values())


def _goals(run: Run, first: Mark, last: Mark) -> list[Goal]:
    """Every step if they are few, or else updates or epochs. They are closest at the start, where most happens."""
    most = max(2, min(MOST_FRAMES, _WEIGHT_BYTES // size_of(last.progress)))
    counter: Counter = "step"
    if last.step - first.step > most and run.plan.recipe.rule == "perceptron" and run.plan.recipe.keep != "average":
        counter = "updates"
    elif last.step - first.step > most and last.epoch - first.epoch >= _FEW_EPOCHS:
        counter = "epoch"
    span = last.at(counter) - first.at(counter)
    count = min(span, most)
    turns = np.arange(1, count + 1)
    ahead = turns + np.rint((span - count) * (turns / max(count, 1)) ** 2)
    return [Goal(counter, first.at(counter) + int(distance)) for distance in ahead]


def _coarse_to_fine(marks: Sequence[Mark]) -> list[Mark]:
    """The ends, and then halving the gaps, so that the whole run is covered wherever drawing has to stop."""
    inner = sorted(range(1, len(marks) - 1), key=lambda place: -(place & -place))
    return [marks[place] for place in (*sorted({0, len(marks) - 1}), *inner)]


def _has_every_update(marks: Sequence[Mark]) -> bool:
    return len({mark.updates for mark in marks}) > marks[-1].updates - marks[0].updates > 0
