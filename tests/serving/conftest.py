import pytest

from tests.servers import ForkedServer


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with ForkedServer(f"sqlite:///{tmp_path_factory.mktemp('server') / 'halfplane.db'}") as server:
        yield server
