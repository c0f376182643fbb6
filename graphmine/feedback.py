"""How long work tells its caller what is happening."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Feedback:
    say: Callable[[str], None] = lambda message: None
    progress: Callable[[Iterable[Any], str, int], Iterable[Any]] = lambda items, what, total: items
    """Passes on some items, given what they are and how many."""


def some(names: Sequence[str], most: int = 10) -> str:
    """List the first few names, and count the rest."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
