"""The default ranker: linear SVMs on relational features, with weights trained beforehand."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from graphmine.errors import GraphmineError
from graphmine.relational.neighbours import like_with_like
from graphmine.relational.scale_free import table
from graphmine.relational.svm import LinearSvm
from graphmine.scoring.backend import usable
from graphmine.scoring.space import Floats, Space, standardise
from graphmine.speakers.analysis import Analysis, analyse
from graphmine.speakers.constraints import Constraints
from graphmine.speakers.network import Network
from graphmine.speakers.recognition import features_alone

PACKAGED = Path(__file__).with_name("ranker.json")
_SVMS = "links", "mining", "recognition"


@dataclass(frozen=True, eq=False)
class Ranker:
    links: LinearSvm  # judges the edges of the similarity graph
    groups: Network  # judges whether two groups are one speaker
    mining: LinearSvm  # scores a pair within its collection
    recognition: LinearSvm  # scores a pair against a background
    posterior: tuple[float, ...]  # weights of an edge's score, its log prior, and 1

    @classmethod
    @cache
    def packaged(cls) -> Self:
        return cls.from_dict(json.loads(PACKAGED.read_text()))

    @classmethod
    def train(cls, vectors: ArrayLike, speakers: ArrayLike) -> Ranker:
        """Fit the SVMs that give the scores to labelled vectors."""
        from graphmine.speakers.training import retrain

        return retrain(cls.packaged(), _checked(vectors), np.asarray(speakers))

    def analyse(self, raw: Floats, constraints: Constraints | None = None) -> Analysis:
        return analyse(raw, constraints or Constraints.of(len(raw)), self.links, self.groups)

    def features(self, vectors: ArrayLike, first: ArrayLike, second: ArrayLike) -> Floats:
        """Return (trials, features) for pairs of rows, with all the rows in the graph."""
        raw = _checked(vectors)
        raw = raw if len(raw) > 1 else raw[[0, 0]]
        order = like_with_like(raw)
        return table(self.analyse(raw[order]).features(*order.argsort()[np.array([first, second])]))

    def score(self, vectors: ArrayLike, first: ArrayLike, second: ArrayLike) -> NDArray:
        return self.mining.score(self.features(vectors, first, second))

    def features_alone(self, background: ArrayLike, enrol: ArrayLike, test: ArrayLike) -> Floats:
        """Return (trials, features) for `enrol` and `test`, row by row."""
        raw = _checked(background)
        space = self.analyse(raw).space if len(raw) > 1 else Space.fit(raw)
        return table(features_alone(space, space.place(raw), _checked(enrol), _checked(test)))

    def score_alone(self, background: ArrayLike, enrol: ArrayLike, test: ArrayLike) -> NDArray:
        return self.recognition.score(self.features_alone(background, enrol, test))

    def to_dict(self) -> dict[str, Any]:
        svms = {name: getattr(self, name).to_dict() for name in _SVMS}
        return {**svms, "posterior": self.posterior, "groups": self.groups.to_dict()}

    @classmethod
    def from_dict(cls, plain: dict[str, Any]) -> Self:
        svms = {name: LinearSvm.from_dict(plain[name]) for name in _SVMS}
        groups = Network.from_dict(plain["groups"])
        return cls(**svms, groups=groups, posterior=tuple(plain["posterior"]))


def _checked(vectors: ArrayLike) -> Floats:
    array = np.asarray(vectors)
    if not usable(array).all():
        raise GraphmineError("A vector is all zero or holds a value that is not a finite number.")
    return standardise(array)
