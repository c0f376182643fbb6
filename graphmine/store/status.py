"""What a workspace holds, and how its last run ended."""

from contextlib import closing
from typing import Any

from graphmine.store import schema
from graphmine.store.folder import WorkspaceFolder
from graphmine.store.graph import is_finished


def read_status(folder: WorkspaceFolder) -> dict[str, Any]:
    settings = folder.settings
    status: dict[str, Any] = {"workspace": str(folder.path), "format": settings.format}
    before_any = {"last_run": _stopped(folder) if folder.unfinished.exists() else "none"}
    if folder.is_blank:
        return status | before_any
    with closing(folder.connect()) as database:
        status["server"] = database.address.uri
        collection = schema.read_collection(database, settings.id)
        if collection is None:
            return status | before_any
        status |= {"embedder": str(collection.extractor), "synthetic": collection.synthetic}
        status |= database.read("questions/counts")[0]
    run = collection.last_run
    ending = "finished" if is_finished(folder, collection) else _stopped(folder)
    return status | {"runs": run.number if run else 0, "last_run": ending}


def _stopped(folder: WorkspaceFolder) -> str:
    return "at work" if folder.is_being_mined() else "interrupted: `graphmine mine` finishes it"
