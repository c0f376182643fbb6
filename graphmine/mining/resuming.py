"""A run's request stays on disk until the run has finished.

The database knows only what was stored. This knows what was meant to be, so that half of a folder
is never taken for all of it.
"""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphmine.errors import FaultError, GraphmineError
from graphmine.feedback import Feedback, some
from graphmine.formats.files import replacing
from graphmine.store.folder import WorkspaceFolder

if TYPE_CHECKING:
    from graphmine.mining.run import Request

# Only these are kept. Leave to run commands, or to send audio away, is given anew each time.
_PATHS = ("metadata", "rttm")
_VALUES = {"embedder": str, "key": str, "similar": int, "synthetic": bool, "rerank": bool}
_VALUES |= {"keep_replayed": bool}


def resumed(folder: WorkspaceFolder, request: Request, feedback: Feedback) -> Request:
    """Return the stopped run's request in place of an empty one, and otherwise `request`."""
    stopped = _read(folder)
    if not stopped or folder.is_being_mined():
        return request
    named = [*stopped["inputs"], *(stopped[name] for name in _PATHS if name in stopped)]
    if _kept(request) != _kept(type(request)()):
        if rest := [str(path) for path in stopped["inputs"] if str(path) not in _inputs(request)]:
            feedback.say(f"A stopped run may have stored only part of {some(rest)}.")
        return request
    if gone := [str(path) for path in named if not path.exists()]:
        raise GraphmineError(
            f"The stopped run read {some(gone)}, which is gone. Give `mine` its new place, or "
            f"delete {folder.unfinished} to mine only what is stored."
        )
    if named:
        feedback.say(f"Going on with the stopped run on {some(list(map(str, named)))}.")
    return replace(request, **stopped)


@contextmanager
def unfinished(folder: WorkspaceFolder, request: Request, feedback: Feedback) -> Iterator[None]:
    """Keep the request until the block has succeeded or refused it. Hold the workspace's lock."""
    earlier = folder.unfinished.read_bytes() if folder.unfinished.exists() else None
    _write(folder, json.dumps(_kept(request)).encode())
    try:
        yield
    except KeyboardInterrupt:
        feedback.say("Stopped. What was finished is kept: run the same command again to go on.")
        raise
    except GraphmineError as error:
        if not isinstance(error, FaultError):
            _write(folder, earlier)
        raise
    _write(folder, None)
    shutil.rmtree(folder.journal, ignore_errors=True)


def _inputs(request: Request) -> list[str]:
    return [str(path.absolute()) for path in request.inputs]


def _kept(request: Request) -> dict[str, Any]:
    fields = {name: value for name, value in vars(request).items() if value is not None}
    kept = {name: fields[name] for name in _VALUES if name in fields}
    kept |= {name: str(fields[name].absolute()) for name in _PATHS if name in fields}
    if request.embedder not in ("auto", "neural", "tv"):
        kept["embedder"] = str(Path(request.embedder).expanduser().absolute())
    return kept | {"inputs": _inputs(request)}


def _read(folder: WorkspaceFolder) -> dict[str, Any] | None:
    try:
        kept = json.loads(folder.unfinished.read_bytes())
        fields = {name: kind(kept[name]) for name, kind in _VALUES.items() if name in kept}
        fields |= {name: Path(kept[name]) for name in _PATHS if name in kept}
        return fields | {"inputs": list(map(Path, kept["inputs"]))}
    except FileNotFoundError, NotADirectoryError:
        return None
    except (ValueError, TypeError, KeyError, OverflowError) as error:
        raise GraphmineError(
            f"{folder.unfinished} is damaged. Delete it, and give `mine` its last input again."
        ) from error


def _write(folder: WorkspaceFolder, content: bytes | None) -> None:
    if content is None:
        folder.unfinished.unlink(missing_ok=True)
    else:
        with replacing(folder.unfinished) as scratch:
            scratch.write_bytes(content)
