"""Every failure explains itself: as JSON to a program or the page's script, and as a page to a browser."""

import json
from random import randint

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse
from starlette.exceptions import HTTPException

from app.base.errors import Refusal, refusal_from
from app.http.caching import NEVER_CACHED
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
    # An address of the API may be opened in a tab too, and should then wait as a page does.
    is_api = request.url.path.removeprefix(request.scope.get("root_path", "")).startswith("/api/")
    if not _is_a_navigation(request) or (is_api and (request.method, refusal.status) != ("GET", 503)):
        return Response(json.dumps(refusal.reply), refusal.status, headers, "application/json")
    return _as_a_page(request, refusal, headers)


async def explain_a_fault(request: Request, error: Exception) -> Response:
    """For an error that nothing expected. Starlette then raises it again, so that it is logged."""
    if not _is_a_navigation(request):
        return PlainTextResponse("Internal Server Error", 500)
    cause = "The fault is in Halfplane, and not in anything that you did. Your saved work is safe."
    return _as_a_page(request, Refusal("server", cause, 500), NEVER_CACHED)


def _is_a_navigation(request: Request) -> bool:
    return "text/html" in request.headers.get("accept", "")


def _as_a_page(request: Request, refusal: Refusal, headers: dict[str, str]) -> Response:
    may_retry = request.method == "GET" and refusal.status >= 500
    will_retry = may_retry and refusal.status == 503
    response = page(request, "http/failure.html", refusal=refusal, may_retry=may_retry, will_retry=will_retry)
    response.status_code = refusal.status
    response.headers.update(headers)
    if will_retry:
        response.headers["Refresh"] = str(randint(1, 3))  # Seconds. A class should not come back in one instant.
    return response
