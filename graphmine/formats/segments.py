"""Kaldi's `segments`: the recording and the times of each segment."""

import math
from pathlib import Path
from typing import NamedTuple

from graphmine.errors import GraphmineError
from graphmine.formats.tables import read_lines


class Segment(NamedTuple):
    recording: str
    start: float
    end: float


def is_segments_file(path: Path) -> bool:
    return f".{path.name}".lower().endswith((".seg", ".segments")) and path.is_file()


def read_segments(path: Path) -> dict[str, Segment]:
    segments: dict[str, Segment] = {}
    for number, line in read_lines(path):
        try:
            name, recording, start, end = line.split()
            segment = Segment(recording, float(start), float(end))
            if not 0 <= segment.start < segment.end < math.inf:
                raise ValueError
        except ValueError:
            raise GraphmineError(
                f"{path}, line {number} is not a segment: {line[:80]!r}. It should read `segment "
                "recording start end`, in seconds with a decimal point, the end after the start."
            ) from None
        if segments.setdefault(name, segment) != segment:
            raise GraphmineError(f"{path}, line {number}: {name!r} is there twice. Rename one.")
    if not segments:
        raise GraphmineError(f"{path} has no segments.")
    return segments
