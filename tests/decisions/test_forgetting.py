import io
import shutil

import pytest

from graphmine import Workspace
from graphmine.formats.vectors import read_vectors
from graphmine.store import server


def test_it_shows_and_asks(mined, who, command, snapshot, monkeypatch, capsys):
    mined.name(who()["a1"], "Zebedee Quill")
    before = snapshot()
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    with pytest.raises(SystemExit, match="Nothing was forgotten"):
        command("forget", "Zebedee Quill")
    assert "4 utterances: a1, a2, a3, a4" in capsys.readouterr().err
    assert snapshot() == before
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    command("forget", "Zebedee Quill")
    assert "Zebedee" not in str(snapshot())
    assert mined.query("MATCH (r:Recording) RETURN r.queue AS q")["q"].tolist() == ["sales"]


def test_what_was_split_off_does_not_inherit_the_name(mined, who, messages, tmp_path, snapshot):
    mined.name(who()["a1"], "Ann")
    mined.split("Ann", "a4")
    mined.name("Ann", "Anne")
    mined.undo()
    mined.forget("Ann", with_recordings=True)
    assert "can remain" in " ".join(messages)
    assert mined.mine(tmp_path / "vectors.npz").changes is None
    assert [id for id in who().index if id[0] in "ab"] == ["a4", "b2", "b3", "b4"]
    assert "Ann" not in str(snapshot())


def test_forgetting_everyone_leaves_a_usable_workspace(mined, who, vector_file):
    mined.forget(*who().unique())
    assert mined.speakers().empty
    assert mined.review().empty
    assert mined.mine(vector_file(["a1", "a9"], "more.npz")).utterances == 1


def holding(workspace, needle):
    files = [path for path in workspace.path.rglob("*") if path.is_file()]
    return [path for path in files if needle in path.read_bytes()]


def test_no_byte_remains_on_the_own_server_even_after_a_kill(tmp_path, vector_file, monkeypatch):
    workspace = Workspace(tmp_path / "case")
    path = vector_file(["zebedee-at-home", "zebedee-at-work", "a1", "a2", "b1", "b2"])
    secret, _, kept, *_ = read_vectors(path).vectors
    # Neo4j stores a long value in pieces, and packs short text.
    name = "Zebedee Quill, of the Quills of Saltmarsh (the younger)"
    needles = [secret[:8].tobytes(), b"zebedee-at", b"Zebedee Quill"]
    mine = "MATCH (n:Note:Mine)-[e]->(s:Speaker) RETURN properties(n), type(e), e.why, s.id, s.tag"
    try:
        workspace.mine(path)
        workspace.name("S1", name)
        workspace.query(
            "MATCH (s:Speaker {id: 'S2'}) SET s.tag = 'keep' CREATE (), (:Note:Mine {on: date(), "
            "at: datetime({timezone: 'Europe/Paris'}), where: point({x: 1, y: 2}), list: [1, 2]})"
            "-[:`ABOUT THEM` {why: 'x'}]->(s)",
            write=True,
        )
        workspace.query("CREATE INDEX notes FOR (n:Note) ON (n.on)", write=True)
        indexes = "SHOW INDEXES YIELD name, type WHERE type <> 'LOOKUP' RETURN name ORDER BY name"
        own, schema = workspace.query(mine), workspace.query(indexes)
        assert all(holding(workspace, needle) for needle in needles)

        def killed_in_the_swap(self):
            if self.next_store.exists():
                shutil.rmtree(self.home / "data" / "databases")
                raise KeyboardInterrupt

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(server.LocalServer, "adopt_next_store", killed_in_the_swap)
            workspace.forget(name)
        assert not workspace.folder.is_blank
        assert workspace.mine(path).utterances == 4
        assert len(own) == 1
        assert workspace.query(mine).equals(own)
        assert workspace.query(indexes).equals(schema)
    finally:
        workspace.stop()
    assert holding(workspace, kept[:8].tobytes())
    assert not [file for needle in needles for file in holding(workspace, needle)]
