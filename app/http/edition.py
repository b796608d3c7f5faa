"""Pages ask for their scripts and styles under a hash of them all, so that a browser may keep them for good."""

import hashlib
import re
from functools import cache
from pathlib import Path

from app.base.folders import STATIC

_JOINED = re.compile(r"css/([\w.,]+)\.css")


def files_in(folder: Path) -> dict[str, Path]:
    return {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()}


@cache
def static_edition() -> str:
    digest = hashlib.sha256()
    for name, file in files_in(STATIC).items():
        digest.update(name.encode() + file.read_bytes())
    return digest.hexdigest()[:12]


def static_root() -> str:
    return f"/static/edition/{static_edition()}"


def stylesheet(*names: str) -> str:
    """One address for several, in order: "base" and "run/plane" are at css/base,run.plane.css."""
    return f"{static_root()}/css/{','.join(names).replace('/', '.')}.css"


def files_at(address: str) -> tuple[str, ...]:
    """The files that an address within the edition stands for: itself, unless `stylesheet` made it."""
    if joined := _JOINED.fullmatch(address):
        return tuple(dict.fromkeys(f"css/{name.replace('.', '/')}.css" for name in joined[1].split(",")))
    return (address,)
