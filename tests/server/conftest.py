import pytest

from cardkeep.server.server import Server
from tests.support.vaults import eventually


@pytest.fixture
def server(keeper):
    server = Server(keeper.manager, "serve")
    server.start()
    eventually(lambda: server.url, 60)
    yield server
    server.stop()
