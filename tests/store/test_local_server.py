import hashlib
import socket
import stat
from contextlib import closing

import psutil
import pytest

from graphmine import GraphmineError, Workspace
from graphmine.demo.calls import write_call
from graphmine.store import jars, keeper


def test_the_life_of_a_workspaces_own_server(tmp_path, monkeypatch):
    workspace = Workspace(tmp_path / "Müller's calls")
    server = workspace.folder.server
    with socket.create_server(("127.0.0.1", 0)) as other_program:
        monkeypatch.setenv("NEO4J_URI", f"bolt://127.0.0.1:{other_program.getsockname()[1]}")
        try:
            workspace.mine(write_call(tmp_path / "call.wav", (0, 1), 0, seconds=4), embedder="tv")
            ports, process = server.ports, server.process()
            listening = [c.laddr for c in process.net_connections() if c.status == "LISTEN"]
            assert {port for _, port in listening} == set(ports.values())
            assert all(host.endswith("127.0.0.1") for host, _ in listening)
            assert server.password not in " ".join(process.cmdline())
            assert stat.S_IMODE(workspace.path.stat().st_mode) == 0o700
            assert stat.S_IMODE(server.password_file.stat().st_mode) == 0o600
            assert (workspace.path / ".gitignore").read_text() == "*\n"
            assert len(workspace.speakers()) == 2
            assert server.process() == process
            assert workspace.stop()
            assert not workspace.stop()
            assert "Bolt enabled" in server.log.read_text()

            # It keeps the port that is still free, and stops by itself once nobody is connected.
            with socket.create_server(("127.0.0.1", ports["http"])):
                with closing(workspace.folder.connect()) as database:
                    assert server.ports["bolt"] == ports["bolt"]
                    assert server.ports["http"] != ports["http"]
                    assert database.read("questions/counts")[0]["contacts"] == 1
                    process = server.process()
                    assert keeper.has_socket(process, ports["bolt"], psutil.CONN_ESTABLISHED)
                keeper.keep(server.home, process, ports["bolt"], idle_seconds=0)
                assert server.process() is None
        finally:
            server.stop()
        other_program.setblocking(False)
        with pytest.raises(BlockingIOError):
            other_program.accept()


def test_a_folder_of_other_files_is_not_taken_over(tmp_path):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(GraphmineError, match="holds other files"):
        Workspace(tmp_path).start()


def test_a_damaged_download_is_never_trusted(tmp_path, monkeypatch):
    (tmp_path / "pins").write_text(f"org/a.jar {hashlib.sha256(b'whole').hexdigest()}\n")
    monkeypatch.setattr(jars, "PINNED", tmp_path / "pins")
    monkeypatch.setenv("GRAPHMINE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("GRAPHMINE_NEO4J_MIRROR", str(tmp_path))
    with pytest.raises(GraphmineError, match=r"Could not fetch Neo4j's a\.jar"):
        jars.fetch_jars(print)
    (tmp_path / "a.jar").write_bytes(b"who")
    with pytest.raises(GraphmineError, match="SHA-256"):
        jars.fetch_jars(print)
    assert not list((tmp_path / "cache").rglob("*.jar"))
    (tmp_path / "a.jar").write_bytes(b"whole")
    jar = jars.fetch_jars(print) / "a.jar"
    jar.write_bytes(b"who")
    assert jars.fetch_jars(print) == jar.parent
    assert jar.read_bytes() == b"whole"
