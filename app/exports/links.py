"""Self-contained links. A run's id is its own packed document. Like a preset, it is neither owned nor stored."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from app.base import offload
from app.base.errors import Refusal
from app.engine.arrays import Floats
from app.exports.link_text import DAMAGED, dense_text, from_dense, plain_text, unpacked
from app.exports.positions import Fields, filled, saved_history
from app.exports.reading import read_run
from app.exports.short_form import restored, shortened
from app.exports.writing import document_of
from app.runs.parts import size_of
from app.runs.run import Run

PREFIX, SHORT_PREFIX = "link.", "link.2."
# Common proxies refuse a request line of 8 KB.
LONGEST_ID = 7_500
# No run whose parts are larger than this has a chance of fitting, so it is not worth packing.
_MOST_BYTES_TRIED = 1024 * 1024
_MOST_WEIGHTS_TRIED = 20_000
_THINNED_EPOCHS = (200, 100, 50, 25)
_SECONDS_TO_OPEN = 2.0

LeftOut = Literal["last_step", "past"]


@dataclass(frozen=True)
class Link:
    run_id: str
    epochs_kept: int | None  # How many points the curves were thinned to, if the whole history would not fit.
    left_out: LeftOut | None = None  # See `_trimmed`.

    @property
    def is_short(self) -> bool:
        return self.run_id.startswith(SHORT_PREFIX)


def link_to(run: Run) -> Link | None:
    """The fullest that fits, or None. The plain form comes first, because servers of every age open it."""
    edited = {name for mark in run.timeline.marks if mark.is_edit for name in mark.parts}
    size, is_named = sum(map(size_of, edited)), bool(run.plan.settings.data.name)
    if size > _MOST_BYTES_TRIED * (1 + is_named) or run.plan.network.size > _MOST_WEIGHTS_TRIED:
        return None
    offload.restart_if_large(stored_bytes=8 * size)
    document = document_of(run, with_checkpoints=False)
    return _plain_link(document, run) or _short_link(document, run)


def _plain_link(document: Fields, run: Run) -> Link | None:
    if not _fits(PREFIX, plain_text(document["setup"])):
        return None
    for kept, records in _thinned(run, run.records()):
        if run_id := _fits(PREFIX, plain_text(document | {"history": saved_history(records)})):
            return Link(run_id, kept)
    return None


def _short_link(document: Fields, run: Run) -> Link | None:
    for left_out in (None, "last_step", "past"):
        short = shortened(_trimmed(document, left_out) if left_out else document, run.plan)
        for kept, records in _thinned(run, run.moment.history if left_out else run.records()):
            short["document"]["history"] = saved_history(_rounded(records) if kept else records)
            if run_id := _fits(SHORT_PREFIX, dense_text(short)):
                return Link(run_id, kept, left_out)
    return None


def _fits(prefix: str, text: str | None) -> str | None:
    return prefix + text if text and len(prefix + text) <= LONGEST_ID else None


def _thinned(run: Run, records: Floats) -> Iterator[tuple[int | None, Floats]]:
    yield None, records
    # A perceptron finds its cycles in the history, so it could not carry on exactly from a thinned one.
    for count in () if run.plan.recipe.rule == "perceptron" else _THINNED_EPOCHS:
        if count < len(records):
            # Denser at first, where curves change most.
            rows = np.unique((np.linspace(0, 1, count) ** 2 * (len(records) - 1)).round().astype(int))
            yield len(rows), records[rows]


def _rounded(records: Floats) -> Floats:
    """Scores that are only drawn need four digits. The counters and the last row keep all of theirs."""
    rounded = records.copy()
    rounded[:-1, 2:] = np.char.mod("%.4g", records[:-1, 2:]).astype(float)
    return rounded


def _trimmed(document: Fields, left_out: LeftOut) -> Fields:
    """Without the weights before the last step, or anything ahead of it, and perhaps without any way back."""
    position = dict(document["position"])
    edits = [edit for edit in document["edits"] if edit["position"]["step"] <= position["step"]]
    position.pop("last_step", None)
    # These weights only give the history's last row, which the link holds.
    position["this_epoch"] = filled(**position.get("this_epoch", {}) | {"began_with": None})
    if left_out == "past":
        edits = [edits[-1] | {"position": dict(position)}]
    return document | {"position": position, "edits": edits, "checkpoints": []}


def linked_run(run_id: str) -> Run | None:
    """A `Source` of runs."""
    return _opened(run_id) if run_id.startswith(PREFIX) else None


@lru_cache(maxsize=32)
def _opened(run_id: str) -> Run:
    if len(run_id) > LONGEST_ID:
        raise Refusal("link", f"It is longer than the limit of {LONGEST_ID:,} characters.", 414)
    if run_id.startswith(SHORT_PREFIX):
        try:
            content = json.dumps(restored(from_dense(run_id.removeprefix(SHORT_PREFIX)))).encode()
        except (LookupError, TypeError, AttributeError, RecursionError):
            raise Refusal("link", DAMAGED) from None
    else:
        content = unpacked(run_id.removeprefix(PREFIX))
    return read_run(content, _SECONDS_TO_OPEN, _MOST_BYTES_TRIED * 4)
