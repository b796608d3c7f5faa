"""What routes take from a request."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from app.base.errors import Refusal
from app.storage.access import Runs

_SHORTEST_KEY = 16
_bearer = HTTPBearer(auto_error=False, description="The `key` that came with the run.")


async def _runs(request: Request) -> Runs:
    runs: Runs = request.app.state.runs
    return runs


async def _key(credentials: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> str | None:
    return credentials.credentials if credentials else None


async def _root(request: Request) -> str:
    return str(request.scope.get("root_path", ""))


async def _content(request: Request) -> bytes:
    return await request.body()


TheRuns = Annotated[Runs, Depends(_runs)]
Key = Annotated[str | None, Depends(_key)]
Root = Annotated[str, Depends(_root)]  # The path prefix that the server is reached under; usually empty.
Content = Annotated[bytes, Depends(_content)]  # An upload as it came, so that it is parsed off the event loop.


def owners_key(key: Key) -> str:
    """A key of the caller's own making, which is to own whatever the request creates."""
    if not key or len(key) < _SHORTEST_KEY:
        raise Refusal(
            "Authorization", f"This needs a key of at least {_SHORTEST_KEY} characters, as “Bearer <key>”.", 401
        )
    return key


async def _owners_key(key: Key) -> str:
    return owners_key(key)


OwnersKey = Annotated[str, Depends(_owners_key)]
