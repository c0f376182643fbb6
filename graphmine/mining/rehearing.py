"""Embed again the stored recordings whose given turns or replayed sound have changed."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from graphmine.audio.sources import Source, content_hash
from graphmine.audio.speech import Voice, turns_on
from graphmine.audio.turns import Turns, seconds, within
from graphmine.codebook.background import Background
from graphmine.feedback import Feedback, counted, some
from graphmine.mining.embedders import workspace_embedder
from graphmine.store import guides
from graphmine.store.graph import Graph
from graphmine.store.guides import Stale
from graphmine.store.replacement import Replacement, read_turns, replace_utterances
from graphmine.store.tombstones import forgotten_stretches

if TYPE_CHECKING:
    from graphmine.embedding.recordings import Refused

_MOSTLY = 0.8


def hear_again(
    graph: Graph, at_hand: Mapping[str, Source], scheduler: str | None, feedback: Feedback
) -> None:
    """`at_hand` has this run's files by their hash. Others are sought where they were last seen."""
    found, lost = {}, []
    for stale in guides.read_stale(graph):
        file = at_hand[stale.hash].path if stale.hash in at_hand else stale.file
        if stale.hash in at_hand or (file.is_file() and content_hash(file) == stale.hash):
            found[Source(file, stale.id)] = stale
        else:
            lost.append(stale)
    if found:
        _embed(graph, found, scheduler, feedback)
    if lost:
        _drop_machines(graph, lost)
        feedback.say(
            f"Due to be embedded again, but the file is gone or changed ({len(lost):,}): "
            f"{some([stale.id for stale in lost])}. Give it to `mine` from where it is now."
        )


def nothing_is_left(result: Refused, left_out: Sequence[Voice]) -> bool:
    """Tell whether a file was refused only because its speech was left out."""
    return bool(left_out) and result.reason.startswith("too short")


def _embed(
    graph: Graph, found: Mapping[Source, Stale], scheduler: str | None, feedback: Feedback
) -> None:
    from graphmine.embedding.recordings import Refused, embed_recordings  # Late: slow to import.

    given = {source: stale.given for source, stale in found.items()}
    forgotten = forgotten_stretches(graph)
    left_out = {s: [*stale.replayed, *forgotten.get(stale.hash, ())] for s, stale in found.items()}
    embedder, _ = workspace_embedder(graph, "auto", feedback)
    results = embed_recordings(
        found,
        embedder,
        given=given,
        left_out=left_out,
        coder=Background.packaged(),
        scheduler=scheduler,
    )
    with closing(results):  # type: ignore[type-var]
        for result in feedback.progress(results, "Embedding again", len(found)):
            id, done = result.source.name, {"stale": None}
            if not isinstance(result, Refused):
                for remark in result.remarks:
                    feedback.say(f"{id}: {remark}")
                replace_utterances(graph, {id: Replacement(result.utterances, done)})
            elif nothing_is_left(result, left_out[result.source]) and _all_replayed(
                found[result.source]
            ):
                replace_utterances(graph, {id: Replacement([], done)})
            else:
                feedback.say(f"{id} keeps its voices, since the new turns fail: {result.reason}")
                _drop_machines(graph, [found[result.source]])
                guides.set_guides(graph, {id: guides.given_properties([])})
                guides.set_guides(graph, {id: done})
    feedback.say(
        f"Embedded again, for new turns or replayed sound: {counted(len(found), 'recording')}."
    )


def _all_replayed(stale: Stale) -> bool:
    """Given turns can also fail by lying past the end, and that must cost no stored voice."""
    return all(_is_replayed(voice.channel, voice.turns, stale) for voice in stale.given)


def _is_replayed(channel: int, turns: Turns, stale: Stale) -> bool:
    return seconds(within(turns, turns_on(stale.replayed, channel))) >= _MOSTLY * seconds(turns)


def _drop_machines(graph: Graph, recordings: Sequence[Stale]) -> None:
    """Do what needs no audio: drop the utterances that are mostly replayed sound."""
    stored = read_turns(graph, [stale.id for stale in recordings])
    replacements = {}
    for stale in recordings:
        kept = [old for old in stored[stale.id] if not _is_replayed(old.channel, old.turns, stale)]
        if len(kept) < len(stored[stale.id]):
            replacements[stale.id] = Replacement([], kept=kept)
    replace_utterances(graph, replacements)
