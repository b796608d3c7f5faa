"""The last step's working when x is a picture. What would be a list of hundreds of numbers is a picture too."""

import numpy as np

from app.engine.arrays import Floats
from app.images import sums
from app.images.sums import Sum
from app.images.tiles import Tile, inked
from app.plots.arithmetic import Arithmetic
from app.plots.formulas import Equation, equals, factor, number, plain, total, vector
from app.plots.loss_line import loss_line
from app.plots.naming import is_single_unit, unit_name
from app.training.scores import predictions
from app.training.trace import ExampleWork


class ImageArithmetic(Arithmetic):
    def _pixels(self, work: ExampleWork) -> Floats:
        return np.asarray(self.plan.dataset.x[self.plan.rows[work.position]])

    def tile(self, work: ExampleWork) -> Tile:
        return inked(self.plan, self._pixels(work))

    def given(self, work: ExampleWork) -> str:
        dataset, target = self.plan.dataset, equals("y", vector(work.target))
        if not dataset.classes:
            return target
        label = dataset.classes[dataset.labels[self.plan.rows[work.position]]]
        return f"labelled “{label}”" + f", so {target}" * (len(work.target) == 1)

    def _weighted_sum(self, layer: int, weights: Floats, inputs: Floats, bias: float | None = None) -> str:
        if layer:
            return super()._weighted_sum(layer, weights, inputs, bias)
        each = np.nan_to_num(weights * inputs)
        terms = [(float(each[each > 0].sum()), " [for]"), (float(each[each < 0].sum()), " [against]")]
        terms = [term for term in terms if term[0]] or [(0, "")]
        return total(terms if bias is None else [*terms, (bias, "")])

    def summary(self, work: ExampleWork) -> list[Equation]:
        network, classes, last = self.plan.network, self.plan.dataset.classes, work.layers[-1]
        if not classes or network.outputs == 1:
            return super().summary(work)
        said = int(predictions(network, last.z[:, None])[0])
        symbol, values = ("z", last.z) if network.output == "step" else ("a", work.answer)
        reason = f"the largest{' before this step' * bool(self.moment.trace)}, so it reads “{classes[said]}”"
        line = Equation(symbol, "", "", number(values[said]), reason)
        return [line] if network.output == "step" else [line, loss_line(network, work)]

    def _single_update(self, work: ExampleWork) -> list[Equation]:
        bias = [line for line in super()._single_update(work) if line.name not in ("pull", "Δw", "w")]
        if not self._adds_the_picture:
            return bias
        (formula, working), rate = self._error_term(work), self.plan.recipe.learning_rate
        result = f"{factor(-rate * work.layers[0].delta[0])}×x"
        return [
            Equation("Δw", f"η{'×' * formula.startswith('2')}{formula}x", f"{number(rate)}×{working}×x", result),
            *bias,
        ]

    def _update(self) -> list[Equation]:
        """The first layer's is in `pictured`."""
        first = {f"{unit_name(self.plan, 0, unit)}: (w, b)" for unit in range(len(self.layers[0]))}
        return [line for line in super()._update() if line.name not in first]

    @property
    def kept(self) -> list[Equation]:
        """A list of pixels' weights would tell nobody anything."""
        return []

    @property
    def _adds_the_picture(self) -> bool:
        return self.choices == 1 and self.plan.recipe.is_plain_descent

    def pictured(self, work: ExampleWork) -> list[Sum]:
        """What goes above the lines: on the way forward one unit's products, and otherwise the first layer's change."""
        plan, phase, chosen = self.plan, self.phase, self.view.unit
        is_chosen = bool(chosen and chosen[0] == 0)
        unit = chosen[1] if chosen and is_chosen else 0
        is_due = phase.kind == "update" if phase else plan.recipe.rule == "perceptron"
        if not is_single_unit(plan) and (phase == ("forward", 0) or (is_chosen and not phase and not is_due)):
            figure = sums.products(plan, self._pixels(work), self.layers[0][unit])
            remark = "The positive products count for the unit, and the negative ones against it."
            return [figure._replace(unit=self._name(unit), remark=remark)]
        if not self.moment.trace or not (is_due or is_single_unit(plan)):
            return []
        if plan.recipe.rule != "perceptron":
            return [self._change(work, unit)]
        changed = np.flatnonzero((self.layers[0] != self.moment.layers[0]).any(axis=1)).tolist()
        return [self._change(work, unit) for unit in sorted(changed, key=lambda unit: -float(work.target[unit]))]

    def _name(self, unit: int) -> str:
        plan = self.plan
        if is_single_unit(plan):
            return ""
        is_a_class = plan.dataset.classes and not plan.network.hidden
        return f"The unit for “{plan.dataset.classes[unit]}”" if is_a_class else unit_name(plan, 0, unit)

    def _change(self, work: ExampleWork, unit: int) -> Sum:
        plan, delta = self.plan, work.layers[0].delta[unit]
        before, after = self.layers[0][unit, :-1], self.moment.layers[0][unit, :-1]
        if not self._adds_the_picture or not delta:
            return sums.update(plan, before, after)._replace(unit=self._name(unit))
        figure = sums.correction(plan, before, after, -plan.recipe.learning_rate * delta, self._pixels(work))
        if plan.recipe.rule != "perceptron":
            remark = f"Δw = −ηδx, with {plain(equals('δ', number(delta)))}."
        elif delta < 0:
            remark = "It should have fired, so the picture is added."
        else:
            remark = "It should have stayed silent, so the picture is subtracted."
        return figure._replace(unit=self._name(unit), remark=remark)
