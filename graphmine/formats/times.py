"""A column of dates and times, as people and spreadsheets write them. No zone means UTC."""

import re
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd
from dateutil import parser

from graphmine.errors import GraphmineError

_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_UNIX = re.compile(r"\d{10}(\.\d+)?|\d{13}")
_NUMBER = re.compile(r"(?!\d{8}$|\d{12}$|\d{14}$)[\d,]+(\.\d+)?")  # But not 20260105 or the like.
_DAY_AND_MONTH = re.compile(r"(?<![\d/.:-])(\d\d?)[/.-] ?(\d\d?)[/.-] ?\d\d")
_MISSING = {"", "-", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "unknown", "\\n"}
_WAY_ON = "Write times like 2026-03-01 14:30, with +01:00 after them unless they are UTC."


def parse_times(cells: pd.Series, path: Path) -> dict[int, datetime]:
    """Return the time, in UTC, of each cell that has one. `cells` is indexed by line."""
    texts = {line: text for line, text in cells.to_dict().items() if text.lower() not in _MISSING}
    day_first = _is_day_first(texts, path)
    times = {}
    for line, text in texts.items():
        if _NUMBER.fullmatch(text) and not _UNIX.fullmatch(text):
            raise GraphmineError(
                f"{path}, line {line}: {cells.name} {text!r} is a bare number, perhaps a "
                f"spreadsheet's count of days. Format the column as dates. {_WAY_ON}"
            )
        try:
            time = _parse(text, day_first)
            times[line] = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
        except (ValueError, ArithmeticError) as error:
            raise GraphmineError(
                f"{path}, line {line}: {cells.name} {text!r} is not a date with its year, or has "
                f"a zone that is not an offset. {_WAY_ON}"
            ) from error
    return times


def _is_day_first(texts: dict[int, str], path: Path) -> bool:
    """Decide for the whole column, from dates such as 25/03/2026 that can be read one way only."""
    dates = [
        (int(match[1]), int(match[2]), f"line {line}: {text!r}")
        for line, text in texts.items()
        if (match := _DAY_AND_MONTH.search(text))
    ]
    day_first = next((where for first, _, where in dates if first > 12), None)
    month_first = next((where for _, second, where in dates if second > 12), None)
    unclear = next((where for first, second, where in dates if first != second), None)
    if day_first and month_first:
        raise GraphmineError(
            f"{path} has the day first ({day_first}) and the month first ({month_first}). {_WAY_ON}"
        )
    if unclear and not (day_first or month_first):
        raise GraphmineError(
            f"{path}, {unclear} is ambiguous: the day or the month may come first. {_WAY_ON}"
        )
    return bool(day_first)


def _parse(text: str, day_first: bool) -> datetime:
    if _ISO.match(text) and not text[-1].isalpha():
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            pass
    if _UNIX.fullmatch(text):
        return datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
    # dateutil reads GMT+1 as POSIX does, with the sign the wrong way round.
    text = re.sub(r"(?i)(?:GMT|UTC)(?=[+-]\d)", " ", text)
    # dateutil fills gaps from a default, so two defaults show whether the date is whole.
    first, second = (
        parser.parse(
            text,
            default=default,
            dayfirst=day_first and bool(_DAY_AND_MONTH.search(text)),
            tzinfos=_offset,
        )
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
    )
    if first != second:
        raise ValueError("a part of the date is missing")
    return first


def _offset(name: str | None, offset: int | None) -> int | None:
    """Refuse zones such as CST, which mean different things in different countries."""
    if name and offset is None:
        raise ValueError(name)
    return offset
