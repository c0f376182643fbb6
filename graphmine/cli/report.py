"""The command that writes a workspace's report."""

from pathlib import Path
from typing import Annotated

import typer

from graphmine.cli.options import WorkspaceOption, open_workspace
from graphmine.cli.output import say

app = typer.Typer()


@app.command()
def report(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.html", help="The file to write.")
    ] = Path("report.html"),
    clips: Annotated[
        bool, typer.Option("--clips", help="Put a few seconds of each voice into the file.")
    ] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Write one HTML page that works offline: the network, each speaker and the review list."""
    open_workspace(workspace).report(output, clips)
    say(f"Wrote {output}." + ("" if clips else " It holds no audio; --clips adds some."))
