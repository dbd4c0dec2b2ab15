import sys
from pathlib import Path
from typing import Annotated

import typer

from upheld.text import printable

from ..console import show, show_json
from .options import Json


def label(
    run: Annotated[Path, typer.Argument(help="A backtest's folder.")],
    out: Annotated[
        Path | None, typer.Option(help="The corpus to write or continue. Default: RUN/labels.jsonl.")
    ] = None,
    passes: Annotated[
        bool, typer.Option("--all", help="Also ask about questions for which nothing related was found.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Mark a backtest's decisions right or wrong, and keep them as a private corpus."""
    from ..label import label_run
    from ..runs import read_run

    done = label_run(read_run(run), out, _ask, passes=passes)
    if as_json:
        show_json({**done._asdict(), "corpus": str(done.corpus)})
        return
    show(f"\nLabelled {done.added} now and {done.labelled} in all; {done.left} left.")
    if done.labelled:
        show(f"To score the matchers on them: upheld match {done.corpus}")


def _ask(prompt: str) -> str:
    # On stderr, so that --json can be piped.
    print(printable(prompt), end="", file=sys.stderr, flush=True)
    if not (line := sys.stdin.buffer.readline()):
        raise EOFError
    return line.decode("utf-8-sig", errors="replace")
