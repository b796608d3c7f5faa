"""A lesson's step as a problem: copying it from the course, bringing the copy to life, and judging by it."""

import hashlib
import hmac
import re
import secrets
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import yaml

from app.base.errors import Refusal
from app.homework.problems.questions import Form, Question, SetStep
from app.lessons.lesson import LessonStep, Text
from app.lessons.library import Library
from app.lessons.measures import typed_number
from app.lessons.mistakes import FilePlace, LessonError
from app.lessons.prose import to_html
from app.lessons.schema import Script
from app.lessons.stage import Stage
from app.runs.entries import with_entries
from app.runs.run import Run

NOWHERE = FilePlace(Path("homework"), 1)
_MOST_CHARACTERS = 450_000  # It is read with every answer that is saved.
_NO_TEXT = Text("", NOWHERE)
_LINK_TO_THIS_SITE = re.compile(r"(?<!!)\[([^\]]*)\]\(/(?!/)[^)]*\)")


def question_from(library: Library, name: str) -> Question:
    try:
        stage = library.stage("/".join(re.split(r"[./]", name.strip())))
    except Refusal:
        raise Refusal("step", f"This server has no step “{name}”. Name a lesson and a step, as in xor.3.") from None
    try:
        return _copied(stage)
    except LessonError as error:
        raise Refusal("step", f"The lesson has a mistake in this step. {error.cause}") from None


def _copied(stage: Stage) -> Question:
    step = stage.step
    if step.kind is None:
        raise Refusal("step", f"“{step.title}” has no task or question, so there is nothing to mark.")

    def filled(text: Text, run: Run | None = None) -> Text:
        """A link could lead to the answer."""
        return replace(text, source=_LINK_TO_THIS_SITE.sub(r"\1", stage.filled(text, run).source).strip())

    # A recap says what its questions ask, and a check's hint all but answers it.
    shown = {name: [one for one in getattr(step.script, name) if one != "recap"] for name in ("show", "reveal")}
    script = step.script.model_copy(update=shown | {"checks": dict.fromkeys(step.script.checks, ""), "claims": []})
    form: Form = "figure" if step.kind == "task" or script.dial else step.kind
    question = Question(
        form=form,
        title=step.title,
        introduction=to_html(filled(step.prose)),
        text=to_html(filled(step.question)),
        choices=[to_html(filled(choice.text), inline=True) for choice in step.choices],
        answer=None if step.kind == "task" else typed_number(stage.solved.head.view.answer),
        explanation=to_html(filled(step.answer, stage.solved)),
        step=SetStep(
            kind=step.kind,
            script=yaml.safe_dump(script.model_dump(exclude_defaults=True), sort_keys=False, allow_unicode=True),
            secret=secrets.token_hex(16),
            has_figure=bool(script.show),
        ),
    )
    if len(question.model_dump_json()) > _MOST_CHARACTERS:
        raise Refusal("step", f"“{step.title}” is too large for a paper. Make its images smaller than 300 KB in all.")
    return question


def stage_of(step: SetStep) -> Stage:
    """With its checks and its solution, for marking and for the key."""
    return _stages(step.kind, step.script)[0]


def blind_stage_of(step: SetStep) -> Stage:
    """Without them. A student's figure is drawn from this one, so it has nothing to give away."""
    return _stages(step.kind, step.script)[1]


@lru_cache(maxsize=64)
def _stages(kind: str, source: str) -> tuple[Stage, Stage]:
    script, edition = Script.model_validate(yaml.safe_load(source)), hashlib.sha256(source.encode()).hexdigest()
    step = LessonStep(
        slug="paper",
        number=1,
        title="",
        script=script,
        places={(): NOWHERE},
        prose=_NO_TEXT,
        kind="task" if kind == "task" else "number" if kind == "number" else "choice",
        question=_NO_TEXT,
        choices=(),
        answer=_NO_TEXT,
        recap=None,
        comments=(),
        edition=edition,
    )
    blind = script.model_copy(update={"checks": {}, "solution": [], "trials": {}, "reveal": []})
    return Stage(step), Stage(replace(step, script=blind, edition=f"{edition}, blind"))


def _is_solved(step: SetStep, run: Run) -> bool:
    verdict = stage_of(step).judge(run)
    return verdict is not None and verdict.state == "solved"


def is_the_number(step: SetStep, number: float) -> bool:
    """On the step's own figure, whatever the student has tried on theirs."""
    run = stage_of(step).solved.fork()
    run.head.view = run.head.view.model_copy(update={"answer": repr(number)})
    return _is_solved(step, run)


def state_of(run: Run) -> str:
    """It stands for all that a step's checks can ask about, and not for how the figure is being looked at."""
    view = run.head.view
    return hashlib.sha256(repr((run.timeline.now.parts, view.answer, view.drawing)).encode()).hexdigest()[:12]


def receipt_for(step: SetStep, run: Run, slot: int) -> str:
    """What stands in a paper's answers for a figure. So checks and late answers treat it like any other answer."""
    named = f"{slot}-{state_of(run)}"
    return f"{named}-{_seal(step, named, _is_solved(step, with_entries(run)))}"


def is_a_solution(step: SetStep, receipt: str) -> bool:
    named, _, seal = receipt.rpartition("-")
    return seal == _seal(step, named, True)


def slot_in(receipt: str) -> int:
    return int(receipt.startswith("1-"))


def _seal(step: SetStep, named: str, is_solved: bool) -> str:
    return hmac.digest(step.secret.encode(), f"{named} {is_solved}".encode(), "sha256").hex()[:16]
