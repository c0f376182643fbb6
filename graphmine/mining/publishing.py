"""Store a miner's answers. Every step can be repeated, so the next run mends a stopped one."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import pandas as pd
from numpy.typing import NDArray

from graphmine.feedback import Feedback
from graphmine.mining.communities import update_communities
from graphmine.mining.inference import Evidence
from graphmine.mining.news import News, tell
from graphmine.mining.reranking import Reranking
from graphmine.mining.standing import Marks, read_standing, rows_of
from graphmine.speakers.contacts import count_speakers, find_contacts
from graphmine.speakers.identities import NOBODY, lasting_identities
from graphmine.speakers.miner import SpeakerMiner
from graphmine.speakers.rulings import Rulings
from graphmine.store import answers
from graphmine.store.doubts import write_doubts
from graphmine.store.graph import Graph
from graphmine.store.similar import write_similar
from graphmine.store.utterances import read_utterances


@dataclass(frozen=True)
class Changes:
    """What a run changed. The Run node keeps the counts."""

    new_utterances: int
    new_speakers: int
    heard_again: int
    retired_speakers: int
    new_contacts: int
    news: News = field(default_factory=News, repr=False)

    @property
    def counts(self) -> dict[str, int]:
        return {key: value for key, value in vars(self).items() if key != "news"}


def publish(
    graph: Graph,
    evidence: Evidence,
    miner: SpeakerMiner,
    reranking: Reranking,
    feedback: Feedback,
) -> Changes:
    collection, utterances = graph.collection(), evidence.utterances
    for number, reason in evidence.rulings.set_aside.items():
        feedback.say(f"Decision {number} is set aside, because {reason}.")
    mined = (collection.whole_run and collection.whole_run.next_utterance) or 0
    resumed = collection.last_run and collection.last_run.state == "writing"
    graph.begin_writing()
    # One writer at a time: two would deadlock on the utterances that they share.
    with ThreadPoolExecutor(1) as background:
        written = background.submit(_write_mined, graph, evidence, miner, mined)
        pairs = miner.pairs_
        changes = written.result()
    fresh = collection.next_utterance if resumed else mined
    numbers = utterances["number"].to_numpy()
    write_similar(graph, pairs, numbers, miner.labels_, fresh, feedback)
    reranking.store(feedback)
    update_communities(graph)
    graph.finish_run(
        next_utterance=collection.next_utterance,
        similar=miner.edges,
        rerank=reranking.wanted,
        **changes.counts,
    )
    return changes


def republish(
    graph: Graph, stored: pd.DataFrame, rulings: Rulings, joined: Sequence[int] = ()
) -> Changes:
    """Apply what needs no mining, so that nobody else moves. The next run learns from it.

    The utterances numbered in `joined` go to the speaker of the first that has one.
    """
    collection = graph.collection()
    labels = stored.set_index("number")["speaker"].replace(NOBODY, -1)
    # In a run that was stopped, the first may be retired already.
    labels.loc[list(joined)] = next((one for one in labels.loc[list(joined)] if one >= 0), -1)
    graph.begin_writing()
    confidence = stored["confidence"].to_numpy()
    changes = _write_speakers(
        graph, stored, labels.to_numpy(), confidence, rulings, collection.next_utterance
    )
    update_communities(graph)
    kept = {k: getattr(collection.whole_run, k) for k in ("next_utterance", "similar", "rerank")}
    graph.finish_run(**kept, **changes.counts)
    return changes


def finish_decision(graph: Graph) -> None:
    """Finish the last run if it is one for a decision that needs no mining."""
    collection = graph.find_collection()
    run = collection and collection.last_run
    if run and run.decision and run.state != "whole":
        rulings = read_standing(graph).rulings
        own = [d for d in rulings.decisions if d.number == run.decision]
        joined = [n for d in own if d.kind in ("merge", "assign") for side in d.sides for n in side]
        republish(graph, read_utterances(graph), rulings, joined)


def _write_mined(graph: Graph, evidence: Evidence, miner: SpeakerMiner, mined: int) -> Changes:
    stored, doubts = evidence.utterances, miner.doubts()
    # A decision about one utterance pins the rest of its speaker, and makes them no surer.
    by_voice = pd.Series(doubts.fit, doubts.rows).reindex(stored.index).fillna(stored["confidence"])
    pinned = stored["number"].isin([m for members in evidence.rulings.together for m in members])
    confidence = by_voice.where(pinned & by_voice.notna(), miner.confidence_).to_numpy()
    changes = _write_speakers(graph, stored, miner.labels_, confidence, evidence.rulings, mined)
    write_doubts(graph, doubts, stored["number"].to_numpy())
    return changes


def _write_speakers(
    graph: Graph,
    stored: pd.DataFrame,
    labels: NDArray,
    confidence: NDArray,
    rulings: Rulings,
    mined: int,
) -> Changes:
    """Store a partition of the utterances, of which those numbered below `mined` are not new."""
    holders = rows_of(stored["number"].to_numpy(), rulings.holders)
    speakers, successors = lasting_identities(
        labels, stored["speaker"].to_numpy(), graph.collection().next_speaker, holders
    )
    found = stored.assign(speaker=speakers, confidence=confidence.astype(float).round(3))
    found.loc[found["number"].isin(rulings.vouched), "confidence"] = 1.0
    marks = Marks(graph, rulings, found.set_index("number")["speaker"])
    marks.clear()
    earlier, counts = answers.read_speakers(graph), count_speakers(found)
    gone = earlier.loc[~earlier["speaker"].isin(counts["speaker"]), "speaker"].tolist()
    answers.retire_speakers(graph, {number: successors.get(number, NOBODY) for number in gone})
    answers.write_assignments(graph, found, stored)
    answers.write_counts(graph, counts, earlier)
    marks.write()
    new = found[found["number"] >= mined]
    fresh = counts.loc[~counts["speaker"].isin(earlier["speaker"]), "speaker"]
    again = earlier.loc[earlier["speaker"].isin(new["speaker"]), "speaker"]
    contacts = answers.write_contacts(graph, find_contacts(found))
    return Changes(
        new_utterances=len(new),
        new_speakers=len(fresh),
        heard_again=len(again),
        retired_speakers=len(gone),
        new_contacts=len(contacts),
        news=tell(graph, fresh, again, contacts),
    )
