"""Commands for a workspace's Neo4j server."""

import sys
from typing import Annotated

import typer

from graphmine.cli.options import FormatOption, WorkspaceOption, open_workspace
from graphmine.cli.output import Format, printable, say, show

app = typer.Typer()
db = typer.Typer(help="Start, stop or choose the workspace's Neo4j server.", no_args_is_help=True)
app.add_typer(db, name="db")


@app.command()
def status(format: FormatOption = Format.table, workspace: WorkspaceOption = None) -> None:
    """Say what the workspace holds and how its last run ended."""
    import pandas as pd

    facts = open_workspace(workspace).status()
    if format is Format.table:
        for name, value in facts.items():
            print(printable(f"{name.replace('_', ' '):<12}{value}"))
    else:
        show(pd.DataFrame([facts]), format)


@app.command()
def browse(workspace: WorkspaceOption = None) -> None:
    """Open Neo4j Browser on the workspace's graph, with the saved queries beside it."""
    import webbrowser

    opened = open_workspace(workspace)
    url = opened.browse()
    server = opened.folder.server
    print(url)
    if sys.stderr.isatty():
        say(f"The password is {server.password}")
        webbrowser.open(url)
    else:
        say(f"The password is in {server.password_file}")


@db.command()
def start(workspace: WorkspaceOption = None) -> None:
    """Start the server and print its address. Any command that needs it does this too."""
    print(open_workspace(workspace).start())


@db.command()
def stop(workspace: WorkspaceOption = None) -> None:
    """Stop the workspace's own server. It also stops by itself when it is idle."""
    say("Stopped." if open_workspace(workspace).stop() else "The server was not running.")


@db.command()
def use(
    uri: Annotated[str, typer.Argument(help="Such as bolt://localhost:7687, or `local`.")],
    database: Annotated[
        str | None, typer.Option(help="The database, if not the server's default.")
    ] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Use another server, with NEO4J_USERNAME and NEO4J_PASSWORD."""
    open_workspace(workspace).use(None if uri == "local" else uri, database)
    server = "its own server" if uri == "local" else uri
    say(f"The workspace now uses {server}. What it stored elsewhere stays there and is not copied.")
