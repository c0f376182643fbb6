"""The analyst's questions, each answered as a frame."""

import pandas as pd

from graphmine.errors import GraphmineError
from graphmine.feedback import some
from graphmine.store.graph import Graph

_ALL = 10**9


def counts(graph: Graph) -> dict[str, int]:
    return graph.database.read("questions/counts")[0]


def find_speaker(graph: Graph, speaker: str) -> str:
    """Return the present id of a speaker who is given by id, by a retired id or by name."""
    rows = graph.database.read("questions/find_speaker", speaker=speaker)
    if not rows:
        raise GraphmineError(f"There is no speaker {speaker!r}. `graphmine speakers` lists them.")
    if len(ids := rows[0]["ids"]) > 1:
        raise GraphmineError(f"{speaker!r} is the name of {some(sorted(ids))}. Give one's id.")
    return ids[0]


def speakers(graph: Graph, limit: int | None) -> pd.DataFrame:
    return graph.database.read_frame("questions/speakers", limit=limit or _ALL)


def contacts(graph: Graph, speaker: str | None, limit: int | None) -> pd.DataFrame:
    query = "questions/contacts" if speaker is None else "questions/contacts_of"
    id = None if speaker is None else find_speaker(graph, speaker)
    frame = graph.database.read_frame(query, speaker=id, limit=limit or _ALL)
    return with_times(frame, "first_at", "last_at")


def pairs(graph: Graph, utterance: str | None, limit: int | None) -> pd.DataFrame:
    if utterance is None:
        return graph.database.read_frame("questions/pairs", limit=limit or _ALL)
    if not graph.database.read("store/find_utterances", ids=[utterance])[0]["id"]:
        raise GraphmineError(
            f"There is no utterance {utterance!r}. `graphmine export utterances` lists them."
        )
    return graph.database.read_frame("questions/pairs_of", utterance=utterance, limit=limit or _ALL)


def utterances(graph: Graph) -> pd.DataFrame:
    return graph.database.read_frame("questions/utterances")


def turns(graph: Graph) -> pd.DataFrame:
    return graph.database.read_frame("turns")


def with_times(frame: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """Turn milliseconds into times. Queries return those, as the driver is slow to build times."""
    return frame.assign(
        **{c: pd.to_datetime(frame[c].astype(float), unit="ms", utc=True) for c in columns}
    )
