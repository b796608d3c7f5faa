"""Opening a problem in the playground."""

from collections.abc import Mapping
from contextlib import suppress

from app.base.deadlines import NEVER
from app.exports.links import link_to
from app.homework.problems.marking import mark, read_answer
from app.homework.problems.problem import Problem
from app.runs.run import Run
from app.runs.setup import Setup
from app.runs.view import View
from app.training.loop import Goal


def run_in_question(problem: Problem, answers: Mapping[str, str]) -> str:
    """The id of a run that stands at the first step with a slip, or else at the last step."""
    outline, setup = problem.outline, Setup.read(problem.numbers.setup)
    marks = mark(problem, answers).marks
    step = next((cell.step for cell in outline.cells if marks.get(cell.id) == "wrong"), outline.steps)
    if outline.kind == "gate":
        setup, step = _with_their_weights(problem, setup, answers), 0
    if problem.plan.obstacle:
        step = 0  # A forward pass may be through a network that cannot be trained.
    view = View(threshold=outline.bias == "theta", phase=0 if problem.plan.network.hidden else None)
    run = Run.from_setup(setup, view)
    run.travel(Goal("step", step), NEVER)
    link = link_to(run)
    assert link
    return link.run_id


def _with_their_weights(problem: Problem, setup: Setup, answers: Mapping[str, str]) -> Setup:
    """Or the key's, if theirs are not all there."""
    *weights, bias = problem.numbers.solution or []
    with suppress(KeyError, ValueError):
        weights = [read_answer(answers[cell.id]) for cell in problem.outline.cells]
    return setup.merged({"model": {"layers": [{"weights": [weights], "bias": [bias]}]}, "training": {"batch_size": 1}})
