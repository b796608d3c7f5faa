"""From a run to its document."""

import json
from dataclasses import replace
from time import monotonic

import numpy as np

from app.base import offload
from app.base.deadlines import has_passed
from app.base.errors import Refusal
from app.base.limits import MAX_WORK_SECONDS
from app.exports.point_diffs import saved_extent, splice_between
from app.exports.positions import Fields, filled, saved_history, saved_position
from app.exports.schema import FORMAT
from app.runs.entries import as_recorded
from app.runs.parts import PROGRESS, size_of
from app.runs.planning import Plan
from app.runs.points import ROW_RECORD, data_fields, scaling_fields
from app.runs.run import Run, blocks_of
from app.runs.timeline import Mark

SECTIONS = ("model", "training")
# The options that the set-up's `data` holds, and `origin` does not repeat.
NOT_OF_ORIGIN = {"seed", "scale", *ROW_RECORD}
_MOST_CHECKPOINTS, _CHECKPOINT_BYTES = 12, 1024 * 1024
# A splice is short, but the table that it stands for may be large, and opening the document makes each one whole.
MOST_TABLE_BYTES = 64 * 1024 * 1024
MOST_EDIT_BYTES = 25 * 1024 * 1024


def document_text(run: Run) -> str:
    """Always small enough to be imported again, if need be by giving up the way back."""
    recorded = _recorded(run)
    edits = sorted((mark for mark in run.timeline.marks if mark.is_edit), key=lambda mark: _remoteness(run, mark))
    while edits and not _have_room(run, edits):
        edits = edits[: len(edits) // 2]
        run, recorded = _keeping(run, edits), None
    return laid_out(document_of(run) | filled(recorded=recorded)) + "\n"


def _recorded(run: Run) -> Fields | None:
    """What the scrubber still reaches, after the page has gone back past an edit."""
    if not run.timeline.recorded:
        return None
    run = as_recorded(run)
    edits = [mark for mark in run.timeline.marks if mark.is_edit]
    if not _have_room(run, edits):
        return None
    return filled(
        position=_position(run, run.timeline.now),
        history=saved_history(run.records()),
        edits=_edits(run, edits[-1]),
        checkpoints=[_position(run, mark) for mark in _checkpoints(run)],
    )


def _have_room(run: Run, edits: list[Mark]) -> bool:
    return (
        sum(map(size_of, {mark.dataset for mark in edits})) <= MOST_TABLE_BYTES
        # Text is longer than the stored bytes, so edits that are too large as bytes are not worth writing out.
        and sum(size_of(mark.progress) for mark in edits) <= MOST_EDIT_BYTES
        and len(compact(_edits(run, run.timeline.last_edit)).encode()) <= MOST_EDIT_BYTES
    )


def _remoteness(run: Run, mark: Mark) -> tuple[bool, int]:
    return mark.step > run.timeline.now.step, abs(mark.step - run.timeline.now.step)


def _keeping(run: Run, edits: list[Mark]) -> Run:
    """The run with no past before these edits, and no future."""
    run, now = run.fork(), run.timeline.now
    past = sorted(mark for mark in edits if mark.step < now.step)
    now = now._replace(is_edit=now.is_edit or not past)
    records = run.records(now.epoch)
    run.head.timeline = replace(run.timeline, now=now, marks=(*past, now), history=blocks_of(run.parts, records))
    return run


def document_of(run: Run, *, with_checkpoints: bool = True) -> Fields:
    plan, timeline = run.plan, run.timeline
    resolved = plan.resolved.model_dump(mode="json", exclude_none=True)
    # Left out at their defaults, so that a server which does not know them opens the run.
    for name in {"multiclass", "keep"} - plan.settings.training.model_dump(exclude_defaults=True).keys():
        del resolved["training"][name]
    data = data_fields(plan.dataset, plan.settings.data)
    if len(plan.dataset.x):
        # Another machine may add the rows up in another order, and get another last digit.
        data |= scaling_fields(plan.dataset, plan.settings.data)
    checkpoints = _checkpoints(run) if with_checkpoints else [m for m in timeline.marks[-1:] if _is_spare(run, m)]
    return {"format": FORMAT, "setup": resolved | {"data": data}} | filled(
        automatic=[
            f"{section}.{name}"
            for section in SECTIONS
            for name, value in getattr(plan.settings, section)
            if value is None and name in resolved[section]
        ],
        origin=plan.settings.data.model_dump(mode="json", exclude_none=True, exclude=NOT_OF_ORIGIN),
        position=_position(run, timeline.now),
        history=saved_history(run.records()),
        edits=_edits(run, run.timeline.last_edit),
        checkpoints=[_position(run, mark) for mark in checkpoints],
        view=run.head.view.model_dump(mode="json", exclude_defaults=True, exclude={"lesson"}),
    )


def _plan(run: Run, mark: Mark) -> Plan:
    return run.parts.plan(mark.settings, mark.dataset)


def _position(run: Run, mark: Mark) -> Fields:
    return saved_position(_plan(run, mark), run.parts.get(PROGRESS, mark.progress))


def _is_spare(run: Run, mark: Mark) -> bool:
    return not mark.is_edit and mark != run.timeline.now


def _checkpoints(run: Run) -> list[Mark]:
    """An even sample that ends with the furthest, which tells the scrubber how far the run has been."""
    spare = [mark for mark in run.timeline.marks if _is_spare(run, mark)]
    count = min(len(spare), _MOST_CHECKPOINTS, max(1, _CHECKPOINT_BYTES // size_of(run.timeline.now.progress)))
    return [spare[index] for index in np.linspace(len(spare) - 1, 0, count).round().astype(int)[::-1]]


def _edits(run: Run, of_the_setup: Mark) -> list[Fields]:
    marks = [mark for mark in run.timeline.marks if mark.is_edit]
    present, edits = marks.index(of_the_setup), []
    deadline = monotonic() + MAX_WORK_SECONDS
    for index, mark in enumerate(marks):
        offload.restart_if_slow()
        if has_passed(deadline):
            raise Refusal("edits", "Writing them takes longer than the limit for one request.", 413)
        plan = _plan(run, mark)
        nearer = marks[index + (index < present) - (index > present)]
        edits.append(
            filled(
                position=_position(run, mark),
                settings=_differences(_plan(run, of_the_setup), plan),
                points=nearer.dataset != mark.dataset and splice_between(_plan(run, nearer).dataset, plan.dataset),
                extent=saved_extent(plan.dataset),
                **_other_scalings(_plan(run, nearer), plan),
            )
        )
    return edits


def _other_scalings(nearer: Plan, plan: Plan) -> Fields:
    is_same = plan.dataset.is_scaled_like(nearer.dataset)
    return {} if is_same else scaling_fields(plan.dataset, plan.settings.data)


def _differences(present: Plan, other: Plan) -> Fields:
    """A null stands for a setting that the other does not have."""
    now, then = (plan.resolved.model_dump(mode="json", include=set(SECTIONS)) for plan in (present, other))
    return filled(**{key: {name: v for name, v in then[key].items() if v != now[key][name]} for key in SECTIONS})


def laid_out(value: object, indent: str = "") -> str:
    """JSON with a field on each line, but a whole list of numbers, or of rows of numbers, on one."""
    inner = indent + " "
    if isinstance(value, dict) and value:
        lines = (f"{inner}{json.dumps(name)}: {laid_out(item, inner)}" for name, item in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[" + ", ".join(laid_out(item, indent) for item in value) + "]"
    return compact(value)


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
