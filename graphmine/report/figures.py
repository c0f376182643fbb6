"""What all plots share."""

from pathlib import Path

from matplotlib.figure import Figure

from graphmine.errors import GraphmineError
from graphmine.formats.files import replacing

_SUFFIXES = ".png", ".svg", ".pdf"


def plain_text(text: str) -> str:
    """Matplotlib takes text between dollar signs as a formula."""
    return text.replace("$", r"\$")


def save_figure(figure: Figure, path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise GraphmineError(f"The plot's name must end in {', '.join(_SUFFIXES)}: {path}.")
    with replacing(path) as scratch:
        figure.savefig(scratch, dpi=100)
