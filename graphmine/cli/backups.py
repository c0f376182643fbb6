"""Commands that copy a whole workspace to a file and back."""

from pathlib import Path
from typing import Annotated

import typer

from graphmine.cli.options import WorkspaceOption, command_line, open_workspace
from graphmine.cli.output import say

app = typer.Typer()


@app.command()
def backup(
    output: Annotated[Path, typer.Option("--output", "-o", help="The .zip file to write.")],
    workspace: WorkspaceOption = None,
) -> None:
    """Write the workspace, with its vectors and decisions but not your audio, to one file."""
    open_workspace(workspace).backup(output)
    say(f"Wrote {output}. It holds voice data and is not encrypted.")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `backup` wrote.")],
    workspace: WorkspaceOption = None,
) -> None:
    """Make a workspace from a backup, in a new or empty folder."""
    restored = open_workspace(workspace)
    restored.restore(file)
    say(f"Restored {restored.path}.\n\nNext:\n  {command_line('status', workspace)}")
