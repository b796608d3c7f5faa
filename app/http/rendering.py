"""Pages, fragments and panels as HTML. Everything is escaped, and a name that is missing is an error."""

import json
from collections.abc import Mapping, MutableMapping
from functools import partial
from threading import Lock
from typing import Any

import numpy as np
from cachetools import LRUCache
from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from app.base import numerals
from app.base.folders import TEMPLATES
from app.data.builtin import BUILTINS
from app.http.edition import static_edition
from app.images.gallery import gallery_of
from app.images.tiles import has_weight_pictures, signed
from app.lessons.actions import is_in_force, slider_values
from app.lessons.figures import FIGURES
from app.playground import glossary
from app.playground.controls import control_for
from app.playground.options import SPEEDS, hidden_parts
from app.playground.panels import PANEL_STYLES, PANELS, key_of
from app.playground.scene import Scene
from app.plots import arithmetic, features, formulas, paths, phases
from app.plots.diagram import condition_mark, weight_kind
from app.plots.layers import layers_of
from app.plots.tiles import tile
from app.plots.weight_bars import abridged, weight_bars
from app.runs.view import PAD_SIDE

_RENDERED_CHARACTERS = 12_000_000
_rendered: LRUCache[tuple[str, str, str], Markup] = LRUCache(_RENDERED_CHARACTERS, getsizeof=len)
_lock = Lock()


def render(template: str, /, **context: Any) -> str:
    return environment.get_template(template).render(context)


def fragment(request: Request, template: str, /, **context: Any) -> HTMLResponse:
    """`root` is the path prefix that every link must start with."""
    return HTMLResponse(render(template, root=request.scope.get("root_path", ""), **context))


def page(request: Request, template: str, /, **context: Any) -> HTMLResponse:
    """A template that extends base.html."""
    asked = request.query_params
    options = {"embed": asked.get("embed") in ("1", "true"), "hide": ",".join(asked.getlist("hide"))[:1000]}
    return fragment(request, template, **options | {"speed": asked.get("speed", "")} | context)


def element_id(name: str) -> str:
    return name.replace(".", "-")


def draw(scene: Scene, name: str, root: str, key: str) -> Markup:
    # Weights may be as large as 1e100. What overflows is clipped where it is drawn.
    with np.errstate(all="ignore"):
        html = render(
            "playground/panel.html", scene=scene, root=root, name=name, key=key, kind=PANELS[name], id=element_id(name)
        )
    return Markup(html)


def panel(scene: Scene, name: str, root: str = "", key: str | None = None) -> Markup:
    """The panel's element. Pages and frames both come here, so they cannot differ."""
    key = key or key_of(scene, name)
    with _lock:
        html = _rendered.get((name, key, root))
    if html is None:
        html = draw(scene, name, root, key)
        if len(html) < _RENDERED_CHARACTERS:
            with _lock:
                _rendered[name, key, root] = html
    return html


def frame(scene: Scene, held: Mapping[str, str], root: str, *, lean: bool = False) -> tuple[str, dict[str, str]]:
    """The panels that differ from those held, as htmx partials, and their new keys."""
    wanted = [name for name in held if name in PANELS and not (lean and (PANELS[name].slow or PANELS[name].secondary))]
    keys = {name: key for name in wanted if (key := key_of(scene, name)) != held[name]}
    changed = [(element_id(name), panel(scene, name, root, key)) for name, key in keys.items()]
    return render("playground/frame.html", changed=changed), keys


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Every rendering copies these, and Jinja's usual ChainMap is slow to copy."""
        return super().make_globals(d) if d else self.globals


environment = _Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
environment.filters |= {
    "show": numerals.show,
    "percent": numerals.percent,
    "counted": numerals.counted,
    "subscript": numerals.subscript,
    "thousands": "{:,}".format,
    "json": partial(json.dumps, separators=(",", ":"), ensure_ascii=False),
    "number": lambda value: formulas.plain(formulas.number(value)),
    "plain": formulas.plain,
}
environment.globals |= {
    "static": f"/static/edition/{static_edition()}",
    "panel": panel,
    "panel_styles": PANEL_STYLES,
    "control_for": control_for,
    "builtins": BUILTINS,
    "speeds": SPEEDS,
    "tile": tile,
    "layers_of": layers_of,
    "weight_bars": weight_bars,
    "abridged": abridged,
    "weight_kind": weight_kind,
    "condition_mark": condition_mark,
    "has_weight_pictures": has_weight_pictures,
    "signed_tile": signed,
    "gallery_of": gallery_of,
    "pad_side": PAD_SIDE,
    "paths": paths,
    "switches_of": features.switches_of,
    "feature_picture": features.feature_picture,
    "glossary": glossary.TERMS,
    "with_terms": glossary.with_terms,
    "hidden_parts": hidden_parts,
    "phases_of": phases.phases_of,
    "is_single_unit": arithmetic.is_single_unit,
    "unit_name": arithmetic.unit_name,
    "source_name": arithmetic.source_name,
    "conventions": arithmetic.conventions,
    "equals": lambda name, value: formulas.equals(name, formulas.number(value)),
    "lesson_figures": FIGURES,
    "is_in_force": is_in_force,
    "slider_values": slider_values,
}
