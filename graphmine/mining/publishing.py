"""Store a miner's answers. Every step can be repeated, so the next run mends a stopped one."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass

import pandas as pd

from graphmine.feedback import Feedback
from graphmine.speakers.contacts import count_speakers, find_contacts
from graphmine.speakers.identities import NOBODY, lasting_identities
from graphmine.speakers.miner import SpeakerMiner
from graphmine.store import answers
from graphmine.store.graph import Graph


@dataclass(frozen=True)
class Changes:
    """What a run changed. The Run node keeps these."""

    new_utterances: int
    new_speakers: int
    heard_again: int
    retired_speakers: int
    new_contacts: int


def publish(
    graph: Graph, utterances: pd.DataFrame, miner: SpeakerMiner, feedback: Feedback
) -> Changes:
    collection = graph.collection()
    mined = (collection.whole_run and collection.whole_run.next_utterance) or 0
    resumed = collection.last_run and collection.last_run.state == "writing"
    graph.begin_writing()
    # One writer at a time: two would deadlock on the utterances that they share.
    with ThreadPoolExecutor(1) as background:
        written = background.submit(_write_speakers, graph, utterances, miner, mined)
        pairs = miner.pairs_
        changes = written.result()
    fresh = collection.next_utterance if resumed else mined
    numbers = utterances["number"].to_numpy()
    answers.write_similar(graph, pairs, numbers, miner.touched_, fresh, feedback)
    graph.finish_run(
        next_utterance=collection.next_utterance, similar=miner.edges, **asdict(changes)
    )
    return changes


def _write_speakers(graph: Graph, stored: pd.DataFrame, miner: SpeakerMiner, mined: int) -> Changes:
    speakers, successors = lasting_identities(
        miner.labels_, stored["speaker"].to_numpy(), graph.collection().next_speaker
    )
    found = stored.assign(speaker=speakers, confidence=miner.confidence_.astype(float).round(3))
    earlier, counts = answers.read_speakers(graph), count_speakers(found)
    gone = earlier.loc[~earlier["speaker"].isin(counts["speaker"]), "speaker"].tolist()
    answers.retire_speakers(graph, {number: successors.get(number, NOBODY) for number in gone})
    answers.write_assignments(graph, found, stored)
    answers.write_counts(graph, counts, earlier)
    new = found[found["number"] >= mined]
    return Changes(
        new_utterances=len(new),
        new_speakers=int((~counts["speaker"].isin(earlier["speaker"])).sum()),
        heard_again=int(earlier["speaker"].isin(new["speaker"]).sum()),
        retired_speakers=len(gone),
        new_contacts=answers.write_contacts(graph, find_contacts(found)),
    )
