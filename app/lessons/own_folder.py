"""A lecturer's folder of lessons. Each file is read and rehearsed again when it changes."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from app.lessons.lesson import Lesson
from app.lessons.mistakes import FilePlace, LessonError
from app.lessons.reader import read_lesson
from app.lessons.spelling import GENEROUS, LITERAL, Spelling
from app.lessons.stage import Stage
from app.lessons.validation import rehearse

# Finds what is amiss in a step that can nevertheless be served.
Review = Callable[[Stage], Iterable[LessonError]]
Stamps = dict[Path, tuple[int, int]]


class StagedLesson(NamedTuple):
    lesson: Lesson
    stages: list[Stage]


class Findings(NamedTuple):
    errors: list[LessonError]  # Each keeps a file from being served.
    warnings: list[LessonError]


def lesson_files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.glob("*.md") if not file.name.startswith((".", "README")))


def staged(lesson: Lesson) -> StagedLesson:
    return StagedLesson(lesson, [Stage(step) for step in lesson.steps])


class OwnFolder:
    def __init__(self, path: Path, review: Review | None = None) -> None:
        self._path, self._review = path, review
        self._stamps: Stamps = {}
        self._files: dict[Path, StagedLesson] = {}
        self._faulty: set[Path] = set()

    @property
    def lessons(self) -> list[StagedLesson]:
        return [self._files[file] for file in sorted(self._files)]

    def has_changed(self) -> bool:
        return self._present_stamps() != self._stamps

    def read(self) -> Findings:
        """Every error, and the warnings about files that have changed. One that has gone wrong stays as it was."""
        stamps, found = self._present_stamps(), Findings([], [])
        self._files = {file: rehearsed for file, rehearsed in self._files.items() if file in stamps}
        for file, stamp in stamps.items():
            # One that was turned away may have clashed with a file that has now gone.
            if stamp != self._stamps.get(file) or file in self._faulty:
                try:
                    self._files[file] = self._read_one(file, found.warnings)
                except LessonError as error:
                    found.errors.append(error)
        self._stamps, self._faulty = stamps, {error.place.file for error in found.errors}
        if not stamps:
            cause = "This should be a folder with at least one lesson, a file ending in .md."
            found.errors.append(LessonError(FilePlace(self._path, 1), cause))
        return found

    def _present_stamps(self) -> Stamps:
        stamps = {}
        for file in lesson_files(self._path):
            with suppress(OSError):  # An editor is replacing it.
                status = file.stat()
                stamps[file] = status.st_mtime_ns, status.st_size
        return stamps

    def _read_one(self, file: Path, warnings: list[LessonError]) -> StagedLesson:
        try:
            rehearsed = _rehearsed(file, GENEROUS)
        except LessonError as error:
            try:
                rehearsed = _rehearsed(file, LITERAL)
            except LessonError:
                raise error from None
            cause = f"{error.cause} So the file is read to the letter, and what is loosely written shows as text."
            warnings.append(LessonError(error.place, cause))
        slug = rehearsed.lesson.slug
        if any(other != file and its.lesson.slug == slug for other, its in self._files.items()):
            raise LessonError(FilePlace(file, 1), f"Another file in this folder is also called “{slug}”.")
        if self._review:
            found = {str(warning): warning for stage in rehearsed.stages for warning in self._review(stage)}
            warnings += sorted(found.values(), key=lambda warning: warning.place.line)
        return rehearsed


def _rehearsed(file: Path, spelling: Spelling) -> StagedLesson:
    read = staged(read_lesson(file, spelling))
    for stage in read.stages:
        rehearse(stage)
    return read
