from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from graphmine.speakers.anchors import Anchor, resolve
from graphmine.speakers.constraints import Constraints
from graphmine.speakers.rulings import Decision, Rulings, Side


def replay(*decisions, calls=None):
    return Rulings([Decision(n, *d) for n, d in enumerate(decisions, 1)], calls or {})


def test_a_split_frees_an_utterance_that_was_named_with_the_rest():
    rulings = replay(("name", [[1, 2, 3]], "Ann"), ("split", [[1, 2], [3]]), ("name", [[3]], "Bo"))
    assert not rulings.set_aside
    assert {p.name: p.members for p in rulings.people} == {"Ann": [1, 2], "Bo": [3]}


def test_a_split_cannot_reverse_a_merge_but_can_trim_it():
    merge = ("merge", [[1, 2], [3, 4]])
    assert replay(merge, ("split", [[1, 2], [3], [4]])).set_aside == {
        2: "they are one person by decision 1"
    }
    assert replay(merge, ("split", [[1, 2, 3], [4]])).together == [[1, 2, 3]]


def test_a_name_outlasts_metadata_that_contradicts_one_of_its_utterances():
    calls = {1: Side("call", 1), 2: Side("call", 2)}
    (person,) = replay(("name", [[1, 2, 3]], "Ann"), calls=calls).people
    assert (person.name, person.members) == ("Ann", [1, 3])


sides = st.lists(st.lists(st.integers(0, 7), max_size=3), min_size=2, max_size=2)
decisions = st.one_of(
    st.tuples(st.sampled_from(["merge", "assign", "split", "apart", "ignore"]), sides),
    st.tuples(st.just("name"), sides, st.sampled_from("ABC")),
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(decisions, max_size=8))
def test_whatever_was_decided_the_miner_can_obey_it(made):
    rulings = replay(*made, calls={n: Side(str(n // 2), n % 2) for n in range(4)})
    Constraints.of(8, [0, 0, 1, 1, 2, 3, 4, 5], None, rulings.together, rulings.apart)
    named = [person for person in rulings.people if person.name]
    assert len({person.name for person in named}) == len(named)
    for a, b in combinations(named, 2):
        assert any({a.members[0], b.members[0]} <= set(rows) for rows in rulings.apart)


def test_an_anchor_follows_its_audio_into_new_turns():
    def stretch(start, end, channel=1):
        return Anchor("hash", channel, (start,), (end,))

    now = {stretch(0, 3): 1, stretch(3, 10): 2, stretch(20, 30): 3, Anchor("id"): 4}
    divided, swallowed, larger = stretch(0, 10), stretch(20, 24), stretch(24, 30)
    elsewhere = [stretch(0, 10, channel=2), stretch(12, 21), Anchor("other")]
    found = resolve([divided, swallowed, larger, Anchor("id"), *elsewhere], now)
    assert found == {divided: 2, larger: 3, Anchor("id"): 4}
