"""The report as one HTML file: the files in page/, plotly.js and the data."""

import base64
import hashlib
import json
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from string import Template
from typing import Any

import networkx as nx
import pandas as pd
from plotly.offline import get_plotlyjs

from graphmine.formats.files import replacing

_PAGE = Path(__file__).with_name("page")
_SCRIPTS = ("elements.js", "model.js", "network.js", "speaker.js", "review.js", "main.js")


def write_document(
    path: Path,
    title: str,
    network: nx.Graph,
    appearances: pd.DataFrame,
    review: pd.DataFrame,
    clips: Mapping[str, bytes],
) -> None:
    """Write the page so that only its owner can read it. `clips` are MP3, by utterance."""
    data = {
        "title": title,
        "made": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        "speakers": [{"id": id, **node} for id, node in network.nodes(data=True)],
        "contacts": list(network.edges),
        "appearances": _table(appearances.drop(columns="end")),
        "review": _table(review),
        "clips": [(id, base64.b64encode(clip).decode()) for id, clip in clips.items()],
    }
    library, script = get_plotlyjs(), "\n".join(map(_read, _SCRIPTS))
    page = Template(_read("index.html")).substitute(
        scripts=f"{_digest(library)} {_digest(script)}",
        style=_read("style.css"),
        # With no `<`, no name can end the element that holds the data.
        data=json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
        library=library,
        script=script,
    )
    with replacing(path) as scratch:
        scratch.touch(mode=0o600)
        scratch.write_text(page, encoding="utf-8", newline="")


def _table(frame: pd.DataFrame) -> dict[str, Any]:
    return json.loads(frame.to_json(orient="split", index=False, double_precision=3))


def _read(name: str) -> str:
    return (_PAGE / name).read_text(encoding="utf-8")


def _digest(script: str) -> str:
    """How a content security policy names the one script that it lets run."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
