"""The command that turns vectors into speakers."""

import typer

app = typer.Typer()
