import pytest

from tests.classroom.people import Lecturer
from tests.serving.conftest import database, postgresql, sqlite  # noqa: F401 (fixtures)


@pytest.fixture
def lecturer(client):
    return Lecturer(client)
