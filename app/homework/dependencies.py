"""What homework's routes take from a request, and what their replies share."""

from typing import Annotated

from fastapi import Depends, Request, Response

from app.homework.records import Homework
from app.homework.store import HomeworkStore
from app.http.caching import NEVER_CACHED
from app.http.dependencies import Key


async def _store(request: Request) -> HomeworkStore:
    return HomeworkStore(request.app.state.runs)


TheStore = Annotated[HomeworkStore, Depends(_store)]


def _own_homework(homework_id: str, store: TheStore, key: Key) -> Homework:
    return store.set_by(homework_id, key)


def _homework_to_mark(homework_id: str, store: TheStore, key: Key) -> Homework:
    return store.marked_by(homework_id, key)


OwnHomework = Annotated[Homework, Depends(_own_homework)]
HomeworkToMark = Annotated[Homework, Depends(_homework_to_mark)]  # An assistant's key will do.


def public_address(request: Request) -> str:
    """What the links that are sent to students begin with."""
    return request.app.state.settings.public_url or f"{request.url.scheme}://{request.url.netloc}"


def private(response: Response) -> Response:
    response.headers.update(NEVER_CACHED)
    return response
