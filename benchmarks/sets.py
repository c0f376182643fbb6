"""The labelled vector sets that benchmarks and training scripts share."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from graphmine.formats.tables import read_table
from graphmine.formats.vectors import read_vectors
from graphmine.scoring.trials import Pairs, draw_pairs


@dataclass(frozen=True, eq=False)
class LabelledSet:
    name: str
    vectors: NDArray[np.float32]
    speakers: NDArray[np.str_]
    sessions: NDArray[np.str_]

    def __len__(self) -> int:
        return len(self.vectors)

    def take(self, rows: NDArray) -> LabelledSet:
        return LabelledSet(self.name, self.vectors[rows], self.speakers[rows], self.sessions[rows])

    def trials(self, seed: int = 0) -> Pairs:
        """Up to 10,000 same-speaker pairs, at most 300 a speaker, and about 200,000 others."""
        return draw_pairs(self.speakers, seed=seed)


def load_set(shared: Path, name: str, split: str | None = None) -> LabelledSet:
    """Load `phone`, `phone_tail` or `digits`: whole, or its `train` or `eval` speakers.

    Speakers that the speech corpus does not list, as in `digits`, are all `eval`.
    """
    vector_set = read_vectors(shared / "data" / "embeddings" / f"{name}.npz")
    truth = read_table(shared / "data" / "embeddings" / f"{name}.truth.csv", ["utterance"])
    truth = truth.set_index("utterance").loc[vector_set.ids]
    speakers, sessions = (np.array(truth[column], dtype=str) for column in ("speaker", "session"))
    whole = LabelledSet(name, vector_set.vectors, speakers, sessions)
    if split is None:
        return whole
    clips = read_table(shared / "data" / "speech" / "speech.csv", ["speaker", "split"])
    is_train = truth["speaker"].isin(clips.loc[clips["split"] == "train", "speaker"]).to_numpy()
    return whole.take({"train": is_train, "eval": ~is_train}[split])
