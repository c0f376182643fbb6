"""Train the network that gives `search` its probabilities, on the `train` speakers.

python -m scripts.train_search SHARED SETS, where benchmarks.speaker_sets has filled SETS.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from benchmarks.search_trials import Trial, make_trial
from benchmarks.sets import LabelledSet
from benchmarks.speaker_sets import labelled_sets
from graphmine.relational.training import subsample
from graphmine.speakers.search import PACKAGED
from scripts.train_ranker import Questions, train_network
from scripts.training_collections import Collections


def draw(sets: list[LabelledSet], collections: Collections, seed: int) -> Trial | None:
    rng = np.random.default_rng([seed, 1])
    most = rng.choice([1, 3, None], p=[0.15, 0.1, 0.75])
    if seed % 6 == 0:  # The voice often comes over another line than the collection did.
        neural = [one for one in sets if not one.name.startswith("tv_")]
        here, there = (neural[n] for n in rng.permutation(len(neural))[:2])
        here = here.take(subsample(here.speakers, rng)[:1200])
        return make_trial(here.vectors, here.speakers, rng, most, (there.vectors, there.speakers))
    vectors, speakers = collections.draw(seed)
    size = len(vectors) if seed % 10 == 1 else 1200
    return make_trial(vectors[:size], speakers[:size], rng, most)


def ask(sets: list[LabelledSet], count: int) -> Questions:
    collections = Collections([(one.vectors, one.speakers) for one in sets])
    questions = []
    for trial in filter(None, (draw(sets, collections, seed) for seed in range(count))):
        speakers, _, features = trial.index.candidates(trial.voices)
        same = trial.owners[speakers] == trial.speakers[:, None]
        # Far candidates are easy, so one in four of them is enough.
        keep = np.random.default_rng(0).random(same.shape) < 0.25
        keep[:, :2] = True
        questions.append((features[keep], same[keep]))
    return questions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--collections", type=int, default=600)
    options = parser.parse_args()
    sets = list(labelled_sets(options.shared, options.sets, "train"))
    network = train_network(ask(sets, options.collections), epochs=16)
    PACKAGED.write_text(json.dumps(network.to_dict()))


if __name__ == "__main__":
    main()
