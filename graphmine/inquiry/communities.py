"""The circles of the network, and the people who bridge them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from graphmine.speakers.communities import find_communities
from graphmine.store import communities as stored
from graphmine.store.graph import Graph
from graphmine.store.questions import find_roles


def members(graph: Graph, without_roles: Sequence[str] | str) -> pd.DataFrame:
    """A row for each member: the largest community first, and in each, the best connected."""
    roles = find_roles(graph, without_roles)
    network = stored.read_network(graph, roles)
    if roles:
        # Other circles than the stored ones, so their ids must not look the same.
        speakers, labels = find_communities(*network.to_numpy().T)
        circle, prefix = pd.Series(labels + 1, speakers), "G"
    else:
        circle, prefix = stored.read_members(graph), "C"
    ends = network[["first", "second"]].to_numpy()
    ties = pd.DataFrame({"number": ends.ravel(), "other": ends[:, ::-1].ravel()})
    ties = ties.assign(circle=ties["number"].map(circle), theirs=ties["other"].map(circle)).dropna()
    ties["theirs"] = ties["theirs"].where(ties["theirs"] != ties["circle"])
    people = ties.groupby("number", as_index=False).agg(
        circle=("circle", "first"),
        contacts=("other", "size"),
        outside_contacts=("theirs", "count"),
        communities_reached=("theirs", "nunique"),
    )
    people["size"] = people.groupby("circle")["number"].transform("size")
    people = people.sort_values(
        ["size", "circle", "contacts", "number"],
        ascending=[False, True, False, True],
        ignore_index=True,
    )
    names = stored.read_names(graph)
    community = prefix + people["circle"].astype(int).astype(str)
    speaker = "S" + people["number"].astype(str)
    described = {
        "community": community,
        "community_name": community.map(names["name"]),
        "speaker": speaker,
        "name": speaker.map(names["name"]),
        "role": speaker.map(names["role"]),
    }
    counts = people[["contacts", "outside_contacts", "communities_reached"]]
    return pd.concat([pd.DataFrame(described), counts], axis=1)


def communities(graph: Graph, without_roles: Sequence[str] | str) -> pd.DataFrame:
    """A row for each community. Its `bridges` have contacts outside, the widest reach first."""
    people = members(graph, without_roles)
    people["called"] = people["name"].astype(object).fillna(people["speaker"])
    bridges = people[people["outside_contacts"] > 0].sort_values(
        ["communities_reached", "outside_contacts"], ascending=False, kind="stable"
    )
    circles = people.drop_duplicates("community", ignore_index=True)
    everyone, bridging = (_called(rows, circles["community"]) for rows in (people, bridges))
    return pd.DataFrame(
        {
            "community": circles["community"],
            "name": circles["community_name"],
            "speakers": np.fromiter(map(len, everyone), int),
            "members": everyone,
            "bridges": bridging,
        }
    )


def _called(people: pd.DataFrame, communities: pd.Series) -> list[list[str]]:
    lists: dict[str, list[str]] = {community: [] for community in communities.tolist()}
    for community, name in people[["community", "called"]].to_numpy().tolist():
        lists[community].append(name)
    return list(lists.values())
