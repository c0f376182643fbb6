"""Keep two writers out of one database where no file can: copies of a workspace share a server."""

from collections.abc import Iterator
from contextlib import contextmanager

import neo4j

from graphmine.errors import GraphmineError
from graphmine.store.database import Database
from graphmine.store.queries import cypher


@contextmanager
def sole_writer(database: Database, workspace: str) -> Iterator[None]:
    """Hold an empty transaction open as a flag. The server drops it if this process dies."""
    with database.session(neo4j.WRITE_ACCESS) as session:
        flag = session.begin_transaction(metadata={"graphmine_writer": workspace})
        if len(flag.run(cypher("store/find_writers"), workspace=workspace).data()) > 1:
            raise GraphmineError(
                f"Another run, from a copy of this workspace, is at work on {database.address.uri}."
                " Try again when it has finished."
            )
        yield
