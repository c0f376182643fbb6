"""Look for the voices of a recording, or of a vector file, among a workspace's speakers."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphmine.errors import GraphmineError
from graphmine.feedback import Feedback, some
from graphmine.formats.vectors import is_vector_file, read_vectors
from graphmine.mining.voice_index import load_voices
from graphmine.scoring.backend import usable
from graphmine.speakers.search import CANDIDATES
from graphmine.store import questions
from graphmine.store.graph import Graph
from graphmine.store.schema import Extractor

NOBODY_HERE = "nobody here"

Voices = tuple[pd.DataFrame, NDArray]


def search(graph: Graph, path: Path, limit: int, feedback: Feedback) -> pd.DataFrame:
    """For each voice, its `limit` likeliest speakers and NOBODY_HERE, the likeliest first."""
    if not 1 <= limit <= CANDIDATES:
        raise GraphmineError(f"A search lists 1 to {CANDIDATES} speakers a voice, not {limit}.")
    if not path.is_file():
        problem = "is not a file" if path.exists() else "does not exist"
        raise GraphmineError(f"{path} {problem}. Give one recording, or a file of vectors.")
    voices, vectors = (_read if is_vector_file(path) else _listen)(graph, path, feedback)
    index, examples = load_voices(graph)
    speakers, cosines, chances = index.rank(vectors, limit)
    found = questions.speakers_of(graph, examples[speakers.ravel()]).assign(
        row=np.repeat(np.arange(len(voices)), speakers.shape[1]),
        probability=chances.ravel(),
        cosine=cosines.ravel().astype(float),
    )
    # Leaving them out would answer "nobody here" for a voice that is here.
    if ignored := found.loc[found["ignored"] & (found["probability"] > 0.5), "speaker"].tolist():
        feedback.say(f"Ignored, and left out of other answers: {some(sorted(set(ignored)))}.")
    nobody = pd.DataFrame(
        {"row": range(len(voices)), "name": NOBODY_HERE, "probability": 1 - chances[:, 0]}
    )
    rows = pd.concat([nobody, found]).sort_values(
        ["row", "probability"], ascending=[True, False], kind="stable"
    )
    rows = rows.assign(rank=rows.groupby("row").cumcount().to_numpy() + 1).join(voices, on="row")
    columns = [*voices.columns, "rank", "speaker", "name", "probability", "cosine"]
    return rows[columns].round({"probability": 4, "cosine": 4}).reset_index(drop=True)


def _read(graph: Graph, path: Path, feedback: Feedback) -> Voices:
    given = read_vectors(path)
    name, dimensions = given.embedder or "an unnamed extractor", given.vectors.shape[1]
    extractor = Extractor(name, given.checksum, dimensions)
    graph.collection().extractor.require_same(extractor, str(path))
    ids, keep = np.array(given.ids), usable(given.vectors)
    if not keep.any():
        raise GraphmineError(f"Every vector in {path} is all zero or not finite.")
    if not keep.all():
        feedback.say(f"Left out, as all zero or not finite: {some(ids[~keep].tolist())}.")
    return pd.DataFrame({"voice": ids[keep]}), given.vectors[keep]


def _listen(graph: Graph, path: Path, feedback: Feedback) -> Voices:
    # Late: a search by vector needs no decoder and no model.
    from graphmine.audio.sources import find_sources
    from graphmine.embedding.recordings import Refused, embed_recordings
    from graphmine.mining.embedders import workspace_embedder

    own = graph.collection().extractor
    if not own.choice:
        raise GraphmineError(
            f"This workspace was mined from vectors of {own}, so it cannot embed audio. Embed "
            f"{path} in the same way, and search with that file of vectors."
        )
    embedder, _ = workspace_embedder(graph, "auto", feedback)
    (heard,) = embed_recordings(find_sources([path]), embedder)
    if isinstance(heard, Refused):
        raise GraphmineError(f"Cannot search with {path}: {heard.reason}")
    for remark in heard.remarks:
        feedback.say(f"{path.name}: {remark}")
    voices = pd.DataFrame(
        {"voice": id, "channel": one.channel, "start": one.turns[0, 0], "seconds": one.seconds}
        for id, one in zip(heard.ids, heard.utterances, strict=True)
    )
    return voices.round(2), np.array([one.vector for one in heard.utterances])
