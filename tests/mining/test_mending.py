import numpy as np

from graphmine.demo.calls import write_call
from graphmine.embedding import recordings
from graphmine.embedding.recordings import Embedded, Utterance
from graphmine.speakers.mending import find_blends
from tests.embedding.onnx_models import spread_model

RNG = np.random.default_rng(0)
PEOPLE = RNG.standard_normal((9, 80))
HEARD = np.repeat(np.arange(8), 4)


def voice(*people):
    return (PEOPLE[list(people)].mean(axis=0) + 0.5 * RNG.standard_normal(80)).astype(np.float32)


def test_only_parts_that_are_two_known_speakers_make_a_blend():
    parts = {32: (0, 1), 33: (2, 2), 34: (3, 8)}
    vectors = np.stack([*map(voice, HEARD), *(voice(*people) for people in parts.values())])
    proposed = {row: np.stack([*map(voice, people)]) for row, people in parts.items()}
    assert find_blends(vectors, np.r_[HEARD, 8, 2, 3], proposed) == [32]
    assert find_blends(vectors, np.arange(35), proposed) == []


def test_a_wrong_join_is_split_once_both_voices_are_known(
    workspace, tmp_path, monkeypatch, run_cypher
):
    def said(start, end, *people, parts=()):
        return Utterance(1, np.array([[start, end]], float), end - start, voice(*people), "", parts)

    def planted(sources, *_, **__):
        for source in sources:
            if source.name == "both.wav":
                utterance = said(0, 9, 0, 1, parts=(said(0, 4, 0), said(4, 9, 1)))
            else:
                utterance = said(0, 9, HEARD[int(source.path.stem)])
            yield Embedded(source, 9, 1, [utterance])

    monkeypatch.setattr(recordings, "embed_recordings", planted)
    model = str(spread_model(tmp_path / "m.onnx"))
    write_call(tmp_path / "calls/both.wav", [0], 99, 0.1)
    assert workspace.mine(tmp_path / "calls", embedder=model).contacts == 0
    for number in range(len(HEARD)):
        write_call(tmp_path / f"calls/{number}.wav", [0], number, 0.1)

    summary = workspace.mine(tmp_path / "calls")

    assert (summary.utterances, summary.speakers, summary.contacts) == (34, 8, 1)
    assert run_cypher(
        "MATCH (u)-[:IN]->({id: 'both.wav'}) "
        "RETURN u.id AS id, u.starts + u.ends AS turn, u.parts AS parts ORDER BY id"
    ) == [
        {"id": "both.wav", "turn": [4, 9], "parts": None},
        {"id": "both.wav#2", "turn": [0, 4], "parts": None},
    ]
    assert workspace.mine(tmp_path / "calls").changes is None
