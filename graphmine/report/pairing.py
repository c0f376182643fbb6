"""A picture of two codebook graphs and their common subgraph."""

from pathlib import Path

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from graphmine.codebook.graphs import CodebookGraph
from graphmine.codebook.hybrid import Match
from graphmine.report.figures import plain_text, save_figure

_COLOURS = "#1f77b4", "#e4572e"


def plot_pairing(
    path: Path, names: tuple[str, str], graphs: tuple[CodebookGraph, CodebookGraph], match: Match
) -> None:
    """Draw the graphs side by side, on the two principal axes of their codewords together."""
    words = np.vstack([graph.words for graph in graphs])
    flat = (words - words.mean(axis=0)) @ np.linalg.eigh(np.cov(words.T))[1][:, :-3:-1]
    width = 1.15 * np.ptp(flat[:, 0])
    places = np.split(flat, [len(graphs[0].words)])
    places[1] = places[1] + [width, 0]

    figure = Figure(figsize=(13, 6.5), layout="constrained")
    axes = figure.add_subplot()
    axes.set_axis_off()
    links = np.stack([places[side][match.pairs[:, side]] for side in range(2)], axis=1)
    axes.add_collection(LineCollection(list(links), colors="0.55", linewidths=0.5, linestyles=":"))
    for side, (graph, place, colour) in enumerate(zip(graphs, places, _COLOURS, strict=True)):
        paired = np.isin(np.arange(len(place)), match.pairs[:, side])
        common = paired[graph.edges].all(axis=1)
        for edges, shade, weight in ((~common, "0.88", 0.6), (common, colour, 1.1)):
            lines = list(place[graph.edges[edges]])
            axes.add_collection(LineCollection(lines, colors=shade, linewidths=weight))
        xs, ys = place.T
        axes.scatter(xs[~paired], ys[~paired], s=25, color="white", edgecolors="0.6", zorder=3)
        label = plain_text(names[side])
        dots = axes.scatter(xs[paired], ys[paired], s=130, color=colour, zorder=4)
        figure.legend([dots], [label], loc="outside lower right" if side else "outside lower left")
        for number, vertex in enumerate(match.pairs[:, side], 1):
            x, y = place[vertex]
            axes.text(x, y, str(number), color="white", size=7, ha="center", va="center", zorder=5)
    axes.set_title(
        f"{len(match.pairs)} of {len(graphs[0].words)} codewords paired, numbered alike. "
        f"D_MCS {match.mcs:.3f}, hybrid distance {match.hybrid:.3f}"
    )
    save_figure(figure, path)
