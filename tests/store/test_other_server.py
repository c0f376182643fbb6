import json
import socket

import pytest

from graphmine import GraphmineError, Workspace

IDS = ["a0", "a1", "b0", "b1"]


def test_other_nodes_are_left_alone(workspace, vector_file, run_cypher):
    run_cypher("CREATE (:Film {id: 'a0', number: 0})-[:SIMILAR]->(:Film {id: 'S1'})")
    films = "MATCH (f:Film) RETURN properties(f), COUNT { (f)--() } ORDER BY f.id"
    before = run_cypher(films)
    workspace.mine(vector_file(IDS))
    workspace.mine(vector_file(["c0"]))
    assert run_cypher(films) == before


def test_a_database_that_uses_the_labels_is_refused(workspace, vector_file, run_cypher):
    run_cypher("CREATE (:Speaker {name: 'Loudspeaker'})")
    with pytest.raises(GraphmineError, match="labelled Speaker"):
        workspace.mine(vector_file(IDS))
    assert run_cypher("MATCH (n) RETURN count(n) AS n") == [{"n": 1}]


def test_another_workspaces_database_is_refused(workspace, vector_file, database, tmp_path):
    workspace.mine(vector_file(IDS))
    with pytest.raises(GraphmineError, match="another workspace"):
        Workspace(tmp_path / "second").use(database.address.uri)


def test_a_newer_format_is_refused(workspace, vector_file, run_cypher):
    workspace.mine(vector_file(IDS))
    run_cypher("MATCH (g:Graphmine) SET g.format = 99")
    with pytest.raises(GraphmineError, match="format 99"):
        workspace.speakers()
    (workspace.path / "workspace.json").write_text(json.dumps({"format": 98, "new": 1}))
    with pytest.raises(GraphmineError, match="format 98"):
        workspace.speakers()


def test_a_wrong_password_gives_one_message(workspace, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "not the password")
    with pytest.raises(GraphmineError, match=r"refused the user name or password.*NEO4J_PASSWORD"):
        workspace.status()


def test_a_server_that_is_down_is_not_taken_up(workspace):
    before = workspace.folder.settings
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        with pytest.raises(GraphmineError, match="does not answer"):
            workspace.use(f"bolt://127.0.0.1:{bound.getsockname()[1]}")
    assert workspace.folder.settings == before


def test_ctrl_c_is_not_hidden_by_a_rollback_that_fails(database):
    with pytest.raises(KeyboardInterrupt), database.session("READ") as session:
        try:
            raise KeyboardInterrupt
        finally:
            session.run("not Cypher").consume()
