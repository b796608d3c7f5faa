import pytest

from tests.classroom.people import Lecturer


@pytest.fixture
def lecturer(client):
    return Lecturer(client)
