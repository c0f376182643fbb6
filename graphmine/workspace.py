"""What the workspace commands do, from Python."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from graphmine.errors import GraphmineError
from graphmine.feedback import Feedback
from graphmine.store import console, questions
from graphmine.store.folder import WorkspaceFolder
from graphmine.store.graph import Graph, reading
from graphmine.store.status import read_status

if TYPE_CHECKING:
    from graphmine.mining.run import Summary

AnyPath = str | os.PathLike[str]


class Workspace:
    """A folder with one collection's settings and its database. The first `mine` makes it.

    Mining is imported late, so that a question does not wait for the numeric libraries.
    """

    def __init__(self, path: AnyPath | None = None, feedback: Feedback | None = None) -> None:
        self.feedback = feedback or Feedback()
        given = path or os.environ.get("GRAPHMINE_WORKSPACE") or "graphmine-workspace"
        self.folder = WorkspaceFolder(Path(given).expanduser(), self.feedback.say)

    def __repr__(self) -> str:
        return f"Workspace({str(self.path)!r})"

    @property
    def path(self) -> Path:
        return self.folder.path

    def mine(
        self,
        *inputs: AnyPath | list[AnyPath],
        embedder: AnyPath = "auto",
        metadata: AnyPath | None = None,
        key: str | None = None,
        similar: int | None = None,
    ) -> Summary:
        """Add what is new among recordings, folders and vector files, and update the answers."""
        from graphmine.mining.run import Request, mine

        paths = [
            Path(p) for given in inputs for p in (given if isinstance(given, list) else [given])
        ]
        request = Request(paths, str(embedder), Path(metadata) if metadata else None, key, similar)
        return mine(self.folder, request, self.feedback)

    def demo(self) -> Summary:
        """Make a small collection of synthetic calls in the workspace, and mine it."""
        from graphmine.demo.calls import mine_demo

        return mine_demo(self.folder, self.feedback)

    def speakers(self, limit: int | None = None) -> pd.DataFrame:
        with self._reading() as graph:
            return questions.speakers(graph, limit)

    def contacts(self, speaker: str | None = None, limit: int | None = None) -> pd.DataFrame:
        with self._reading() as graph:
            return questions.contacts(graph, speaker, limit)

    def utterances(self) -> pd.DataFrame:
        with self._reading() as graph:
            return questions.utterances(graph)

    def pairs(self, utterance: str | None = None, limit: int | None = None) -> pd.DataFrame:
        """The best pairs, of all or of one utterance, with their scores at each stage."""
        with self._reading() as graph:
            return questions.pairs(graph, utterance, limit)

    def query(
        self, cypher: str, parameters: Mapping[str, Any] | None = None, write: bool = False
    ) -> pd.DataFrame:
        """Run Cypher, or a saved query by its name."""
        text = console.query_text(cypher)
        with self._reading(whole=False) as graph:
            return console.run_query(graph.database, text, parameters or {}, write)

    def export(self, what: str, path: AnyPath) -> None:
        """Write `rttm`, `utterances` or `contacts` to a file."""
        from graphmine.exports import EXPORTS

        if what not in EXPORTS:
            raise GraphmineError(f"There is no export {what!r}. They are: {', '.join(EXPORTS)}.")
        with self._reading() as graph:
            EXPORTS[what](graph, Path(path))

    def browse(self) -> str:
        """Start the workspace's own server, and return the address of Neo4j Browser on it."""
        if uri := self.folder.settings.uri:
            raise GraphmineError(f"This workspace uses {uri}. Open that server's own Browser.")
        with self._reading(whole=False):
            return self.folder.server.browser_url()

    def status(self) -> dict[str, Any]:
        """What the workspace holds, and how its last run ended."""
        return read_status(self.folder)

    def start(self) -> str:
        """Start the workspace's own server, or check the other one, and return its address."""
        self.folder.create()
        database = self.folder.connect()
        database.close()
        return database.address.uri

    def stop(self) -> bool:
        """Stop the workspace's own server, and tell whether it was running."""
        return self.folder.stop()

    def use(self, uri: str | None, database: str | None = None) -> None:
        """Keep the collection on another Neo4j server, or with None on the workspace's own."""
        self.folder.use(uri, database)

    def _reading(self, whole: bool = True) -> AbstractContextManager[Graph]:
        return reading(self.folder, self.feedback.say, whole)
