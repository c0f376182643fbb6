import json
import random
import stat
from zipfile import ZipFile

import pytest

from graphmine import GraphmineError, Workspace
from graphmine.errors import FaultError
from graphmine.store.backup import seal
from graphmine.store.database import Database

SETTINGS = {"format": 1, "id": "abc"}


def write_backup(path, settings=SETTINGS, extra=()):
    with ZipFile(path, "w") as archive:
        archive.writestr("workspace.json", json.dumps(settings))
        for name in ("neo4j/password", "neo4j/data/databases/neo4j/store", *extra):
            archive.writestr(name, "content")
        archive.comment = seal(archive)
    return path


def test_a_server_killed_in_a_write_then_backed_up_and_restored(tmp_path, vector_file, monkeypatch):
    workspace, restored = Workspace(tmp_path / "own"), Workspace(tmp_path / "restored")
    write = Database.write

    def kill_then_write(self, query, /, **parameters):
        if query == "store/assign_speakers":
            workspace.folder.server.process().kill()
        return write(self, query, **parameters)

    try:
        with monkeypatch.context() as patch, pytest.raises(FaultError, match="again"):
            patch.setattr(Database, "write", kill_then_write)
            workspace.mine(vector_file(["a0", "a1", "a2", "b0", "b1", "b2"]))
        workspace.backup(tmp_path / "backup.zip")
        assert stat.S_IMODE((tmp_path / "backup.zip").stat().st_mode) == 0o600
        restored.restore(tmp_path / "backup.zip")
        assert stat.S_IMODE(restored.path.stat().st_mode) == 0o700
        with pytest.raises(GraphmineError, match="did not finish"):
            restored.speakers()
        assert restored.status()["utterances"] == 6
        assert restored.mine().speakers == 2
    finally:
        workspace.folder.server.stop()
        restored.folder.server.stop()


def test_restore_overwrites_nothing(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    workspace.restore(write_backup(tmp_path / "backup.zip"))
    with pytest.raises(GraphmineError, match="not empty"):
        workspace.restore(tmp_path / "backup.zip")
    with pytest.raises(GraphmineError, match="outside the workspace"):
        workspace.backup(workspace.path / "backup.zip")


def test_restore_takes_only_what_a_backup_holds(tmp_path):
    extra = ["../outside", "neo4j/plugins/code.jar", "neo4j/server.pid"]
    Workspace(tmp_path / "workspace").restore(write_backup(tmp_path / "backup.zip", extra=extra))
    files = {path.name for path in tmp_path.rglob("*") if path.is_file()}
    assert files == {"backup.zip", "workspace.json", "password", "store"}


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 7}, "format 7"), ({"uri": "bolt://127.0.0.1"}, "another server")],
)
def test_restore_refuses_by_name(tmp_path, change, message):
    with pytest.raises(GraphmineError, match=message):
        Workspace(tmp_path / "new").restore(write_backup(tmp_path / "b.zip", SETTINGS | change))
    assert [path.name for path in tmp_path.iterdir()] == ["b.zip"]


def test_a_damaged_backup_restores_whole_or_not_at_all(tmp_path):
    whole, rng = write_backup(tmp_path / "b.zip").read_bytes(), random.Random(0)
    refused = 0
    for number in range(400):
        data = bytearray(whole)
        data[rng.randrange(len(data))] = rng.randrange(256)
        (tmp_path / "b.zip").write_bytes(data)
        workspace = Workspace(tmp_path / str(number))
        try:
            workspace.restore(tmp_path / "b.zip")
            assert (workspace.path / "neo4j/data/databases/neo4j/store").read_text() == "content"
        except GraphmineError:
            refused += 1
            assert not workspace.path.exists()
    assert refused
