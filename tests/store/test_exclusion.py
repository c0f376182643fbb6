import shutil

import pytest

from graphmine import GraphmineError, Workspace
from graphmine.store.graph import writing


def test_two_copies_of_a_workspace_take_turns_on_their_server(workspace, vector_file, tmp_path):
    workspace.mine(vector_file(["a0", "a1"]))
    copy = Workspace(shutil.copytree(workspace.path, tmp_path / "copy"))
    with writing(workspace.folder), pytest.raises(GraphmineError, match="from a copy"):
        copy.mine(vector_file(["b0"]))
    assert copy.mine(vector_file(["b0"])).utterances == 3
