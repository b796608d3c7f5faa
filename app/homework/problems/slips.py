"""The usual slips, and the number that each would put in a cell."""

from typing import NamedTuple

import numpy as np

from app.engine.arrays import Floats
from app.engine.losses import scale
from app.homework.problems.problem import Block
from app.homework.problems.worksheet import Worksheet


class Slip(NamedTuple):
    title: str
    advice: str  # It may be shown while homework is open, so it holds no number.


SLIPS = {
    "wrong_sign": Slip("The wrong sign", "This is what you get with one wrong sign."),
    "bias_forgotten": Slip("The bias forgotten", "This is what you get if the bias is left out."),
    "slope_left_out": Slip("The slope left out", "This is what you get without the slope f′(z)."),
    "slope_added": Slip("A slope too many", "This has a factor a(1 − a), which cross-entropy cancels."),
    "updated_too_early": Slip(
        "Weights updated too early", "This uses the new weights. Send δ back along the weights from before the step."
    ),
    "old_weights": Slip("Old weights used", "This uses the weights from before the last step."),
    "other_tie": Slip("The other tie rule", "This follows another rule for z = 0 than the one in the question."),
    "other_coding": Slip("The other coding", "This mixes up 0 and −1. See which of them the question uses."),
    "other_half": Slip("The ½ in the loss", "This is twice or half the right value. See whether the loss has a ½."),
    "other_reduction": Slip("Sum and mean mixed up", "This mixes up the sum and the mean over the points."),
    "rate_left_out": Slip("The rate left out", "This is what you get without the rate η."),
    "momentum_left_out": Slip("Momentum left out", "This is what you get without the momentum from the step before."),
    "not_updated": Slip("An update missed", "This is the weight from before the step."),
    "needless_update": Slip("An update too many", "This corrects a prediction that was right."),
    "too_few_digits": Slip("Too few digits", "This is rounded too far."),
    "nothing_to_follow": Slip(
        "Nothing left to work out", "This follows from a slip that left nothing to work out, so it earns no mark."
    ),
    "too_many_slips": Slip("After too many slips", "This follows from more than three slips, so it earns no mark."),
    "unreadable": Slip("Not a number", "This cannot be read as a number."),
    "wrong_gate": Slip("Another gate", "These weights get a row of the table wrong."),
}


def slipped(sheet: Worksheet, block: Block, right: Floats) -> list[tuple[str, Floats]]:
    """Where two slips give the same number, the first is the likelier."""
    step, quantity, layer = block
    match quantity:
        case "z":
            return _of_z(sheet, step, layer, right)
        case "a" if sheet.network.activations[layer] == "step":
            off, is_a_tie = sheet.network.off, (sheet.get(step, "z", layer) == 0) & (not sheet.network.argmax)
            return [
                ("other_tie", np.where(is_a_tie, 1 + off - right, right)),
                ("other_coding", np.where(right == off, -1 - off, right)),
            ]
        case "a":
            return [("wrong_sign", sheet.network.activation(layer).function(-sheet.get(step, "z", layer)))]
        case "delta":
            return [("wrong_sign", -right), *_of_delta(sheet, step, layer, right)]
        case "gradient":
            batch = sheet.task.batch_size
            other = right * batch if sheet.task.recipe.reduction == "mean" else right / batch
            return [("wrong_sign", -right), ("bias_forgotten", _with_bias(right, 0)), ("other_reduction", other)]
    return _of_weights(sheet, step, layer, right)


def _with_bias(W: Floats, bias: Floats | float) -> Floats:
    return np.where(np.arange(W.shape[-1]) == W.shape[-1] - 1, bias, W)


def _of_z(sheet: Worksheet, step: int, layer: int, z: Floats) -> list[tuple[str, Floats]]:
    bias = sheet.weights_before(step, layer)[..., -1:]
    slips = [("bias_forgotten", z - bias), ("wrong_sign", -z), ("wrong_sign", z - 2 * bias)]
    if step > 1:
        slips.append(("old_weights", sheet.weights_before(step - 1, layer) @ sheet.inputs(step, layer)))
    return slips


def _of_delta(sheet: Worksheet, step: int, layer: int, delta: Floats) -> list[tuple[str, Floats]]:
    network, slope = sheet.network, sheet.slope(step, layer)
    if layer < len(network.hidden):
        gradient = sheet.gradient(step, layer + 1, sheet.get(step, "delta", layer + 1))
        return [
            (
                "slope_left_out",
                sheet.sent_back(step, layer, np.ones_like(slope), sheet.weights_before(step, layer + 1)),
            ),
            ("updated_too_early", sheet.sent_back(step, layer, slope, sheet.updated(step, layer + 1, gradient))),
        ]
    if network.loss == "cross_entropy":
        return [("slope_added", delta * slope)]
    return [
        ("slope_left_out", scale(network.loss, network.outputs) * (sheet.get(step, "a", layer) - sheet.targets(step))),
        ("other_half", delta / 2 if network.loss == "mse" else delta * 2),
    ]


def _of_weights(sheet: Worksheet, step: int, layer: int, after: Floats) -> list[tuple[str, Floats]]:
    before = sheet.weights_before(step, layer)
    slips = [
        ("bias_forgotten", _with_bias(after, before)),
        ("wrong_sign", before - (after - before)),
        ("not_updated", np.broadcast_to(before, after.shape)),
        ("rate_left_out", before + (after - before) / sheet.rate),
    ]
    if mu := sheet.task.recipe.momentum:
        return [("momentum_left_out", after - mu * sheet.last_change(step, layer)), *slips]
    if sheet.network.output != "step" or sheet.network.argmax:
        return slips
    corrected = sheet.updated(step, layer, sheet.gradient(step, layer, np.where(sheet.targets(step) > 0, -1.0, 1.0)))
    # No tie rule leaves a wrong ŷ uncorrected, but one corrects a right one.
    at_a_tie = np.where(sheet.get(step, "z", layer) == 0, corrected, after)
    return [slips[0], ("other_tie", at_a_tie), *slips[1:], ("needless_update", corrected)]
