"""Each layer's gradient size through a run. Like the past steps, it is found again by replay rather than stored."""

from threading import Lock
from time import monotonic
from typing import NamedTuple

from cachetools import LRUCache

from app.runs.layer_states import gradient_sizes
from app.runs.parts import PROGRESS
from app.runs.run import Run
from app.runs.timeline import Mark
from app.training.loop import Goal

_MOST_SAMPLES = 32


class Sample(NamedTuple):
    epoch: float
    sizes: list[float]  # One for each layer, the output's last.


# By the last edit before an epoch, and that epoch, which together decide the weights.
_known: LRUCache[tuple[tuple[str, ...], int], Sample | None] = LRUCache(20_000)
_lock = Lock()


def gradient_history(run: Run, seconds: float) -> list[Sample]:
    """In order, ending at the present. Where there is no time to replay, the checkpoint before stands in."""
    now, probe, deadline = run.timeline.now, run.fork(), monotonic() + seconds
    # A power of two, so that a longer run uses the same epochs again.
    stride = 1 << (now.epoch // _MOST_SAMPLES).bit_length()
    samples = [_sample_at(probe, epoch, deadline) for epoch in range(0, now.epoch + 1, stride)]
    by_epoch = {sample.epoch: sample for sample in [*samples, _measure(run, now)] if sample}
    return sorted(by_epoch.values())


def _sample_at(probe: Run, epoch: int, deadline: float) -> Sample | None:
    goal = Goal("epoch", epoch)
    checkpoint = probe.timeline.nearest_before(goal)
    edit = max(mark for mark in probe.timeline.marks if mark.is_edit and mark.step <= checkpoint.step)
    with _lock:
        if (edit.parts, epoch) in _known:
            return _known[edit.parts, epoch]
    if monotonic() < deadline:
        probe.travel(goal, deadline)
        if probe.arrived:
            sample = _measure(probe, probe.timeline.now)
            # An edit made at that very epoch's end belongs to this run alone.
            if probe.timeline.last_edit == edit:
                with _lock:
                    _known[edit.parts, epoch] = sample
            return sample
    return _measure(probe, checkpoint)


def _measure(run: Run, mark: Mark) -> Sample | None:
    task, progress = run.parts.plan(mark.settings, mark.dataset).task, run.parts.get(PROGRESS, mark.progress)
    if not (rows := task.examples.training_count):
        return None
    return Sample(mark.epoch + min(progress.cursor / rows, 0.999), gradient_sizes(task, progress.params))
