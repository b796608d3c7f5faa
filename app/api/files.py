"""Everything that goes in or out as a file."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import APIRouter, FastAPI

from app.api import exports, tables
from app.exports.links import linked_run


@asynccontextmanager
async def _open_links(app: FastAPI) -> AsyncIterator[None]:
    app.state.runs.sources.append(linked_run)
    yield


router = APIRouter(lifespan=_open_links)
router.include_router(tables.router)
router.include_router(exports.router)
