"""Commands that turn audio into vectors."""

import typer

app = typer.Typer()
