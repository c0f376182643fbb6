"""Lists of recordings: Kaldi's wav.scp, Lhotse's manifests, and tables of files.

Reading one runs no command and opens no URL.
"""

import gzip
import json
import os
import re
import unicodedata
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path
from typing import Any

from graphmine.audio.sources import COMPANIONS
from graphmine.errors import GraphmineError
from graphmine.formats.tables import MAX_BYTES, Row, read_lines, read_text, split_rows

_LHOTSE = (".json", ".jsonl", ".json.gz", ".jsonl.gz")
_TABLES = (".csv", ".tsv", ".txt", ".lst", ".list")
_URL = re.compile(r"[A-Za-z][\w+.-]+://")
_FILE_NAME = re.compile(r"\.\w{1,5}$")
_SAMPLE_ROWS = 200
_NO_URLS = "it is a URL, and none is ever opened. Download the file and list its path"


class NoListError(GraphmineError):
    """A file of a list's suffix that names no recording, such as a README."""


@dataclass(frozen=True)
class Entry:
    """A recording's name, with its file, or the command that writes it, or why it has neither."""

    name: str
    file: Path | None = None
    command: str = ""
    problem: str = ""


def manifest_of(path: Path) -> Path | None:
    """Return the list that an input is or, for a Kaldi data directory, holds."""
    if path.is_dir():
        return path / "wav.scp" if (path / "wav.scp").is_file() else None
    return path if path.name.lower().endswith(("wav.scp", *_LHOTSE, *_TABLES)) else None


def read_manifest(path: Path) -> list[Entry]:
    """Return each recording once."""
    name = path.name.lower()
    read = _kaldi if name.endswith(".scp") else _table if name.endswith(_TABLES) else _lhotse
    entries: dict[str, Entry] = {}
    for entry in read(path):
        if entries.setdefault(entry.name, entry) != entry:
            raise GraphmineError(f"{path} has two recordings called {entry.name!r}. Rename one.")
    if not entries:
        raise NoListError(f"{path} names no recording that is there.")
    return list(entries.values())


def _kaldi(path: Path) -> Iterator[Entry]:
    for number, line in read_lines(path):
        name, *rest = line.split(maxsplit=1)
        if not rest:
            raise GraphmineError(f"{path}, line {number}: expected `recording file`.")
        if rest[0].endswith("|"):
            yield Entry(name, command=rest[0].removesuffix("|").strip())
        else:
            yield _listed(name, rest[0], path)


def _lhotse(path: Path) -> Iterator[Entry]:
    for number, item in enumerate(_json_items(path), 1):
        try:
            for recording in _recordings_in(item):
                yield _from_recording(recording, path)
        except (KeyError, TypeError, ValueError, RecursionError) as error:
            raise GraphmineError(
                f"{path}, item {number} is no Lhotse recording: it needs an `id`, and `sources` "
                "that each have a `type` and a `source`."
            ) from error


def _json_items(path: Path) -> list[Any]:
    try:
        if path.suffix.lower() == ".gz":
            with gzip.open(path, "rt", encoding="utf-8-sig") as file:
                text = file.read(MAX_BYTES // 4)
                if file.read(1):
                    raise GraphmineError(f"{path} unpacks to over the limit of 512 MB. Split it.")
        else:
            text = read_text(path)
        if ".jsonl" in path.name.lower():
            return [json.loads(line) for line in text.split("\n") if line.strip()]
        items = json.loads(text)
    except GraphmineError:
        raise
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, RecursionError) as error:
        raise GraphmineError(
            f"{path} is damaged, or not JSON ({error}). Write it again."
        ) from error
    return items if isinstance(items, list) else [items]


def _recordings_in(item: Any) -> Iterator[dict[str, Any]]:
    """Yield a recording, or those of a cut. Supervisions and features have none."""
    if not isinstance(item, dict):
        return
    if "sources" in item:
        yield item
    for inner in (item.get("recording"), item.get("cut"), *item.get("tracks", ())):
        yield from _recordings_in(inner)


def _from_recording(recording: dict[str, Any], path: Path) -> Entry:
    name, (first, *others) = str(recording["id"]), recording["sources"]
    name = name.encode(errors="backslashreplace").decode()
    kind, source = first["type"], first["source"]
    if kind in ("file", "command") and (not isinstance(source, str) or "\0" in source):
        raise ValueError
    if others:
        return Entry(name, problem="it has a file for each channel. Join them: sox -M A B OUT.wav")
    if kind == "file":
        return _listed(name, source, path)
    if kind == "command" and source.strip():
        return Entry(name, command=source.strip())
    return Entry(name, problem=_NO_URLS if kind == "url" else f"its source is of type {kind!r}")


def _table(path: Path) -> Iterator[Entry]:
    """Take the column that names the most files, whatever its header and the separator."""
    text = read_text(path)
    rows: list[Row] = [(number, [line]) for number, line in read_lines(path)]
    score, column = _best_column(rows, path)
    for separator in ",;\t|":
        own = _best_column(list(islice(split_rows(text, separator, path), _SAMPLE_ROWS)), path)
        if own[0] > score:
            (score, column), rows = own, list(split_rows(text, separator, path))
    if not score:
        return
    cells = [own[column] for _, own in rows if column < len(own) and own[column]]
    first = next(index for index, cell in enumerate(cells) if _is_found(cell, path))
    headings = {cell for cell in cells[:first] if not _FILE_NAME.search(cell)}
    cells = [cell.replace("\\", "/") for cell in cells if cell not in headings]
    whole = [Path(cell).parent for cell in cells if Path(cell).is_absolute()]
    top = os.path.commonpath(whole) if whole else ""
    for cell in cells:
        name = os.path.relpath(cell, top) if Path(cell).is_absolute() else cell.removeprefix("./")
        yield _listed(name, cell, path)


def _best_column(rows: list[Row], path: Path) -> tuple[int, int]:
    """Return the number of files in the column that has the most, and that column."""
    scores: dict[int, int] = {0: 0}
    for _, cells in rows[:_SAMPLE_ROWS]:
        for column, cell in enumerate(cells):
            if _is_found(cell, path):
                # A transcript or a link may stand beside each recording.
                weak = _URL.match(cell) or cell.lower().endswith(COMPANIONS)
                scores[column] = scores.get(column, 0) + (1 if weak else _SAMPLE_ROWS)
    column = max(scores, key=scores.__getitem__)
    return scores[column], column


def _is_found(cell: str, path: Path) -> bool:
    return bool(_URL.match(cell) or _locate(cell.replace("\\", "/"), path))


def _listed(name: str, text: str, path: Path) -> Entry:
    if _URL.match(text):
        return Entry(name, problem=_NO_URLS)
    if file := _locate(text, path):
        return Entry(name, file)
    return Entry(name, problem=f"there is no file {text!r}, which {path.name} names")


def _locate(text: str, manifest: Path) -> Path | None:
    """A path starts at the list's folder, the current one, or the recipe's, which is above it."""
    own, *above = manifest.absolute().parents
    # macOS spells accents in file names differently from other systems.
    spellings = [text, unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)]
    for folder, name in product((own, Path.cwd(), *above), dict.fromkeys(spellings)):
        if os.path.isfile(file := os.path.abspath(folder / name)):  # noqa: PTH100, PTH113
            return Path(file)
    return None
