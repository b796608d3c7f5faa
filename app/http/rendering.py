"""Pages and fragments as HTML. Everything is escaped, and a name that is missing is an error."""

import json
import re
from collections.abc import MutableMapping
from functools import partial
from pathlib import Path
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from app.base import numerals
from app.base.folders import TEMPLATES
from app.data.builtin import BUILTINS
from app.http.compiled_templates import CompiledTemplates
from app.http.edition import static_root, stylesheet
from app.plots import features, formulas, naming, paths, phases
from app.plots.builtin_sketches import builtin_sketch
from app.plots.diagram import condition_mark, weight_kind
from app.plots.flow.columns import columns_of
from app.plots.flow.factors import factors_at, neighbours
from app.plots.layers import layers_of
from app.plots.weight_bars import weight_bars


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


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Every rendering copies these, and Jinja's usual ChainMap is slow to copy."""
        return super().make_globals(d) if d else self.globals


environment = _Environment(
    loader=FileSystemLoader(TEMPLATES),
    bytecode_cache=CompiledTemplates(TEMPLATES, made_by=Path(__file__)),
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
    "around_numbers": re.compile(r"(?<!\w)(−?\d(?:[\d,.]*\d)?(?:e[−+]?\d+)?%?)").split,
}
# What draws the core's plots. Each feature adds its own words when it is installed.
environment.globals |= {
    "static": static_root(),
    "stylesheet": stylesheet,
    "builtins": BUILTINS,
    "builtin_sketch": builtin_sketch,
    "layers_of": layers_of,
    "weight_bars": weight_bars,
    "abridged": naming.abridged,
    "weight_kind": weight_kind,
    "condition_mark": condition_mark,
    "paths": paths,
    "switches_of": features.switches_of,
    "feature_picture": features.feature_picture,
    "flow_columns": columns_of,
    "flow_factors": factors_at,
    "flow_neighbours": neighbours,
    "phases_of": phases.phases_of,
    "is_single_unit": naming.is_single_unit,
    "unit_name": naming.unit_name,
    "source_name": naming.source_name,
    "conventions": naming.conventions,
    "equals": lambda name, value: formulas.equals(name, formulas.number(value)),
}
