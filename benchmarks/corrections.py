"""Measure batches against one run, and `review` against random questions, on a real workspace.

    python -m benchmarks.corrections SHARED [--set phone]

The set's evaluation utterances are paired at random into calls. An error is an utterance that is
not with its true speaker, once found and true speakers are matched one to one. A random question
is whether a random utterance is its speaker's or, if it is alone, its best match's speaker's.
"""

import argparse
import shlex
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from benchmarks.sets import load_set
from graphmine import GraphmineError, Workspace
from graphmine.formats.vectors import VectorSet, write_vectors
from graphmine.scoring.measures import b_cubed

QUESTIONS = 20


class Case:
    """A workspace, and the truth that answers its questions."""

    def __init__(self, folder: Path, vectors: np.ndarray, speakers: np.ndarray) -> None:
        self.folder, self.vectors = folder, vectors
        self.workspace = Workspace(folder / "workspace")
        self.truth = pd.Series(speakers, [f"u{row}" for row in range(len(speakers))])

    def mine(self, rows: np.ndarray) -> None:
        calls = pd.DataFrame({"utterance": self.truth.index[rows], "recording": rows // 2})
        people = self.truth.iloc[rows].groupby(rows // 2).transform("nunique").to_numpy()
        calls[people == 2].to_csv(self.folder / "calls.csv", index=False)
        given = VectorSet(list(self.truth.index[rows]), self.vectors[rows])
        write_vectors(self.folder / "vectors.npz", given)
        self.workspace.mine(self.folder / "vectors.npz", metadata=self.folder / "calls.csv")

    def empty(self) -> None:
        self.workspace.query("MATCH (n) DETACH DELETE n", write=True)

    def found(self, column: str = "speaker") -> pd.Series:
        return self.workspace.utterances().set_index("utterance")[column]

    def f(self) -> float:
        return b_cubed(self.found()[self.truth.index], self.truth).f

    def errors(self) -> int:
        table = pd.crosstab(self.found()[self.truth.index], self.truth).to_numpy()
        return len(self.truth) - int(table[linear_sum_assignment(table, maximize=True)].sum())

    def answer(self, items: pd.DataFrame) -> int:
        """Answer each from the two utterances that it plays, and count the refusals."""
        refused = 0
        for item in items.itertuples():
            same = self.truth[item.utterance] == self.truth[item.other_utterance]
            command, *words = shlex.split(item.yes if same else item.no)
            try:
                getattr(self.workspace, command)(*words)
            except GraphmineError:
                refused += 1
        return refused

    def random_items(self, rng: np.random.Generator) -> pd.DataFrame:
        found, confidence, rows = self.found(), self.found("confidence"), []
        for id in rng.choice(found.index, QUESTIONS, replace=False):
            mates = confidence[found == found[id]].drop(id)
            other = mates.idxmax() if len(mates) else self._best_match(id)
            words = f"{found[other]} {id}"
            rows.append([id, other, f"merge {words}", f"apart {words}"])
        return pd.DataFrame(rows, columns=["utterance", "other_utterance", "yes", "no"])

    def _best_match(self, id: str) -> str:
        query = "MATCH (:Utterance {id: $id})-[:SIMILAR {rank: 1}]->(other) RETURN other.id AS id"
        return self.workspace.query(query, {"id": id})["id"][0]


def batches(case: Case) -> None:
    everything = np.arange(len(case.truth))
    for number, calls in enumerate(np.array_split(np.unique(everything // 2), 3)):
        case.mine(everything[np.isin(everything // 2, calls)])
        if not number:
            found = case.found()
            speaker = found.value_counts().index[0]
            case.workspace.name(speaker, "Named")
            person = case.truth[found.index[found == speaker]].mode()[0]
    named = case.found("name")[case.truth.index] == "Named"
    print(
        f"three batches: F {case.f():.4f}; the name is on {named.sum()} utterances, "
        f"{(case.truth[named] == person).sum()} of the person's {(case.truth == person).sum()}"
    )


def questions(case: Case, kind: str, rng: np.random.Generator) -> None:
    case.empty()
    case.mine(np.arange(len(case.truth)))
    f, errors = case.f(), case.errors()
    items = case.workspace.review(QUESTIONS) if kind == "review" else case.random_items(rng)
    refused = case.answer(items)
    print(
        f"one batch: F {f:.4f}, {errors} errors; after {len(items)} {kind} questions "
        f"({refused} answers refused): F {case.f():.4f}, {errors - case.errors()} errors mended"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--set", default="phone")
    parser.add_argument("--random", type=int, default=3, help="rounds of random questions")
    options = parser.parse_args()
    rng = np.random.default_rng(0)
    data = load_set(options.shared, options.set, "eval")
    data = data.take(rng.permutation(len(data)))
    print(f"{options.set}: {len(data)} utterances of {len(set(data.speakers))} speakers")
    with TemporaryDirectory() as folder:
        case = Case(Path(folder), data.vectors, data.speakers)
        try:
            batches(case)
            for kind in ["review", *["random"] * options.random]:
                questions(case, kind, rng)
        finally:
            case.workspace.stop()


if __name__ == "__main__":
    main()
