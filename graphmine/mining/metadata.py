"""Join a metadata table to what is stored, and keep its columns as properties."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import pandas as pd

from graphmine.errors import GraphmineError
from graphmine.feedback import Feedback, counted, some
from graphmine.formats.metadata import STARTED_AT, Join, Metadata, Names, join
from graphmine.mining.audio import Intake
from graphmine.store import utterances
from graphmine.store.graph import Graph
from graphmine.store.schema import OWN_PROPERTIES

MAX_VOICES = 1000  # In one recording. Its contacts grow with the square.
_RECORDING_COLUMNS = ("recording", "recording_id", "call", "call_id")

Facts = dict[str, dict[str, Any]]


class _Match(NamedTuple):
    kind: str  # "recordings" or "utterances"
    column: str
    join: Join


def apply_metadata(graph: Graph, metadata: Metadata, intake: Intake, feedback: Feedback) -> None:
    graph.collection()
    recordings, vector_ids = utterances.read_recordings(graph), utterances.read_vector_ids(graph)
    table = metadata.table
    link = next((column for column in _RECORDING_COLUMNS if column in table), None)
    groups: dict[str, list[Names]] = {
        "recordings": [_given_names(intake), _stored_names(recordings)],
        "utterances": [{id: [id] for id in vector_ids["id"]}],
    }
    kind, key, joined = _best_match(metadata, groups, link)
    ids = set((recordings if kind == "recordings" else vector_ids)["id"])
    partners = {line: id for line, id in joined.partners.items() if id in ids}
    rows = table.loc[list(partners)].drop(columns=key)
    facts, disputed = _agreed(rows, partners)
    if kind == "utterances":
        # Every column describes the utterance, and its recording too where the rows agree.
        link = link if link != key else None
        places = {id: own.pop(link) for id, own in facts.items() if link in own}
        _place(graph, vector_ids, places, {id: facts[id].pop("channel", "") for id in places})
        placed = dict(zip(vector_ids["id"], vector_ids["recording"], strict=True)) | places
        within = {line: placed[id] for line, id in partners.items() if placed[id]}
        shared = rows.loc[list(within)].drop(columns=[link or "", "channel"], errors="ignore")
        _describe(graph, "utterances", facts, recordings)
        _describe(graph, "recordings", _agreed(shared, within)[0], recordings)
        if not within:
            feedback.say(f"{metadata.path} has no `recording` column, so it gives no contacts.")
    else:
        _describe(graph, "recordings", facts, recordings)
    feedback.say(f"Metadata: {len(facts):,} of {len(ids):,} {kind} have a row, joined by {key!r}.")
    given = set(intake.recordings.values()) & ids or ids
    problems = {
        "row with no partner": table.loc[
            table.index.difference([*partners, *joined.ambiguous]), key
        ].replace("", "(blank)"),
        "row that fits several, and needs a longer path": table.loc[sorted(joined.ambiguous), key],
        "value left out, because rows disagree on it": disputed,
        f"{kind[:-1]} with no row": sorted(given - facts.keys()),
        "column stored under another name": [
            f"{column} as {_property(column)}"
            for column in rows
            if _property(column) != column and any(column in own for own in facts.values())
        ],
    }
    for problem, names in problems.items():
        if len(names):
            feedback.say(f"Metadata: {problem} ({len(names):,}): {some(list(names))}.")
    if not facts:
        feedback.say("Metadata: name the column that holds the file names or ids with --key.")


def place_embedded(graph: Graph, ids: Sequence[str]) -> None:
    """Put `a.wav#1` and `a.wav#2`, as `embed` names them, in `a.wav`, unless they have a place."""
    if ids:
        stored = utterances.read_vector_ids(graph)
        loose = stored.loc[stored["id"].isin(ids) & (stored["recording"] == ""), "id"]
        _place(graph, stored, {id: re.sub(r"#\d+$", "", id) for id in loose}, {})


def _given_names(intake: Intake) -> Names:
    """This run's files come first: a table that comes with next month's call0001.wav means it."""
    names: dict[str, list[str]] = defaultdict(list)
    for source, id in intake.recordings.items():
        names[id] += [source.name, source.path.as_posix()]
    # A refused file still claims its row, lest that go to an older recording of the same name.
    return names | {f"\0{s.name}": [s.name, s.path.as_posix()] for s in intake.refused}


def _stored_names(recordings: pd.DataFrame) -> Names:
    columns = recordings[["id", "path", "file", "hash"]].to_numpy().tolist()
    return {id: [path, id, file, digest] for id, path, file, digest in columns}


def _best_match(metadata: Metadata, groups: Mapping[str, list[Names]], link: str | None) -> _Match:
    """Find the column, and the kind of thing, that give the most partners."""

    def merit(match: _Match) -> tuple[bool, int]:
        places = match.kind == "utterances" and link not in (None, match.column)
        found = len(set(match.join.partners.values()))
        return places and found > 0, found + len(match.join.ambiguous)

    tried: list[_Match] = []
    for columns in metadata.key_choices():
        tried += [
            _Match(kind, column, join(metadata.table[column], *names))
            for kind, names in groups.items()
            for column in columns
            if any(names)
        ]
        if tried and merit(best := max(tried, key=merit))[1]:
            return best
    if not tried:
        raise GraphmineError(f"{metadata.path} needs a column of file names or utterance ids.")
    return tried[0]


def _agreed(rows: pd.DataFrame, partners: Mapping[int, str]) -> tuple[Facts, list[str]]:
    """Gather each id's cells that are not empty. Those on which its rows disagree are named."""
    facts: Facts = {id: {} for id in partners.values()}
    disputed = {}
    columns = list(rows.columns)
    for line, cells in zip(rows.index, rows.to_numpy().tolist(), strict=True):
        own = facts[partners[line]]
        for column, cell in zip(columns, cells, strict=True):
            if cell and own.setdefault(column, cell) != cell:
                disputed[partners[line], column] = f"{column} of {partners[line]}"
    for id, column in disputed:
        del facts[id][column]
    return facts, list(disputed.values())


def _describe(graph: Graph, kind: str, facts: Facts, recordings: pd.DataFrame) -> None:
    if kind == "recordings":
        stored = dict(zip(recordings["id"], recordings[STARTED_AT], strict=True))
        times: dict[str, datetime] = {
            id: own[STARTED_AT] for id, own in facts.items() if STARTED_AT in own
        }
        if any(not abs(1000 * t.timestamp() - stored.get(id, 0)) < 1 for id, t in times.items()):
            graph.begin_run()
    properties = {id: {_property(c): v for c, v in own.items()} for id, own in facts.items() if own}
    utterances.describe(graph, kind, properties)


def _property(column: str) -> str:
    return f"metadata_{column}" if column in OWN_PROPERTIES else column


def _place(
    graph: Graph, stored: pd.DataFrame, places: Mapping[str, str], sides: Mapping[str, str]
) -> None:
    """Move utterances into recordings. Where no side is given, a recording's size decides.

    Two utterances are the two sides of a call, and so two people. More may be diarized voices or
    segments, and they share a channel.
    """
    new = stored.assign(recording=stored["id"].map(places).fillna(stored["recording"]))
    members = new.groupby("recording")["id"]
    size = members.transform("size").where(new["recording"] != "", 0)
    if size.max() > MAX_VOICES:
        raise GraphmineError(
            f"{counted(size.max(), 'utterance')} would be in the recording "
            f"{new['recording'][size.idxmax()]!r}, and the limit is {MAX_VOICES:,}. "
            "The `recording` column should name one call or meeting."
        )
    regrouped = new["recording"].isin(new["recording"][new["recording"] != stored["recording"]])
    guessed = (members.cumcount() + 1).where(size == 2, 1)
    side = stored["id"].map({id: side.casefold() for id, side in sides.items() if side}).dropna()
    told = side.astype(object).groupby(new["recording"]).rank(method="dense")
    new["channel"] = told.reindex(new.index).fillna(guessed.where(regrouped, stored["channel"]))
    moved = new[(new[["recording", "channel"]] != stored[["recording", "channel"]]).any(axis=1)]
    if len(moved):
        before = graph.collection().whole_run
        if before and moved["number"].min() < before.next_utterance:
            graph.revise()
        rows = moved[["id", "recording", "channel"]].astype({"channel": int})
        utterances.place_utterances(graph, rows.itertuples(index=False, name=None))
