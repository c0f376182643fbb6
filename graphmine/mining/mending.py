"""Split the stored utterances in which the collection knows two people."""

import numpy as np

from graphmine.feedback import Feedback, counted
from graphmine.mining.inference import Evidence
from graphmine.scoring.space import Labels
from graphmine.speakers.mending import find_blends
from graphmine.store.graph import Graph
from graphmine.store.parts import read_parts, split_utterance


def split_blends(graph: Graph, evidence: Evidence, labels: Labels, feedback: Feedback) -> bool:
    """Say whether any was split. The evidence must then be gathered again."""
    parts = read_parts(graph)
    if not parts:
        return False
    numbers = evidence.utterances["number"].to_numpy()
    by_row = {int(np.searchsorted(numbers, number)): own.vectors for number, own in parts.items()}
    blends = numbers[find_blends(evidence.vectors, labels, by_row)].tolist()
    for number in blends:
        split_utterance(graph, number, parts[number])
    if blends:
        feedback.say(f"Split by voices known from elsewhere: {counted(len(blends), 'utterance')}.")
    return bool(blends)
