"""Who is who among speaker vectors, in scikit-learn's manner."""

from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from graphmine.errors import GraphmineError
from graphmine.formats.vectors import MAX_DIMENSIONS
from graphmine.relational.neighbours import like_with_like
from graphmine.relational.scale_free import NEIGHBOURS
from graphmine.scoring.backend import usable
from graphmine.scoring.space import Labels, in_order, standardise
from graphmine.speakers import growth
from graphmine.speakers.analysis import Analysis
from graphmine.speakers.constraints import Constraints, RowLists
from graphmine.speakers.doubts import Doubts, find_doubts
from graphmine.speakers.pairs import RankedPairs, SecondOpinion, rank_pairs, reconsider
from graphmine.speakers.ranker import Ranker


class SpeakerMiner:
    """Group speaker vectors by speaker, with no labels and no threshold.

    `model` replaces the packaged ranker. `edges` is how many pairs `pairs_` has for each row.

    After `fit`, `labels_` numbers the speakers from 0 in order of first appearance, with -1 for a
    vector that is all zero or not finite, and `confidence_` is the probability of each label.
    """

    def __init__(self, model: Ranker | None = None, edges: int = 10) -> None:
        self.model, self.edges = model, edges

    def fit(
        self,
        vectors: ArrayLike,
        recordings: ArrayLike | None = None,
        *,
        channels: ArrayLike | None = None,
        together: RowLists = (),
        apart: RowLists = (),
        earlier: growth.State | None = None,
        second_opinion: SecondOpinion | None = None,
    ) -> Self:
        """Find the speakers of (utterances, dimensions) vectors.

        Rows of one recording are never one speaker, unless `channels` puts them on one channel.
        Each list of rows in `together` is one person, and each in `apart` is all different people.
        `earlier` is the `state_` of a fit on the first of these rows, whose work is then reused.
        `second_opinion` is asked once, for new scores of the doubtful pairs, least sure first.
        """
        array = _matrix(vectors)
        if not 1 <= self.edges <= NEIGHBOURS:
            raise GraphmineError(f"An utterance has 1 to {NEIGHBOURS} edges, not {self.edges}.")
        self._ranker = self.model or Ranker.packaged()
        self._rows = rows = np.flatnonzero(usable(array))
        known = Constraints.of(len(array), recordings, channels, together, apart)
        self.labels_ = np.full(len(array), -1)
        self.confidence_ = np.zeros(len(array), np.float32)
        self.touched_ = np.ones(len(array), bool)
        self.state_: growth.State = {}
        vars(self).pop("pairs_", None)
        self._found: Analysis | None = None
        if len(rows) < 2:
            self.labels_[rows], self.confidence_[rows] = 0, 1
            return self
        raw = standardise(array if len(rows) == len(array) else array[rows])
        digest = growth.premises(self._ranker, together, apart)
        earlier = earlier if earlier and growth.can_grow(earlier, digest, len(rows)) else None
        order = growth.order_after(earlier, len(rows)) if earlier else like_with_like(raw)
        self._rows = rows = rows[order]
        raw, known = raw[order], known.take(rows)
        if earlier:
            found, fitted = growth.grow(earlier, raw, known, self._ranker), int(earlier["fitted"])
            old = len(earlier["labels"])
            self.touched_[rows[:old]] = (found.graph.indices[:old, : self.edges] >= old).any(axis=1)
        else:
            found, fitted = self._ranker.analyse(raw, known), len(rows)
        if second_opinion:
            ask = second_opinion
            found = reconsider(
                found,
                self._ranker,
                self._touched(),
                self.edges,
                lambda first, second, scores: ask(rows[first], rows[second], scores),
            )
        self._found, self.state_ = found, growth.save(found, digest, fitted, order)
        self.labels_[np.sort(rows)] = in_order(found.clustering.labels[order.argsort()])
        self.confidence_[rows] = np.where(known.pinned, 1, found.confidence)
        return self

    def fit_predict(self, vectors: ArrayLike, recordings: ArrayLike | None = None) -> Labels:
        return self.fit(vectors, recordings).labels_

    @cached_property
    def pairs_(self) -> RankedPairs:
        if self._found is None:
            none, empty = np.zeros(0, int), np.zeros(0, np.float32)
            return RankedPairs(none, none, none, empty, empty, empty, empty)
        rows = self._rows
        pairs = rank_pairs(self._found, self._ranker, self._touched(), self.edges)
        return pairs._replace(first=rows[pairs.first], second=rows[pairs.second])

    def doubts(self) -> Doubts:
        return find_doubts(self._found, self._rows)

    def _touched(self) -> Labels:
        return np.flatnonzero(self.touched_[self._rows])


def _matrix(vectors: ArrayLike) -> NDArray:
    array = np.asarray(vectors)
    if array.ndim != 2 or array.dtype.kind not in "fiu" or not array.size:
        raise GraphmineError(
            f"Vectors are numbers with a row for each utterance, not {array.dtype} {array.shape}."
        )
    if not 2 <= array.shape[1] <= MAX_DIMENSIONS:
        raise GraphmineError(
            f"Vectors have 2 to {MAX_DIMENSIONS} dimensions, not {array.shape[1]}."
        )
    return array if array.dtype in (np.float32, np.float64) else array.astype(np.float32)
