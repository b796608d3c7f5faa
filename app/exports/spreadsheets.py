"""Points, steps and curves as CSV. Numbers keep every digit, and text stays text in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from time import monotonic

import numpy as np

from app.data.tables.document import target_names
from app.data.tables.wording import distinct_names, guarded
from app.deadlines import has_passed
from app.errors import Refusal
from app.limits import MAX_WORK_SECONDS
from app.runs.parts import PROGRESS
from app.runs.planning import Plan
from app.runs.run import Run
from app.training.history import column
from app.training.loop import Goal
from app.training.progress import Progress
from app.training.replay import PastStep, replay
from app.training.trace import Trace

MOST_STEPS, USUAL_STEPS = 10_000, 2_000
_MOST_STEP_CELLS = 1_000_000
_CURVES = ("train_loss", "train_error", "validation_loss", "validation_error", "weight_norm")
_PLAIN_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?", re.ASCII)


def harmless(cell: object) -> object:
    if isinstance(cell, str) and not _PLAIN_NUMBER.fullmatch(cell):
        return guarded(cell)
    return cell


def csv_text(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """Text in `rows` must already be harmless. The byte-order mark tells Excel that this is UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(harmless, header))
    writer.writerows(rows)
    return "\ufeff" + text.getvalue()


def points_csv(run: Run) -> str:
    """Unscaled, and laid out so that Halfplane reads the same points from it again."""
    dataset = run.plan.dataset
    if dataset.classes:
        labels = [harmless(label) for label in dataset.classes]
        header, answers = ["label"], [[labels[label]] for label in dataset.labels]
    else:
        header, answers = target_names(dataset.targets.shape[1]), dataset.targets.tolist()
    if dataset.held_out.any():
        header.append("set")
        for answer, held_out in zip(answers, dataset.held_out, strict=True):
            answer.append("validation" if held_out else "training")
    inputs = distinct_names([*header, *dataset.columns])[len(header) :]
    return csv_text([*inputs, *header], (x + answer for x, answer in zip(dataset.x.tolist(), answers, strict=True)))


def curves_csv(run: Run) -> str:
    history = run.moment.history
    names = [name for name in _CURVES if not np.isnan(column(history, name)).all()]
    counts = [column(history, name).astype(int).tolist() for name in ("epoch", "updates")]
    scores = [["" if value != value else value for value in column(history, name).tolist()] for name in names]
    return csv_text(["epoch", "updates", *names], zip(*counts, *scores, strict=True))


def steps_csv(run: Run, first: int | None = None, count: int = USUAL_STEPS) -> str:
    """`count` steps from step `first`, or else up to the present, after a row for the weights that they start from."""
    plan, present = run.plan, run.timeline.now.step
    worked = _worked_names(plan)
    count = min(count, max(1, _MOST_STEP_CELLS // (plan.network.size + len(worked))))
    if first is not None and first > present:
        raise Refusal("first", f"The run has only reached step {present:,}.")
    start = max(present - count if first is None else first - 1, run.timeline.marks[0].step)
    rows = (
        [
            progress.step,
            epoch,
            event,
            *_worked(then, progress, event, len(worked)),
            *(progress.params + 0.0).tolist(),
        ]
        for event, epoch, then, progress in _events(run.fork(), start, min(present, start + count))
    )
    return csv_text(["step", "epoch", "event", *worked, *_weight_names(plan)], rows)


def _events(run: Run, start: int, end: int) -> Iterator[tuple[str, int, Plan, Progress]]:
    """Each event with the epoch that it belongs to, and the progress just after it."""
    deadline = monotonic() + 0.8 * MAX_WORK_SECONDS
    too_slow = Refusal("count", "Replaying these steps takes longer than the limit for one request. Ask for fewer.")
    run.travel(Goal("step", start), deadline)
    if not run.arrived:
        raise too_slow
    plan, progress = run.plan, run.progress
    yield "start", progress.epoch + (not progress.between_epochs), plan, progress
    while progress.step < end and progress.status == "running" and not plan.obstacle:
        if has_passed(deadline):
            raise too_slow
        edit, epoch = run.timeline.next_edit(progress.step), progress.epoch
        for past in replay(plan.task, progress, Goal("step", min(end, edit.step) if edit else end), deadline):
            epoch, progress = past.epoch, past.after
            yield _event(past), epoch, plan, progress
        if edit and edit.step == progress.step:
            plan, progress = run.parts.plan(edit.settings, edit.dataset), run.parts.get(PROGRESS, edit.progress)
            yield "edit", epoch, plan, progress


def _event(past: PastStep) -> str:
    return "diverged" if past.after.status == "diverged" else "update" if past.updated else "no update"


def _numbered(name: str, count: int) -> list[str]:
    return [name] if count == 1 else [f"{name} {i + 1}" for i in range(count)]


def _worked_names(plan: Plan) -> list[str]:
    results = [name for kind in ("target", "z", "output") for name in _numbered(kind, plan.network.outputs)]
    return ["examples", "row", *plan.input_names, *results]


def _worked(plan: Plan, progress: Progress, event: str, width: int) -> list[object]:
    """The arithmetic of a step that saw one example. Of a batch, only its size."""
    cells: list[object] = []
    if event.endswith("update") and progress.last_rows is not None:
        trace = Trace(plan.task, progress)
        cells.append(len(trace.rows))
        if len(trace.rows) == 1:
            work = trace.example(0)
            numbers = np.concatenate([work.layers[0].inputs[:-1], work.target, work.layers[-1].z, work.layers[-1].a])
            cells += [int(plan.rows[work.position]), *(numbers + 0.0).tolist()]
    return cells + [""] * (width - len(cells))


def _weight_names(plan: Plan) -> list[str]:
    shapes, names = plan.network.shapes, []
    for layer, (units, columns) in enumerate(shapes, 1):
        for unit in range(1, units + 1):
            place = f"layer {layer} " * (len(shapes) > 1) + f"unit {unit} " * (len(shapes) > 1 or units > 1)
            names += [*(f"{place}w{source}" for source in range(1, columns)), f"{place}b"]
    return names
