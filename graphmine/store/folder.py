"""A workspace's folder: its settings, its locks, and the server that they point to."""

import json
import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock, Timeout

from graphmine.errors import GraphmineError
from graphmine.formats.files import PARTIAL, replacing
from graphmine.store import schema
from graphmine.store.database import Address, Database
from graphmine.store.server import USER, LocalServer

SETTINGS_FILE = "workspace.json"
LOCK_FILE = "mining.lock"
UNFINISHED_FILE = "unfinished.json"
DEMO_FOLDER = "synthetic-calls"
_SCHEMES = [base + tls for base in ("bolt", "neo4j") for tls in ("", "+s", "+ssc")]


@dataclass(frozen=True)
class Settings:
    format: int
    id: str
    uri: str | None = None
    """Another server's address. Without one, the workspace uses its own."""
    database: str | None = None


class WorkspaceFolder:
    def __init__(self, path: Path, say: Callable[[str], None]) -> None:
        self.path = path.resolve()
        self.cache = self.path / "cache"
        self.unfinished = self.path / UNFINISHED_FILE
        """The request of a run that is at work or was stopped."""
        self.journal = self.cache / "embedded"
        """Results of a run at work that may not have reached the database."""
        self.erasing = self.path / "erasing"
        """Present while the bytes of something forgotten may still be on disk."""
        self.server = LocalServer(self.path / "neo4j", say)
        self._settings_file = self.path / SETTINGS_FILE

    def create(self) -> None:
        """Make the workspace unless it is there."""
        if self._settings_file.exists():
            return
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        names = {entry.name for entry in self.path.iterdir() if not entry.name.startswith(PARTIAL)}
        if SETTINGS_FILE not in names and names - {LOCK_FILE}:
            raise GraphmineError(
                f"{self.path} holds other files and is not a workspace. Name a new or empty folder."
            )
        self.path.chmod(0o700)
        with self.mining():
            if not self._settings_file.exists():
                self._save(Settings(schema.FORMAT, uuid.uuid4().hex))
                (self.path / ".gitignore").write_text("*\n", encoding="utf-8")

    @property
    def settings(self) -> Settings:
        try:
            return parse_settings(self._settings_file.read_bytes(), f"The workspace {self.path}")
        except FileNotFoundError:
            raise GraphmineError(
                f"There is no workspace at {self.path}. Make one with `graphmine mine`, "
                "or name another with --workspace."
            ) from None

    @property
    def is_blank(self) -> bool:
        """Whether it is plain, with no server to ask, that nothing is stored."""
        return self.settings.uri is None and not self.server.has_data

    def connect(self) -> Database:
        """Open the workspace's database, starting its own server where that is the one in use."""
        settings = self.settings
        if settings.uri:
            return Database(_other_address(settings.uri, settings.database))
        self.server.start()
        address = Address(
            self.server.uri,
            USER,
            self.server.password,
            "neo4j",
            if_down=f"Run the command again to restart it; its log is {self.server.log}.",
            if_refused=f"Put the password that it now has into {self.server.password_file}.",
            after_failure=self.server.after_failure,
        )
        return Database(address, patience=30)

    def stop(self) -> bool:
        """Stop the workspace's own server, unless a run needs it. Tell whether it was running."""
        _ = self.settings  # Refuses a folder that is no workspace.
        with self.mining():
            return self.server.stop()

    def use(self, uri: str | None, database: str | None = None) -> None:
        """Point the workspace at another server, once that has proved fit, or back at its own."""
        address = _other_address(uri, database) if uri else None
        self.create()
        with self.mining():
            if address:
                with closing(Database(address)) as other:
                    schema.read_collection(other, self.settings.id)
            self._save(replace(self.settings, uri=uri, database=database))

    @contextmanager
    def mining(self) -> Iterator[None]:
        """Keep other writers out. The system frees the lock if this process dies."""
        lock = FileLock(self.path / LOCK_FILE)
        try:
            lock.acquire(timeout=0.5)
        except Timeout:
            raise GraphmineError(
                f"Another run is at work in {self.path}. Try again when it has finished."
            ) from None
        try:
            yield
        finally:
            lock.release()

    def is_being_mined(self) -> bool:
        try:
            with self.mining():
                return False
        except GraphmineError:
            return True

    def _save(self, settings: Settings) -> None:
        with replacing(self._settings_file) as scratch:
            scratch.write_text(json.dumps(asdict(settings), indent=2) + "\n", encoding="utf-8")


def parse_settings(content: bytes, whose: str) -> Settings:
    try:
        stored = json.loads(content)
        schema.check_format(stored["format"], whose)
        settings = Settings(**stored)
        texts = (settings.id, settings.uri or "", settings.database or "")
        if not all(isinstance(text, str) for text in texts):
            raise TypeError("a value is not text")
    except GraphmineError:
        raise
    except (ValueError, KeyError, TypeError) as error:
        raise GraphmineError(
            f"{whose} has a damaged {SETTINGS_FILE} ({error}). Restore it from a backup."
        ) from error
    return settings


def is_workspace_part(path: Path) -> bool:
    """Whether this is a file or folder that graphmine itself keeps in a workspace."""
    own = (LOCK_FILE, "cache", "neo4j", DEMO_FOLDER)
    return path.name in own and (path.parent / SETTINGS_FILE).exists()


def _other_address(uri: str, database: str | None) -> Address:
    if "@" in uri:
        raise GraphmineError(
            "Leave the user and password out of the URI: set NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    try:
        parts = urlsplit(uri)
        fits = parts.scheme in _SCHEMES and parts.hostname and parts.port != 0
    except ValueError:
        fits = False
    if not fits:
        raise GraphmineError(
            f"{uri} is not a Neo4j address. Give one like bolt://localhost:7687 or neo4j+s://HOST."
        )
    if not os.environ.get("NEO4J_PASSWORD"):
        raise GraphmineError(
            f"Set NEO4J_PASSWORD, and NEO4J_USERNAME unless it is neo4j, for {uri}."
        )
    return Address(
        uri,
        os.environ.get("NEO4J_USERNAME") or USER,
        os.environ["NEO4J_PASSWORD"],
        database,
        if_down="Start it, or choose a server with `graphmine db use URI` or `db use local`.",
        if_refused="Check NEO4J_USERNAME and NEO4J_PASSWORD.",
    )
