"""Options and habits that the workspace commands share."""

import gc
import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from graphmine.cli.output import Format, progress, say
from graphmine.feedback import Feedback

if TYPE_CHECKING:
    from graphmine.workspace import Workspace

_VARIABLE = "GRAPHMINE_WORKSPACE"

WorkspaceOption = Annotated[
    Path | None,
    typer.Option(
        "--workspace",
        "-w",
        metavar="DIR",
        envvar=_VARIABLE,
        help="The workspace. The default is ./graphmine-workspace.",
    ),
]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the result.")]
SchedulerOption = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS",
        help="A Dask scheduler. The audio is sent to its workers, and they make the vectors.",
    ),
]
PipesOption = Annotated[
    bool, typer.Option("--allow-pipes", help="Run the commands in wav.scp or a Lhotse manifest.")
]
LimitOption = Annotated[int | None, typer.Option(min=1, help="Print only the first rows.")]


def workspace_before_command(workspace: WorkspaceOption = None) -> None:
    if workspace:
        os.environ[_VARIABLE] = str(workspace)


def open_workspace(path: Path | None) -> Workspace:
    gc.disable()  # The libraries' objects are no garbage, and a look at them all is slow.
    from graphmine.workspace import Workspace

    gc.freeze()
    gc.enable()
    return Workspace(path, Feedback(say, progress))


def command_line(words: str, workspace: Path | None) -> str:
    """A command as the user would type it. `scripts/run` sets the name that it goes by."""
    option = f" --workspace {shlex.quote(str(workspace))}" if workspace else ""
    return f"{os.environ.get('GRAPHMINE_COMMAND', 'graphmine')} {words}{option}"
