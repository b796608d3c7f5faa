"""Pages ask for their scripts and styles under a hash of them all, so that a browser may keep them for good."""

import hashlib
from functools import cache

from app.base.folders import STATIC


@cache
def static_edition() -> str:
    digest = hashlib.sha256()
    for file in sorted(path for path in STATIC.rglob("*") if path.is_file()):
        digest.update(file.relative_to(STATIC).as_posix().encode() + file.read_bytes())
    return digest.hexdigest()[:12]
