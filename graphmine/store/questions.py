"""The analyst's questions, each answered as a frame."""

from collections.abc import Callable, Iterable, Sequence

import pandas as pd

from graphmine.errors import GraphmineError
from graphmine.feedback import counted, some
from graphmine.formats.metadata import property_name
from graphmine.formats.periods import Moment, period
from graphmine.store.graph import Graph
from graphmine.store.schema import OWN_PROPERTIES
from graphmine.store.utterances import find_utterances

Roles = Sequence[str] | str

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


def find_utterance(graph: Graph, utterance: str) -> int:
    """Return an utterance's number."""
    if found := find_utterances(graph, [utterance]):
        return found[utterance]
    raise GraphmineError(
        f"There is no utterance {utterance!r}. `graphmine export utterances` lists them."
    )


def find_roles(graph: Graph, roles: Roles) -> list[str]:
    """Return these roles as they are stored, in any letter case. A typo must not pass for one."""
    if not roles:
        return []
    known = sorted(map(str, graph.database.read("questions/roles")[0]["roles"]))
    wanted = {role.casefold() for role in ([roles] if isinstance(roles, str) else roles)}
    if missing := wanted - {role.casefold() for role in known}:
        raise GraphmineError(
            f"Nobody has the role {min(missing)!r}. "
            + (f"The roles are: {some(known)}. " if known else "")
            + "`graphmine name SPEAKER NAME --role ROLE` gives one."
        )
    return [role for role in known if role.casefold() in wanted]


def speakers(
    graph: Graph, limit: int | None, distinct: str | None = None, without_roles: Roles = ()
) -> pd.DataFrame:
    options = {"limit": limit or _ALL, "roles": find_roles(graph, without_roles)}
    if distinct is None:
        return graph.database.read_frame("questions/speakers", **options)
    column = property_name(distinct)
    for key in (column, f"metadata_{column}", distinct):
        if key not in OWN_PROPERTIES:
            frame = graph.database.read_frame("questions/speakers_distinct", column=key, **options)
            if frame["distinct"].any():
                return frame.assign(values=[sorted(filter(None, own)) for own in frame["values"]])
    columns = set(graph.database.read("questions/columns")[0]["columns"]) - OWN_PROPERTIES
    raise GraphmineError(
        f"No speaker was heard with a value for {distinct!r}. "
        + (f"The columns are: {some(sorted(columns), 30)}. " if columns else "")
        + "`graphmine mine --metadata TABLE` adds columns."
    )


def speakers_of(graph: Graph, numbers: Iterable[int]) -> pd.DataFrame:
    """Return a row for each of these utterance numbers, with its speaker."""
    order = list(map(int, numbers))
    frame = graph.database.read_frame("questions/speakers_of", numbers=sorted(set(order)))
    return frame.set_index("number").loc[order].reset_index()


def appearances(graph: Graph, speaker: str, turns: bool, limit: int | None) -> pd.DataFrame:
    query = "questions/turns_of" if turns else "questions/appearances"
    id = find_speaker(graph, speaker)
    frame = graph.database.read_frame(query, speaker=id, limit=limit or _ALL)
    if turns and frame.empty:
        raise GraphmineError(f"{speaker} came as vectors, which have no times. Leave out --turns.")
    return with_times(frame, "started_at")


def contacts(
    graph: Graph,
    speaker: str | None,
    limit: int | None,
    since: Moment | None = None,
    until: Moment | None = None,
    without_roles: Roles = (),
    say: Callable[[str], None] = lambda message: None,
) -> pd.DataFrame:
    """With a time range, every column counts only the recordings that started within it."""
    query = "questions/contacts" if speaker is None else "questions/contacts_of"
    start, stop = period(since, until)
    if since is not None or until is not None:
        query = "questions/contacts_within"
        if undated := graph.database.read("questions/undated")[0]["recordings"]:
            say(f"Left out for want of a date: {counted(undated, 'recording')}.")
    frame = graph.database.read_frame(
        query,
        speaker=None if speaker is None else find_speaker(graph, speaker),
        roles=find_roles(graph, without_roles),
        since=start,
        until=stop,
        limit=limit or _ALL,
    )
    return with_times(frame, "first_at", "last_at")


def path(
    graph: Graph, first: str, second: str, without_roles: Roles, limit: int | None
) -> pd.DataFrame:
    """Return up to `limit` recordings for each step, and no row if the two do not connect."""
    start, end = (find_speaker(graph, speaker) for speaker in (first, second))
    if start == end:
        raise GraphmineError(f"{first!r} and {second!r} are both {start}. Give two speakers.")
    roles = find_roles(graph, without_roles)
    chains = graph.database.read("questions/path", first=start, second=end, roles=roles)
    chain = chains[0]["speakers"] if chains else []
    frame = graph.database.read_frame("questions/path_steps", speakers=chain, limit=limit or _ALL)
    return with_times(frame, "started_at")


def pairs(graph: Graph, utterance: str | None, limit: int | None) -> pd.DataFrame:
    if utterance is None:
        return graph.database.read_frame("questions/pairs", limit=limit or _ALL)
    find_utterance(graph, utterance)
    return graph.database.read_frame("questions/pairs_of", utterance=utterance, limit=limit or _ALL)


def stored_pair(graph: Graph, first: int, second: int) -> dict[str, float]:
    """Return the properties of the edge between two utterance numbers, if there is one."""
    rows = graph.database.read("questions/pair", first=first, second=second)
    return rows[0]["edge"] if rows else {}


def utterances(graph: Graph) -> pd.DataFrame:
    return graph.database.read_frame("questions/utterances")


def turns(graph: Graph) -> pd.DataFrame:
    return graph.database.read_frame("turns")


def with_times(frame: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """Turn milliseconds into times. Queries return those, as the driver is slow to build times."""
    return frame.assign(
        **{c: pd.to_datetime(frame[c].astype(float), unit="ms", utc=True) for c in columns}
    )
