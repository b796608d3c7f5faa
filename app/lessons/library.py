"""Every lesson that a server offers: the built-in course, and a lecturer's own."""

import logging
from contextvars import Context
from functools import cache, cached_property
from pathlib import Path
from threading import Lock
from time import monotonic
from typing import NamedTuple, Self

from app.base.errors import Refusal
from app.lessons.lesson import Lesson, LessonStep
from app.lessons.mistakes import LessonError
from app.lessons.own_folder import OwnFolder, StagedLesson, lesson_files, staged
from app.lessons.prose import to_html
from app.lessons.reader import read_lesson
from app.lessons.stage import Stage
from app.runs.entries import with_entries
from app.runs.run import Run

COURSE = Path(__file__).with_name("course")
_SECONDS_BETWEEN_LOOKS = 0.25


@cache
def _course() -> list[Lesson]:
    return [read_lesson(file) for file in lesson_files(COURSE)]


class _Index(NamedTuple):
    by_slug: dict[str, Lesson]
    by_address: dict[str, Stage]
    numbers: dict[str, int]


class Library:
    """A lecturer's lessons are rehearsed at the start. The built-in ones are left to the tests, and read later."""

    def __init__(self, folder: Path | None = None) -> None:
        self._own = OwnFolder(folder) if folder else None
        self._lock, self._looked_at = Lock(), monotonic()
        self.mistakes: list[LessonError] = []
        self._read()

    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        """Raises the first mistake that keeps a file from being served."""
        library = cls(folder)
        if library.mistakes:
            raise library.mistakes[0]
        return library

    @classmethod
    def despite_mistakes(cls, folder: Path | None) -> Self:
        """A server starts new processes at any time, perhaps while a file is half edited."""
        library = cls(folder)
        for mistake in library.mistakes:
            logging.getLogger(__name__).warning("%s", mistake)
        return library

    def _read(self) -> None:
        if self._own:
            self.mistakes = self._own.read().errors
            self._index = self._indexed(self._own.lessons)

    @cached_property
    def _staged_course(self) -> list[StagedLesson]:
        return [staged(lesson) for lesson in _course()]

    @cached_property
    def _index(self) -> _Index:
        return self._indexed([])

    def _indexed(self, own: list[StagedLesson]) -> _Index:
        by_slug = {one.lesson.slug: one for one in (*self._staged_course, *own)}
        by_address = {stage.step.address: stage for one in by_slug.values() for stage in one.stages}
        lessons = {slug: one.lesson for slug, one in by_slug.items()}
        # A file that replaces a built-in lesson takes its number, so that the others keep theirs.
        originals = lessons | {one.lesson.slug: one.lesson for one in self._staged_course}
        numbered = (slug for slug, lesson in originals.items() if lesson.is_numbered)
        return _Index(lessons, by_address, {slug: number for number, slug in enumerate(numbered, start=1)})

    def _catch_up_with_edits(self) -> None:
        """While one thread reads the files again, the others serve what was there."""
        if self._own and monotonic() - self._looked_at >= _SECONDS_BETWEEN_LOOKS and self._lock.acquire(blocking=False):
            try:
                if self._own.has_changed():
                    Context().run(self._read)  # Outside the request's context, so that it is not moved as heavy.
            finally:
                self._looked_at = monotonic()
                self._lock.release()

    @property
    def lessons(self) -> dict[str, Lesson]:
        self._catch_up_with_edits()
        return self._index.by_slug

    @property
    def _stages(self) -> dict[str, Stage]:
        self._catch_up_with_edits()
        return self._index.by_address

    def warm_up(self) -> None:
        """Read the course, and load what sets its text, before anyone is waiting for either."""
        to_html(next(iter(self._stages.values())).step.prose)

    def lesson(self, slug: str) -> Lesson:
        if slug not in self.lessons:
            raise Refusal("lesson", "There is no lesson at this address.", 404)
        return self.lessons[slug]

    def number_of(self, slug: str) -> int | None:
        return self._index.numbers.get(slug)

    def stage(self, address: str) -> Stage:
        if address not in self._stages:
            raise Refusal("lesson", "There is no lesson step at this address.", 404)
        return self._stages[address]

    def find_stage(self, run: Run) -> Stage | None:
        return self._stages.get(run.head.view.lesson) if run.head.view.lesson else None

    def stage_of(self, run: Run) -> Stage:
        if not (stage := self.find_stage(run)):
            raise Refusal("id", "This run belongs to no lesson on this server.", 404)
        return stage

    def step_of(self, run: Run) -> LessonStep | None:
        stage = self.find_stage(run)
        return stage.step if stage else None

    def neighbours(self, step: LessonStep) -> tuple[LessonStep | None, LessonStep | None]:
        """The steps before and after, across lessons."""
        steps = [None, *(stage.step for stage in self._stages.values()), None]
        index = next((index for index, one in enumerate(steps) if one and one.address == step.address), None)
        return (steps[index - 1], steps[index + 1]) if index else (None, None)

    def figure(self, run_id: str) -> Run | None:
        """A source of runs that nobody owns: `lesson.<slug>.<n>`, and the same with `.solved`."""
        stage = self._stages.get("/".join(run_id.split(".")[1:3]))
        if stage is None or run_id not in (stage.step.run_id, stage.step.solution_id):
            return None
        return stage.start if run_id == stage.step.run_id else stage.presented

    def is_solved(self, run: Run) -> bool | None:
        """None if the run belongs to no step, or to one that asks nothing."""
        verdict = self.stage_of(run).judge(with_entries(run)) if self.step_of(run) else None
        return None if verdict is None else verdict.state == "solved"

    def is_out_of_reach(self, run: Run) -> bool:
        stage = self.find_stage(run)
        return bool(stage and stage.is_out_of_reach(run))

    def keep_tick(self, run: Run) -> None:
        """Before a run is changed, so that trying something else costs no tick. A new copy's is not its owner's own."""
        if run.head.tick is None and self.is_solved(run):
            run.head.tick = "earned" if run.revision else "shown"

    def has_tick(self, run: Run) -> bool:
        """Whether its owner has solved its step, now or earlier, without being shown how."""
        return run.head.tick == "earned" or (run.head.tick is None and bool(self.is_solved(run)))
