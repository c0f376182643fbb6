"""Circles of speakers: the Louvain method (Blondel et al. 2008), with connected communities.

It uses NumPy alone and moves many nodes in a round, because a question that leaves out a role runs
it, and cannot wait for a compiler or a graph library to load.
"""

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Weights = NDArray

_ROUNDS = 40


def find_communities(
    first: Integers, second: Integers, weights: NDArray
) -> tuple[Integers, Integers]:
    """Return the nodes of these edges, ascending, and their communities from 0, largest first.

    The order of the edges does not matter.
    """
    nodes, source = np.unique(np.append(first, second), return_inverse=True)
    target, weight = np.roll(source, len(first)), np.tile(weights, 2).astype(float)
    strength = np.bincount(source, weight)
    labels, keys = np.arange(len(nodes)), nodes
    while len(source):
        moved = _move_nodes(source, target, weight, strength, keys)
        inside = moved[source] == moved[target]
        roots = _components(len(keys), source[inside], target[inside])
        kept, joined = np.unique(roots, return_inverse=True)
        if len(kept) == len(keys):
            break
        labels, keys, strength = joined[labels], keys[kept], np.bincount(joined, strength)
        ends = joined[source[~inside]], joined[target[~inside]]
        source, target, weight = _summed(*ends, weight[~inside], len(keys))
    return nodes, np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]


def _move_nodes(
    source: Integers, target: Integers, weight: Weights, strength: Weights, keys: Integers
) -> Integers:
    """Move nodes to the neighbouring community that raises modularity most."""
    count, total = len(keys), strength.sum()
    labels, restless = np.arange(count), np.ones(count, bool)
    for turn in range(_ROUNDS):
        if not restless.any():
            break
        # Neighbours who all moved at once would swap places for ever.
        asked = restless & _coins(keys, turn)
        edges = np.flatnonzero(asked[source])
        node, choice, tie = _summed(source[edges], labels[target[edges]], weight[edges], count)
        volume, own = np.bincount(labels, strength, count), labels[node] == choice
        staying = np.bincount(node, tie * own, count)
        staying = staying - strength * (volume[labels] - strength) / total
        gain = np.where(own, 0, tie - strength[node] * volume[choice] / total - staying[node])
        best = np.full(count, 1e-9)
        np.maximum.at(best, node, gain)
        winners = np.flatnonzero(gain == best[node])
        winners = winners[np.diff(node[winners], prepend=-1) > 0]
        labels[node[winners]] = choice[winners]
        moved = np.bincount(node[winners], minlength=count) > 0
        restless &= ~asked
        stirred = edges[moved[source[edges]]]
        restless[target[stirred[labels[target[stirred]] != labels[source[stirred]]]]] = True
    return labels


def _coins(keys: Integers, turn: int) -> NDArray[np.bool_]:
    """A coin for each node that depends on its key alone, so a new node upsets no other's."""
    mixed = (keys * _ROUNDS + turn).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    return mixed >> np.uint64(63) == 1


def _summed(
    source: Integers, target: Integers, weight: Weights, count: int
) -> tuple[Integers, Integers, Weights]:
    """Add up parallel edges, and sort them."""
    pairs, place = np.unique(source * count + target, return_inverse=True)
    return pairs // count, pairs % count, np.bincount(place, weight, len(pairs))


def _components(count: int, source: Integers, target: Integers) -> Integers:
    """Label each node with the lowest that it is connected to."""
    roots = np.arange(count)
    while (roots[source] != roots[target]).any():
        np.minimum.at(roots, roots[source], roots[target])
        while (roots[roots] != roots).any():
            roots = roots[roots]
    return roots
