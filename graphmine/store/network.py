"""The whole network, for the report and for other graph tools. Ignored speakers are left out."""

import pandas as pd

from graphmine.store.graph import Graph


def read_speakers(graph: Graph) -> pd.DataFrame:
    return graph.database.read_frame("report/speakers")


def read_appearances(graph: Graph) -> pd.DataFrame:
    """Return a row for each utterance. `start` and `end` are those of its longest turn."""
    return graph.database.read_columns("report/appearances")
