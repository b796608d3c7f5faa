"""A paper's answers, and all that changes them: typing, checking, and answers that arrive late."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from app.base.errors import Refusal
from app.homework.papers.cell_history import CellHistory, Origin
from app.homework.problems.marking import Marked, mark
from app.homework.records import LATE_ANSWERS, MARKED, LateAnswer, Paper


@dataclass(frozen=True)
class Check:
    """A problem as it was at its latest check, which is all that its student is told about."""

    count: int
    answers: dict[str, str]
    marked: Marked


_HISTORIES, _CHECKS = TypeAdapter(dict[str, CellHistory]), TypeAdapter(dict[int, Check])


class Answered(NamedTuple):
    """A paper's answers at one revision."""

    paper: Paper
    revision: int
    answers: dict[str, str]
    marked: list[Marked]
    histories: dict[str, CellHistory]
    checks: dict[int, Check]  # By a problem's number, from 1.
    late: dict[str, LateAnswer]

    @classmethod
    def of(cls, paper: Paper) -> "Answered":
        row, entry = paper.row, paper.entry
        histories, checks = _HISTORIES.validate_json(row.cell_histories), _CHECKS.validate_json(row.checks)
        return cls(paper, row.revision, paper.answers, entry.marked, histories, checks, entry.late)

    def columns(self) -> dict[str, Any]:
        row = self.paper.row
        return {
            "revision": self.revision,
            "saved_at": row.saved_at if self.answers is self.paper.answers else self.paper.read_at,
            "answers": json.dumps(self.answers),
            "marked": MARKED.dump_json(self.marked).decode(),
            "cell_histories": _HISTORIES.dump_json(self.histories).decode(),
            "checks": _CHECKS.dump_json(self.checks).decode(),
            "late": LATE_ANSWERS.dump_json(self.late).decode(),
        }

    @property
    def set_aside(self) -> dict[str, list[str]]:
        return {cell: [one.text for one in its.set_aside] for cell, its in self.histories.items() if its.set_aside}

    def _revised(self, **fields: Any) -> "Answered":
        """However many steps a request takes, it makes one new revision."""
        return self._replace(revision=self.paper.row.revision + 1, **fields)

    def problems_of(self, cells: Collection[str]) -> set[int]:
        """Their numbers."""
        outlines = enumerate(self.paper.homework.outlines, 1)
        places = {cell.id: number for number, outline in outlines for cell in outline.cells}
        if unknown := set(cells) - places.keys():
            raise Refusal("answers", f"This paper has no cell “{min(unknown)}”.")
        return {places[cell] for cell in cells}

    def _changed_histories(self, changes: Mapping[str, str], origin: Origin | None) -> dict[str, CellHistory]:
        self.problems_of(changes)
        if origin and origin.revision > self.revision:
            origin = origin._replace(revision=0)  # The database is from a backup, so what the author saw is gone.
        changed = {}
        for cell, text in changes.items():
            before = self.histories.get(cell) or CellHistory.starting_from(self.answers.get(cell, ""))
            if (history := before.after(text if text.strip() else "", origin, self.revision + 1)) != before:
                changed[cell] = history
        return changed

    def after(self, changes: Mapping[str, str], origin: Origin | None) -> "Answered":
        """Cells that are not named stay as they are, and only the problems whose answers differ are marked again."""
        if not (changed := self._changed_histories(changes, origin)):
            return self
        texts = self.answers | {cell: history.standing.text for cell, history in changed.items()}
        answers, marked = {cell: text for cell, text in texts.items() if text}, list(self.marked)
        differing = [cell for cell in changed if answers.get(cell) != self.answers.get(cell)]
        for number in self.problems_of(differing):
            marked[number - 1] = mark(self.paper.problems[number - 1], answers)
        late = {cell: one for cell, one in self.late.items() if cell not in differing}
        return self._revised(answers=answers, marked=marked, histories=self.histories | changed, late=late)

    def checks_left(self, number: int) -> int:
        allowed = self.paper.homework.outlines[number - 1].checks_allowed(self.paper.homework.tries or 0)
        return allowed - (self.checks[number].count if number in self.checks else 0)

    def is_unchecked(self, number: int) -> bool:
        """Whether a check would tell its student anything new."""
        is_new = number not in self.checks or self._answers_to(number) != self.checks[number].answers
        return is_new and bool(self.marked[number - 1].marks)

    def checked(self, number: int) -> "Answered":
        """A check with nothing new to say costs nothing, so it is safe to ask twice."""
        if not self.is_unchecked(number) or not self.checks_left(number):
            return self
        count = self.checks[number].count + 1 if number in self.checks else 1
        check = Check(count, self._answers_to(number), self.marked[number - 1])
        return self._revised(checks=self.checks | {number: check})

    def _answers_to(self, number: int) -> dict[str, str]:
        cells = self.paper.homework.outlines[number - 1].cells
        return {cell.id: self.answers[cell.id].strip() for cell in cells if cell.id in self.answers}

    def has_had(self, changes: Mapping[str, str], origin: Origin | None) -> bool:
        """Whether this repeats a change that was saved in time, and whose reply was lost."""
        return bool(origin and origin.sender) and not self._changed_histories(changes, origin)

    def with_late(self, changes: Mapping[str, str], origin: Origin | None) -> "Answered":
        """Each cell keeps its latest answer, if that differs from the one that counts."""
        self.problems_of(changes)
        sender, number = (origin.sender, origin.number) if origin else (None, 1)
        late = dict(self.late)
        for cell, text in changes.items():
            kept = late.get(cell)
            if kept and (kept.text == text.strip() or (sender and sender == kept.sender and number <= kept.number)):
                continue
            late[cell] = LateAnswer(text.strip(), self.paper.read_at, sender, number)
            if text.strip() == self.answers.get(cell, "").strip():
                del late[cell]
        return self if late == self.late else self._revised(late=late)

    def with_late_accepted(self) -> "Answered":
        return self.after({cell: one.text for cell, one in self.late.items()}, None).without_late()

    def without_late(self) -> "Answered":
        return self._revised(late={})
