"""How a lesson's file may spell its structure.

A file is read generously, taking what is plainly meant. One that makes no sense that way is read to the letter, as
release 8749601 read it, so that every file which was served then is still served.
"""

import re
from typing import NamedTuple

from app.lessons.lesson import Route

_TIGHT_FIGURE = re.compile(
    # The first three are left alone: code, and the doubled braces of LaTeX's x^{{2}} and \frac{{a}}{{b}}.
    r"```.*?```|`[^`\n]*`|(?:[\^_}]|\\[A-Za-z]+)(?:\{\{[^{}\n]*\}\}|\{[^{}\n]*\})+|\{\{ *(?P<formula>[^{}\n]+?) *\}\}",
    re.DOTALL,
)
_EXPONENT = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+")
RECAP = re.compile(r"# *recap (?:and|&) questions:?", re.IGNORECASE)
_TEXT_FIELDS = ("title", "summary", "part", "label", "press")


def is_words(route: Route) -> bool:
    """Whether the value there is for a student to read."""
    return bool(route) and (route[-1] in _TEXT_FIELDS or (route[0] == "checks" and len(route) == 2))


class Spelling(NamedTuple):
    step: re.Pattern[str]
    section: re.Pattern[str]
    script: re.Pattern[str]
    choice: re.Pattern[str]
    is_generous: bool

    def section_name(self, written: str) -> str:
        return written.strip(" :#*").capitalize() if self.is_generous else written.strip()

    def with_spaced_figures(self, text: str) -> str:
        """{{b}} as {{ b }}."""
        if not self.is_generous:
            return text
        return _TIGHT_FIGURE.sub(lambda found: f"{{{{ {found['formula']} }}}}" if found["formula"] else found[0], text)

    def yaml_type(self, route: Route, unquoted: str) -> str | None:
        """The type that is meant, where YAML 1.1 takes another: to it, 1e-3 is text and No is false."""
        if not (self.is_generous and route and unquoted):
            return None
        if is_words(route):
            return "str"
        return "float" if _EXPONENT.fullmatch(unquoted) else None


GENEROUS = Spelling(
    step=re.compile(r"##(?!#)\s*(\S.*)"),
    section=re.compile(r"###(?!#)\s*(\S.*)"),
    script=re.compile(r"``` *(ya?ml)?", re.IGNORECASE),
    choice=re.compile(r"\s*(?:[-*+]|\d+[.)]) *\[ *([xX]?) *\](?!\() *(.+)"),
    is_generous=True,
)
LITERAL = Spelling(
    step=re.compile(r"## (.*)"),
    section=re.compile(r"### (.*)"),
    script=re.compile(r"```(yaml)"),
    choice=re.compile(r"- \[([ x])\] (.+)"),
    is_generous=False,
)
