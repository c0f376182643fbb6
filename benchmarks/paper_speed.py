"""Time the paper's 136 features at the paper's size, beside the plain dense NumPy and SciPy way.

    python -m benchmarks.paper_speed SHARED [--utterances 13000] [--trials 400000]

The vectors are simulated from the covariances of `phone`, ten for each speaker. Ours is timed in
full. The plain way is timed on the trials of a few utterances, and scaled to all; what it does
once for a graph is timed in full. Its values are checked against ours.
"""

import argparse
import resource
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from benchmarks.sets import load_set
from benchmarks.simulation import Extractor
from graphmine.relational import paper
from graphmine.scoring.comparison import Comparison
from graphmine.scoring.trials import draw_pairs

SOURCES, WALKS = 16, 256  # A matrix product needs many rows to reach its full speed.


class Plain:
    """Dense matrices, rows gathered for each trial, SciPy's Dijkstra and matrix products."""

    def __init__(self, comparison: Comparison) -> None:
        self.sources = np.unique(comparison.first)
        self.part = np.flatnonzero(np.isin(comparison.first, self.sources[:SOURCES]))
        self.first, self.second = comparison.first[self.part], comparison.second[self.part]
        self.scale = len(comparison.first) / len(self.part)
        self.seconds: Counter[str] = Counter()
        with self.timed("graphs"):
            self.scores = comparison.unit @ comparison.unit.T
            np.fill_diagonal(self.scores, -2)
            self.ranked = np.sort(self.scores)[:, -np.array(paper.KS)]

    @contextmanager
    def timed(self, what: str, scale: float = 1) -> Iterator[None]:
        start = perf_counter()
        yield
        self.seconds[what] += scale * (perf_counter() - start)  # type: ignore[assignment]

    def features(self) -> Iterator[tuple[str, NDArray]]:
        for k, cut in zip(paper.KS, self.ranked.T, strict=True):
            yield from self.neighbourhood(f"k{k}", cut)
        for floor in sorted({*paper.BINARY_FLOORS, *paper.WEIGHTED_FLOORS}):
            yield from self.neighbourhood(f"above{floor:g}", np.float32([floor]))
        for radius in paper.RADII:
            yield from self.paths(radius)

    def neighbourhood(self, graph: str, cut: NDArray) -> Iterator[tuple[str, NDArray]]:
        with self.timed("graphs"):
            linked = self.scores >= np.minimum(cut[:, None], cut)
            weights = self.scores * linked
            degree, norm = linked.sum(axis=1), np.sqrt(np.einsum("ij,ij->i", weights, weights))
            shares = [np.ones(len(norm)), 1 / np.log(degree.clip(2)), 1 / np.log(2 + norm)]
        with self.timed("neighbourhoods", self.scale):
            a, b = self.first, self.second
            both = (linked[a] & linked[b]).astype(np.float32)
            common, adamic, weighted_adamic = np.float32(shares) @ both.T
            inner = np.einsum("ij,ij->i", weights[a], weights[b])
            values = common, common / (degree[a] + degree[b] - common).clip(1), adamic, inner
            values += inner / (norm[a] * norm[b]).clip(1e-9), inner / (norm[a] + norm[b]).clip(1e-9)
            values += weighted_adamic, np.sqrt(norm[a] ** 2 + norm[b] ** 2 - 2 * inner)
        for feature, column in zip(paper.BINARY + paper.WEIGHTED, values, strict=True):
            if (name := f"{feature}@{graph}") in paper.NAMES:
                yield name, column / (len(norm) / 1000) ** paper.GROWTH.get(name, 0)

    def paths(self, radius: float) -> Iterator[tuple[str, NDArray]]:
        with self.timed("graphs"):
            lengths = np.sqrt(2 - 2 * self.scores)
            lengths *= lengths < radius
            graph, strength = csr_array(lengths).astype(float), lengths.sum(axis=1).clip(1e-9)
            moves = np.divide(lengths, strength[:, None], out=lengths)
        rows = np.searchsorted(self.sources, self.first)
        with self.timed("shortest paths", len(self.sources) / SOURCES):
            far, before = dijkstra(graph, indices=self.sources[:SOURCES], return_predecessors=True)
        hops, node = np.zeros(len(rows)), self.second
        while (going := (node >= 0) & (before[rows, node.clip(0)] >= 0)).any():
            hops, node = hops + going, np.where(going, before[rows, node.clip(0)], -1)
        with self.timed("walks", len(self.sources) / WALKS):
            chances = visits = moves[self.sources[:WALKS]]
            for _ in range(14):
                chances = chances @ moves
                visits = visits + chances
        there, length = visits[rows, self.second], far[rows, self.second]
        back = there * strength[self.first] / strength[self.second]
        yield f"shortest_path@within{radius:g}", np.exp2(-length)
        yield f"hops@within{radius:g}", np.exp2(-hops) * np.isfinite(length)
        yield f"nsm@within{radius:g}", (there + back) / 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--utterances", type=int, default=13_000)
    parser.add_argument("--trials", type=int, default=400_000)
    arguments = parser.parse_args()
    real = load_set(arguments.shared, "phone", "train")
    sizes, rng = np.full(arguments.utterances // 10, 10), np.random.default_rng(0)
    vectors, speakers = Extractor.like(real.vectors, real.speakers).draw(sizes, rng)
    targets = arguments.trials // 40
    first, second, _ = draw_pairs(speakers, targets, arguments.trials - targets)
    paper.paper_features(Comparison(vectors[:99], first[:9] % 99, second[:9] % 99))  # Compiles.

    comparison, start = Comparison(vectors, first, second), perf_counter()
    ours = paper.paper_features(comparison)
    seconds = perf_counter() - start
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
    print(f"{len(vectors):,} utterances, {len(first):,} trials: {seconds:.0f} s, {peak:.2f} GB")

    plain = Plain(comparison)
    agree = [
        np.isclose(ours[plain.part, paper.NAMES.index(name)], column, rtol=2e-3, atol=1e-6)
        for name, column in plain.features()
    ]
    total = sum(plain.seconds.values())
    parts = ", ".join(f"{what} {part:.0f}" for what, part in plain.seconds.items())
    print(f"Plain, scaled from a part: {total:.0f} s ({parts}), {total / seconds:.1f} times ours")
    print(f"{np.mean(agree):.3%} of {len(agree)} features on {len(plain.part)} trials agree")


if __name__ == "__main__":
    main()
