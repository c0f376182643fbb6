"""Remove a person or a recording for good, with all that was derived from them."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from graphmine.audio.sources import content_hash
from graphmine.errors import GraphmineError
from graphmine.feedback import Feedback, counted, some
from graphmine.mining.run import update_answers
from graphmine.mining.standing import read_standing
from graphmine.speakers.anchors import Anchor
from graphmine.store import cache
from graphmine.store import decisions as store
from graphmine.store.database import Row
from graphmine.store.decisions import Placed, find_placed
from graphmine.store.folder import WorkspaceFolder
from graphmine.store.graph import Graph, writing
from graphmine.store.questions import find_speaker
from graphmine.store.rewriting import begin_erasing, finish_erasing
from graphmine.store.schema import OWN_PROPERTIES
from graphmine.store.tombstones import vector_hashes

_OF_THE_WHOLE_SOUND = ("fingerprint",)


@dataclass(frozen=True)
class Targets:
    """`either` holds words that may be a speaker, a recording or an utterance."""

    either: Sequence[str] = ()
    speakers: Sequence[str] = ()
    recordings: Sequence[str] = ()
    with_recordings: bool = False


@dataclass(frozen=True)
class Plan:
    """What will go. As text, it is what `forget` shows before it asks."""

    utterances: list[Placed]
    speakers: list[Row]
    recordings: list[Row]
    shared: list[Row]
    """Recordings that stay, because others speak in them."""
    cleared: dict[str, list[str]]
    """The properties that those lose."""
    decisions: dict[int, list[list[Anchor]] | None]
    """What remains of each decision that changes."""

    def __str__(self) -> str:
        speakers = [f"{s['name']} ({s['id']})" if s["name"] else s["id"] for s in self.speakers]
        lists = {
            "speaker": speakers,
            "recording": [row["id"] for row in self.recordings],
            "utterance": [one.id for one in self.utterances],
            "decision": [str(number) for number, rest in self.decisions.items() if not rest],
        }
        lines = ["These go for good, with their vectors, codebooks, properties and contacts:"]
        lines += [f"  {counted(len(ids), noun)}: {some(ids)}" for noun, ids in lists.items() if ids]
        if self.shared:
            kept = {
                key
                for row in self.shared
                for key, _ in row["texts"]
                if key not in {*OWN_PROPERTIES, *self.cleared[row["id"]]}
            }
            columns = f" and properties ({some(sorted(kept))})" if kept else ""
            lines.append(
                f"Others speak in {counted(len(self.shared), 'recording')} too. Those keep their "
                f"file names{columns}, unless you add --with-recordings."
            )
        return "\n".join(lines)


def forget(
    folder: WorkspaceFolder,
    targets: Targets,
    confirm: Callable[[Plan], bool] | None,
    feedback: Feedback,
) -> Plan | None:
    """Return what went: None if `confirm` declined, or an earlier `forget` was only finished."""
    plan = None
    if targets.either or targets.speakers or targets.recordings:
        with writing(folder) as graph:
            graph.require_finished()
            plan = _plan(graph, targets)
            if confirm and not confirm(plan):
                return None
            begin_erasing(folder)
            graph.begin_writing()
            _delete(graph, plan)
    elif not folder.erasing.exists():
        raise GraphmineError("Give the speaker, recording or utterance to forget.")
    uri = folder.settings.uri
    if uri is None:
        feedback.say("Writing what remains to a new store. If this stops, run `graphmine forget`.")
    finish_erasing(folder)
    with writing(folder) as graph:
        update_answers(graph, feedback)
    if uri:
        feedback.say(
            f"On {uri}, the deleted bytes can remain in the store files, transaction logs, query "
            "logs and backups. Its administrator can erase them by copying the graph to a new "
            "database; a dump and load does not."
        )
    feedback.say(
        "The input files, and any export, report or backup, are not touched. This audio will not "
        "be mined again, but new recordings of the same person will come in as a new speaker."
    )
    return plan


def _plan(graph: Graph, targets: Targets) -> Plan:
    speakers, recordings, ids = _identify(graph, targets)
    going = find_placed(graph, ids=ids, speakers=speakers, recordings=recordings)
    if targets.with_recordings:
        recordings += [one.recording for one in going if one.recording]
        going = find_placed(graph, ids=ids, speakers=speakers, recordings=recordings)
    lost = Counter(one.recording for one in going if one.recording)
    touched = graph.database.read("forget/read_recordings", ids=[*lost, *recordings], hashes=[])
    whole = [row for row in touched if row["utterances"] == lost[row["id"]]]
    shared = [row for row in touched if row["utterances"] > lost[row["id"]]]
    said = Counter(f"S{one.speaker}" for one in going)
    heard = graph.database.read("forget/read_speakers", ids=list(said))
    gone = [row for row in heard if row["utterances"] == said[row["id"]]]
    decisions, decided_names = _decisions(graph, going, {row["hash"] for row in whole})
    names = {name for row in gone for name in [row["name"], *row["earlier_names"]] if name}
    names |= decided_names if gone else set()
    cleared = {row["id"]: [*_OF_THE_WHOLE_SOUND, *_naming(row, names)] for row in shared}
    return Plan(going, gone, whole, shared, cleared, decisions)


def _identify(graph: Graph, targets: Targets) -> tuple[list[str], list[str], list[str]]:
    """Return the ids of the speakers, the recordings and the utterances that are meant."""
    speakers = [find_speaker(graph, word) for word in targets.speakers]
    recordings, utterances = [], []
    for word in [*targets.either, *targets.recordings]:
        as_recording, as_speaker = _recording(graph, word), None
        if word in targets.either:
            try:
                as_speaker = find_speaker(graph, word)
            except GraphmineError:
                if not as_recording and find_placed(graph, ids=[word]):
                    utterances.append(word)
                    continue
        if as_speaker and as_recording:
            raise GraphmineError(
                f"{word!r} is a speaker and a recording. Give it after --speaker or --recording."
            )
        if not (as_speaker or as_recording):
            raise GraphmineError(
                f"{word!r} is not one speaker, recording or utterance of this workspace. "
                "`graphmine export utterances` lists their ids."
            )
        speakers += [as_speaker] if as_speaker else []
        recordings += [as_recording] if as_recording else []
    return speakers, recordings, utterances


def _recording(graph: Graph, word: str) -> str | None:
    hashes = [content_hash(Path(word))] if Path(word).is_file() else []
    found = graph.database.read("forget/read_recordings", ids=[word], hashes=hashes)
    if len(found) > 1:
        other = next(row["id"] for row in found if row["id"] != word)
        raise GraphmineError(
            f"The file {word} is the recording {other}, and {word} is also another one's id. "
            f"Give {other}, or run this in another folder."
        )
    return found[0]["id"] if found else None


def _decisions(
    graph: Graph, going: list[Placed], hashes: set[str]
) -> tuple[dict[int, list[list[Anchor]] | None], set[str]]:
    """Return what remains of the decisions that change, and the names in those that go."""
    decisions, numbers = store.read_decisions(graph), {one.number for one in going}
    standing = read_standing(graph, decisions)
    effective = {d.number: d.sides for d in standing.rulings.decisions}
    changed: dict[int, list[list[Anchor]] | None] = {}
    names = set()

    def stays(anchor: Anchor) -> bool:
        return anchor.source not in hashes and standing.found.get(anchor) not in numbers

    for decision in decisions:
        sides = [list(filter(stays, side)) for side in decision.sides]
        if sides == decision.sides:
            continue
        # What was split off a forgotten speaker must not fall heir to their name.
        for index, members in enumerate(effective.get(decision.number, ())):
            if numbers.issuperset(members):
                sides[index] = []
        needed = sides[1:] if decision.kind in ("split", "assign") else sides
        changed[decision.number] = sides if any(needed) and not decision.undone else None
        if not any(sides):
            names |= {name for name in (decision.person, decision.former) if name}
    return changed, names


def _naming(recording: Row, names: set[str]) -> list[str]:
    """The recording's metadata properties in which one of the names stands."""
    return [
        key
        for key, text in recording["texts"]
        if key not in OWN_PROPERTIES
        and any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text, re.I) for name in names)
    ]


def _delete(graph: Graph, plan: Plan) -> None:
    hashes = [row["hash"] for row in plan.recordings if row["hash"]]
    stretches = [one.anchor for one in plan.utterances if one.anchor.starts]
    whole = set(hashes)
    numbers, vectors = cache.load_vectors(graph)
    for one in plan.utterances:
        if not one.anchor.starts:
            hashes += vector_hashes(one.id, vectors[np.searchsorted(numbers, one.number)])
    graph.database.write(
        "forget/delete",
        hashes=hashes,
        stretches=[list(anchor) for anchor in stretches if anchor.source not in whole],
        decisions=[[number, rest and store.pack(rest)] for number, rest in plan.decisions.items()],
        utterances=[one.number for one in plan.utterances],
        speakers=[row["id"] for row in plan.speakers],
        recordings=[row["id"] for row in plan.recordings],
        cleared=[[id, dict.fromkeys(keys)] for id, keys in plan.cleared.items()],
    )
