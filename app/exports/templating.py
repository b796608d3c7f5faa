"""Templates for files that are not HTML. Nothing is escaped unasked, so each passes users' text through a filter."""

from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from app.base import numerals
from app.base.folders import TEMPLATES
from app.exports import latex
from app.plots.formulas import plain

_environment = Environment(
    loader=FileSystemLoader(TEMPLATES),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    auto_reload=False,
)
_environment.filters |= {
    "repr": repr,
    "counted": numerals.counted,
    "thousands": "{:,}".format,
    "maths": latex.maths,
    "plain": plain,
}


def render_text(template: str, /, **context: Any) -> str:
    return _environment.get_template(template).render(context)
