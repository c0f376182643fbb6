"""Find who is who, and who spoke with whom, in a collection of recordings."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from graphmine.errors import GraphmineError

if TYPE_CHECKING:
    from graphmine.speakers.miner import SpeakerMiner
    from graphmine.workspace import Workspace

__all__ = ["GraphmineError", "SpeakerMiner", "Workspace"]

# Imported on first use: the command line must start without NumPy or the Neo4j driver.
_LAZY = {"SpeakerMiner": "graphmine.speakers.miner", "Workspace": "graphmine.workspace"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'graphmine' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)
