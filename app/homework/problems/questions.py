"""A problem with one answer and no working: a question that the lecturer typed, or a lesson's step."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from app.base.errors import Refusal
from app.runs.setup import Number, Strict

Form = Literal["choice", "number", "figure"]
MOST_CHOICES = 10
USUAL_TOLERANCE = 0.0005


class SetStep(BaseModel, frozen=True):
    """What a paper needs of a lesson's step. It is a copy, so the lesson may change or go."""

    kind: Literal["task", "number", "choice"]
    script: str  # As YAML, like the lesson's own.
    secret: str  # It keeps a figure's mark from being read off its receipt.
    has_figure: bool


class Question(BaseModel, frozen=True):
    """It holds the answer, so only its public parts are sent. A step's texts are HTML, and others are plain."""

    form: Form
    title: str
    introduction: str = ""
    text: str
    choices: list[str] = []
    answer: float | None = None  # A number, or a choice counted from 1.
    tolerance: float | None = None  # A step has checks instead.
    explanation: str = ""
    step: SetStep | None = None

    @property
    def has_figure(self) -> bool:
        return bool(self.step and self.step.has_figure)


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]", " ", text.replace("\r\n", "\n")).strip()


Words = Annotated[str, Field(max_length=4000), AfterValidator(_printable)]


class StepOptions(Strict):
    kind: Literal["lesson"]
    step: str = Field(max_length=80, examples=["xor.3"], description="A step with a task or a question.")


class QuestionOptions(Strict):
    kind: Literal["question"]
    text: Words
    choices: list[Words] | None = Field(
        None, max_length=MOST_CHOICES, description="Without them, it asks for a number."
    )
    answer: Number = Field(description="The right number, or the right choice counted from 1.")
    tolerance: Number | None = Field(None, ge=0, description=f"How far out a number may be. Usually {USUAL_TOLERANCE}.")
    explanation: Words | None = Field(None, description="Students see it with the key.")

    def question(self) -> Question:
        if not self.text:
            raise Refusal("text", "Type the question.")
        words = {"title": "Question", "text": self.text, "answer": self.answer, "explanation": self.explanation or ""}
        if self.choices is not None:
            self._require_one_right(self.choices)
            return Question.model_validate(words | {"form": "choice", "choices": self.choices})
        tolerance = USUAL_TOLERANCE if self.tolerance is None else self.tolerance
        if 0 < abs(self.answer) <= tolerance:
            raise Refusal("tolerance", f"An answer of 0 would be within {tolerance:g} of yours. Allow less.")
        return Question.model_validate(words | {"form": "number", "tolerance": tolerance})

    def _require_one_right(self, choices: list[str]) -> None:
        if len(choices) < 2 or not all(choices):
            raise Refusal("choices", "Give at least two choices, with none of them empty.")
        if len(set(choices)) < len(choices):
            raise Refusal("choices", "Two of the choices are the same.")
        if self.answer not in range(1, len(choices) + 1):
            raise Refusal("answer", f"Say which choice is right, from 1 to {len(choices)}.")
        if self.tolerance is not None:
            raise Refusal("tolerance", "This goes with a number, and not with choices.")
