"""The template environment. Everything is escaped, and a name that is missing is an error."""

import json
from collections.abc import MutableMapping
from functools import partial
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from app import numerals
from app.folders import TEMPLATES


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
}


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
