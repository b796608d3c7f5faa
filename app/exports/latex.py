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

# Letters such as yz are a product, and a name before a bracket is a function.
_WORD = r"(?!(?:ln|sin|[wxyz]+)(?![a-z]))[a-z][a-z']+(?![a-z(])"
_PIECE = re.compile(
    "|".join(
        [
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
