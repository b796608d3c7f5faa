"""The easy level, at which every given number and every answer is a whole number or a half.

A network has ReLU units and a linear output. A sigmoid unit's point lies on its boundary, where σ(0) = ½.
"""

import numpy as np

from app.engine.arrays import Flags
from app.engine.network import Network
from app.homework.problems.candidates import CANDIDATES, Candidates, Dice, any_of_each, gates, separable
from app.homework.problems.kinds import Dimensions
from app.homework.problems.problem import Outline
from app.homework.problems.worksheet import Worksheet

_LARGEST = 10


def draw(dice: Dice, kind: str, size: Dimensions, network: Network, reach: int) -> Candidates:
    if kind == "gate":
        bias = dice.whole("bias", 3 * reach, 1)
        return gates(np.hstack([dice.whole("weights", 3 * reach, size.inputs), bias - np.sign(bias) / 2]))
    params = (
        dice.whole("weights", 2, network.size) if kind == "perceptron" else dice.whole("weights", 4, network.size) / 2
    )
    return separable(dice, dice.whole("x", 1 + reach, size.points, size.inputs), params)


def is_fair(sheet: Worksheet, outline: Outline, size: Dimensions) -> Flags:
    """The numbers are small halves, and none is 0 unless its kind needs that."""
    fair = np.ones(CANDIDATES, dtype=bool)
    for block in outline.blocks:
        values = sheet.values[block]
        fair &= ~any_of_each((2 * values % 1 != 0) | (abs(values) > _LARGEST))
        if (outline.kind, block.quantity, block.layer) == ("forward", "a", 0):
            fair &= (values == 0).sum(axis=(1, 2)) == 1
        elif outline.kind == "perceptron" and block.quantity == "weight":
            fair &= any_of_each(values[..., :-1] != 0)
        elif block.quantity != "weight" and (outline.kind, block.quantity) not in (
            ("logistic", "z"),
            ("perceptron", "a"),
        ):
            fair &= ~any_of_each(values == 0)
    if outline.kind == "perceptron":
        mistakes = [any_of_each(sheet.perceptron_error(step) != 0) for step in range(1, size.steps + 1)]
        fair &= np.sum(mistakes, axis=0) == size.updates
    return fair
