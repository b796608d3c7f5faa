"""A lesson as it was read: steps of prose, each with its script."""

from dataclasses import dataclass
from typing import Literal

from app.lessons.mistakes import FilePlace
from app.lessons.schema import PracticeKind, Script

Route = tuple[str | int, ...]


@dataclass(frozen=True)
class Text:
    """Markdown, with its formulas not yet worked out."""

    source: str
    place: FilePlace


@dataclass(frozen=True)
class Choice:
    text: Text
    hint: Text
    is_right: bool


@dataclass(frozen=True, eq=False)
class LessonStep:
    slug: str
    number: int
    title: str
    script: Script
    places: dict[Route, FilePlace]  # Of each key and item of the script; the empty route is the heading.
    prose: Text
    kind: Literal["task", "number", "choice"] | None
    question: Text
    choices: tuple[Choice, ...]
    answer: Text
    recap: Text | None  # The lesson's, if this is one of the questions that close it.
    comments: tuple[Text, ...]  # What YAML took for a comment at the end of a hint, a title or a label.
    edition: str  # Changes whenever its file does.

    @property
    def address(self) -> str:
        return f"{self.slug}/{self.number}"

    @property
    def name(self) -> str:
        return f"{self.slug}.{self.number}"

    @property
    def run_id(self) -> str:
        return f"lesson.{self.name}"

    @property
    def solution_id(self) -> str:
        return f"{self.run_id}.solved"

    def place(self, *route: str | int) -> FilePlace:
        return nearest_place(self.places, route)


@dataclass(frozen=True, eq=False)
class Lesson:
    slug: str
    title: str
    summary: str
    part: str
    practice: PracticeKind | None
    minutes: int | None
    is_optional: bool
    is_numbered: bool
    steps: tuple[LessonStep, ...]

    @property
    def questions(self) -> tuple[LessonStep, ...]:
        """The steps that come after its recap."""
        return tuple(step for step in self.steps if step.recap)


def nearest_place(places: dict[Route, FilePlace], route: Route) -> FilePlace:
    while route not in places:
        route = route[:-1]
    return places[route]
