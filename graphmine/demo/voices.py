"""Source-filter voices: glottal pulses through the resonances of a vocal tract."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.signal import lfilter

RATE = 8000
_LEVEL = 0.05  # RMS
_BANDWIDTHS = np.array([70, 100, 140, 200])
_VOWELS = 3


@dataclass(frozen=True, eq=False)
class SyntheticVoice:
    """A pitch, and a few sounds of its own.

    Embedders take off a recording's mean spectrum, as they must to ignore the line. So these
    voices differ in how their spectra move, and each keeps to its own handful of syllables.
    """

    pitch: float
    syllables: NDArray[np.float64]
    """(syllable, start or end, formant) in Hz."""

    @classmethod
    def numbered(cls, number: int) -> SyntheticVoice:
        rng = np.random.default_rng([number, 1])
        pitch = 90 * 2.6 ** (number * 0.618 % 1)
        lows, highs = [300, 950, 2100, 3100], [850, 2050, 3000, 3600]
        return cls(pitch, rng.uniform(lows, highs, (_VOWELS, 2, 4)))

    def speak(self, seconds: float, rng: np.random.Generator, rate: int = RATE) -> NDArray:
        """Return syllables, never twice the same, with no long pause."""
        size, pieces = int(seconds * rate), list[NDArray]()
        while sum(map(len, pieces)) < size:
            pieces += [
                self._syllable(formants, rng, rate) for formants in rng.permutation(self.syllables)
            ]
        speech = np.concatenate(pieces)[:size]
        return (_LEVEL * speech / speech.std()).astype(np.float32)

    def _syllable(self, formants: NDArray, rng: np.random.Generator, rate: int) -> NDArray:
        size = int(rng.uniform(0.18, 0.28) * rate)
        pitch = self.pitch * np.linspace(rng.uniform(0.94, 1.06), rng.uniform(0.94, 1.06), size)
        pulses = np.diff(np.floor(np.cumsum(pitch / rate)), prepend=0)
        source = pulses + 0.004 * rng.standard_normal(size)
        start, end = (_resonate(source, f * rng.normal(1, 0.015, 4), rate) for f in formants)
        glide = np.linspace(0, 1, size)
        return (start * (1 - glide) + end * glide) * np.hanning(size) ** 0.7 * rng.uniform(0.7, 1)


def _resonate(source: NDArray, formants: NDArray, rate: int) -> NDArray:
    poles = np.exp((2j * formants - _BANDWIDTHS) * np.pi / rate)
    sound = lfilter([1, -1], np.poly(np.r_[poles, poles.conj()]), source)
    return sound / sound.std()
