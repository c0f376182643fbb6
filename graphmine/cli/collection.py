"""Commands that fill a workspace."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from graphmine.cli.options import (
    PipesOption,
    SchedulerOption,
    WorkspaceOption,
    command_line,
    open_workspace,
)
from graphmine.cli.output import printable, say
from graphmine.feedback import counted, some

if TYPE_CHECKING:
    from graphmine.mining.run import Summary

app = typer.Typer()


@app.command()
def demo(workspace: WorkspaceOption = None) -> None:
    """Make a few synthetic calls and mine them, in ./graphmine-demo."""
    workspace = workspace or Path("graphmine-demo")
    print_summary(open_workspace(workspace).demo(), workspace)


@app.command()
def mine(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="INPUT...", help="Recordings, folders or lists of them, or vectors."
        ),
    ] = None,
    embedder: Annotated[
        str, typer.Option(help="auto, neural, tv, or the path of a model.")
    ] = "auto",
    metadata: Annotated[
        Path | None, typer.Option(metavar="CSV", help="A table with a row for each recording.")
    ] = None,
    key: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The table's column of file names or ids.")
    ] = None,
    similar: Annotated[
        int | None, typer.Option(help="SIMILAR edges to store for each utterance; 10 at first.")
    ] = None,
    rerank: Annotated[
        bool | None, typer.Option(help="Ask codebooks about the least sure pairs; on at first.")
    ] = None,
    rttm: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own diarization, new or corrected.")
    ] = None,
    keep_replayed: Annotated[
        bool, typer.Option("--keep-replayed", help="Set no replayed sound aside in this input.")
    ] = False,
    allow_pipes: PipesOption = False,
    scheduler: SchedulerOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Add what is new, and find who is who and who spoke with whom.

    With no INPUT, it applies --metadata or --rttm, or finishes a run that was stopped.
    """
    summary = open_workspace(workspace).mine(
        *(inputs or ()),
        embedder=embedder,
        metadata=metadata,
        key=key,
        similar=similar,
        rerank=rerank,
        scheduler=scheduler,
        rttm=rttm,
        allow_pipes=allow_pipes,
        keep_replayed=keep_replayed,
    )
    print_summary(summary, workspace)


def print_summary(summary: Summary, workspace: Path | None) -> None:
    within = f" in {counted(summary.recordings, 'recording')}" if summary.recordings else ""
    print(
        f"{counted(summary.speakers, 'speaker')} and {counted(summary.contacts, 'contact')}, "
        f"from {counted(summary.utterances, 'utterance')}{within}."
    )
    changes = summary.changes
    if changes is None:
        print("Nothing new to mine.")
    elif changes.new_utterances < summary.utterances:
        print(
            f"New: {counted(changes.new_utterances, 'utterance')}, "
            f"{counted(changes.new_speakers, 'speaker')} and "
            f"{counted(changes.new_contacts, 'contact')}. "
            f"Heard again: {counted(changes.heard_again, 'known speaker')}."
        )
        news = changes.news
        lists = {
            "New speakers": news.new_speakers,
            "Heard again": news.heard_again,
            "New contacts": [f"{first} with {second}" for first, second in news.new_contacts],
        }
        for title, names in lists.items():
            if names:
                print(printable(f"  {title}: {some(names)}"))
    if summary.replayed[0]:
        print(
            f"Set aside: {summary.replayed[1]:,.0f} s of replayed sound in "
            f"{counted(summary.replayed[0], 'recording')}; `graphmine query replayed` lists it."
        )
    if summary.left_out:
        print(f"Left out: {counted(len(summary.left_out), 'input')}, as named above.")
    say("\nNext:")
    for words in (
        "speakers",
        "contacts",
        "report",
        "export utterances -o utterances.csv",
        "browse",
    ):
        if words != "contacts" or summary.contacts:
            say(f"  {command_line(words, workspace)}")
