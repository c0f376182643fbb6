"""The stage that keeps the stored communities in step with the contacts."""

import pandas as pd

from graphmine.speakers.communities import find_communities
from graphmine.speakers.identities import NOBODY, lasting_identities
from graphmine.store import communities
from graphmine.store.graph import Graph


def update_communities(graph: Graph) -> None:
    """Call after the contacts, or who is ignored, have changed. An id follows most members."""
    network, stored = communities.read_network(graph), communities.read_members(graph)
    speakers, labels = find_communities(*network.to_numpy().T)
    if len(speakers):
        earlier = stored.reindex(speakers, fill_value=NOBODY).to_numpy()
        labels = lasting_identities(labels, earlier, communities.next_number(graph))[0]
    communities.write_members(graph, pd.Series(labels, speakers), stored)
