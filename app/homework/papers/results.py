"""What a student may be told about their paper now: every mark, those that they have checked, or none."""

from collections.abc import Collection, Mapping
from typing import TypeVar

from pydantic import Field

from app.homework.papers.answers import Answered, Check
from app.homework.problems.feedback import Result, result_of
from app.homework.problems.marking import Marked
from app.homework.records import Marks

Value = TypeVar("Value")


class PaperResult(Result):
    """With `tries`, an open paper's `marks` and `score` leave out each cell that has changed since its check."""

    scores: list[Marks] | None = Field(None, description="Each problem's part of the score.")
    adjustment: Marks | None = Field(None, description="The marks that were added or taken away. `score` has them.")
    note: str | None = Field(None, description="From whoever marked the paper.")
    checks_left: list[int] | None = Field(None, description="For each problem, while there are `tries`.")


def students_result(now: Answered) -> PaperResult:
    paper = now.paper
    if paper.entry.shows_marks:
        return whole_result(now)
    unmarked = result_of(paper.problems, now.answers, now.marked, shows_marks=False)
    return _as_checked(now, unmarked.notes) if paper.homework.tries else PaperResult(**dict(unmarked))


def whole_result(now: Answered) -> PaperResult:
    return _scored(now, result_of(now.paper.problems, now.answers, now.marked, shows_marks=True), now.marked)


def _as_checked(now: Answered, unreadable: dict[str, str]) -> PaperResult:
    """It is made from the stored checks, and from no mark of any later answer."""
    numbers = range(1, len(now.marked) + 1)
    checks = [now.checks.get(number) or Check(0, {}, Marked()) for number in numbers]
    answers = {cell: text for check in checks for cell, text in check.answers.items()}
    changed = {cell for cell in (*answers, *now.answers) if answers.get(cell) != now.answers.get(cell, "").strip()}
    result = result_of(now.paper.problems, answers, [check.marked for check in checks], shows_marks=True)
    result.marks, result.slips = _without(result.marks, changed), _without(result.slips, changed)
    result.notes = _without(result.notes, changed) | unreadable
    scored = _scored(now, result, [Marked(_without(check.marked.marks, changed)) for check in checks])
    scored.checks_left = [now.checks_left(number) for number in numbers]
    return scored


def _without(by_cell: Mapping[str, Value] | None, cells: Collection[str]) -> dict[str, Value]:
    return {cell: value for cell, value in (by_cell or {}).items() if cell not in cells}


def _scored(now: Answered, result: Result, marked: list[Marked]) -> PaperResult:
    homework, entry = now.paper.homework, now.paper.entry
    totals = {"score": entry.score_for(marked), "out_of": homework.out_of, "scores": homework.scores(marked)}
    return PaperResult(**dict(result) | totals, adjustment=entry.adjustment or None, note=entry.note)
