"""Putting the application together."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from anyio.to_thread import current_default_thread_limiter
from fastapi.middleware.gzip import GZipMiddleware
from sqlalchemy import event
from starlette.middleware.exceptions import ExceptionMiddleware
from threadpoolctl import threadpool_limits

from app.base import offload
from app.base.errors import Refusal
from app.base.folders import STATIC
from app.classroom.classes import Classes
from app.classroom.feature import FEATURE as CLASSROOM
from app.diagnosis.feature import FEATURE as DIAGNOSIS
from app.experiments.feature import FEATURE as EXPERIMENTS
from app.exports.feature import ADDRESSES, linked_run
from app.exports.feature import FEATURE as EXPORTS
from app.guides.feature import FEATURE as GUIDES
from app.homework.feature import FEATURE as HOMEWORK
from app.homework.practice.feature import FEATURE as PRACTICE
from app.http import failures
from app.images.feature import FEATURE as IMAGES
from app.importing.feature import FEATURE as IMPORTING
from app.lessons.feature import FEATURE as LESSONS
from app.lessons.library import Library
from app.my_work.feature import FEATURE as MY_WORK
from app.my_work.feature import KEYS
from app.playground.feature import FEATURE as PLAYGROUND
from app.playground.feature import RUNS_API
from app.playground.hosting import Feature, install
from app.serving.admission import Admission, with_body_limit
from app.serving.api_docs import FEATURE as API_DOCS
from app.serving.application import Application
from app.serving.assets import Assets
from app.serving.followers import SharedFrames
from app.serving.pool import Pool
from app.serving.prefix import PathPrefix
from app.settings import ServerSettings
from app.site.feature import FEATURE as SITE
from app.storage.access import Runs
from app.storage.database import connect
from app.storage.store import Store

# Routes are taken in, and tried, in this order. Most requests are frames.
FEATURES: tuple[Feature, ...] = (
    PLAYGROUND,
    RUNS_API,
    DIAGNOSIS,
    CLASSROOM,
    LESSONS,
    IMAGES,
    EXPERIMENTS,
    IMPORTING,
    EXPORTS,
    PRACTICE,
    HOMEWORK,
    MY_WORK,
    GUIDES,
    ADDRESSES,
    KEYS,
    API_DOCS,
)
_NEEDING_A_SERVER = (CLASSROOM, HOMEWORK, ADDRESSES, KEYS, API_DOCS)
# The only place that asks where the application runs. Under Pyodide, it is a site in a student's browser.
if sys.platform == "emscripten":
    FEATURES = (*(feature for feature in FEATURES if feature not in _NEEDING_A_SERVER), SITE)
install(FEATURES)

# Threads share one interpreter, so more of them only make each request dearer, unless they wait on a network.
_THREADS = {"sqlite": 3, "postgresql": 7}


@asynccontextmanager
async def _lifespan(app: Application) -> AsyncIterator[None]:
    # Small matrices gain nothing from BLAS's threads, and other workers need the cores.
    threadpool_limits(1)
    settings: ServerSettings = app.state.settings
    engine = connect(settings.database)
    event.listen(engine, "commit", lambda _: offload.forbid_restart())
    current_default_thread_limiter().total_tokens = _THREADS[engine.dialect.name]
    library = app.state.lessons = app.state.tutor = Library.despite_mistakes(settings.lessons)
    runs = app.state.runs = Runs(Store(engine, settings.max_storage_mb * 2**20), [linked_run, library.figure])
    app.state.classes = Classes(runs, library)
    warming = asyncio.create_task(app.warm_up(library.warm_up)) if app.state.pool else None
    try:
        yield
    finally:
        if warming:
            warming.cancel()
        if app.state.pool:
            app.state.pool.close()
        engine.dispose()


async def health() -> dict[str, str]:
    """Answers once the server is ready."""
    return {"status": "ok"}


def create_app(settings: ServerSettings | None = None, pool: Pool | None = None) -> Application:
    """Without a pool, heavy requests are served in this process like any other."""
    app = Application(
        FEATURES,
        title="Halfplane",
        summary="Train perceptrons and small networks, one checkable step at a time.",
        version=version("halfplane-playground"),
        docs_url=None,
        redoc_url=None,
        lifespan=_lifespan,
        exception_handlers=dict.fromkeys(failures.EXPLAINED, failures.explain) | {500: failures.explain_a_fault},
    )
    app.state.settings, app.state.pool = settings or ServerSettings(), pool
    # A request meets these from the bottom up.
    app.add_middleware(GZipMiddleware, compresslevel=3)
    app.add_middleware(Admission, pool=pool)
    app.add_middleware(with_body_limit)
    app.add_middleware(SharedFrames)
    app.add_middleware(ExceptionMiddleware, handlers={Refusal: failures.explain})
    app.add_middleware(Assets, folder=STATIC)
    app.add_middleware(PathPrefix, prefix=app.state.settings.prefix)
    app.add_api_route("/healthz", health, tags=["server"])
    return app
