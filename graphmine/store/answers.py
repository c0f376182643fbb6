"""What mining found: speakers and contacts. Only what differs is written."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from graphmine.store.graph import Graph


def read_speakers(graph: Graph) -> pd.DataFrame:
    return graph.database.read_columns("store/read_speakers").astype({"speaker": int})


def retire_speakers(graph: Graph, successors: Mapping[int, int]) -> None:
    graph.database.write_batches("store/retire_speakers", list(successors.items()))


def write_assignments(graph: Graph, found: pd.DataFrame, stored: pd.DataFrame) -> None:
    """Store each utterance's `speaker` and `confidence`."""
    rows = _changed(found[["number", "speaker", "confidence"]], stored)
    # Lowest speaker first: a run that is stopped and repeated then gives out the same ids.
    assigned = rows[rows["speaker"] > 0].sort_values(["speaker", "number"])
    graph.database.write_batches("store/assign_speakers", _listed(assigned))
    unassigned = found.loc[found["speaker"] == 0, "number"]
    graph.database.write_batches("store/unassign_speakers", unassigned.tolist())


def write_counts(graph: Graph, found: pd.DataFrame, stored: pd.DataFrame) -> None:
    graph.database.write_batches("store/count_speakers", _listed(_changed(found, stored)))


def write_contacts(graph: Graph, found: pd.DataFrame) -> pd.DataFrame:
    """Store the contacts, and return `first` and `second` of those that are new."""
    pair = ["first", "second"]
    stored = graph.database.read_columns("store/read_contacts").astype(dict.fromkeys(pair, int))
    graph.database.write_batches("store/drop_contacts", _listed(_changed(stored[pair], found)))
    graph.database.write_batches("store/set_contacts", _listed(_changed(found, stored)))
    return _changed(found[pair], stored)


def _changed(found: pd.DataFrame, stored: pd.DataFrame) -> pd.DataFrame:
    """The rows of `found` that `stored` does not have, with NaN equal to NaN."""
    known = stored[found.columns].astype(found.dtypes).drop_duplicates()
    return found[(found.merge(known, how="left", indicator=True)["_merge"] != "both").to_numpy()]


def _listed(frame: pd.DataFrame) -> Sequence[list[Any]]:
    return frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
