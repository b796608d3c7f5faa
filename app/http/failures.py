"""Every failure explains itself: as JSON to a program or the page's script, and as a page to a browser."""

import json

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from app.base.errors import Refusal, refusal_from
from app.http.rendering import page

EXPLAINED = (Refusal, RequestValidationError, HTTPException)
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}


def _as_refusal(error: Exception) -> Refusal:
    if isinstance(error, RequestValidationError):
        return refusal_from(error.errors())
    if isinstance(error, HTTPException):
        if error.status_code == 404:
            return Refusal("path", "There is nothing at this address.", 404)
        return Refusal("body" if error.status_code == 400 else "request", f"{error.detail}.", error.status_code)
    assert isinstance(error, Refusal)
    return error


async def explain(request: Request, error: Exception) -> Response:
    refusal = _as_refusal(error)
    headers = _HEADERS.get(refusal.status, {}) | dict(getattr(error, "headers", None) or {})
    is_api = request.url.path.removeprefix(request.scope.get("root_path", "")).startswith("/api/")
    if is_api or "text/html" not in request.headers.get("accept", ""):
        body = json.dumps(refusal.reply)
        return Response(body, refusal.status, headers, "application/json")
    response = page(request, "http/failure.html", refusal=refusal)
    response.status_code = refusal.status
    response.headers.update(headers)
    return response
