"""A table of facts about recordings or utterances, and which row belongs to which."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from graphmine.errors import GraphmineError
from graphmine.formats.tables import parse_table, read_table, read_text
from graphmine.formats.times import parse_times

STARTED_AT = "started_at"
_USUAL_KEYS = ("utterance", "recording", "path", "file", "filename", "file_name", "id")
_EXTENSION = re.compile(r"(?<=[^/])\.(?:[A-Za-z][A-Za-z0-9]{1,3}|3gp)$")

Names = Mapping[str, Sequence[str]]
"""For each id, its path below the input folder and then any other path that it goes by."""


@dataclass(frozen=True, eq=False)
class Metadata:
    """`table` is indexed by line. It holds text, but times or None under `started_at`."""

    path: Path
    table: pd.DataFrame
    key: str | None

    def key_choices(self) -> Iterator[list[str]]:
        """Yield the columns that may say whom a row is about, the likelier group first."""
        if self.key:
            yield [self.key]
            return
        yield [column for column in _USUAL_KEYS if column in self.table]
        yield [column for column in self.table if column not in (*_USUAL_KEYS, STARTED_AT)]


@dataclass
class Join:
    partners: dict[int, str] = field(default_factory=dict)
    """The id for each line that has one."""
    ambiguous: set[int] = field(default_factory=set)
    """Lines that fit several ids."""


def read_metadata(path: Path, key: str | None = None) -> Metadata:
    """Read a table. Column names become lower case, with `_` between their words."""
    text = read_text(path)
    # A known column marks the header, below whatever title or notes stand above it.
    for known in [key] if key else [*_USUAL_KEYS, STARTED_AT]:
        if (table := parse_table(text, [known], path)) is not None:
            break
    else:
        table = read_table(path, [key] if key else [])
    names = [property_name(column) for column in table.columns]
    if twice := [name for name in names if names.count(name) > 1]:
        raise GraphmineError(f"{path} has two columns that both mean {twice[0]!r}. Rename one.")
    if table.empty:
        raise GraphmineError(f"{path} has a header and no rows. It needs a row for each recording.")
    table = table.set_axis(names, axis=1).astype(object)
    if STARTED_AT in table:
        times = parse_times(table[STARTED_AT], path)
        table[STARTED_AT] = pd.Series(map(times.get, table.index), table.index, dtype=object)
    return Metadata(path, table, property_name(key) if key else None)


def join(cells: pd.Series, *groups: Names) -> Join:
    """Match cells to ids: by path or file name, then by stem, then in any letter case.

    An earlier group has the first pick, and a closer match keeps an id from a looser one.
    """
    result = Join()
    left = {line: _as_path(cell) for line, cell in cells.to_dict().items() if cell}
    for names in groups:
        for form in (str, _stem, _folded_stem):
            if not left:
                return result
            for lookup in _lookups(names, form):
                taken = set(result.partners.values())
                for line, cell in list(left.items()):
                    ids = lookup(form(cell))
                    if len(ids) > 1:
                        result.ambiguous.add(line)
                    elif ids - taken:
                        result.partners[line] = next(iter(ids))
                    else:
                        continue
                    del left[line]
    return result


def _lookups(names: Names, form: Callable[[str], str]) -> list[Callable[[str], set[str]]]:
    """Find the ids whose path is a cell, whose path ends with it, or whose path it ends with."""
    whole: dict[str, set[str]] = defaultdict(set)
    ends: dict[str, set[str]] = defaultdict(set)
    for id, paths in names.items():
        own = [form(_as_path(path)) for path in paths if path]
        whole[own[0]].add(id)
        for end in (end for path in own for end in _ends(path)):
            ends[end].add(id)
    return [
        lambda cell: whole.get(cell, set()),
        lambda cell: ends.get(cell, set()),
        lambda cell: next((whole[end] for end in _ends(cell) if end in whole), set()),
    ]


def _ends(path: str) -> Iterable[str]:
    parts = path.split("/")
    return ("/".join(parts[start:]) for start in range(len(parts)))


def _as_path(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\\", "/").removeprefix("./")


def _stem(path: str) -> str:
    return _EXTENSION.sub("", path)


def _folded_stem(path: str) -> str:
    return _stem(path).casefold()


def property_name(column: str) -> str:
    name = re.sub(r"\W+", "_", unicodedata.normalize("NFC", column).lower()).strip("_") or column
    return STARTED_AT if name == "startedat" else name
