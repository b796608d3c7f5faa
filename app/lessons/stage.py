"""A step brought to life: its figure, its solution and its trials, each worked out when first asked for."""

from collections.abc import Callable, Sequence
from contextvars import Context
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeVar

import numpy as np
from markupsafe import Markup

from app.base.errors import Refusal
from app.engine.arrays import Flags
from app.lessons import formulas
from app.lessons.actions import perform
from app.lessons.lesson import LessonStep, Text
from app.lessons.measures import WORDS, Measures, typed_number
from app.lessons.mistakes import FORMULA_ERRORS, LessonError, blaming
from app.lessons.prose import figures_in, fill, to_html
from app.lessons.schema import Action
from app.lessons.terms import LESSON_TERMS
from app.lessons.weights import position
from app.playground.glossary import Term
from app.runs.run import Run
from app.runs.setup import Setup
from app.runs.view import View

T = TypeVar("T")
_ALTERED = "The figure is no longer the one that this step set up. Start the step again."


def _once_for_all(work: Callable[..., T], *arguments: Any) -> T:
    """Outside the request's context, so that it finishes in this process, which caches the result."""
    return Context().run(work, *arguments)


@dataclass(frozen=True)
class StepVerdict:
    state: Literal["open", "wrong", "solved"]  # `open` until an answer is given or a check is asked for.
    hint: Text | None = None  # With its figures filled in.


class Stage:
    def __init__(self, step: LessonStep) -> None:
        self.step = step
        self._trials: dict[str, Measures] = {}

    @cached_property
    def _unprepared(self) -> Run:
        step, script = self.step, self.step.script
        try:
            run = Run.from_setup(Setup.read(script.setup))
        except Refusal as refusal:
            route = refusal.field.partition("[")[0].split(".")
            raise LessonError(step.place("setup", *route), f"setup.{refusal}") from None
        with blaming(step.place("view")):
            run.head.view = View.read(script.view | {"lesson": step.address})
        return run

    @cached_property
    def start(self) -> Run:
        return self._after(self._unprepared, self.step.script.prepare, "prepare")

    @cached_property
    def solved(self) -> Run:
        return self._after(self.start, self._solution, "solution")

    @property
    def solution_changes_the_figure(self) -> bool:
        script = self.step.script
        return bool(script.dial) or any(action != Action(answer=action.answer) for action in script.solution)

    @cached_property
    def quoted_trial(self) -> str | None:
        """The trial that a prediction's answer begins by quoting, if the solution leaves the figure as it was."""
        script = self.step.script
        if self.solution_changes_the_figure:
            return None
        first = next((formula for formula, _ in figures_in(self.step.answer)), "")
        return next((name for name in script.trials if name in formulas.names_in(first)), None) if first else None

    @cached_property
    def presented(self) -> Run:
        """The figure that Present shows beside the answer."""
        if self.quoted_trial is None:
            return self.solved
        return self._after(self.start, [*self.step.script.trials[self.quoted_trial], *self._solution], "solution")

    @property
    def _solution(self) -> list[Action]:
        right = [Action(answer=number) for number, one in enumerate(self.step.choices, start=1) if one.is_right]
        return [*self.step.script.solution, *right]

    def set_up(self, run: Run, deadline: float, *, solved: bool) -> None:
        """Make a student's run this step's figure again, or its solution."""
        script, blank = self.step.script, self._unprepared
        run.restart(blank.plan.settings, blank.plan.dataset)
        run.head.view = blank.head.view
        perform(run, [*script.prepare, *(self._solution if solved else [])], script, deadline)

    def _after(self, before: Run, actions: Sequence[Action], *route: str) -> Run:
        run = before.fork()
        with blaming(self.step.place(*route)):
            _once_for_all(perform, run, actions, self.step.script)
        run.head.undo, run.head.view = (), run.head.view.fitted(run.plan)
        return run

    def _trial(self, name: str) -> Measures:
        if name not in self._trials:
            if name in ("start", "solved"):
                run = self.start if name == "start" else self.solved
            else:
                run = self._after(self.start, self.step.script.trials[name], "trials", name)
            self._trials[name] = Measures(run)
        return self._trials[name]

    def evaluate(self, formula: str, run: Run) -> Any:
        """A bare word measures `run`. `start`, `solved` and the trials' names stand for those runs."""
        measures = Measures(run)

        def look_up(name: str) -> Any:
            if name in ("start", "solved", *self.step.script.trials):
                return self._trial(name)
            if name == "run":
                return self.step.run_id
            if name not in WORDS:
                perhaps = formulas.suggestion(name, [*WORDS, *self.step.script.trials])
                raise Refusal(name, f"This is neither a measure nor one of the step's trials.{perhaps}")
            return getattr(measures, name)

        return formulas.evaluate(formula, look_up)

    def html(self, text: Text, run: Run | None = None, root: str = "", *, inline: bool = False) -> Markup:
        return to_html(self.filled(text, run), root, inline=inline)

    def explained(self, text: Text, run: Run | None = None, root: str = "") -> Markup:
        """For a page that holds the meanings of `terms`."""
        return to_html(self.filled(text, run), root, self.terms)

    @cached_property
    def terms(self) -> dict[str, Term]:
        """Those that explain themselves here: all but what this step teaches."""
        return {name: term for name, term in LESSON_TERMS.items() if term.step != self.step.address}

    def filled(self, text: Text, run: Run | None = None) -> Text:
        """By default from the starting figure, which is built only if the text quotes it."""
        return _once_for_all(fill, text, lambda formula: self.evaluate(formula, run or self.start))

    def judge(self, run: Run) -> StepVerdict | None:
        """None for a step that asks nothing."""
        step, answer = self.step, run.head.view.answer
        if step.kind is None:
            return None
        if step.kind == "choice":
            for number, choice in enumerate(step.choices, start=1):
                if answer == str(number):
                    return StepVerdict("solved") if choice.is_right else StepVerdict("wrong", self.filled(choice.hint))
            return StepVerdict("open")
        if step.kind == "number" and typed_number(answer) is None:
            advice = Text("Type a number, such as −0.75 or 3/4.", step.place())
            return StepVerdict("wrong", advice) if answer else StepVerdict("open")
        hint = self._first_failure(run)
        return StepVerdict("solved") if hint is None else StepVerdict("wrong" if answer else "open", hint)

    def _first_failure(self, run: Run) -> Text | None:
        altered = Text(_ALTERED, self.step.place())
        if self.step.kind == "task" and self._has_other_points(run):
            return altered
        try:
            for formula, hint in self.step.script.checks.items():
                if not self.evaluate(formula, run):
                    if self.is_out_of_reach(run):
                        return altered
                    text = Text(hint, self.step.place("checks", formula))
                    return fill(text, lambda quoted: self.evaluate(quoted, run))
        except (*FORMULA_ERRORS, LessonError):
            return altered
        return None

    def is_out_of_reach(self, run: Run) -> bool:
        """Whether a weight has been changed that nothing in the step can put back."""
        start, fixed = self.start, self.fixed_weights
        return bool(fixed.any()) and (
            run.plan.network != start.plan.network or bool((run.progress.params != start.progress.params)[fixed].any())
        )

    @cached_property
    def fixed_weights(self) -> Flags:
        """In a task that is done with sliders alone, the weights that none of them sets. Otherwise none."""
        script = self.step.script
        by_sliders = self.step.kind == "task" and not script.buttons and set(script.controls) <= script.sliders.keys()
        return self.weights_without_a_slider & by_sliders

    @cached_property
    def weights_without_a_slider(self) -> Flags:
        script, network = self.step.script, self.start.plan.network
        names = [weight for name in script.controls if name in script.sliders for weight in script.sliders[name].sets]
        return ~np.isin(np.arange(network.size), [position(network, name) for name in names])

    def _has_other_points(self, run: Run) -> bool:
        """The playground can change anything, but a task is about the step's own points unless it lets them change."""
        script = self.step.script
        actions = [action for actions in (script.prepare, *script.buttons.values()) for action in actions]
        names = [*script.controls, *(name for action in actions for name in action.set)]
        may_change = any(name in ("points", "targets") or name.startswith("data") for name in names)
        may_change |= any(action.add or action.move or action.flip for action in actions)
        return not may_change and run.timeline.now.dataset != self._unprepared.timeline.now.dataset
