"""Name, merge, split, keep apart and ignore speakers, and take any of that back."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from graphmine.errors import GraphmineError
from graphmine.feedback import Feedback, some
from graphmine.mining.news import Names
from graphmine.mining.publishing import finish_decision
from graphmine.mining.run import update_answers
from graphmine.mining.standing import read_standing
from graphmine.speakers.anchors import Anchor
from graphmine.speakers.rulings import Decision, Kind
from graphmine.store import decisions as store
from graphmine.store.decisions import Placed, find_placed
from graphmine.store.folder import WorkspaceFolder
from graphmine.store.graph import Graph, writing
from graphmine.store.questions import find_speaker

MAX_NAME = 200


@dataclass(frozen=True)
class Outcome:
    """A decision's number, and the ids that the speakers on its sides have now."""

    decision: int
    speakers: list[str]
    message: str


@contextmanager
def correcting(folder: WorkspaceFolder, feedback: Feedback) -> Iterator[Corrections]:
    with writing(folder) as graph:
        finish_decision(graph)
        graph.require_finished()
        yield Corrections(graph, feedback)


class Corrections:
    def __init__(self, graph: Graph, feedback: Feedback) -> None:
        self.graph, self.feedback = graph, feedback

    def name(self, speaker: str, name: str, role: str | None = None) -> Outcome:
        name, side = checked_name(name), self._speaker(speaker)
        rulings = read_standing(self.graph).rulings
        known = (rulings.person[one.number].name for one in side if one.number in rulings.person)
        former = next(filter(None, known), None)
        return self.decide("name", [side], name, role and role.strip(), former)

    def ignore(self, speaker: str) -> Outcome:
        return self.decide("ignore", [self._speaker(speaker)])

    def merge(self, first: str, second: str) -> Outcome:
        """Join two speakers. An utterance in place of one is moved, or confirmed where it is."""
        whole, other, is_utterance = self._two(first, second)
        if is_utterance:
            return self.decide("assign", [[one for one in whole if one not in other], other])
        if whole == other:
            raise GraphmineError(f"{first} and {second} are one speaker already.")
        return self.decide("merge", [whole, other])

    def apart(self, first: str, second: str) -> Outcome:
        whole, other, is_utterance = self._two(first, second)
        if other[0] not in whole:
            return self.decide("apart", [whole, other])
        if is_utterance:
            return self.split(f"S{whole[0].speaker}", [other[0].id])
        raise GraphmineError(
            f"{first} and {second} are one speaker. `graphmine split` takes utterances out of one."
        )

    def split(self, speaker: str, utterances: Sequence[str]) -> Outcome:
        side, wanted = self._speaker(speaker), set(utterances)
        if missing := sorted(wanted - {one.id for one in side}):
            raise GraphmineError(
                f"{speaker} has no utterance {some(missing)}. "
                "`graphmine appearances` lists a speaker's."
            )
        rest = [one for one in side if one.id not in wanted]
        if not (rest and wanted):
            raise GraphmineError(f"Give some of the utterances of {speaker}, but not all.")
        return self.decide("split", [rest, *([one] for one in side if one.id in wanted)])

    def undo(self, number: int | None = None) -> Outcome:
        decisions = self._in_force()
        chosen = [d for d in decisions if number in (None, d.number)]
        if not chosen:
            which = "" if number is None else f" {number}"
            raise GraphmineError(
                f"There is no decision{which} to undo. `graphmine decisions` lists them."
            )
        last = chosen[-1]
        before = read_standing(self.graph, decisions)
        after = read_standing(self.graph, [d for d in decisions if d is not last]).rulings
        for later in sorted(after.set_aside.keys() - before.rulings.set_aside.keys()):
            raise GraphmineError(
                f"Decision {later} rests on decision {last.number}: without it, "
                f"{after.set_aside[later]}. Undo {later} first."
            )
        mines = last.kind not in ("name", "ignore", "apart")
        self.graph.begin_run(decision=None if mines else last.number)
        if last.ids:
            # Otherwise the retired id would go on leading to the other person.
            sides = ([one.number for one in before.utterances(side)] for side in last.sides)
            store.revive_speakers(self.graph, dict(zip(last.ids, sides, strict=True)))
        store.mark_undone(self.graph, last.number)
        if last.kind == "enrol":
            samples = before.utterances(anchor for side in last.sides[1:] for anchor in side)
            unused = [one.recording for one in samples if one.number not in after.person]
            store.drop_enrolled(self.graph, list(filter(None, unused)))
        self._finish(mines)
        return Outcome(last.number, [], f"Undid decision {last.number} ({last.kind}).")

    def decide(
        self,
        kind: Kind,
        sides: Sequence[Sequence[Placed]],
        person: str | None = None,
        role: str | None = None,
        former: str | None = None,
    ) -> Outcome:
        """Store a decision and bring the answers in line with it, unless it contradicts others."""
        anchors = [[one.anchor for one in side] for side in sides]
        decision = Decision(store.next_number(self.graph), kind, anchors, person, role, former)
        if kind == "merge":
            decision = replace(decision, ids=[f"S{side[0].speaker}" for side in sides])
        self.check(decision)
        mines = kind in ("split", "enrol")
        self.graph.begin_run(decision=None if mines else decision.number)
        store.add_decision(self.graph, decision)
        self._finish(mines)
        return self._outcome(decision)

    def check(self, decision: Decision[Anchor]) -> None:
        standing = read_standing(self.graph, [*self._in_force(), decision])
        if reason := standing.rulings.set_aside.get(decision.number):
            way_on = " `graphmine undo NUMBER` takes a decision back." * ("decision " in reason)
            if "to another speaker" in reason:
                way_on = " If they are one person, `graphmine merge` them."
            raise GraphmineError(f"Refused, because {reason}.{way_on}")

    def _finish(self, mines: bool) -> None:
        if mines:
            update_answers(self.graph, self.feedback)
        else:
            finish_decision(self.graph)

    def _outcome(self, decision: Decision[Anchor]) -> Outcome:
        # Mining may have divided an utterance, so the anchors are looked up anew.
        standing = read_standing(self.graph, [replace(decision, undone=True)])
        speakers, names = standing.speakers(decision), Names(self.graph)
        first, others = names(speakers[0]), some(list(map(names, speakers[1:])))
        says = {
            "name": f"S{speakers[0]} is {decision.person}",
            "enrol": f"{first} is enrolled",
            "ignore": f"{first} is ignored",
            "merge": f"they are one speaker, {first}",
            "assign": f"it is spoken by {first}",
            "split": f"taken out of {first}, and now with {others}",
            "apart": f"{first} and {others} are different people",
        }[decision.kind]
        ids = [f"S{speaker}" for speaker in speakers]
        return Outcome(decision.number, ids, f"Decision {decision.number}: {says}.")

    def _in_force(self) -> list[Decision[Anchor]]:
        return [decision for decision in store.read_decisions(self.graph) if not decision.undone]

    def _speaker(self, speaker: str) -> list[Placed]:
        return find_placed(self.graph, speakers=[find_speaker(self.graph, speaker)])

    def _two(self, first: str, second: str) -> tuple[list[Placed], list[Placed], bool]:
        """Return a speaker's utterances, the other side, and whether that is one utterance."""
        (a, a_alone), (b, b_alone) = map(self._either, (first, second))
        if a_alone and b_alone:
            a = self._speaker(f"S{a[0].speaker}")
        return (b, a, True) if a_alone and not b_alone else (a, b, b_alone)

    def _either(self, word: str) -> tuple[list[Placed], bool]:
        utterance = find_placed(self.graph, ids=[word])
        try:
            return self._speaker(word), False
        except GraphmineError:
            if not utterance:
                raise
        return utterance, True


def checked_name(name: str) -> str:
    name = name.strip()
    if not name or len(name) > MAX_NAME or re.fullmatch(r"[Ss]\d+", name):
        raise GraphmineError(
            f"A name has 1 to {MAX_NAME} characters, and does not look like a speaker's id."
        )
    return name
