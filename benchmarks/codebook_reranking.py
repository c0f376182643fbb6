"""What re-ranking is worth on the staged calls, with each embedder.

    python -m benchmarks.codebook_reranking SETS

SETS is filled by benchmarks.speaker_sets. Besides the whole collection, random parts of it are
mined: a handful of decisions change in each, too few to judge by one.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from graphmine.audio.speech import read_speech
from graphmine.codebook.background import Background
from graphmine.codebook.cepstra import MFCC
from graphmine.codebook.reranking import LEAST_SECONDS, MOST_PAIRS, Opinion, Reranker
from graphmine.formats.rttm import read_rttm
from graphmine.formats.vectors import read_vectors
from graphmine.scoring.measures import b_cubed, eer, min_cllr
from graphmine.speakers.miner import SpeakerMiner

EMBEDDERS = {"neural": "", "tv": "tv_"}
PARTS = 10


@dataclass(frozen=True, eq=False)
class Doubts:
    """The pairs that a miner asked about."""

    scores: np.ndarray
    opinion: Opinion
    is_target: np.ndarray


def read_sides(calls: Path) -> pd.DataFrame:
    """By id, the `call`, `speaker`, `seconds` and `codebook` of each side of the stereo calls."""
    background, rows = Background.packaged(), {}
    people = {
        (turn.recording, turn.channel): turn.speaker for turn in read_rttm(calls / "truth.rttm")
    }
    for path in sorted((calls / "audio").iterdir()):
        sides = read_speech(path, MFCC.sample_rate)
        for channel, speech in enumerate(sides if len(sides) == 2 else [], 1):
            rows[f"{path.name}#{channel}"] = {
                "call": path.stem,
                "speaker": people[path.stem, channel],
                "seconds": len(speech) / MFCC.sample_rate,
                "codebook": background.codebook(background.statistics(MFCC(speech))),
            }
    return pd.DataFrame.from_dict(rows, orient="index")


def with_vectors(sides: pd.DataFrame, path: Path) -> pd.DataFrame:
    """Leave out the calls in which diarization found other voices than the two sides."""
    made = read_vectors(path)
    vectors = pd.Series(list(made.vectors), made.ids)
    calls = vectors.index.str.partition(".wav").get_level_values(0).value_counts()
    return sides[sides["call"].isin(calls.index[calls == 2])].assign(vector=vectors)


def parts(sides: pd.DataFrame, count: int) -> Iterator[pd.DataFrame]:
    rng, calls = np.random.default_rng(0), sides["call"].unique()
    for _ in range(count):
        yield sides[sides["call"].isin(calls[rng.random(len(calls)) < rng.uniform(0.25, 0.8)])]


def mine(sides: pd.DataFrame, reranker: Reranker | None) -> tuple[float, Doubts | None]:
    """Return B-cubed F, and the doubtful pairs."""
    speakers, long = sides["speaker"].to_numpy(), (sides["seconds"] >= LEAST_SECONDS).to_numpy()
    asked = [None]

    def second_opinion(first, second, scores):
        some = np.flatnonzero(long[first] & long[second])[:MOST_PAIRS]
        if len(some):
            codebooks = np.stack(sides["codebook"])
            opinion = Opinion.of(codebooks, first[some], second[some], np.flatnonzero(long))
            asked[0] = Doubts(scores[some], opinion, (speakers[first] == speakers[second])[some])
            if reranker:
                scores[some] += reranker.changes(opinion, scores[some])
        return scores

    miner = SpeakerMiner().fit(
        np.stack(sides["vector"]), sides["call"], second_opinion=second_opinion
    )
    return b_cubed(miner.labels_, speakers).f, asked[0]


def worth(sides: pd.DataFrame, reranker: Reranker) -> dict[str, str]:
    runs = [(mine(part, None)[0], *mine(part, reranker)) for part in [sides, *parts(sides, PARTS)]]
    before, after, doubts = zip(*runs, strict=True)
    gains, doubts = np.subtract(after, before)[1:], [one for one in doubts if one]
    is_target = np.concatenate([one.is_target for one in doubts])
    plain = np.concatenate([one.scores for one in doubts])
    fused = plain + np.concatenate([reranker.changes(one.opinion, one.scores) for one in doubts])
    return {
        "B-cubed F, whole": f"{before[0]:.4f} -> {after[0]:.4f}",
        "B-cubed F, parts": f"{np.mean(before[1:]):.4f} -> {np.mean(after[1:]):.4f}",
        "parts better, worse": f"{np.sum(gains > 1e-9)}, {np.sum(gains < -1e-9)}",
        "doubtful pairs a run": f"{len(plain) / len(runs):.0f}",
        "their EER %": f"{eer(plain, is_target):.1f} -> {eer(fused, is_target):.1f}",
        "their min Cllr": f"{min_cllr(plain, is_target):.3f} -> {min_cllr(fused, is_target):.3f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sets", type=Path)
    folder = parser.parse_args().sets
    sides, reranker = read_sides(folder / "calls_eval"), Reranker.packaged()
    table = {
        name: worth(with_vectors(sides, folder / f"{prefix}calls_eval.npz"), reranker)
        for name, prefix in EMBEDDERS.items()
    }
    print(pd.DataFrame(table).to_string())


if __name__ == "__main__":
    main()
