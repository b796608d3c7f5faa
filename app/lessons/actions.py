"""Doing to a run what a lesson's script says: to prepare a figure, for a button, or as a solution."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from app.analysis.circuits import compile_table, is_truth_table
from app.base.errors import Refusal
from app.lessons.schema import Action, Script, Slider
from app.lessons.weights import position
from app.runs import commands
from app.runs.planning import layers_of
from app.runs.run import Run
from app.training.loop import Goal
from app.training.progress import Counter

NO_DEADLINE = float("inf")


def perform(run: Run, actions: Sequence[Action], script: Script, deadline: float = NO_DEADLINE) -> None:
    for action in actions:
        _edit(run, action, script)
        if action.press is not None:
            press(run, script, action.press, deadline)
        _train(run, action, deadline)
        if action.look:
            commands.Look(changes=action.look).apply(run)
        if action.answer is not None:
            commands.Look(changes={"answer": f"{action.answer:.12g}"}).apply(run)


def press(run: Run, script: Script, label: str, deadline: float) -> None:
    if label not in script.buttons:
        raise Refusal("button", f"This step has no button “{label[:60]}”.")
    perform(run, script.buttons[label], script, deadline)


def slide(run: Run, script: Script, name: str, value: float) -> None:
    if name not in script.sliders:
        raise Refusal("slider", f"This step has no slider “{name[:60]}”.")
    # Twelve digits, so that 3 × 0.1 is the 0.3 that a student would have typed.
    _set_weights(run, {weight: float(f"{by * value:.12g}") for weight, by in script.sliders[name].sets.items()})


def slider_value(run: Run, slider: Slider) -> float:
    weight, factor = next(iter(slider.sets.items()))
    return float(run.progress.params[position(run.plan.network, weight)] / factor) + 0.0


def slider_values(run: Run, script: Script) -> dict[str, float]:
    """Of the sliders among the step's controls, but for any whose weight the run has lost."""
    values = {}
    for name in script.controls:
        with suppress(Refusal, KeyError):
            values[name] = slider_value(run, script.sliders[name])
    return values


def is_in_force(run: Run, actions: Sequence[Action]) -> bool | None:
    """Whether the run has the settings that these actions choose. None if they choose none."""
    chosen = _nested({name: value for action in actions for name, value in action.set.items()})
    if not chosen:
        return None
    try:
        return run.plan.resolved.merged(chosen) == run.plan.resolved
    except Refusal:
        return False


def flip(run: Run, row: int) -> None:
    """Give a row the other class."""
    dataset = run.plan.dataset
    if len(dataset.classes) != 2 or row >= len(dataset.x):
        raise Refusal("row", f"There is no row {row} with one of two classes.")
    change = commands.PointChange(y=dataset.classes[1 - dataset.labels[row]])
    commands.ChangePoint(row=row, change=change).apply(run)


def _edit(run: Run, action: Action, script: Script) -> None:
    if action.reset:
        commands.Reset().apply(run)
    if action.set:
        commands.Configure(changes=_nested(action.set)).apply(run)
    for name, value in action.slide.items():
        slide(run, script, name, value)
    if action.weights:
        _set_weights(run, action.weights)
    if action.add:
        action.add.apply(run)
    for row, x in action.move.items():
        commands.ChangePoint(row=row, change=commands.PointChange(x=x)).apply(run)
    for row in action.flip:
        flip(run, row)
    if action.compile:
        _compile(run)


def _train(run: Run, action: Action, deadline: float) -> None:
    counts: dict[Counter, int] = {"step": action.examples, "updates": action.mistakes, "epoch": action.epochs}
    for counter, count in counts.items():
        if count:
            if run.plan.obstacle:
                raise run.plan.obstacle
            before = run.timeline.now
            run.travel(Goal(counter, before.at(counter) + count, or_clean_after=before.step), deadline)
            run.head.ghost = before.progress if run.timeline.now.updates > before.updates else None
    if action.seek is not None:
        run.travel(Goal("epoch", action.seek), deadline)


def _nested(changes: dict[str, Any]) -> dict[str, Any]:
    """{"model.hidden": [2]} as {"model": {"hidden": [2]}}."""
    nested: dict[str, Any] = {}
    for name, value in changes.items():
        section, _, field = name.partition(".")
        nested[section] = nested.get(section, {}) | {field: value} if field else value
    return nested


def _set_weights(run: Run, weights: dict[str, float]) -> None:
    params = run.progress.params.copy()
    for name, value in weights.items():
        params[position(run.plan.network, name)] = value
    commands.set_params(run, params)


def _compile(run: Run) -> None:
    dataset = run.plan.dataset
    if len(dataset.classes) != 2 or not is_truth_table(dataset.x):
        raise Refusal("data", "Only a truth table can be compiled: up to 16 rows of 0s and 1s, with two classes.")
    network, params = compile_table(dataset.x, dataset.labels == 1)
    layers = [layer.model_dump() for layer in layers_of(network, params)]
    model = {"hidden": list(network.hidden), "activation": "step", "output": "step", "layers": layers}
    run.restart(run.plan.settings.read({"data": {}, "model": model}), dataset.unscaled())
