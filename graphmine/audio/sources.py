"""Find the recordings below the user's folders and give each a name of its own."""

import hashlib
import os
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path

from graphmine.errors import GraphmineError

# What lies beside recordings. Any other file is tried, so an odd suffix loses no recording.
_SUFFIXES = (
    ".txt .md .rst .pdf .doc .docx .rtf .html .xml .json .jsonl .yaml .yml .toml .ini .log .db "
    ".csv .tsv .xls .xlsx .ods .rttm .uem .ctm .stm .lab .textgrid .eaf .srt .vtt .cue .phn .wrd "
    ".scp .ark .npz .npy .onnx .jpg .jpeg .png .gif .svg .py .sh .md5 .sha256 .m3u .m3u8 .pls"
)
COMPANIONS = tuple(_SUFFIXES.split())
_SYSTEM_FOLDERS = {"__MACOSX", "@eaDir", "$RECYCLE.BIN", "graphmine-workspace", "graphmine-demo"}


@dataclass(frozen=True)
class Source:
    """A file, and its POSIX path below the input folder."""

    path: Path
    name: str


def find_sources(inputs: list[Path]) -> list[Source]:
    """List every file given and every recording below the folders given, each once.

    Where two inputs hold the same name, the folders above go before it until the names differ.
    """
    depths: dict[Path, int] = {}
    for given in inputs:
        if not given.exists():
            raise GraphmineError(f"{given} does not exist. Give a recording or a folder of them.")
        top = Path(os.path.abspath(given))  # noqa: PTH100 - a link keeps its own name.
        if top.is_dir():
            for path in _walk(top, set()):
                depths.setdefault(path, len(path.relative_to(top).parts))
        else:
            depths.setdefault(top, 1)
    while True:
        names = {path: _name(path, depth) for path, depth in depths.items()}
        uses = Counter(names.values())
        shared = [p for p, name in names.items() if uses[name] > 1 and depths[p] < len(p.parts)]
        if not shared:
            return [Source(path, _apart_from_ids(name, uses)) for path, name in names.items()]
        for path in shared:
            depths[path] += 1


def content_hash(path: Path) -> str:
    """Return the SHA-256 of the file's bytes, by which a moved or copied file is known."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _name(path: Path, depth: int) -> str:
    # A name in an old encoding must still be text that can be stored and printed.
    return os.fsencode(Path(*path.parts[-depth:]).as_posix()).decode(errors="backslashreplace")


def _apart_from_ids(name: str, names: Container[str]) -> str:
    """Keep a file called `a.wav#1` from taking the id of the first voice in `a.wav`."""
    stem, _, number = name.rpartition("#")
    return f"./{name}" if number.isdigit() and stem in names else name


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    if folder.resolve() in seen:
        return
    seen.add(folder.resolve())
    try:
        entries = sorted(folder.iterdir())
    except OSError:
        yield folder  # It is then refused by name, and the rest go on.
        return
    for path in entries:
        if path.name.startswith(".") or path.name in _SYSTEM_FOLDERS:
            continue
        if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises where it may not look.
            yield from _walk(path, seen)
        elif path.suffix.lower() not in COMPANIONS:
            yield path
