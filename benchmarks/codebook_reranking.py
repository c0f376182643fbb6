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
PARTS = 30
LENGTHS = [0, 3, 5, 8, 12, np.inf]


@dataclass(frozen=True, eq=False)
class Doubts:
    """The pairs that a miner asked about."""

    scores: np.ndarray
    opinion: Opinion
    is_target: np.ndarray
    seconds: np.ndarray  # of the shorter side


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


def mine(
    sides: pd.DataFrame, reranker: Reranker | None, least: float = LEAST_SECONDS
) -> tuple[float, Doubts | None]:
    """Return B-cubed F, and the doubtful pairs."""
    speakers, seconds = sides["speaker"].to_numpy(), sides["seconds"].to_numpy()
    long, asked = seconds >= least, [None]

    def second_opinion(first, second, scores):
        some = np.flatnonzero(long[first] & long[second])[:MOST_PAIRS]
        if len(some):
            codebooks = np.stack(sides["codebook"])
            opinion = Opinion.of(codebooks, first[some], second[some], np.flatnonzero(long))
            is_target = speakers[first] == speakers[second]
            shorter = np.minimum(seconds[first], seconds[second])
            asked[0] = Doubts(scores[some], opinion, is_target[some], shorter[some])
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


def by_length(sides: pd.DataFrame, reranker: Reranker) -> dict[str, str]:
    """With no utterance skipped: the doubtful pairs' min Cllr, by their shorter side."""
    doubts = filter(None, (mine(part, None, 0)[1] for part in [sides, *parts(sides, PARTS)]))
    pairs = pd.concat(
        pd.DataFrame(vars(one) | {"opinion": reranker.changes(one.opinion, one.scores)})
        for one in doubts
    )
    return {
        f"{length} s": f"{len(own)} pairs, {min_cllr(own['scores'], own['is_target']):.3f} -> "
        f"{min_cllr(own['scores'] + own['opinion'], own['is_target']):.3f}"
        for length, own in pairs.groupby(pd.cut(pairs["seconds"], LENGTHS))
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sets", type=Path)
    folder = parser.parse_args().sets
    reranker = Reranker.packaged()
    for calls, measure in ("calls_train", by_length), ("calls_eval", worth):
        sides = read_sides(folder / calls)
        table = {
            name: measure(with_vectors(sides, folder / f"{prefix}{calls}.npz"), reranker)
            for name, prefix in EMBEDDERS.items()
        }
        print(calls, pd.DataFrame(table).to_string(), sep="\n", flush=True)


if __name__ == "__main__":
    main()
