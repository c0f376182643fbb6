"""What a decision holds on to: a stretch of audio, or a vector's id."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from graphmine.audio.turns import Turns, seconds, within


class Anchor(NamedTuple):
    source: str
    """A recording's content hash or, with no turns, a vector's id."""
    channel: int = 0
    starts: tuple[float, ...] = ()
    ends: tuple[float, ...] = ()

    @property
    def turns(self) -> Turns:
        return np.column_stack([self.starts, self.ends]).astype(float)


def resolve(anchors: Iterable[Anchor], utterances: Mapping[Anchor, int]) -> dict[Anchor, int]:
    """Find the utterance that each anchor now stands for, where there is one.

    After new turns, that is the one which has most of its audio. An utterance that swallowed
    several anchored voices answers to the one that fills most of it.
    """
    by_channel: dict[tuple[str, int], list[Anchor]] = {}
    for own in utterances:
        by_channel.setdefault(own[:2], []).append(own)
    found: dict[Anchor, int] = {}
    claims: dict[Anchor, dict[Anchor, float]] = {}
    for anchor in set(anchors):
        if anchor in utterances:
            found[anchor] = utterances[anchor]
        elif anchor.starts and anchor[:2] in by_channel:
            shared, own = max(
                (seconds(within(anchor.turns, own.turns)), own) for own in by_channel[anchor[:2]]
            )
            if 2 * shared >= min(seconds(anchor.turns), seconds(own.turns)):
                claims.setdefault(own, {})[anchor] = shared
    for own, rivals in claims.items():
        best = max(sorted(rivals), key=rivals.__getitem__)
        for anchor, shared in rivals.items():
            if anchor == best or 2 * shared > seconds(own.turns):
                found[anchor] = utterances[own]
    return found
