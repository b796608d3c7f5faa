"""The last step's working, line by line: for a single unit, for a phase of a network, or for one weight."""

from dataclasses import dataclass
from functools import cached_property

from app.base.numerals import show
from app.engine.arrays import Floats
from app.plots.formulas import (
    Equation,
    bracketed,
    difference,
    equals,
    factor,
    number,
    plain,
    rounded,
    total,
    vector,
    weighted_sum,
)
from app.plots.kept import kept_lines
from app.plots.loss_line import loss_line
from app.plots.naming import TIES, unit_name
from app.plots.phases import Phase, phase_of
from app.plots.worked_example import worked_example, worked_index
from app.runs.moment import Moment
from app.runs.planning import Plan
from app.runs.view import View
from app.training.trace import ExampleWork, Trace

MOST_UNITS = 10


@dataclass(frozen=True, eq=False)
class Arithmetic:
    moment: Moment
    view: View

    @property
    def plan(self) -> Plan:
        return self.moment.plan

    @cached_property
    def params(self) -> Floats:
        return self.moment.trace.before if self.moment.trace else self.moment.progress.params

    @cached_property
    def layers(self) -> list[Floats]:
        return self.plan.network.layers(self.params)

    @cached_property
    def work(self) -> ExampleWork | None:
        return worked_example(self.moment, self.view)

    @property
    def choices(self) -> int:
        """How many examples there are to page through."""
        return len(self.moment.trace.rows) if self.moment.trace else self.plan.task.examples.training_count

    @property
    def index(self) -> int:
        """Which of them is shown."""
        return worked_index(self.moment, self.view)

    @property
    def phase(self) -> Phase | None:
        return phase_of(self.plan.network, self.view.phase)

    def given(self, work: ExampleWork) -> str:
        return f"{equals('x', vector(work.layers[0].inputs[:-1]))}, {equals('y', vector(work.target))}"

    def single_unit(self, work: ExampleWork) -> list[Equation]:
        lines = self._forward(work, 0, named=False)
        if not self.moment.trace:
            return lines
        if self.plan.recipe.rule == "perceptron" and self.choices == 1 and not work.layers[0].delta.any():
            return [*lines, Equation("Δw", "", "", "0", "ŷ is right, so nothing changes")]
        return [*lines, *self._single_update(work)]

    def _error_term(self, work: ExampleWork) -> tuple[str, str]:
        """What multiplies ηx in a single unit's update: its formula, and its working."""
        network, layer = self.plan.network, work.layers[0]
        error, y, a = -layer.delta[0], work.target[0], layer.a[0]
        if network.output == "step":
            formula = "y" if network.off else "(y − ŷ)"
            working = factor(error) if network.off else f"({number(y)} − {number(y - error)})"
        elif network.loss == "cross_entropy" or network.output == "identity":
            formula, working = "(y − a)", f"({number(y)} − {factor(a)})"
        else:
            formula, working = "(y − a)f′(z)", f"({number(y)} − {factor(a)})×{number(layer.slope[0])}"
        if network.loss == "mse" and network.output != "step":
            formula, working = f"2{formula}", f"2×{working}"
        return formula, working

    def _single_update(self, work: ExampleWork) -> list[Equation]:
        trace, recipe, layer = self.moment.trace, self.plan.recipe, work.layers[0]
        assert trace
        change, gradient = difference(trace.before, trace.after), trace.gradient()
        error, (formula, working) = -layer.delta[0], self._error_term(work)
        rate, x = number(recipe.learning_rate), bracketed(layer.inputs[:-1])
        if recipe.is_plain_descent and self.choices == 1:
            lines = [
                Equation(
                    "Δw", f"η{'×' * formula.startswith('2')}{formula}x", f"{rate}×{working}×{x}", vector(change[:-1])
                )
            ]
            bias_step = f"{rate}×{factor(error)}"
        else:
            lines = [
                Equation("pull", f"{formula}x", f"{working}×{x}", vector(error * layer.inputs[:-1]), "this point's")
            ]
            combined = f"{recipe.reduction} of {self.choices:,} pulls" + " − penalty" * bool(recipe.l1 or recipe.l2)
            if recipe.optimizer == "sgd" and not recipe.momentum:
                lines.append(
                    Equation("Δw", f"η×({combined})", f"{rate}×{bracketed(-gradient[:-1])}", vector(change[:-1]))
                )
                bias_step = f"{rate}×{factor(-gradient[-1])}"
                if not recipe.frozen_bias:
                    lines.append(self._pull_on_the_bias(formula, -gradient[-1]))
            else:
                lines.append(Equation("Δw", "", "", vector(change[:-1]), self._optimizer_remark))
                bias_step = factor(change[-1])
        lines.append(
            Equation("w", "", f"{vector(trace.before[:-1])} + {bracketed(change[:-1])}", vector(trace.after[:-1]))
        )
        name, sign = ("θ", -1) if self.view.threshold else ("b", 1)
        working = (
            "" if recipe.frozen_bias else f"{number(sign * trace.before[-1])} {'+' if sign > 0 else '−'} {bias_step}"
        )
        return [*lines, Equation(name, "", working, number(sign * trace.after[-1]), "frozen" * recipe.frozen_bias)]

    def _pull_on_the_bias(self, formula: str, pull: float) -> Equation:
        """Its input is always 1, so each point pulls by its error alone."""
        trace, reduction = self.moment.trace, self.plan.recipe.reduction
        assert trace
        working = self._over_the_batch(trace, 0, 0, -1, sign=-1)
        return Equation("pull on b", f"{reduction} of {formula}", working, number(pull))

    @property
    def _optimizer_remark(self) -> str:
        recipe = self.plan.recipe
        return (
            f"with momentum {show(recipe.momentum)}" if recipe.momentum else f"by {recipe.optimizer.replace('_', ' ')}"
        )

    @property
    def kept(self) -> list[Equation]:
        """What the step did to the average or the pocket."""
        units = [f"kept {unit_name(self.plan, 0, unit)}" for unit in range(len(self.layers[0]))]
        return kept_lines(self.moment, units if len(units) > 1 else ["kept"], self.view.threshold)

    def contest(self, work: ExampleWork) -> list[Equation]:
        """Under argmax: every unit's score, the winner, and the two corrections."""
        last = len(self.layers) - 1
        z, winner, truth = work.layers[last].z, int(work.answer.argmax()), int(work.target.argmax())
        lines = [line._replace(remark="") for line in self._forward(work, last, named=True)]
        reason = "the first of equals" if (z == z[winner]).sum() > 1 else "the largest"
        outcome = "and it is right" if winner == truth else f"but it should be {unit_name(self.plan, last, truth)}"
        lines.append(Equation("winner", "", "", unit_name(self.plan, last, winner), f"{reason}, {outcome}"))
        if not self.moment.trace or self.choices > 1:
            return [*lines, *self._update()]
        if winner == truth:
            return [*lines, Equation("Δw", "", "", "0", "nothing changes")]
        return [*lines, self._correction(work, truth, "+"), self._correction(work, winner, "−")]

    def _correction(self, work: ExampleWork, unit: int, sign: str) -> Equation:
        recipe, name = self.plan.recipe, unit_name(self.plan, 0, unit)
        w, x, moving = ("w", "x", slice(-1)) if recipe.frozen_bias else ("(w, b)", "(x, 1)", slice(None))
        step = f"{number(recipe.learning_rate)}×{bracketed(work.layers[0].inputs[moving])}"
        working, after = f"{vector(self.layers[0][unit, moving])} {sign} {step}", self.moment.layers[0][unit, moving]
        return Equation(name, f"{w} {sign} η{x}", working, vector(after))

    def summary(self, work: ExampleWork) -> list[Equation]:
        if self.plan.network.argmax:
            return self.contest(work)
        last, remark = work.layers[-1], "the output" + " before this step" * bool(self.moment.trace)
        shown = (
            _output(self.plan.network.output, last.z[0], work.answer[0]) if len(last.a) == 1 else vector(work.answer)
        )
        return [Equation("a", "", "", shown, remark), loss_line(self.plan.network, work)]

    def at_the_output(self, work: ExampleWork) -> list[Equation]:
        """Where the forward pass turns back. Of several outputs, that with the highest target stands for the rest."""
        if self.plan.network.argmax:
            return self.summary(work)
        last, unit = len(self.layers) - 1, int(work.target[:MOST_UNITS].argmax())
        return [
            self._forward(work, last, named=True)[unit],
            loss_line(self.plan.network, work),
            self._delta(work, last, unit),
        ]

    def of_phase(self, work: ExampleWork, phase: Phase) -> list[Equation]:
        if phase.kind == "forward":
            return self._forward(work, phase.layer, named=True)
        if phase.kind == "error":
            return [loss_line(self.plan.network, work)]
        if phase.kind == "backward":
            return [
                self._delta(work, phase.layer, unit) for unit in range(min(len(self.layers[phase.layer]), MOST_UNITS))
            ]
        return self._update()

    def _weighted_sum(self, layer: int, weights: Floats, inputs: Floats, bias: float | None = None) -> str:
        return weighted_sum(weights, inputs, bias)

    def _forward(self, work: ExampleWork, index: int, named: bool) -> list[Equation]:
        network, layer, lines = self.plan.network, work.layers[index], []
        function, applied = network.activations[index], network.activation(index).formula
        for unit, weights in enumerate(self.layers[index][:MOST_UNITS]):
            z, bias = layer.z[unit], weights[-1]
            a = (work.answer if layer is work.layers[-1] else layer.a)[unit]
            working = self._weighted_sum(index, weights[:-1], layer.inputs[:-1], bias)
            if self.view.threshold:
                working = f"{self._weighted_sum(index, weights[:-1], layer.inputs[:-1])} − {factor(-bias)}"
            if named:
                lines.append(
                    Equation(
                        unit_name(self.plan, index, unit) + ": z",
                        "",
                        working,
                        number(z),
                        equals(f"a = {applied}", _output(function, z, a)) + _passed_on(a, layer.mask[unit]),
                        is_silenced=not layer.mask[unit],
                    )
                )
                continue
            lines.append(Equation("z", "w·x − θ" if self.view.threshold else "w·x + b", working, number(z)))
            if function == "step":
                reason = f"z = 0, which {TIES[network.tie]}" if z == 0 else f"z {'>' if z > 0 else '<'} 0"
                if z == 0 and network.tie == "mistake":
                    reason += ", so ŷ counts as the wrong answer"
                lines.append(Equation("ŷ", "", "", number(a), f"since {reason}"))
            else:
                lines.append(Equation("a", applied, "", _output(function, z, a)))
        return lines

    def _delta(self, work: ExampleWork, index: int, unit: int) -> Equation:
        """δ = ∂loss/∂z for one unit."""
        network, layer = self.plan.network, work.layers[index]
        name, a, delta = f"{unit_name(self.plan, index, unit)}: δ", layer.a[unit], number(layer.delta[unit])
        slope = network.activation(index).slope_formula.format(a=factor(a), slope=number(layer.slope[unit]))
        if index < len(network.hidden):
            sent_back = weighted_sum(self.layers[index + 1][:, unit], work.layers[index + 1].delta)
            if (mask := layer.mask[unit]) != 1:
                return Equation(name, "mask×f′(z)×Σwδ", f"{number(mask)}×{slope}×({sent_back})", delta, "", not mask)
            return Equation(name, "f′(z)×Σwδ", f"{slope}×({sent_back})", delta)
        miss = f"{number(a)} − {factor(work.target[unit])}"
        if network.output == "step":
            return Equation(name, "sign of ŷ − y", "", delta)
        if network.loss == "cross_entropy" or network.output == "identity":
            formula, working = "a − y", miss
        elif network.output == "softmax":
            shared = factor(float(layer.a @ (layer.a - work.target)))
            formula, working = "a×(a − y − Σa(a − y))", f"{number(a)}×({miss} − {shared})"
        else:
            formula, working = "(a − y)×f′(z)", f"({miss})×{slope}"
        if network.loss == "mse":
            each = f" / {network.outputs}" * (network.outputs > 1)
            formula, working = f"2×({formula}){each}", f"2×({working}){each}"
        return Equation(name, formula, working, delta)

    def _update(self) -> list[Equation]:
        trace, lines = self.moment.trace, []
        if not trace:
            return []
        changes = self.plan.network.layers(difference(trace.before, trace.after))
        for index, (before, change, after) in enumerate(zip(self.layers, changes, self.moment.layers, strict=True)):
            for unit in range(min(len(before), MOST_UNITS)):
                working = f"{vector(before[unit])} + {vector(change[unit])}"
                lines.append(Equation(f"{unit_name(self.plan, index, unit)}: (w, b)", "", working, vector(after[unit])))
        return lines

    def of_weight(self, work: ExampleWork, layer: int, unit: int, column: int) -> list[Equation]:
        """The chain rule for one weight, beside a finite difference."""
        trace, recipe = self.moment.trace, self.plan.recipe
        delta, source = work.layers[layer].delta[unit], work.layers[layer].inputs[column]
        lines = [
            self._delta(work, layer, unit)._replace(name="δ"),
            Equation("∂loss/∂w", "δ×input", f"{number(delta)}×{factor(source)}", number(delta * source)),
        ]
        if not trace or recipe.rule == "perceptron":
            return lines
        check = trace.weight(layer, unit, column)
        if self.choices > 1 or check.penalty_gradient:
            formula = f"{recipe.reduction} over {self.choices:,} points" + " + penalty" * bool(check.penalty_gradient)
            working = self._over_the_batch(trace, layer, unit, column)
            if check.penalty_gradient:
                sign = "−" if check.penalty_gradient < 0 else "+"
                working = f"{working or number(check.data_gradient)} {sign} {number(abs(check.penalty_gradient))}"
            lines.append(Equation("g", formula, working, number(check.gradient)))
        nudged = f"({show(check.loss_above, 11)} − {show(check.loss_below, 11)}) / {show(2 * check.nudge, 7)}"
        lines.append(Equation("check", "nudging w both ways", nudged, number(check.finite_difference)))
        if recipe.frozen_bias and column == len(self.layers[layer][unit]) - 1:
            return [*lines, Equation("w", "", "", number(check.after), "frozen")]
        if recipe.optimizer == "sgd" and not recipe.momentum:
            working = f"{number(check.before)} − {number(recipe.learning_rate)}×{factor(check.gradient)}"
            return [*lines, Equation("w", "w − ηg", working, number(check.after))]
        working = total([(check.before, ""), (check.change, "")])
        return [*lines, Equation("w", "", working, number(check.after), self._optimizer_remark)]

    def _over_the_batch(self, trace: Trace, layer: int, unit: int, column: int, sign: int = 1) -> str:
        """Each point's δ×input, summed or averaged, if there are few enough to write out."""
        if not 1 < self.choices <= MOST_UNITS:
            return ""
        works = [trace.example(index).layers[layer] for index in range(self.choices)]
        terms = total((sign * work.delta[unit] * work.inputs[column], "") for work in works)
        return f"({terms}) / {len(works)}" if self.plan.recipe.reduction == "mean" else terms


def _output(function: str, z: float, a: float) -> str:
    """Far from 0 a smooth unit's output looks whole, but it never is."""
    return rounded(a) if z and function in ("sigmoid", "tanh", "softmax") else number(a)


def _passed_on(a: float, mask: float) -> str:
    """What dropout makes of an activation."""
    if mask in (0, 1):
        return "" if mask else ", but it is silenced"
    return ", and it passes on " + equals(f"a×{plain(number(mask))}", number(a * mask))
