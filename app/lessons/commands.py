"""What a student can do in a lesson step, beyond what the playground offers."""

from time import monotonic
from typing import Any, Literal, Self, cast

from pydantic import Field, PrivateAttr, ValidationInfo, model_validator

from app.base.errors import Refusal
from app.lessons import actions
from app.lessons.lesson import LessonStep
from app.lessons.library import Library
from app.runs.commands import Command, Entered, Look
from app.runs.run import Run
from app.runs.setup import Number, Whole
from app.runs.time_budget import TRAINING_SECONDS


class Move(Command):
    """Give one of `slider` (with `value`), `button`, `flip`, `answer`, `restart` and `solve`."""

    slider: str | None = Field(None, description="The name of one of the step's sliders.")
    value: Number | None = None
    button: str | None = Field(None, description="The label of one of the step's buttons.")
    flip: Whole | None = Field(None, description="A row to give the other class.")
    answer: str | None = Field(
        None, max_length=80, description="A number, or a choice counted from 1. For a task, any text asks for hints."
    )
    restart: bool = Field(False, description="Put the figure back as the step set it up.")
    solve: bool = Field(False, description="Carry out the step's own solution.")
    _library: Library = PrivateAttr()

    def within(self, library: Library) -> Self:
        move = self.model_copy()
        move._library = library
        return move

    def replaces(self, entered: Entered) -> object:
        if self.answer is not None:
            return None if entered.answer == self.answer.strip() else entered.answer
        return entered.weights if self.slider else entered.everything

    def apply(self, run: Run) -> None:
        stage = self._library.stage_of(run)
        script, deadline = stage.step.script, monotonic() + TRAINING_SECONDS
        given = [self.slider, self.button, self.flip, self.answer, self.restart or None, self.solve or None]
        if sum(one is not None for one in given) != 1 or (self.slider is None) != (self.value is None):
            raise Refusal("body", "Give one of slider (with value), button, flip, answer, restart and solve.")
        self._note_who_solves_it(run, stage.step)
        if self.slider is not None and self.value is not None:
            actions.slide(run, script, self.slider, self.value)
        elif self.button is not None:
            actions.press(run, script, self.button, deadline)
        elif self.flip is not None:
            actions.flip(run, self.flip)
        elif self.answer is not None:
            Look(changes={"answer": self.answer.strip() or None}).apply(run)
        else:
            stage.set_up(run, deadline, solved=self.solve)

    def _note_who_solves_it(self, run: Run, step: LessonStep) -> None:
        self._library.keep_tick(run)
        is_own_answer = self.answer is not None and step.kind != "task" and not step.script.dial
        if run.head.tick != "earned" and (self.solve or self.restart or is_own_answer):
            run.head.tick = "shown" if self.solve else None


class PageMove(Move):
    """A move as the page sends it."""

    sees_to_the_tick = True

    do: Literal["lesson"] = "lesson"

    @model_validator(mode="before")
    @classmethod
    def _typed_text_is_the_answer(cls, sent: dict[str, Any]) -> dict[str, Any]:
        return {"answer" if field == "text" else field: value for field, value in sent.items()}

    @model_validator(mode="after")
    def _within_the_library(self, info: ValidationInfo) -> Self:
        return self.within(cast(Library, info.context))
