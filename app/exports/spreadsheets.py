"""Points, steps and curves as CSV. Numbers keep every digit, and text stays text in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

import numpy as np

from app.data.tables.document import target_names
from app.data.tables.wording import distinct_names, guarded
from app.exports.step_events import events_of
from app.runs.planning import Plan
from app.runs.run import Run
from app.training.history import column
from app.training.progress import Progress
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
    plan = run.plan
    worked = _worked_names(plan)
    kept = [f"kept {name}" for name in _weight_names(plan) if plan.recipe.keep != "last"]
    count = min(count, max(1, _MOST_STEP_CELLS // (plan.network.size + len(kept) + len(worked))))
    rows = (
        [
            progress.step,
            epoch,
            event,
            *_worked(then, progress, event, len(worked)),
            *(progress.params + 0.0).tolist(),
            *(progress.kept[: len(kept)] + 0.0).tolist(),
        ]
        for event, epoch, then, progress in events_of(run, first, count)
    )
    return csv_text(["step", "epoch", "event", *worked, *_weight_names(plan), *kept], rows)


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
