"""A workspace's answers as a page that works offline."""

from pathlib import Path

import networkx as nx
import pandas as pd

from graphmine.audio.decoding import UnusableAudioError
from graphmine.decisions.review import review
from graphmine.errors import GraphmineError
from graphmine.feedback import Feedback, counted, some
from graphmine.report.clips import choose_clips, cut_clips
from graphmine.report.document import write_document
from graphmine.report.network import build_network
from graphmine.store import questions
from graphmine.store.graph import Graph
from graphmine.store.network import read_appearances, read_speakers
from graphmine.store.utterances import read_recordings

_REVIEW_ITEMS = 20
# Not the files: a page that is passed on should not tell where its author keeps them.
_REVIEW_COLUMNS = ["question", "probability", "utterance", "other_utterance", "yes", "no"]


def read_network(graph: Graph) -> nx.Graph:
    return build_network(read_speakers(graph), questions.contacts(graph, None, None))


def write_report(graph: Graph, path: Path, with_clips: bool, feedback: Feedback) -> None:
    if path.is_dir():
        raise GraphmineError(f"{path} is a folder. Name a file, such as {path / 'report.html'}.")
    appearances = read_appearances(graph)
    doubts = review(graph, _REVIEW_ITEMS)[_REVIEW_COLUMNS]
    clips = {}
    if with_clips:
        wanted = [*doubts["utterance"], *doubts["other_utterance"]]
        clips = _cut(graph, choose_clips(appearances, wanted), feedback)
    write_document(path, graph.folder.path.name, read_network(graph), appearances, doubts, clips)


def _cut(graph: Graph, chosen: pd.DataFrame, feedback: Feedback) -> dict[str, bytes]:
    if chosen.empty:
        feedback.say("The workspace has vectors and no audio, so the report has no clips.")
    recordings = read_recordings(graph).set_index("id")
    by_recording = chosen.groupby("recording")
    clips: dict = {}
    missing = []
    for id, rows in feedback.progress(by_recording, "recordings", by_recording.ngroups):
        file, digest = recordings.loc[id, ["file", "hash"]]
        try:
            clips |= cut_clips(Path(file), digest, rows)
        except (UnusableAudioError, OSError) as error:
            missing.append(f"{file or id} ({error})")
    if missing:
        feedback.say(
            f"No clips from {counted(len(missing), 'recording')}: {some(missing, 5)}. "
            "If they have moved, `graphmine mine` on the new folder finds them again."
        )
    return clips
