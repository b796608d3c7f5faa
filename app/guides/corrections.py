"""Where the lessons differ from common lecture notes, so that a lecturer is not surprised in front of a class."""

from typing import NamedTuple


class Correction(NamedTuple):
    step: str
    often_said: str
    what_holds: str


CORRECTIONS = (
    Correction(
        "gates.2",
        "With both weights ½, any threshold from 0 to 1 gives OR.",
        "The threshold must be above 0 and at most ½. Above ½, the unit computes AND.",
    ),
    Correction(
        "xor.3",
        "The two-unit network for XOR needs a weight of −2.",
        "Any weight below −1 works.",
    ),
    Correction(
        "perceptron-rule.2",
        "With labels 0 and 1, a mistake adds y·x to the weights.",
        "That form is for labels −1 and +1. With 0 and 1, a mistake adds (y − ŷ)·x.",
    ),
    Correction(
        "perceptron-rule.5",
        "A small learning rate keeps the perceptron from going too far.",
        "From zero weights, the rate only scales the weights. The line is the same at every step.",
    ),
    Correction(
        "convergence.4",
        "If no line separates the classes, stop when no mistakes are left.",
        "That never happens. In a fixed order, the weights repeat.",
    ),
    Correction(
        "convergence.5",
        "There is no way to tell that data is not separable.",
        "A linear programme decides it. Only running the perceptron and waiting does not.",
    ),
    Correction(
        "delta-rule.4",
        "The summed gradient and the update for one example are the same rule.",
        "They are two algorithms, batch and online. At a fixed rate they can end in different places.",
    ),
    Correction(
        "delta-rule.5",
        "The training error falls at every step.",
        "That is sure only for the loss, with the full batch and a small enough rate.",
    ),
    Correction(
        "sigmoid.5",
        "A sigmoid makes a unit deep.",
        "One sigmoid unit still has a straight boundary. Its slope is what lets layers be trained.",
    ),
    Correction(
        "layers.2",
        "Units with equal weights can give different outputs.",
        "Equal rows give equal outputs. To swap two inputs, the rows must differ.",
    ),
    Correction(
        "local-optima.1",
        "At a local minimum, changing several weights together may still help.",
        "No small change helps. A point where one does may be a saddle.",
    ),
    Correction(
        "restriction-bias.4",
        "Two hidden layers can represent any function.",
        "They can come close to it on a bounded region. That does not mean that training will find it.",
    ),
    Correction(
        "preference-bias.3",
        "The smaller the random starting weights, the better.",
        "Very small weights make training stall.",
    ),
)
