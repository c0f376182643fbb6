"""Open-set identification: which of a collection's speakers a new voice is, if any."""

import json
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from graphmine.scoring.space import Floats, Labels, Space, compact, membership, standardise
from graphmine.speakers.network import Network

PACKAGED = Path(__file__).with_name("search.json")
CANDIDATES = 10

_SAMPLE = 20_000  # utterances that the space is learnt from
_PROBES = 200  # utterances that show how near a stranger comes by chance
_BATCH = 256
_PRIOR = 2  # pairs' worth of a typical cohesion that each estimate starts with
_COHESION = 0.5


class Candidates(NamedTuple):
    """The speakers nearest to each voice: (voices, candidates), and features along a third axis."""

    speakers: Labels
    cosines: Floats
    features: Floats


@dataclass(frozen=True, eq=False)
class VoiceIndex:
    """Each speaker's summed vectors, and the scale of the collection's scores."""

    space: Space
    sums: Floats
    raw_sums: Floats
    sizes: Floats
    scale: Floats

    @classmethod
    def build(cls, vectors: NDArray, speakers: Labels) -> Self:
        """Index usable vectors. `speakers` are numbered from 0, with no gaps."""
        raw = standardise(vectors)
        step = -(-len(raw) // _SAMPLE)
        space = Space.fit(raw[::step], compact(speakers[::step]))
        members, sizes = membership(speakers), np.bincount(speakers).astype(np.float32)
        sums, raw_sums = members @ space.place(raw).unit, members @ raw
        repeats = len(raw) - len(sizes)
        cohesions = [
            (np.sum(_energy(view) / sizes - 1) + _PRIOR * _COHESION) / (repeats + _PRIOR)
            for view in (sums, raw_sums)
        ]
        rows = np.unique(speakers, return_index=True)[1][:: -(-len(sizes) // _PROBES)]
        chance = []
        for probes, view in (space.place(raw[rows]).unit, sums), (raw[rows], raw_sums):
            cosines = probes @ view.T / np.sqrt(_energy(view))
            cosines[np.arange(len(rows)), speakers[rows]] = 0
            chance += [*np.quantile(cosines.max(axis=1), [0.2, 0.5, 0.9]), cosines.mean()]
        counts = [np.log(len(sizes)), np.log1p(repeats), np.mean(sizes == 1)]
        return cls(space, sums, raw_sums, sizes, np.array([*cohesions, *chance, *counts], "f4"))

    def to_arrays(self) -> dict[str, NDArray]:
        return {name: a for name, a in (vars(self) | vars(self.space)).items() if name != "space"}

    @classmethod
    def from_arrays(cls, arrays: dict[str, NDArray]) -> Self:
        space = Space(*(arrays[field.name] for field in fields(Space)))
        return cls(space, *(arrays[field.name] for field in fields(cls)[1:]))

    def rank(self, vectors: NDArray, most: int = CANDIDATES) -> tuple[Labels, Floats, NDArray]:
        """Return each voice's likeliest speakers, their cosines and their probabilities.

        The probabilities suppose even odds that the voice is in the collection at all.
        """
        speakers, cosines, features = self.candidates(vectors)
        log_odds = _packaged().log_odds(features.reshape(speakers.size, -1)).reshape(speakers.shape)
        probabilities = (1 + np.tanh(log_odds.astype(float) / 2)) / 2
        order = np.argsort(-log_odds, axis=1, kind="stable")
        best = np.arange(len(order))[:, None], order[:, :most]
        return speakers[best], cosines[best], probabilities[best]

    def candidates(self, vectors: NDArray) -> Candidates:
        batches = [
            self._candidates(standardise(vectors[start : start + _BATCH]))
            for start in range(0, len(vectors), _BATCH)
        ]
        return Candidates._make(map(np.concatenate, zip(*batches, strict=True)))

    def _candidates(self, raw: Floats) -> Candidates:
        voices = self.space.place(raw)
        everyone = voices.unit @ self.sums.T / np.sqrt(_energy(self.sums))
        count = min(CANDIDATES, len(self.sizes))
        near = np.argpartition(-everyone, count - 1, axis=1)[:, :count]
        near = np.take_along_axis(near, np.argsort(-np.take_along_axis(everyone, near, 1)), 1)
        size, cosines = self.sizes[near], np.take_along_axis(everyone, near, 1)
        columns = [np.log(size), 1 / size, voices.spread[:, None], voices.mean[:, None]]
        columns += [(cosines - voices.mean[:, None]) / voices.spread[:, None]]
        views = (voices.unit, self.sums[near]), (raw, self.raw_sums[near])
        chances = self.scale[2:10].reshape(2, 4)
        for (voice, sums), typical, chance in zip(views, self.scale[:2], chances, strict=True):
            columns += _likeness(voice, sums, size, typical, chance)
        features = np.stack(np.broadcast_arrays(*columns, *self.scale), axis=-1)
        return Candidates(near, cosines, features.astype(np.float32))


def _likeness(
    voices: Floats, sums: Floats, size: Floats, typical: float, chance: Floats
) -> list[NDArray]:
    """Set each cosine against the speaker's own utterances, the rivals and what chance gives."""
    dot, energy = np.einsum("vd,vcd->vc", voices, sums), _energy(sums)
    mean, centroid = dot / size, dot / np.sqrt(energy)
    cohesion = np.clip((energy - size + _PRIOR * typical) / (size * (size - 1) + _PRIOR), 0.02, 1)
    ranked = -np.sort(-np.pad(centroid, ((0, 0), (0, CANDIDATES - centroid.shape[1]))))
    rival = np.where(centroid >= ranked[:, :1], ranked[:, 1:2], ranked[:, :1])
    background = ranked[:, 3:].mean(axis=1, keepdims=True)
    distance = np.log(1.01 - centroid)
    return [
        mean,
        centroid,
        cohesion,
        mean / np.sqrt(cohesion * max(typical, 0.02)),
        np.log((1.01 - mean) / (1.01 - cohesion)),
        centroid - rival,
        centroid - background,
        (centroid - chance[1]) / (chance[2] - chance[0] + 0.05),
        distance - np.log(1.01 - rival),
        distance - np.log(1.01 - background),
        distance - np.log(1.01 - chance[1]),
    ]


def _energy(sums: Floats) -> Floats:
    return np.einsum("...d,...d->...", sums, sums) + np.float32(1e-9)


@cache
def _packaged() -> Network:
    return Network.from_dict(json.loads(PACKAGED.read_text()))
