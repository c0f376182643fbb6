"""A workspace's graph while it is open: the connection, and the marks that a run leaves."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from typing import Any

from graphmine.errors import GraphmineError
from graphmine.store import schema
from graphmine.store.database import Database
from graphmine.store.exclusion import sole_writer
from graphmine.store.folder import WorkspaceFolder
from graphmine.store.schema import Collection, Extractor


class Graph:
    """Open one with `reading` or `writing`."""

    def __init__(self, folder: WorkspaceFolder, connection: Future[Database], blank: bool) -> None:
        self.folder = folder
        self._connection = connection
        self._blank = blank

    @property
    def is_connected(self) -> bool:
        return self._connection.done()

    @property
    def database(self) -> Database:
        """Waits for a server that is still starting."""
        return self._connection.result()

    def find_collection(self) -> Collection | None:
        if self._blank:
            return None
        return schema.read_collection(self.database, self.folder.settings.id)

    def collection(self) -> Collection:
        """The collection as it is stored at this moment."""
        if collection := self.find_collection():
            return collection
        raise _nothing_mined(self.folder)

    def create_collection(self, extractor: Extractor, synthetic: bool) -> None:
        """Make the collection unless it is there."""
        if not self.find_collection():
            schema.create_collection(self.database, self.folder.settings.id, extractor, synthetic)
            self._blank = False

    def require_finished(self) -> None:
        """Refuse to build on the answers of a run that was stopped."""
        if not is_finished(self.folder, self.collection()):
            raise GraphmineError("The last run did not finish. `graphmine mine` finishes it.")

    def begin_run(self, **facts: Any) -> None:
        """Call before storing anything that mining depends on: the answers are then due anew."""
        run = self.collection().last_run
        if run is None or run.state == "whole":
            self._mark(run.number + 1 if run else 1, "adding", **facts)

    def begin_writing(self) -> None:
        """Call before the answers change. Readers keep out until `finish_run`."""
        self.begin_run()
        self._mark(self._run_number(), "writing")

    def finish_run(self, **facts: Any) -> None:
        self._mark(self._run_number(), "whole", **facts)

    def revise(self) -> None:
        """Call before a stored utterance changes or goes. Caches are then built anew."""
        self.begin_run()
        self.database.write("store/revise")

    def _run_number(self) -> int:
        run = self.collection().last_run
        return run.number if run else 1

    def _mark(self, number: int, state: str, **facts: Any) -> None:
        self.database.write("store/mark_run", number=number, state=state, facts=facts)


@contextmanager
def writing(folder: WorkspaceFolder) -> Iterator[Graph]:
    """Hold the workspace's lock. Its server starts in the background meanwhile."""
    with folder.mining():
        if folder.settings.uri is None:
            folder.server.install()
        with _opened(folder) as graph, ExitStack() as held:
            if folder.settings.uri:
                held.enter_context(sole_writer(graph.database, folder.settings.id))
            yield graph


@contextmanager
def reading(
    folder: WorkspaceFolder, say: Callable[[str], None], whole: bool = True
) -> Iterator[Graph]:
    """Open the graph. With `whole`, refuse answers that are half of one run, half of another."""
    if folder.is_blank:
        raise _nothing_mined(folder)
    with _opened(folder) as graph:
        before = graph.collection()
        if not is_finished(folder, before):
            problem, way_on = _unfinished(folder)
            if _has_answers(before):
                say(f"{problem}, so these are the answers of the run before. {way_on}")
            elif whole:
                raise GraphmineError(f"{problem}, and the answers are not all written. {way_on}")
            else:
                say(f"{problem}, and the answers are not all written. {way_on}")
        yield graph
        if whole:
            after = graph.collection()
            if after.whole_run != before.whole_run or not _has_answers(after):
                raise GraphmineError("A run changed the answers while they were read. Ask again.")


@contextmanager
def _opened(folder: WorkspaceFolder) -> Iterator[Graph]:
    blank = folder.is_blank
    connection: Future[Database] = Future()

    def connect() -> None:
        try:
            connection.set_result(folder.connect())
        except Exception as error:
            connection.set_exception(error)

    def close(_: object) -> None:
        if connection.exception() is None:
            connection.result().close()

    # A daemon, so that Ctrl-C need not wait for a server that is starting.
    threading.Thread(target=connect, daemon=True).start()
    try:
        yield Graph(folder, connection, blank)
    except Exception:
        connection.exception()
        raise
    else:
        connection.exception()
    finally:
        connection.add_done_callback(close)


def is_finished(folder: WorkspaceFolder, collection: Collection) -> bool:
    run = collection.last_run
    return bool(run and run.state == "whole") and not folder.unfinished.exists()


def _unfinished(folder: WorkspaceFolder) -> tuple[str, str]:
    if folder.is_being_mined():
        return "A run is at work", "Wait for it to finish."
    return "The last run did not finish", "`graphmine mine` finishes it."


def _has_answers(collection: Collection) -> bool:
    last = collection.last_run
    return bool(collection.whole_run and last and last.state != "writing")


def _nothing_mined(folder: WorkspaceFolder) -> GraphmineError:
    if folder.unfinished.exists():
        problem, way_on = _unfinished(folder)
        return GraphmineError(f"{problem}, and nothing is mined yet. {way_on}")
    return GraphmineError(f"Nothing is mined in {folder.path} yet. Run `graphmine mine INPUT`.")
