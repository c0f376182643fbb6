"""What a workspace holds, and how its last run ended."""

from contextlib import closing
from typing import Any

from graphmine.store import schema
from graphmine.store.folder import WorkspaceFolder


def read_status(folder: WorkspaceFolder) -> dict[str, Any]:
    settings = folder.settings
    status: dict[str, Any] = {"workspace": str(folder.path), "format": settings.format}
    if folder.is_blank:
        return status | {"last_run": "none"}
    with closing(folder.connect()) as database:
        status["server"] = database.address.uri
        collection = schema.read_collection(database, settings.id)
        if collection is None:
            return status | {"last_run": "none"}
        status |= {"embedder": str(collection.extractor), "synthetic": collection.synthetic}
        status |= database.read("questions/counts")[0]
    run = collection.last_run
    if run and run.state == "whole":
        ending = "finished"
    elif folder.is_being_mined():
        ending = "at work"
    else:
        ending = "interrupted: `graphmine mine` finishes it"
    return status | {"runs": run.number if run else 0, "last_run": ending}
