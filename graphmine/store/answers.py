"""What mining found: similar pairs, speakers and contacts. Only what differs is written."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphmine.feedback import Feedback
from graphmine.store.graph import Graph

if TYPE_CHECKING:
    from graphmine.speakers.pairs import RankedPairs

_EDGES_A_BATCH = 10_000


def write_similar(
    graph: Graph,
    pairs: "RankedPairs",
    numbers: NDArray,
    touched: NDArray,
    speakers: NDArray,
    fresh: int,
    feedback: Feedback,
) -> None:
    """Give the `touched` rows their edges from a miner's `pairs_`.

    Utterances numbered `fresh` and above have no edge yet, which makes them quicker to write.
    """
    order = np.lexsort((pairs.rank, pairs.first))
    bounds = np.searchsorted(pairs.first[order], np.arange(len(numbers) + 1))
    scores = (pairs.cosine, pairs.snorm, pairs.score, pairs.probability)
    columns = [numbers[pairs.second[order]]]
    columns += [score[order].astype(float).round(6) for score in scores]

    def batches(query: str, rows: NDArray) -> Iterator[tuple[str, NDArray]]:
        # A transaction is cheaper if its edges share their ends, as one speaker's do.
        rows = rows[np.argsort(speakers[rows], kind="stable")]
        size = max(_EDGES_A_BATCH // max(np.diff(bounds).max(), 1), 1)
        return ((query, rows[start : start + size]) for start in range(0, len(rows), size))

    work = [
        *batches("store/add_similar", np.flatnonzero(touched & (numbers >= fresh))),
        *batches("store/update_similar", np.flatnonzero(touched & (numbers < fresh))),
    ]
    for query, rows in feedback.progress(work, "Storing pairs", len(work)):
        spans = zip(numbers[rows].tolist(), bounds[rows], bounds[rows + 1], strict=True)
        graph.database.write(
            query, rows=[[number, *(c[a:b].tolist() for c in columns)] for number, a, b in spans]
        )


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
