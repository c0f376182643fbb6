"""Speakers from ranked pairs: merge groups in rounds, then let each utterance choose again."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit, logit

from graphmine.relational.neighbours import nearest, pair_dots
from graphmine.relational.threads import in_threads
from graphmine.scoring.space import Floats, Labels, Points, membership, unit_length
from graphmine.speakers.constraints import Constraints
from graphmine.speakers.evidence import (
    Context,
    Groups,
    Rivals,
    Ties,
    centroid_cosine,
    group_features,
    rank_rivals,
    take,
)
from graphmine.speakers.network import Network

_CENTROID_NEIGHBOURS = 8
_JUDGED_RANKS = 3  # a group's best candidates; the others only count as its rivals
_CHOICES = 4
_SMALL = 5
_TRACE = np.float32(1e-6)  # keeps a candidate with no links in a sparse matrix
# A group this large, and so many times larger, hardly changes when it takes in another.
_HOST, _HOST_RATIO = 64, 8
_BATCH = 4096


class Clustering:
    """A partition of the utterances, which `merge` and `reassign` improve.

    `links` holds the probability of each edge of the similarity graph.
    """

    def __init__(
        self, points: Points, links: csr_array, constraints: Constraints, network: Network
    ) -> None:
        self.links, self.constraints, self.network = links, constraints, network
        self.labels: Labels = constraints.together
        self.opinions: csr_array | None = None  # what other evidence adds to some pairs' log-odds
        self.near = np.ones(links.shape[0], bool)
        self.points = points
        one = np.ones(len(self.labels), np.float32)
        self._alone = Groups(one, one, one, points.mean, points.spread, self.links.sum(axis=1))
        rows, closest = np.arange(len(one)), _row_argmax(self.links)
        self._nearest = [
            np.quantile(pair_dots(view, view, rows, closest), [0.5, 0.9])
            for view in (points.unit, points.raw)
        ]
        total = points.raw.sum(axis=0, dtype=np.float64)
        self._raw_mean = (float(total @ total) - len(one)) / (len(one) * (len(one) - 1))

    def focus(self, near: NDArray[np.bool_]) -> None:
        """From now on, move only these utterances and merge only the groups that hold them."""
        edges = self.links.tocoo()
        keep = near[edges.coords[0]] | near[edges.coords[1]]
        self.near = near
        self.links = csr_array(
            (edges.data[keep], tuple(end[keep] for end in edges.coords)), edges.shape
        )

    def settle(self) -> None:
        """Finish a partition whose sure merges are made."""
        self.merge(0.8)
        self.reassign(0.5)
        self.revise()

    def revise(self) -> None:
        """The last pass. Merging asks for better than even odds, as a wrong join costs more."""
        self.merge(0.55)
        self.reassign(0.5)

    def merge(self, *probabilities: float) -> None:
        """Join pairs of groups while they are this likely to be one speaker, surest first."""
        sums, raw_sums, graph = self.points.unit, self.points.raw, self.links
        if (self.labels != np.arange(len(sums))).any():
            members = membership(self.labels)
            sums, raw_sums, graph = members @ sums, members @ raw_sums, members @ graph @ members.T
        if len(sums) < len(self.labels):
            # The sessions of a large speaker can each fill their own neighbour lists.
            close = self._centroid_graph(sums)
            graph = graph + close + close.T
        for probability in probabilities:
            while len(sums) > 1:
                joined = self._match(sums, raw_sums, graph, logit(probability))
                members = membership(joined)
                merges = len(sums) - members.shape[0]
                if merges == 0:
                    break
                self.labels = joined[self.labels]
                graph = members @ graph @ members.T
                sums = members @ sums
                raw_sums = members @ raw_sums
                # A later call takes the stragglers; a round for so few costs as much as any.
                if merges < len(sums) // 500:
                    break

    def reassign(self, probability: float) -> None:
        """Lift out each utterance and put it with its likeliest group, or alone."""
        self.labels = self.constraints.seat(self.chances(), self.labels, probability)

    def chances(self) -> csr_array:
        """Return the probability that each utterance belongs with (the rest of) each group."""
        members = membership(self.labels)
        sums, raw_sums = members @ self.points.unit, members @ self.points.raw
        groups = self._groups(sums, raw_sums)
        close = self._centroid_graph(sums)
        graph = (self.links @ members.T + _TRACE * members.T + close[self.labels]).tocoo()
        row, group = graph.coords
        keep = self.near[row] & ((self.labels[row] != group) | (groups.size[group] > 1))
        row, group, mass = row[keep], group[keep], graph.data[keep]

        own = (self.labels[row] == group).astype(np.float32)
        dot = pair_dots(self.points.unit, sums, row, group)
        energy = groups.energy[group] - own * (2 * dot - 1)
        rivals, ranks = rank_rivals(
            np.searchsorted(row, np.arange(len(self.labels) + 1)),
            centroid_cosine(dot - own, np.float32(1), energy),
            groups.size[group] - own,
        )
        keep = (ranks < _CHOICES) | (own > 0)
        row, group, mass, own, dot, energy = (a[keep] for a in (row, group, mass, own, dot, energy))
        raw_dot = pair_dots(self.points.raw, raw_sums, row, group)
        lifted = take(self._alone, row)
        rest = Groups._make(
            whole - own * part for whole, part in zip(take(groups, group), lifted, strict=True)
        )._replace(energy=energy, raw_energy=groups.raw_energy[group] - own * (2 * raw_dot - 1))
        group_rivals = self._rivals(close, sums, groups)[0]
        log_odds = self._judge(
            (row, group),
            (lifted, rest),
            (take(rivals, row), take(group_rivals, group)),
            Ties(dot - own, raw_dot - own, mass),
            self._context(groups, rivals, self.near & (groups.size[self.labels] <= _SMALL)),
            moving=True,
        )
        log_odds -= self.constraints.move_cost(self.labels, row, group)
        log_odds += self._opinion(np.arange(len(self.labels)), row, group)
        return csr_array((expit(log_odds) + _TRACE**2, (row, group)), graph.shape)

    def cohesion(self) -> float:
        """The typical cosine of two utterances of one speaker."""
        members = membership(self.labels)
        groups = self._groups(members @ self.points.unit, members @ self.points.raw)
        return self._cohesions(groups)[0]

    def _match(self, sums: Floats, raw_sums: Floats, graph: csr_array, floor: float) -> Labels:
        """Pair groups off, and return each one's new label."""
        groups = self._groups(sums, raw_sums)
        rivals, (row, column, mass, dot, ranks) = self._rivals(graph, sums, groups)
        near = np.bincount(self.labels, self.near) > 0
        keep = np.flatnonzero((ranks < _JUDGED_RANKS) & near[row] & near[column])
        order = np.lexsort((groups.spread, groups.size)).argsort()
        swap = order[row[keep]] > order[column[keep]]
        small = np.where(swap, column[keep], row[keep])
        large = np.where(swap, row[keep], column[keep])
        once = np.unique(small.astype(np.int64) * len(sums) + large, return_index=True)[1]
        keep, small, large = keep[once], small[once], large[once]
        log_odds = self._judge(
            (small, large),
            (take(groups, small), take(groups, large)),
            (take(rivals, small), take(rivals, large)),
            Ties(dot[keep], pair_dots(raw_sums, raw_sums, small, large), mass[keep]),
            self._context(groups, rivals, near & (groups.size <= _SMALL)),
            moving=False,
        )
        log_odds += self._opinion(self.labels, small, large)
        likely = np.flatnonzero(log_odds > floor)
        log_odds[likely] -= self.constraints.merge_cost(self.labels, small[likely], large[likely])
        likely = likely[log_odds[likely] > floor]
        likely = likely[np.argsort(-log_odds[likely], kind="stable")]
        small, large = small[likely], large[likely]
        slight = groups.size[large] >= np.maximum(_HOST, _HOST_RATIO * groups.size[small])
        return self.constraints.pair_off(self.labels, small, large, slight)

    def _judge(
        self,
        pairs: tuple[Labels, Labels],
        sides: tuple[Groups, Groups],
        rivals: tuple[Rivals, Rivals],
        ties: Ties,
        context: Context,
        moving: bool,
    ) -> Floats:
        log_odds = np.empty(len(pairs[0]), np.float32)

        def judge(starts: Labels) -> None:
            for start in starts:
                rows = slice(start, start + _BATCH)
                features = group_features(
                    (take(sides[0], rows), take(sides[1], rows)),
                    (take(rivals[0], rows), take(rivals[1], rows)),
                    take(ties, rows),
                    context,
                    moving,
                )
                log_odds[rows] = self._log_odds(features, pairs[0][rows], pairs[1][rows], moving)

        in_threads(judge, np.arange(0, len(log_odds), _BATCH))
        return log_odds

    def _log_odds(self, features: Floats, first: Labels, second: Labels, moving: bool) -> Floats:
        """Training overrides this to see each question with its answer."""
        return self.network.log_odds(features)

    def _opinion(self, units: Labels, first: Labels, second: Labels) -> Floats | float:
        """The mean opinion on the pairs between a unit and a group. A pair sways one utterance."""
        if self.opinions is None or not len(first):
            return 0
        left, right = membership(units), membership(self.labels).T
        total, count = (
            (left @ pairs @ right)[first, second] for pairs in (self.opinions, self.opinions != 0)
        )
        return total / np.maximum(count, np.bincount(units)[first])

    def _centroid_graph(self, sums: Floats) -> csr_array:
        """Join each group of several utterances to the nearest such groups."""
        several = (np.bincount(self.labels) > 1) & (np.bincount(self.labels, self.near) > 0)
        rows = np.flatnonzero(several)
        ends = rows[nearest(unit_length(sums[rows]), _CENTROID_NEIGHBOURS)[0]]
        starts = np.append(0, np.cumsum(several)) * ends.shape[1]
        edges = ends.ravel().astype(np.int32), starts.astype(np.int32)
        return csr_array((np.full(ends.size, _TRACE), *edges), (len(sums),) * 2)

    def _groups(self, sums: Floats, raw_sums: Floats) -> Groups:
        size, _, _, mean, spread, mass = (
            np.bincount(self.labels, column).astype(np.float32) for column in self._alone
        )
        energy, raw_energy = (np.einsum("ij,ij->i", view, view) for view in (sums, raw_sums))
        return Groups(size, energy, raw_energy, mean, spread, mass)

    def _rivals(self, graph: csr_array, sums: Floats, groups: Groups) -> tuple[Rivals, tuple]:
        row = np.repeat(np.arange(len(sums), dtype=np.int32), np.diff(graph.indptr))
        between = row != graph.indices
        row, column, mass = row[between], graph.indices[between], graph.data[between]
        dot = pair_dots(sums, sums, row, column)
        rivals, ranks = rank_rivals(
            np.searchsorted(row, np.arange(len(sums) + 1, dtype=row.dtype)),
            centroid_cosine(dot, groups.energy[row], groups.energy[column]),
            groups.size[column],
        )
        return rivals, (row, column, mass, dot, ranks)

    def _cohesions(self, groups: Groups) -> list[float]:
        """The mean cosine within groups, adapted and raw; with few repeats, that of close pairs."""
        size, energies = groups.size, (groups.energy, groups.raw_energy)
        repeats = size.sum() - len(size)
        return [
            float((np.sum((energy - size) / size) + 3 * close[1]) / (repeats + 3))
            for energy, close in zip(energies, self._nearest, strict=True)
        ]

    def _context(self, groups: Groups, rivals: Rivals, small: NDArray[np.bool_]) -> Context:
        size, cohesion = groups.size, self._cohesions(groups)
        rivals = take(rivals, np.flatnonzero(small)) if small.any() else rivals
        low, median, high = np.quantile(rivals.best, [0.1, 0.5, 0.9])
        return Context(
            cohesion=cohesion[0],
            raw_cohesion=cohesion[1],
            nearest=self._nearest[0][0],
            raw_nearest=self._nearest[1][0],
            raw_mean=self._raw_mean,
            spread=np.mean(groups.spread / size),
            log_utterances=np.log(size.sum()),
            log_groups=np.log(len(size)),
            alone=np.mean(size == 1),
            grouped=float(size[size > 1].sum() / size.sum()),
            small=np.log((np.sum((size > 1) & (size <= _SMALL)) + 1) / (np.sum(size == 1) + 1)),
            rival_low=low,
            rival_median=median,
            rival_high=high,
            rival_lead=np.mean((rivals.best - rivals.background) ** 2) ** 0.5,
        )


def _row_argmax(matrix: csr_array) -> Labels:
    ranks = rank_rivals(matrix.indptr, matrix.data, matrix.data)[1]
    return matrix.indices[ranks == 0]
