"""What the rest of graphmine needs from a speaker model."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray


class Caution(NamedTuple):
    """What diarization asks before it believes a model's windows.

    Voices must be so far apart (see `diarization.DRIFT`) to be `proposed` in the first pass, or
    proposed `on_a_side` where people have a channel each, and then to be `confirmed`.
    """

    proposed: float
    on_a_side: float
    confirmed: float | None  # None where hearing a voice alone would tell nothing new.
    least_seconds: float  # Of speech on a channel, and twice that on a side.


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

    @property
    def caution(self) -> Caution: ...

    def embed(self, speech: NDArray[np.float32]) -> NDArray[np.float32]:
        """Return the vector of mono samples at `sample_rate`, with the pauses already cut."""

    def embed_windows(
        self, speech: NDArray[np.float32], windows: NDArray[np.float64]
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Return what `embed` does and, from the same pass, a vector for each short window.

        `windows` are rows of start and end seconds. Their vectors are only compared with each
        other, and those of strangers should have a cosine near zero.
        """


class Coder(Protocol):
    """Makes a codebook of the same speech that an embedder hears."""

    def listen(self, speech: NDArray[np.float32], rate: int) -> NDArray:
        """Return statistics, which add up over the pieces of an utterance."""

    def codebook(self, statistics: NDArray) -> NDArray[np.float16]: ...
