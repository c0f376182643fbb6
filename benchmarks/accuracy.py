"""The default ranker and clustering beside their peers, on the `eval` speakers.

python -m benchmarks.accuracy SHARED SETS, where benchmarks.speaker_sets has filled SETS.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import gmean

from benchmarks import peers
from benchmarks.sets import LabelledSet, load_set
from benchmarks.speaker_sets import labelled_sets
from graphmine import SpeakerMiner
from graphmine.scoring.measures import b_cubed, cllr, eer, min_cllr
from graphmine.scoring.trials import Pairs
from graphmine.speakers.ranker import Ranker

RARE_DRAWS = 10  # One has only about 160 targets, so the table gives the mean.
FLOOR = 0.01  # An EER below one error in 10,000 targets counts as that, so that ratios exist.


def eval_sets(shared: Path, folder: Path) -> Iterator[LabelledSet]:
    yield load_set(shared, "phone_tail", "eval")
    for one in labelled_sets(shared, folder, "eval"):
        yield one
        if one.name in {"phone", "clean"}:
            yield from (rarely_heard(one, seed) for seed in range(RARE_DRAWS))
    yield load_set(shared, "digits")


def rarely_heard(whole: LabelledSet, seed: int) -> LabelledSet:
    """Keep one or two utterances of nine speakers in ten, and up to six of the tenth."""
    rng = np.random.default_rng(seed)
    rows = [
        rng.permutation(np.flatnonzero(whole.speakers == speaker))[:cap]
        for speaker in np.unique(whole.speakers)
        for cap in [rng.choice([1, 2, 6], p=[0.4, 0.5, 0.1])]
    ]
    return replace(whole.take(np.concatenate(rows)), name=f"{whole.name}_rare")


def ranking(one: LabelledSet) -> dict[str, float]:
    trials = one.trials()
    scores = Ranker.packaged().score(one.vectors, trials.first, trials.second)
    row = {
        "graph": eer(scores, trials.is_target),
        **peers.pairwise_eers(one.vectors, trials),
        "averaging": peers.averaging_eer(one.vectors, trials),
        "Cllr": cllr(scores, trials.is_target),
        "minCllr": min_cllr(scores, trials.is_target),
    }
    across = ~trials.is_target | (one.sessions[trials.first] != one.sessions[trials.second])
    if one.name in {"phone", "clean", "tv_clean"}:
        some = Pairs(*(column[across] for column in trials))
        row["graph, across sessions"] = eer(scores[across], some.is_target)
        row["pairwise, across sessions"] = min(peers.pairwise_eers(one.vectors, some).values())
    return row


def clustering(one: LabelledSet, miner: SpeakerMiner) -> dict[str, float]:
    tuned = {"AHC": peers.ahc, "Infomap": peers.infomaps}
    return {
        "utterances": len(one),
        "speakers": len(set(one.speakers)),
        "found": miner.labels_.max() + 1,
        "F": b_cubed(miner.labels_, one.speakers).f,
        **{
            name: b_cubed(peers.best(peer(one.vectors), one.speakers), one.speakers).f
            for name, peer in tuned.items()
        },
    }


def assignments(one: LabelledSet, miner: SpeakerMiner) -> pd.DataFrame:
    """An utterance is right with a group that is half its speaker's, or alone if heard once."""
    frame = pd.DataFrame({"found": miner.labels_, "true": one.speakers})
    size, heard, both = (
        frame.groupby(keys).transform("size") for keys in ("found", "true", ["found", "true"])
    )
    right = np.where(size > 1, 2 * (both - 1) >= size - 1, heard == 1)
    return pd.DataFrame({"confidence": miner.confidence_, "right": right})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("sets", type=Path)
    options = parser.parse_args()
    names, ranks, clusters, assigned = [], [], [], []
    for one in eval_sets(options.shared, options.sets):
        miner = SpeakerMiner().fit(one.vectors)
        names.append(one.name)
        ranks.append(ranking(one))
        clusters.append(clustering(one, miner))
        assigned.append(assignments(one, miner))

    eers = pd.DataFrame(ranks, names).groupby(level=0, sort=False).mean()
    print("EER %", eers.round(3).to_string(na_rep=""), sep="\n")
    eers = eers.drop("digits").clip(FLOOR)
    pairwise = eers[["cosine", "S-norm", "AS-norm"]].min(axis=1)
    print(f"Against the best pairwise peer: {gmean(eers['graph'] / pairwise):.2f}")
    print(f"Against neighbour averaging: {gmean(eers['graph'] / eers['averaging']):.2f}")

    fs = pd.DataFrame(clusters, names).groupby(level=0, sort=False).mean()
    print("\nB-cubed F", fs.round(3).to_string(), sep="\n")
    fs = fs.drop("digits")
    ratio = (1 - fs["F"]) / (1 - fs[["AHC", "Infomap"]].max(axis=1))
    print(f"Error against the better tuned peer: {gmean(ratio):.2f}")

    every = pd.concat(assigned)
    bands = every.groupby(pd.cut(every["confidence"], [0, 0.5, 0.7, 0.85, 0.95, 0.99, 1]))
    print("\nConfidence", bands.mean().assign(count=bands.size()).round(3).to_string(), sep="\n")


if __name__ == "__main__":
    main()
