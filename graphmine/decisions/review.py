"""The doubtful decisions of the miner that would change the network most."""

import shlex
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import pandas as pd

from graphmine.mining.news import Names
from graphmine.mining.standing import Standing, read_standing
from graphmine.store.decisions import Placed, find_placed
from graphmine.store.doubts import WORTH_ASKING, read_doubts, surest_others
from graphmine.store.graph import Graph

_LISTEN = ["utterance", "file", "channel", "start", "end"]
COLUMNS = ["question", "probability", "impact", "speaker", "other", *_LISTEN]
COLUMNS += [*(f"other_{column}" for column in _LISTEN), "yes", "no"]


class _Item(NamedTuple):
    """Is `number`, which `speaker` has, theirs? Or, with a `rival`, are those two one person?"""

    impact: float
    probability: float
    speaker: int
    rival: int
    number: int


def review(graph: Graph, limit: int | None = 20) -> pd.DataFrame:
    """Rank questions by the utterances and contacts that the answer is expected to move."""
    doubts = read_doubts(graph)
    if doubts.empty:
        return pd.DataFrame(columns=COLUMNS)
    standing = read_standing(graph)
    ranked = sorted([*_memberships(doubts, standing), *_merges(doubts)], reverse=True)
    items = list(islice(_open(ranked, standing), limit))
    others = surest_others(graph, [(item.rival or item.speaker, item.number) for item in items])
    numbers = [*others, *(item.number for item in items)]
    placed = {one.number: one for one in find_placed(graph, numbers=numbers)}
    names = Names(graph)
    rows = [
        _row(item, placed[item.number], placed[other], names)
        for item, other in zip(items, others, strict=True)
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def _memberships(doubts: pd.DataFrame, standing: Standing) -> list[_Item]:
    own = doubts[(doubts["size"] > 1) & (1 - doubts["fit"] >= WORTH_ASKING)].sort_values("fit")
    settled = own["number"].isin(standing.rulings.settled)
    # The two utterances of a pair raise the same question.
    answered = own["speaker"].isin(own.loc[settled, "speaker"]) | own["speaker"].duplicated()
    own = own[~settled & ~((own["size"] == 2) & answered)]
    own = own.assign(impact=(1 - own["fit"]) * (1 + own["partners"]), probability=own["fit"])
    return _items(own.assign(rival=0))


def _merges(doubts: pd.DataFrame) -> list[_Item]:
    """Two speakers are as likely one as the smaller's utterances fit the larger, on average."""
    torn = doubts[doubts["size"] <= doubts["rival_size"]].sort_values("rival_fit")
    pairs = torn.groupby(["speaker", "rival"], as_index=False).agg(
        total=("rival_fit", "sum"), **{c: (c, "last") for c in ("size", "contacts", "number")}
    )
    pairs["probability"] = pairs["total"] / pairs["size"]
    pairs["impact"] = pairs["probability"] * (pairs["size"] + pairs["contacts"])
    return _items(pairs[pairs["probability"] >= WORTH_ASKING])


def _items(frame: pd.DataFrame) -> list[_Item]:
    return list(map(_Item, *(frame[column].tolist() for column in _Item._fields), strict=True))


def _open(items: list[_Item], standing: Standing) -> Iterator[_Item]:
    """Pass over pairs of speakers that were just listed, or that decisions keep apart."""
    decided: dict[int | None, list[int]] = {}
    for person in standing.rulings.people:
        member = person.members[0]
        decided.setdefault(standing.placed[member].speaker, []).append(member)
    listed = set()
    for item in items:
        if item.rival:
            pair = frozenset([item.speaker, item.rival])
            members = [member for speaker in pair for member in decided.get(speaker, ())]
            if pair in listed or standing.rulings.against_joining(members):
                continue
            listed.add(pair)
        yield item


def _row(item: _Item, heard: Placed, other: Placed, names: Names) -> list[Any]:
    speaker = f"S{item.rival or item.speaker}"
    if item.rival:
        subject = f"S{item.speaker}"
        question = f"Are {names(item.rival)} and {names(item.speaker)} one person?"
    else:
        subject, question = heard.id, f"Is {heard.id} spoken by {names(item.speaker)}?"
    words = shlex.join([*["--"] * subject.startswith("-"), speaker, subject])
    answers = f"merge {words}", f"{'apart' if item.rival else 'split'} {words}"
    numbers = round(item.probability, 3), round(item.impact, 3)
    return [question, *numbers, speaker, subject, *_listen(heard), *_listen(other), *answers]


def _listen(one: Placed) -> list[Any]:
    longest = max(one.turns, key=lambda turn: turn[1] - turn[0], default=(None, None))
    return [one.id, one.file or one.recording, one.channel, *longest]
