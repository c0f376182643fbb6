"""Detection error trade-off plots (Martin et al. 1997)."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy.special import ndtri

from graphmine.report.figures import plain_text, save_figure
from graphmine.scoring.measures import det_curve, eer

Curves = Mapping[str, tuple[NDArray, NDArray]]

_TICKS = np.array([0.01, 0.1, 0.5, 2, 5, 10, 20, 40, 60, 80])


def plot_det(path: Path, panels: Mapping[str, Curves], columns: int = 2) -> None:
    """Draw a panel for each title, with a curve for each named (scores, is_target)."""
    columns = min(columns, len(panels))
    rows = -(-len(panels) // columns)
    figure = Figure(figsize=(5 * columns, 5 * rows), layout="constrained")
    places, labels = ndtri(_TICKS / 100), [f"{tick:g}" for tick in _TICKS]
    for number, (title, curves) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(rows, columns, number, title=title, aspect="equal")
        for name, (scores, is_target) in curves.items():
            rates = np.clip(det_curve(scores, is_target), 1e-9, 1 - 1e-9)
            label = plain_text(f"EER {eer(scores, is_target):.2f}%: {name}")
            axes.plot(*ndtri(rates), label=label)
        axes.axline((0, 0), slope=1, color="0.7", linewidth=0.8, linestyle=":")
        axes.set_xticks(places, labels)
        axes.set_yticks(places, labels)
        axes.set(xlim=places[[0, -1]], xlabel="False alarms (%)")
        axes.set(ylim=places[[0, -1]], ylabel="Misses (%)")
        axes.grid(color="0.9")
        axes.legend(loc="upper right")
    save_figure(figure, path)
