"""From a lesson's Markdown to HTML: figures filled in by the engine, and formulas as MathML."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any
from xml.etree import ElementTree

from markupsafe import Markup

from app.http.rendering import render
from app.lessons.engine_source import excerpt
from app.lessons.formulas import written
from app.lessons.illustrations import embedded
from app.lessons.lesson import Text
from app.lessons.mistakes import FilePlace, LessonError, blaming
from app.playground.glossary import Term, with_terms

# The libraries are imported where they are used, so that the server's start does not wait for them.
if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_FIGURE = re.compile(r"\{\{ (.+?) \}\}")
_REFERENCE = re.compile(r"&#x([0-9A-Fa-f]+);")
# A point such as (1, 0, 1), a bracket such as (1 − a), or an equals sign with its number.
_KEPT_ON_ONE_LINE = re.compile(r"\((?:[\d.,+−]| (?=\S)|\b[a-zŷ]\b){3,24}\)| = (?=−?\d)")
_UNKNOWN_COMMAND = re.compile(r"\\[A-Za-z]+")
_ENVIRONMENT = re.compile(r"\\(begin|end)\{([A-Za-z*]+)\}")
# The converter sets an environment that it does not know on one line, with its &s showing.
_LIKE = {"aligned": "align*", "gathered": "matrix", "gather": "matrix", "gather*": "matrix", "dcases": "cases"}
_HARMLESS = ("equation", "equation*", "displaymath")
# By the name of the converter's error, which has no message.
_CAUSES = {
    "DoubleSubscriptsError": "a second _ needs braces",
    "DoubleSuperscriptsError": "a second ^ needs braces",
    "ExtraLeftOrMissingRightError": "each \\left needs its \\right",
    "MissingEndError": "each \\begin needs its \\end",
    "MissingSuperScriptOrSubscriptError": "nothing follows a ^ or a _",
}


class _BadMath(Exception):
    def __init__(self, latex: str, cause: str) -> None:
        self.latex, self.cause = latex, cause


@lru_cache(maxsize=4096)
def _mathml(latex: str, display: bool) -> str:
    from latex2mathml.converter import convert_to_element

    known = _ENVIRONMENT.sub(lambda found: f"\\{found[1]}{{{_LIKE.get(found[2], found[2])}}}", latex)
    try:
        math = convert_to_element(known.replace("−", "-"), display="block" if display else "inline")
    except Exception as error:  # The converter's errors share no base class.
        raise _BadMath(latex, _CAUSES.get(type(error).__name__, "a brace or a part of a command is missing")) from None
    # The converter leaves characters as references, and its own serialiser would let \text{<b>} through as markup.
    for element in math.iter():
        element.text = _characters(element)
        if element.tag == "mo" and element.text == "^":  # The converter's \hat is a caret, as large as the letter.
            element.text = chr(0x2C6)
        if unknown := _UNKNOWN_COMMAND.search(element.text):
            raise _BadMath(latex, f"there is no {unknown[0]}")
        for name in ("style", "href"):
            element.attrib.pop(name, None)
        _mark_signs(element)
    del math.attrib["xmlns"]
    math.set("translate", "no")
    return ElementTree.tostring(math, encoding="unicode", short_empty_elements=False)


def _mark_signs(row: ElementTree.Element) -> None:
    """A browser spaces the minus in “= −1” as a subtraction, unless it is told otherwise."""
    for before, child in pairwise(row):
        closes = _characters(before) in (")", "]", "|", "‖")
        if before.tag == child.tag == "mo" and _characters(child) in ("−", "+") and not closes:
            child.set("form", "prefix")


def _characters(element: ElementTree.Element) -> str:
    return _REFERENCE.sub(lambda found: chr(int(found[1], 16)), element.text or "")


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    markdown = MarkdownIt("commonmark", {"html": False, "typographer": True}).enable(["table", "smartquotes"])
    return markdown.use(
        dollarmath_plugin, allow_labels=False, renderer=lambda latex, how: _mathml(latex, how["display_mode"])
    )


def parsed(source: str) -> list["Token"]:
    return _markdown().parse(source)


def place_of(text: Text, found: re.Match[str]) -> FilePlace:
    return text.place.below(text.source.count("\n", 0, found.start()))


def figures_in(text: Text) -> Iterator[tuple[str, FilePlace]]:
    return ((found[1], place_of(text, found)) for found in _FIGURE.finditer(text.source))


def latex_flaws(text: Text) -> Iterator[LessonError]:
    from latex2mathml.commands import MATRICES

    for found in _ENVIRONMENT.finditer(text.source):
        if found[1] == "begin" and found[2] not in (*_LIKE, *_HARMLESS) and f"\\{found[2]}" not in MATRICES:
            cause = f"The environment “{found[2]}” cannot be set out. Use aligned, cases, array or a matrix."
            yield LessonError(place_of(text, found), cause)


def fill(text: Text, evaluate: Callable[[str], Any]) -> Text:
    def figure(found: re.Match[str]) -> str:
        with blaming(place_of(text, found)):
            return written(evaluate(found[1]))

    return Text(_FIGURE.sub(figure, text.source), text.place)


def to_html(text: Text, root: str = "", terms: Mapping[str, Term] | None = None, *, inline: bool = False) -> Markup:
    markdown, source = _markdown(), text.source
    tokens = markdown.parseInline(source) if inline else markdown.parse(source)
    _fit_to_the_page(tokens, root, text.place.file.parent)
    for block in tokens:
        block.children = block.children and _flowing(block.children)
    if terms:
        _mark_terms(tokens, terms)
    for token in tokens:
        if token.info == "engine":
            folded = render("lessons/engine_source.html", source=excerpt(token.content) or token.content)
            token.type, token.content = "html_block", folded
    try:
        return Markup(markdown.renderer.render(tokens, markdown.options, {}))
    except _BadMath as error:
        line = source.count("\n", 0, max(source.find(error.latex), 0))
        raise LessonError(text.place.below(line), f"The formula “{error.latex}” is not right: {error.cause}.") from None


def _fit_to_the_page(tokens: Sequence["Token"], root: str, folder: Path) -> None:
    """Links keep the server's path prefix, and a table's alignment goes, because a page may have no inline style."""
    for token in tokens:
        token.attrs.pop("style", None)
        href = str(token.attrs.get("href", ""))
        if href.startswith("/") and not href.startswith("//"):
            token.attrs["href"] = root + href
        if token.type == "image":
            with suppress(ValueError):  # The review says why. A proxy in front may still serve it.
                token.attrs["src"] = embedded(folder, str(token.attrs["src"]))
        _fit_to_the_page(token.children or [], root, folder)


def _flowing(tokens: Sequence["Token"]) -> list["Token"]:
    """A paragraph's pieces, joined across the file's line ends, and with no break that would split a formula."""
    flowing: list[Token] = []
    for token in tokens:
        if token.type == "softbreak":
            token = token.copy(type="text", tag="", content=" ")
        if token.type != "text":
            flowing.append(token)
            continue
        words = (flowing.pop().content if flowing and flowing[-1].type == "text" else "") + token.content
        words = _KEPT_ON_ONE_LINE.sub(lambda found: found[0].replace(" ", "\N{NO-BREAK SPACE}"), words)
        # A browser may end a line after any formula, even before its comma.
        if flowing and flowing[-1].type == "math_inline" and words.startswith(tuple(".,:;?")):
            flowing[-1:] = _span([flowing[-1], token.copy(content=words[0])], {"class": "unbroken"})
            words = words[1:]
        flowing.append(token.copy(content=words))
    return flowing


def _span(inside: list["Token"], attrs: dict[str, str]) -> list["Token"]:
    start = inside[0].copy(type="span_open", tag="span", nesting=1, attrs=attrs)
    return [start, *inside, start.copy(type="span_close", nesting=-1, attrs={})]


def _mark_terms(tokens: Sequence["Token"], terms: Mapping[str, Term]) -> None:
    """Each term the first time, unless that is in bold, where the text is defining it, or in a link."""
    seen: set[str | None] = {None}
    for block in (token for token in tokens if token.children):
        children, depth = [], 0
        for token in block.children or []:
            depth += token.nesting * (token.tag in ("strong", "a"))
            for words, name in with_terms(token.content, terms) if token.type == "text" else [(token.content, None)]:
                piece = token.copy(content=words)
                if name in seen or depth:
                    children.append(piece)
                else:
                    children += _span([piece], {"class": "term", "tabindex": "0", "data-term": str(name)})
                seen.add(name)
        block.children = children
