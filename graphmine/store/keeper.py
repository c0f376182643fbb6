"""A small process beside each local server, which stops it once nobody uses it.

It runs as a script and imports nothing of graphmine, so it stays small.
"""

import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock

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


def shut_down(process: psutil.Process) -> None:
    deadline = time.monotonic() + STOP_SECONDS
    with suppress(psutil.NoSuchProcess):
        process.terminate()
        while is_alive(process):
            if time.monotonic() > deadline:
                process.kill()
            time.sleep(0.05)


def keep(home: Path, server: psutil.Process, port: int, idle_seconds: float) -> None:
    """Watch `server` until it ends. Any open connection, such as a Browser tab's, counts as use."""
    used = home / USED_FILE
    # Listing sockets is dear, so it is done less often than the check on the folder.
    look_seconds, next_look = min(idle_seconds / 4, 20), 0.0
    while is_alive(server):
        try:
            if int((home / PID_FILE).read_bytes()) != server.pid:
                break
            if time.monotonic() > next_look:
                next_look = time.monotonic() + look_seconds
                with FileLock(home / LOCK_FILE):
                    if has_socket(server, port, psutil.CONN_ESTABLISHED):
                        used.touch()
                    elif time.time() - used.stat().st_mtime > idle_seconds:
                        shut_down(server)
        except FileNotFoundError:
            break
        time.sleep(1)
    # The workspace was moved or deleted. A clean stop would write to its old path, which may be
    # another's by now, whereas a killed server recovers from its log.
    with suppress(psutil.NoSuchProcess):
        server.kill()


if __name__ == "__main__":
    keep(Path(sys.argv[1]), psutil.Process(int(sys.argv[2])), int(sys.argv[3]), float(sys.argv[4]))
