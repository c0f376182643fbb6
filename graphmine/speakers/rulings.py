"""Replay the analyst's decisions, in order, into people who are known and pairs who differ.

A decision has sides, each a list of utterances: a speaker as they stood, or one utterance.

| Kind   | Sides                          | Says                                       |
|--------|--------------------------------|--------------------------------------------|
| name   | a speaker                      | one person, with this name                 |
| enrol  | the person so far, new samples | one person, with this name                 |
| ignore | a speaker                      | one voice, of no interest                  |
| merge  | two speakers                   | one person                                 |
| assign | a speaker, an utterance        | one person                                 |
| split  | who remains, utterances        | none of the utterances is the one who does |
| apart  | two speakers or utterances     | two people                                 |

Nobody listens to all of a speaker before naming them. So `assign` and `split`, which single out
utterances, also take them out of the sides of earlier decisions, unless they are a whole side.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from graphmine.feedback import some

Kind = Literal["name", "enrol", "ignore", "merge", "assign", "split", "apart"]

_SEPARATING = ("split", "apart")
_SINGLING_OUT = ("split", "assign")


@dataclass(frozen=True)
class Decision[Member]:
    number: int
    kind: Kind
    sides: list[list[Member]]
    person: str | None = None
    role: str | None = None
    """None leaves the role as it is, and an empty one takes it away."""
    former: str | None = None
    """The name that `person` replaces."""
    ids: list[str] | None = None
    """The id that each side of a merge had."""
    made_at: int | None = None
    undone: bool = False


class Mark(NamedTuple):
    decision: int
    value: str | bool | None


class Side(NamedTuple):
    recording: str
    channel: int


@dataclass(eq=False)
class Person:
    members: list[int]
    marks: dict[str, Mark] = field(default_factory=dict)
    """`name`, `role` and `ignored`, where a decision gave them."""
    strangers: list[tuple[int, int]] = field(default_factory=list)
    """An utterance of somebody else, and the decision that says so."""
    decisions: list[int] = field(default_factory=list)

    @property
    def name(self) -> str | None:
        return str(self.marks["name"].value) if "name" in self.marks else None


class Rulings:
    """What follows from decisions on numbered utterances. `calls` places those in recordings."""

    def __init__(self, decisions: Sequence[Decision[int]], calls: Mapping[int, Side]) -> None:
        self._calls = calls
        self._names: dict[str, int] = {}
        self.person: dict[int, Person] = {}
        self.set_aside: dict[int, str] = {}
        """The decisions that cannot hold, each with the reason."""
        self.vouched: set[int] = set()
        """Utterances that the analyst has put with their speaker."""
        self.settled: set[int] = set()
        """Those of them that a decision was about in particular."""
        self.holders: set[int] = set()
        """Utterances that a speaker's id should stay with."""
        self.decisions = _released(decisions)
        for decision in self.decisions:
            sides = [self._possible(side) for side in decision.sides]
            if reason := self._objection(decision, sides):
                self.set_aside[decision.number] = reason
            elif any(sides):
                self._apply(decision, sides)

    @property
    def people(self) -> list[Person]:
        return list(dict.fromkeys(self.person.values()))

    @property
    def together(self) -> list[list[int]]:
        return [person.members for person in self.people if len(person.members) > 1]

    @property
    def apart(self) -> list[list[int]]:
        """Lists of different people. An ignored voice must not swallow someone with a name."""
        people = self.people
        named = [person.members[0] for person in people if person.name]
        hidden = [p.members[0] for p in people if "ignored" in p.marks and not p.name]
        pairs = {(p.members[0], self.person[s].members[0]) for p in people for s, _ in p.strangers}
        lists = [named, *([one, *named] for one in hidden), *([a, b] for a, b in pairs if a < b)]
        return [members for members in lists if len(members) > 1]

    def against_joining(self, members: Iterable[int]) -> str | None:
        """The reason why these utterances cannot be one person, if there is one."""
        people = self._people_of(members)
        if len(named := [person for person in people if person.name]) > 1:
            a, b = (f"{p.name!r} (decision {p.marks['name'].decision})" for p in named[:2])
            return f"{a} and {b} are two named people"
        for person in people:
            for stranger, decision in person.strangers:
                if self.person[stranger] in people:
                    return f"decision {decision} says that they are different people"
        channels: dict[str, int] = {}
        for call in (self._calls.get(member) for p in people for member in p.members):
            if call and channels.setdefault(call.recording, call.channel) != call.channel:
                return f"they are the two sides of {call.recording}"
        return None

    def _people_of(self, members: Iterable[int]) -> dict[Person, None]:
        return dict.fromkeys(self.person.get(member) or Person([member]) for member in members)

    def _possible(self, side: list[int]) -> list[int]:
        """Later metadata can put two of a speaker's utterances on the two sides of a call."""
        channels: dict[str, int] = {}
        return [
            member
            for member in dict.fromkeys(side)
            if not (call := self._calls.get(member))
            or channels.setdefault(call.recording, call.channel) == call.channel
        ]

    def _objection(self, decision: Decision[int], sides: list[list[int]]) -> str | None:
        groups = _groups(decision, sides)
        for group in groups:
            if reason := self.against_joining(group):
                return reason
        first = self._people_of(groups[0])
        for group in groups[1:]:
            if set(group) & set(groups[0]):
                return "its two sides are now one utterance"
            for person in first.keys() & self._people_of(group):
                numbers = some(list(map(str, sorted(person.decisions))))
                return f"they are one person by decision {numbers}"
        if decision.person:
            for person in first:
                if person.name not in (None, decision.person, decision.former):
                    return f"this is {person.name!r} by decision {person.marks['name'].decision}"
            owner = self.person.get(self._names.get(decision.person, -1))
            if owner and owner.name == decision.person and owner not in first:
                number = owner.marks["name"].decision
                return f"decision {number} gave the name {owner.name!r} to another speaker"
        return None

    def _apply(self, decision: Decision[int], sides: list[list[int]]) -> None:
        number, groups = decision.number, _groups(decision, sides)
        if not groups[0]:
            return
        first, *others = (self._join(group, number) for group in groups if group)
        for other in others:
            first.strangers.append((other.members[0], number))
            other.strangers.append((first.members[0], number))
        if decision.person:
            first.marks["name"] = Mark(number, decision.person)
            self._names[decision.person] = first.members[0]
        if decision.role is not None:
            first.marks["role"] = Mark(number, decision.role or None)
        if decision.kind == "ignore":
            first.marks["ignored"] = Mark(number, True)
        if decision.kind in ("name", "enrol", "ignore", "merge"):
            self.vouched.update(groups[0])
        if decision.kind in ("enrol", "assign"):
            self.settled.update(member for side in sides[1:] for member in side)
        if decision.kind == "merge":
            smaller = min(sides[::-1], key=len)
            self.settled.update(smaller)
        self.vouched |= self.settled
        if decision.kind != "apart":
            self.holders.update(sides[0])

    def _join(self, members: list[int], decision: int) -> Person:
        first, *others = sorted(self._people_of(members), key=lambda person: -len(person.members))
        for other in others:
            first.members += other.members
            first.strangers += other.strangers
            first.decisions += other.decisions
            marks = [*first.marks.items(), *other.marks.items()]
            first.marks = dict(sorted(marks, key=lambda item: item[1].decision))
        if others:
            first.decisions.append(decision)
        self.person.update(dict.fromkeys(first.members, first))
        return first


def _groups(decision: Decision[int], sides: list[list[int]]) -> list[list[int]]:
    """The lists that are one person each. The later ones all differ from the first."""
    return sides if decision.kind in _SEPARATING else [[m for side in sides for m in side]]


def _released(decisions: Sequence[Decision[int]]) -> list[Decision[int]]:
    """Take out of each decision the utterances that later ones singled out."""
    later: list[set[int]] = []
    result = []
    for decision in reversed(decisions):
        sides = []
        for side in decision.sides:
            kept = set(side)
            for singled in reversed(later):
                if not kept.isdisjoint(singled):
                    kept = kept - singled or kept
            sides.append([member for member in side if member in kept])
        result.append(replace(decision, sides=sides))
        if decision.kind in _SINGLING_OUT:
            later.append({member for side in decision.sides[1:] for member in side})
    return result[::-1]
