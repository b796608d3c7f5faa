"""The terms that explain themselves in a lesson's text: the playground's, and the course's own."""

from app.playground.glossary import TERMS, Term

LESSON_TERMS = TERMS | {
    "net input": Term(
        r"\bnet inputs?\b", "A unit's total, z: each input times its weight, all added, plus the bias.", "unit/2"
    ),
    "bias": Term(
        r"(?<!restriction )(?<!preference )\bbias(?:es)?\b(?!”)",
        "The number b that a unit always adds to its sum. With a larger bias, it fires more easily.",
        "unit/4",
    ),
    "activation": Term(
        r"\bactivations?\b", "A unit's output, a = f(z). The function f is the activation function.", "unit/3"
    ),
    "fire": Term(r"\bfir(?:es?|ing)\b", "To answer 1. A perceptron fires when its net input is 0 or more.", "unit/3"),
    "tie": Term(r"\btie\b", "A net input of exactly 0. In these lessons, the unit then fires.", "unit/4"),
    "threshold": Term(
        r"\bthresholds?\b",
        "The number θ that the weighted sum must reach for the unit to fire. θ = −b.",
        "half-plane/1",
    ),
    "origin": Term(r"\borigin\b", "The point where every input is 0, such as (0, 0).", "half-plane/1"),
    "perpendicular": Term(r"\bperpendicular\b", "At an angle of 90°.", "half-plane/4"),
    "target": Term(r"\btargets?\b", "The answer y that we want for an example.", "gates/1"),
    "Boolean function": Term(
        r"\bBoolean functions?\b", "A rule whose inputs and answer are each true (1) or false (0).", "gates/4"
    ),
    "XOR": Term(r"\bXOR\b", "Exclusive or. It is 1 when exactly one of its two inputs is 1.", "xor/1"),
    "hidden": Term(
        r"\bhidden (?:units?|layers?)\b",
        "Between the inputs and the output. The data gives no targets for hidden units.",
        "layers/3",
    ),
    "learning rate": Term(
        r"\blearning rate\b", "The number η that sets the size of each change of the weights.", "perceptron-rule/1"
    ),
    "converge": Term(r"\bconverge[sd]?\b", "To reach weights that training no longer changes.", "perceptron-rule/4"),
    "scaling": Term(r"\bstandardis(?:e|ed|ing)\b", TERMS["scaling"].meaning, "convergence/3"),
    "seed": Term(
        r"\bseeds?\b", "A number that fixes the random choices. The same seed gives the same start.", "convergence/6"
    ),
    "squared error": Term(r"\bsquared error\b", "Half of (target − output)², added over the examples.", "delta-rule/1"),
    "derivative": Term(
        r"\bderivatives?\b", "A slope: how fast one number changes when another changes a little.", "chain-rule/2"
    ),
    "chain rule": Term(
        r"\bchain rule\b",
        "When a change passes through several steps, multiply the slopes of those steps.",
        "chain-rule/3",
    ),
    "gradient descent": Term(
        r"\bgradient descent\b",
        "Learning by many small steps, each in the direction in which the error falls fastest.",
        "delta-rule/3",
    ),
    "gradient": Term(
        r"\bgradients?\b",
        "The slope of the error for each weight. It points in the direction in which the error rises fastest.",
        "delta-rule/3",
    ),
    "sigmoid": Term(r"\bsigmoids?\b", "A smooth step from 0 to 1, shaped like an S.", "sigmoid/1"),
    "saturated": Term(
        r"\bsaturate[sd]\b", "On a flat part of the activation function, where a unit learns very slowly.", "sigmoid/2"
    ),
    "likelihood": Term(
        r"\blikelihood\b", "The probability that the model gives to all the true classes.", "logistic-regression/2"
    ),
    "identity": Term(r"\bidentity\b", "The activation function that changes nothing: a = z.", "layers/1"),
    "tanh": Term(r"\btanh\b", "An activation function shaped like an S, from −1 to 1.", "backpropagation/6"),
    "ReLU": Term(
        r"\bReLUs?\b", "An activation function that gives z if z is positive, and 0 otherwise.", "backpropagation/6"
    ),
    "local minimum": Term(
        r"\blocal minimum\b",
        "Weights that no small change can improve, although other weights, far away, are better.",
        "local-optima/1",
    ),
    "Adam": Term(r"\bAdam\b", "A form of gradient descent that chooses a step size for each weight.", "local-optima/3"),
    "overfit": Term(
        r"\boverfit(?:s|ting)?\b",
        "To learn the noise in the training points, and so do worse on new points.",
        "overfitting/1",
    ),
    "penalty": Term(
        r"\bpenalt(?:y|ies)\b", "A cost that is added to the loss, to keep the weights small.", "overfitting/5"
    ),
}
