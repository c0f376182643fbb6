"""A trained TV system as an embedder, and its file: plain arrays in an .npz, with no pickle."""

import hashlib
import json
import zlib
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from graphmine.embedding.tv.features import FrontEnd, Normalisation
from graphmine.embedding.tv.gmm import Gmm
from graphmine.embedding.tv.subspace import Subspace
from graphmine.errors import GraphmineError
from graphmine.formats.files import replacing
from graphmine.scoring.backend import Backend, unit

PACKAGED = Path(__file__).with_name("packaged.npz")
FORMAT = "graphmine-tv-1"


@dataclass(frozen=True, eq=False)
class TvModel:
    """Its vectors are compensated i-vectors: the cosine of two is the TV score."""

    front_end: FrontEnd
    ubm: Gmm
    subspace: Subspace
    backend: Backend
    name: str = "tv"

    @property
    def sample_rate(self) -> int:
        return self.front_end.sample_rate

    @property
    def dimensions(self) -> int:
        return self.backend.projection.shape[1]

    @cached_property
    def checksum(self) -> str:
        digest = hashlib.sha256()
        for array in self._arrays().values():
            digest.update(array.tobytes())
        return digest.hexdigest()

    def embed(self, speech: NDArray[np.float32]) -> NDArray[np.float32]:
        counts, sums = self.ubm.statistics(self.front_end(speech))
        return self.backend.transform(unit(self.subspace.ivectors(counts[None], sums[None])))[0]

    def save(self, path: Path) -> None:
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, **self._arrays())

    @classmethod
    def packaged(cls) -> Self:
        return cls.load(PACKAGED)

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                return cls._from_arrays(dict(np.lib.npyio.NpzFile(file, allow_pickle=False)))
        except (KeyError, ValueError, TypeError, EOFError, BadZipFile, zlib.error) as error:
            raise GraphmineError(
                f"{path} is not a TV model that this version reads, or is damaged ({error}). "
                "Make one with `graphmine train tv`."
            ) from error

    def _arrays(self) -> dict[str, NDArray]:
        return {
            "format": np.array(FORMAT),
            "front_end": np.array(json.dumps(asdict(self.front_end))),
            "weights": self.ubm.weights.astype(np.float64),
            "means": self.ubm.means.astype(np.float32),
            "variances": self.ubm.variances.astype(np.float32),
            # T is nearly all of the file, and is estimated to far fewer digits than float16 has.
            "subspace": self.subspace.matrix.astype(np.float16),
            "mean": self.backend.mean,
            "projection": self.backend.projection,
        }

    @classmethod
    def _from_arrays(cls, arrays: dict[str, NDArray]) -> Self:
        if str(arrays.get("format")) != FORMAT:
            raise ValueError(f"its format is not {FORMAT}")
        settings = json.loads(str(arrays["front_end"]))
        settings["band"] = tuple(settings["band"])
        settings["normalisation"] = Normalisation(settings["normalisation"])
        front_end = FrontEnd(**settings)
        ubm = Gmm(arrays["weights"], arrays["means"], arrays["variances"])
        subspace = Subspace(arrays["subspace"].astype(np.float32))
        backend = Backend(arrays["mean"], arrays["projection"])
        gaussians, features, rank = subspace.matrix.shape
        if not (
            ubm.weights.shape == (gaussians,)
            and ubm.means.shape == ubm.variances.shape == (gaussians, features)
            and features == front_end.dimensions
            and backend.mean.shape == backend.projection.shape[:-1] == (rank,)
        ):
            raise ValueError("its arrays do not fit each other")
        return cls(front_end, ubm, subspace, backend)
