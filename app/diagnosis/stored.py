"""Diagnosis of a stored run: asked for often, by everyone who is looking at it, and never urgent."""

from threading import Lock

from cachetools import LRUCache

from app.base import offload
from app.base.deadlines import has_passed
from app.diagnosis.search import FoundCause, diagnose, is_worth_a_look
from app.diagnosis.symptoms import Symptoms
from app.runs.run import Run
from app.runs.time_budget import training_seconds

_known: LRUCache[tuple[str, ...], list[FoundCause]] = LRUCache(1000)
_lock = Lock()


def diagnosis_of(run: Run, asked_at: float) -> list[FoundCause]:
    if not is_worth_a_look(Symptoms(run.moment)):
        return []
    offload.restart_in_background()
    position = *run.timeline.now.parts, run.timeline.last_edit.progress
    with _lock:
        findings = _known.get(position)
    if findings is None:
        deadline = asked_at + training_seconds(run.plan)
        findings = diagnose(run.moment, deadline)
        if not has_passed(deadline):
            with _lock:
                _known[position] = findings
    return findings
