"""Storing what a student changes on their paper: its answers, and whether it is listed under My work."""

from collections.abc import Callable, Mapping

from sqlalchemy import Connection, bindparam, select, update

from app.base.errors import Refusal
from app.homework.papers.answers import Answered
from app.homework.papers.cell_history import Origin
from app.homework.records import Paper
from app.homework.store import HomeworkStore
from app.homework.tables import papers
from app.storage.access import hash_key

MOST_ATTEMPTS = 20
_CLOSED = "This homework is closed, so nothing can be changed."
KEPT = "This homework is closed. Your answer is kept for your lecturer, and counts only if they accept it."

# Built once, because every pause in a student's typing runs it. Closing gives every paper a new revision, so a save
# that began before it begins again.
_SAVE = update(papers).where(papers.c.token == bindparam("paper"), papers.c.revision == bindparam("loaded"))


def contested() -> Refusal:
    return Refusal("answers", "This paper is being changed from somewhere else. Try again.", 503)


def save_answers(connection: Connection, before: Answered, after: Answered) -> bool:
    """False if the paper has changed meanwhile."""
    row = {"paper": before.paper.entry.token, "loaded": before.revision, **after.columns()}
    return bool(connection.execute(_SAVE, row).rowcount)


def _require_typed(paper: Paper, changes: Mapping[str, str]) -> None:
    for outline in paper.homework.outlines:
        if outline.cells[0].quantity == "figure" and outline.cells[0].id in changes:
            raise Refusal("answers", f"“{outline.cells[0].id}” is not typed. Its answer is the problem's figure.")


class AnswerStore:
    def __init__(self, store: HomeworkStore) -> None:
        self._homework, self._engine = store, store.engine

    def save(
        self, homework_id: str, token: str, changes: Mapping[str, str], origin: Origin | None, checks: bool
    ) -> Answered:
        """With `checks`, each problem that the changes name is checked too, if it has a check left."""

        def answer(before: Answered) -> Answered:
            _require_typed(before.paper, changes)
            if before.paper.entry.is_closed:
                return before if before.has_had(changes, origin) else before.with_late(changes, origin)
            after = before.after(changes, origin)
            for number in before.problems_of(changes) if checks and before.paper.homework.tries else ():
                after = after.checked(number)
            return after

        saved = self._revise(homework_id, token, answer)
        if saved.paper.entry.is_closed and not saved.has_had(changes, origin):
            raise Refusal("answers", KEPT if saved.late.keys() & changes else _CLOSED, 409)
        return saved

    def check(self, homework_id: str, token: str, number: int) -> Answered:
        def check(before: Answered) -> Answered:
            if before.paper.homework.tries is None:
                raise Refusal("problem", "This homework has no checks.", 409)
            if number > len(before.marked):
                raise Refusal("problem", "This paper has no such problem.")
            if before.paper.entry.is_closed:
                raise Refusal("answers", _CLOSED, 409)
            if before.is_unchecked(number) and not before.checks_left(number):
                raise Refusal("problem", "You have used all your checks of this problem. Your answers are saved.", 409)
            return before.checked(number)

        return self._revise(homework_id, token, check)

    def _revise(self, homework_id: str, token: str, change: Callable[[Answered], Answered]) -> Answered:
        for _ in range(MOST_ATTEMPTS):
            before = Answered.of(self._homework.paper(homework_id, token))
            if (after := change(before)) is before:
                return after
            with self._engine.begin() as connection:
                if save_answers(connection, before, after):
                    return after
        raise contested()

    def note_key_seen(self, paper: Paper) -> None:
        """Whoever gives this student more time, or accepts their late answers, should know."""
        if paper.entry.key_seen_at is None:
            first = update(papers).filter_by(token=paper.entry.token, key_seen_at=None)
            with self._engine.begin() as connection:
                connection.execute(first.values(key_seen_at=paper.read_at))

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
