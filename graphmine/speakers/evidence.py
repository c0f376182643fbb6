"""What is known of two groups of utterances when asking whether they are one speaker."""

from typing import NamedTuple

import numpy as np
from numba import njit

from graphmine.scoring.space import Floats, Labels

_COHESION_PRIOR = 2  # pairs' worth of the collection's cohesion that every group starts with
_BACKGROUND_RANKS = 3, 8


class Groups(NamedTuple):
    """Sums over each group's utterances."""

    size: Floats
    energy: Floats  # squared length of the summed vectors
    raw_energy: Floats
    mean: Floats  # S-norm statistics
    spread: Floats
    mass: Floats  # link probabilities


class Rivals(NamedTuple):
    """How well each group matches the others that it could join, by centroid cosine."""

    best: Floats
    second: Floats
    background: Floats
    best_size: Floats


class Ties(NamedTuple):
    """Sums over the utterance pairs between two groups."""

    dot: Floats
    raw_dot: Floats
    mass: Floats


class Context(NamedTuple):
    """The collection as a whole, which sets the scale that no fixed threshold can."""

    cohesion: float  # typical cosine within a speaker
    raw_cohesion: float
    nearest: float  # median cosine to the nearest neighbour
    raw_nearest: float
    raw_mean: float  # mean cosine of all pairs
    spread: float
    log_utterances: float
    log_groups: float
    alone: float  # share of the groups with one utterance
    grouped: float  # share of the utterances in larger groups
    small: float  # log of the groups of two to five utterances, for each one that is alone
    # How well small groups match their best rivals: what chance gives, and what stands out.
    rival_low: float
    rival_median: float
    rival_high: float
    rival_lead: float


def take[Table: (Groups, Rivals, Ties)](table: Table, rows: Labels | slice) -> Table:
    return type(table)(*(column[rows] for column in table))


def centroid_cosine(dot: Floats, energy: Floats | np.float32, other_energy: Floats) -> Floats:
    lengths = energy * other_energy  # In place from here: there is one for each edge.
    np.sqrt(np.maximum(lengths, 1e-6, out=lengths), out=lengths)
    return np.divide(dot, lengths, out=lengths)


def group_features(
    sides: tuple[Groups, Groups],
    rivals: tuple[Rivals, Rivals],
    ties: Ties,
    context: Context,
    moving: bool,
) -> Floats:
    """Describe pairs of groups, the smaller first. `moving`: the first is a lifted utterance."""
    first, second = sides
    pairs = first.size * second.size
    cosine, raw_cosine = ties.dot / pairs, ties.raw_dot / pairs
    centroid = centroid_cosine(ties.dot, first.energy, second.energy)
    cohesion = [_cohesion(side.energy, side.size, context.cohesion) for side in sides]
    raw_cohesion = [_cohesion(side.raw_energy, side.size, context.raw_cohesion) for side in sides]
    columns = [
        cosine,
        centroid,
        cosine / np.sqrt(cohesion[0] * cohesion[1]),
        raw_cosine,
        raw_cosine / np.sqrt(raw_cohesion[0] * raw_cohesion[1]),
        # Distance between the groups over that within them, which needs no origin.
        np.log((1.001 - raw_cosine) / (1.001 - (raw_cohesion[0] + raw_cohesion[1]) / 2)),
        np.log((1.001 - cosine) / (1.001 - (cohesion[0] + cohesion[1]) / 2)),
        np.log(ties.mass + 0.01),
        np.minimum(ties.mass / pairs, 1),
        (centroid - context.rival_median) / (context.rival_median - context.rival_low + 0.02),
        cosine / context.spread,
    ]
    for side, rival, own, raw_own in zip(sides, rivals, cohesion, raw_cohesion, strict=True):
        leads = centroid >= rival.best - 1e-4
        columns += [
            np.log(side.size),
            1 / side.size,
            own,
            np.log(1.001 - raw_own),
            (cosine * side.size - side.mean) / side.spread,
            ties.mass / (side.mass + 0.5),
            np.log(side.mass / side.size + 0.05),
            centroid - np.where(leads, rival.second, rival.best),
            centroid - rival.background,
            np.where(leads, 0, 1 + np.log(rival.best_size)),
        ]
    features = np.empty((len(columns) + len(context) + 1, len(cosine)), np.float32)
    rows: list[Floats | float] = [*columns, *context, moving]
    for row, values in enumerate(rows):
        features[row] = values
    return features.T


def _cohesion(energy: Floats, size: Floats, typical: float) -> Floats:
    """Estimate the mean cosine within each group."""
    within = (energy - size + _COHESION_PRIOR * typical) / (size * (size - 1) + _COHESION_PRIOR)
    return np.clip(within, 0.02, 1)


def rank_rivals(starts: Labels, centroid: Floats, size: Floats) -> tuple[Rivals, Labels]:
    """Summarise each row of a sparse matrix of centroid cosines, and rank its entries from 0."""
    table, ranks = _rank_rows(starts, centroid, size)
    return Rivals(*table), ranks


@njit(cache=True, nogil=True)
def _rank_rows(starts: Labels, values: Floats, size: Floats) -> tuple[Floats, Labels]:
    near, far = _BACKGROUND_RANKS
    table = np.zeros((4, len(starts) - 1), np.float32)
    table[3] = 1
    ranks = np.full(len(values), far, np.int32)
    top = np.empty(far + 1, np.int64)
    for row in range(len(starts) - 1):
        held = 0
        for entry in range(starts[row], starts[row + 1]):
            place = held
            while place and values[top[place - 1]] < values[entry]:
                top[place] = top[place - 1]
                place -= 1
            top[place] = entry
            held = min(held + 1, far)
        for place in range(held):
            ranks[top[place]] = place
            if place < 2:
                table[place, row] = values[top[place]]
            if place >= near:
                table[2, row] += values[top[place]] / (held - near)
        if held:
            table[3, row] = size[top[0]]
    return table, ranks
