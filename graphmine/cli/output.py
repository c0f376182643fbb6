"""Results on standard output; messages and progress on standard error."""

import re
import sys
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


# File names and metadata may hold escape sequences or direction overrides, which a terminal obeys.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


def printable(text: str) -> str:
    """Spell out the control characters of `text`, apart from line breaks."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def show(frame: pd.DataFrame, format: Format = Format.table) -> None:
    if format is Format.json:
        print(frame.to_json(orient="records", date_format="iso", default_handler=str))
    elif format is Format.csv:
        from graphmine.formats.tables import write_csv

        write_csv(frame, sys.stdout)
    else:
        print(_table(frame))


def progress[Item](
    iterable: Iterable[Item], description: str, total: int | None = None
) -> Iterator[Item]:
    """Yield from `iterable`, with a bar when standard error is a terminal."""
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    yield from track(iterable, description, total, console=console, disable=not console.is_terminal)


def _table(frame: pd.DataFrame) -> str:
    """Align numbers to the right and text to the left. No cell is cut short."""
    from rich.cells import cell_len

    columns = []
    for name, values in frame.items():
        cells = [_cell(name)] + [
            "" if missing else _cell(value)
            for value, missing in zip(values, values.isna(), strict=True)
        ]
        width = max(map(cell_len, cells))
        pad = str.rjust if values.dtype.kind in "iuf" else str.ljust
        columns.append([pad(cell, width + len(cell) - cell_len(cell)) for cell in cells])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def _cell(value: object) -> str:
    text = f"{value:.3f}" if isinstance(value, float) else str(value)
    return printable(text).replace("\n", "\\n")
