"""Find the replayed sound in new recordings before they are embedded, and in those before them."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from joblib import cpu_count

from graphmine.audio.decoding import Sound, UnusableAudioError
from graphmine.audio.fingerprints import Fingerprint, fingerprint
from graphmine.audio.replays import find_replays
from graphmine.audio.sources import Source
from graphmine.audio.speech import Voice
from graphmine.embedding.recordings import in_order
from graphmine.store import guides
from graphmine.store.graph import Graph

# Recordings are compared in lots of this length, each with as much of what came before it. That
# bounds the memory, and the cost of a small addition.
LOT_SECONDS = 20 * 3600


@dataclass
class Survey:
    """What is known of a file before it is embedded."""

    fingerprint: Fingerprint | None = None
    seconds: float = 0
    channels: int = 0
    replayed: list[Voice] = field(default_factory=list)

    @property
    def properties(self) -> dict[str, Any]:
        replayed = guides.replay_properties(self.replayed)
        return guides.fingerprint_properties(self.fingerprint) | replayed


def surveyed_lots(graph: Graph, sources: Sequence[Source]) -> Iterator[dict[Source, Survey]]:
    """Yield the files in lots. Store each lot before asking for the next."""
    lot: dict[Source, Survey] = {}
    seconds = 0.0
    with (
        ThreadPoolExecutor(cpu_count()) as pool,
        closing(in_order(pool, _survey, sources, cpu_count())) as surveys,  # type: ignore[type-var]
    ):
        for source, survey in zip(sources, surveys, strict=True):
            lot[source] = survey
            seconds += survey.seconds * survey.channels
            if seconds >= LOT_SECONDS or source == sources[-1]:
                _compare(graph, list(lot.values()))
                yield lot
                lot, seconds = {}, 0


def _survey(source: Source) -> Survey:
    sound = Sound(source.path)
    try:
        return Survey(fingerprint(sound), sound.seconds, sound.channels)
    except UnusableAudioError:
        return Survey()  # Embedding refuses it, with the reason.


def _compare(graph: Graph, surveys: list[Survey]) -> None:
    earlier = guides.read_fingerprints(graph, LOT_SECONDS) if graph.find_collection() else []
    new = [(survey, survey.fingerprint) for survey in surveys if survey.fingerprint is not None]
    found = find_replays(
        [old.fingerprint for old in earlier] + [codes for _, codes in new],
        [old.replayed for old in earlier],
    )
    for index, (survey, _) in enumerate(new, len(earlier)):
        survey.replayed = found.pop(index, [])
    if found:
        guides.set_guides(
            graph, {earlier[index].id: guides.replay_properties(found[index]) for index in found}
        )
