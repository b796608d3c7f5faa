"""What uvicorn is on a server: it starts the application, and hands it the requests from `js/site/engine.js`."""

import gc
import json
import logging
from contextlib import AsyncExitStack, suppress
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import unquote, urlsplit

from app.base import offload
from app.site import layout
from app.site.inside import stand_ins

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from app.serving.application import Application

# Nobody else waits here, and moving costs more than on a server, so slow work may stay this much longer.
_GRACE_SECONDS = 0.2


class Reply(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes


class Gateway:
    def __init__(self, root: str) -> None:
        """`root` is the path that the site is under, as it stands in an address."""
        stand_ins.install()
        from app.settings import ServerSettings

        create_app = resolve_name("app.main:create_app")
        lessons = Path(layout.LESSONS) if Path(layout.LESSONS).is_dir() else None
        self.app: Application = create_app(ServerSettings(database=f"sqlite:///{layout.DATABASE}", lessons=lessons))
        self._root, self._lifespan = root, AsyncExitStack()

    @property
    def _database(self) -> "Engine":
        engine: Engine = self.app.state.runs.store.engine
        return engine

    def start(self) -> None:
        """It has nothing to wait for, so it needs no turn of the event loop, which a snapshot could not hold."""
        with suppress(StopIteration):
            self._lifespan.enter_async_context(self.app.router.lifespan_context(self.app)).send(None)

    def close_database(self) -> None:
        """So that its file may be replaced. It opens again when it is next needed."""
        self._database.dispose()

    def upgrade_database(self) -> bool:
        """False if a newer build has been at it."""
        from app.storage.database import Unusable, connect

        try:
            connect(self.app.state.settings.database).dispose()
        except Unusable as error:
            logging.getLogger(__name__).warning("%s", error)
            return False
        return True

    def warm_up(self) -> None:
        """Do now whatever a first request would have to."""
        from app.http.rendering import environment

        while self.app.take_in_a_feature():
            pass
        for route in self.app.routes:  # FastAPI prepares a route when it first tries it.
            route.matches({"type": "http", "method": "GET", "path": "/no/such/path"})
        self.app.state.lessons.warm_up()
        for name in environment.list_templates(["html"]):
            environment.get_template(name)
        gc.freeze()

    async def reply_to(
        self, method: str, address: str, headers: list[tuple[str, str]], body: bytes = b"", *, may_move: bool = False
    ) -> Reply | None:
        """None if it proved heavy, and has been abandoned. Whatever it stored is now in the database's own file."""
        from app.serving.exchange import WholeReply, WholeRequest, keeping_in

        url, messages = urlsplit(address), WholeReply()
        scope = {
            "type": "http",
            "asgi": {"version": "3.0", "spec_version": "2.4"},
            "http_version": "1.1",
            "method": method,
            "scheme": url.scheme,
            "root_path": self._root,
            "path": self._root + unquote(url.path.removeprefix(self._root)),
            "query_string": url.query.encode(),
            "headers": [(name.encode(), value.encode("latin-1")) for name, value in [*headers, ("host", url.netloc)]],
        }
        with suppress(offload.TooHeavy), offload.making(offload.Attempt(may_move=may_move, seconds=-_GRACE_SECONDS)):
            try:
                await self.app(scope, WholeRequest(scope, [body]).receiver(), keeping_in(messages))
            except Exception:  # Starlette has answered with a 500.
                logging.getLogger(__name__).exception("The request failed.")
            with self._database.connect() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
            start, *rest = messages
            named = [(name.decode(), value.decode("latin-1")) for name, value in start["headers"]]
            return Reply(start["status"], named, b"".join(message["body"] for message in rest))
        return None

    async def answer(self, head: str, body: Any) -> bytes | None:
        """For a script. Its reply is a line of JSON and then the body."""
        asked = json.loads(head)
        content, may_move = body.to_bytes(), asked["mayMove"]
        reply = await self.reply_to(asked["method"], asked["url"], asked["headers"], content, may_move=may_move)
        return reply and json.dumps({"status": reply.status, "headers": reply.headers}).encode() + b"\n" + reply.body


@cache  # A snapshot comes with its gateway started.
def started(root: str) -> Gateway:
    gc.disable()  # Importing makes much that lasts and little garbage.
    gateway = Gateway(root)
    gateway.start()
    gc.freeze()
    gc.enable()
    return gateway
