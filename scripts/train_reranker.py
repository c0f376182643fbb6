"""Learn what codebooks add to the ranker on its doubtful pairs, from the `train` calls.

python -m scripts.train_reranker SETS, where SETS is filled by benchmarks.speaker_sets.
"""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
from sklearn.linear_model import LinearRegression, LogisticRegression

from benchmarks.codebook_reranking import EMBEDDERS, Doubts, mine, parts, read_sides, with_vectors
from graphmine.codebook.reranking import PATH, Reranker
from graphmine.formats.files import replacing

PARTS = 30


def fit(runs: list[Doubts]) -> Reranker:
    """Each run has an intercept of its own, as it will in use."""
    scores = np.concatenate([run.scores for run in runs])[:, None]
    evidence = np.vstack([run.opinion.evidence for run in runs])
    own = np.repeat(np.eye(len(runs)), [len(run.scores) for run in runs], axis=0)
    expected = LinearRegression().fit(np.hstack([scores, own]), evidence).coef_[:, 0]
    spread = evidence.std(axis=0)
    fusion = LogisticRegression(solver="newton-cholesky").fit(
        np.hstack([(evidence - scores * expected) / spread, scores, own]),
        np.concatenate([run.is_target for run in runs]),
    )
    weights = fusion.coef_[0, : len(spread)] / spread
    return Reranker(expected.round(4).tolist(), weights.round(4).tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sets", type=Path)
    folder = parser.parse_args().sets
    sides = read_sides(folder / "calls_train")
    sets = [
        with_vectors(sides, folder / f"{prefix}calls_train.npz") for prefix in EMBEDDERS.values()
    ]
    runs = [mine(part, None)[1] for whole in sets for part in parts(whole, PARTS)]
    with replacing(PATH) as scratch:
        scratch.write_text(json.dumps(asdict(fit([run for run in runs if run]))) + "\n")


if __name__ == "__main__":
    main()
