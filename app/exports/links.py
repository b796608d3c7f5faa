"""Self-contained links. A run's id is its own packed document. Like a preset, it is neither owned nor stored."""

import base64
import zlib
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from app.errors import Refusal
from app.exports.positions import saved_history
from app.exports.reading import read_run
from app.exports.writing import compact, document_of
from app.runs.parts import size_of
from app.runs.run import Run

PREFIX = "link."
# Common proxies refuse a request line of 8 KB.
LONGEST_ID = 7_500
MOST_UNPACKED_BYTES = 256 * 1024
# No run whose parts are larger than this has a chance of fitting, so it is not worth packing.
_MOST_BYTES_TRIED = 1024 * 1024
_THINNED_EPOCHS = (200, 100, 50, 25)
_SECONDS_TO_OPEN = 2.0


@dataclass(frozen=True)
class Link:
    run_id: str
    epochs_kept: int | None  # How many points the curves were thinned to, if the whole history would not fit.


def link_to(run: Run) -> Link | None:
    """None if the run is too large for one."""
    if (
        sum(map(size_of, {name for mark in run.timeline.marks if mark.is_edit for name in mark.parts}))
        > _MOST_BYTES_TRIED
    ):
        return None
    document, records = document_of(run, with_checkpoints=False), run.records()
    # A perceptron finds its cycles in the history, so it could not carry on exactly from a thinned one.
    thinnings = [] if run.plan.recipe.rule == "perceptron" else [n for n in _THINNED_EPOCHS if n < len(records)]
    for kept in (None, *thinnings):
        if kept:
            # Denser at first, where curves change most.
            rows = np.unique((np.linspace(0, 1, kept) ** 2 * (len(records) - 1)).round().astype(int))
            document["history"] = saved_history(records[rows])
        text = compact(document).encode()
        if len(text) <= MOST_UNPACKED_BYTES:
            run_id = PREFIX + base64.urlsafe_b64encode(zlib.compress(text, 9)).decode().rstrip("=")
            if len(run_id) <= LONGEST_ID:
                return Link(run_id, len(document["history"]["epoch"]) if kept else None)
    return None


def linked_run(run_id: str) -> Run | None:
    """A `Source` of runs."""
    return _opened(run_id) if run_id.startswith(PREFIX) else None


@lru_cache(maxsize=32)
def _opened(run_id: str) -> Run:
    if len(run_id) > LONGEST_ID:
        raise Refusal("link", f"It is longer than the limit of {LONGEST_ID:,} characters.", 414)
    unpacker = zlib.decompressobj()
    try:
        text = unpacker.decompress(
            base64.urlsafe_b64decode(run_id.removeprefix(PREFIX) + "=="), MOST_UNPACKED_BYTES + 1
        )
    except (ValueError, zlib.error):
        text = b""
    if len(text) > MOST_UNPACKED_BYTES:
        raise Refusal("link", f"Unpacked, it is larger than the limit of {MOST_UNPACKED_BYTES // 1024} KB.", 413)
    if not unpacker.eof:
        raise Refusal("link", "This link is damaged. Its end may have been cut off when it was copied or sent.")
    return read_run(text, _SECONDS_TO_OPEN, _MOST_BYTES_TRIED * 2)
