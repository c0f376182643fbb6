"""The last stage of the ranking: codebooks give a second opinion on the least sure pairs."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphmine.codebook.reranking import COHORT, LEAST_SECONDS, MOST_PAIRS, Opinion, Reranker
from graphmine.feedback import Feedback, counted
from graphmine.speakers.pairs import SecondOpinion
from graphmine.store import codebooks
from graphmine.store.graph import Graph


class Reranking:
    """Gives a miner its `second_opinion`, and keeps what it found for `store`."""

    def __init__(self, graph: Graph, wanted: bool) -> None:
        self._graph, self.wanted = graph, wanted

    def of(self, utterances: pd.DataFrame) -> SecondOpinion | None:
        """Begin anew, for a miner whose rows are these."""
        self._numbers = utterances["number"].to_numpy()
        self._seconds = utterances["seconds"].to_numpy()  # NaN where there is no audio.
        self._long = self._seconds >= LEAST_SECONDS
        self._codebooks: dict[int, NDArray] = {}
        self._scores: list[tuple[int, int, float, float, float]] = []
        self._pairings: list[tuple[int, int, NDArray]] = []
        return self._rescore if self.wanted and self._long.sum() > 1 else None

    def _rescore(self, first: NDArray, second: NDArray, scores: NDArray) -> NDArray:
        chosen = np.flatnonzero(self._long[first] & self._long[second])[:MOST_PAIRS]
        pairs = self._numbers[np.array([first[chosen], second[chosen]])]
        everyone = self._numbers[self._long]
        cohort = everyone[:: -(-len(everyone) // COHORT)]
        stored = codebooks.read_codebooks(self._graph, np.union1d(pairs, cohort))
        numbers = np.array(sorted(stored), int)
        whole = np.isin(pairs, numbers).all(axis=0)
        chosen, pairs = chosen[whole], pairs[:, whole]
        if not len(chosen):
            return scores
        one, other = np.searchsorted(numbers, pairs)
        opinion = Opinion.of(
            np.array([stored[number] for number in numbers]),
            one,
            other,
            cohort=np.flatnonzero(np.isin(numbers, cohort)),
        )
        changes = Reranker.packaged().changes(opinion, scores[chosen])
        for (a, b), match, change in zip(pairs.T.tolist(), opinion.matches, changes, strict=True):
            self._scores.append((a, b, match.mcs, match.hybrid, round(float(change), 6)))
            self._pairings.append((a, b, match.pairs[:, 0]))
            self._codebooks |= {a: stored[a], b: stored[b]}
        fused = scores.copy()
        fused[chosen] += changes
        return fused

    def store(self, feedback: Feedback) -> None:
        """Call once the SIMILAR edges are written."""
        if not self.wanted:
            if self._long.any():
                feedback.say("Re-ranking is off in this workspace. `mine --rerank` turns it on.")
            return
        codebooks.write_graphs(self._graph, self._codebooks)
        codebooks.write_pairings(self._graph, self._pairings)
        codebooks.mark_pairs(self._graph, self._scores)
        reasons = {
            f"under {LEAST_SECONDS:g} s": int(np.sum(self._seconds < LEAST_SECONDS)),
            "with no audio": int(np.isnan(self._seconds).sum()),
        }
        skipped = [
            f"{counted(count, 'utterance')} {why}" for why, count in reasons.items() if count
        ]
        feedback.say(
            f"Re-ranked {counted(len(self._scores), 'doubtful pair')} by codebook."
            + (f" Skipped: {' and '.join(skipped)}." if skipped else "")
        )
