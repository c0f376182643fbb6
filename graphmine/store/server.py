"""A workspace's own Neo4j: a process on loopback that starts on first need."""

import json
import os
import secrets
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from string import Template
from urllib.parse import quote, urlencode

import psutil
from filelock import FileLock

from graphmine.errors import GraphmineError
from graphmine.formats.files import replacing
from graphmine.store import keeper
from graphmine.store.browser import first_picture, guided_browser

USER = "neo4j"
START_SECONDS = 300  # Recovery of a large store after a crash comes before the port opens.

_JVM_OPTIONS = (
    "-Xmx2g",
    "-XX:+ExitOnOutOfMemoryError",
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
    "-Dio.netty.tryReflectionSetAccessible=true",
)


class LocalServer:
    def __init__(self, home: Path, say: Callable[[str], None]) -> None:
        self.home = home.resolve()
        self.password_file = self.home / "password"
        self.log = self.home / "server.log"
        self._ports_file = self.home / "ports.json"
        self._say = say
        self._java: list[str] = []

    @property
    def has_data(self) -> bool:
        return (self.home / "data" / "databases").exists()

    @property
    def ports(self) -> dict[str, int]:
        return json.loads(self._ports_file.read_bytes()) if self._ports_file.exists() else {}

    @property
    def uri(self) -> str:
        return f"bolt://127.0.0.1:{self.ports['bolt']}"

    @property
    def password(self) -> str:
        return self.password_file.read_text(encoding="utf-8").strip()

    def browser_url(self) -> str:
        """Neo4j Browser, with all but the password filled in."""
        dbms = self.uri.replace("//", f"//{USER}@")
        fields = urlencode({"dbms": dbms, "db": "neo4j"}, quote_via=quote)
        return f"http://127.0.0.1:{self.ports['http']}/browser/?{fields}"

    def process(self) -> psutil.Process | None:
        """The server that runs on this very folder.

        A copy of the workspace has the original's process id, ports and password, so only the
        process's own arguments can tell whose it is.
        """
        with suppress(FileNotFoundError, psutil.Error):
            process = psutil.Process(int((self.home / keeper.PID_FILE).read_bytes()))
            if f"--home-dir={self.home}" in process.cmdline():
                return process
        return None

    def install(self) -> None:
        """Fetch whatever a start will need."""
        if not self._java and not self.process():
            from graphmine.store.jars import fetch_jars
            from graphmine.store.java import find_java

            jars = fetch_jars(self._say)
            class_path = f"{guided_browser(jars)}{os.pathsep}{jars / '*'}"
            self._java = [str(find_java(self._say)), *_JVM_OPTIONS, "-cp", class_path]

    def start(self) -> None:
        """Return once the server listens, whether or not it ran before."""
        self.home.mkdir(mode=0o700, exist_ok=True)
        with FileLock(self.home / keeper.LOCK_FILE):
            self._await_port(self.process() or self._launch())
            (self.home / keeper.USED_FILE).touch()

    def stop(self) -> bool:
        """Stop the server, and tell whether it was running."""
        if not self.home.exists():
            return False
        with FileLock(self.home / keeper.LOCK_FILE):
            if process := self.process():
                keeper.shut_down(process)
            return process is not None

    def _launch(self) -> psutil.Process:
        idle_seconds = _idle_seconds()
        self.install()
        self._configure()
        self.log.write_bytes(b"")
        if not self.password_file.exists():
            self._set_password()
        process = self._spawn(
            *self._java,
            "org.neo4j.server.CommunityEntryPoint",
            f"--home-dir={self.home}",
            f"--config-dir={self.home / 'conf'}",
        )
        with replacing(self.home / keeper.PID_FILE) as scratch:
            scratch.write_text(str(process.pid), encoding="utf-8")
        (self.home / keeper.USED_FILE).touch()
        arguments = (self.home, process.pid, self.ports["bolt"], idle_seconds)
        self._spawn(sys.executable, "-P", keeper.__file__, *map(str, arguments))
        return process

    def _configure(self) -> None:
        earlier = self.ports
        with ExitStack() as held:
            ports = {
                name: held.enter_context(_bind(earlier.get(name, 0))).getsockname()[1]
                for name in ("bolt", "http")
            }
        with replacing(self._ports_file) as scratch:
            scratch.write_text(json.dumps(ports), encoding="utf-8")
        template = Template(Path(__file__).with_name("neo4j.conf").read_text(encoding="utf-8"))
        page_cache = min(psutil.virtual_memory().total // 4 >> 20, 8192)
        with replacing(self.home / "conf" / "neo4j.conf") as scratch:
            settings = template.substitute(ports, page_cache=page_cache, picture=first_picture())
            scratch.write_text(settings, encoding="utf-8")
        (self.home / "import").mkdir(exist_ok=True)

    def _set_password(self) -> None:
        if self.has_data:
            raise GraphmineError(
                f"The database's password, {self.password_file}, is gone. Restore it from a backup."
            )
        password = secrets.token_hex(16)
        with replacing(self.password_file) as scratch, self.log.open("ab") as log:
            scratch.touch(mode=0o600)
            scratch.write_text(password, encoding="utf-8")
            # In a file, the password stays out of the list of processes.
            arguments = scratch.with_name("arguments")
            arguments.write_text(f"dbms set-initial-password {password}", encoding="utf-8")
            java, *options = self._java
            tool = subprocess.run(
                [
                    java,
                    "-XX:TieredStopAtLevel=1",
                    *options,
                    "org.neo4j.cli.AdminTool",
                    "@arguments",
                ],
                cwd=scratch.parent,
                env=self._environment(),
                stdout=log,
                stderr=log,
            )
            if tool.returncode:
                raise self._failure("could not be given its password")

    def _spawn(self, *command: str) -> psutil.Process:
        """Start a process that outlives this one and does not hear its Ctrl-C."""
        with self.log.open("ab") as log:
            child = subprocess.Popen(
                command,
                cwd=self.home,
                env=self._environment(),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
            )
        process = psutil.Process(child.pid)
        threading.Thread(target=child.wait, daemon=True).start()
        return process

    def _environment(self) -> dict[str, str]:
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("NEO4J_")}
        return inherited | {"NEO4J_HOME": str(self.home), "NEO4J_CONF": str(self.home / "conf")}

    def _await_port(self, process: psutil.Process) -> None:
        """Wait for this process to hold the port: whoever else does must not get the password."""
        port, deadline = self.ports["bolt"], time.monotonic() + START_SECONDS
        while not keeper.has_socket(process, port, psutil.CONN_LISTEN):
            if not keeper.is_alive(process):
                raise self._failure("stopped while starting")
            if time.monotonic() > deadline:
                raise self._failure(f"did not start in {START_SECONDS} s")
            time.sleep(0.1)

    def _failure(self, what: str) -> GraphmineError:
        lines = self.log.read_text(encoding="utf-8", errors="replace").splitlines()
        causes = [line for line in lines if line.startswith("Caused by")] or lines or ["no output"]
        return GraphmineError(
            f"Neo4j {what} ({causes[-1].strip()}). See {self.log}, then run the command again."
        )


def _bind(port: int) -> socket.socket:
    """Hold `port` if it is free, and otherwise any port that is."""
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError:
        return socket.create_server(("127.0.0.1", 0))


def _idle_seconds() -> float:
    minutes = os.environ.get("GRAPHMINE_IDLE_MINUTES") or "15"
    try:
        return 60 * float(minutes)
    except ValueError:
        raise GraphmineError(f"GRAPHMINE_IDLE_MINUTES must be a number, not {minutes!r}.") from None
