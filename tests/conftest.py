import gc

import pytest
from hypothesis import HealthCheck, settings

from app.storage.database import connect
from tests.clients import serving
from tests.servers import PostgreSQL

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# scripts/test --quick leaves out the tests that need one of these programs, and those that are marked `slow` by hand.
COSTLY_FIXTURES = {"browser", "server", "postgresql"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if COSTLY_FIXTURES & {*item.fixturenames} or "postgresql" in item.name:
            item.add_marker("slow")


def pytest_collection_finish():
    """What has been imported lives for ever, so it need not be searched for garbage."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def client(tmp_path_factory):
    database = f"sqlite:///{tmp_path_factory.mktemp('store') / 'halfplane.db'}"
    with serving(database) as client:
        yield client


@pytest.fixture(scope="session")
def postgresql():
    with PostgreSQL() as cluster:
        yield cluster


@pytest.fixture
def sqlite(tmp_path):
    return f"sqlite:///{tmp_path / 'halfplane.db'}"


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, sqlite):
    return sqlite if request.param == "sqlite" else request.getfixturevalue("postgresql").new_database()


@pytest.fixture
def engine(database):
    engine = connect(database)
    yield engine
    engine.dispose()
