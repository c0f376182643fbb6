import pytest


@pytest.fixture
def who(workspace):
    """Get each utterance's `speaker`, or another of its columns."""
    return lambda column="speaker": workspace.utterances().set_index("utterance")[column]


@pytest.fixture
def mined(workspace, vector_file, tmp_path):
    """Five speakers of four utterances each. a1 and b1 are the two sides of a call."""
    table = tmp_path / "calls.csv"
    table.write_text("utterance,recording,caller,queue\na1,one,Zebedee Quill,sales\nb1,one,,\n")
    ids = [f"{speaker}{n}" for speaker in "abcde" for n in range(1, 5)]
    workspace.mine(vector_file(ids), metadata=table)
    return workspace
