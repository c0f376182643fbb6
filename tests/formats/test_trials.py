import numpy as np
import pytest

from graphmine.errors import GraphmineError
from graphmine.formats import lists
from graphmine.formats.lists import GROUP, read_enrolment, read_labels
from graphmine.formats.scores import read_scores, write_scores
from graphmine.formats.trials import read_trials, spellings


@pytest.fixture
def saved(tmp_path):
    def save(text, name="list"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "text",
    [
        "x y target\nx z nontarget\n",
        "x\ty  TARGET\r\n\r\nx z\tnontarget",
        "1 x y\n0 x z\n",
        "x y 1\nx z 0\n",
        "# a note\nx y tgt\nx z imp\n",
        "x, y, true\nx, z, false\n",
        "x,y,a,target\nx,z,a,nontarget\n",
        "x m y target\nx m z nontarget\n",
        "modelid\tsegmentid\tside\ttargettype\tgender\nx\ty\ta\ttarget\tf\nx\tz\ta\tnontarget\tf\n",
        "\ufeffMy trials;;\n\nLabel;Test;Enroll\n1;y;x\n0;z;x\n;;\n",
    ],
)
def test_every_form_gives_the_same_trials(saved, text):
    trials = read_trials(saved(text))
    assert (trials.enrol, trials.test) == (["x", "x"], ["y", "z"])
    assert trials.is_target.tolist() == [True, False]


@pytest.mark.parametrize("text", ["x y\n", "x\ty\ta\n", "modelid segmentid side\nx y A\n", "x f y"])
def test_the_answers_may_be_absent(saved, text):
    trials = read_trials(saved(text))
    assert (trials.enrol, trials.test, trials.is_target) == (["x"], ["y"], None)


def test_a_second_channel_is_never_taken_for_the_first(saved):
    assert read_trials(saved("x y a\nx y b\n")).test == ["y", "y:b"]
    assert {"y_b", "y-B"} <= set(spellings("y:b"))
    assert "y" in spellings("y:A")
    assert "y" not in spellings("y:b")


def test_row_numbers_as_ids_leave_the_answer_in_its_place(saved):
    assert read_trials(saved("1 0 7\n0 1 1\n")).enrol == ["0", "1"]
    assert read_trials(saved("0 1 target\n1 0 nontarget\n")).enrol == ["0", "1"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        ("x y target\nx z\nx w target\n", "line 2: expected"),
        ("x y target\n\nx z perhaps\n", "line 3: 'perhaps' is not an answer"),
        ("0 1 1\n1 1 0\n", "could be the answer"),
        ("enrol,label\nx,1\n", "line 1: this header needs the columns enrol, test"),
        ("enrol,test\nx,\n", "line 2: the test id is missing"),
        ("enrol test\nmy x y\n", "line 2: 3 cells"),
    ],
)
def test_a_bad_list_is_refused_by_line(saved, text, message):
    with pytest.raises(GraphmineError, match=message):
        read_trials(saved(text))


def test_a_list_past_the_limit_is_refused(saved):
    with pytest.raises(GraphmineError, match="limit of 10,000,000 lines"):
        read_trials(saved("\n" * (lists.MAX_LINES + 1)))


@pytest.mark.parametrize("name", ["mono vocals.wav", "a,b;c", 'say "hi"', "Müller#2", "#1", "007"])
def test_any_id_comes_back_from_a_score_file(tmp_path, name):
    write_scores(tmp_path / "s", [name, name], ["y", name], np.array([1.5, -2]))
    assert read_scores(tmp_path / "s") == {(name, "y"): 1.5, (name, name): -2}


@pytest.mark.parametrize(
    "text",
    [
        "3 4 -1.5",
        "-1.5 3 4",
        "3;4;-1,5",
        "3 4 -1,5",
        "modelid\tsegmentid\tside\tLLR\n3\t4\ta\t-1.5",
    ],
)
def test_forms_of_scores(saved, text):
    assert read_scores(saved(text)) == {("3", "4"): -1.5}


@pytest.mark.parametrize("text", ["x y 1\nx z nan", "x y 1\nx z high", "x y 1\nx y 2"])
def test_a_bad_score_is_refused_by_line(saved, text):
    with pytest.raises(GraphmineError, match="line 2"):
        read_scores(saved(text))


def test_labels_from_kaldi_and_from_tables(saved):
    assert read_labels(saved("u1 007\nu2 b\n")) == {"u1": "007", "u2": "b"}
    assert len(set(read_labels(saved("u,Zoë A\nv,Zoe\u0308\xa0A\n", "l.csv")).values())) == 1
    table = saved("Sex;Speaker;File\nf;Ann Lee;my call.wav\nm;;u2\n")
    assert read_labels(table) == {"my call.wav": "Ann Lee", "u2": ""}
    assert read_labels(table, GROUP) == {"my call.wav": "f", "u2": "m"}
    with pytest.raises(GraphmineError, match="line 2: 'u1' has the speaker 'b'"):
        read_labels(saved("u1 a\nu1 b\n"))


@pytest.mark.parametrize(
    "text", ["m u v\nn w\n", "m u\nn w\nm v\n", "segmentid\tmodelid\nu\tm\nv\tm\nw\tn"]
)
def test_forms_of_enrolment(saved, text):
    assert read_enrolment(saved(text)) == {"m": ["u", "v"], "n": ["w"]}
