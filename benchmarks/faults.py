"""Bring about each fault that needs a server of its own, and check what the next command gives.

    python -m benchmarks.faults [--small-disk DIR] [NAME...]

DIR is an empty folder on a file system of 100 MB to 1 GB, which the benchmark fills.
"""

import argparse
import os
import shutil
import socket
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.disturbing import contents, last_words, launch, log_of, run, write_batch
from graphmine import Workspace
from graphmine.store.server import LocalServer


class Bench:
    """Each fault leaves `workspace` with a first batch mined, and more."""

    def __init__(self, folder: Path, small_disk: Path | None, closing: ExitStack) -> None:
        self.folder, self.small_disk, self._closing = folder, small_disk, closing
        self.workspace = self.open((small_disk or folder) / "workspace")
        self.first = write_batch(folder / "first.npz", 100, 1)

    def open(self, path: Path) -> Workspace:
        workspace = Workspace(path)
        self._closing.callback(workspace.folder.server.stop)
        return workspace

    def first_start_killed(self) -> None:
        command, server = launch(self.workspace, "mine", self.first), self.workspace.folder.server
        _wait_for((server.home / "data/databases/system/neostore").exists)
        command.kill()
        server.process().kill()
        assert self.workspace.status()["last_run"].startswith("interrupted")
        assert run(self.workspace, "mine") == 0
        assert self.workspace.status()["utterances"] == 100

    def two_runs(self) -> None:
        batch = write_batch(self.folder / "second.npz", 100, 2)
        commands = [launch(self.workspace, "mine", batch) for _ in range(2)]
        for command in commands:
            command.join()
        assert sorted(command.exitcode for command in commands) == [0, 1]
        assert "Another run is at work" in log_of(self.workspace).read_text()
        assert self.workspace.status()["utterances"] == 200

    def full_disk(self) -> None:
        assert self.small_disk, "needs --small-disk"
        held = self.workspace.status()["utterances"]
        batch, ballast = write_batch(self.folder / "big.npz", 1500, 3), self.small_disk / "ballast"
        for room in (0, 1 << 19, 1 << 16):  # Before the run, in a write, and at a restart.
            ballast.unlink(missing_ok=True)
            ballast.write_bytes(bytes(max(shutil.disk_usage(self.small_disk).free - room, 0)))
            assert run(self.workspace, "mine", batch) == 1
            print(" ", said := last_words(self.workspace))
            assert "No space left" in said or "is full" in said
        ballast.unlink()
        assert run(self.workspace, "mine", batch) == 0, last_words(self.workspace)
        assert self.workspace.status()["utterances"] == held + 1500

    def copied_while_running(self) -> None:
        """The port that the copy chooses is also taken, before its server can open it."""
        before, server = contents(self.workspace), self.workspace.folder.server.process()
        copy = self.open(shutil.copytree(self.workspace.path, self.folder / "copy"))
        squatter, configure = socket.socket(), LocalServer._configure

        def lose_the_port(server: LocalServer) -> None:
            configure(server)
            LocalServer._configure = configure
            squatter.bind(("127.0.0.1", server.ports["bolt"]))
            squatter.listen()

        LocalServer._configure = lose_the_port
        with squatter:
            assert contents(copy) == before
        assert run(copy, "mine", write_batch(self.folder / "own.npz", 10, 4)) == 0
        assert copy.stop()
        assert contents(self.workspace) == before
        assert self.workspace.folder.server.process() == server

    def moved_while_running(self) -> None:
        before, old = contents(self.workspace), self.workspace.path
        self.workspace = self.open(old.rename(old.with_name("moved")))
        assert contents(self.workspace) == before
        assert not old.exists()


def _wait_for(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def main() -> None:
    faults = ["two_runs", "full_disk", "copied_while_running", "moved_while_running"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"Some of: {', '.join(faults)}.")
    parser.add_argument("--small-disk", type=Path)
    options = parser.parse_args()
    if not options.small_disk:
        faults.remove("full_disk")
    elif shutil.disk_usage(options.small_disk).total > 1 << 30:
        sys.exit("--small-disk is filled up, so it must be on a file system of at most 1 GB.")
    with TemporaryDirectory() as name, ExitStack() as closing:
        os.environ["FAULT_LOGS"] = name
        bench = Bench(Path(name), options.small_disk, closing)
        for fault in ["first_start_killed", *(options.names or faults)]:
            try:
                getattr(bench, fault)()
            except Exception:
                with suppress(OSError):
                    print(log_of(bench.workspace).read_text()[-2000:])
                    print(bench.workspace.folder.server.log.read_text()[-3000:])
                raise
            print(f"{fault.replace('_', ' ')}: passed", flush=True)


if __name__ == "__main__":
    main()
