"""Hand recordings to processes on this machine.

Most of the work on a short file is many small NumPy calls, which threads take in turns.
"""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import psutil
from joblib.externals import loky

from graphmine.embedding.embedder import Coder, Embedder
from graphmine.embedding.recordings import Embedded, Job, Refused, embed_file
from graphmine.errors import FaultError

_MAX_FILE_BYTES = 16 << 20  # A longer file stays with the threads, which share its pieces.
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    # Or glibc gives each file's arrays back to the system, and faults their pages in again.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(128 << 20),
}

_models: tuple[Embedder, Coder | None]


@dataclass(frozen=True)
class Workers:
    """Open them with `started`. Threads call `embed` side by side, `width` at a time."""

    pool: loky.ProcessPoolExecutor
    width: int

    def embed(self, job: Job) -> Embedded | Refused | None:
        """Return None for a file that is better read by the caller."""
        path = job.source.path
        if not os.path.isfile(path) or path.stat().st_size > _MAX_FILE_BYTES:  # noqa: PTH113
            return None
        try:
            return self.pool.submit(_embed, job).result()
        except loky.BrokenProcessPool as error:
            raise FaultError(
                f"A worker died on or near {job.source.name}, perhaps for lack of memory. "
                "What was finished is kept: run the command again."
            ) from error


@contextmanager
def started(count: int, embedder: Embedder, coder: Coder | None) -> Iterator[Workers]:
    # Unlike multiprocessing's, these workers do not run the caller's script again.
    pool = loky.ProcessPoolExecutor(
        count, initializer=_begin, initargs=(embedder, coder), env=_ENVIRONMENT
    )
    try:
        yield Workers(pool, 2 * count)  # So that a worker has its next file when it has done one.
    finally:
        pool.shutdown(kill_workers=True)


def _begin(embedder: Embedder, coder: Coder | None) -> None:
    global _models
    _models = embedder, coder
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the command's to handle.
    threading.Thread(target=_end_with, args=[psutil.Process(os.getppid())], daemon=True).start()


def _end_with(parent: psutil.Process) -> None:
    parent.wait()
    os._exit(1)


def _embed(job: Job) -> Embedded | Refused:
    return embed_file(job, *_models)
