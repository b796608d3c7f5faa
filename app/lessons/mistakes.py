"""A mistake in a lesson's file, and where it is."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from jinja2 import TemplateError

from app.base.errors import Refusal

# What a formula can raise when it asks a run for something that the run does not have.
FORMULA_ERRORS = (Refusal, TemplateError, LookupError, ArithmeticError, TypeError, ValueError)


@dataclass(frozen=True)
class FilePlace:
    file: Path
    line: int

    def below(self, lines: int) -> "FilePlace":
        return FilePlace(self.file, self.line + lines)


class LessonError(Exception):
    def __init__(self, place: FilePlace, cause: str) -> None:
        super().__init__(f"{place.file}:{place.line}: {cause}")
        self.place = place
        self.cause = cause


@contextmanager
def blaming(place: FilePlace) -> Iterator[None]:
    try:
        yield
    except FORMULA_ERRORS as error:
        raise LessonError(place, str(error)) from error
