"""A character that the shipped fonts lack is drawn by whatever the machine has. scripts/hatch_build.py lists theirs."""

import ast
import html
import re
import unicodedata
from xml.etree import ElementTree

from fontTools.ttLib import TTFont

from app.base.folders import PACKAGE, STATIC, TEMPLATES
from app.lessons.prose import _mathml

# Users' files and keyboards may hold these, and the product only reads them.
ONLY_READ = re.compile("ARABIC|THAI|IDEOGRAPHIC|KATAKANA|FULLWIDTH|FILLER|BLANK|DIVISION SLASH")
ITALICS = {
    unicodedata.normalize("NFKC", chr(code)): chr(code)
    for code in [*range(0x1D434, 0x1D468), 0x210E, *range(0x1D6E2, 0x1D716)]
}
FORMULA = re.compile(r"\$\$?(.+?)\$\$?", re.DOTALL)
LESSONS = [path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.md")]


def strings_in(source):
    tree = ast.parse(source)
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    return "".join(str(node.value) for node in set(ast.walk(tree)) - docstrings if isinstance(node, ast.Constant))


def characters_in_use():
    markup = [*TEMPLATES.rglob("*.html"), *STATIC.glob("css/**/*.css")]
    texts = [html.unescape(path.read_text(encoding="utf-8")) for path in [*markup, *STATIC.glob("js/**/*.js")]]
    texts += [strings_in(path.read_text(encoding="utf-8")) for path in PACKAGE.rglob("*.py")]
    visible = {one for one in set("".join(texts + LESSONS)) if one.isprintable() and not one.isspace()}
    return {one for one in visible if not ONLY_READ.search(unicodedata.name(one))}


def characters_of(name):
    with TTFont(STATIC / "vendor" / f"{name}.woff2") as font:
        return set(map(chr, font.getBestCmap()))


def as_drawn(token):
    """A browser sets a lone letter in italics, which are characters of their own."""
    return ITALICS.get(token.text, token.text) if token.tag == "mi" else token.text


def test_the_font_has_every_character_that_the_product_writes():
    in_use = characters_in_use()
    assert {"ŷ", "₁", "≈", "✓"} < in_use
    assert in_use - characters_of("inter") - characters_of("inter-rare") == set()


def test_the_formulas_font_has_every_symbol_in_the_lessons():
    formulas = {re.sub(r"\{\{.*?\}\}", "1", found) for lesson in LESSONS for found in FORMULA.findall(lesson)}
    tokens = [token for one in formulas for token in ElementTree.fromstring(_mathml(one, False)).iter() if token.text]
    symbols = set("".join(map(as_drawn, tokens)))
    assert {"∑", "𝜂", "𝐰"} < symbols
    assert symbols - characters_of("noto-sans-math") == set()
