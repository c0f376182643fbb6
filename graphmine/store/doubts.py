"""The doubts that a run leaves on SPOKEN_BY edges, for `review`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphmine.store.graph import Graph

if TYPE_CHECKING:
    from graphmine.speakers.doubts import Doubts

WORTH_ASKING = 0.005  # The least probability of a mistake.


def write_doubts(graph: Graph, doubts: Doubts, numbers: NDArray) -> None:
    judged = numbers[doubts.rows]
    doubted = np.maximum(1 - doubts.fit, doubts.rival_fit) >= WORTH_ASKING
    rivals = np.where(doubts.rival < 0, -1, numbers[doubts.rival])
    columns = (judged, doubts.fit.round(4), rivals, doubts.rival_fit.round(4))
    rows = list(zip(*(column[doubted].tolist() for column in columns), strict=True))
    (cleared,) = graph.database.read("decisions/read_doubted", numbers=judged[~doubted].tolist())
    rows += [(number, None, None, None) for number in cleared["number"]]
    graph.database.write_batches("decisions/set_doubts", rows)


def read_doubts(graph: Graph) -> pd.DataFrame:
    return graph.database.read_columns("decisions/read_doubts")


def surest_others(graph: Graph, pairs: Iterable[tuple[int, int]]) -> list[int]:
    """For each (speaker, utterance), the best of the speaker's other utterances to listen to."""
    return [row["number"] for row in graph.database.read("decisions/surest", rows=list(pairs))]
