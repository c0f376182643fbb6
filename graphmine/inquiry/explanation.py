"""Why two utterances have the score that they have."""

import numpy as np
import pandas as pd

from graphmine.errors import GraphmineError
from graphmine.feedback import Feedback
from graphmine.inquiry.wording import FEATURES
from graphmine.mining.inference import mined_state
from graphmine.speakers.explanation import Breakdown, break_down
from graphmine.speakers.ranker import Ranker
from graphmine.store import cache, questions
from graphmine.store.graph import Graph

Row = tuple[str, str | None, str, float | None, float | None, str]

COLUMNS = ["kind", "evidence", "item", "value", "added", "meaning"]
_ROUNDING = 1e-3


def explain(graph: Graph, first: str, second: str, feedback: Feedback) -> pd.DataFrame:
    """Rows of the kinds `utterance`, `result`, `part`, `codebook` and `neighbour`.

    What the parts have `added` sums to the score, which is the stored one where there is an edge.
    """
    pair = [questions.find_utterance(graph, id) for id in (first, second)]
    if pair[0] == pair[1]:
        raise GraphmineError(f"{first!r} is given twice. Give two utterances.")
    state = mined_state(graph, feedback)
    numbers, vectors = (
        column[: len(state.get("labels", ()))] for column in cache.load_vectors(graph)
    )
    if not np.isin(pair, numbers).all():
        raise GraphmineError("The last run did not reach that pair. `graphmine mine` finishes it.")
    breakdown = break_down(state, vectors, Ranker.packaged(), *np.searchsorted(numbers, pair))
    edge = questions.stored_pair(graph, *pair)
    parts = _parts(breakdown, edge)
    score = edge.get("score", sum(part[4] or 0 for part in parts))
    results = {
        "score": (score, "the log-likelihood ratio: above 0 favours one speaker"),
        "probability": (edge.get("probability"), "that they are one speaker, in this collection"),
    }
    codebook = {
        "mcs": (edge.get("mcs"), "the share of their codewords outside the common subgraph"),
        "hybrid": (edge.get("hybrid"), "how far apart their codewords are: near 1 for strangers"),
    }
    rows = [
        *_utterances(graph, "utterance", pair),
        *_figures("result", results),
        *parts,
        *_figures("codebook", codebook),
        *_utterances(graph, "neighbour", numbers[breakdown.shared].tolist()),
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def _parts(breakdown: Breakdown, edge: dict[str, float]) -> list[Row]:
    words = {name: (kind, text) for kind, own in FEATURES.items() for name, text in own.items()}
    start = "the score of an average pair, halfway between one speaker and two"
    parts: list[Row] = [("part", "The starting point", "start", None, breakdown.start, start)]
    for name in sorted(breakdown.added, key=list(words).index):
        evidence, meaning = words[name]
        parts.append(
            ("part", evidence, name, breakdown.values[name], breakdown.added[name], meaning)
        )
    if "rerank" in edge:
        meaning = "the second opinion of their codebook graphs"
        parts.append(("part", "The codebook match", "rerank", None, edge["rerank"], meaning))
    now = breakdown.start + sum(breakdown.added.values()) + edge.get("rerank", 0)
    if abs(drift := edge.get("score", now) - now) > _ROUNDING:
        meaning = "the score was stored earlier, and the other parts are as things stand now"
        parts.append(("part", "What has changed since", "drift", None, drift, meaning))
    return parts


def _figures(kind: str, figures: dict[str, tuple[float | None, str]]) -> list[Row]:
    return [
        (kind, None, item, value, None, meaning)
        for item, (value, meaning) in figures.items()
        if value is not None
    ]


def _utterances(graph: Graph, kind: str, numbers: list[int]) -> list[Row]:
    heard = questions.speakers_of(graph, numbers)[["utterance", "speaker", "name"]].fillna("")
    return [
        (kind, None, id, None, None, f"{speaker} ({name})" if name else speaker or "no speaker")
        for id, speaker, name in heard.to_numpy()
    ]
