"""A time range as an analyst gives it. No zone means UTC, as in metadata."""

from datetime import UTC, date, datetime, timedelta

from graphmine.errors import GraphmineError

Moment = str | date | datetime

_FOREVER = 2**62


def period(since: Moment | None, until: Moment | None) -> tuple[int, int]:
    """Return milliseconds since 1970: the first within the range, and the first after it.

    Both ends belong to the range, and a date with no time stands for its whole day.
    """
    start = -_FOREVER if since is None else _span(since)[0]
    stop = _FOREVER if until is None else _span(until)[1]
    if start >= stop:
        raise GraphmineError(f"The range from {since} until {until} is empty. Swap its ends.")
    return start, stop


def _span(moment: Moment) -> tuple[int, int]:
    text = str(moment).strip()
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        raise GraphmineError(
            f"{text!r} is not a date. Write 2026-03-01, or '2026-03-01 14:30' with +01:00 after "
            "it unless it is UTC."
        ) from None
    start = round(1000 * time.replace(tzinfo=time.tzinfo or UTC).timestamp())
    whole_day = len(text) <= len("2026-03-01")
    return start, start + (timedelta(days=1) // timedelta(milliseconds=1) if whole_day else 1)
