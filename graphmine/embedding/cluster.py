"""Hand recordings to the workers of a Dask cluster. They need graphmine, but no shared disk."""

import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from threadpoolctl import threadpool_limits

from graphmine.embedding.embedder import Coder, Embedder
from graphmine.embedding.recordings import Embedded, Job, Refused, embed_file, name_models
from graphmine.errors import FaultError, GraphmineError

try:
    import dask
    import distributed
except ImportError:
    raise GraphmineError("--scheduler needs Dask: pip install 'graphmine[dask]'.") from None

MAX_FILE_BYTES = 256 << 20  # A larger file is streamed here, since a task is held in memory whole.
_BYTES_UNDER_WAY = 4 * MAX_FILE_BYTES
_MAX_FILES_UNDER_WAY = 512
CONNECT_SECONDS = 10
_WAIT_SECONDS = 30


class _Models(distributed.WorkerPlugin):
    """Reaches each worker once, and also those that join later."""

    idempotent = True

    def __init__(self, embedder: Embedder, coder: Coder | None) -> None:
        self.embedder, self.coder = embedder, coder
        self.name = f"graphmine-{version('graphmine')}-{name_models(embedder, coder)}"

    def setup(self, worker: Any) -> None:
        threadpool_limits(1, "blas")  # As in a local run: a thread for each file.


class Cluster:
    """Open one with `joined`. Threads call `embed` side by side, `width` at a time."""

    def __init__(self, client: Any, address: str, models: _Models) -> None:
        self._client, self._address, self._models = client, address, models.name
        self._version = version("graphmine")
        self._room, self._freed = _BYTES_UNDER_WAY, threading.Condition()
        client.register_plugin(models)
        # Twice, so that a worker has its next file when it has done one.
        self.width = min(2 * sum(client.nthreads().values()), _MAX_FILES_UNDER_WAY)

    def embed(self, job: Job) -> Embedded | Refused | None:
        """Return None for a file that must be read here: a huge one, or one that cannot be."""
        path = job.source.path
        try:
            size = path.stat().st_size
            if not path.is_file() or size > MAX_FILE_BYTES:
                return None
            path.open("rb").close()
        except OSError:
            return None
        with self._room_for(size):
            arguments = (job, path.read_bytes(), self._models, self._version)
            try:
                result = self._client.submit(_on_worker, *arguments, pure=False).result()
            except distributed.KilledWorker:
                return Refused(job.source, "several workers died on it. Try it without --scheduler")
            except GraphmineError:
                raise
            except (CancelledError, OSError, distributed.client.ClosedClientError) as error:
                raise FaultError(
                    f"The Dask cluster at {self._address} failed ({error}). What it finished is "
                    "kept: run the command again."
                ) from error
        return replace(result, source=job.source)

    @contextmanager
    def _room_for(self, size: int) -> Iterator[None]:
        with self._freed:
            self._freed.wait_for(lambda: self._room >= size)
            self._room -= size
        try:
            yield
        finally:
            with self._freed:
                self._room += size
                self._freed.notify_all()


@contextmanager
def joined(address: str, embedder: Embedder, coder: Coder | None) -> Iterator[Cluster]:
    """Connect to a scheduler, and give its workers the models."""
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": _BYTES_UNDER_WAY}):
        try:
            client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise GraphmineError(
                f"No Dask scheduler answers at {address} ({error}). Give an address like "
                "tcp://HOST:8786, or leave --scheduler out."
            ) from error
        with client:
            try:
                client.wait_for_workers(1, timeout=_WAIT_SECONDS)
                cluster = Cluster(client, address, _Models(embedder, coder))
            except Exception as error:  # Whatever went wrong on a worker is raised here.
                raise GraphmineError(
                    f"The Dask cluster at {address} cannot take the work ({error}). Its scheduler "
                    f"and at least one worker need graphmine[dask] {version('graphmine')}."
                ) from error
            yield cluster


def _on_worker(job: Job, content: bytes, models: str, wanted: str) -> Embedded | Refused:
    worker = distributed.get_worker()
    if version("graphmine") != wanted:  # Its vectors might differ, unnoticed.
        raise GraphmineError(f"The worker {worker.address} needs graphmine {wanted}. Install it.")
    plugin: Any = worker.plugins[models]
    with TemporaryDirectory(dir=worker.local_directory) as folder:
        copy = Path(folder, f"recording{job.source.path.suffix}")  # FFmpeg takes it as a hint.
        copy.write_bytes(content)
        here = replace(job, source=replace(job.source, path=copy))
        return embed_file(here, plugin.embedder, plugin.coder)
