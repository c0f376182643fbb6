"""The total-variability subspace: i-vectors, and the T matrix by EM."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import blas, cho_factor, cho_solve, lapack

from graphmine.embedding.tv.gmm import FEWEST_FRAMES, Floats


@dataclass(frozen=True, eq=False)
class Subspace:
    """The model M = m + Tw, where w, the i-vector, has a standard normal prior.

    `matrix` is T as float32 (gaussians, features, rank), in the UBM's standard deviations.
    `counts` (n, gaussians) and `sums` (n, gaussians, features) are rows of `Gmm.statistics`.
    Symmetric matrices are held as packed triangles, which halves the largest products.
    Given a `whitening` (gaussians, features, features), i-vectors are of sums that still lack it.
    """

    matrix: Floats
    whitening: Floats | None = None

    @classmethod
    def random(cls, gaussians: int, features: int, rank: int, seed: int = 0) -> Subspace:
        """Return a start for EM."""
        noise = np.random.default_rng(seed).standard_normal((gaussians, features, rank), np.float32)
        return cls(noise * np.float32(0.1 / rank**0.5))

    @property
    def rank(self) -> int:
        return self.matrix.shape[2]

    @cached_property
    def _grams(self) -> Floats:
        """TᵀT of each Gaussian."""
        grams = np.empty((len(self.matrix), self.rank * (self.rank + 1) // 2), np.float32)
        for gram, block in zip(grams, self.matrix, strict=True):
            gram[:] = lapack.strttp((block.T @ block).T, uplo="L")[0]
        return grams

    @cached_property
    def _reader(self) -> Floats:
        """T as one matrix. The whitening is folded in, which halves what a clip reads of memory."""
        folded = self.matrix if self.whitening is None else self.whitening.mT @ self.matrix
        return folded.reshape(-1, self.rank)

    def _project(self, sums: Floats) -> Floats:
        flat = sums.reshape(len(sums), -1).astype(np.float32, copy=False)
        return flat @ self._reader

    def _factors(self, counts: Floats) -> Iterator[Floats]:
        """Yield the Cholesky factor of each utterance's precision, I + TᵀNT."""
        for packed in counts.astype(np.float32, copy=False) @ self._grams:
            precision = lapack.stpttr(self.rank, packed, uplo="L")[0]
            np.einsum("ii->i", precision)[:] += 1
            factor, failed = lapack.spotrf(precision, lower=True, clean=False, overwrite_a=True)
            if failed:
                raise np.linalg.LinAlgError("an i-vector's precision is not positive definite")
            yield factor

    def _posteriors(self, counts: Floats, sums: Floats) -> Iterator[tuple[Floats, Floats, Floats]]:
        """Yield each utterance's i-vector, the Cholesky factor of its precision, and Tᵀf."""
        for factor, projection in zip(self._factors(counts), self._project(sums), strict=True):
            yield lapack.spotrs(factor, projection, lower=True)[0], factor, projection

    def ivectors(self, counts: Floats, sums: Floats) -> Floats:
        """Return the posterior means (I + TᵀNT)⁻¹Tᵀf as (n, rank)."""
        return np.array([ivector for ivector, _, _ in self._posteriors(counts, sums)])

    def rough_ivectors(self, counts: Floats, sums: Floats) -> Floats:
        """Return i-vectors that all use the precision of the mean counts: one solve for all."""
        (factor,) = self._factors(counts.mean(axis=0, keepdims=True))
        return lapack.spotrs(factor, self._project(sums).T, lower=True)[0].T

    def em_step(self, batches: Iterable[tuple[Floats, Floats]]) -> tuple[Subspace, float]:
        """Return the subspace after one pass of EM over batches of (counts, sums).

        With it comes this subspace's gain in log-likelihood a frame over the UBM alone.
        """
        gaussians, features, rank = self.matrix.shape
        # Fortran order lets BLAS add each batch in place.
        weighted = np.zeros(self._grams.T.shape, np.float32, order="F")
        crossed = np.zeros((rank, gaussians * features), np.float32, order="F")
        prior, frames = np.zeros(len(weighted)), np.zeros(gaussians)
        gain, utterances = 0.0, 0
        for counts, sums in batches:
            ivectors = np.empty((len(counts), rank), np.float32)
            moments = np.empty((len(counts), len(weighted)), np.float32)
            for row, (ivector, factor, projection) in enumerate(self._posteriors(counts, sums)):
                gain += float(0.5 * ivector @ projection - np.log(factor.diagonal()).sum())
                covariance = lapack.spotri(factor, lower=True, overwrite_c=True)[0]
                moment = blas.ssyr(1.0, ivector, lower=True, a=covariance, overwrite_a=True)
                ivectors[row], moments[row] = ivector, lapack.strttp(moment, uplo="L")[0]
            weighted = _add_product(weighted, moments, counts)
            crossed = _add_product(crossed, ivectors, sums.reshape(len(sums), -1))
            prior += moments.sum(axis=0)
            frames += counts.sum(axis=0)
            utterances += len(counts)

        matrix = self.matrix.copy()
        for gaussian in np.flatnonzero(frames >= FEWEST_FRAMES):
            moment = lapack.dtpttr(rank, weighted[:, gaussian], uplo="L")[0]
            columns = crossed[:, gaussian * features : (gaussian + 1) * features]
            matrix[gaussian] = cho_solve(cho_factor(moment, lower=True), columns).T
        # Minimum divergence: folding the i-vectors' spread into T makes EM converge in few passes.
        spread = np.linalg.cholesky(lapack.dtpttr(rank, prior / utterances, uplo="L")[0])
        matrix = (matrix.reshape(-1, rank) @ spread.astype(np.float32)).reshape(matrix.shape)
        return Subspace(matrix), gain / frames.sum()


def _add_product(total: Floats, left: Floats, right: Floats) -> Floats:
    """Add leftᵀ right to `total` in place."""
    return blas.sgemm(1.0, left.T, right.T, beta=1.0, c=total, trans_b=True, overwrite_c=True)
