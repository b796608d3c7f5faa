"""A run's panels drawn at many positions, for a replay or for slides to show without asking for each."""

from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from markupsafe import Markup

from app.playground.frames import draw, key_of
from app.playground.panels import PANEL_STYLES
from app.playground.scene import Scene
from app.runs.run import Run

STYLES = (*PANEL_STYLES, "exports/recording")
# What can be recorded, and the page's panels that make up each, from the back to the front.
Part = Literal["plane", "diagram", "arithmetic", "curves"]
PARTS: dict[Part, tuple[str, ...]] = {
    "plane": ("plane-field", "plane-points", "plane-newest", "plane-marks", "plane-key"),
    "diagram": ("plain-diagram-live", "plain-diagram-frame"),
    "arithmetic": ("arithmetic",),
    "curves": ("curves",),
}
# With more, sampling the plane finely takes longer than all the rest of a frame.
_MANY_INPUTS = 32


class RecordedFrame(NamedTuple):
    step: int
    drawings: list[int]  # For each panel, a place in the recording's drawings.


class Recording:
    """A panel that looks the same in several frames is drawn and kept once."""

    def __init__(self, parts: Collection[Part], others: Iterable[str] = ()) -> None:
        self.parts = [part for part in PARTS if part in parts]
        self.panels = [*(name for part in self.parts for name in PARTS[part]), "counters", *others]
        self.frames: list[RecordedFrame] = []
        self.drawings: list[Markup] = []
        self.size = 0  # In bytes.
        self._by_key: dict[tuple[str, str], int] = {}
        self._by_html: dict[Markup, int] = {}

    def add(self, run: Run) -> None:
        scene = Scene(run, rough=run.plan.network.inputs > _MANY_INPUTS, is_recorded=True)
        self.frames.append(RecordedFrame(scene.now.step, [self._drawing(scene, name) for name in self.panels]))

    def opening(self) -> dict[str, Markup]:
        """The earliest frame's panels, by name."""
        return {name: self.drawings[place] for name, place in zip(self.panels, min(self.frames).drawings, strict=True)}

    def _drawing(self, scene: Scene, name: str) -> int:
        key = name, key_of(scene, name)
        if key not in self._by_key:
            # Without its key, which changes more often than the picture does.
            html = draw(scene, name, root="", key="")
            if html not in self._by_html:
                self._by_html[html] = len(self.drawings)
                self.drawings.append(html)
                self.size += len(html.encode())
            self._by_key[key] = self._by_html[html]
        return self._by_key[key]
