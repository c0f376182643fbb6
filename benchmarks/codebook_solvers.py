"""Table 1 and Figure 4 of Hautamäki et al., and the solvers' sizes and times on real codebooks.

python -m benchmarks.codebook_solvers SHARED [--figure FILE]
"""

import argparse
import time
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import special_ortho_group

from benchmarks.codebook_sessions import MINUTE, read_clips, session_speech
from graphmine.codebook import hybrid
from graphmine.codebook.cepstra import MFCC, kmeans_codebook
from graphmine.codebook.graphs import CodebookGraph
from graphmine.codebook.pairing import free_pairing, likeliest_partners, walk_profiles
from graphmine.codebook.search import local_search
from graphmine.codebook.systems import GraphSystem
from graphmine.report.figures import save_figure

SPEAKERS = 12
MOVES = 100, 300, 1000, 5000, 10_000


def graph_of(frames: np.ndarray, size: int) -> CodebookGraph:
    return CodebookGraph.of(kmeans_codebook(frames, size))


def rotations(first: np.ndarray, second: np.ndarray, size: int) -> pd.DataFrame:
    """Table 1. A codebook is turned by 45 degrees three times, each time in another plane."""
    rng, columns = np.random.default_rng(0), {}
    reference = graph_of(first, size)
    for name, frames in ("A", first), ("B", second):
        words = graph_of(frames, size).words
        for turn in range(4):
            graph = CodebookGraph.of(rng.permutation(words))
            match = hybrid.match_free(graph, reference)
            unaided = len(local_search(graph.adjacency, reference.adjacency, 5000))
            columns[f"{name}{turn}"] = {
                "TSE": hybrid.distortion(graph.words, reference.words),
                "D_MCS": match.mcs,
                "D_MCS, search with no start": 1 - unaided / size,
                "hybrid": match.hybrid,
            }
            plane = [turn, turn + 1]
            words[:, plane] = words[:, plane] @ np.array([[1, 1], [-1, 1]]) / np.sqrt(2)
    table = pd.DataFrame(columns)
    unit = table.at["TSE", "A1"]
    table.loc[["TSE", "hybrid"]] /= unit
    return table


def copies(voices: list[np.ndarray], size: int) -> str:
    rng, worst = np.random.default_rng(0), np.zeros(2)
    for frames in voices:
        graph = graph_of(frames, size)
        turn = special_ortho_group.rvs(frames.shape[1], random_state=rng)
        words = rng.uniform(0.1, 10) * rng.permutation(graph.words) @ turn + rng.normal(0, 20, 12)
        worst = np.maximum(worst, hybrid.match_free(CodebookGraph.of(words), graph)[1:])
    return (
        f"N = {size}: worst D_MCS {worst[0]:g}, worst hybrid {worst[1]:g} of {len(voices)} copies"
    )


def shuffled_random_graphs() -> pd.DataFrame:
    """Figure 4: the share of an Erdős-Rényi graph that is missed in its own shuffled copy."""
    rng, rows = np.random.default_rng(0), {}
    for size in 20, 32, 64, 128:
        missed = []
        for _ in range(10):
            graph = np.triu(rng.random((size, size)) < 10 / (size - 1), 1)
            graph, order = graph | graph.T, rng.permutation(size)
            copy = graph[np.ix_(order, order)]
            start = likeliest_partners(walk_profiles(graph), walk_profiles(copy))
            found = [local_search(graph, copy, moves) for moves in MOVES]
            found.append(local_search(graph, copy, MOVES[0], start=start))
            missed.append([100 * (1 - len(pairs) / size) for pairs in found])
        rows[size] = np.mean(missed, axis=0)
    return pd.DataFrame(rows, index=[*MOVES, "with a start"]).T


def real_pairs(voices: list[np.ndarray]) -> pd.DataFrame:
    rows = {}
    for anchored, size in [(False, n) for n in (20, 24, 64, 128, 256)] + [(True, 64)]:
        system = GraphSystem(anchored=anchored, size=size)
        pairs = list(combinations([system.model([frames]) for frames in voices], 2))
        solve = (lambda *two: hybrid.match_anchored(*two).pairs) if anchored else free_pairing
        solve(*pairs[0])
        started = time.process_time()
        found = [len(solve(*pair)) for pair in pairs]
        spent = 1000 * (time.process_time() - started) / len(pairs)
        name = "anchored" if anchored else "free"
        rows[name, size] = {"pairs": len(pairs), "vertices": np.mean(found), "CPU ms": spent}
    return pd.DataFrame(rows).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("shared", type=Path)
    parser.add_argument("--figure", type=Path)
    args = parser.parse_args()
    clips = read_clips(args.shared).query("long and split == 'eval' and corpus == 'test-clean'")
    clips = clips[clips["session"].isin(clips.drop_duplicates("speaker")["session"][:SPEAKERS])]
    voices = [MFCC(speech) for _, speech in session_speech(clips, MINUTE)]
    for size in 20, 64:
        print(f"Table 1, N = {size}", rotations(*voices[:2], size).round(2).to_string(), sep="\n")
    print(*(copies(voices, size) for size in (64, 128)), sep="\n")
    missed = shuffled_random_graphs()
    print("Figure 4: % of vertices missed, by moves", missed.round(1).to_string(), sep="\n")
    print(real_pairs(voices).round(2).to_string())
    if args.figure:
        figure = Figure(figsize=(6, 4), layout="constrained")
        axes = figure.add_subplot(xlabel="Moves", ylabel="Vertices missed (%)", xscale="log")
        for size, row in missed.iterrows():
            axes.plot(MOVES, row.iloc[:-1], "o-", label=f"N = {size}, no start")
        axes.axhline(missed["with a start"].max(), color="k", ls="--", label="any N, with a start")
        axes.legend()
        save_figure(figure, args.figure)


if __name__ == "__main__":
    main()
