"""Living under a path such as /halfplane behind a reverse proxy."""

from starlette.types import ASGIApp, Receive, Scope, Send


class PathPrefix:
    """A request may come with the prefix or without, so a proxy may strip it or not, and /healthz stays where it is."""

    def __init__(self, app: ASGIApp, prefix: str) -> None:
        self._app, self._prefix = app, prefix

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and self._prefix:
            path = scope["path"]
            if path == self._prefix:
                path += "/"
            elif not path.startswith(f"{self._prefix}/"):
                path = self._prefix + path
            scope.update(root_path=self._prefix, path=path)
        await self._app(scope, receive, send)
