"""The template environment. Everything is escaped, and a name that is missing is an error."""

from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from app import numerals
from app.folders import TEMPLATES

environment = Environment(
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
}


def render(template: str, /, **context: Any) -> str:
    return environment.get_template(template).render(context)


def fragment(request: Request, template: str, /, **context: Any) -> HTMLResponse:
    """`root` is the path prefix that every link must start with."""
    return HTMLResponse(render(template, root=request.scope.get("root_path", ""), **context))


def page(request: Request, template: str, /, **context: Any) -> HTMLResponse:
    """A template that extends base.html."""
    return fragment(request, template, embed=request.query_params.get("embed") in ("1", "true"), **context)
