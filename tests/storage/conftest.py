import pytest

from app.storage.access import Runs
from app.storage.store import Store


@pytest.fixture
def service(engine):
    return Runs(Store(engine))
