"""What the templates are given to show a problem."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from markupsafe import Markup

from app.homework.live_figures.figure_rules import still, still_of_the_step
from app.homework.problems.feedback import Result
from app.homework.problems.marking import read_choice
from app.homework.problems.problem import BIAS_SYMBOLS, Problem
from app.homework.records import Marks, tidy
from app.homework.showing import layout
from app.homework.showing.figures import Grid, Sketch, grid_of, sketch_of
from app.homework.showing.working import Working
from app.plots.flow.numbers import Flow
from app.runs.run import Run


@dataclass(frozen=True, eq=False)
class Shown:
    problem: Problem
    answers: Mapping[str, str] = field(default_factory=dict)
    result: Result = field(default_factory=lambda: Result(notes={}))
    with_key: bool = False
    draws_own_line: bool = False  # It shows whether a gate is right, and each next ŷ of a trace, so it is feedback.
    flow: Flow | None = None  # In practice, it has the sketch's place.
    set_aside: Mapping[str, list[str]] = field(default_factory=dict)
    worth: float | None = None  # Its marks, if they are not one for each cell.
    figure_address: str = ""  # Of a question's live figure.
    figure: Run | None = None  # As its student left it, once it is no longer live.

    @cached_property
    def working(self) -> Working | None:
        """The only way from a template to an answer."""
        return Working(self.problem) if self.with_key else None

    @property
    def bias(self) -> str:
        return BIAS_SYMBOLS[self.problem.outline.bias]

    @property
    def given(self) -> list[layout.ProblemTable]:
        return layout.given_tables(self.problem)

    @property
    def sections(self) -> list[layout.Section]:
        return layout.sections(self.problem)

    @property
    def grid(self) -> Grid | None:
        return self.working.grid if self.working else grid_of(self.problem)

    @property
    def sketch(self) -> Sketch | None:
        return sketch_of(self.problem)

    @property
    def chosen(self) -> int | None:
        question, [cell] = self.problem.outline.question, self.problem.outline.cells
        with suppress(ValueError):
            return read_choice(question, self.answers.get(cell.id, "")) if question else None
        return None

    def still_figure(self, root: str) -> Markup:
        question = self.problem.outline.question
        assert question
        assert question.step
        if self.figure and (question.form == "figure" or not self.with_key):
            return still(question.step, self.figure, root, self.with_key)
        return still_of_the_step(question.step, root, self.with_key)

    def solved_figure(self, root: str) -> Markup:
        return replace(self, figure=None).still_figure(root)

    @property
    def out_of(self) -> Marks:
        return len(self.problem.outline.cells) if self.worth is None else tidy(self.worth)

    @property
    def score(self) -> Marks | None:
        if (marks := self.result.marks) is None:
            return None
        cells = self.problem.outline.cells
        return tidy(sum(marks.get(cell.id) in ("right", "follows") for cell in cells) * self.out_of / len(cells))

    @property
    def notes(self) -> dict[str, list[str]]:
        """Each sentence once, with the labels of the cells that it is about."""
        labels: dict[str, list[str]] = {}
        for cell in self.problem.outline.cells:
            if note := self.result.notes.get(cell.id):
                labels.setdefault(note, []).append(cell.label)
        return labels
