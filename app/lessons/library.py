"""Every lesson that a server offers: the built-in course, and a lecturer's own."""

from functools import cache
from pathlib import Path
from typing import Self

from app.errors import Refusal
from app.lessons.lesson import Lesson, LessonStep
from app.lessons.mistakes import LessonError, Place
from app.lessons.reader import read_lesson
from app.lessons.stage import Stage
from app.lessons.validation import rehearse
from app.runs.run import Run

COURSE = Path(__file__).with_name("course")


def _read_folder(folder: Path) -> dict[str, Lesson]:
    lessons: dict[str, Lesson] = {}
    for file in sorted(folder.glob("*.md")):
        if file.name.startswith((".", "README")):
            continue
        lesson = read_lesson(file)
        if lessons.setdefault(lesson.slug, lesson) is not lesson:
            raise LessonError(Place(file, 1), f"Another file in this folder is also called “{lesson.slug}”.")
    if not lessons:
        raise LessonError(Place(folder, 1), "This should be a folder with at least one lesson, a file ending in .md.")
    return lessons


@cache
def _course() -> dict[str, Lesson]:
    return _read_folder(COURSE)


class Library:
    def __init__(self, lessons: dict[str, Lesson]) -> None:
        self.lessons = lessons
        self._stages = {step.address: Stage(step) for lesson in lessons.values() for step in lesson.steps}

    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        """A lecturer's lessons are rehearsed now. The tests rehearse the built-in ones, so start-up is quick."""
        own = _read_folder(folder) if folder else {}
        library = cls(_course() | own)
        for lesson in own.values():
            for step in lesson.steps:
                rehearse(library.stage(step.address))
        return library

    def lesson(self, slug: str) -> Lesson:
        if slug not in self.lessons:
            raise Refusal("lesson", "There is no lesson at this address.", 404)
        return self.lessons[slug]

    def stage(self, address: str) -> Stage:
        if address not in self._stages:
            raise Refusal("lesson", "There is no lesson step at this address.", 404)
        return self._stages[address]

    def stage_of(self, run: Run) -> Stage:
        if run.head.view.lesson not in self._stages:
            raise Refusal("id", "This run belongs to no lesson on this server.", 404)
        return self._stages[run.head.view.lesson]

    def step_of(self, run: Run) -> LessonStep | None:
        stage = self._stages.get(run.head.view.lesson or "")
        return stage.step if stage else None

    def neighbours(self, step: LessonStep) -> tuple[LessonStep | None, LessonStep | None]:
        """The steps before and after, across lessons."""
        steps = [None, *(stage.step for stage in self._stages.values()), None]
        index = steps.index(step)
        return steps[index - 1], steps[index + 1]

    def figure(self, run_id: str) -> Run | None:
        """A source of runs that nobody owns: `lesson.<slug>.<n>`, and the same with `.solved`."""
        stage = self._stages.get("/".join(run_id.split(".")[1:3]))
        if stage is None or run_id not in (stage.step.run_id, stage.step.solution_id):
            return None
        return stage.start if run_id == stage.step.run_id else stage.solved

    def is_solved(self, run: Run) -> bool | None:
        """None if the run belongs to no step, or to one that asks nothing."""
        verdict = self.stage_of(run).judge(run) if self.step_of(run) else None
        return None if verdict is None else verdict.state == "solved"

    def keep_tick(self, run: Run) -> None:
        """Before a run is changed, so that trying something else costs no tick. A new copy's is not its owner's own."""
        if run.head.tick is None and self.is_solved(run):
            run.head.tick = "earned" if run.revision else "shown"

    def has_tick(self, run: Run) -> bool:
        """Whether its owner has solved its step, now or earlier, without being shown how."""
        return run.head.tick == "earned" or (run.head.tick is None and bool(self.is_solved(run)))
