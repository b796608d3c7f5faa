import pytest

from tests.servers import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(f"sqlite:///{tmp_path_factory.mktemp('server') / 'halfplane.db'}") as server:
        yield server
