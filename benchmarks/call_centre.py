"""Repeat callers in a SIMULATED call centre, beside peers that are tuned with the answers.

python -m benchmarks.call_centre SHARED SETS. The vectors are Gaussian, with the covariances that
CAM++ gives the `eval` calls. Average-link AHC on them needs 10 GB.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks import peers
from benchmarks.simulation import Extractor
from benchmarks.speaker_sets import labelled_sets
from graphmine import SpeakerMiner
from graphmine.relational.neighbours import nearest
from graphmine.scoring.measures import b_cubed
from graphmine.scoring.space import compact, membership

AGENTS, CALLS_EACH, ONCE, REPEATING = 50, 400, 15_000, 30


def repeat_callers(speakers: NDArray, labels: NDArray) -> tuple[float, float, float]:
    """F, precision and recall of the found speakers that hold two or more callers' utterances.

    One is right if most of it is one caller, with two calls or more.
    """
    counts = (membership(compact(labels)) @ membership(speakers).T).tocsr()
    sizes, callers = counts.sum(axis=1), counts[:, AGENTS:]
    claimed = np.flatnonzero((callers.sum(axis=1) > 1) & (2 * callers.sum(axis=1) > sizes))
    if not len(claimed):
        return 0, 0, 0
    right = 2 * callers[claimed].max(axis=1).toarray() > sizes[claimed]
    precision = right.mean()
    recall = len(set(callers[claimed].argmax(axis=1)[right])) / REPEATING
    return 2 * precision * recall / (precision + recall + 1e-12), precision, recall


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("sets", type=Path)
    options = parser.parse_args()
    for real in labelled_sets(options.shared, options.sets, "eval"):
        if real.name != "calls":
            continue
        rng = np.random.default_rng(0)
        sizes = np.r_[[CALLS_EACH] * AGENTS, [1] * ONCE, rng.integers(3, 8, REPEATING)]
        vectors, speakers = Extractor.like(real.vectors, real.speakers).draw(sizes, rng)
        judge = partial(repeat_callers, speakers)
        graph = nearest(peers.centred(vectors), 20)
        infomaps = (peers.infomap(*graph, floor) for floor in np.arange(0.5, 0.8, 0.05))
        found = {
            "graphmine": SpeakerMiner().fit(vectors).labels_,
            "AHC, best threshold": max(peers.ahc(vectors), key=judge),
            "Infomap, best floor": max(infomaps, key=judge),
        }
        for name, labels in found.items():
            _, precision, recall = judge(labels)
            f = b_cubed(labels, speakers).f
            print(
                f"like {real.name}, {name}: precision {precision:.2f}, recall {recall:.2f}, "
                f"B-cubed F {f:.3f}"
            )


if __name__ == "__main__":
    main()
