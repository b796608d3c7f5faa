"""From a document to a run. Whatever is wrong with it is refused here, not met later in a page or a step."""

import json
from bisect import bisect_right
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from time import monotonic

from app.base import offload
from app.base.deadlines import has_passed
from app.base.errors import Refusal, within
from app.base.limits import MAX_WORK_SECONDS
from app.data.dataset import Dataset
from app.data.tables.document import parse_json
from app.exports.point_diffs import spliced, with_extent
from app.exports.positions import progress_of, records_of
from app.exports.schema import FORMAT, Edit, Position, Recorded, RunDocument
from app.exports.writing import MOST_TABLE_BYTES, NOT_OF_ORIGIN, SECTIONS
from app.runs.parts import DATASET, PROGRESS, SETTINGS, Parts, size_of
from app.runs.planning import plan_of
from app.runs.points import dataset_of, with_given_scalings
from app.runs.run import Head, Run, blocks_of
from app.runs.setup import DataOptions, Settings
from app.runs.timeline import Mark, Timeline

MOST_UNPACKED_BYTES = 2 * MOST_TABLE_BYTES
# Beside its table, a document holds its labels, weights, curves and earlier points.
_MOST_NUMBERS, _MOST_LISTS = 12_000_000, 3_000_000


def read_run(content: bytes, seconds: float = 0.8 * MAX_WORK_SECONDS, most_bytes: int = MOST_UNPACKED_BYTES) -> Run:
    return run_of(fields_of(content), seconds, most_bytes)


def fields_of(content: bytes) -> object:
    try:
        return parse_json(content.decode(json.detect_encoding(content)), _MOST_NUMBERS, _MOST_LISTS)
    except UnicodeError:
        raise Refusal("file", "A run document is JSON text, and this is not text.") from None


def run_of(fields: object, seconds: float = 0.8 * MAX_WORK_SECONDS, most_bytes: int = MOST_UNPACKED_BYTES) -> Run:
    document = _document(fields)
    deadline = monotonic() + seconds
    if document.setup.data.x is None:
        raise Refusal("setup.data.x", "A run document holds its actual points. Start a built-in set with POST /runs.")
    with within("setup"):
        dataset = dataset_of(document.setup.data)
        settings = _with_origin(_unresolved(document, dataset), document.origin)
        plan_of(settings, dataset).starting_params()
    if document.position is None:
        if document.history or document.edits or document.checkpoints or document.recorded:
            raise Refusal("position", "A document with a history, edits or checkpoints needs it.")
        run = Run.from_setup(document.setup)
    else:
        parts = Parts()
        rebuilder = _Rebuilder(parts, document, deadline, most_bytes)
        timeline = rebuilder.timeline(document, document.position, settings, dataset)
        if recorded := document.recorded:
            with within("recorded"):
                timeline = replace(
                    timeline, recorded=rebuilder.timeline(recorded, recorded.position, settings, dataset)
                )
        run = Run(Head(timeline), parts)
    run.head.view = document.view.model_copy(update={"lesson": None}).fitted(run.plan)
    return run


def _document(fields: object) -> RunDocument:
    version = fields.get("format") if isinstance(fields, dict) else None
    if type(version) is not int or not 0 < version < 10**9:
        raise Refusal("format", f"This is not a run document, which is a JSON object with “format”: {FORMAT}.")
    if version > FORMAT:
        cause = f"This document has format {version}, from a newer Halfplane. This server reads format {FORMAT}."
        raise Refusal("format", f"{cause} Upgrade it, or open the document where it was made.")
    return RunDocument.read(fields)


def _unresolved(document: RunDocument, dataset: Dataset) -> Settings:
    """A setting goes back to being automatic only if this server would choose the same value for it."""
    settings = document.setup.settings()
    wanted = plan_of(settings, dataset).resolved
    names = [name.partition(".")[::2] for name in dict.fromkeys(document.automatic)]
    known = [(key, name) for key, name in names if key in SECTIONS and name in dict(getattr(settings, key))]

    def freed(old: Settings, fields: list[tuple[str, str]]) -> Settings | None:
        with suppress(Refusal):
            new = old.merged({key: {name: None for section, name in fields if section == key} for key in SECTIONS})
            if plan_of(new, dataset).resolved == wanted:
                return new
        return None

    if all_at_once := freed(settings, known):
        return all_at_once
    for field in known:
        settings = freed(settings, [field]) or settings
    return settings


def _with_origin(settings: Settings, origin: DataOptions | None) -> Settings:
    if origin is None:
        return settings
    kept = {name: getattr(settings.data, name) for name in NOT_OF_ORIGIN}
    share = None if isinstance(origin.validation, list) else origin.validation
    data = origin.model_copy(update=kept | {"validation": share}) if origin.source else settings.data
    return settings.model_copy(update={"data": data.model_copy(update={"validation": share})})


class _Rebuilder:
    def __init__(self, parts: Parts, document: RunDocument, deadline: float, most_bytes: int) -> None:
        self._parts, self._document, self._deadline, self._most_bytes = parts, document, deadline, most_bytes
        self._names: set[str] = set()

    def timeline(
        self, document: RunDocument | Recorded, position: Position, settings: Settings, dataset: Dataset
    ) -> Timeline:
        if document.history is None:
            raise Refusal("history", "A document with a position needs it.")
        records = records_of(document.history)
        saved = document.edits or [Edit(position=position)]
        steps = [edit.position.step for edit in saved]
        if any(later <= earlier for earlier, later in pairwise(steps)) or steps[0] > position.step:
            raise Refusal("edits", "Their steps should rise, and the first cannot come after the position.")
        present = (len(steps) if isinstance(document, Recorded) else bisect_right(steps, position.step)) - 1
        edits = self._edits(saved, present, settings, dataset)
        marks = {edit.step: edit for edit in edits}
        for index, checkpoint in enumerate(document.checkpoints):
            marks.setdefault(checkpoint.step, self._following(edits, checkpoint, f"checkpoints[{index}]"))
        now = self._following(edits, position, "position")
        marks[now.step] = now = now._replace(is_edit=any(edit.step == now.step for edit in edits))
        ordered = tuple(sorted(marks.values()))
        for earlier, later in pairwise(ordered):
            if later.epoch < earlier.epoch or later.updates < earlier.updates:
                raise Refusal("position", f"The counters go down between steps {earlier.step:,} and {later.step:,}.")
        if records[-1, 0] > ordered[-1].epoch:
            raise Refusal("history.epoch", f"It goes past epoch {ordered[-1].epoch:,}, the furthest the run has been.")
        return Timeline(now, ordered, blocks_of(self._parts, records))

    def _edits(self, edits: list[Edit], present: int, settings: Settings, dataset: Dataset) -> list[Mark]:
        if any(getattr(edits[present], name) for name in ("settings", "points", "scaling", "target_scaling")):
            raise Refusal(f"edits[{present}]", "This edit is in force, so its settings and points are the set-up's.")
        marks = {}
        for outwards in (range(present, -1, -1), range(present, len(edits))):
            points = dataset
            for index in outwards:
                edit, field = edits[index], f"edits[{index}]"
                if edit.points:
                    points = spliced(points, edit.points, f"{field}.points")
                points = with_extent(points, edit.extent, f"{field}.extent")
                with within(field):
                    points = with_given_scalings(points, settings.data, edit.scaling, edit.target_scaling)
                with within(f"{field}.settings"):
                    names = self._store(self._settings_at(edit, settings, points), points)
                marks[index] = self._mark(edit.position, *names, f"{field}.position")._replace(is_edit=True)
        return [marks[index] for index in range(len(edits))]

    def _settings_at(self, edit: Edit, present: Settings, points: Dataset) -> Settings:
        if unknown := sorted(edit.settings.keys() - set(SECTIONS)):
            raise Refusal(ascii(unknown[0][:60]).strip("'"), "An edit can change only model and training.")
        written = self._document.setup.settings().model_copy(update={"data": present.data}).merged(edit.settings)
        plan = plan_of(written, points)
        plan.starting_params()
        with suppress(Refusal):
            if plan_of(automatic := present.merged(edit.settings), points).resolved == plan.resolved:
                return automatic
        return written

    def _store(self, settings: Settings, points: Dataset) -> tuple[str, str]:
        names = self._parts.put(SETTINGS, settings), self._parts.put(DATASET, points)
        self._names.update(names)
        return names

    def _following(self, edits: list[Mark], position: Position, field: str) -> Mark:
        index = bisect_right([edit.step for edit in edits], position.step) - 1
        if index < 0:
            raise Refusal(f"{field}.step", "It comes before the first edit.")
        return self._mark(position, edits[index].settings, edits[index].dataset, field)

    def _mark(self, position: Position, settings: str, dataset: str, field: str) -> Mark:
        if sum(map(size_of, self._names)) > self._most_bytes:
            raise Refusal("edits", f"Unpacked, they go past the limit of {self._most_bytes // 2**20} MB.", 413)
        offload.restart_if_slow()
        if has_passed(self._deadline):
            raise Refusal("edits", "Opening them takes longer than the limit for one request. Leave some out.", 413)
        progress = progress_of(position, self._parts.plan(settings, dataset), field)
        name = self._parts.put(PROGRESS, progress)
        return Mark(progress.step, progress.updates, progress.epoch, name, settings, dataset, is_edit=False)
