"""The FastAPI application, which takes in each feature's routes when they are first needed.

Importing and preparing them all takes as long as the rest of the start, and a first page needs only the playground's.
"""

import asyncio
import gc
from collections import deque
from collections.abc import Callable, Iterable
from threading import Lock
from typing import Any

from fastapi import FastAPI
from starlette.routing import Match
from starlette.types import ASGIApp, Receive, Scope, Send

from app.http.refusals import REFUSALS
from app.playground.hosting import Feature

FIRST_PAGE_SECONDS = 1.0  # After a start, whatever can wait leaves the processor free for this long.
_SECONDS_BETWEEN_FEATURES = 0.02
# FastAPI changes the warning filters while it prepares a route, which two threads must not do at once.
_preparing = Lock()


class Application(FastAPI):
    def __init__(self, features: Iterable[Feature], **options: Any) -> None:
        super().__init__(**options)
        self._waiting = deque(features)
        self.add_middleware(self._finding_the_route)

    def take_in_a_feature(self) -> bool:
        """The next in order. False if none was left."""
        if not self._waiting:
            return False
        routers = self._waiting[0].routers()
        self._waiting.popleft()
        for router in routers.busy_api:
            self.include_router(router, prefix="/api/v1", responses=REFUSALS)
            self.routes.insert(0, self.routes.pop())
        for router in routers.pages:
            self.include_router(router, include_in_schema=False)
        for router in routers.api:
            self.include_router(router, prefix="/api/v1", responses=REFUSALS)
        return True

    async def warm_up(self, *also: Callable[[], object]) -> None:
        """Take in every feature before anyone asks for it, with pauses in which requests are served."""
        await asyncio.sleep(FIRST_PAGE_SECONDS)
        while self.take_in_a_feature():
            # FastAPI prepares a route when it first tries it.
            self._has_a_route_for({"type": "http", "method": "GET", "path": "/no/such/path"})
            await asyncio.sleep(_SECONDS_BETWEEN_FEATURES)
        for work in also:
            await asyncio.to_thread(work)
        gc.freeze()

    def openapi(self) -> dict[str, Any]:
        while self.take_in_a_feature():
            pass
        return super().openapi()

    def _finding_the_route(self, app: ASGIApp) -> ASGIApp:
        async def serve(scope: Scope, receive: Receive, send: Send) -> None:
            if self._waiting and scope["type"] == "http":
                with _preparing:
                    while not self._has_a_route_for(scope) and self.take_in_a_feature():
                        pass
            await app(scope, receive, send)

        return serve

    def _has_a_route_for(self, scope: Scope) -> bool:
        return any(route.matches(dict(scope))[0] == Match.FULL for route in self.routes)
