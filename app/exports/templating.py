"""Templates for files that are not HTML. Nothing is escaped unasked, so each passes users' text through a filter."""

import re
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from app.base import numerals
from app.base.folders import TEMPLATES
from app.exports import latex
from app.plots.formulas import plain


def _names_as_text(formula: str) -> str:
    """For Markdown. A class's name, in its quotation marks, is the only text of a user's in a formula."""
    return re.sub("“.*”", lambda name: re.sub(r"[\\`*_\[\]<>|&$]", r"\\\g<0>", name[0]), formula)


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
    "markdown": _names_as_text,
}


def render_text(template: str, /, **context: Any) -> str:
    return _environment.get_template(template).render(context)
