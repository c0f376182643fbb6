"""Tables and lists as people save them, and CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TextIO

import pandas as pd

from graphmine.errors import GraphmineError
from graphmine.formats.files import replacing

MAX_BYTES = 2**31
MAX_COLUMNS = 1000
MAX_CELLS = 50_000_000
_SEPARATORS = ",;\t| "
HEADER_WITHIN = 30  # Rows of titles and notes that may stand above the header.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")

Row = tuple[int, list[str]]


def read_text(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise GraphmineError(f"{path} is larger than the limit of 2 GB. Split it.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise GraphmineError(f"{path} is not UTF-8 text. Save it as UTF-8 (CSV UTF-8).") from error
    if "\0" in text:
        raise GraphmineError(f"{path} holds NUL bytes. Save it as UTF-8 (CSV UTF-8).")
    return text


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Yield each line that is not blank, stripped, with its number."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if stripped := line.strip():
            yield number, stripped


def read_table(path: Path, columns: Sequence[str] = ()) -> pd.DataFrame:
    """Read a table as text, indexed by line number. An empty cell is an empty string.

    The header is the first row that has all of `columns`, in any letter case, and they come back
    spelled as asked. With no `columns`, it is the first of the widest rows.
    """
    table = parse_table(read_text(path), columns, path)
    if table is None:
        wanted = f"the columns {', '.join(columns)}" if columns else "column names"
        raise GraphmineError(f"{path} has no header row with {wanted}. Add one.")
    return table


def parse_table(text: str, columns: Sequence[str], path: Path) -> pd.DataFrame | None:
    """Do as `read_table` does with a file's text, but give None where no header is found."""
    spelling = {folded(column): column for column in columns}
    headers = [
        (sum(map(bool, cells)), -line, -_SEPARATORS.index(separator), separator, cells)
        for separator in (_SEPARATORS if len(columns) > 1 else _SEPARATORS.strip(" "))
        for line, cells in islice(split_rows(text, separator, path), HEADER_WITHIN)
        if spelling.keys() <= set(map(folded, cells))
    ]
    if not headers:
        return None
    _, above, _, separator, header = max(headers)
    if any(header[MAX_COLUMNS:]):
        raise GraphmineError(f"{path} has over {MAX_COLUMNS:,} columns, the limit. Leave some out.")
    header = header[:MAX_COLUMNS]
    if len(header) * text.count("\n") > MAX_CELLS:
        raise GraphmineError(f"{path} has over {MAX_CELLS:,} cells, the limit. Split it.")
    names = [spelling.get(folded(cell), cell) for cell in header]
    for name in filter(None, names):
        if names.count(name) > 1:
            raise GraphmineError(f"{path} has two columns named {name!r}. Rename one.")
    rows = {}
    for line, cells in split_rows(text, separator, path):
        if line <= -above or cells == header:
            continue
        if any(cells[len(names) :]):
            raise GraphmineError(
                f"{path}, line {line} has {len(cells)} cells under a header of {len(names)}. "
                f"Put quotes around a value that holds {separator!r}."
            )
        rows[line] = cells[: len(names)] + [""] * (len(names) - len(cells))
    table = pd.DataFrame(list(rows.values()), index=list(rows), columns=names, dtype=str)
    return table.loc[:, table.columns != ""]


def split_rows(text: str, separator: str, path: Path) -> Iterator[Row]:
    """Yield the line number and stripped cells of each row that is not empty."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield reader.line_num, [_unguarded(c) if c[:1] == "'" else c for c in cells]
    except csv.Error as error:
        raise GraphmineError(f"{path}, line {reader.line_num}: {error}.") from error


def write_csv(frame: pd.DataFrame, target: Path | TextIO) -> None:
    """Write CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if isinstance(target, Path):
        with replacing(target) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
            write_csv(frame, file)
        return
    safe = frame.rename(columns=_guarded)
    for position, dtype in enumerate(frame.dtypes):
        if dtype.kind == "O":
            cells = [_guarded(cell) for cell in frame.iloc[:, position]]
            safe.isetitem(position, pd.array(cells, dtype=object))
    safe.to_csv(target, index=False, lineterminator="\n")


def folded(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.lstrip("# ").casefold())


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if _FORMULA.match(cell) else cell
