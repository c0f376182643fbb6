"""Tell replayed sound, such as prompts and hold music, from copies and quotations of speech.

Sound is replayed if several recordings have it, each amid sound of its own. A recording that lies
wholly within another, as a second format or an excerpt does, adds nothing to that count.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphmine.audio.fingerprints import FRAMES_PER_SECOND, LIVELY, Fingerprint
from graphmine.audio.repeats import Indices, Repeats
from graphmine.audio.speech import Voice, turns_on
from graphmine.audio.turns import joined, seconds, without

LEAST_RECORDINGS = 4
_OWN_SHARE, _OWN_FRAMES = 0.1, FRAMES_PER_SECOND  # With less of its own, a recording is a copy.
_MAX_GAP_SECONDS = 1.0
_NEWS_SECONDS = 0.5


def find_replays(
    fingerprints: Sequence[Fingerprint], known: Sequence[Sequence[Voice]] = ()
) -> dict[int, list[Voice]]:
    """Return all the replayed sound of each recording, by index, that has more than was `known`.

    `known` is the earlier answer for the first recordings. The others are new.
    """
    lengths = [own.shape[1] for own in fingerprints for _ in own]
    if len(fingerprints) < LEAST_RECORDINGS or not sum(lengths):
        return {}
    bounds = np.r_[0, np.cumsum(lengths)]
    owners = np.repeat(np.arange(len(fingerprints)), list(map(len, fingerprints)))
    numbers = np.arange(len(owners)) - np.searchsorted(owners, owners) + 1
    codes = np.concatenate([own.ravel() for own in fingerprints])
    repeats, is_new = Repeats(codes, bounds, owners), owners >= len(known)
    found = repeats.find(np.flatnonzero(is_new))
    if not len(found):
        return {}
    # The old recordings that match are searched too: they may be copies of each other.
    partners = np.flatnonzero(np.isin(owners, owners[found[:, 1]]) & ~is_new)
    matches = _both_ways(np.vstack([found, repeats.find(partners)]))
    lively = np.diff(np.searchsorted(np.flatnonzero(codes >= LIVELY), bounds))
    counts = ~_copies(matches, repeats, codes, owners, np.bincount(owners, lively))[owners]

    replayed = np.zeros(len(codes), bool)
    for channel in np.flatnonzero(~is_new):
        turns = turns_on(known[owners[channel]], numbers[channel])
        for start, end in np.rint(turns * FRAMES_PER_SECOND).astype(int):
            replayed[bounds[channel] : bounds[channel + 1]][start:end] = True
    votes = matches[is_new[matches[:, 0]] & counts[matches[:, 1]]]
    for rows in np.split(votes, np.flatnonzero(np.diff(votes[:, 0])) + 1) if len(votes) else ():
        low, high = bounds[rows[0, 0] : rows[0, 0] + 2]
        others = _recordings_at(rows[:, 2:4] - low, owners[rows[:, 1]], high - low)
        replayed[low:high] = others + counts[rows[0, 0]] >= LEAST_RECORDINGS
    # Calls hold different parts of one tune, and its rarer parts go on from the common ones.
    spans = matches[counts[matches[:, 0]] & counts[matches[:, 1]], 2:4]
    common = np.diff(np.searchsorted(np.flatnonzero(replayed), spans))
    for start, end in spans[(2 * common >= np.diff(spans))[:, 0]]:
        replayed[start:end] = True
    certain = replayed.copy()
    for start, end, shift in matches[:, 2:].tolist():
        replayed[start:end] |= certain[start + shift : end + shift]

    result: dict[int, list[Voice]] = {}
    for channel in np.unique(matches[:, 0]):
        owner, number = int(owners[channel]), int(numbers[channel])
        before = known[owner] if owner < len(known) else ()
        old = turns_on(before, number)
        news = without(_turns(replayed[bounds[channel] : bounds[channel + 1]]), old)
        if seconds(news) >= _NEWS_SECONDS:
            turns = joined(np.vstack([old, news]), _MAX_GAP_SECONDS)
            others_voices = [v for v in result.get(owner, before) if v.channel != number]
            result[owner] = [*others_voices, Voice(number, turns.round(2))]
    return result


def _both_ways(matches: Indices) -> Indices:
    channel, other, start, end, shift = matches.T
    mirrored = np.column_stack([other, channel, start + shift, end + shift, -shift])
    return np.unique(np.vstack([matches, mirrored]), axis=0)


def _copies(
    matches: Indices, repeats: Repeats, codes: NDArray, owners: Indices, lively: NDArray
) -> NDArray[np.bool_]:
    """Mark each recording that lies within another. Of two that are the same, mark the later."""
    table = pd.DataFrame(matches, columns=["channel", "other", "start", "end", "shift"])
    table["partner"] = owners[table["other"]]
    table = table.sort_values(["channel", "partner", "start"], ignore_index=True)
    pair = [table["channel"], table["partner"]]
    covered_to = table["end"].groupby(pair).cummax().groupby(pair).shift(fill_value=0)
    spans = np.maximum(table[["start", "end"]].to_numpy(), covered_to.to_numpy()[:, None])
    fresh = np.diff(np.searchsorted(np.flatnonzero(codes >= LIVELY), spans))[:, 0]
    # An edited copy matches in pieces; a degraded one matches faintly, but all at one shift.
    in_pieces = pd.Series(fresh).groupby(pair).sum()
    longest = table.loc[(table["end"] - table["start"]).groupby(pair).idxmax()]
    shared = np.maximum(in_pieces, repeats.related(longest.to_numpy()[:, :5].copy()))
    shared = shared.groupby([owners[longest["channel"]], longest["partner"].to_numpy()]).sum()
    total = lively[shared.index.get_level_values(0)]
    inside = set(shared.index[total - shared < np.maximum(_OWN_SHARE * total, _OWN_FRAMES)])
    copies = np.zeros(len(lively), bool)
    copies[[one for one, other in inside if other < one or (other, one) not in inside]] = True
    return copies


def _recordings_at(spans: Indices, recordings: Indices, length: int) -> Indices:
    """Count, for each frame, the recordings that have a span over it."""
    apart = recordings[:, None] * (length + 1)
    starts, ends = (joined(spans + apart) % (length + 1)).T
    steps = np.bincount(starts, minlength=length + 1) - np.bincount(ends, minlength=length + 1)
    return np.cumsum(steps)[:-1]


def _turns(mask: NDArray[np.bool_]) -> NDArray[np.float64]:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return edges.reshape(-1, 2) / FRAMES_PER_SECOND
