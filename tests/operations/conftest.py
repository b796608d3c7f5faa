import pytest

from app.runs.database import connect
from tests.servers import PostgreSQL, Server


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


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(f"sqlite:///{tmp_path_factory.mktemp('server') / 'halfplane.db'}") as server:
        yield server
