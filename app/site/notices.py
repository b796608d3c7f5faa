"""The licences of all that a site carries from others, as one text."""

import re
from email import message_from_bytes
from pathlib import Path

from app.base.folders import PACKAGE, STATIC
from app.site.tools import PYODIDE, XZ, Tools

_IS_A_NOTICE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)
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


def _of_a_wheel(record: Path) -> tuple[str, str]:
    about = message_from_bytes((record / "METADATA").read_bytes())
    package = record.with_name(record.name.partition("-")[0])
    texts = dict.fromkeys([*_texts_in(record), *_texts_in(package)])
    # A wheel may name its licence and not include it.
    named = f"By {about['Author']}. Its licence is {about['License-Expression'] or about['License']}."
    return f"{about['Name']} {about['Version']}", "\n\n".join(texts) or named


def notices(tools: Tools) -> str:
    vendored = sorted(path for path in (STATIC / "vendor").glob("*.LICENSE") if path.stem != "swagger-ui")
    parts = [
        (PYODIDE.replace("@", " "), _PYODIDE),
        (
            XZ.replace("@", " "),
            "Its licence is MIT. The notices of its parts are at the top of its script, in engine/.",
        ),
        ("htmx", "Its licence is Zero-Clause BSD."),
        *((path.stem, path.read_text(encoding="utf-8")) for path in vendored),
        *map(_of_a_wheel, sorted(tools.wheels.glob("*.dist-info"))),
        ("Data sets", (PACKAGE / "data/bundled/README.md").read_text(encoding="utf-8")),
    ]
    sections = (f"{'=' * 80}\n{title}\n{'=' * 80}\n\n{text.strip()}\n" for title, text in parts)
    return "\n".join(["This site carries the following work by others.\n", *sections])
