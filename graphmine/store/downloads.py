"""Where Neo4j and Java are kept, for all of a user's workspaces."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def download_folder() -> Path:
    folder = Path(os.environ.get("GRAPHMINE_CACHE") or user_cache_path("graphmine")).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    return folder
