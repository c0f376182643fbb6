"""RTTM, the NIST form for who speaks when."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from graphmine.errors import GraphmineError
from graphmine.formats.files import replacing
from graphmine.formats.tables import read_lines


class Turn(NamedTuple):
    """One stretch of one voice, in seconds. Channels count from 1."""

    recording: str
    channel: int
    start: float
    end: float
    speaker: str


def read_rttm(path: Path) -> list[Turn]:
    """Read the SPEAKER lines that have a length. Channel 0 or <NA>, as some tools write, is 1."""
    turns = []
    for number, line in read_lines(path):
        fields = line.split()
        if fields[0].upper() != "SPEAKER":
            continue
        try:
            turns.append(_turn(fields))
        except ValueError:
            raise GraphmineError(
                f"{path}, line {number} is not a turn: {line[:80]!r}. It should read `SPEAKER "
                "recording channel start length <NA> <NA> speaker <NA> <NA>`, with times in "
                "seconds, a decimal point, and no space within a name."
            ) from None
    if not turns:
        raise GraphmineError(f"{path} has no SPEAKER line, so it is not an RTTM file of turns.")
    return [turn for turn in turns if turn.end > turn.start]


def write_rttm(turns: Iterable[Turn], path: Path) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        for turn in turns:
            file.write(
                f"SPEAKER {_field(turn.recording)} {turn.channel} {turn.start:.3f} "
                f"{turn.end - turn.start:.3f} <NA> <NA> {_field(turn.speaker)} <NA> <NA>\n"
            )


def recording_ids(paths: Iterable[str]) -> dict[str, str]:
    """Name each recording after its file: its stem, or as much of its path as tells it apart."""
    forms = {path: _forms(path) for path in sorted(paths)}
    uses = Counter(form for own in forms.values() for form in set(own))
    ids = {}
    for position, (path, own) in enumerate(forms.items(), 1):
        ids[path] = next((form for form in own if uses[form] == 1), f"{own[-1]}~{position}")
    return ids


def _forms(path: str) -> list[str]:
    file = PurePosixPath(path)
    return [_field(form) for form in (file.stem, path.removesuffix(file.suffix), path)]


def _field(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f]", "_", text)


def _turn(fields: list[str]) -> Turn:
    _, recording, channel, start, length, _, _, speaker, *rest = fields
    if len(rest) > 2 or not (0 <= float(start) < math.inf and 0 <= float(length) < math.inf):
        raise ValueError
    number = {"<NA>": 1, "A": 1, "B": 2}.get(channel.upper()) or max(int(channel), 1)
    return Turn(recording, number, float(start), float(start) + float(length), speaker)
