"""Lists of ids, which come with a header or, as Kaldi and VoxCeleb write them, without."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from graphmine.errors import GraphmineError
from graphmine.formats.tables import HEADER_WITHIN, Row, folded, read_text, split_rows

MAX_LINES = 10_000_000

UTTERANCE: tuple[str, ...] = ("utterance", "utterance_id", "utt", "utt_id", "segmentid", "segment")
UTTERANCE += ("id", "path", "file", "filename", "file_name")
SPEAKER = ("speaker", "speaker_id", "spk", "spk_id", "subjectid", "label")
GROUP = ("group", "gender", "sex")
MODEL = ("modelid", "model", "model_id")

# For each field, the names that a header may give it, the most telling first.
Fields = Mapping[str, Sequence[str]]


class Listing(NamedTuple):
    path: Path
    header: dict[str, int] | None
    """The place of each field that the header names."""
    rows: list[Row]

    def column(self, place: int, what: str, may_be_empty: bool = False) -> list[str]:
        cells = [row[place] if place < len(row) else "" for _, row in self.rows]
        if not may_be_empty and "" in cells:
            raise self.error(cells.index(""), f"the {what} is missing")
        return cells

    def error(self, row: int, problem: str) -> GraphmineError:
        return GraphmineError(f"{self.path}, line {self.rows[row][0]}: {problem}.")

    def width(self, form: str, *allowed: int) -> int:
        """The number of cells that every row of a list with no header has."""
        usual = Counter(len(cells) for _, cells in self.rows).most_common(1)[0][0]
        for row, (_, cells) in enumerate(self.rows):
            if len(cells) != usual or usual not in allowed:
                raise self.error(
                    row,
                    f"expected {form} on every line, but found {' '.join(cells)[:80]!r}. Put "
                    "quotes around an id with a space in it, and # before a note",
                )
        return usual


def read_listing(
    path: Path, required: Fields, optional: Fields | None = None, only_top: bool = False
) -> Listing:
    """Read the rows below the header that has the `required` fields or, with none, all rows."""
    text = read_text(path)
    if text.count("\n") > MAX_LINES:
        raise GraphmineError(f"{path} has more than the limit of {MAX_LINES:,} lines. Split it.")

    def rows(text: str, separator: str) -> list[Row]:
        text = text.replace("\t", " ") if separator == " " else text
        found = list(split_rows(text, separator, path))
        for _, cells in found:
            while not cells[-1]:
                cells.pop()
        return found

    top = "\n".join(islice(filter(str.strip, text[:200_000].split("\n")), HEADER_WITHIN))
    text = text[: text.find("\n", 200_000) + 1 or None] if only_top else text
    samples = {separator: rows(top, separator) for separator in "\t;,| "}
    for separator, sample in samples.items():
        for above, (_, names) in enumerate(sample):
            places = _places(names, {**required, **(optional or {})})
            if required.keys() <= places.keys():
                body = [row for row in rows(text, separator)[above:] if row[1] != names]
                return _checked(Listing(path, places, _without_notes(body)), len(names))
    if path.suffix.lower() in (".csv", ".tsv") and any(map(_width, list(samples.values())[:-1])):
        del samples[" "]
    # In `a, b` the space belongs to the comma.
    elif all(cells[0][-1:] in ",;|" or cells[1:2] in ([","], [";"]) for _, cells in samples[" "]):
        samples[" "] = []
    separator = max(samples, key=lambda separator: _width(samples[separator]))
    listing = _checked(Listing(path, None, _without_notes(rows(text, separator))))
    wanted = [aliases[0] for aliases in required.values()]
    # Read as data, half a header would put another column in the missing one's place.
    if (set(wanted) - {"test"}) & set(map(folded, listing.rows[0][1])):
        raise listing.error(0, f"this header needs the columns {', '.join(wanted)}")
    return listing


def read_labels(path: Path, names: Sequence[str] = SPEAKER) -> dict[str, str]:
    """Read each utterance's label from a table with such a column, or from lines `id label`."""
    return labels_of(read_listing(path, {"utterance": UTTERANCE, "label": names}), names[0])


def labels_of(listing: Listing, what: str) -> dict[str, str]:
    if listing.header is None:
        listing.width(f"`utterance {what}`, or a header with those two names,", 2)
    places = listing.header or {"utterance": 0, "label": 1}
    ids = listing.column(places["utterance"], "utterance")
    labels: dict[str, str] = {}
    for row, label in enumerate(listing.column(places["label"], what, may_be_empty=True)):
        label = " ".join(normalize("NFC", label).split())  # What looks the same is the same.
        if (earlier := labels.setdefault(ids[row], label)) != label:
            raise listing.error(
                row, f"{ids[row]!r} has the {what} {label!r}, and {earlier!r} above"
            )
    return labels


def read_enrolment(path: Path) -> dict[str, list[str]]:
    """Read each model's utterances from lines `model utterance...`, or from NIST's table."""
    listing = read_listing(path, {"model": MODEL + SPEAKER, "utterance": UTTERANCE})
    places = listing.header or {"model": 0, "utterance": 1}
    names, firsts = (listing.column(places[field], field) for field in ("model", "utterance"))
    models: dict[str, list[str]] = {}
    for name, first, (_, cells) in zip(names, firsts, listing.rows, strict=True):
        models.setdefault(name, []).extend([first] if listing.header else filter(None, cells[1:]))
    return models


def _places(names: list[str], fields: Fields) -> dict[str, int]:
    spelled = [folded(name) for name in names]
    places: dict[str, int] = {}
    for field, aliases in fields.items():
        found = [spelled.index(alias) for alias in map(folded, aliases) if alias in spelled]
        if free := [place for place in found if place not in places.values()]:
            places[field] = free[0]
    return places


def _width(sample: list[Row]) -> int:
    """How many cells most rows have, or 0 if they are not split."""
    widths = Counter(len(cells) for _, cells in _without_notes(sample))
    usual = max(widths, key=lambda width: (widths[width], width), default=0)
    return usual if usual > 1 else 0


def _without_notes(rows: list[Row]) -> list[Row]:
    """A note starts with `#` and a space. An id such as `#1.wav` is none."""
    return [row for row in rows if row[1][0][:2] not in ("#", "# ")]


def _checked(listing: Listing, columns: int | None = None) -> Listing:
    if not listing.rows:
        raise GraphmineError(f"{listing.path} has no rows.")
    for row, (_, cells) in enumerate(listing.rows if columns else ()):
        if columns and len(cells) > columns:
            raise listing.error(
                row,
                f"{len(cells)} cells under a header of {columns}. Put quotes around a value "
                "that holds the separator",
            )
    return listing
