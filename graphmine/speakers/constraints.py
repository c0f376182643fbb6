"""What is known besides the voices: who shared a recording, and the analyst's decisions."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
from numba import njit
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, hstack
from scipy.sparse.csgraph import connected_components

from graphmine.errors import GraphmineError
from graphmine.scoring.space import Floats, Labels, compact, in_order, membership

RowLists = Sequence[Sequence[int]]

# Log-odds against one speaker for two voices that diarization told apart.
_TOLD_APART = 2.5


@dataclass(frozen=True)
class Constraints:
    together: Labels  # rows with one label are one person
    apart: csr_array  # (rows, sets): the rows of a set are all different people
    told_apart: csr_array  # the same, as evidence only

    @classmethod
    def of(
        cls,
        count: int,
        recordings: ArrayLike | None = None,
        channels: ArrayLike | None = None,
        together: RowLists = (),
        apart: RowLists = (),
    ) -> Self:
        sides, voices = _by_recording(count, recordings, channels)
        same = _sets(count, together)
        labels = connected_components(same @ same.T, directed=False)[1]
        different = _sets(count, [*apart, *sides])
        if (membership(labels) @ different).data.max(initial=0) > 1:
            raise GraphmineError("Two utterances are said to be both one person and two.")
        return cls(labels, different, _sets(count, voices))

    def take(self, rows: Labels) -> Self:
        return type(self)(in_order(self.together[rows]), self.apart[rows], self.told_apart[rows])

    def merge_cost(self, labels: Labels, first: Labels, second: Labels) -> Floats:
        """Return the log-odds against joining each pair of groups."""
        cost = np.zeros(len(first), np.float32)
        for sets, price in (self.told_apart, _TOLD_APART), (self.apart, np.inf):
            if sets.nnz:
                present = membership(labels) @ sets
                cost[_count_shared(*_rows(present), *_rows(present), first, second) > 0] = price
        return cost

    def move_cost(self, labels: Labels, rows: Labels, groups: Labels) -> Floats:
        """Return the log-odds against each row being with the rest of its group."""
        if not self.told_apart.nnz:
            return np.zeros(len(rows), np.float32)
        present = membership(labels) @ self.told_apart
        shared = _count_shared(*_rows(self.told_apart), *_rows(present), rows, groups)
        itself = (labels[rows] == groups) * np.diff(self.told_apart.indptr)[rows]
        return np.float32(_TOLD_APART) * (shared > itself)

    def pair_off(self, labels: Labels, small: Labels, large: Labels, slight: NDArray) -> Labels:
        """Join these pairs of groups in order, and return each group's new label.

        A group joins once. It may take in any number that are `slight` beside it, if those have
        nothing against each other.
        """
        sets = membership(labels) @ hstack([self.apart, self.told_apart], "csr")
        return compact(_pair_off(small, large, slight, *_rows(sets)[:2]))

    @property
    def pinned(self) -> NDArray[np.bool_]:
        return np.bincount(self.together)[self.together] > 1

    def seat(self, chances: csr_array, labels: Labels, floor: float) -> Labels:
        """Give each row its likeliest group; of two that must be apart, the surer gets it.

        A row with no entry in `chances` stays where it is.
        """
        entries = chances.tocoo()
        row, group = entries.coords
        # Two lone utterances would only swap places; merging joins those.
        free = np.flatnonzero((entries.data > floor) & (np.bincount(labels)[group] > 1))
        free = free[np.argsort(-entries.data[free], kind="stable")]
        fixed = np.flatnonzero(self.pinned | (np.diff(chances.indptr) == 0))
        chosen = chances.shape[1] + np.arange(len(labels))
        rows, groups = np.append(fixed, row[free]), np.append(labels[fixed], group[free])
        _take_seats(rows, groups.astype(np.int64), *_rows(self.apart)[:2], chosen)
        return compact(chosen)


def _by_recording(
    count: int, recordings: ArrayLike | None, channels: ArrayLike | None
) -> tuple[RowLists, RowLists]:
    """Return the sets of rows on different channels of a recording, and those on one."""
    if recordings is None:
        return [], []
    recording = compact(np.asarray(recordings))
    channel = np.arange(count) if channels is None else np.asarray(channels)
    if len(recording) != count or len(channel) != count:
        raise GraphmineError(f"There are {count} vectors; give a recording for each of them.")
    shared = np.flatnonzero(np.bincount(recording)[recording] > 1)
    by_channel: dict[int, dict[object, list[int]]] = {}
    for row, where, side in zip(
        shared.tolist(), recording[shared].tolist(), channel[shared].tolist(), strict=True
    ):
        by_channel.setdefault(where, {}).setdefault(side, []).append(row)
    sides, voices = [], []
    for rows in by_channel.values():
        several = [on_one for on_one in rows.values() if len(on_one) > 1]
        voices += several
        if several:
            pairs = combinations(rows.values(), 2)
            sides += [[a, b] for one, other in pairs for a in one for b in other]
        else:
            sides.append([on_one[0] for on_one in rows.values()])
    return sides, voices


def _sets(count: int, lists: RowLists) -> csr_array:
    starts = np.cumsum([0, *map(len, lists)])
    rows = np.fromiter((row for rows in lists for row in rows), np.int64, starts[-1])
    return csr_array((np.ones(len(rows), np.float32), rows, starts), (len(lists), count)).T.tocsr()


def _rows(matrix: csr_array) -> tuple[Labels, Labels, Floats]:
    matrix.sort_indices()
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64), matrix.data


@njit(cache=True)
def _count_shared(
    starts: Labels,
    sets: Labels,
    _: Floats,
    other_starts: Labels,
    other_sets: Labels,
    counts: Floats,
    first: Labels,
    second: Labels,
) -> Floats:
    """Sum the second's counts over the sets that the first is in."""
    shared = np.zeros(len(first), np.float32)
    for n in range(len(first)):
        low, high = other_starts[second[n]], other_starts[second[n] + 1]
        for own in sets[starts[first[n]] : starts[first[n] + 1]]:
            place = low + np.searchsorted(other_sets[low:high], own)
            if place < high and other_sets[place] == own:
                shared[n] += counts[place]
    return shared


@njit(cache=True)
def _pair_off(
    small: Labels, large: Labels, slight: NDArray, starts: Labels, sets: Labels
) -> Labels:
    joined = np.arange(len(starts) - 1)
    used, hosting = np.zeros(len(joined), np.bool_), np.zeros(len(joined), np.bool_)
    taken = {np.int64(-1)}
    for n in range(len(small)):
        one, host = small[n], np.int64(large[n])
        if used[one] or (used[host] and not (hosting[host] and slight[n])):
            continue
        if slight[n] and not _claim(taken, sets[starts[one] : starts[one + 1]], host):
            continue
        used[one] = used[host] = True
        joined[one], hosting[host] = host, slight[n]
    return joined


@njit(cache=True)
def _claim(taken: set[np.int64], own: Labels, group: np.int64) -> bool:
    """Take the group's one place for each of these sets, if all of those are free."""
    for one in own:
        if one << 32 | group in taken:
            return False
    for one in own:
        taken.add(one << 32 | group)
    return True


@njit(cache=True)
def _take_seats(rows: Labels, groups: Labels, starts: Labels, sets: Labels, chosen: Labels) -> None:
    seated = np.zeros(len(chosen), np.bool_)
    taken = {np.int64(-1)}
    for n in range(len(rows)):
        own = sets[starts[rows[n]] : starts[rows[n] + 1]]
        if not seated[rows[n]] and _claim(taken, own, groups[n]):
            seated[rows[n]], chosen[rows[n]] = True, groups[n]
