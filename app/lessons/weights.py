"""Weights by name: `w2` and `b` belong to the first output unit, and `1.2.b` is layer 1, unit 2. All count from 1."""

import re
from typing import Annotated

import numpy as np
from pydantic import AfterValidator

from app.base.errors import Refusal
from app.engine.network import Network

_NAME = re.compile(r"(?:([1-9]\d?)\.([1-9]\d{0,2})\.)?(?:b|w([1-9]\d{0,3}))")


def _parts(name: str) -> tuple[str | None, ...]:
    found = _NAME.fullmatch(name)
    if not found:
        raise ValueError(f"“{name}” is not a weight. Write w1, b, or layer.unit.w1")
    return found.groups()


def _well_formed(name: str) -> str:
    _parts(name)
    return name


WeightName = Annotated[str, AfterValidator(_well_formed)]


def position(network: Network, name: str) -> int:
    """Where that weight is in `params`."""
    layer, unit, column = _parts(name)
    layers = network.layers(np.arange(float(network.size)))
    try:
        row = layers[int(layer or 0) - 1][int(unit or 1) - 1]
        return int(row[:-1][int(column) - 1] if column else row[-1])
    except IndexError:
        raise Refusal("weights", f"This network has no weight {name}.") from None
