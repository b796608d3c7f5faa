"""Help with one cell, in three stages: its formula, the formula with this problem's numbers, and its value."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from app.base.numerals import show, subscript
from app.homework.problems.problem import BIAS_SYMBOLS, Cell, Problem, Quantity, value_symbol, weight_symbol
from app.homework.problems.worksheet import Worksheet, solved, written
from app.plots.naming import source_name, unit_name

_FUNCTIONS = {
    "identity": "{z}",
    "sigmoid": "1 / (1 + exp(−{z}))",
    "tanh": "tanh({bare})",
    "relu": "max({bare}, 0)",
    "leaky_relu": "max({bare}, 0.01×{z})",
}
_SLOPES = {"sigmoid": "{a}×(1 − {a})", "tanh": "(1 − {a}²)"}
_STRAIGHT_SLOPES = {
    "identity": "A linear unit's slope is 1.",
    "relu": "A ReLU's slope f′(z) is 1 if z > 0, and 0 otherwise.",
    "leaky_relu": "A leaky ReLU's slope f′(z) is 1 if z > 0, and 0.01 otherwise.",
}


class Hint(NamedTuple):
    advice: str  # The formula in words.
    symbol: str
    formula: str
    numbers: str
    value: str
    is_exact: bool = True


def in_decimals(value: float, decimals: int) -> str:
    """With no zeros at the end if it is exact."""
    text = f"{round(value, decimals) + 0.0:.{decimals}f}"
    return (text.rstrip("0").rstrip(".") if abs(float(text) - value) < 1e-12 else text).replace("-", "−")


@dataclass(frozen=True, eq=False)
class Hints:
    problem: Problem

    @cached_property
    def _sheet(self) -> Worksheet:
        return solved(self.problem)

    def of(self, cell: Cell) -> Hint:
        if self.problem.outline.kind == "gate":
            return self._of_a_gate(cell)
        advice, symbol, formula, numbers = self._parts(cell)
        value = written(self.problem, self._sheet, cell)
        text = in_decimals(value, self.problem.outline.decimals or 6)
        return Hint(advice, symbol, formula, numbers, text, abs(float(text.replace("−", "-")) - value) < 1e-12)

    def _parts(self, cell: Cell) -> tuple[str, str, str, str]:
        is_a_step_unit = self._sheet.network.output == "step"
        match cell.quantity:
            case "z":
                return self._z(cell)
            case "a":
                return self._prediction(cell) if is_a_step_unit else self._activation(cell)
            case "delta":
                return self._hidden_delta(cell) if cell.layer < len(self._sheet.network.hidden) else self._delta(cell)
            case "gradient":
                return self._gradient(cell)
        return self._correction(cell) if is_a_step_unit else self._descent(cell)

    def _number(self, value: float) -> str:
        """One place more than an answer needs, so that working from it gives the answer."""
        return in_decimals(float(value), (self.problem.outline.decimals or 5) + 1)

    def _factor(self, value: float) -> str:
        return f"({self._number(value)})" if value < 0 else self._number(value)

    def _read(self, cell: Cell, quantity: Quantity) -> float:
        """Another number of the same unit and point."""
        return float(self._sheet.values[cell.block._replace(quantity=quantity)][self.problem.index(cell)])

    def _target(self, cell: Cell) -> float:
        return float(self._sheet.targets(cell.step)[self.problem.index(cell)])

    def _weight_symbol(self, cell: Cell) -> str:
        plan, bias = self.problem.plan, self.problem.outline.bias
        if not plan.network.hidden:
            return weight_symbol(plan, bias, cell.layer, cell.unit, cell.column or 0)
        return BIAS_SYMBOLS[bias] if self._is_bias(cell) else "w"

    def _is_bias(self, cell: Cell) -> bool:
        return cell.column == self._sheet.network.shapes[cell.layer][1] - 1

    def _z(self, cell: Cell) -> tuple[str, str, str, str]:
        plan, (unit, place) = self.problem.plan, self.problem.index(cell)
        *weights, bias = self._sheet.weights_before(cell.step, cell.layer)[unit]
        inputs = self._sheet.inputs(cell.step, cell.layer)[:-1, place]
        sign = self.problem.sign(cell.layer, len(weights))
        operator = "+" if sign > 0 else "−"
        symbols = (f"w{subscript(i + 1)}×{source_name(plan, cell.layer, i)}" for i in range(len(weights)))
        terms = (f"{self._factor(w)}×{self._factor(x)}" for w, x in zip(weights, inputs, strict=True))
        advice = f"Multiply each input by its weight, add up, and {'add the bias' if sign > 0 else 'subtract θ'}."
        advice += " This unit's inputs are the a of the units before it." * (cell.layer > 0)
        advice += f" Use the weights after step {cell.step - 1}." * (cell.step > 1)
        formula = f"{' + '.join(symbols)} {operator} {BIAS_SYMBOLS[self.problem.outline.bias]}"
        return advice, "z", formula, f"{' + '.join(terms)} {operator} {self._factor(sign * bias)}"

    def _activation(self, cell: Cell) -> tuple[str, str, str, str]:
        name, z = self._sheet.network.activations[cell.layer], self._read(cell, "z")
        advice = "A linear unit does not change z." if name == "identity" else "Put this unit's z into its function."
        function = _FUNCTIONS[name]
        return advice, "a", function.format(z="z", bare="z"), function.format(z=self._factor(z), bare=self._number(z))

    def _prediction(self, cell: Cell) -> tuple[str, str, str, str]:
        network, z = self._sheet.network, self._read(cell, "z")
        rule = f"1 if {{z}} {'≥' if network.tie == 'fires' else '>'} 0, otherwise {show(network.off)}"
        advice, numbers = "Only the sign of z matters.", rule.format(z=self._number(z))
        if network.tie == "mistake":
            advice += " If z = 0, the point counts as a mistake, so ŷ is the opposite of y."
            numbers = numbers if z else f"the opposite of {show(self._target(cell))}"
        return advice, value_symbol(self.problem.plan, "a"), rule.format(z="z"), numbers

    def _slope(self, cell: Cell) -> tuple[str, str, str]:
        """What to say of it, its formula and its numbers."""
        name = self._sheet.network.activations[cell.layer]
        if slope := _SLOPES.get(name):
            return "", slope.format(a="a"), slope.format(a=self._factor(self._read(cell, "a")))
        value = self._sheet.slope(cell.step, cell.layer)[self.problem.index(cell)]
        return f" {_STRAIGHT_SLOPES[name]}", "f′(z)", self._number(value)

    def _delta(self, cell: Cell) -> tuple[str, str, str, str]:
        network = self._sheet.network
        formula, numbers = "a − y", f"{self._number(self._read(cell, 'a'))} − {self._factor(self._target(cell))}"
        if network.loss == "cross_entropy":
            coding = " Count y = −1 as 0." * (self.problem.plan.settings.training.coding != "0/1")
            return f"With this loss, δ is just the output minus the target.{coding}", "δ", formula, numbers
        advice = "Subtract the target from the output."
        if network.output != "identity":
            said, slope, its_numbers = self._slope(cell)
            advice = f"Subtract the target from the output, and multiply by the unit's slope.{said}"
            formula, numbers = f"({formula})×{slope}", f"({numbers})×{its_numbers}"
        if network.loss == "mse":
            doubled = "2×({})" if network.output == "identity" else "2×{}"
            advice += " The loss has no ½, so there is a factor of 2."
            formula, numbers = doubled.format(formula), doubled.format(numbers)
        return advice, "δ", formula, numbers

    def _hidden_delta(self, cell: Cell) -> tuple[str, str, str, str]:
        plan, (unit, place), (said, slope, its_numbers) = self.problem.plan, self.problem.index(cell), self._slope(cell)
        weights = self._sheet.weights_before(cell.step, cell.layer + 1)[:, unit]
        deltas = self._sheet.get(cell.step, "delta", cell.layer + 1)[:, place]
        terms = " + ".join(f"{self._factor(w)}×{self._factor(d)}" for w, d in zip(weights, deltas, strict=True))
        name, after = unit_name(plan, cell.layer, unit), unit_name(plan, cell.layer + 1, 0)
        advice = f"Send δ back along the weight from {name} to {after}, as it was before this step."
        advice += f" Then multiply by the slope of {name}.{said}"
        if len(weights) > 1:
            return advice, "δ", f"{slope}×Σwδ", f"{its_numbers}×({terms})"
        return advice, "δ", f"{slope}×w×(δ of {after})", f"{its_numbers}×{terms}"

    def _gradient(self, cell: Cell) -> tuple[str, str, str, str]:
        plan, (unit, column) = self.problem.plan, self.problem.index(cell)
        sign, deltas = self.problem.sign(cell.layer, column), self._sheet.get(cell.step, "delta", cell.layer)[unit]
        inputs = sign * self._sheet.inputs(cell.step, cell.layer)[column]
        numbers = " + ".join(f"{self._factor(d)}×{self._factor(x)}" for d, x in zip(deltas, inputs, strict=True))
        whose = f" of {unit_name(plan, cell.layer, unit)}" * bool(plan.network.hidden)
        if self._is_bias(cell):
            advice, source = (
                f"Multiply δ{whose} by this weight's input, which is always {show(sign)}.",
                self._factor(sign),
            )
        else:
            advice, source = (
                f"Multiply δ{whose} by the input that this weight carries.",
                source_name(plan, cell.layer, column),
            )
        formula = f"δ×{source}"
        if len(deltas) > 1:
            formula = f"{plan.recipe.reduction} of {formula}"
            numbers = f"({numbers}) / {len(deltas)}" if plan.recipe.reduction == "mean" else numbers
        return advice, f"∂loss/∂{self._weight_symbol(cell)}", formula, numbers

    def _before(self, cell: Cell) -> str:
        before = self._sheet.weights_before(cell.step, cell.layer)[self.problem.index(cell)]
        return self._number(self.problem.sign(cell.layer, cell.column) * before)

    def _descent(self, cell: Cell) -> tuple[str, str, str, str]:
        symbol, gradient = (
            self._weight_symbol(cell),
            self.problem.sign(cell.layer, cell.column) * self._read(cell, "gradient"),
        )
        numbers = f"{self._before(cell)} − {self._number(self._sheet.rate)}×{self._factor(gradient)}"
        return "Move the weight against its gradient.", f"new {symbol}", f"{symbol} − η×gradient", numbers

    def _correction(self, cell: Cell) -> tuple[str, str, str, str]:
        sheet, symbol, column = self._sheet, self._weight_symbol(cell), cell.column or 0
        y, answer = sheet.targets(cell.step)[0, 0], sheet.get(cell.step, "a", 0)[0, 0]
        operator, halved = "+" if self.problem.sign(0, column) > 0 else "−", " / 2" * bool(sheet.network.off)
        formula = f"{symbol} {operator} η×(y − ŷ)"
        numbers = f"{self._before(cell)} {operator} {self._number(sheet.rate)}×({show(y)} − {self._factor(answer)})"
        if not self._is_bias(cell):
            formula += f"×{source_name(self.problem.plan, 0, column)}"
            numbers += f"×{self._factor(sheet.inputs(cell.step, 0)[column, 0])}"
        advice = "Start from the row above. If ŷ is right, y − ŷ is 0 and the weight stays as it is."
        return advice, f"new {symbol}", formula + halved, numbers + halved

    def _of_a_gate(self, cell: Cell) -> Hint:
        plan, outline = self.problem.plan, self.problem.outline
        sign = self.problem.sign(0, plan.network.inputs)
        operator, bias = "+" if sign > 0 else "−", self._factor(sign * plan.starting_params()[-1])
        fires, is_silent = ("≥", "<") if plan.network.tie == "fires" else (">", "≤")
        weights = [one.label for one in outline.cells]
        sums = (" + ".join(w for w, x in zip(weights, row, strict=True) if x) for row in plan.dataset.x)
        conditions = (
            f"{total} {operator} {bias} {fires if label else is_silent} 0"
            for total, label in zip(sums, plan.dataset.labels, strict=True)
            if total
        )
        values = {one.label: self._number(written(self.problem, self._sheet, one)) for one in outline.cells}
        others = " and ".join(f"{label} = {value}" for label, value in values.items() if label != cell.label)
        terms = " + ".join(f"{w}×{x}" for w, x in zip(weights, plan.input_names, strict=True))
        return Hint(
            f"Each row is one condition: z {fires} 0 where y = 1, and z {is_silent} 0 in the other rows.",
            "",
            f"z = {terms} {operator} {BIAS_SYMBOLS[outline.bias]}",
            "\n".join(conditions),
            f"{cell.label} = {values[cell.label]} works, with {others}",
        )
