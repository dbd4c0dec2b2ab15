"""Options that mean the same in several commands."""

from pathlib import Path
from typing import Annotated

import typer

Out = Annotated[Path | None, typer.Option(help="Folder for the run. Default: a new one under ./runs/.")]
Json = Annotated[bool, typer.Option("--json", help="Print the results as JSON.")]
Hermes = Annotated[
    Path | None, typer.Option(help="The hermes executable. Default: the one beside upheld, then PATH.")
]
Model = Annotated[str | None, typer.Option(help="The model's name at the provider.")]
BaseUrl = Annotated[str | None, typer.Option(help="An OpenAI-compatible endpoint, usually ending in /v1.")]
ProviderEnv = Annotated[
    str | None, typer.Option(metavar="NAME", help="The environment variable that holds the API key.")
]
