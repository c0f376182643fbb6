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


@pytest.fixture
def messages(workspace):
    """What the workspace has said."""
    from graphmine.feedback import Feedback

    said = []
    workspace.feedback = Feedback(said.append)
    return said


@pytest.fixture
def command(workspace, monkeypatch, capsys):
    """Run the command line on the workspace, in this process, and get its standard output.

    A failure raises SystemExit with its message.
    """
    from graphmine.cli.app import main

    def run(*words):
        monkeypatch.setenv("GRAPHMINE_WORKSPACE", str(workspace.path))
        monkeypatch.setattr("sys.argv", ["graphmine", *map(str, words)])
        capsys.readouterr()
        try:
            main()
        except SystemExit as end:
            if end.code:
                raise
        return capsys.readouterr().out

    return run


@pytest.fixture
def vector_file(tmp_path):
    """Write the vectors of easy speakers. An id's first letter is its speaker; the id fixes the
    vector."""
    import numpy as np

    from graphmine.formats.vectors import VectorSet, write_vectors

    def noise(text):
        return np.random.default_rng(list(text.encode())).standard_normal(128)

    def write(ids, name="vectors.npz", **model):
        vectors = np.array([noise(id[0]) + 0.35 * noise(f"/{id}") for id in ids], np.float32)
        write_vectors(tmp_path / name, VectorSet(list(ids), vectors, **model))
        return tmp_path / name

    return write


@pytest.fixture
def snapshot(run_cypher):
    """Get every node and edge with its properties, in a form that can be compared."""

    def take(without=()):
        rows = run_cypher(
            "MATCH (n) WHERE NOT labels(n)[0] IN $without "
            "RETURN labels(n) AS labels, properties(n) AS node, "
            "COLLECT { MATCH (n)-[e]->(m) RETURN [type(e), m.id, properties(e)] "
            "ORDER BY type(e), m.id } AS edges ORDER BY labels, n.id, n.number",
            without=list(without),
        )
        assert rows
        return rows

    return take
