"""Static files. Those of this edition may be kept for good, and any others are revalidated by their content.

Dates will not do: replicas install at different times, and a package may give every file the same one.
"""

import hashlib
import mimetypes
import os
from functools import lru_cache
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import FileResponse, Response
from starlette.staticfiles import NotModifiedResponse, PathLike, StaticFiles
from starlette.types import Scope

from app.http.edition import static_edition

# Windows may have them registered as plain text, which a browser refuses to run or apply.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")
mimetypes.add_type("font/woff2", ".woff2")


class Assets(StaticFiles):
    def file_response(
        self, full_path: PathLike, stat_result: os.stat_result, scope: Scope, status_code: int = 200
    ) -> Response:
        response = FileResponse(full_path, status_code, stat_result=stat_result)
        response.headers["etag"] = _tag(Path(full_path), stat_result.st_ctime_ns, stat_result.st_size)
        del response.headers["last-modified"]
        # During an upgrade, a page from one replica may ask another for an edition that it does not have.
        if scope["path_params"].get("edition") == static_edition():
            response.headers["cache-control"] = "max-age=31536000, immutable"
        if self.is_not_modified(response.headers, Headers(scope=scope)):
            return NotModifiedResponse(response.headers)
        return response


@lru_cache(maxsize=256)
def _tag(path: Path, *version: int) -> str:
    return f'"{hashlib.sha256(path.read_bytes()).hexdigest()[:24]}"'
