"""The licences of all that a site carries from others, as one text."""

import re
from email import message_from_bytes
from pathlib import Path

from app.base.folders import PACKAGE, STATIC
from app.site.tools import PYODIDE, XZ, Tools

_IS_A_NOTICE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)
_WITH_THE_TEXT_OF = {"MIT": "fflate"}
_PYODIDE = """
Pyodide is under the Mozilla Public License 2.0, whose text is below, under mediabunny. Its source is at
https://github.com/pyodide/pyodide, with the notices of what it is built from, such as Emscripten, SQLite, zlib, bzip2,
xz, Zstandard, Expat and libffi.

It holds CPython, Copyright (c) 2001 Python Software Foundation; All Rights Reserved. CPython's licence is the one
below, under typing_extensions. This site leaves out some modules of its library, and has the others as bytecode.
"""


def _texts_in(folder: Path) -> list[str]:
    found = (path for path in sorted(folder.rglob("*")) if path.is_file())
    notices = (path for path in found if _IS_A_NOTICE.search(str(path.relative_to(folder))) and path.suffix != ".py")
    return [path.read_text(encoding="utf-8", errors="replace") for path in notices]


def _named_only(licence: str) -> str:
    """For a package that comes without its licence's text."""
    return f"It is under the {licence} licence, whose terms are given here under {_WITH_THE_TEXT_OF[licence]}."


def _of_a_wheel(record: Path) -> tuple[str, str]:
    about = message_from_bytes((record / "METADATA").read_bytes())
    package = record.with_name(record.name.partition("-")[0])
    texts = dict.fromkeys([*_texts_in(record), *_texts_in(package)])
    text = "\n\n".join(texts) or f"Copyright (c) {about['Author']}. {_named_only(about['License'])}"
    return f"{about['Name']} {about['Version']}", text


def notices(tools: Tools) -> str:
    vendored = sorted(path for path in (STATIC / "vendor").glob("*.LICENSE") if path.stem != "swagger-ui")
    xz_parts = tools.xz_script.read_text(encoding="utf-8").partition("*/")[0].removeprefix("/*!\n")
    parts = [
        (PYODIDE.replace("@", " "), _PYODIDE),
        (XZ.replace("@", " "), f"{_named_only('MIT')}\n\n{xz_parts}"),
        *((path.stem, path.read_text(encoding="utf-8")) for path in vendored),
        *map(_of_a_wheel, sorted(tools.wheels.glob("*.dist-info"))),
        ("Data sets", (PACKAGE / "data/bundled/README.md").read_text(encoding="utf-8")),
    ]
    sections = (f"{'=' * 80}\n{title}\n{'=' * 80}\n\n{text.strip()}\n" for title, text in parts)
    return "\n".join(["This site carries the following work by others.\n", *sections])
