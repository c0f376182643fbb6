"""A workspace's own Neo4j: a process on loopback that starts on first need."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory
from urllib.parse import quote, urlencode

import psutil
from filelock import FileLock

from graphmine.errors import FaultError, GraphmineError
from graphmine.formats.files import PARTIAL, replacing
from graphmine.store import keeper
from graphmine.store.browser import guided_browser, login_commands

USER = "neo4j"
START_SECONDS = 300  # Recovery of a large store after a crash comes before the port opens.
_FULL_BYTES = 16 << 20

_JVM_OPTIONS = (
    "-Xmx2g",
    "-Xmn256m",
    "-XX:+UseParallelGC",  # Throughput counts here, and pauses do not.
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UseTransparentHugePages",  # Linux alone has it.
    # Only the code of bulk writes repays the optimising compiler, so it waits ten times as long.
    "-XX:Tier4InvocationThreshold=50000",
    "-XX:Tier4MinInvocationThreshold=6000",
    "-XX:Tier4CompileThreshold=150000",
    "-XX:Tier4BackEdgeThreshold=400000",
    "-XX:+ExitOnOutOfMemoryError",
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
    "--enable-native-access=ALL-UNNAMED",
    "-Dio.netty.tryReflectionSetAccessible=true",
)


class LocalServer:
    def __init__(self, home: Path, say: Callable[[str], None]) -> None:
        self.home = home.resolve()
        self.password_file = self.home / "password"
        self.log = self.home / "server.log"
        self._ports_file = self.home / "ports.json"
        # Present until the first start has succeeded, so no store that it marks holds anything.
        self._unused_mark = self.home / "data" / "never-started"
        self._say = say
        self._java: list[str] = []

    @property
    def has_data(self) -> bool:
        made = (self.home / "data" / "databases").exists() and not self._unused_mark.exists()
        return made or self.next_store.exists()

    @property
    def next_store(self) -> Path:
        """Where `forget` puts a whole new store, which then takes the place of `data`."""
        return Path(f"{(self.home / 'data').resolve()}.next")

    def adopt_next_store(self) -> None:
        """Finish that swap, if one is due. The server must be stopped."""
        if self.next_store.exists():
            if (data := self.next_store.with_suffix("")).exists():
                shutil.rmtree(data)
            os.replace(self.next_store, data)

    @property
    def ports(self) -> dict[str, int]:
        try:
            return json.loads(self._ports_file.read_bytes())
        except FileNotFoundError, ValueError:
            return {}

    @property
    def uri(self) -> str:
        return f"bolt://127.0.0.1:{self.ports['bolt']}"

    @property
    def password(self) -> str:
        return self.password_file.read_text(encoding="utf-8").strip()

    def browser_url(self) -> str:
        """Neo4j Browser, with all but the password filled in. Waits for it to be served."""
        process = self.process()
        if not (process and self._listens(process, "http")):
            raise self._failure("stopped while starting")
        dbms = self.uri.replace("//", f"//{USER}@")
        fields = urlencode({"dbms": dbms, "db": "neo4j"}, quote_via=quote)
        return f"http://127.0.0.1:{self.ports['http']}/browser/?{fields}"

    def process(self) -> psutil.Process | None:
        return keeper.own_server(self.home)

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
            running = self.process()
            listens = running and self.ports and self._listens(running)
            listens = listens or self._listens(self._launch())
            if not listens and self._lost_port():  # Taken between our choice and the server's use.
                listens = self._listens(self._launch())
            if not listens:
                raise self._failure("stopped while starting")
            self._unused_mark.unlink(missing_ok=True)
            (self.home / keeper.USED_FILE).touch()

    def stop(self) -> bool:
        """Stop the server, and tell whether it was running."""
        if not self.home.exists():
            return False
        with self.stopped() as was_running:
            return was_running

    @contextmanager
    def stopped(self) -> Iterator[bool]:
        """Keep the server stopped and its files still. Yield whether it was running."""
        with FileLock(self.home / keeper.LOCK_FILE):
            if process := self.process():
                keeper.shut_down(process, 0 if self._disk_is_full else keeper.STOP_SECONDS)
            keeper.kill_strays(self.home)
            yield process is not None

    def after_failure(self) -> str:
        """Kill a server whose database has failed, since it stays so. Return the way on."""
        if process := self.process():
            keeper.shut_down(process, patience=0)
        return self.way_on()

    @property
    def _disk_is_full(self) -> bool:
        """Neo4j then neither starts nor stops: it tries to write for ever."""
        return self.home.exists() and shutil.disk_usage(self.home).free < _FULL_BYTES

    def way_on(self) -> str:
        if self._disk_is_full:
            return f"The disk of {self.home.parent} is full. Make room, and run the command again."
        return f"Run the command again to restart it; its log is {self.log}."

    def _launch(self) -> psutil.Process:
        idle_seconds = _idle_seconds()
        keeper.kill_strays(self.home)
        self.adopt_next_store()
        if self._disk_is_full:
            raise FaultError(f"Neo4j cannot start. {self.way_on()}")
        self.install()
        self._configure()
        self.log.write_bytes(b"")
        if not self.has_data:
            self._begin_store()
        elif not self.password_file.exists():
            raise GraphmineError(
                f"The database's password, {self.password_file}, is gone. Restore it from a backup."
            )
        process = self._spawn(
            *self._java,
            keeper.MAIN_CLASS,
            f"--home-dir={self.home}",
            f"--config-dir={self.home / 'conf'}",
            "--console-mode",  # Or it prints nothing, not even why it could not start.
        )
        (self.home / keeper.USED_FILE).touch()
        arguments = (self.home, process.pid, self.ports["bolt"], idle_seconds)
        self._spawn(sys.executable, "-P", keeper.__file__, *map(str, arguments))
        # Last, so that a recorded server always has its keeper.
        with replacing(self.home / keeper.PID_FILE) as scratch:
            scratch.write_text(str(process.pid), encoding="utf-8")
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
            at_login = login_commands(ports["http"])
            settings = template.substitute(ports, page_cache=page_cache, at_login=at_login)
            scratch.write_text(settings, encoding="utf-8")
        (self.home / "import").mkdir(exist_ok=True)

    def _begin_store(self) -> None:
        """Clear away what a killed first start left, and set the first password."""
        if self._unused_mark.exists():
            for part in filter(Path.is_dir, self._unused_mark.parent.iterdir()):
                shutil.rmtree(part)
        self._unused_mark.parent.mkdir(exist_ok=True)
        self._unused_mark.touch()
        if not self.password_file.exists():
            with replacing(self.password_file) as scratch:
                scratch.touch(mode=0o600)
                scratch.write_text(secrets.token_hex(16), encoding="utf-8")
        with (
            TemporaryDirectory(dir=self.home, prefix=PARTIAL) as folder,
            self.log.open("ab") as log,
        ):
            # In a file, the password stays out of the list of processes.
            arguments = Path(folder, "arguments")
            arguments.write_text(f"dbms set-initial-password {self.password}", encoding="utf-8")
            tool = subprocess.run(
                [*self._java, "org.neo4j.cli.AdminTool", "@arguments"],
                cwd=folder,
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

    def _listens(self, process: psutil.Process, name: str = "bolt") -> bool:
        """Wait for this process to hold the port: whoever else does must not get the password."""
        port, deadline = self.ports[name], time.monotonic() + START_SECONDS
        while not keeper.has_socket(process, port, psutil.CONN_LISTEN):
            if not keeper.is_alive(process):
                return False
            if self._disk_is_full:
                raise FaultError(f"Neo4j cannot start. {self.after_failure()}")
            if time.monotonic() > deadline:
                raise self._failure(f"did not start in {START_SECONDS} s")
            time.sleep(0.1)
        return True

    def _lost_port(self) -> bool:
        return b"already in use" in self.log.read_bytes()

    def _failure(self, what: str) -> FaultError:
        lines = self.log.read_text(encoding="utf-8", errors="replace").splitlines()
        causes = [line for line in lines if line.startswith("Caused by")] or lines or ["no output"]
        return FaultError(f"Neo4j {what} ({causes[-1].strip()}). {self.way_on()}")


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
