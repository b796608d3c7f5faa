"""Visiting many positions of a run, without moving the run itself."""

from dataclasses import replace

from app.runs.run import Run
from app.runs.timeline import Mark, Timeline
from app.training.loop import Goal


class Tour:
    """Goals are quickest in order, because each then trains on from the one before."""

    def __init__(self, run: Run) -> None:
        self._whole, self._probe = run.timeline.as_recorded, run.fork()
        self._latest = self._whole.marks[0]

    @property
    def first(self) -> Mark:
        return self._whole.marks[0]

    @property
    def last(self) -> Mark:
        return self._whole.marks[-1]

    @property
    def arrived(self) -> bool:
        """Whether the last goal was reached in its time."""
        return self._probe.arrived

    def reach(self, goal: Goal, deadline: float) -> Mark:
        """The goal's position, or one on the way if time runs out. A goal beyond the run gives its end."""
        if goal.value > self.last.at(goal.counter):
            self._probe.arrived = True
            return self.last
        self._probe.head.timeline = replace(self._with(self._latest), now=self.first)
        self._probe.travel(goal, deadline)
        self._latest = self._probe.timeline.now
        return self._latest

    def run_at(self, mark: Mark) -> Run:
        """The run as it would be after going to a position that was reached."""
        run = self._probe.fork()
        run.head.timeline, run.head.ghost = self._with(mark), None
        return run

    def _with(self, mark: Mark) -> Timeline:
        """Always from the run's own checkpoints, since travelling thins out those far ahead."""
        others = (other for other in self._whole.marks if other.step != mark.step)
        return Timeline(mark, tuple(sorted([mark, *others])), self._whole.history)
