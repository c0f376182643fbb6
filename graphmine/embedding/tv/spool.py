"""Rows of numbers kept on disk, so that training's memory does not grow with the hours."""

from typing import IO

import numpy as np

from graphmine.embedding.tv.gmm import Floats


class Spool:
    """Rows of `width` values, as float32 in `file`. Append them all, then read."""

    def __init__(self, file: IO[bytes], width: int) -> None:
        self._file, self.width, self.rows = file, width, 0

    def append(self, rows: Floats) -> None:
        self._file.write(rows.astype(np.float32, copy=False).tobytes())
        self.rows += rows.size // self.width

    def read(self, start: int, count: int) -> Floats:
        """Return up to `count` rows from `start` on."""
        self._file.seek(4 * start * self.width)
        values = np.frombuffer(self._file.read(4 * count * self.width), np.float32)
        return values.reshape(-1, self.width)
