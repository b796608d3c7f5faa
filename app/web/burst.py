"""Several frames of Play in one reply.

In a crowd, most of a frame's cost is the request, and loading and saving the run. A burst pays that once, and the page
shows its frames one after another while the next burst is on its way.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from time import thread_time

from app.runs.commands import Step
from app.runs.run import Run
from app.runs.time_budget import hindrance
from app.web.rendering import frame
from app.web.scene import Scene

LONGEST = 6
# Users' text is escaped, so it cannot hold this.
BETWEEN_FRAMES = "<!--next frame-->"
_SECONDS = 0.04  # Of processor time, so that a large network does not hold up everyone else.


@dataclass
class Burst:
    """Takes a step up to `length` times, and draws every result but the last, which the reply draws anyway."""

    command: Step
    length: int
    held: Mapping[str, str]
    root: str
    frames: list[str] = field(default_factory=list)
    keys: dict[str, str] = field(default_factory=dict)  # Of the panels in those frames, as the last leaves them.

    def apply(self, run: Run) -> None:
        self.frames, self.keys = [], {}
        held = {name: self.held[name] for name in _moving_panels(run) if name in self.held}
        stop = thread_time() + _SECONDS
        self.command.apply(run)
        while len(self.frames) + 1 < self.length and thread_time() < stop and _can_go_on(run):
            run.head.view = run.head.view.fitted(run.plan)
            html, keys = frame(Scene(run, rough=True), held | self.keys, self.root)
            self.frames.append(html)
            self.keys |= keys
            self.command.apply(run)


def _moving_panels(run: Run) -> list[str]:
    has_arrows = not run.plan.network.hidden or run.head.view.lines
    return ["counters", "plane-field", "plane-points", "plane-newest", *["plane-marks"] * has_arrows]


def _can_go_on(run: Run) -> bool:
    return run.progress.status == "running" and not hindrance(run.plan)
