"""Commands that fit models to the user's own data."""

import typer

app = typer.Typer()
