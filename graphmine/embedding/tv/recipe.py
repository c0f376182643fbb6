"""What to train: the packaged model's recipe, and the paper's."""

from dataclasses import dataclass, replace

from graphmine.embedding.tv.features import FrontEnd, Normalisation


@dataclass(frozen=True)
class Recipe:
    """Each of `systems` is a front end and a guide (see `GuidedUbm`); None is the paper's UBM.

    Beside each segment come `copies` degraded ones at the true speed and at each of `speeds`.
    `dimensions` is the most that a vector will have.
    """

    systems: tuple[tuple[FrontEnd, int | None], ...]
    gaussians: int
    rank: int
    dimensions: int
    iterations: int = 8
    copies: int = 0
    speeds: tuple[float, ...] = (0.9, 1.1)
    seed: int = 0

    @property
    def sample_rate(self) -> int:
        return self.systems[0][0].sample_rate


PAPER = Recipe(((FrontEnd(), None),), gaussians=2048, rank=400, dimensions=200)

# Within seconds of speech the mean spectrum is mostly the voice, so it is left in.
_SHORT = FrontEnd(normalisation=Normalisation.level, context=1000)
# Long windows and narrow filters resolve the harmonics of the pitch.
_LONG = replace(_SHORT, milliseconds=40, filters=56, band=(60, 3800), cepstra=47, moving=16)
GUIDED = Recipe(
    ((_LONG, 9), (_SHORT, 9), (_LONG, 6), (_SHORT, 13), (_LONG, 12)),
    gaussians=80,
    rank=100,
    dimensions=192,
    copies=1,
)
