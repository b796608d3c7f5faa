"""A problem's worked key, in the lines that the playground writes for the same step."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.engine.arrays import Floats
from app.homework.problems.problem import BIAS_SYMBOLS, Block, Cell, Problem, weight_symbol
from app.homework.problems.worksheet import Worksheet, solved, written
from app.homework.showing.figures import Grid, grid_of
from app.homework.showing.hints import in_decimals
from app.homework.showing.layout import given
from app.plots.arithmetic import Arithmetic
from app.plots.formulas import Equation, factor, number, total
from app.plots.naming import is_single_unit
from app.plots.phases import Phase, phases_of
from app.runs.moment import Moment
from app.runs.view import View
from app.training.progress import Progress
from app.training.trace import ExampleWork, work_through


@dataclass(frozen=True, eq=False)
class Working:
    problem: Problem

    @cached_property
    def _sheet(self) -> Worksheet:
        return solved(self.problem)

    def answer(self, cell: Cell) -> str:
        if question := self.problem.outline.question:
            return given(question.answer or 0)
        return in_decimals(written(self.problem, self._sheet, cell), self.problem.outline.decimals or 6)

    @property
    def grid(self) -> Grid | None:
        """A step unit's has the line that it ends with."""
        is_a_step_unit = self.problem.outline.kind in ("gate", "perceptron")
        return grid_of(self.problem, self._params(self.problem.outline.steps) if is_a_step_unit else None)

    def groups(self) -> list[tuple[str, list[Equation]]]:
        """Each has a title."""
        outline, groups = self.problem.outline, []
        if outline.kind == "gate":
            return self._of_a_gate()
        for step in range(1, outline.steps + 1):
            sums, rows = self._arithmetic(step), self._sheet.rows(step)
            title = f"Step {step}, " if outline.steps > 1 else ""
            for index, row in enumerate(rows):
                assert sums.moment.trace
                lines = self._of_a_point(sums, sums.moment.trace.example(index))
                groups.append((f"{title}point {row + 1}".capitalize(), [self._renamed(line) for line in lines]))
            if weights := [cell for cell in outline.cells if (cell.step, cell.quantity) == (step, "gradient")]:
                recipe = self.problem.plan.recipe
                gradient, weight = "δ×input" + " + λw" * bool(recipe.l2), "w − η×gradient"
                weight += " + μ×(its last change)" * bool(recipe.momentum and step > 1)
                groups.append((f"{title}gradients: {gradient}".capitalize(), [self._gradient(c) for c in weights]))
                groups.append((f"{title}new weights: {weight}".capitalize(), [self._weight(c) for c in weights]))
        return groups

    def _params(self, step: int) -> Floats:
        layers = range(len(self.problem.plan.network.shapes))
        return np.concatenate([self._sheet.get(step, "weight", layer).ravel() for layer in layers])

    def _arithmetic(self, step: int) -> Arithmetic:
        before = self._params(step - 1)
        after = before if self.problem.outline.kind == "forward" else self._params(step)
        return self._arithmetic_at(Progress(after, before, before, np.array(self._sheet.rows(step))))

    def _arithmetic_at(self, progress: Progress) -> Arithmetic:
        moment = Moment(self.problem.plan, progress, np.empty(0), progress)
        return Arithmetic(moment, View(threshold=self.problem.outline.bias == "theta"))

    def _of_a_gate(self) -> list[tuple[str, list[Equation]]]:
        plan, params = self.problem.plan, self._params(1)
        sums = self._arithmetic_at(Progress.at_start(params))
        return [
            (f"Row {row + 1}", [self._renamed(line) for line in sums.single_unit(work_through(plan.task, params, row))])
            for row in self._sheet.rows(1)
        ]

    def _of_a_point(self, sums: Arithmetic, work: ExampleWork) -> list[Equation]:
        kind, network = self.problem.outline.kind, self.problem.plan.network
        if kind == "perceptron" and network.outputs == 1:
            return sums.single_unit(work)
        if kind == "perceptron" and network.argmax:
            return sums.contest(work)
        if kind == "perceptron":
            return [*sums.of_phase(work, Phase("forward", 0)), *sums.of_phase(work, Phase("update", 0))]
        wanted = ("forward",) if kind == "forward" else ("forward", "error", "backward")
        lines = [line for phase in phases_of(network) if phase.kind in wanted for line in sums.of_phase(work, phase)]
        return lines if network.hidden else [line._replace(name=line.name.removeprefix("out: ")) for line in lines]

    def _renamed(self, line: Equation) -> Equation:
        """The playground has no w₀."""
        bias = BIAS_SYMBOLS[self.problem.outline.bias]
        name = bias if line.name == "b" else line.name
        if bias != "b" and "(w, b)" in line.name + line.formula:
            line = line._replace(remark="where b = −θ" if bias == "θ" else f"where b is {bias}")
        return line._replace(name=name, formula=line.formula.replace("w·x + b", f"w·x + {bias}"))

    def _symbol(self, cell: Cell) -> str:
        return weight_symbol(self.problem.plan, self.problem.outline.bias, cell.layer, cell.unit, cell.column or 0)

    def _gradient(self, cell: Cell) -> Equation:
        sheet, (unit, column) = self._sheet, self.problem.index(cell)
        deltas = sheet.get(cell.step, "delta", cell.layer)[unit]
        inputs = self.problem.sign(cell.layer, column) * sheet.inputs(cell.step, cell.layer)[column]
        working = total((delta, f"×{factor(source)}") for delta, source in zip(deltas, inputs, strict=True))
        if len(deltas) > 1 and sheet.task.recipe.reduction == "mean":
            working = f"({working}) / {len(deltas)}"
        if sheet.task.recipe.l2 and column < sheet.network.shapes[cell.layer][1] - 1:
            working += (
                f" + {number(sheet.task.recipe.l2)}×{factor(sheet.weights_before(cell.step, cell.layer)[unit, column])}"
            )
        name = self._symbol(cell) if is_single_unit(self.problem.plan) else f"({self._symbol(cell)})"
        return Equation(f"∂loss/∂{name}", "", working, number(written(self.problem, sheet, cell)))

    def _weight(self, gradient: Cell) -> Equation:
        def value(block: Block) -> float:
            sign = self.problem.sign(gradient.layer, gradient.column)
            return sign * float(self._sheet.values[block][self.problem.index(gradient)])

        step, _, layer = gradient.block
        before, after = value(Block(step - 1, "weight", layer)), value(Block(step, "weight", layer))
        working = f"{number(before)} − {number(self._sheet.rate)}×{factor(value(gradient.block))}"
        if (mu := self._sheet.task.recipe.momentum) and step > 1:
            working += f" + {number(mu)}×{factor(round(before - value(Block(step - 2, 'weight', layer)), 12))}"
        return Equation(self._symbol(gradient), "", working, number(after))
