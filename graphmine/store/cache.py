"""Files that make a run quick. Each can be deleted: Neo4j is the store of record."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from graphmine.formats.files import PARTIAL, replacing
from graphmine.store.graph import Graph
from graphmine.store.schema import Collection
from graphmine.store.utterances import VECTOR, vectors_a_batch

Arrays = dict[str, NDArray]


def load_vectors(graph: Graph) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """Return every utterance's number, ascending, and its vector, mapped from disk."""
    with _folder(graph) as (collection, folder):
        rows = _Rows(folder, collection)
        size = vectors_a_batch(collection.extractor.dimensions)
        for start in range(rows.next_number, collection.next_utterance, size):
            stop = min(start + size, collection.next_utterance)
            (page,) = graph.database.read("store/read_vectors", start=start, stop=stop)
            rows.append(np.array(page["number"]), np.frombuffer(b"".join(page["vector"]), VECTOR))
        mapped = rows.mapped()
        return np.array(mapped["number"]), np.asarray(mapped["vector"])


def remember_vectors(graph: Graph, first: int, vectors: NDArray[np.float32]) -> None:
    """Cache vectors that were just stored, numbered from `first`, to spare reading them back."""
    with _folder(graph) as (collection, folder):
        rows = _Rows(folder, collection)
        if rows.next_number == first:
            rows.append(first + np.arange(len(vectors)), vectors)


def load_arrays(graph: Graph, name: str) -> Arrays | None:
    """Return what `save_arrays` kept, unless a stored utterance has changed since."""
    with _folder(graph) as (_, folder):
        try:
            with np.load(folder / f"{name}.npz", allow_pickle=False) as arrays:
                return dict(arrays)
        except FileNotFoundError, BadZipFile, EOFError, ValueError:
            return None


def save_arrays(graph: Graph, name: str, arrays: Arrays) -> None:
    with _folder(graph) as (_, folder), replacing(folder / f"{name}.npz") as scratch:
        np.savez(scratch, allow_pickle=False, **arrays)


@contextmanager
def _folder(graph: Graph) -> Iterator[tuple[Collection, Path]]:
    """Lock the cache, and clear out what belongs to other revisions of the collection."""
    cache = graph.folder.cache
    cache.mkdir(exist_ok=True)
    with FileLock(cache / "lock"):
        collection = graph.collection()
        own = cache / f"revision-{collection.revision}"
        for folder in cache.glob("revision-*"):
            if folder != own:
                shutil.rmtree(folder)
        for left_by_a_kill in own.glob(f"{PARTIAL}*"):
            shutil.rmtree(left_by_a_kill)
        own.mkdir(exist_ok=True)
        yield collection, own


class _Rows:
    """An append-only file of numbered vectors. A row that a crash cut short is dropped."""

    def __init__(self, folder: Path, collection: Collection) -> None:
        shape = (collection.extractor.dimensions,)
        self._type = np.dtype([("number", "<i8"), ("vector", VECTOR, shape)])
        self._file = folder / "vectors.bin"
        self._file.touch()
        numbers = self.mapped()["number"]
        # A power cut can leave zeros, and a database restored from a backup can be behind.
        if np.any(np.diff(numbers) <= 0) or np.any(numbers >= collection.next_utterance):
            del numbers
            self._file.unlink()
            self._file.touch()

    @property
    def next_number(self) -> int:
        return int(self.mapped()["number"][-1]) + 1 if self._count else 0

    @property
    def _count(self) -> int:
        return self._file.stat().st_size // self._type.itemsize

    def mapped(self) -> NDArray:
        if not self._count:
            return np.empty(0, self._type)
        return np.memmap(self._file, self._type, "r", shape=self._count)

    def append(self, numbers: NDArray, vectors: NDArray) -> None:
        rows = np.empty(len(numbers), self._type)
        rows["number"], rows["vector"] = numbers, vectors.reshape(rows["vector"].shape)
        with self._file.open("r+b") as file:
            file.seek(self._count * self._type.itemsize)
            file.write(rows.data)
