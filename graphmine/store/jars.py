"""Fetch Neo4j and its Browser: a pinned list of jars, each checked against its SHA-256."""

import os
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath

import pooch
from filelock import FileLock

from graphmine.errors import GraphmineError
from graphmine.store.downloads import download_folder

VERSION = "2026.10.2"
COORDINATES = (f"org.neo4j:neo4j:{VERSION}", "org.neo4j.client:neo4j-browser:5.24.0")
PINNED = Path(__file__).with_name("neo4j-jars.txt")


def fetch_jars(say: Callable[[str], None]) -> Path:
    """Return a folder that holds every pinned jar, fetching those that are missing or damaged."""
    folder = download_folder() / f"neo4j-{VERSION}"
    pinned = dict(line.split() for line in PINNED.read_text(encoding="utf-8").splitlines())
    with FileLock(f"{folder}.lock"):
        wanted = [
            path
            for path, digest in pinned.items()
            if not _is_whole(folder / PurePosixPath(path).name, digest)
        ]
        if wanted:
            say(f"Fetching Neo4j {VERSION} ({len(wanted)} files, 190 MB at most) into {folder}.")
            folder.mkdir(exist_ok=True)
            pooch.get_logger().setLevel("ERROR")
            with ThreadPoolExecutor(4) as pool:
                list(pool.map(lambda path: _fetch(path, pinned[path], folder), wanted))
    return folder


def _is_whole(jar: Path, digest: str) -> bool:
    return jar.is_file() and pooch.file_hash(str(jar)) == digest


def _fetch(path: str, digest: str, folder: Path) -> None:
    from jgo.constants import MAVEN_CENTRAL_URL

    mirror = os.environ.get("GRAPHMINE_NEO4J_MIRROR") or MAVEN_CENTRAL_URL
    name = PurePosixPath(path).name
    if mirror.startswith(("http://", "https://")):
        source, downloader = f"{mirror.rstrip('/')}/{path}", None
    else:
        source, downloader = str(Path(mirror, name)), _copy
    try:
        # pooch gives the file its name only once the checksum is right.
        pooch.retrieve(source, digest, name, folder, downloader=downloader)
    except (OSError, ValueError) as error:
        cause = error if isinstance(error, OSError) else "it does not have the pinned SHA-256"
        raise GraphmineError(
            f"Could not fetch Neo4j's {name}: {cause}. Run the command again, or set "
            "GRAPHMINE_NEO4J_MIRROR to a Maven mirror or to a copy of another machine's "
            f"{folder.name} folder."
        ) from error


def _copy(source: str, target: str, _: object) -> None:
    shutil.copyfile(source, target)
