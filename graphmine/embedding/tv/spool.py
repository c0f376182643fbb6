"""Rows of numbers kept on disk, so that training's memory does not grow with the hours."""

from collections.abc import Iterator
from typing import IO

import numpy as np

from graphmine.embedding.tv.gmm import Floats

_RUN = 16  # Rows of a sample that are read together.
_RUNS_A_BATCH = 1024


class Spool:
    """Rows of `width` values, as float16 in `file`. Append them all, then read."""

    def __init__(self, file: IO[bytes], width: int) -> None:
        self._file, self.width, self.rows = file, width, 0

    def append(self, rows: Floats) -> None:
        self._file.write(rows.astype(np.float16).tobytes())
        self.rows += rows.size // self.width

    def read(self, start: int, count: int) -> Floats:
        """Return up to `count` rows from `start` on, as float32."""
        self._file.seek(2 * start * self.width)
        values = np.frombuffer(self._file.read(2 * count * self.width), np.float16)
        return values.reshape(-1, self.width).astype(np.float32)

    def batches(self, size: int) -> Iterator[Floats]:
        for start in range(0, self.rows, size):
            yield self.read(start, size)

    def sample(self, count: int) -> Iterator[Floats]:
        """Yield about `count` rows in batches, spread evenly over the file."""
        starts = range(0, self.rows, max(_RUN, self.rows * _RUN // count))
        for first in range(0, len(starts), _RUNS_A_BATCH):
            batch = starts[first : first + _RUNS_A_BATCH]
            yield np.concatenate([self.read(start, _RUN) for start in batch])
