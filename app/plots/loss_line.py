"""One example's loss, written out in whichever form can be checked from the numbers as they are printed."""

import numpy as np

from app.engine.network import Network
from app.plots.formulas import Equation, factor, number, rounded
from app.training.trace import ExampleWork

_MOST_TERMS = 10
_SATURATED = 0.99


def loss_line(network: Network, work: ExampleWork) -> Equation:
    pairs = list(zip(work.target.tolist(), work.answer.tolist(), strict=True))
    if network.loss == "squared":
        formula, terms = "½Σ(y − a)²", [f"½({number(y)} − {factor(a)})²" for y, a in pairs]
    elif network.loss == "mse":
        each = f" / {len(pairs)}" * (len(pairs) > 1)
        formula, terms = "mean of (y − a)²", [f"({number(y)} − {factor(a)})²{each}" for y, a in pairs]
    elif network.output == "softmax" and any(y and not a for y, a in pairs):
        z = work.layers[-1].z
        log_sum = np.logaddexp.reduce(z)
        formula, terms = "ln Σexp(z) − Σyz", [f"{rounded(log_sum)} − {factor(float(work.target @ z))}"]
    elif network.output == "softmax":
        formula, terms = "−Σ y ln a", [f"−{number(y)}×ln {number(a)}" for y, a in pairs if y]
    elif any(a > _SATURATED or not a for y, a in pairs if len(pairs) > 1 or y != round(a)):
        # The usual form would take the logarithm of what is printed as 0.
        formula, sums = "ln(1 + exp(z)) − yz", zip(work.target.tolist(), work.layers[-1].z.tolist(), strict=True)
        terms = [f"ln(1 + exp({number(z)})) − {number(y)}×{factor(z)}" for y, z in sums]
    elif len(pairs) == 1 and pairs[0][0] in (0, 1):
        [(y, a)] = pairs
        formula, terms = ("−ln a", [f"−ln {number(a)}"]) if y else ("−ln(1 − a)", [f"−ln(1 − {number(a)})"])
    else:
        formula = "−y ln a − (1 − y) ln(1 − a)"
        terms = [f"−{number(y)}×ln {number(a)} − {number(1 - y)}×ln(1 − {number(a)})" for y, a in pairs]
    working = " + ".join(terms[:_MOST_TERMS]).replace("+ −", "− ") + " + …" * (len(terms) > _MOST_TERMS)
    return Equation("loss", formula, working, number(work.loss))
