"""A small process beside each local server, which stops it once nobody uses it.

It runs as a script and imports nothing of graphmine, so it stays small.
"""

import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

MAIN_CLASS = "org.neo4j.server.Neo4jCommunity"
PID_FILE = "server.pid"
LOCK_FILE = "server.lock"  # Held to start or stop the server.
USED_FILE = "last-used"  # Touched by each command, which may come and go between two looks.
STOP_SECONDS = 120


def is_alive(process: psutil.Process) -> bool:
    try:
        # A JVM's first thread can be a zombie while others still hold its files and ports.
        ended = process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
        return process.is_running() and not ended
    except psutil.NoSuchProcess:
        return False


def has_socket(process: psutil.Process, port: int, status: str) -> bool:
    try:
        return any(
            c.status == status and c.laddr[1] == port for c in process.net_connections("tcp")
        )
    except psutil.Error:
        return False


def shut_down(process: psutil.Process, patience: float = STOP_SECONDS) -> None:
    deadline = time.monotonic() + patience
    with suppress(psutil.NoSuchProcess):
        if patience:
            process.terminate()
        while is_alive(process):
            if time.monotonic() > deadline:
                process.kill()
            time.sleep(0.05)


def own_server(home: Path) -> psutil.Process | None:
    """The server that runs on this very folder.

    A copy of the workspace has the original's process id, ports and password, so only the process
    can tell whose it is. Its working folder shows whether its files were moved from under it.
    """
    with suppress(OSError, ValueError, psutil.Error):
        process = psutil.Process(int((home / PID_FILE).read_bytes()))
        if f"--home-dir={home}" in process.cmdline() and home.samefile(process.cwd()):
            return process
    return None


def kill_strays(home: Path) -> None:
    """Kill a server that holds this folder's files unrecorded: one that came along when the folder
    was moved, or whose command died before it had noted the process id."""
    for process in psutil.process_iter():
        with suppress(OSError, psutil.Error):
            if MAIN_CLASS in process.cmdline() and home.samefile(process.cwd()):
                shut_down(process, patience=0)


def keep(home: Path, server: psutil.Process, port: int, idle_seconds: float) -> None:
    """Watch `server` until it ends. Any open connection, such as a Browser tab's, counts as use."""
    used = home / USED_FILE
    # Listing sockets is dear, so it is done less often than the check on the folder.
    look_seconds, next_look = min(idle_seconds / 4, 20), 0.0
    with FileLock(home / LOCK_FILE):
        pass  # Whoever starts the server has now recorded it, or has died.
    while is_alive(server):
        try:
            if int((home / PID_FILE).read_bytes()) != server.pid or not home.samefile(server.cwd()):
                break
            if time.monotonic() > next_look:
                next_look = time.monotonic() + look_seconds
                # Waiting would make the lock's folder again, after a stop and a deletion.
                with suppress(Timeout), FileLock(home / LOCK_FILE, timeout=0):
                    if has_socket(server, port, psutil.CONN_ESTABLISHED):
                        used.touch()
                    elif time.time() - used.stat().st_mtime > idle_seconds:
                        shut_down(server)
        except FileNotFoundError, psutil.NoSuchProcess:
            break
        time.sleep(1)
    # The workspace was moved or deleted, or the server never recorded. A clean stop would write to
    # its old path, which may be another's by now, whereas a killed server recovers from its log.
    with suppress(psutil.NoSuchProcess):
        server.kill()


if __name__ == "__main__":
    keep(Path(sys.argv[1]), psutil.Process(int(sys.argv[2])), int(sys.argv[3]), float(sys.argv[4]))
