"""Tables 2 and 3 of Hautamäki et al., across the sessions of the shared speech.

    python -m benchmarks.codebook_accuracy SHARED

Every pair of sessions is a trial, among the speakers with a minute in each of two. For
identification each speaker's first session is enrolled and the others are tests. S-norm is
against one session each of other speakers.
"""

import argparse
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from benchmarks.codebook_sessions import MINUTE, RATE, read_clips, session_speech
from graphmine.codebook import hybrid
from graphmine.codebook.cepstra import MFCC
from graphmine.codebook.fusion import fuse, fuse_scores
from graphmine.codebook.packaged import BASELINE_SIZES, GRAPH_SIZES, SIZE
from graphmine.codebook.pairing import distance_profiles
from graphmine.codebook.search import local_search
from graphmine.codebook.systems import score_pairs, system_for
from graphmine.embedding.tv.augmentation import degrade
from graphmine.scoring.measures import eer, identification_error

CANDIDATES = 3
COHORT = 40


def read_sessions(shared: Path) -> tuple[list[str], list, list]:
    """The tested sessions, first sessions first, with their speakers; and the cohort's speech."""
    clips = read_clips(shared)
    clips = clips[clips["long"]]
    tested = pd.DataFrame(session_speech(clips[clips["tested"]], MINUTE), columns=["who", "speech"])
    tested = tested.iloc[np.argsort(tested["who"].duplicated().to_numpy(), kind="stable")]
    others = clips[~clips["tested"] & clips["corpus"].isin(clips.loc[clips["tested"], "corpus"])]
    others = others[others["speaker"].isin(others["speaker"].unique()[:COHORT])]
    cohort = [speech for _, speech in session_speech(others, MINUTE)]
    return list(tested["who"]), list(tested["speech"]), cohort


class Experiment:
    def __init__(self, speakers: list[str], speech: list, cohort: list) -> None:
        self.speakers = np.array(speakers)
        self.cepstra = [MFCC(samples) for samples in speech + cohort]
        self.pairs = np.array(list(combinations(range(len(speech)), 2)))
        self.is_target = np.equal(*self.speakers[self.pairs.T])
        enrolled = len(set(speakers))
        self.closed_set = (self.pairs[:, 0] < enrolled) & (self.pairs[:, 1] >= enrolled)
        self._models: dict = {}

    def scores(self, method, anchored=True, size=SIZE, normed=False, score=None) -> np.ndarray:
        system, count = system_for(method, anchored, size), len(self.speakers)
        key = method if method in ("gmm", "vq") else anchored, size, normed
        if key not in self._models:
            utterances = self.cepstra if normed else self.cepstra[:count]
            self._models[key] = [system.model([frames]) for frames in utterances]
        models = self._models[key]
        return score_pairs(score or system.score, models, self.pairs, models[count:])

    def interval(self, scores: np.ndarray) -> str:
        """The EER, and its 95% interval when speakers are drawn again with replacement."""
        people, person = np.unique(self.speakers, return_inverse=True)
        rng, rates = np.random.default_rng(0), []
        for _ in range(300):
            draws = rng.multinomial(len(people), np.ones(len(people)) / len(people))
            first, second = draws[person[self.pairs.T]]
            times = np.where(self.is_target, first, first * second)
            rates.append(eer(scores.repeat(times), self.is_target.repeat(times)))
        low, high = np.percentile(rates, [2.5, 97.5])
        return f"{eer(scores, self.is_target):.1f} ({low:.1f}-{high:.1f})"

    def identification(self, systems: list[np.ndarray], method: str = "score") -> float:
        enrol, tests = self.pairs[self.closed_set].astype(str).T
        fused = fuse(np.array(systems)[:, self.closed_set], enrol, tests, method)
        return round(identification_error(fused, self.is_target[self.closed_set], tests), 1)


def without_graph(enrol, test) -> float:
    return -hybrid.anchored_distortion(enrol.words, test.words, np.arange(len(enrol.words)))


def plain_distortion(enrol, test) -> float:
    return -hybrid.distortion(test.words, enrol.words) - hybrid.distortion(enrol.words, test.words)


def anchored_by(describe):
    """The hybrid on k-means codebooks, where a word may pair with the few most like it."""

    def score(enrol, test) -> float:
        costs = cdist(describe(test.words), describe(enrol.words))
        allowed = costs.argsort(axis=1).argsort(axis=1) < CANDIDATES
        mine, theirs = local_search(test.adjacency, enrol.adjacency, 1000, allowed).T
        words = np.column_stack([test.words, np.ones(len(test.words))])
        ridge = hybrid.RIDGE * test.words.var(axis=0).mean() * np.eye(words.shape[1])
        gaps = enrol.words[theirs] - test.words[mine]
        shift = np.linalg.solve(words[mine].T @ words[mine] + ridge, words[mine].T @ gaps)
        return plain_distortion(enrol, test._replace(words=test.words + words @ shift))

    return score


def by_size(experiment: Experiment) -> None:
    rates, errors = {}, {}
    for size in BASELINE_SIZES:
        scores = {name: experiment.scores(name, size=size) for name in ("gmm", "vq")}
        if size in GRAPH_SIZES:
            scores["literal"] = experiment.scores("hybrid", False, size)
            scores["anchored"] = experiment.scores("hybrid", True, size, True)
            scores["no graph"] = experiment.scores("hybrid", True, size, True, without_graph)
            errors[size, "gmm"] = {"alone": experiment.identification([scores["gmm"]])}
            for name in "literal", "anchored", "no graph":
                errors[size, name] = {"alone": experiment.identification([scores[name]])} | {
                    f"with gmm, {method}": experiment.identification(
                        [scores["gmm"], scores[name]], method
                    )
                    for method in ("score", "rank", "vote")
                }
        rates[size] = {name: experiment.interval(values) for name, values in scores.items()}
    print("Table 2: EER %", pd.DataFrame(rates).T.to_string(na_rep=""), sep="\n")
    print("Table 3: identification error %", pd.DataFrame(errors).T.to_string(na_rep=""), sep="\n")


def by_pairing(experiment: Experiment) -> dict[str, str]:
    def normed(method="hybrid", anchored=False, score=None):
        return experiment.scores(method, anchored, SIZE, True, score)

    scores = {
        "plain distortion": normed(score=plain_distortion),
        "nearness": normed(score=anchored_by(lambda words: words)),
        "distance profiles": normed(score=anchored_by(distance_profiles)),
        "background": normed(anchored=True),
        "background, no graph": normed(anchored=True, score=without_graph),
        "background, D_MCS alone": normed("mcs", True),
    }
    both = np.array([scores["plain distortion"], scores["background"]])
    scores["background and plain distortion, fused"] = fuse_scores(both)
    return {name: experiment.interval(values) for name, values in scores.items()}


def report(speakers: list[str], speech: list, cohort: list, sizes: bool = True) -> None:
    clean, rng = Experiment(speakers, speech, cohort), np.random.default_rng(0)
    lines = ([degrade(samples, RATE, rng) for samples in part] for part in (speech, cohort))
    print(
        f"{len(set(speakers))} speakers, {len(speech)} sessions, a cohort of {len(cohort)}; "
        f"{clean.is_target.sum()} target and {(~clean.is_target).sum()} other trials; "
        f"{len(speech) - len(set(speakers))} identification tests"
    )
    table = {"as recorded": clean, "each over its own line": Experiment(speakers, *lines)}
    pairings = pd.DataFrame({name: by_pairing(one) for name, one in table.items()})
    print(f"Pairings at N = {SIZE}, S-normed: EER %", pairings.to_string(), sep="\n", flush=True)
    if sizes:
        by_size(clean)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("shared", type=Path)
    report(*read_sessions(parser.parse_args().shared))
