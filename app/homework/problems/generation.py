"""Different tidy numbers of equal difficulty. Many candidates are worked at once, and the fair ones are kept."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from math import sqrt
from time import monotonic
from typing import Any

import numpy as np

from app.base import offload
from app.base.deadlines import NEVER, has_passed
from app.base.errors import Refusal
from app.base.numerals import counted
from app.engine.arrays import Flags, Floats
from app.engine.network import Network, with_ones
from app.homework.problems import easy
from app.homework.problems.candidates import CANDIDATES, Candidates, Dice, any_of_each, gates, separable
from app.homework.problems.kinds import KINDS, Conventions, Dimensions, ProblemOptions, dimensions_of
from app.homework.problems.problem import Block, Numbers, Outline, outline_of, plan_for
from app.homework.problems.slips import slipped
from app.homework.problems.worksheet import Worksheet
from app.training.task import Examples, Task

# The search is given up when this many rounds in a row bring nothing new.
_BARREN_ROUNDS = 25
_LARGEST = 30


class Generator:
    """The problem in one place of a paper. A longer class list begins with the same numbers as a shorter one."""

    def __init__(self, number: int, options: ProblemOptions, conventions: Conventions) -> None:
        self._number, self._options, self._conventions = number, options, conventions
        self._kind, self._size, self._is_easy = options.kind, dimensions_of(options), options.level == "easy"
        any_points = np.zeros((self._size.points, self._size.inputs)), np.arange(self._size.points) > 0
        self._plan = plan_for(self._setup(*any_points, layers=None))
        decimals = None if self._is_easy else KINDS[self._kind].decimals
        self.outline: Outline = outline_of(number, self._kind, self._size.steps, conventions.bias, self._plan, decimals)

    def numbers(self, papers: int, seed: int, deadline: float = NEVER) -> list[Numbers]:
        found: dict[bytes, Numbers] = {}
        last_fruitful, began = 0, monotonic()
        for turn in count():
            for key, x, is_positive, params in self._fair(Dice(seed, f"homework/{self._number}", turn)):
                if key not in found:
                    found[key], last_fruitful = self._numbers(x, is_positive, params), turn
                    if len(found) == papers:
                        return list(found.values())
            offload.restart_if_slow()
            if turn - last_fruitful >= _BARREN_ROUNDS or has_passed(deadline):
                break
            if turn > 2 * _BARREN_ROUNDS and papers > _most_by(deadline, began, len(found)):
                break
        shortage = f"only {counted(len(found), 'fair problem')}" if found else "no fair problem"
        raise Refusal("kind", f"The search found {shortage} of this size. {_advice(self._options, self._size)}")

    def _fair(self, dice: Dice) -> Iterator[tuple[bytes, Floats, Flags, Floats]]:
        """Each with a key, which is equal for two that would look the same on paper."""
        size, network = self._size, self._plan.network
        # There are few gates and few easy problems, so a very large class needs larger numbers to go round.
        reach = 1 if dice.turn < _BARREN_ROUNDS else 3
        drawn = (easy.draw if self._is_easy else _draw)(dice, self._kind, size, network, reach)
        targets = np.where(drawn.is_positive, 1.0, network.off)[..., None]
        task = replace(self._plan.task, examples=Examples(with_ones(drawn.x), targets, size.points, are_classes=True))
        with np.errstate(all="ignore"):
            is_fair = self._is_fair(task, drawn)
        used = size.steps * size.batch
        for x, is_positive, params in zip(*(values[is_fair] for values in drawn), strict=True):
            given = params[-1:] if self._kind == "gate" else params
            shown = is_positive[: 0 if self._kind == "forward" else used]
            yield x[:used].tobytes() + shown.tobytes() + given.tobytes(), x, is_positive, params

    def _is_fair(self, task: Task, drawn: Candidates) -> Flags:
        sheet = Worksheet(task, drawn.params)
        if self._kind == "gate":
            return _is_a_fair_gate(sheet.filled([Block(1, "z", 0)]), drawn, self._size)
        sheet.filled(self.outline.blocks)
        codes = np.sort(drawn.x @ 100.0 ** np.arange(self._size.inputs))
        is_varied = np.diff(codes).all(axis=1) & drawn.is_positive.any(axis=1) & ~drawn.is_positive.all(axis=1)
        is_fair = _is_a_fair_trace if self._kind == "perceptron" else _is_a_fair_descent
        return np.asarray(is_varied & (easy.is_fair if self._is_easy else is_fair)(sheet, self.outline, self._size))

    def _numbers(self, x: Floats, is_positive: Flags, params: Floats) -> Numbers:
        solution = params.tolist() if self._kind == "gate" else None
        given = params * (1 - self._plan.network.is_weight) + 0.0 if solution else params
        layers = [{"weights": W[:, :-1].tolist(), "bias": W[:, -1].tolist()} for W in self._plan.network.layers(given)]
        return Numbers(setup=self._setup(x, is_positive, layers), solution=solution)

    def _setup(self, x: Floats, is_positive: Flags, layers: list[dict[str, Any]] | None) -> dict[str, Any]:
        """Nothing is left to a default, which a later release might change."""
        conventions, size, rule = self._conventions, self._size, KINDS[self._kind].rule
        off = 0 if conventions.coding == "0/1" else -1
        smooth = "tanh" if off else "sigmoid"
        hidden, output = ("relu", "identity") if self._is_easy else (self._options.activation or smooth, smooth)
        return {
            "data": {
                "x": x.astype(int).tolist(),
                "y": np.where(is_positive, 1, off).tolist(),
                "classes": [off, 1],
                "validation": 0,
                "scale": "none",
            },
            "model": {
                "hidden": [size.hidden] if size.hidden else [],
                "activation": hidden,
                "output": {"perceptron": "step", "delta": "identity", "logistic": "sigmoid"}.get(rule, output),
                "tie": conventions.tie,
                "bias": "frozen" if self._kind == "gate" else "learned",
                "layers": layers,
            },
            "training": {
                "rule": rule,
                "learning_rate": size.learning_rate,
                "batch_size": size.batch,
                "order": "given",
                "loss": {"logistic": "cross_entropy", "perceptron": "squared"}.get(rule, conventions.loss),
                "reduction": conventions.reduction,
                "coding": conventions.coding,
                "optimizer": "sgd",
            },
        }


def _most_by(deadline: float, began: float, found: int) -> float:
    """How many the search could have found by the deadline, even if it has been very unlucky so far."""
    return (found + 4 * sqrt(found) + 4) * (deadline - began) / (monotonic() - began)


def _draw(dice: Dice, kind: str, size: Dimensions, network: Network, reach: int) -> Candidates:
    if kind == "gate":
        weights, bias = dice.whole("weights", 12 * reach, size.inputs), dice.whole("bias", 99 * reach, 1) / 10
        return gates(np.hstack([weights, bias]))
    if kind == "perceptron":
        params = dice.whole("weights", 3, network.size) * size.learning_rate
    else:
        params = dice.whole("weights", 15 if network.hidden else 9, network.size) / 10
    return separable(dice, dice.whole("x", 2 if network.hidden else 3, size.points, size.inputs), params.round(2))


def _is_a_fair_gate(sheet: Worksheet, drawn: Candidates, size: Dimensions) -> Flags:
    """Every input matters, and the key's own weights do not lean on the tie rule."""
    cube = drawn.is_positive.reshape(-1, *[2] * size.inputs)
    matters = [any_of_each(cube != np.flip(cube, axis)) for axis in range(1, cube.ndim)]
    return np.asarray(np.all(matters, axis=0) & ~any_of_each(sheet.get(1, "z", 0) == 0))


def _is_a_fair_trace(sheet: Worksheet, outline: Outline, size: Dimensions) -> Flags:
    """The same number of updates, exactly one tie, few zeros, and no clean pass to end it early."""
    steps = range(1, size.steps + 1)
    is_mistake = np.stack([any_of_each(sheet.perceptron_error(step) != 0) for step in steps], axis=1)
    ties = np.sum([any_of_each(sheet.get(step, "z", 0) == 0) for step in steps], axis=0)
    whole_passes = (size.steps - 1) // size.points
    passes = is_mistake[:, : whole_passes * size.points].reshape(CANDIDATES, whole_passes, size.points)
    accepted = (sheet.activated(one.step, 0) if one.quantity == "a" else sheet.values[one] for one in outline.blocks)
    cells = np.hstack([values.reshape(CANDIDATES, -1) for values in accepted])
    has_a_line = np.all([any_of_each(sheet.get(step, "weight", 0)[..., :-1] != 0) for step in steps], axis=0)
    is_alike = (is_mistake.sum(axis=1) == size.updates) & (ties == 1)
    return np.asarray(is_alike & np.all(passes.any(axis=2), axis=1) & has_a_line & ((cells == 0).mean(axis=1) <= 0.25))


def _is_a_fair_descent(sheet: Worksheet, outline: Outline, size: Dimensions) -> Flags:
    """Every number is large enough to mark and small enough to write, and the usual slips would show."""
    is_fair = np.ones(CANDIDATES, dtype=bool)
    # Anything smaller, or a weight that moves by less, could be rounded into a mark for writing 0 or for copying.
    smallest = 0.001 if outline.decimals == 4 else 0.003
    for block in outline.blocks:
        step, quantity, layer = block
        values, activation = sheet.values[block], sheet.network.activations[layer]
        if outline.kind == "forward" and (quantity, activation) == ("a", "relu"):
            is_fair &= (values == 0).sum(axis=(1, 2)) == min(1, size.hidden - 1)
            continue
        is_fair &= ~any_of_each((abs(values) < smallest) | ~(abs(values) <= _LARGEST))
        if quantity == "weight":
            before = sheet.weights_before(step, layer)
            is_fair &= ~any_of_each(abs(values - before) < np.where(abs(before) < 1, smallest, 0.006 * abs(before)))
        elif quantity == "z" and activation == "identity":
            # Otherwise one slip of a half or a whole could land on the target, and leave no error to work with.
            is_fair &= ~any_of_each((2 * values).round(9) % 1 == 0)
        elif quantity == "delta" and layer < len(sheet.network.hidden) and step == 1:
            too_early = dict(slipped(sheet, block, values))["updated_too_early"]
            is_fair &= any_of_each(abs(too_early - values) > min(0.0007, 0.0014 * sheet.rate))
    return is_fair


def _advice(options: ProblemOptions, size: Dimensions) -> str:
    if options.level == "easy":
        return "The standard level has more."
    if options.kind == "gate":
        return "A gate of 3 inputs has more."
    if options.kind == "perceptron":
        return f"Try about {size.steps // 2} updates in {size.steps} steps, or more points."
    return f"Try fewer steps or units, or a rate nearer {KINDS[options.kind].rate}."
