"""The page's formulas, which are plain Unicode, as LaTeX for maths mode."""

import re
import unicodedata

_SYMBOLS = {
    "−": "-",
    "×": r"\times ",
    "·": r"\cdot ",
    "≈": r"\approx ",
    "…": r"\dots ",
    "–": r"\text{--}",
    "′": "'",
    "½": r"\tfrac{1}{2}",
    "‖": r"\|",
    "∂": r"\partial ",
    "Σ": r"\sum ",
    "Δ": r"\Delta ",
    "δ": r"\delta ",
    "η": r"\eta ",
    "θ": r"\theta ",
    "σ": r"\sigma ",
    "ŷ": r"\hat{y}",
    "→": r"\to ",
    " [": r"\ [",
    ":": r"\colon ",
    # A long vector may be broken between its numbers.
    ", ": r",\allowbreak\ ",
    "\\": r"\backslash ",
    "^": r"\text{\textasciicircum}",
    "~": r"\sim ",
} | {special: "\\" + special for special in "{}$&#%_"}
_IN_TEXT = {"…": r"\dots{}", "ß": r"\ss{}", "ø": r"\o{}"} | {special: "\\" + special for special in "{}$&#%_"}
_IN_TEXT |= {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "<": r"\textless{}", ">": r"\textgreater{}"}

# Letters such as yz are a product, and a name before a bracket is a function.
_WORD = r"(?!(?:ln|sin|[wxyz]+)(?![a-z]))[a-z][a-z']+(?![a-z(])"
_PIECE = re.compile(
    "|".join(
        [
            r"“(?P<name>.*?)”",
            r"(?P<number>[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?)(?:e(?P<power>−?[0-9]+))?",
            r"(?P<below>[₀-₉]+(?:\.[₀-₉]+)?)",
            r"(?P<above>[⁰¹²³⁴-⁹]+)",
            r"(?P<function>(?:ln|sin)(?![a-z])|[a-z]{3,}(?=\())",
            rf"(?P<words> ?{_WORD}(?: (?:a )?{_WORD})* ?)",
            *map(re.escape, _SYMBOLS),
        ]
    )
)


def maths(formula: str) -> str:
    return _PIECE.sub(_piece, formula)


def _piece(found: re.Match[str]) -> str:
    if found["name"] is not None:
        return rf"\text{{``{''.join(map(_in_text, found['name']))}''}}"
    if number := found["number"]:
        if not found["power"]:
            return number.replace(",", "{,}")
        scaled = rf"{number}\cdot 10^{{{found['power'].replace('−', '-')}}}"
        return f"({scaled})" if found.string.startswith("²", found.end()) else scaled
    if found["below"] or found["above"]:
        return f"{'_' if found['below'] else '^'}{{{unicodedata.normalize('NFKC', found[0])}}}"
    if found["function"]:
        return rf"\operatorname{{{found[0]}}}"
    return rf"\text{{{found[0]}}}" if found["words"] else _SYMBOLS[found[0]]


def _in_text(character: str) -> str:
    """Of a class's name. pdfLaTeX stops at a letter of another script, so that is given by its code."""
    if character in _IN_TEXT:
        return _IN_TEXT[character]
    is_known = character.isascii() or (ord(character) < 0x180 and unicodedata.normalize("NFD", character)[0].isascii())
    return character if is_known else f"[U+{ord(character):04X}]"
