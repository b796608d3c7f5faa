import pytest

from app.access import Runs
from app.storage.store import Store


@pytest.fixture
def service(engine):
    return Runs(Store(engine))
