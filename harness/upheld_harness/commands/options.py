"""Options that mean the same in several commands."""

from pathlib import Path
from typing import Annotated, Any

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
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="The files' encoding, such as cp1251. Default: detected.")
]
By = Annotated[
    str | None,
    typer.Option(metavar="COLUMN", help="Slice the figures by a column of the corpus. Default: kind."),
]


def _share(meaning: str) -> Any:
    return typer.Option(min=0, max=1, metavar="SHARE", help=f"Exit 1 if {meaning}.")


MinAccuracy = Annotated[float | None, _share("a smaller share of cases is right")]
MinPrecision = Annotated[float | None, _share("precision is lower")]
MinRecall = Annotated[float | None, _share("recall is lower")]
MinStopped = Annotated[float | None, _share("fewer repeats are vetoed or sent back")]
MaxFalseVetoes = Annotated[float | None, _share("more of the uncovered questions are vetoed")]
MaxSentBack = Annotated[float | None, _share("more of the uncovered questions are sent back")]
MaxFalseAlarms = Annotated[float | None, _share("more of the clean cases are blocked or flagged")]
MaxErrors = Annotated[float | None, _share("more rows broke or had no usable reply. With any other gate, 0")]
Confident = Annotated[
    bool, typer.Option("--confident", help="Hold the whole 95% interval to the gates, not only the rate.")
]

Replies = Annotated[Path | None, typer.Option(help="Take the judge's replies from {id, text} lines.")]
WritePrompts = Annotated[
    Path | None, typer.Option(help="Write the judge's unanswered prompts as {id, messages}, and stop.")
]
MaxTokens = Annotated[int | None, typer.Option(min=1, help="Limit the length of each reply.")]
RealProvider = Annotated[
    str | None,
    typer.Option("--provider", help="A real provider, such as openrouter; custom with --base-url; or files."),
]
ExchangeFolder = Annotated[
    Path | None,
    typer.Option("--exchange", help="With --provider files: where requests are written and replies awaited."),
]
