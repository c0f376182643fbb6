"""Commands with which the analyst corrects the answers."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from graphmine.cli.options import FormatOption, WorkspaceOption, command_line, open_workspace
from graphmine.cli.output import Format, printable, say, show
from graphmine.errors import GraphmineError

if TYPE_CHECKING:
    from graphmine.decisions.corrections import Outcome
    from graphmine.decisions.forgetting import Plan

app = typer.Typer()

Speaker = Annotated[str, typer.Argument(metavar="SPEAKER", help="An id, a retired id or a name.")]
Name = Annotated[str, typer.Argument(metavar="NAME")]
First = Annotated[str, typer.Argument(metavar="A", help="A speaker.")]
Second = Annotated[str, typer.Argument(metavar="B", help="Another, or one utterance.")]
Role = Annotated[str | None, typer.Option(help="Such as agent or host. '' takes it away.")]


@app.command()
def review(
    limit: Annotated[int, typer.Option(min=1, help="How many questions to list.")] = 20,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """List the doubtful decisions that would change the network most."""
    items = open_workspace(workspace).review(limit)
    for answer in ("yes", "no"):
        items[answer] = [_with_workspace(words, workspace) for words in items[answer]]
    if format is not Format.table:
        show(items, format)
        return
    if items.empty:
        say("Nothing is in doubt.")
    for item in items.astype(object).where(items.notna(), None).to_dict("records"):
        lines = [f"{item['question']}  Probability {item['probability']:.2f}"]
        for side in ("", "other_"):
            heard = item[f"{side}utterance"]
            if item[f"{side}start"] is not None:
                file, channel, start, end = (
                    item[side + key] for key in ("file", "channel", "start", "end")
                )
                heard = f"{file}, channel {channel}, {start:.1f} to {end:.1f} s"
            lines.append(f"  listen: {heard}")
        lines += [f"  yes:    {item['yes']}", f"  no:     {item['no']}", ""]
        print(printable("\n".join(lines)))


@app.command()
def name(
    speaker: Speaker, name: Name, role: Role = None, workspace: WorkspaceOption = None
) -> None:
    """Name a speaker, or rename one."""
    _tell(open_workspace(workspace).name(speaker, name, role))


@app.command()
def enrol(
    name: Name,
    audio: Annotated[list[Path], typer.Argument(metavar="AUDIO...", help="Samples, or vectors.")],
    voice: Annotated[
        list[int] | None, typer.Option(help="Which voice, for each file that has several.")
    ] = None,
    role: Role = None,
    embedder: Annotated[str, typer.Option(help="For a workspace that is still empty.")] = "auto",
    workspace: WorkspaceOption = None,
) -> None:
    """Name a known voice from samples, and find it in the collection."""
    opened = open_workspace(workspace)
    _tell(opened.enrol(name, *audio, voice=voice or (), role=role, embedder=embedder))


@app.command()
def merge(first: First, second: Second, workspace: WorkspaceOption = None) -> None:
    """Say that two speakers are one person, or that an utterance is a speaker's."""
    _tell(open_workspace(workspace).merge(first, second))


@app.command()
def split(
    speaker: Speaker,
    utterances: Annotated[list[str], typer.Argument(metavar="UTTERANCE...")],
    workspace: WorkspaceOption = None,
) -> None:
    """Say that some of a speaker's utterances are not theirs."""
    _tell(open_workspace(workspace).split(speaker, *utterances))


@app.command()
def apart(first: First, second: Second, workspace: WorkspaceOption = None) -> None:
    """Say that two speakers are different people."""
    _tell(open_workspace(workspace).apart(first, second))


@app.command()
def ignore(speaker: Speaker, workspace: WorkspaceOption = None) -> None:
    """Leave a voice out of listings, contacts and reports."""
    _tell(open_workspace(workspace).ignore(speaker))


@app.command()
def undo(
    decision: Annotated[int | None, typer.Argument(help="Its number; else the last.")] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Take a decision back."""
    _tell(open_workspace(workspace).undo(decision))


@app.command()
def decisions(format: FormatOption = Format.table, workspace: WorkspaceOption = None) -> None:
    """List the decisions that were made."""
    show(open_workspace(workspace).decisions(), format)


@app.command()
def reembed(
    embedder: Annotated[
        str, typer.Argument(help="neural, tv, a model's path, or a file of new vectors.")
    ],
    workspace: WorkspaceOption = None,
) -> None:
    """Change the workspace's embedder, and keep all ids and decisions."""
    if changes := open_workspace(workspace).reembed(embedder):
        print(f"Speakers: {changes.new_speakers:,} new, {changes.retired_speakers:,} retired.")


@app.command()
def forget(
    what: Annotated[
        list[str] | None,
        typer.Argument(metavar="WHAT...", help="Speakers, recordings (id or file) or utterances."),
    ] = None,
    speaker: Annotated[list[str] | None, typer.Option(help="Read this as a speaker.")] = None,
    recording: Annotated[list[str] | None, typer.Option(help="Read this as a recording.")] = None,
    with_recordings: Annotated[
        bool, typer.Option("--with-recordings", help="Also all of each recording they speak in.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Remove a person or a recording for good. With no WHAT, finish a stopped `forget`."""

    def ask(plan: Plan) -> bool:
        say(str(plan))
        if not yes:
            print("Forget them? This cannot be undone. [y/N] ", end="", file=sys.stderr, flush=True)
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                raise GraphmineError("Nothing was forgotten. Answer y, or give --yes.")
        return True

    plan = open_workspace(workspace).forget(
        *(what or ()),
        speakers=speaker or (),
        recordings=recording or (),
        with_recordings=with_recordings,
        confirm=ask,
    )
    print("Forgotten." if plan else "Erased. If a target is still listed, forget it again.")


def _with_workspace(words: str, workspace: Path | None) -> str:
    """The option goes before the arguments, since those may follow a `--`."""
    command, _, arguments = words.partition(" ")
    return f"{command_line(command, workspace)} {arguments}"


def _tell(outcome: Outcome) -> None:
    print(printable(outcome.message))
