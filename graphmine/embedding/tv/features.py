"""The cepstral front end. The defaults are those of Karam et al., section 2."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np
from scipy import fft

from graphmine.embedding.filterbank import log_mel
from graphmine.embedding.tv.gmm import Floats
from graphmine.embedding.tv.normalisation import subtract_mean, warp


class Normalisation(StrEnum):
    warp = "warp"
    mean = "mean"  # of the static values
    level = "level"  # the mean of the log energy alone
    none = "none"


@dataclass(frozen=True)
class FrontEnd:
    """MFCCs from Hamming windows every 10 ms.

    `cepstra` leaves out c0. `energy` puts the log energy within `band` before them. `deltas`
    is 0, 1 or 2, for none, deltas, or deltas and double deltas; `moving` limits them to so many
    of the first static values. `context` is the length in frames of the window that
    `normalisation` slides along.
    """

    sample_rate: int = 8000
    milliseconds: int = 25
    filters: int = 24
    band: tuple[float, float] = (100, 3800)
    cepstra: int = 19
    energy: bool = True
    deltas: int = 2
    moving: int | None = None
    normalisation: Normalisation = Normalisation.warp
    context: int = 300

    @property
    def statics(self) -> int:
        return self.cepstra + self.energy

    @property
    def dimensions(self) -> int:
        return self.statics + self.deltas * (self.moving or self.statics)

    @cached_property
    def _cosines(self) -> Floats:
        basis = fft.dct(np.eye(self.filters, dtype=np.float32), norm="ortho")
        return np.ascontiguousarray(basis[:, 1 : 1 + self.cepstra])

    def __call__(self, samples: Floats) -> Floats:
        """Return float32 (frames, dimensions) for mono samples at `sample_rate`."""
        # Kaldi's floor on the logarithm assumes 16-bit values.
        scaled = np.asarray(samples, np.float32) * np.float32(32768)
        mel = log_mel(
            scaled, self.sample_rate, self.filters, "hamming", *self.band, self.milliseconds
        )
        if not len(mel):
            return np.empty((0, self.dimensions), np.float32)
        static = mel @ self._cosines
        if self.energy:
            static = np.column_stack([np.log(np.exp(mel).sum(axis=1)), static])
        orders: list[Floats] = [static]
        for _ in range(self.deltas):
            orders.append(delta(orders[-1][:, : self.moving]))
        if self.normalisation == Normalisation.mean:
            orders[0] = subtract_mean(static, self.context)
        frames = np.hstack(orders)
        if self.normalisation == Normalisation.level and self.energy:
            frames[:, :1] = subtract_mean(static[:, :1], self.context)
        return warp(frames, self.context) if self.normalisation == Normalisation.warp else frames

    def coarse(self, frames: Floats, statics: int) -> Floats:
        """Keep the first `statics` values, less their mean, and their deltas.

        That is the outline of the spectrum: much of what is said, and little of who says it.
        """
        starts = range(self.statics, self.dimensions, self.moving or self.statics)
        slopes = [frames[:, start : start + statics] for start in starts]
        return np.hstack([subtract_mean(frames[:, :statics], self.context), *slopes])


def delta(frames: Floats) -> Floats:
    """The slope of a line fitted to each five frames, with the first and last repeated."""
    padded = np.concatenate([frames[:1], frames[:1], frames, frames[-1:], frames[-1:]])
    return (padded[3:-1] - padded[1:-3] + 2 * (padded[4:] - padded[:-4])) / 10
