"""Trial lists in Kaldi's, VoxCeleb's and NIST's forms, with or without the answers."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from graphmine.errors import GraphmineError
from graphmine.formats.lists import MODEL, Listing, read_listing

SIDES = {
    "enrol": ("enrol", "enroll", "enrol_id", "enroll_id", "enrollment", "enrolment", *MODEL),
    "test": ("test", "test_id", "segmentid", "segment", "segment_id"),
}
SIDES["enrol"] += ("utt1", "file1", "path1", "id1")
SIDES["test"] += ("utt2", "file2", "path2", "id2")
CHANNEL = {"channel": ("side", "channel")}

_ANSWER = {"answer": ("targettype", "target_type", "target", "is_target", "label", "answer", "key")}
_ANSWERS = dict.fromkeys(("target", "tgt", "true", "yes", "same", "1", "1.0"), True)
_ANSWERS |= dict.fromkeys(("nontarget", "non-target", "imp", "impostor", "false", "no"), False)
_ANSWERS |= dict.fromkeys(("different", "0", "0.0", "-1"), False)
_WITH_CHANNEL = re.compile(r"(.+):([abAB])")
_FORMS = "`enrol test`, `enrol test target|nontarget` or `1|0 enrol test`"


@dataclass(frozen=True, eq=False)
class Trials:
    path: Path
    lines: list[int]
    enrol: list[str]
    test: list[str]
    """Where NIST's list gives a channel, the second is `segment:b`."""
    is_target: NDArray[np.bool_] | None

    def __len__(self) -> int:
        return len(self.lines)

    def error(self, trial: int, problem: str) -> GraphmineError:
        return GraphmineError(f"{self.path}, line {self.lines[trial]}: {problem}")


def read_trials(path: Path) -> Trials:
    listing = read_listing(path, SIDES, CHANNEL | _ANSWER)
    places = listing.header or _guess_places(listing)
    answers = None
    if "answer" in places:
        cells = listing.column(places["answer"], "answer")
        known = [_ANSWERS.get(cell.lower()) for cell in cells]
        if None in known:
            row = known.index(None)
            raise listing.error(row, f"{cells[row]!r} is not an answer. Write {_FORMS}")
        answers = np.array(known, bool)
    return Trials(path, [line for line, _ in listing.rows], *sides_of(listing, places), answers)


def sides_of(listing: Listing, places: dict[str, int]) -> tuple[list[str], list[str]]:
    enrol, test = (listing.column(places[side], f"{side} id") for side in SIDES)
    if "channel" in places:
        channels = [cell.lower() for cell in listing.column(places["channel"], "channel")]
        test = [s if c == "a" else f"{s}:{c}" for s, c in zip(test, channels, strict=True)]
    return enrol, test


def spellings(test: str) -> list[str]:
    """The ids that recipes give the vector of one channel of a NIST segment."""
    segment, channel = m.groups() if (m := _WITH_CHANNEL.fullmatch(test)) else (test, "a")
    cases = channel.lower(), channel.upper()
    names = [f"{segment}{joint}{case}" for joint in ":_-" for case in cases]
    return [*names, segment] if cases[0] == "a" else names


def _guess_places(listing: Listing) -> dict[str, int]:
    width = listing.width(_FORMS, 2, 3, 4)
    columns = [[cells[place].lower() for _, cells in listing.rows] for place in range(width)]
    places = {"enrol": 0, "test": 1}
    if width == 2:
        return places
    if set(columns[2]) <= {"a", "b"} and (width == 4 or not set(columns[0]) <= {"0", "1"}):
        return places | {"channel": 2} | ({"answer": 3} if width == 4 else {})
    if set(columns[1]) <= {"m", "f"} and columns[2][0] not in _ANSWERS:  # NIST until 2010.
        return {"enrol": 0, "test": 2} | ({"answer": 3} if width == 4 else {})
    if width == 4:
        raise listing.error(0, f"four columns need a header with enrol and test. Or write {_FORMS}")
    first, last = (sum(cell in _ANSWERS for cell in columns[place]) for place in (0, 2))
    if first == last > 0 and all(cell.isdigit() for cell in columns[2]):
        raise listing.error(
            0, "the first or the last column could be the answer. Add a header: enrol test label"
        )
    return {"answer": 0, "enrol": 1, "test": 2} if first > last else places | {"answer": 2}
