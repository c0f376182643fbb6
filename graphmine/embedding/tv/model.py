"""A trained TV system as an embedder, and its file: plain arrays in an .npz, with no pickle."""

import hashlib
import json
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from graphmine.audio.turns import NO_TURNS, Turns
from graphmine.embedding.embedder import Caution
from graphmine.embedding.tv.background import WHOLE, GuidedUbm, PlainUbm, Ubm
from graphmine.embedding.tv.features import FrontEnd, Normalisation
from graphmine.embedding.tv.gmm import Floats, Gmm
from graphmine.embedding.tv.subspace import Subspace
from graphmine.errors import GraphmineError
from graphmine.formats.files import replacing
from graphmine.scoring.backend import Backend, Vectors, unit

PACKAGED = Path(__file__).with_name("packaged.npz")
FORMAT = "graphmine-tv-1"
FRAMES_A_SECOND = 100

Arrays = dict[str, NDArray]


@dataclass(frozen=True, eq=False)
class System:
    """One UBM, with its T matrix, LDA and WCCN."""

    ubm: Ubm
    subspace: Subspace
    backend: Backend

    @cached_property
    def _extractor(self) -> Subspace:
        return Subspace(self.subspace.matrix, self.ubm.whitening)

    def embed(self, frames: Floats, windows: Turns = NO_TURNS) -> Vectors:
        """Return a row for all the frames, and after it a rough one for each window."""
        edges = np.rint(windows * FRAMES_A_SECOND).astype(int)
        # The last frame starts before the speech ends, and a window needs one.
        spans = [slice(min(start, len(frames) - 1), max(end, start + 1)) for start, end in edges]
        counts, sums = self.ubm.moments(frames, [*WHOLE, *spans])
        ivectors = [self._extractor.ivectors(counts[:1], sums[:1])]
        if spans:
            ivectors.append(self._extractor.rough_ivectors(counts[1:], sums[1:]))
        return self.backend.transform(unit(np.vstack(ivectors)))

    def to_arrays(self) -> Arrays:
        arrays = {name: array.astype(np.float32) for name, array in asdict(self.ubm.gmm).items()}
        arrays["front_end"] = np.array(json.dumps(asdict(self.ubm.front_end)))
        # These are nearly all of the file, and are estimated to fewer digits than float16 has.
        arrays["subspace"] = self.subspace.matrix.astype(np.float16)
        if isinstance(self.ubm, GuidedUbm):
            arrays["whitening"] = self.ubm.whitening.astype(np.float16)
            arrays |= {"guide": np.array(self.ubm.guide, np.int64), "centres": self.ubm.centres}
        return arrays | asdict(self.backend)

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        settings = json.loads(str(arrays["front_end"]))
        settings["band"] = tuple(settings["band"])
        settings["normalisation"] = Normalisation(settings["normalisation"])
        front_end = FrontEnd(**settings)
        gmm = Gmm(arrays["weights"], arrays["means"], arrays["variances"])
        ubm: Ubm = PlainUbm(front_end, gmm)
        if "guide" in arrays:
            whitening = arrays["whitening"].astype(np.float32)
            ubm = GuidedUbm(front_end, int(arrays["guide"]), gmm, arrays["centres"], whitening)
        subspace = Subspace(arrays["subspace"].astype(np.float32))
        return cls(ubm, subspace, Backend(arrays["mean"], arrays["projection"]))


@dataclass(frozen=True, eq=False)
class TvModel:
    """Its vectors are compensated i-vectors: the cosine of two is the TV score.

    `fusion` projects the vectors of all `systems`, end to end, onto one.
    """

    systems: tuple[System, ...]
    fusion: Floats
    name: str = "tv"

    # An i-vector of half a second tells more of the words than of the voice.
    caution = Caution(0.28, 0.45, None, least_seconds=8)

    @property
    def sample_rate(self) -> int:
        return self.systems[0].ubm.front_end.sample_rate

    @property
    def dimensions(self) -> int:
        return self.fusion.shape[1]

    @cached_property
    def checksum(self) -> str:
        digest = hashlib.sha256()
        for array in self._arrays().values():
            digest.update(array.tobytes())
        return digest.hexdigest()

    def embed(self, speech: NDArray[np.float32]) -> Vectors:
        return self.embed_windows(speech, NO_TURNS)[0]

    def embed_windows(self, speech: NDArray[np.float32], windows: Turns) -> tuple[Vectors, Vectors]:
        """Return `embed(speech)`, and a rough vector for each row of start and end seconds."""
        front_ends = {system.ubm.front_end for system in self.systems}
        frames = {front_end: front_end(speech) for front_end in front_ends}
        fused = self._fuse([one.embed(frames[one.ubm.front_end], windows) for one in self.systems])
        return fused[0], fused[1:]

    def _fuse(self, vectors: list[Vectors]) -> Vectors:
        return unit(np.hstack(vectors) @ self.fusion)

    def save(self, path: Path) -> None:
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.savez_compressed(file, **self._arrays())  # type: ignore[arg-type]

    @classmethod
    def packaged(cls) -> Self:
        return cls.load(PACKAGED)

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                model = cls._from_arrays(dict(np.lib.npyio.NpzFile(file, allow_pickle=False)))
            # Arrays that do not fit each other fail here, and not on the user's first recording.
            trial = [
                system.embed(np.eye(system.ubm.front_end.dimensions)) for system in model.systems
            ]
            if not np.isfinite(model._fuse(trial)).all():
                raise ValueError("it holds values that are not numbers")
        # On a damaged file, NumPy and zipfile raise errors of a dozen unrelated types.
        except Exception as error:
            raise GraphmineError(
                f"{path} is not a TV model that this version reads, or is damaged ({error}). "
                "Make one with `graphmine train tv`."
            ) from error
        return model

    def _arrays(self) -> Arrays:
        arrays = {
            "format": np.array(FORMAT),
            "systems": np.array(len(self.systems), np.int64),
            "fusion": self.fusion,
        }
        for number, system in enumerate(self.systems):
            arrays |= {f"{number}.{name}": array for name, array in system.to_arrays().items()}
        return arrays

    @classmethod
    def _from_arrays(cls, arrays: Arrays) -> Self:
        if str(arrays.get("format")) != FORMAT:
            raise ValueError(f"its format is not {FORMAT}")
        systems = []
        for number in range(int(arrays["systems"])):
            prefix = f"{number}."
            own = {k.removeprefix(prefix): v for k, v in arrays.items() if k.startswith(prefix)}
            systems.append(System.from_arrays(own))
        return cls(tuple(systems), arrays["fusion"])
