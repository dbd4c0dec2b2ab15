"""Results go to stdout and progress to stderr, so that results can be piped."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from upheld.text import printable


def show(text: str) -> None:
    print(printable(text))


def show_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table, which also reads well in a terminal."""
    from tabulate import tabulate

    cells = [[" ".join(str(cell).split()).replace("|", "\\|") for cell in row] for row in rows]
    return tabulate(cells, headers, tablefmt="github", disable_numparse=True)


@contextmanager
def progress(title: str, total: int) -> Iterator[Callable[[], None]]:
    """Show a bar on a terminal. Yields the function to call after each finished piece."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(escape(title), total=total)
        yield lambda: bar.advance(task)
