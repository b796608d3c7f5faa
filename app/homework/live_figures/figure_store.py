"""A student's figure on a paper. It is a run, but it is stored with its homework and not among the runs.

So the paper's link opens it on any device, no key owns it, and pruning runs does not touch it. Each has two slots: the
one that the paper's answer names, and another for changes that arrive after the paper has closed.
"""

import zlib
from collections.abc import Callable, Collection
from functools import partial
from typing import Any, TypeVar

from pydantic import TypeAdapter
from sqlalchemy import Connection, Engine, delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from app.base.errors import Refusal
from app.homework.papers.answer_store import KEPT, save_answers
from app.homework.papers.answers import Answered
from app.homework.problems.questions import SetStep
from app.homework.problems.set_steps import blind_stage_of, receipt_for, slot_in, state_of
from app.homework.records import Paper
from app.homework.store import HomeworkStore
from app.homework.tables import figure_parts, figures
from app.runs.parts import Parts, size_of
from app.runs.run import Head, Run
from app.storage.access import Runs, Submission, hash_key
from app.storage.store import Conflict

T = TypeVar("T")
_HEAD = TypeAdapter(Head)
_MOST_UNDOS = 3
_MOST_BYTES = 16 * 1024 * 1024
_OVERTAKEN = "This figure has been changed on another device or tab, so this change was not made."


def step_at(paper: Paper, number: int) -> SetStep:
    outlines = paper.homework.outlines
    question = outlines[number - 1].question if 1 <= number <= len(outlines) else None
    if not (question and question.step and question.has_figure):
        raise Refusal("number", "This paper has no such figure.", 404)
    return question.step


def figure_id(paper: Paper, number: int) -> str:
    return f"paper/{paper.homework.id}/{paper.entry.token}/{number}"


def standing_figure(engine: Engine, paper: Paper, number: int) -> Run:
    """The one that is marked."""
    run = _stored(engine, _place(paper, number, _standing_slot(paper, number)))
    return run or blind_stage_of(step_at(paper, number)).start.fork()


def _cell(paper: Paper, number: int) -> str:
    return paper.homework.outlines[number - 1].cells[0].id


def _standing_slot(paper: Paper, number: int) -> int:
    return slot_in(paper.answers.get(_cell(paper, number), "")) if _is_marked(paper, number) else 0


def _is_marked(paper: Paper, number: int) -> bool:
    """Or else it is only there to help with a question."""
    return paper.homework.outlines[number - 1].cells[0].quantity == "figure"


def _place(paper: Paper, number: int, slot: int) -> dict[str, Any]:
    return {"homework": paper.homework.id, "paper": paper.entry.number, "problem": number, "slot": slot}


def _stored(engine: Engine, place: dict[str, Any]) -> Run | None:
    with engine.connect() as connection:
        row = connection.execute(select(figures.c.head, figures.c.revision).filter_by(**place)).first()
    if row is None:
        return None
    return Run(_HEAD.validate_json(row.head), Parts(partial(_contents, engine, place)), revision=row.revision)


def _contents(engine: Engine, place: dict[str, Any], names: Collection[str]) -> dict[str, bytes]:
    query = select(figure_parts.c.name, figure_parts.c.content).filter_by(**place)
    with engine.connect() as connection:
        rows = connection.execute(query.where(figure_parts.c.name.in_(names)))
        return {name: zlib.decompress(content) for name, content in rows}


class FigureRuns(Runs):
    """For one request about one figure. To the playground's routes, the paper's token is the run's key."""

    def __init__(self, runs: Runs, homework_id: str, token: str, number: int) -> None:
        super().__init__(runs.store)
        self._papers, self._engine = HomeworkStore(runs), runs.store.engine
        self._address, self._number, self._is_changing = (homework_id, token), number, False
        self.paper = self._papers.paper(homework_id, token)
        self.step, self.key = step_at(self.paper, number), token
        self.run_id = figure_id(self.paper, number)

    def load(self, run_id: str) -> Run:
        paper = self.paper = self._papers.paper(*self._address)
        is_late = self._is_changing and paper.entry.is_closed and _cell(paper, self._number) in paper.entry.late
        late = _stored(self._engine, self._place_to_save()) if is_late else None
        run = late or standing_figure(self._engine, paper, self._number)
        run.id, run.key_hash = run_id, hash_key(self.key)
        return run

    def change_or_copy(
        self,
        run_id: str,
        key: str,
        visit: str,
        submission: Submission,
        present: Callable[[Run], T],
        needs_a_copy: Callable[[Run], bool] = lambda run: False,
    ) -> T:
        """A paper has one figure, so a change that would overwrite another device's is refused and not copied."""
        self._is_changing = True
        run = self.load(run_id)
        if self.paper.entry.is_closed and not _is_marked(self.paper, self._number):
            raise Refusal("answers", "This homework is closed, so nothing can be changed.", 409)
        if not submission.is_a_repeat_in(run) and submission.is_overtaken_in(run):
            raise Refusal("figure", _OVERTAKEN, 409)
        reply = self.change(run_id, key, submission, present)
        if self.paper.entry.is_closed and not submission.is_a_repeat_in(run):
            raise Refusal("answers", KEPT, 409)
        return reply

    def _place_to_save(self) -> dict[str, Any]:
        slot = _standing_slot(self.paper, self._number)
        return _place(self.paper, self._number, 1 - slot if self.paper.entry.is_closed else slot)

    def save(self, run: Run, stored: set[str]) -> None:
        """The figure and its mark are saved together, or not at all."""
        run.head.undo, place = run.head.undo[-_MOST_UNDOS:], self._place_to_save()
        names = run.part_names()
        if sum(map(size_of, names)) > _MOST_BYTES:
            raise Refusal("figure", "That would make this figure too large to keep. Choose a smaller network.", 413)
        with self._engine.connect() as connection:
            present = set(connection.scalars(select(figure_parts.c.name).filter_by(**place)))
        packed = {name: zlib.compress(content, 1) for name, content in run.parts.contents(names - present).items()}
        before = Answered.of(self.paper)
        after = self._answered(before, run, place["slot"])
        try:
            with self._engine.begin() as connection:
                if after is not before and not save_answers(connection, before, after):
                    raise Conflict
                self._write_head(connection, place, run, is_new=not present, replaces_any=self._is_first_late(before))
                if gone := present - names:
                    connection.execute(delete(figure_parts).filter_by(**place).where(figure_parts.c.name.in_(gone)))
                if packed:
                    rows = [place | {"name": name, "content": its, "size": len(its)} for name, its in packed.items()]
                    connection.execute(insert(figure_parts), rows)
        except IntegrityError:
            raise Conflict from None
        run.revision += 1

    def _is_first_late(self, before: Answered) -> bool:
        """Then the spare slot may still hold a late figure that was discarded."""
        return self.paper.entry.is_closed and _cell(self.paper, self._number) not in before.late

    def _write_head(
        self, connection: Connection, place: dict[str, Any], run: Run, is_new: bool, replaces_any: bool
    ) -> None:
        head = _HEAD.dump_json(run.head)
        values = {"head": head, "revision": run.revision + 1, "size": len(head)}
        if is_new:
            connection.execute(insert(figures), place | values)
            return
        loaded = {} if replaces_any else {"revision": run.revision}
        if not connection.execute(update(figures).filter_by(**place, **loaded).values(values)).rowcount:
            raise Conflict

    def _answered(self, before: Answered, run: Run, slot: int) -> Answered:
        cell = _cell(self.paper, self._number)
        is_untouched = cell not in before.answers and state_of(run) == state_of(blind_stage_of(self.step).start)
        if not _is_marked(self.paper, self._number) or (is_untouched and cell not in before.late):
            return before
        change = {cell: receipt_for(self.step, run, slot)}
        return before.with_late(change, None) if self.paper.entry.is_closed else before.after(change, None)
