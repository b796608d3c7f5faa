"""The application in the tests' own process."""

from fastapi.testclient import TestClient

from app.main import create_app
from app.settings import ServerSettings


def serving(database, **settings):
    return TestClient(create_app(ServerSettings(database=database, **settings)))
