"""What a run changed, by name."""

from dataclasses import dataclass, field

import pandas as pd

from graphmine.store.decisions import read_marked
from graphmine.store.graph import Graph


@dataclass(frozen=True)
class News:
    """Speakers as `Alice (S3)`, or `S3` with no name. The named come first; the ignored never."""

    new_speakers: list[str] = field(default_factory=list)
    heard_again: list[str] = field(default_factory=list)
    new_contacts: list[tuple[str, str]] = field(default_factory=list)


class Names:
    def __init__(self, graph: Graph) -> None:
        marked = read_marked(graph)
        self.named = {number: row["name"] for number, row in marked.items() if row["name"]}
        self.ignored = {number for number, row in marked.items() if row["ignored"]}

    def __call__(self, speaker: int) -> str:
        return f"{self.named[speaker]} (S{speaker})" if speaker in self.named else f"S{speaker}"


def tell(graph: Graph, new: pd.Series, again: pd.Series, contacts: pd.DataFrame) -> News:
    names = Names(graph)

    def listed(rows: pd.DataFrame) -> list[list[str]]:
        rows = rows[~rows.isin(names.ignored).any(axis=1)]
        unnamed = (~rows.isin(list(names.named))).sum(axis=1).sort_values(kind="stable")
        return [list(map(names, row)) for row in rows.loc[unnamed.index].to_numpy().tolist()]

    speakers = ([one for (one,) in listed(own.sort_values().to_frame())] for own in (new, again))
    return News(next(speakers), next(speakers), [(a, b) for a, b in listed(contacts)])
