"""Kaldi archives and script files of speaker vectors.

Kaldi's own readers run any command that a script file names, so the formats are read here.
"""

import mmap
import os
import re
import struct
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from graphmine.errors import GraphmineError
from graphmine.formats.tables import read_lines

Entry = tuple[str, NDArray[np.floating]]

_KEY = re.compile(rb"(?:\xef\xbb\xbf)?\s*([^\s\0]{1,4096})[ \t]")
_BINARY = re.compile(rb"\0B(FV|DV|FM|DM|CM|CM2|CM3) ")
_TEXT = re.compile(rb"\s*\[([^\]]*)\]")
_END = re.compile(rb"\s*\Z")


def read_ark(path: Path) -> Iterator[Entry]:
    """Yield the id and vector of each entry of a binary, text or compressed archive."""
    with _mapped(path) as archive:
        at = 0
        while not _END.match(archive, at):
            key = _KEY.match(archive, at)
            if not key:
                raise GraphmineError(f"{path} is not a Kaldi archive: no id at byte {at}.")
            name = key[1].decode(errors="backslashreplace")
            vector, at = _vector(archive, key.end(), f"{path}, entry {name!r}")
            yield name, vector


def read_scp(path: Path) -> Iterator[Entry]:
    """Yield the id and vector of each line `id archive:offset` or `id file`."""
    with ExitStack() as opened:
        archives: dict[str, mmap.mmap] = {}
        for number, line in read_lines(path):
            where = f"{path}, line {number}"
            name, *rest = line.split(maxsplit=1)
            if not rest or rest[0] == "-" or rest[0].endswith("|") or rest[0].startswith("|"):
                raise GraphmineError(
                    f"{where}: expected `id archive:offset`. Commands are never run: "
                    "write their output to an archive with Kaldi's copy-vector."
                )
            located = re.fullmatch(r"(.*):(\d{1,18})", rest[0])
            file, offset = located.groups() if located else (rest[0], "0")
            if file not in archives:
                if len(archives) >= 64:  # A file for each vector would use up the descriptors.
                    opened.close()
                    archives.clear()
                archives[file] = opened.enter_context(_mapped(_locate(file, path, where)))
            yield name, _vector(archives[file], int(offset), where)[0]


def _locate(file: str, script: Path, where: str) -> Path:
    """Kaldi's paths start at the recipe's folder, which is the current one or above the script."""
    for folder in (Path(), *script.resolve().parents):
        if os.path.isfile(folder / file):  # noqa: PTH113 (Path's raises on too long a name)
            return folder / file
    raise GraphmineError(f"{where}: there is no file {file!r}. Mend the path, or give the .ark.")


def _mapped(path: Path) -> mmap.mmap:
    if not path.stat().st_size:
        raise GraphmineError(f"{path} is empty.")
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _vector(archive: mmap.mmap, at: int, where: str) -> tuple[NDArray[np.floating], int]:
    """Read the object at a byte offset, and return it with the offset that follows it."""
    try:
        if binary := _BINARY.match(archive, at):
            matrix, end = _binary(archive, binary.end(), binary[1])
        elif text := _TEXT.match(archive, at):
            rows = [row.split() for row in text[1].strip().splitlines()]
            matrix, end = np.array(rows, np.float64, ndmin=2), text.end()
        else:
            raise ValueError("it is no Kaldi vector, and pickles are never loaded")
    except (ValueError, struct.error) as error:
        raise GraphmineError(f"{where} is cut off or cannot be read: {error}.") from error
    if min(matrix.shape) > 1:
        raise GraphmineError(
            f"{where} is a matrix of {matrix.shape[0]} by {matrix.shape[1]}, such as a file's "
            "frames. Give one speaker vector for each utterance (xvector.ark, ivector.ark)."
        )
    return matrix.ravel(), end


def _binary(archive: mmap.mmap, at: int, kind: bytes) -> tuple[NDArray[np.floating], int]:
    def take(dtype: str, *shape: int) -> NDArray:
        nonlocal at
        start, at = at, at + np.dtype(dtype).itemsize * shape[0] * shape[1]
        if min(shape) < 0 or at > len(archive):
            raise ValueError("the file ends before the vector does")
        return np.frombuffer(archive[start:at], dtype).reshape(shape)

    if not kind.startswith(b"C"):
        layout = struct.Struct("<xi" if kind.endswith(b"V") else "<xixi")
        shape = (1, *layout.unpack_from(archive, at))[-2:]
        at += layout.size
        return take("<f4" if kind.startswith(b"F") else "<f8", *shape), at

    low, span, rows, columns = struct.unpack_from("<ffii", archive, at)
    at += 16
    if kind == b"CM2":
        return low + span / 65535 * take("<u2", rows, columns), at
    if kind == b"CM3":
        return low + span / 255 * take("u1", rows, columns), at
    # Each column has its own quartiles, and a byte places a value between them.
    quartiles = low + span / 65535 * take("<u2", columns, 4)
    codes = take("u1", columns, rows)
    values = [np.interp(c, (0, 64, 192, 255), q) for c, q in zip(codes, quartiles, strict=True)]
    return np.array(values, ndmin=2).T, at
