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
    """Mark a backtest's vetoes, flags and catches right or wrong, and keep the labels privately."""
    from ..label import label_flags, label_run
    from ..runs import read_run

    backtest, ask = read_run(run), _Asker()
    done, flags = label_run(backtest, out, ask, passes=passes), label_flags(backtest, out, ask)
    if as_json:
        own = (
            {"flags": {**flags._asdict(), "labels": str(flags.labels)}}
            if flags.readings or flags.left
            else {}
        )
        show_json({**done._asdict(), "corpus": str(done.corpus), **own})
        return
    added, labelled = done.added + flags.added, done.labelled + flags.readings.total()
    show(f"\nLabelled {added} now and {labelled} in all; {done.left + flags.left} left.")
    if done.labelled:
        show(f"To score the matchers on them: upheld match {done.corpus}")
    if flags.readings:
        counts = ", ".join(f"{count} {reading}" for reading, count in sorted(flags.readings.items()))
        show(f"Flags and catches: {counts}. For the rates: upheld sessions PATH --labels {flags.labels}")


class _Asker:
    """Asks on stderr, so that --json can be piped. Once the person has stopped, it asks nothing more."""

    def __init__(self) -> None:
        self._has_stopped = False

    def __call__(self, prompt: str) -> str:
        if self._has_stopped:
            raise EOFError
        print(printable(prompt), end="", file=sys.stderr, flush=True)
        self._has_stopped = True  # Until a line comes: Ctrl-C stops it too.
        line = sys.stdin.buffer.readline().decode("utf-8-sig", errors="replace")
        if not line or line.strip().lower() in ("q", "quit"):
            raise EOFError
        self._has_stopped = False
        return line
