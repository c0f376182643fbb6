"""Trials for `search`: a mined collection, and voices to look for, half of them strangers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from graphmine.scoring.space import compact, membership
from graphmine.speakers.miner import SpeakerMiner
from graphmine.speakers.search import VoiceIndex

VOICES = 60  # of each kind


@dataclass(frozen=True)
class Trial:
    index: VoiceIndex
    owners: NDArray
    """The true speaker of most of each found speaker's utterances."""
    voices: NDArray
    speakers: NDArray
    known: NDArray


def make_trial(
    vectors: NDArray,
    speakers: NDArray,
    rng: np.random.Generator,
    most: int | None = None,
    elsewhere: tuple[NDArray, NDArray] | None = None,
) -> Trial | None:
    """Hold out some speakers, and some utterances of the others, and mine the rest.

    `most` caps a speaker's utterances in the collection. `elsewhere` has vectors and speakers
    from another channel, to take the voices from. None means that the set is too small.
    """
    order = rng.permutation(len(vectors))
    vectors, names, labels = vectors[order], speakers[order], compact(speakers[order])
    sizes = np.bincount(labels)
    place = np.empty(len(labels), int)  # among the utterances of its speaker
    place[np.argsort(labels, kind="stable")] = np.concatenate([np.arange(n) for n in sizes])
    strange = rng.permutation(len(sizes))[labels] < min(max(len(sizes) // 4, 1), VOICES)
    each = -(-VOICES // len(sizes)) * 2
    sought = np.flatnonzero(~strange & (place > 0) & (place <= each))
    sought = sought[np.argsort(place[sought] + rng.random(len(sought)))][:VOICES]
    kept = np.setdiff1d(np.flatnonzero(~strange & (place < (most or np.inf))), sought)
    voices, truth = vectors, names
    strangers = np.flatnonzero(strange)[np.argsort(place[strange], kind="stable")]
    if elsewhere:
        voices, truth = elsewhere
        present = np.isin(truth, names[kept])
        sought, strangers = (rng.permutation(np.flatnonzero(m)) for m in (present, ~present))
    count = min(len(sought), len(strangers), VOICES)
    if not count:
        return None
    found = SpeakerMiner().fit(vectors[kept]).labels_
    owners = np.unique(names)[(membership(found) @ membership(labels[kept]).T).argmax(axis=1)]
    rows, known = np.append(sought[:count], strangers[:count]), np.arange(2 * count) < count
    return Trial(VoiceIndex.build(vectors[kept], found), owners, voices[rows], truth[rows], known)
