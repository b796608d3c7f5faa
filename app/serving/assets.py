"""Static files, answered from memory. They cost next to nothing, so they never wait for a turn and are never refused.

Those of this edition may be kept for good, and any others are revalidated by their content. Dates will not do: replicas
install at different times, and a package may give every file the same one.
"""

import gzip
import hashlib
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from rjsmin import jsmin
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from app.http.edition import files_at, files_in, static_edition
from app.serving.linking import Module, linked, parsed

_ADDRESS = re.compile(r"/static/(?:edition/(?P<edition>[^/]+)/)?(?P<name>.+)")
# Not the system's table: Windows may list scripts as plain text, which a browser refuses to run.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".woff2": "font/woff2"}
_VENDORED_URL = re.compile(rb'url\("[./]*vendor/')
# rjsmin would take the spaces out of a template literal that stands inside another.
_NESTED_TEMPLATE = re.compile(r"\$\{[^}`]*`")


class _Asset(NamedTuple):
    plain: bytes
    gzipped: bytes
    media_type: str
    etag: str


class Assets:
    def __init__(self, app: ASGIApp, folder: Path) -> None:
        self._app, self._files = app, files_in(folder)
        self._single, self._module = cache(self._read), cache(self._script)
        # Pages ask for about twenty combinations, but anyone can make up more.
        self._joined = lru_cache(maxsize=64)(self._join)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_reading = scope.get("method") in ("GET", "HEAD")
        address = is_reading and _ADDRESS.fullmatch(scope["path"].removeprefix(scope.get("root_path", "")))
        if not address or not (asset := self._find(address["name"])):
            return await self._app(scope, receive, send)
        # During an upgrade, a page from one replica may ask another for an edition that it does not have.
        reply = _reply(asset, Headers(scope=scope), is_lasting=address["edition"] == static_edition())
        return await reply(scope, receive, send)

    def _find(self, name: str) -> _Asset | None:
        if name in self._files:
            return self._single(name)
        names = files_at(name)
        return self._joined(names) if self._files.keys() >= set(names) else None

    def _read(self, name: str) -> _Asset:
        file = self._files[name]
        # Libraries come as their makers packed them, with their notices.
        is_ours = name.startswith("js/") and file.suffix == ".js"
        content = linked(name, self._module).encode() if is_ours else file.read_bytes()
        return _packed(content, _TYPES.get(file.suffix, "text/plain"))

    def _script(self, name: str) -> Module:
        module = parsed(name, self._files[name].read_text(encoding="utf-8"))
        return module._replace(body=shortened(module.body))

    def _join(self, names: tuple[str, ...]) -> _Asset:
        styles = b"".join(self._files[name].read_bytes() for name in names)
        # Together they stand directly in css/, whichever folders they came from.
        return _packed(_VENDORED_URL.sub(b'url("../vendor/', styles), _TYPES[".css"])


def shortened(script: str) -> str:
    return script if _NESTED_TEMPLATE.search(script) else str(jsmin(script))


def _packed(content: bytes, media_type: str) -> _Asset:
    # The tag is weak because both encodings share it.
    etag = f'W/"{hashlib.sha256(content).hexdigest()[:24]}"'
    return _Asset(content, gzip.compress(content, compresslevel=6, mtime=0), media_type, etag)


def _reply(asset: _Asset, asked: Headers, is_lasting: bool) -> Response:
    headers = {"etag": asset.etag, "vary": "Accept-Encoding"}
    if is_lasting:
        headers["cache-control"] = "max-age=31536000, immutable"
    if asset.etag.removeprefix("W/") in asked.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    if "gzip" in asked.get("accept-encoding", "") and len(asset.gzipped) < len(asset.plain):
        return Response(asset.gzipped, headers=headers | {"content-encoding": "gzip"}, media_type=asset.media_type)
    return Response(asset.plain, headers=headers, media_type=asset.media_type)
