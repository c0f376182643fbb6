"""What the workspace commands do, from Python."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from graphmine.errors import GraphmineError
from graphmine.feedback import Feedback
from graphmine.formats.periods import Moment
from graphmine.inquiry import communities as circles
from graphmine.store import console, questions
from graphmine.store.backup import back_up, restore
from graphmine.store.folder import WorkspaceFolder
from graphmine.store.graph import Graph, reading
from graphmine.store.questions import Roles
from graphmine.store.status import read_status

if TYPE_CHECKING:
    from graphmine.decisions.corrections import Corrections, Outcome
    from graphmine.decisions.forgetting import Plan
    from graphmine.mining.codebook_graphs import Written
    from graphmine.mining.publishing import Changes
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
        rerank: bool | None = None,
        scheduler: str | None = None,
        rttm: AnyPath | None = None,
        allow_pipes: bool = False,
        keep_replayed: bool = False,
    ) -> Summary:
        """Add what is new among recordings, folders and vector files, and update the answers."""
        from graphmine.mining.run import Request, mine

        paths = [
            Path(p) for given in inputs for p in (given if isinstance(given, list) else [given])
        ]
        request = Request(
            paths,
            str(embedder),
            Path(metadata) if metadata else None,
            key,
            similar,
            rerank=rerank,
            scheduler=scheduler,
            rttm=Path(rttm) if rttm else None,
            allow_pipes=allow_pipes,
            keep_replayed=keep_replayed,
        )
        return mine(self.folder, request, self.feedback)

    def demo(self) -> Summary:
        """Make a small collection of synthetic calls in the workspace, and mine it."""
        from graphmine.demo.calls import mine_demo

        return mine_demo(self.folder, self.feedback)

    def speakers(
        self, limit: int | None = None, *, distinct: str | None = None, without_role: Roles = ()
    ) -> pd.DataFrame:
        """Who is there; with `distinct`, by how many values of that column each voice used."""
        with self._reading() as graph:
            return questions.speakers(graph, limit, distinct, without_role)

    def appearances(
        self, speaker: str, limit: int | None = None, *, turns: bool = False
    ) -> pd.DataFrame:
        """Where and when a speaker is heard: a row for each utterance, or for each turn."""
        with self._reading() as graph:
            return questions.appearances(graph, speaker, turns, limit)

    def contacts(
        self,
        speaker: str | None = None,
        limit: int | None = None,
        *,
        since: Moment | None = None,
        until: Moment | None = None,
        without_role: Roles = (),
    ) -> pd.DataFrame:
        """Who spoke with whom. Both ends belong to a time range."""
        with self._reading() as graph:
            say = self.feedback.say
            return questions.contacts(graph, speaker, limit, since, until, without_role, say)

    def connection(
        self, first: str, second: str, limit: int | None = None, *, without_role: Roles = ()
    ) -> pd.DataFrame:
        """The `path` command: a shortest chain of contacts, with the recordings of each step."""
        with self._reading() as graph:
            return questions.path(graph, first, second, without_role, limit)

    def communities(self, *, members: bool = False, without_role: Roles = ()) -> pd.DataFrame:
        """The circles and who bridges them: a row for each community, or for each member."""
        with self._reading() as graph:
            return (circles.members if members else circles.communities)(graph, without_role)

    def search(self, audio: AnyPath, limit: int = 3) -> pd.DataFrame:
        """Rank the speakers, and "nobody here", for each voice in a recording or vector file."""
        from graphmine.inquiry.search import search

        with self._reading() as graph:
            return search(graph, Path(audio), limit, self.feedback)

    def explain(self, first: str, second: str) -> pd.DataFrame:
        """The parts of two utterances' score, their shared neighbours and their codebook match."""
        from graphmine.inquiry.explanation import explain

        with self._reading() as graph:
            return explain(graph, first, second, self.feedback)

    def utterances(self) -> pd.DataFrame:
        with self._reading() as graph:
            return questions.utterances(graph)

    def pairs(self, utterance: str | None = None, limit: int | None = None) -> pd.DataFrame:
        """The best pairs, of all or of one utterance, with their scores at each stage."""
        with self._reading() as graph:
            return questions.pairs(graph, utterance, limit)

    def codebooks(self, *utterances: str) -> Written:
        """Write the Codeword nodes of these utterances, or with none given, of all."""
        from graphmine.mining.codebook_graphs import write_codebooks

        return write_codebooks(self.folder, utterances, self.feedback)

    def query(
        self,
        cypher: str,
        parameters: Mapping[str, Any] | None = None,
        write: bool = False,
        external: bool = False,
    ) -> pd.DataFrame:
        """Run Cypher, or a saved query by its name."""
        text = console.query_text(cypher)
        with self._reading(whole=False) as graph:
            return console.run_query(graph.database, text, parameters or {}, write, external)

    def export(self, what: str, path: AnyPath) -> None:
        """Write `rttm`, `utterances`, `contacts` or `graphml` to a file."""
        from graphmine.exports import EXPORTS

        if what not in EXPORTS:
            raise GraphmineError(f"There is no export {what!r}. They are: {', '.join(EXPORTS)}.")
        with self._reading() as graph:
            EXPORTS[what](graph, Path(path))

    def report(self, path: AnyPath, clips: bool = False) -> None:
        """Write one HTML page that works offline. It holds audio only with `clips`."""
        from graphmine.reporting import write_report

        with self._reading() as graph:
            write_report(graph, Path(path), clips, self.feedback)

    def browse(self) -> str:
        """Start the workspace's own server, and return the address of Neo4j Browser on it."""
        if uri := self.folder.settings.uri:
            raise GraphmineError(f"This workspace uses {uri}. Open that server's own Browser.")
        with self._reading(whole=False):
            return self.folder.server.browser_url()

    def review(self, limit: int | None = 20) -> pd.DataFrame:
        """The doubtful decisions that would change the network most, and how to answer each."""
        from graphmine.decisions.review import review

        with self._reading() as graph:
            return review(graph, limit)

    def name(self, speaker: str, name: str, role: str | None = None) -> Outcome:
        with self._correcting() as corrections:
            return corrections.name(speaker, name, role)

    def enrol(
        self,
        name: str,
        *audio: AnyPath,
        voice: int | Sequence[int] = (),
        role: str | None = None,
        embedder: AnyPath = "auto",
    ) -> Outcome:
        """Name a voice from samples. `voice` says which, for each file that has several."""
        from graphmine.decisions.enrolment import enrol

        paths, voices = list(map(Path, audio)), [voice] if isinstance(voice, int) else voice
        return enrol(self.folder, name, paths, voices, role, str(embedder), self.feedback)

    def merge(self, first: str, second: str) -> Outcome:
        """Say that two speakers are one person, or that an utterance is a speaker's."""
        with self._correcting() as corrections:
            return corrections.merge(first, second)

    def split(self, speaker: str, *utterances: str) -> Outcome:
        with self._correcting() as corrections:
            return corrections.split(speaker, utterances)

    def apart(self, first: str, second: str) -> Outcome:
        with self._correcting() as corrections:
            return corrections.apart(first, second)

    def ignore(self, speaker: str) -> Outcome:
        with self._correcting() as corrections:
            return corrections.ignore(speaker)

    def undo(self, decision: int | None = None) -> Outcome:
        with self._correcting() as corrections:
            return corrections.undo(decision)

    def decisions(self) -> pd.DataFrame:
        from graphmine.decisions.listing import list_decisions

        with self._reading() as graph:
            return list_decisions(graph)

    def reembed(self, embedder: AnyPath) -> Changes | None:
        """Change to another embedder, or to a file's vectors, and keep all ids and decisions."""
        from graphmine.decisions.reembedding import change_embedder

        return change_embedder(self.folder, str(embedder), self.feedback)

    def forget(
        self,
        *what: AnyPath,
        speakers: Sequence[str] = (),
        recordings: Sequence[str] = (),
        with_recordings: bool = False,
        confirm: Callable[[Plan], bool] | None = None,
    ) -> Plan | None:
        """Remove speakers, recordings or utterances for good, unless `confirm` declines."""
        from graphmine.decisions.forgetting import Targets, forget

        targets = Targets(list(map(str, what)), speakers, recordings, with_recordings)
        return forget(self.folder, targets, confirm, self.feedback)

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

    def backup(self, path: AnyPath) -> None:
        """Write the workspace to one zip file."""
        back_up(self.folder, Path(path))

    def restore(self, path: AnyPath) -> None:
        """Make this workspace, which must be new or empty, from a backup."""
        restore(Path(path), self.folder)

    def _correcting(self) -> AbstractContextManager[Corrections]:
        from graphmine.decisions.corrections import correcting

        return correcting(self.folder, self.feedback)

    def _reading(self, whole: bool = True) -> AbstractContextManager[Graph]:
        return reading(self.folder, self.feedback.say, whole)
