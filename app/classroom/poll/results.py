"""What a revealed poll shows: the same bars, bins or plane for each of its rounds."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from app.classroom.poll import boundaries
from app.classroom.poll.histogram import Bin, bins_for, in_full
from app.classroom.poll.rounds import Answer, Round, Tally
from app.lessons.measures import typed_number
from app.lessons.stage import Stage
from app.plots.plane import Plane
from app.plots.scatter import Scatter

_MOST_LISTED = 3


class Bar(NamedTuple):
    answers: int
    share: float  # Of its round's answers.
    right_share: float  # The part of that which is right. It is 0 until the answer is shown.


def bar_of(tally: Tally, holds: Callable[[Answer], bool], marks: bool) -> Bar:
    held, total = Counter({one: count for one, count in tally.items() if holds(one)}), max(tally.total(), 1)
    right = sum(count for one, count in held.items() if one.is_right and marks)
    return Bar(held.total(), held.total() / total, right / total)


def counts_of(asked: Round, tally: Tally) -> list[int]:
    """For each choice; for each different number, in order; or for those who solved the task and those who did not."""
    if asked.kind == "task":
        return [sum(count for one, count in tally.items() if one.is_right == is_right) for is_right in (True, False)]
    by_value: Counter[float | None] = Counter()
    for one, count in tally.items():
        by_value[one.value] += count
    return [by_value[value] for value in (range(asked.choices) if asked.kind == "choice" else numbers_in(tally))]


def numbers_in(tally: Tally) -> list[float]:
    return sorted({one.value for one in tally if one.value is not None})


@dataclass(frozen=True)
class Results:
    stage: Stage
    rounds: Sequence[Round]  # Those that have been revealed.

    @property
    def marks(self) -> bool:
        """Whether what is right may be shown."""
        return self.rounds[-1].phase == "answered"

    @cached_property
    def tallies(self) -> list[Tally]:
        return [one.tally or Counter() for one in self.rounds]

    def choice_bars(self, choice: int) -> list[Bar]:
        return [bar_of(tally, lambda one: one.value == choice, self.marks) for tally in self.tallies]

    def task_bars(self, is_right: bool) -> list[Bar]:
        return [bar_of(tally, lambda one: one.is_right == is_right, self.marks) for tally in self.tallies]

    def right_in(self, tally: Tally) -> int:
        return bar_of(tally, lambda one: one.is_right, self.marks).answers

    @property
    def has_right_answers(self) -> bool:
        return any(map(self.right_in, self.tallies))

    @cached_property
    def bins(self) -> list[Bin]:
        return bins_for(self.tallies)

    def _bar_in(self, its_bin: Bin, tally: Tally) -> Bar:
        return bar_of(tally, lambda one: its_bin.holds(one.value or 0.0), self.marks)

    @cached_property
    def histograms(self) -> list[list[Bar]]:
        return [[self._bar_in(one, tally) for one in self.bins] for tally in self.tallies]

    @property
    def tallest(self) -> float:
        return max((bar.share for bars in self.histograms for bar in bars), default=0) or 1

    def commonest(self, tally: Tally) -> list[tuple[str, int]]:
        """Bins hide the numbers that many gave, which are the ones to discuss."""
        if all(one.low == one.high for one in self.bins):
            return []
        return [(in_full(one.value or 0), count) for one, count in tally.most_common(_MOST_LISTED) if count > 1]

    @property
    def right_number(self) -> float | None:
        return typed_number(self.stage.solved.head.view.answer)

    @cached_property
    def plane(self) -> Plane | None:
        return boundaries.shared_plane(self.stage)

    @cached_property
    def points(self) -> Scatter | None:
        return boundaries.points_of(self.plane) if self.plane else None

    def strokes(self, tally: Tally) -> list[boundaries.Stroke]:
        """Right ones go on top, but only once that gives nothing away."""
        marked = (one._replace(is_right=one.is_right and self.marks) for one in boundaries.strokes_of(tally))
        return sorted(marked, key=lambda one: one.is_right)

    def out_of_view(self, tally: Tally) -> int:
        return bar_of(tally, lambda one: not one.boundary, self.marks).answers
