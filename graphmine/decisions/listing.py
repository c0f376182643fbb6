"""The record of decisions."""

import pandas as pd

from graphmine.feedback import some
from graphmine.mining.standing import read_standing
from graphmine.store.decisions import read_decisions
from graphmine.store.graph import Graph
from graphmine.store.questions import with_times

_COLUMNS = ["decision", "made_at", "kind", "speakers", "name", "role", "utterances", "about"]


def list_decisions(graph: Graph) -> pd.DataFrame:
    """`speakers` are those who have the utterances today. `about` are the ones singled out."""
    decisions = read_decisions(graph)
    standing, rows = read_standing(graph, decisions), []
    for d in decisions:
        sides = [standing.utterances(side) for side in d.sides]
        state = "in force" if any(sides) else "its audio is in no utterance"
        if reason := standing.rulings.set_aside.get(d.number):
            state = f"set aside, because {reason}"
        speakers = " ".join(f"S{speaker}" for speaker in standing.speakers(d))
        about = some([side[0].id for side in sides[1:] if len(side) == 1], 3) or None
        facts = d.number, d.made_at, d.kind, speakers, d.person, d.role, sum(map(len, sides)), about
        rows.append([*facts, "undone" if d.undone else state])
    return with_times(pd.DataFrame(rows, columns=[*_COLUMNS, "state"]), "made_at")
