"""Communities as stored, and the network that they are found in."""

from collections.abc import Sequence

import pandas as pd

from graphmine.store.graph import Graph


def read_network(graph: Graph, without_roles: Sequence[str] = ()) -> pd.DataFrame:
    """Return `first`, `second` and `recordings` for each contact, by speaker number."""
    query = "communities/read_network"
    return graph.database.read_columns(query, roles=list(without_roles)).astype(int)


def read_members(graph: Graph) -> pd.Series:
    """Return each member's community number, by speaker number."""
    members = graph.database.read_columns("communities/read_members").astype(int)
    return members.set_index("speaker")["community"]


def read_names(graph: Graph) -> pd.DataFrame:
    """Return `name` and `role` by id, for the speakers and communities that have either."""
    return graph.database.read_frame("communities/read_names").set_index("id")


def next_number(graph: Graph) -> int:
    return graph.database.read("communities/next_number")[0]["number"]


def write_members(graph: Graph, found: pd.Series, stored: pd.Series) -> None:
    """Store what differs between two results of the form that `read_members` gives."""
    moved = found[found != stored.reindex(found.index)]
    rows = [[int(c), speakers.tolist()] for c, speakers in moved.groupby(moved).groups.items()]
    graph.database.write_batches("communities/set_members", rows, 1000)
    gone = stored.index.difference(found.index)
    graph.database.write_batches("communities/drop_members", gone.tolist())
    graph.database.write("communities/count_members")
