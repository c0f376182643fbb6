"""From scores to log-likelihood ratios."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Calibration:
    """The straight line that gives the lowest Cllr (Brümmer's linear logistic regression)."""

    scale: float = 1.0
    offset: float = 0.0

    @classmethod
    def fit(cls, scores: ArrayLike, is_target: ArrayLike) -> Self:
        from sklearn.linear_model import LogisticRegression

        values, targets = np.asarray(scores, np.float64), np.asarray(is_target, bool)
        centre, spread = values.mean(), values.std() or 1.0
        # Platt's soft labels keep the line finite when the two classes do not overlap.
        count = np.where(targets, targets.sum(), (~targets).sum())
        belief = (count + 1) / (count + 2)
        line = LogisticRegression(alpha=0, tol=1e-8, solver="newton-cholesky").fit(
            np.tile((values - centre) / spread, 2)[:, None],
            np.append(targets, ~targets),
            sample_weight=np.append(belief / count, (1 - belief) / count),
        )
        scale = float(line.coef_[0, 0] / spread)
        return cls(scale, float(line.intercept_[0] - scale * centre))

    def __call__(self, scores: NDArray) -> NDArray:
        return self.scale * scores + self.offset
