"""Tabu search for a large common induced subgraph.

Its moves are those of the paper's reactive local search for a clique: add a pair of vertices,
or swap one pair for another. The association graph, with its N^4 edges, is never built. For each
pair a counter tells how many of the chosen pairs it clashes with. The counters are stored a bit
plane at a time, so that one machine word updates 64 of them.
"""

import numba
import numpy as np
from numpy.typing import NDArray

from graphmine.codebook.graphs import Adjacency, Mapping, as_mapping

Bits = NDArray[np.uint64]

_NONE, _ONE, _ALL = np.uint64(0), np.uint64(1), ~np.uint64(0)
_TENURE = 8  # A dropped pair is barred for one to two times this many moves.
_SHAKE = 30  # One swap in so many gives way to a drop, which gets off a plateau.


def local_search(
    first: Adjacency,
    second: Adjacency,
    moves: int,
    allowed: NDArray[np.bool_] | None = None,
    start: Mapping | None = None,
    seed: int = 0,
) -> Mapping:
    """Return the largest common induced subgraph that `moves` moves come upon.

    Only the pairs marked in `allowed` are used. The search begins with each pair of `start`
    that fits with those before it.
    """
    allowed = np.ones((len(first), len(second)), bool) if allowed is None else allowed
    start = np.empty((0, 2), np.intp) if start is None else np.ascontiguousarray(start, np.intp)
    dice = np.random.default_rng(seed).integers(0, 2**62, moves)
    rows, columns, usable = np.where(first, _ALL, _NONE), _packed(second), _packed(allowed).T
    best = start[:0]
    # A run settles in one basin long before it has made a move for every pair.
    for run in np.array_split(dice, max(2 * moves // allowed.size, 1)):
        found = as_mapping(_search(rows, columns, usable.flatten(), start, run))
        best, start = max(best, found, key=len), start[:0]
        if len(best) == min(allowed.shape):
            break
    return best


def _packed(matrix: NDArray[np.bool_]) -> Bits:
    padded = np.zeros((len(matrix), -(-matrix.shape[1] // 64) * 64), bool)
    padded[:, : matrix.shape[1]] = matrix
    return np.packbits(padded, axis=1, bitorder="little").view(np.uint64)


@numba.njit(cache=True, nogil=True)
def _search(first: Bits, second: Bits, usable: Bits, start: Mapping, dice: NDArray) -> NDArray:
    """The pair (u, v) is bit v % 64 of word v // 64 * n + u, in `usable` and in each plane."""
    n, most = len(first), min(len(first), len(second))
    planes = np.zeros((int(np.log2(most)) + 1, len(usable)), np.uint64)
    scratch = np.empty(len(usable), np.uint64)
    partners, best = np.full(n, -1), np.full(n, -1)
    barred = np.full(2 * _TENURE, -1)  # The pair that each coming move sets free.
    size = record = 0
    for move in range(-len(start), len(dice)):
        u = v = out = -1
        if move < 0:
            u, v = start[move, 0], start[move, 1]
            word, clashes = v // 64 * n + u, _NONE
            for plane in range(len(planes)):
                clashes |= planes[plane, word]
            if not usable[word] & ~clashes & _bit(v):
                continue
        else:
            roll, now = dice[move], move % len(barred)
            if barred[now] >= 0:
                usable[barred[now] // 64] |= _bit(barred[now])
                barred[now] = -1
            place, fits = _choose(planes, usable, scratch, roll)
            if fits or (place >= 0 and (roll >> 20) % _SHAKE):
                u, v = place // 64 % n, place // 64 // n * 64 + place % 64
            if not fits:
                out = _in_the_way(first, second, partners, u, v, (roll >> 30) % n)
            if out >= 0:
                _count(planes, scratch, first, second, out, partners[out], _ALL)
                due = (move + _TENURE + (roll >> 50) % _TENURE) % len(barred)
                while barred[due] >= 0:
                    due = (due + 1) % len(barred)
                barred[due] = (partners[out] // 64 * n + out) * 64 + partners[out] % 64
                partners[out] = -1
                size -= 1
        if u >= 0:
            _count(planes, scratch, first, second, u, v, _NONE)
            usable[v // 64 * n + u] &= ~_bit(v)
            partners[u] = v
            size += 1
        if size > record:
            record = size
            for vertex in range(n):
                best[vertex] = partners[vertex]
            if record == most:
                break
    return best


@numba.njit(cache=True, forceinline=True)
def _bit(place: int) -> np.uint64:
    return _ONE << np.uint64(place & 63)


@numba.njit(cache=True, forceinline=True)
def _count(
    planes: Bits, carry: Bits, first: Bits, second: Bits, u: int, v: int, down: np.uint64
) -> None:
    """Count one clash more, or with `down` one fewer, for every pair at odds with (u, v)."""
    n = len(first)
    for word in range(second.shape[1]):
        around, taken = second[v, word], _bit(v) if word == v // 64 else _NONE
        offset = np.uint64(word * n)
        for other in range(np.uint64(n)):
            carry[offset + other] = (first[u, other] ^ around) | taken
        carry[word * n + u] = _ALL
    for plane in range(len(planes)):
        for word in range(len(carry)):
            before = planes[plane, word]
            planes[plane, word] = before ^ carry[word]
            carry[word] &= before ^ down


@numba.njit(cache=True, forceinline=True)
def _choose(planes: Bits, usable: Bits, few: Bits, roll: int) -> tuple[int, bool]:
    """Draw a pair with no clash, or else one with one: its place or -1, and whether it fits."""
    for word in range(len(few)):
        few[word] = usable[word]
    for plane in range(1, len(planes)):
        for word in range(len(few)):
            few[word] &= ~planes[plane, word]
    free = _NONE
    for word in range(len(few)):
        free |= few[word] & ~planes[0, word]
    unwanted = _ALL if free else _NONE
    word = (roll >> 6) % len(few)
    for _ in range(len(few)):
        bits = few[word] & ~(planes[0, word] & unwanted)
        if bits:
            return word * 64 + _next_bit(bits, roll), free != _NONE
        word = word + 1 if word + 1 < len(few) else 0
    return -1, False


@numba.njit(cache=True, forceinline=True)
def _next_bit(bits: np.uint64, place: int) -> int:
    """The first bit that is set, going round from `place`."""
    while not bits & _bit(place):
        place += 1
    return place & 63


@numba.njit(cache=True, forceinline=True)
def _in_the_way(first: Bits, second: Bits, partners: NDArray, u: int, v: int, other: int) -> int:
    """The chosen vertex that clashes with (u, v), or with no pair given, the next from `other`."""
    for _ in range(len(partners)):
        partner = partners[other]
        if partner >= 0 and (
            u < 0
            or other == u
            or partner == v
            or (first[u, other] ^ second[v, partner // 64]) & _bit(partner)
        ):
            return other
        other = other + 1 if other + 1 < len(partners) else 0
    return -1
