"""What a screen reader gets: each figure in words, and each step's result.

During Play these panels have one unchanging key, so they are drawn once, and again when it stops.
"""

from collections.abc import Callable

from app.playground.frames import Panel
from app.playground.panels import status_key, whole_key
from app.playground.scene import Scene
from app.plots.descriptions.description import Description
from app.plots.descriptions.plane import describe_plane
from app.plots.descriptions.training import describe_curves, describe_network, last_step, standing

_DESCRIPTIONS: dict[str, Callable[[Scene], Description]] = {
    "plane-words": lambda scene: describe_plane(scene.plane),
    "diagram-words": lambda scene: describe_network(scene.moment, scene.view),
    "curves-words": lambda scene: describe_curves(scene.moment),
}


def _at_rest(template: str, key: Callable[[Scene], object]) -> Panel:
    return Panel(template, lambda scene: scene.is_playing or key(scene), slow=True)


def _announced(scene: Scene) -> object:
    return status_key(scene), scene.view.threshold


SPOKEN_PANELS = {
    **{name: _at_rest("playground/described.html", whole_key) for name in _DESCRIPTIONS},
    "announcement": _at_rest("playground/announcement.html", _announced),
    # Without the status line, which may say what a lesson is about to ask.
    "plain-announcement": _at_rest("playground/announcement.html", _announced),
}
SPOKEN_WORDS = {"descriptions": _DESCRIPTIONS, "last_step": last_step, "standing": standing}
