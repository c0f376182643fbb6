"""Speakers and their contacts as a NetworkX graph, and as GraphML."""

import re
from pathlib import Path
from typing import Any

import networkx as nx
import pandas as pd

from graphmine.formats.files import replacing
from graphmine.report.layout import lay_out

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CONTACT = ["speaker", "contact", "recordings", "seconds", "first_at", "last_at", "confidence"]
_GEPHI_UNITS = 60  # Gephi draws a node 20 wide.


def build_network(speakers: pd.DataFrame, contacts: pd.DataFrame) -> nx.Graph:
    """Every known value becomes an attribute, and each node gets a place, `x` and `y`."""
    network = nx.Graph()
    for row in map(_known, speakers.to_dict("records")):
        network.add_node(row.pop("speaker"), **row)
    for row in map(_known, contacts[_CONTACT].to_dict("records")):
        network.add_edge(row.pop("speaker"), row.pop("contact"), **row)
    for node, (x, y) in lay_out(network).items():
        network.nodes[node].update(x=x, y=y)
    return network


def write_graphml(network: nx.Graph, path: Path) -> None:
    """Write the network with `label` and `weight`, which Gephi looks for."""
    network = network.copy()
    for _, node in network.nodes(data=True):
        node.update({k: _NOT_IN_XML.sub("\ufffd", v) for k, v in node.items() if type(v) is str})
        node.update(label=node["name"], **{k: round(node[k] * _GEPHI_UNITS, 1) for k in "xy"})
    for *_, edge in network.edges(data=True):
        edge["weight"] = float(edge["recordings"])
    with replacing(path) as scratch:
        nx.write_graphml(network, scratch)


def _known(row: dict[Any, Any]) -> dict[str, Any]:
    """GraphML has neither nulls nor times."""
    return {
        key: value.isoformat() if isinstance(value, pd.Timestamp) else value
        for key, value in row.items()
        if not pd.isna(value)
    }
