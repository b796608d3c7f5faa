"""Short ways to make plans and runs, and to tell whether two stand at the very same place."""

from app.runs.assessment.standing import standing
from app.runs.commands import Step
from app.runs.moment import Moment
from app.runs.parts import PROGRESS
from app.runs.planning import plan_of
from app.runs.points import dataset_of
from app.runs.run import Run
from app.runs.setup import Setup

CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]
AND = {"x": CORNERS, "y": [0, 0, 0, 1]}
XOR = {"x": CORNERS, "y": [0, 1, 1, 0]}


def plan(**fields):
    setup = Setup.read(fields)
    return plan_of(setup.settings(), dataset_of(setup.data))


def trained(epochs, **fields):
    return Moment.trained(plan(**fields), epochs, float("inf"))


def findings(moment):
    return {type(finding): finding for finding in standing(moment)}


def new_run(**fields):
    return Run.from_setup(Setup.read(fields))


def step(run, count=1, unit="example"):
    Step(unit=unit, count=count).apply(run)
    return run


def layers(*rows):
    """One layer, from a [w₁, …, b] for each unit."""
    return [{"weights": [row[:-1] for row in rows], "bias": [row[-1] for row in rows]}]


def place(run):
    """Every bit of the weights, counters and optimizer memory, with the curves, settings and points."""
    now = run.timeline.now
    return PROGRESS.encode(run.progress), run.moment.history.tobytes(), now.settings, now.dataset
