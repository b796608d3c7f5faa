"""What a student changes on their paper: its answers, and whether it is listed under My work."""

import json
import time
from collections.abc import Mapping
from typing import NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import Engine, bindparam, exists, select, update

from app.base.errors import Refusal
from app.homework.cell_history import CellHistory, Origin
from app.homework.marking import Marked, mark
from app.homework.records import Paper
from app.homework.store import HomeworkStore
from app.homework.tables import homework, papers
from app.storage.access import hash_key

_HISTORIES, _MARKED = TypeAdapter(dict[str, CellHistory]), TypeAdapter(list[Marked])
_MOST_ATTEMPTS = 20

# Built once, because every pause in a student's typing runs it.
_SAVE = update(papers).where(
    papers.c.token == bindparam("paper"),
    papers.c.revision == bindparam("loaded"),
    exists().where(homework.c.id == papers.c.homework, homework.c.closed_at.is_(None)),
)


class Answered(NamedTuple):
    """A paper's answers at one revision."""

    paper: Paper
    revision: int
    answers: dict[str, str]
    marked: list[Marked]
    histories: dict[str, CellHistory]

    @classmethod
    def of(cls, paper: Paper) -> "Answered":
        histories = _HISTORIES.validate_json(paper.row.cell_histories)
        return cls(paper, paper.row.revision, paper.answers, paper.entry.marked, histories)

    @property
    def set_aside(self) -> dict[str, list[str]]:
        return {cell: [one.text for one in its.set_aside] for cell, its in self.histories.items() if its.set_aside}

    def after(self, changes: Mapping[str, str], origin: Origin | None) -> "Answered":
        """Cells that are not named stay as they are, and only the problems whose answers differ are marked again."""
        outlines = self.paper.homework.outlines
        places = {cell.id: index for index, outline in enumerate(outlines) for cell in outline.cells}
        if unknown := changes.keys() - places:
            raise Refusal("answers", f"This paper has no cell “{min(unknown)}”.")
        if origin and origin.revision > self.revision:
            origin = origin._replace(revision=0)  # The database is from a backup, so what the author saw is gone.
        changed = {}
        for cell, text in changes.items():
            before = self.histories.get(cell) or CellHistory.starting_from(self.answers.get(cell, ""))
            if (history := before.after(text if text.strip() else "", origin, self.revision + 1)) != before:
                changed[cell] = history
        if not changed:
            return self
        texts = self.answers | {cell: history.standing.text for cell, history in changed.items()}
        answers, marked = {cell: text for cell, text in texts.items() if text}, list(self.marked)
        for index in {places[cell] for cell in changed if answers.get(cell) != self.answers.get(cell)}:
            marked[index] = mark(self.paper.problems[index], answers)
        return Answered(self.paper, self.revision + 1, answers, marked, self.histories | changed)


class AnswerStore:
    def __init__(self, homework_store: HomeworkStore, engine: Engine) -> None:
        self._homework, self._engine = homework_store, engine

    def save(self, homework_id: str, token: str, changes: Mapping[str, str], origin: Origin | None) -> Answered:
        for _ in range(_MOST_ATTEMPTS):
            before = Answered.of(self._homework.paper(homework_id, token))
            if before.paper.homework.is_closed:
                raise Refusal("answers", "This homework is closed, so nothing can be changed.", 409)
            after = before.after(changes, origin)
            if after is before:
                return after
            row = {
                "paper": token,
                "loaded": before.revision,
                "revision": after.revision,
                "saved_at": time.time(),
                "answers": json.dumps(after.answers),
                "marked": _MARKED.dump_json(after.marked).decode(),
                "cell_histories": _HISTORIES.dump_json(after.histories).decode(),
            }
            with self._engine.begin() as connection:
                if connection.execute(_SAVE, row).rowcount:
                    return after
        raise Refusal("answers", "This paper is being changed from somewhere else. Try again.", 503)

    def remember(self, paper: Paper, key: str) -> None:
        """Under this key's My work, and no other's."""
        its_row = update(papers).filter_by(token=paper.entry.token)
        with self._engine.begin() as connection:
            connection.execute(its_row.values(key_hash=hash_key(key), is_remembered=True))

    def forget(self, paper: Paper, key: str) -> None:
        its_own = update(papers).filter_by(token=paper.entry.token, key_hash=hash_key(key))
        with self._engine.begin() as connection:
            connection.execute(its_own.values(key_hash=None, is_remembered=False))

    def is_remembered(self, paper: Paper, key: str) -> bool:
        its_own = select(papers.c.is_remembered).filter_by(token=paper.entry.token, key_hash=hash_key(key))
        with self._engine.connect() as connection:
            return bool(connection.scalar(its_own))
