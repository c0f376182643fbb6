"""What the rest of graphmine needs from a speaker model."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray


class Embedder(Protocol):
    """Turns speech into a vector. Several threads may call `embed` at once."""

    @property
    def name(self) -> str: ...

    @property
    def checksum(self) -> str:
        """Equal for two embedders only if their vectors can be compared."""

    @property
    def dimensions(self) -> int: ...

    @property
    def sample_rate(self) -> int: ...

    def embed(self, speech: NDArray[np.float32]) -> NDArray[np.float32]:
        """Return the vector of mono samples at `sample_rate`, with the pauses already cut."""

    def embed_windows(
        self, speech: NDArray[np.float32], windows: NDArray[np.float64]
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Return what `embed` does and, from the same pass, a vector for each short window.

        `windows` are rows of start and end seconds. Their vectors are only compared with each
        other, and those of strangers should have a cosine near zero.
        """
