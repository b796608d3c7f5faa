"""Markup in a lesson's text that would reach the student as it was typed, or not at all."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from app.lessons.illustrations import embedded
from app.lessons.lesson import LessonStep, Route, Text
from app.lessons.measures import WORDS
from app.lessons.mistakes import FilePlace, LessonError
from app.lessons.prose import parsed, place_of
from app.lessons.schema import Script

if TYPE_CHECKING:
    from markdown_it.token import Token

_CODE_OR_MATHS = re.compile(r"\\\$|```.*?```|`[^`\n]*`|\$\$.*?\$\$|\$[^$\n]*\$|\{\{ [^\n]+? \}\}", re.DOTALL)
# Looked for in the source, outside code and formulas.
_STRAY = {
    r"(?im)^(#|#{4,}|\*\*) *(Task|Predict|Answer)[:*# ]*$": "A section's heading takes three #s, as in “### Answer”.",
    r"(?im)^# *Recap\b": "This heading is shown as text. A recap begins with “# Recap and questions”.",
    r"(?m)^ *[-*+] *\[ *[xX]? *\](?!\()": "This choice is shown as text. Choices go under “### Predict”, as “- [ ] …”.",
    rf"\{{\{{|\}}\}}|\{{%|\{{ *(?:{'|'.join(WORDS)}) *\}}": (
        "These braces are shown as text. Write a figure on one line, as {{ b }}."
    ),
    r"\\\(|\\\[(?= |\n)|\\begin\{": "This LaTeX is shown as text. Put it between $ and $, or $$ and $$.",
}
# Looked for in what is left as plain text once the Markdown has been read.
_LEFT_OVER = {
    r"\$": "A $ here has no partner. Close the formula, give $$…$$ a paragraph of its own, or write \\$ for a dollar.",
    r"\\[A-Za-z]{2,}": "This LaTeX is shown as text. Put it between $ and $, or $$ and $$.",
    r"`": "A ` here has no partner, so it is shown as text.",
    r"\*\*\w|\w\*\*": "A ** here has no partner, so it is shown as text.",
    r"\]\(": "This link or picture is shown as text. Close it with ), and write a space in its address as %20.",
    r"(?<!\w)!\[(?![^]]*\]\()|!\[[^]]*\]\[": (
        "This picture is shown as text, because its reference is not defined in this part of the step. "
        "Name its file, as in ![A gate](gate.png)."
    ),
    r"(?<![\w!\]])\[[^]]*[^\W\d]{2}[^]]*\]\[[^]]*\]": (
        "This link is shown as text, because its reference is not defined in this part of the step. "
        "Give its address, as in [my notes](https://example.org/notes)."
    ),
    r"(?i)<(img|a|b|i|br|sub|sup|iframe)\b[^>]*>": "This HTML is shown as text. Use Markdown or LaTeX.",
}
_ESCAPED_OR_A_FIGURE = re.compile(r"\\[\\$`*!\[\]]|\{\{ [^\n]+? \}\}")
_NAMED_IN_LATEX = re.compile(r"\\(?:text|math|operatorname|mbox)[a-z]*\{[^}]*\}|\\[A-Za-z]+")
_SCRIPT = re.compile(rf"(?m)^(```|~~~) *ya?ml\n({'|'.join(Script.model_fields)}):")


def stray_markup(text: Text) -> Iterator[LessonError]:
    words = _CODE_OR_MATHS.sub(lambda found: re.sub(r".", "_", found[0]), text.source)
    for pattern, cause in _STRAY.items():
        if found := re.search(pattern, words):
            yield LessonError(place_of(text, found), cause)
    if found := _SCRIPT.search(text.source):
        cause = "This block is shown as text. A step has one script, between ```yaml and ```, above its answer."
        yield LessonError(place_of(text, found), cause)
    for token, place in _tokens_in(text):
        yield from (LessonError(place, cause) for cause in _flaws_of(token, place))


def _tokens_in(text: Text) -> Iterator[tuple["Token", FilePlace]]:
    line = 0
    for block in parsed(_ESCAPED_OR_A_FIGURE.sub("0", text.source)):
        line = block.map[0] if block.map else line
        for token in block.children or [block]:
            yield token, text.place.below(line)
            line += (token.type in ("softbreak", "hardbreak")) + token.content.count("\n")


def _flaws_of(token: "Token", place: FilePlace) -> Iterator[str]:
    if token.type == "text":
        yield from (cause for pattern, cause in _LEFT_OVER.items() if re.search(pattern, token.content))
    elif token.type.startswith("math"):
        yield from _latex_flaws(token.content)
    elif token.type == "image":
        try:
            embedded(place.file.parent, str(token.attrs["src"]))
        except ValueError as error:
            yield str(error)
    elif token.type == "link_open":
        address = urlsplit(str(token.attrs["href"]))
        if not address.scheme and not address.path.startswith("/") and re.search(r"\.[A-Za-z]+$", address.path):
            yield f"The link “{address.path}” leads nowhere. Begin it with https://, or with / for a page of Halfplane."


def _latex_flaws(latex: str) -> Iterator[str]:
    formula = " ".join(latex.split())
    depth = 0
    for brace in re.findall(r"\\.|[{}]", latex):
        depth += {"{": 1, "}": -1}.get(brace, 0)
        if depth < 0:
            break
    if depth:
        yield f"In the formula “{formula}”, a {'{ is never closed' if depth > 0 else '} closes nothing'}."
    # Two $s that were each left open pair up, and take the words between them for a formula.
    bare = _NAMED_IN_LATEX.sub("0", latex)
    if re.search(r"[A-Za-z]{2,} +[A-Za-z]{3,}|\S +[A-Za-z]{2,} +$", bare):
        yield f"The words in “{formula}” are set as a formula. Is a $ missing? For a dollar, write \\$."


def plain_text_flaws(step: LessonStep) -> Iterator[LessonError]:
    """A title or a label takes no markup."""
    script = step.script
    labels: dict[Route, str] = {
        (): step.title,
        **{("buttons", label): label for label in script.buttons},
        **{("sliders", name): slider.label for name, slider in script.sliders.items()},
        **({("dial",): script.dial.label} if script.dial else {}),
    }
    for route, label in labels.items():
        if re.search(r"\$.*\$|\{\{", label):
            cause = f"“{label}” is shown as it is typed, because a title or a label takes no formula. Type θ or w₁."
            yield LessonError(step.place(*route), cause)
