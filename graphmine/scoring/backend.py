"""The TV score: the cosine after centring, LDA and WCCN (Karam et al., section 2)."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from graphmine.errors import GraphmineError

Vectors = NDArray[np.float32]

_LDA_DIMENSIONS = 200
_TOO_FEW_TO_CENTRE = 20


def usable(vectors: NDArray) -> NDArray[np.bool_]:
    """Mark the rows that have a direction: finite, and not all zero."""
    return np.isfinite(vectors).all(axis=1) & vectors.any(axis=1)


def unit(vectors: ArrayLike) -> Vectors:
    """Scale each row to length one. A zero row stays zero."""
    rows = np.asarray(vectors, np.float32)
    lengths = np.sqrt(np.einsum("...i,...i->...", rows, rows, dtype=np.float64))[..., None]
    return np.divide(rows, np.where(lengths > 0, lengths, 1).astype(np.float32))


def centred(vectors: ArrayLike, reference: ArrayLike | None = None) -> Vectors:
    """Unit vectors about the mean direction of `reference` (else their own), with no labels.

    The mean of a handful of vectors is mostly their speakers, so little of it is taken off.
    """
    directions = unit(vectors)
    others = directions if reference is None else unit(reference)
    trust = len(others) ** 2 / (len(others) ** 2 + _TOO_FEW_TO_CENTRE**2)
    return unit(directions - (trust * others.mean(axis=0, dtype=np.float64)).astype(np.float32))


def pair_scores(unit_vectors: Vectors, first: NDArray, second: NDArray) -> Vectors:
    """The dot product of each pair of rows, a block at a time."""
    scores = np.empty(len(first), np.float32)
    for start in range(0, len(first), 2048):
        block = slice(start, start + 2048)
        scores[block] = np.einsum(
            "ij,ij->i", unit_vectors[first[block]], unit_vectors[second[block]]
        )
    return scores


@dataclass(frozen=True, eq=False)
class Backend:
    """A mean (d,) and a projection (d, k) that joins LDA and WCCN."""

    mean: Vectors
    projection: Vectors

    @classmethod
    def fit(cls, vectors: ArrayLike, speakers: ArrayLike, dimensions: int | None = None) -> Self:
        """Fit to labelled vectors.

        LDA keeps `dimensions` directions. The default is 200 at most, or all of them where the
        speakers are too few to say which 200 are best.
        """
        from scipy.linalg import eigh
        from sklearn.covariance import ledoit_wolf

        rows = np.asarray(vectors, np.float64)
        _, speaker, counts = np.unique(
            np.asarray(speakers), return_inverse=True, return_counts=True
        )
        if np.sum(counts > 1) < 2:
            raise GraphmineError("LDA and WCCN need two speakers with two utterances or more each.")
        size = rows.shape[1]
        if dimensions is None:
            dimensions = min(size, _LDA_DIMENSIONS) if len(counts) > _LDA_DIMENSIONS else size
        elif not 0 < dimensions <= (most := min(size, len(counts) - 1)):
            raise GraphmineError(
                f"LDA can keep 1 to {most} dimensions of {size} with {len(counts)} speakers, "
                f"not {dimensions}."
            )
        mean = rows.mean(axis=0)
        centres = np.zeros((len(counts), size))
        np.add.at(centres, speaker, rows - mean)
        centres /= counts[:, None]
        residuals = (rows - mean - centres[speaker])[counts[speaker] > 1]
        # Shrinkage keeps the covariance invertible when the utterances are few.
        within = ledoit_wolf(residuals, assume_centered=True)[0]
        if not np.trace(within) > 0:
            raise GraphmineError("Each speaker's vectors are all the same: give different ones.")
        within += 1e-6 * np.trace(within) / size * np.eye(size)
        # These eigenvectors have unit within-speaker covariance, which is what WCCN asks for.
        directions = eigh(centres.T @ centres / len(counts), within)[1][:, ::-1]
        return cls(mean.astype(np.float32), directions[:, :dimensions].astype(np.float32))

    def transform(self, vectors: ArrayLike) -> Vectors:
        """Return unit vectors whose dot product is the TV score."""
        rows = np.asarray(vectors, np.float32)
        if rows.shape[-1] != len(self.mean):
            raise GraphmineError(
                f"The model was trained on vectors of {len(self.mean)} dimensions, and these have "
                f"{rows.shape[-1]}. Train one on vectors from the same extractor."
            )
        return unit((rows - self.mean) @ self.projection)

    def to_dict(self) -> dict[str, Any]:
        return {"mean": self.mean.tolist(), "projection": self.projection.tolist()}

    @classmethod
    def from_dict(cls, plain: dict[str, Any]) -> Self:
        mean, projection = (np.array(plain[key], np.float32) for key in ("mean", "projection"))
        if projection.ndim != 2 or mean.shape != projection.shape[:1]:
            raise ValueError("the mean and the projection do not fit each other")
        return cls(mean, projection)
