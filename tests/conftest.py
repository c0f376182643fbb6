"""One real Neo4j for the whole test session, emptied for each test that asks for it.

It is a workspace's own server, or a container when GRAPHMINE_TEST_CONTAINER=1.
"""

import os
from contextlib import closing

import pytest


@pytest.fixture(scope="session")
def server_address(tmp_path_factory):
    from graphmine.store.database import Address
    from graphmine.store.folder import WorkspaceFolder
    from graphmine.store.jars import VERSION

    if os.environ.get("GRAPHMINE_TEST_CONTAINER") == "1":
        from testcontainers.neo4j import Neo4jContainer

        with Neo4jContainer(f"neo4j:{VERSION}-community") as container:
            uri = container.get_connection_url()
            yield Address(uri, container.username, container.password, "neo4j", "", "")
        return
    folder = WorkspaceFolder(tmp_path_factory.mktemp("server"), print)
    folder.create()
    try:
        with closing(folder.connect()) as database:
            yield database.address
    finally:
        folder.server.stop()


@pytest.fixture
def database(server_address):
    """A connection to the server, which holds no node."""
    from graphmine.store.database import Database

    with closing(Database(server_address)) as database:
        with database.session("WRITE") as session:
            session.run("MATCH (n) DETACH DELETE n").consume()
        yield database


@pytest.fixture
def run_cypher(database):
    """Run any Cypher text, and get its rows as dictionaries."""

    def run(text, **parameters):
        with database.session("WRITE") as session:
            return session.run(text, parameters).data()

    return run


@pytest.fixture
def workspace(database, tmp_path, monkeypatch):
    """A new workspace on that server."""
    from graphmine.workspace import Workspace

    monkeypatch.setenv("NEO4J_USERNAME", database.address.user)
    monkeypatch.setenv("NEO4J_PASSWORD", database.address.password)
    workspace = Workspace(tmp_path / "workspace")
    workspace.use(database.address.uri)
    return workspace
