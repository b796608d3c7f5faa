"""The licences of all that a site carries from others, as one text."""

import json
import re
from email import message_from_bytes
from pathlib import Path

from app.base.folders import PACKAGE, STATIC
from app.site.tools import PYODIDE, XZ, Tools

_IS_A_NOTICE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)
_INTRODUCTION = """This site carries the following work by others.

Some of it comes without its licence's text. The terms of MIT are given below under fflate, those of BSD-3-Clause under
contourpy, those of Apache-2.0 under opentelemetry-api, and those of MPL-2.0 under mediabunny. The terms of any other
licence are at https://spdx.org/licenses/, under its name.
"""
_PYODIDE = """
Licence: MPL-2.0. Its source is at https://github.com/pyodide/pyodide.

It holds CPython, Copyright (c) 2001 Python Software Foundation; All Rights Reserved. CPython's licence is the one
below, under typing_extensions, and the notices of its parts are at https://docs.python.org/3/license.html. This site
leaves out some modules of its library, and has the others as bytecode.

It also holds:
  bzip2 (bzip2-1.0.6), Copyright Julian R Seward
  Emscripten (MIT), Copyright Emscripten authors
  Expat (MIT), Copyright Thai Open Source Software Center Ltd, Clark Cooper and Expat maintainers
  HACL* (MIT), Copyright INRIA, CMU, Microsoft Corporation and HACL* Contributors
  libffi (MIT), Copyright Anthony Green, Red Hat, Inc. and others
  mpdecimal (BSD-2-Clause), Copyright Stefan Krah
  musl (MIT), Copyright Rich Felker, et al.
  SQLite and xz, which are in the public domain
  zlib (Zlib), Copyright Jean-loup Gailly and Mark Adler
  Zstandard (BSD-3-Clause), Copyright Meta Platforms, Inc. and affiliates
"""
# What a wheel holds from others, and its own notices do not say.
_UNSAID = {
    "contourpy": "It holds pybind11 (BSD-3-Clause), Copyright Wenzel Jakob.",
    "latex2mathml": (
        "It holds unimathsymbols.txt, Copyright 2011 Günter Milde, under the LaTeX Project Public License, version 1.3 "
        "or later: https://www.latex-project.org/lppl.txt. This site has the file as latex2mathml gives it."
    ),
}


def _texts_in(folder: Path) -> list[str]:
    found = (path for path in sorted(folder.rglob("*")) if path.is_file())
    notices = (path for path in found if _IS_A_NOTICE.search(str(path.relative_to(folder))) and path.suffix != ".py")
    return [path.read_text(encoding="utf-8", errors="replace") for path in notices]


def _compiled_in(record: Path) -> str:
    """The libraries inside a compiled wheel, by its bill of materials."""
    parts = (
        part for file in sorted(record.glob("sboms/*.json")) for part in json.loads(file.read_bytes())["components"]
    )
    lines = [
        f"  {part['name']} {part['version']} ({part['licenses'][0]['expression']}) {part.get('author', '')}".rstrip()
        for part in parts
        if part["scope"] == "required"
    ]
    return "\n".join(["It is built from:", *lines]) if lines else ""


def _of_a_wheel(record: Path) -> tuple[str, str]:
    about = message_from_bytes((record / "METADATA").read_bytes())
    package = record.with_name(record.name.partition("-")[0])
    texts = dict.fromkeys([*_texts_in(record), *_texts_in(package)])
    own = texts or [f"Copyright (c) {about['Author']}. Licence: {about['License']}."]
    text = "\n\n".join(filter(None, [*own, _UNSAID.get(package.name), _compiled_in(record)]))
    return f"{about['Name']} {about['Version']}", text


def notices(tools: Tools) -> str:
    vendored = sorted(path for path in (STATIC / "vendor").glob("*.LICENSE") if path.stem != "swagger-ui")
    xz_parts = tools.xz_script.read_text(encoding="utf-8").partition("*/")[0].removeprefix("/*!\n")
    parts = [
        (PYODIDE.replace("@", " "), _PYODIDE),
        (XZ.replace("@", " "), f"By Tim Perry. Licence: MIT.\n\n{xz_parts}"),
        *((path.stem, path.read_text(encoding="utf-8")) for path in vendored),
        *map(_of_a_wheel, sorted(tools.wheels.glob("*.dist-info"))),
        ("Data sets", (PACKAGE / "data/bundled/README.md").read_text(encoding="utf-8")),
    ]
    sections = (f"{'=' * 80}\n{title}\n{'=' * 80}\n\n{text.strip()}\n" for title, text in parts)
    return "\n".join([_INTRODUCTION, *sections])
