"""Several frames of Play in one reply.

Most of a lone frame's cost is the request, and loading and saving the run. A burst pays that once, and the page shows
its frames one after another while the next burst is on its way. So the run is a little ahead of the picture, and Pause
rewinds it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from app.base import offload
from app.base.deadlines import processor_seconds
from app.playground.frames import frame
from app.playground.scene import Scene
from app.playground.stretches import take_a_stretch
from app.runs.commands import Step
from app.runs.run import SECONDS_BETWEEN_CHECKPOINTS, Run
from app.runs.time_budget import hindrance

LONGEST = 6
# Users' text is escaped, so it cannot hold this.
BETWEEN_FRAMES = "<!--next frame-->"
# Of processor time, so that a large network holds up neither a click nor anyone else.
_SECONDS, _SECONDS_IN_A_CROWD = 0.115, 0.05


@dataclass
class Burst:
    """Takes a step up to `length` times, and draws every result but the last, which the reply draws anyway."""

    command: Step
    length: int
    held: Mapping[str, str]
    root: str
    rough: bool = False
    frames: list[str] = field(default_factory=list)
    keys: dict[str, str] = field(default_factory=dict)  # Of the panels in those frames, as the last leaves them.
    starts: list[int] = field(default_factory=list)  # The step from which each frame set out, the last included.

    def apply(self, run: Run) -> None:
        self.frames, self.keys, self.starts = [], {}, []
        held = {name: self.held[name] for name in _moving_panels(run) if name in self.held}
        began, seconds = processor_seconds(), _SECONDS_IN_A_CROWD if self.rough else _SECONDS
        with run.training_on():
            for _ in self._steps(run):
                taken = len(self.starts)
                with_another = (processor_seconds() - began) * (taken + 1) / taken
                if taken == self.length or with_another > seconds or not can_go_on(run):
                    return
                run.head.view = run.head.view.fitted(run.plan)
                html, keys = frame(Scene(run, rough=self.rough), held | self.keys, self.root)
                self.frames.append(html)
                self.keys |= keys

    def _steps(self, run: Run) -> Iterator[None]:
        """A frame is worth a stored checkpoint only if going back past it would take long."""
        old_marks, replay_seconds = run.timeline.marks, 0.0
        while True:
            start = run.timeline.now
            self.starts.append(start.step)
            seconds = take_a_stretch(run, self.command, self.rough)
            offload.count_afresh()
            replay_seconds += seconds
            if start in old_marks or start == run.timeline.now or replay_seconds > SECONDS_BETWEEN_CHECKPOINTS:
                replay_seconds = seconds
            else:
                run.drop_checkpoint(start)
            yield


def _moving_panels(run: Run) -> list[str]:
    has_arrows = not run.plan.network.hidden or run.head.view.lines
    plane = ["plane-field", "plane-points", "plane-newest", *["plane-marks"] * has_arrows]
    # For pictures, the weights are what there is to watch.
    return ["counters", *(["diagram-live", "plain-diagram-live"] if run.plan.has_weight_pictures else plane)]


def can_go_on(run: Run) -> bool:
    return run.progress.status == "running" and not hindrance(run.plan)
