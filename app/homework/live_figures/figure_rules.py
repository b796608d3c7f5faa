"""What a student may do to a paper's figure, and see of it: what the step's own page offers, and no more."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from app.base.errors import Refusal
from app.homework.problems.questions import SetStep
from app.homework.problems.set_steps import blind_stage_of, stage_of
from app.http.rendering import render
from app.lessons.schema import Script
from app.lessons.stage import Stage
from app.playground.scene import Scene
from app.runs.entries import with_entries
from app.runs.run import Run

_COVERED = re.compile(r'<span class="result"><span>[^<]*</span></span>')
_SPOKEN = re.compile(r'<span class="standing">[^<]*</span>')  # The same numbers, for a screen reader.
_SHORT_CUT = re.compile(r'<button type="button" class="link best".*?</button>')  # It goes to the best epoch.
_BY_CONTROL = {
    "transport": {"step", "seek", "rewind", "reset", "walk"},
    "points": {"place", "move", "erase", "relabel", "new_class", "clear"},
    "line": {"aim", "slide"},
}
_BY_FIGURE = {"curves": {"seek"}, "steps": {"seek"}, "arithmetic": {"walk"}, "flow": {"walk"}}


@dataclass(frozen=True)
class Invigilator:
    """It takes the place of the lessons' library, as the figure's tutor. It gives no ticks."""

    stage: Stage

    def find_stage(self, run: Run) -> Stage:
        return self.stage

    stage_of = find_stage

    def keep_tick(self, run: Run) -> None:
        pass

    def is_out_of_reach(self, run: Run) -> bool:
        return self.stage.is_out_of_reach(run)


def require_offered(script: Script, command: dict[str, Any]) -> None:
    if not _is_offered(script, command):
        raise Refusal("command", "This problem is done with the controls under its figure, and this is not one.", 403)


def _is_offered(script: Script, command: dict[str, Any]) -> bool:
    controls, name = script.controls, command.get("do")
    if name == "lesson":
        return _is_its_own_move(script, command)
    if name in ("set", "toggle"):
        return command.get("field") in controls or str(command.get("field")).startswith("view.")
    offered = {"look", "pick", "undo"}.union(
        *(_BY_CONTROL.get(control, ()) for control in controls), *(_BY_FIGURE.get(one, ()) for one in script.show)
    )
    if script.sliders.keys() & controls:
        offered |= {"aim", "slide", "weight"}  # The tutor keeps them from any weight that has no slider.
    return str(name) in offered


def _is_its_own_move(script: Script, move: dict[str, Any]) -> bool:
    if (name := move.get("slider")) is not None:
        slider, value = script.sliders.get(name) if name in script.controls else None, move.get("value")
        return bool(slider and isinstance(value, int | float) and slider.range[0] <= value <= slider.range[1])
    if move.get("flip") is not None:
        return "targets" in script.controls
    if move.get("answer") is not None or move.get("text") is not None:
        return script.dial is not None
    return not move.get("solve")


def covered(step: SetStep, html: str) -> str:
    """A lesson only hides the numbers that would answer its question. A paper must not hold them at all."""
    html = _SHORT_CUT.sub("", html)
    if step.kind != "number":
        return html
    return _COVERED.sub('<span class="result">?</span>', _SPOKEN.sub("", html))


def scene_of(stage: Stage, run: Run) -> Scene:
    return Scene(with_entries(run), Invigilator(stage))


@lru_cache(maxsize=64)
def offered_panels(step: SetStep) -> frozenset[str]:
    stage = blind_stage_of(step)
    html = render("homework/figure/bench.html", scene=scene_of(stage, stage.start), root="", is_live=True)
    return frozenset(re.findall(r'data-panel="([^"]+)"', html))


def still(step: SetStep, run: Run, root: str, with_key: bool) -> Markup:
    """For a printed sheet or a marked paper."""
    stage = stage_of(step) if with_key else blind_stage_of(step)
    html = render("homework/figure/bench.html", scene=scene_of(stage, run), root=root, is_live=False)
    return Markup(html if with_key else covered(step, html))


@lru_cache(maxsize=64)
def still_of_the_step(step: SetStep, root: str, with_key: bool) -> Markup:
    """As it was set, or solved. It is the same on every sheet."""
    return still(step, stage_of(step).solved if with_key else blind_stage_of(step).start, root, with_key)
