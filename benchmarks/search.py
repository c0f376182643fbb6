"""The open-set errors and the calibration of `search`, on the `eval` speakers.

python -m benchmarks.search SHARED SETS, where benchmarks.speaker_sets has filled SETS.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.search_trials import make_trial
from benchmarks.sets import LabelledSet, load_set
from benchmarks.speaker_sets import labelled_sets

DRAWS = 5


def answers(here: LabelledSet, most: int | None, there: LabelledSet | None) -> pd.DataFrame:
    """A row for each voice, with its likeliest speaker's probability and whether that is right."""
    elsewhere = (there.vectors, there.speakers) if there else None
    draws = (
        make_trial(here.vectors, here.speakers, np.random.default_rng(seed), most, elsewhere)
        for seed in range(DRAWS)
    )
    frames = []
    for trial in filter(None, draws):
        speakers, _, probabilities = trial.index.rank(trial.voices)
        right = trial.owners[speakers[:, 0]] == trial.speakers
        frames.append(
            pd.DataFrame({"known": trial.known, "right": right, "probability": probabilities[:, 0]})
        )
    return pd.concat(frames, ignore_index=True)


def reliability(rows: pd.DataFrame, edges: Iterable[float]) -> pd.DataFrame:
    bins = rows.groupby(pd.cut(rows["probability"], list(edges), include_lowest=True))
    return bins.agg(voices=("right", "size"), said=("probability", "mean"), right=("right", "mean"))


def errors(rows: pd.DataFrame) -> dict[str, float]:
    named, known = rows["probability"] > 0.5, rows["known"]
    bins = reliability(rows, np.linspace(0, 1, 11))
    return {
        "voices": len(rows),
        "found": (named & rows["right"])[known].mean(),
        "wrong_person": (named & ~rows["right"])[known].mean(),
        "stranger_named": named[~known].mean(),
        "calibration_error": (bins["voices"] * abs(bins["said"] - bins["right"])).sum() / len(rows),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("sets", type=Path)
    options = parser.parse_args()
    sets = {one.name: one for one in labelled_sets(options.shared, options.sets, "eval")}
    sets["digits"] = load_set(options.shared, "digits")
    cases = {name: answers(one, None, None) for name, one in sets.items()}
    cases["calls, one utterance each"] = answers(sets["calls"], 1, None)
    cases["phone, one utterance each"] = answers(sets["phone"], 1, None)
    cases["calls, voice from clean"] = answers(sets["calls"], None, sets["clean"])
    cases["clean, voice from phone"] = answers(sets["clean"], None, sets["phone"])
    print(pd.DataFrame({name: errors(rows) for name, rows in cases.items()}).T.round(3).to_string())
    print(reliability(pd.concat(cases.values()), [0, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99, 1]).round(3))


if __name__ == "__main__":
    main()
