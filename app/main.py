"""Putting the application together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.staticfiles import StaticFiles
from threadpoolctl import threadpool_limits

from app.api import classroom, experiments, files, lessons, runs, training
from app.api.refusals import REFUSALS
from app.folders import STATIC
from app.limits import MAX_BODY_BYTES
from app.runs.database import connect
from app.runs.service import Runs
from app.runs.store import Store
from app.settings import ServerSettings
from app.web import classroom as classroom_pages
from app.web import experiments as experiment_pages
from app.web import failures, playground
from app.web import files as file_pages
from app.web import lessons as lesson_pages

API_ROUTERS = [
    training.router,
    experiments.router,
    files.router,
    lessons.router,
    classroom.router,
    runs.router,
]
PAGE_ROUTERS = [
    playground.router,
    experiment_pages.router,
    file_pages.router,
    lesson_pages.router,
    classroom_pages.router,
]


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    # Small matrices gain nothing from BLAS's threads, and other workers need the cores.
    threadpool_limits(1)
    engine = connect(app.state.settings.database)
    app.state.runs = Runs(Store(engine))
    yield
    engine.dispose()


def create_app(settings: ServerSettings | None = None) -> FastAPI:
    app = FastAPI(
        title="Halfplane",
        summary="Train perceptrons and small networks, one checkable step at a time.",
        version=version("halfplane-playground"),
        docs_url=None,
        redoc_url=None,
        max_body_size=MAX_BODY_BYTES,
        lifespan=_lifespan,
    )
    app.state.settings = settings or ServerSettings()
    app.add_middleware(GZipMiddleware, compresslevel=3)
    failures.install(app)
    for router in API_ROUTERS:
        app.include_router(router, prefix="/api/v1", responses=REFUSALS)
    for router in PAGE_ROUTERS:
        app.include_router(router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=STATIC))

    @app.get("/healthz", tags=["server"])
    async def health() -> dict[str, str]:
        """Answers once the server is ready."""
        return {"status": "ok"}

    return app
