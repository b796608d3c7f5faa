"""The FastAPI application, which takes in each feature's routes when they are first needed.

Importing and preparing them all takes as long as the rest of the start, and a first page needs only the playground's.
"""

import asyncio
import gc
from collections import deque
from collections.abc import Callable, Iterable
from threading import Lock
from typing import Any

from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI
from starlette.routing import BaseRoute, Match
from starlette.types import ASGIApp, Receive, Scope, Send

from app.base import crowding
from app.http.refusals import REFUSALS
from app.playground.hosting import Feature
from app.serving.headers import SafetyHeaders

FIRST_PAGE_SECONDS = 1.0  # After a start, whatever can wait leaves the processor free for this long.
_SECONDS_BETWEEN_LOOKS = 0.02
# FastAPI changes the warning filters while it prepares a route, which two threads must not do at once.
_preparing = Lock()


class Application(FastAPI):
    def __init__(self, features: Iterable[Feature], **options: Any) -> None:
        super().__init__(**options)
        self._waiting, self._ready = deque(features), list[BaseRoute]()
        self.add_middleware(self._finding_the_route)

    def build_middleware_stack(self) -> ASGIApp:
        """An unexpected error is answered outside all added middleware, and that reply needs the headers too."""
        return SafetyHeaders(super().build_middleware_stack())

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

    def prepare_routes(self) -> None:
        """FastAPI prepares a route when it first tries it."""
        _has_one_for({"type": "http", "method": "GET", "path": "/no/such/path"}, self.routes)
        self._ready = list(self.routes)

    def _take_in(self, is_enough: Callable[[], bool]) -> None:
        with _preparing:
            self.prepare_routes()
            while not is_enough() and self.take_in_a_feature():
                self.prepare_routes()

    async def _take_in_aside(self, is_enough: Callable[[], bool]) -> None:
        """In a thread of its own, so that requests for the features that are ready do not wait."""
        await to_thread.run_sync(self._take_in, is_enough, limiter=CapacityLimiter(1))

    async def warm_up(self, *also: Callable[[], object]) -> None:
        """Take in every feature before anyone asks for it, whenever no request is being served."""
        await asyncio.sleep(FIRST_PAGE_SECONDS)
        while self._waiting:
            await self._take_in_aside(is_enough=lambda: bool(crowding.requests or self.state.pool.load))
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        for work in also:
            await asyncio.to_thread(work)
        gc.freeze()

    def openapi(self) -> dict[str, Any]:
        with _preparing:
            while self.take_in_a_feature():
                pass
        return super().openapi()

    def _finding_the_route(self, app: ASGIApp) -> ASGIApp:
        async def serve(scope: Scope, receive: Receive, send: Send) -> None:
            is_unfinished = self._waiting or _preparing.locked()
            if is_unfinished and scope["type"] == "http" and not _has_one_for(scope, self._ready):
                await self._take_in_aside(is_enough=lambda: _has_one_for(scope, self._ready))
            await app(scope, receive, send)

        return serve


def _has_one_for(scope: Scope, routes: Iterable[BaseRoute]) -> bool:
    return any(route.matches(dict(scope))[0] == Match.FULL for route in routes)
