"""The headers that every reply carries, unless its route has set them."""

from starlette.datastructures import URL, MutableHeaders, QueryParams
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; connect-src 'self'; "
    b"font-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'"
)
_ALWAYS = {
    b"x-content-type-options": b"nosniff",
    # A run's address is enough to see it, so other sites are not told it.
    b"referrer-policy": b"same-origin",
    b"permissions-policy": b"camera=(), microphone=(), geolocation=()",
    b"cache-control": b"no-cache",
    # By this the page tells the server's replies from a proxy's.
    b"x-halfplane": b"1",
}
_EMBEDDED = _ALWAYS | {b"content-security-policy": _POLICY}
_STANDALONE = _ALWAYS | {b"content-security-policy": _POLICY + b"; frame-ancestors 'self'"}


class SafetyHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        query = scope["query_string"]
        is_embedded = b"embed" in query and QueryParams(query).get("embed") in ("1", "true")
        defaults = _EMBEDDED if is_embedded else _STANDALONE

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                given = list(message.get("headers", ()))
                names = {name for name, _ in given}
                message["headers"] = given + [header for header in defaults.items() if header[0] not in names]
                if is_embedded and b"location" in names:
                    _keep_embedded(MutableHeaders(scope=message))
            await send(message)

        return await self._app(scope, receive, send_with_headers)


def _keep_embedded(redirect: MutableHeaders) -> None:
    """Or the browser would refuse to show, in the frame, the page that it is sent on to."""
    redirect["location"] = str(URL(redirect["location"]).include_query_params(embed=1))
