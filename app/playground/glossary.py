"""The terms that explain themselves on the page, and the lesson step that teaches each."""

import re
from collections.abc import Mapping
from typing import NamedTuple


class Term(NamedTuple):
    pattern: str  # How it appears in a sentence.
    meaning: str
    step: str


TERMS = {
    "epoch": Term(r"\bepochs?\b", "One pass over all the training points. The first is epoch 1.", "perceptron-rule/1"),
    "batch": Term(
        r"\bbatch(?:es)?\b", "The training points that are used together for one change of the weights.", "delta-rule/4"
    ),
    "update": Term(
        r"\bupdates?\b", "A change of the weights. A perceptron makes one only after a mistake.", "perceptron-rule/3"
    ),
    "boundary": Term(
        r"\bboundary\b",
        "Where the model's answer changes from one class to another. For one unit on the plain inputs it is a line.",
        "half-plane/1",
    ),
    "margin": Term(
        r"\bmargin\b",
        "The distance from a line to the nearest point. The widest margin measures the gap between the classes.",
        "convergence/2",
    ),
    "bound": Term(
        r"\bbound\b",
        "The most updates that a perceptron can need on these points. A narrower margin gives a higher bound.",
        "convergence/1",
    ),
    "separable": Term(
        r"\bseparable\b",
        "Some straight line, or a plane when there are more inputs, has one class on each side, with no mistakes.",
        "convergence/4",
    ),
    "convex hull": Term(
        r"\bconvex hulls?\b",
        "The shape of a rubber band around a class's points. If two of them overlap, no line separates the classes.",
        "convergence/5",
    ),
    "‖w‖": Term(
        "‖w‖",
        "The size of the weights: the square root of the sum of their squares, leaving out the biases.",
        "overfitting/5",
    ),
    "tie": Term(
        r"z = 0 (?:fires|stays silent|is silent|is a mistake)",
        "What the unit does with a point exactly on its line. To fire is to answer 1. Textbooks differ on this.",
        "unit/3",
    ),
    "loss": Term(
        r"\bloss\b", "One number for how far the outputs are from their targets. Lower is better.", "delta-rule/1"
    ),
    "error": Term(r"^error$", "The fraction of the points that the model puts in the wrong class.", "overfitting/1"),
    "held out": Term(
        r"\bheld out\b|\bvalidation\b",
        "Points that training never sees. They give the validation curve, which shows how the model does on new data.",
        "overfitting/1",
    ),
    "gradient size": Term(
        r"\bgradient size\b",
        "How large the gradient is for a typical point and weight of a layer: the root mean square of ∂loss/∂w.",
        "when-training-goes-wrong/3",
    ),
    "activations": Term(
        r"^activations$",
        "A histogram of the layer's outputs. The spread is a unit's standard deviation from point to point.",
        "when-training-goes-wrong/5",
    ),
    "scaling": Term(
        r"inputs (?:standardised|unscaled)",
        "To standardise an input, subtract its mean and divide by its standard deviation. This makes sizes similar.",
        "convergence/3",
    ),
}


def with_terms(text: str, terms: Mapping[str, Term] = TERMS) -> list[tuple[str, str | None]]:
    """The text in pieces, each with the term that it is, if any. A term is marked only the first time."""
    pieces: list[tuple[str, str | None]] = []
    done, names = 0, list(terms)
    for found in re.finditer("|".join(f"({term.pattern})" for term in terms.values()), text, re.IGNORECASE):
        name = names[(found.lastindex or 1) - 1]
        if all(name != earlier for _, earlier in pieces):
            pieces += [(text[done : found.start()], None), (found[0], name)]
            done = found.end()
    return [*pieces, (text[done:], None)]
