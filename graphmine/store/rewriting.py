"""Erase deleted data, which Neo4j leaves on disk, by copying what remains to a new store."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path

import neo4j

from graphmine.errors import FaultError
from graphmine.formats.files import PARTIAL
from graphmine.store.database import Database
from graphmine.store.folder import WorkspaceFolder
from graphmine.store.queries import cypher
from graphmine.store.server import LocalServer

_BATCH = 2000


def begin_erasing(folder: WorkspaceFolder) -> None:
    """Call before deleting. From then on, the next run or `forget` finishes the erasure."""
    folder.erasing.touch()


def finish_erasing(folder: WorkspaceFolder) -> bool:
    """Erase the caches and rewrite the own store, if that is due. Tell whether it was.

    The old store stands until the new one is whole, and each step can be repeated.
    """
    if not folder.erasing.exists():
        return False
    with folder.mining():
        _remove(folder.cache, *folder.path.glob(f"{PARTIAL}*"))
        if folder.settings.uri is None:
            if not folder.server.next_store.exists():
                _make_next_store(folder)
            with folder.server.stopped():
                folder.server.adopt_next_store()
        folder.erasing.unlink()
    return True


def _make_next_store(folder: WorkspaceFolder) -> None:
    server = folder.server
    fresh = LocalServer(server.next_store.with_suffix(".fresh"), lambda message: None)
    fresh.stop()
    _remove(fresh.home)
    fresh.home.mkdir(mode=0o700)
    shutil.copy(server.password_file, fresh.password_file)
    try:
        with closing(folder.connect()) as old:
            fresh.start()
            address = replace(old.address, uri=fresh.uri, after_failure=fresh.after_failure)
            with closing(Database(address, patience=60)) as new:
                _copy(old, new)
                if old.read("forget/count_all") != new.read("forget/count_all"):
                    raise FaultError(
                        "The graph was changed while it was being copied. Close other programs "
                        "that write to it, and run `graphmine forget` to finish."
                    )
        fresh.stop()
        with server.stopped():
            _remove(server.home / "logs")
            server.log.write_bytes(b"")
            os.replace(fresh.home / "data", server.next_store)
    finally:
        fresh.stop()
        _remove(fresh.home)


def _copy(old: Database, new: Database) -> None:
    """Copy every node, edge, constraint and index, whoever made it."""
    twins: dict[str, str] = {}
    for nodes in _batches(old, "forget/read_nodes"):
        made = new.write("forget/copy_nodes", rows=nodes)
        twins |= {row["old"]: row["new"] for row in made}
    for edges in _batches(old, "forget/read_edges"):
        new.write("forget/copy_edges", rows=[[twins[a], twins[b], *rest] for a, b, *rest in edges])
    schema = [*old.read("forget/read_constraints"), *old.read("forget/read_indexes")]
    with new.session(neo4j.WRITE_ACCESS) as session:
        for row in schema:
            session.run(row["statement"]).consume()
        session.run(cypher("forget/await_indexes")).consume()


def _batches(database: Database, query: str) -> Iterator[list[list]]:
    with database.session(neo4j.READ_ACCESS) as session:
        records = iter(session.run(cypher(query)))
        while batch := list(map(list, islice(records, _BATCH))):
            yield batch


def _remove(*folders: Path) -> None:
    for folder in folders:
        if folder.exists():
            shutil.rmtree(folder.resolve())
            folder.unlink(missing_ok=True)  # A link to it.
