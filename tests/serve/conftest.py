import pytest

from tests.serve.serving import Server


@pytest.fixture
def serve():
    servers = []

    def start(table):
        servers.append(Server(table))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
        assert (server.process.returncode, server.output) == (0, ""), (
            "it logs no token and no error"
        )
