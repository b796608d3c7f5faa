"""The phases of one update: forward layer by layer, the error, backward layer by layer, then the update."""

from typing import Literal, NamedTuple

from app.engine.network import Network


class Phase(NamedTuple):
    kind: Literal["forward", "error", "backward", "update"]
    layer: int


def phases_of(network: Network) -> list[Phase]:
    layers = range(len(network.shapes))
    forward = [Phase("forward", layer) for layer in layers]
    backward = [Phase("backward", layer) for layer in reversed(layers)]
    return [*forward, Phase("error", layers[-1]), *backward, Phase("update", layers[-1])]


def phase_of(network: Network, number: int | None) -> Phase | None:
    return None if number is None else phases_of(network)[number]
