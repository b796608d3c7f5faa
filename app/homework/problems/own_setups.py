"""A problem from the lecturer's own numbers. It is the same for everybody.

Their set-up is first made plain: only the points that the steps visit, in that order and as the network reads them,
with every weight written out. So a paper needs nothing that is not printed on it.
"""

from itertools import product
from typing import Any

import numpy as np

from app.base.deadlines import NEVER
from app.base.errors import Refusal, within
from app.base.numerals import counted, shows_exactly
from app.engine.arrays import Floats
from app.homework.problems.kinds import KINDS, BiasName, KindName, ProblemOptions
from app.homework.problems.marking import Precision, mark
from app.homework.problems.problem import Numbers, Outline, Problem, outline_of, plan_for
from app.homework.problems.worksheet import solved
from app.runs.planning import Plan
from app.runs.run import Run
from app.runs.setup import Setup
from app.training.loop import Goal

MOST_STEPS, MOST_CELLS = 24, 300
_MOST_UNITS, _MOST_BATCH, _MOST_DECIMALS = 8, 8, 6
_LARGEST_GIVEN, _LARGEST_ANSWER = 1e6, 1e9
_NOT_BY_HAND = {
    "l1": "A paper has no place for an L1 penalty. Set it to 0.",
    "dropout": "Dropout silences units at random, which a student cannot work out. Set it to 0.",
}


def own_problem(number: int, options: ProblemOptions, bias: BiasName) -> Problem:
    kind = options.kind
    if others := [name for name, value in options if value is not None and name not in ("kind", "steps", "setup")]:
        raise Refusal(others[0], "The set-up decides this, so leave it out.")
    if options.steps is not None and (kind == "gate" or not 1 <= options.steps <= MOST_STEPS):
        raise Refusal("steps", "A gate has no steps." if kind == "gate" else f"Should be from 1 to {MOST_STEPS}.")
    with within("setup"):
        run = Run.from_setup(_with_its_rule(kind, Setup.read(options.setup)))
        require_handwork(kind, run)
    if kind == "gate":
        return _gate(number, run, bias)
    batches = next_batches(kind, run, options.steps or usual_steps(kind, run.plan))
    if len(batches) < (options.steps or 1):
        raise Refusal("steps", why_no_more(run.plan, len(batches)))
    numbers = Numbers(setup=plain_setup(kind, run, batches))
    steps = 1 if kind == "forward" else len(batches)
    outline = outline_of(number, kind, steps, bias, plan_for(numbers.setup), KINDS[kind].decimals)
    if len(outline.cells) > MOST_CELLS:
        cause = f"That makes {len(outline.cells):,} cells to fill in, and the limit is {MOST_CELLS}."
        raise Refusal("steps", f"{cause} Take fewer steps, or a smaller network.")
    return Problem(_precise_enough(Problem(outline, numbers)), numbers)


def _with_its_rule(kind: KindName, setup: Setup) -> Setup:
    rule = KINDS[kind].rule
    if kind == "forward":
        return setup
    if setup.training.rule not in (None, rule):
        raise Refusal("training.rule", f"A problem of the kind “{kind}” needs the rule “{rule}”.")
    return setup.model_copy(update={"training": setup.training.model_copy(update={"rule": rule})})


def require_handwork(kind: KindName, run: Run) -> None:
    """Refuses what a student could not work out from a sheet of paper."""
    plan, network, recipe = run.plan, run.plan.network, run.plan.recipe
    if not plan.task.examples.training_count:
        raise Refusal("data.x", "There are no training points yet. Add some.")
    if (widest := max(network.inputs, network.outputs, *network.hidden)) > _MOST_UNITS:
        what = "inputs" if widest == network.inputs else "units in one layer"
        raise Refusal("model", f"This has {widest:,} {what}. A paper has room for {_MOST_UNITS}.")
    if network.skip:
        raise Refusal("model.skip", "A paper has no place for skip connections. Switch them off.")
    if kind in ("forward", "gate"):
        return
    if plan.obstacle:
        raise plan.obstacle
    if recipe.optimizer != "sgd":
        raise Refusal("training.optimizer", "A paper follows plain gradient descent, with or without momentum.")
    for name, cause in _NOT_BY_HAND.items():
        if getattr(recipe, name):
            raise Refusal(f"training.{name}", cause)
    if recipe.keep != "last":
        raise Refusal("training.keep", "A paper has no place for an average or a pocket. Keep the last weights.")
    if plan.task.batch_size > (most := 1 if kind == "perceptron" else _MOST_BATCH):
        cause = f"Each step takes {plan.task.batch_size:,} points, and a paper has room for {most}."
        raise Refusal("training.batch_size", f"{cause} Choose a smaller batch size.")
    if recipe.momentum and run.progress.step:
        cause = "With momentum, the next step depends on the one before, which the paper would not show."
        raise Refusal("training.momentum", f"{cause} Press Reset, and set the run from its start.")


def usual_steps(kind: KindName, plan: Plan) -> int:
    """One pass over the points, unless that is long."""
    if kind == "forward":
        return 1
    return min(plan.task.examples.training_count // plan.task.batch_size, KINDS[kind].sizes["steps"].most)


def next_batches(kind: KindName, run: Run, steps: int) -> list[list[int]]:
    """The training rows of each step to come, for as long as the steps are alike. A forward pass has one in each."""
    task, progress, count = run.plan.task, run.progress, run.plan.task.examples.training_count
    if kind == "forward":
        return [[row] for row in range(min(steps, count, _MOST_BATCH))]
    if task.recipe.order.endswith("mistake"):
        return _next_mistakes(run.fork(), steps)
    batches: list[list[int]] = []
    epoch, cursor = progress.epoch, progress.cursor
    while len(batches) < steps and cursor + task.batch_size <= count:
        batches.append(task.order(epoch)[cursor : cursor + task.batch_size].tolist())
        cursor += task.batch_size
        if cursor == count:
            epoch, cursor = epoch + 1, 0
    return batches


def _next_mistakes(run: Run, steps: int) -> list[list[int]]:
    """Which point comes next depends on the weights, so only training can tell."""
    batches: list[list[int]] = []
    for step in range(run.progress.step + 1, run.progress.step + steps + 1):
        run.travel(Goal("step", step), NEVER)
        if run.progress.step < step or run.progress.last_rows is None:
            break
        batches.append(run.progress.last_rows.tolist() or [0])
    return batches


def why_no_more(plan: Plan, steps: int) -> str:
    possible = f"Only {counted(steps, 'step')} can be set" if steps else "No step can be set from here"
    if plan.recipe.order.endswith("mistake"):
        return f"{possible}, because training then ends."
    if plan.task.examples.training_count % plan.task.batch_size:
        return f"{possible}, because the epoch ends with a smaller batch. Choose a batch size that divides the points."
    return f"A forward pass can take {counted(steps, 'point')} of these."


def plain_setup(kind: KindName, run: Run, batches: list[list[int]]) -> dict[str, Any]:
    """Nothing is left to a default, which a later release might change."""
    plan, network, recipe = run.plan, run.plan.network, run.plan.recipe
    period = next(n for n in range(1, len(batches) + 1) if batches[n:] == batches[:-n])
    rows = [row for batch in batches[:period] for row in batch]
    layers = network.layers(_tidy(run.progress.params))
    names = list(network.activations[:-1])
    training = {
        "rule": recipe.rule,
        "learning_rate": float(_tidy(np.array(recipe.learning_rate))),
        "batch_size": len(rows) if kind in ("forward", "gate") else len(batches[0]),
        "order": "given",
        "loss": network.loss,
        "reduction": recipe.reduction,
        "coding": plan.settings.training.coding,
        "optimizer": "sgd",
        "multiclass": plan.settings.training.multiclass,
    }
    return {
        "data": {"x": _tidy(plan.task.examples.inputs[rows, :-1]).tolist(), "validation": 0, "scale": "none"}
        | _targets(plan, rows),
        "model": {
            "hidden": list(network.hidden),
            "activation": names if len(set(names)) > 1 else (names or ["tanh"])[0],
            "output": network.output,
            "tie": "silent" if (kind, network.tie) == ("forward", "mistake") else network.tie,
            "bias": plan.settings.model.bias,
            "layers": [{"weights": W[:, :-1].tolist(), "bias": W[:, -1].tolist()} for W in layers],
        },
        "training": training | {"momentum": recipe.momentum, "l2": recipe.l2},
    }


def _targets(plan: Plan, rows: list[int]) -> dict[str, Any]:
    if not plan.dataset.classes:
        return {"targets": _tidy(plan.task.examples.targets[rows]).tolist()}
    # One unit's two classes are named by its targets, since those are what the paper prints.
    coded = [0 if plan.settings.training.coding == "0/1" else -1, 1]
    classes = coded if plan.network.outputs == 1 else list(plan.dataset.classes)
    return {"y": [classes[label] for label in plan.dataset.labels[plan.rows[rows]]], "classes": classes}


def _tidy(values: Floats) -> Floats:
    """A number that someone typed stays as it is. A long one is rounded, so that it can be printed in full."""
    if (abs(values) >= _LARGEST_GIVEN).any():
        raise Refusal("setup", "It has a number of a million or more, which is too large to work with by hand.")

    def tidy(value: float) -> float:
        if shows_exactly(value, 7) and abs(value) > 1e-9:
            return float(f"{value:.7g}")
        return round(value, 3) if abs(value) < 1000 else round(value)

    return np.array([tidy(value) + 0.0 for value in values.ravel().tolist()]).reshape(values.shape)


def _precise_enough(problem: Problem) -> Outline:
    """It asks for enough digits that writing 0, or copying a weight that should move, earns nothing."""
    outline = problem.outline
    with np.errstate(all="ignore"):
        sheet = solved(problem)
    values = np.concatenate([sheet.values[block].ravel() for block in outline.blocks])
    if not (abs(values) < _LARGEST_ANSWER).all():
        raise Refusal("steps", "The numbers grow past a billion in these steps. Take fewer, or a smaller rate.")
    if outline.decimals is None and np.allclose(values, values.round(4), rtol=0, atol=1e-11):
        return outline.model_copy(update={"is_own": True})
    lazy = np.concatenate(
        [
            (
                sheet.weights_before(step, layer) if quantity == "weight" else 0 * sheet.get(step, quantity, layer)
            ).ravel()
            for step, quantity, layer in outline.blocks
        ]
    )
    pairs = [pair for pair in zip(lazy.tolist(), values.tolist(), strict=True) if abs(pair[0] - pair[1]) > 1e-5]
    fewest = outline.decimals or 4
    choices = [Precision(fewest), *(Precision(places, False) for places in range(fewest, _MOST_DECIMALS + 1))]
    precision = next(one for one in choices if not any(one.agrees(guess, true, true) for guess, true in pairs))
    return outline.model_copy(update={"is_own": True, **precision._asdict()})


def free_marks(problem: Problem) -> int:
    """The cells that are earned by writing 0 everywhere, if they are so many that the lecturer should know."""
    outline = problem.outline
    if outline.question or not outline.is_own:
        return 0
    score = mark(problem, {cell.id: "0" for cell in outline.cells}).score
    return score if score > len(outline.cells) / 4 else 0


def _gate(number: int, run: Run, bias: BiasName) -> Problem:
    plan, network, count = run.plan, run.plan.network, run.plan.task.examples.training_count
    x = plan.task.examples.training_inputs[:, :-1]
    if not plan.is_one_line or network.inputs > 3 or count > _MOST_BATCH or not np.isin(x, (-1, 0, 1)).all():
        cause = "A gate is one unit with two classes, and a table of up to 3 inputs that are each 0, 1 or −1."
        raise Refusal("setup", cause)
    setup = plain_setup("gate", run, [list(range(count))])
    [given] = setup["model"]["layers"][0]["bias"]
    setup["model"] |= {"bias": "frozen", "layers": [{"weights": [[0.0] * network.inputs], "bias": [given]}]}
    # Tenths of the bias are fine enough for any gate of three inputs.
    tenths = np.array(list(product(range(-30, 31), repeat=network.inputs)))
    z = tenths @ x.T + 10 * np.sign(given)
    fires = z >= 0 if network.tie == "fires" else z > 0
    works = np.flatnonzero((fires == (plan.task.examples.training_targets[:, 0] > 0)).all(axis=1))
    if not len(works):
        raise Refusal("setup", f"No weights make this table with a bias of {given:g}. Choose another bias or table.")
    awkwardness = 1000 * (z[works] == 0).sum(axis=1) + (100 * (tenths[works] % 5 > 0) + abs(tenths[works])).sum(axis=1)
    weights = (tenths[works[awkwardness.argmin()]] * (abs(given) or 1) / 10).round(9)
    outline = outline_of(number, "gate", 1, bias, plan_for(setup), None).model_copy(update={"is_own": True})
    return Problem(outline, Numbers(setup=setup, solution=[*weights.tolist(), given]))
