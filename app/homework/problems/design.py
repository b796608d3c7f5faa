"""What the papers are made from: the problems, the conventions and a seed."""

import hmac
import secrets
from time import monotonic
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from app.base.errors import within
from app.base.limits import MAX_WORK_SECONDS
from app.homework.problems.generation import Generator
from app.homework.problems.kinds import KINDS, Conventions, KindName, ProblemOptions
from app.homework.problems.own_setups import own_problem
from app.homework.problems.problem import Numbers, Outline, Problem
from app.homework.problems.questions import QuestionOptions, StepOptions
from app.homework.problems.set_steps import question_from
from app.lessons.library import Library
from app.runs.setup import Seed, Strict

MOST_PROBLEMS = 10


def new_seed() -> int:
    return secrets.randbelow(10**9)


def _by_kind(given: object) -> object:
    """So that a refusal names the field at fault, and not every kind that the problem is not."""
    kind = given.get("kind") if isinstance(given, dict) else None
    if isinstance(given, ProblemOptions | StepOptions | QuestionOptions):
        return given
    if isinstance(given, dict) and kind not in (*KINDS, "lesson", "question"):
        _AnyKind.model_validate(given)
    return (
        StepOptions if kind == "lesson" else QuestionOptions if kind == "question" else ProblemOptions
    ).model_validate(given)


class _AnyKind(BaseModel):
    kind: Literal[KindName, "lesson", "question"]


AnyOptions = Annotated[ProblemOptions | StepOptions | QuestionOptions, BeforeValidator(_by_kind)]


class Design(Strict):
    seed: Seed = Field(
        default_factory=new_seed, description="The same seed and key give the same papers. Random if left out."
    )
    problems: list[AnyOptions] = Field(min_length=1, max_length=MOST_PROBLEMS)
    conventions: Conventions = Conventions()

    def generate(self, papers: int, key: str | None, library: Library) -> tuple[list[Outline], list[list[Numbers]]]:
        """Each problem's outline, and each paper's numbers. The key keeps them from others who try the same seed."""
        outlines, numbers, deadline = [], [], monotonic() + MAX_WORK_SECONDS
        for index in range(len(self.problems)):
            own = self._own(index, library)
            outline, its = (own.outline, [own.numbers] * papers) if own else self.drawn(index, papers, key, deadline)
            outlines.append(outline)
            numbers.append(its)
        return outlines, [list(paper) for paper in zip(*numbers, strict=True)]

    def _own(self, index: int, library: Library) -> Problem | None:
        """The problem, if it is the same for everybody."""
        options = self.problems[index]
        with within(f"problems[{index}]"):
            if isinstance(options, ProblemOptions):
                return None if options.setup is None else own_problem(index + 1, options, self.conventions.bias)
            question = question_from(library, options.step) if isinstance(options, StepOptions) else options.question()
        return Problem(Outline.asking(index + 1, question), Numbers())

    def drawn(self, index: int, papers: int, key: str | None, deadline: float) -> tuple[Outline, list[Numbers]]:
        """A problem that has different numbers for each student."""
        options = self.problems[index]
        assert isinstance(options, ProblemOptions)
        seed = int.from_bytes(hmac.digest(key.encode(), str(self.seed).encode(), "sha256")) if key else self.seed
        with within(f"problems[{index}]"):
            generator = Generator(index + 1, options, self.conventions)
            return generator.outline, generator.numbers(papers, seed, deadline)
