"""Homework and its papers as they were read from the database: what is open, and what it has earned."""

import json
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Literal

from pydantic import TypeAdapter
from sqlalchemy import Row

from app.homework.problems.marking import Marked
from app.homework.problems.problem import Numbers, Outline, Problem

Feedback = Literal["at_once", "after_close"]
Marks = int | float
OUTLINES, NUMBERS, MARKED = TypeAdapter(list[Outline]), TypeAdapter(list[Numbers]), TypeAdapter(list[Marked])


def tidy(marks: float) -> Marks:
    """To two places, and a whole number as one."""
    rounded = round(float(marks), 2)
    return int(rounded) if rounded.is_integer() else rounded


@dataclass(frozen=True, eq=False)
class Homework:
    id: str
    title: str
    seed: int
    feedback: Feedback
    tries: int | None
    outlines: list[Outline]
    chosen_worth: list[float | None]
    due_at: float | None
    closed_at: float | None
    has_class_link: bool
    read_at: float  # All that a request decides about time, it decides at this one moment.
    is_read_by_assistant: bool = False

    @classmethod
    def of(cls, row: Row[Any], read_at: float) -> "Homework":
        outlines = _outlines(row.outlines)
        worth = json.loads(row.worth) if row.worth else [None] * len(outlines)
        about = row.id, row.title, row.seed, row.feedback, row.tries
        return cls(*about, outlines, worth, row.due_at, row.closed_at, row.has_class_link, read_at)

    def has_come(self, moment: float | None) -> bool:
        return moment is not None and moment <= self.read_at

    @property
    def is_closed(self) -> bool:
        """For all who have no due time of their own."""
        return self.closed_at is not None or self.has_come(self.due_at)

    def is_closed_for(self, own_due_at: float | None) -> bool:
        return self.is_closed if own_due_at is None else self.has_come(own_due_at)

    @cached_property
    def worth(self) -> list[Marks]:
        """Each problem's marks, which its cells share equally."""
        pairs = zip(self.chosen_worth, self.outlines, strict=True)
        return [len(outline.cells) if chosen is None else tidy(chosen) for chosen, outline in pairs]

    @property
    def out_of(self) -> Marks:
        return tidy(sum(self.worth))

    @property
    def cell_count(self) -> int:
        return sum(len(outline.cells) for outline in self.outlines)

    def scores(self, marked: list[Marked]) -> list[Marks]:
        problems = zip(marked, self.worth, self.outlines, strict=True)
        return [tidy(its.score * worth / len(outline.cells)) for its, worth, outline in problems]


@dataclass(frozen=True)
class LateAnswer:
    """It arrived after its paper had closed, and is not counted unless it is accepted."""

    text: str
    arrived_at: float
    sender: str | None = None
    number: int = 1


LATE_ANSWERS = TypeAdapter(dict[str, LateAnswer])


@dataclass(frozen=True, eq=False)
class ClassListEntry:
    """A line of the class list."""

    homework: Homework
    number: int
    token: str
    name: str
    student_id: str | None
    email: str | None
    roster_row: int | None
    has_started: bool
    marked: list[Marked]
    own_due_at: float | None
    key_seen_at: float | None
    adjustment: Marks
    note: str | None
    late: dict[str, LateAnswer]

    @classmethod
    def of(cls, row: Row[Any], homework: Homework) -> "ClassListEntry":
        who = row.number, row.token, row.name, row.student_id, row.email, row.roster_row
        work = row.saved_at is not None, MARKED.validate_json(row.marked), row.own_due_at, row.key_seen_at
        return cls(homework, *who, *work, tidy(row.adjustment), row.note, LATE_ANSWERS.validate_json(row.late))

    @property
    def score(self) -> Marks:
        """With the adjustment."""
        return self.score_for(self.marked)

    def score_for(self, marked: list[Marked]) -> Marks:
        return tidy(sum(self.homework.scores(marked)) + self.adjustment)

    @property
    def filled(self) -> int:
        return sum(len(problem.marks) for problem in self.marked)

    @property
    def due_at(self) -> float | None:
        return self.homework.due_at if self.own_due_at is None else self.own_due_at

    @property
    def is_closed(self) -> bool:
        return self.homework.is_closed_for(self.own_due_at)

    @property
    def shows_key(self) -> bool:
        """Some problems are the same for everybody, so a paper that closes early waits for the class."""
        return self.is_closed and self.homework.is_closed

    @property
    def shows_marks(self) -> bool:
        """All of them, as they stand. With `tries`, an open paper shows only what has been checked."""
        return self.shows_key or (self.homework.feedback == "at_once" and self.homework.tries is None)


@dataclass(frozen=True, eq=False)
class Paper:
    row: Row[Any]
    read_at: float

    @cached_property
    def homework(self) -> Homework:
        return Homework.of(self.row, self.read_at)

    @cached_property
    def entry(self) -> ClassListEntry:
        return ClassListEntry.of(self.row, self.homework)

    @cached_property
    def answers(self) -> dict[str, str]:
        return dict(json.loads(self.row.answers))

    @cached_property
    def problems(self) -> list[Problem]:
        return _problems(self.row.outlines, self.row.numbers)


@lru_cache(maxsize=32)
def _outlines(stored: str) -> list[Outline]:
    return OUTLINES.validate_json(stored)


@lru_cache(maxsize=400)
def _problems(outlines: str, numbers: str) -> list[Problem]:
    return [Problem(*pair) for pair in zip(_outlines(outlines), NUMBERS.validate_json(numbers), strict=True)]
