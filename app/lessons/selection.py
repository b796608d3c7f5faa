"""A lecturer's own choice of steps, in their own order. It lives in the address: `?steps=gates.2,xor.1`."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Query

from app.base.errors import Refusal
from app.lessons.api import TheLibrary
from app.lessons.lesson import LessonStep

MOST_STEPS = 200


@dataclass(frozen=True)
class Selection:
    steps: tuple[LessonStep, ...] = ()
    missing: tuple[str, ...] = ()  # A link may outlive one of its steps, and the others should still open.

    @property
    def query(self) -> str:
        return "?steps=" + ",".join(step.name for step in self.steps) if self.steps else ""

    def neighbours(self, step: LessonStep) -> tuple[LessonStep | None, LessonStep | None]:
        around, index = (None, *self.steps, None), self.steps.index(step)
        return around[index], around[index + 2]


def selection_of(library: TheLibrary, steps: Annotated[list[str] | None, Query()] = None) -> Selection:
    """A lesson's name by itself stands for all of its steps."""
    names = dict.fromkeys(",".join(steps or ()).replace(",", " ").split())
    if len(names) > MOST_STEPS:
        raise Refusal("steps", f"A link can hold up to {MOST_STEPS} steps.")
    lessons = library.lessons.values() if names else ()
    known = {lesson.slug: lesson.steps for lesson in lessons}
    known |= {step.name: (step,) for lesson in lessons for step in lesson.steps}
    chosen = dict.fromkeys(step for name in names for step in known.get(name, ()))
    return Selection(tuple(chosen), tuple(name for name in names if name not in known))


TheSelection = Annotated[Selection, Depends(selection_of)]
