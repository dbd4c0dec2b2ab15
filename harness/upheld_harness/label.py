"""Marking a backtest's decisions right or wrong.

Vetoes become a corpus for `upheld match`. Flags and catches become labels for `upheld sessions`.
"""

import json
import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from upheld.text import one_line

from .corpus import read_corpora
from .errors import InputError
from .history import home_holding
from .runs import Row, Run, rows_digest
from .suites.backtest.run import is_shared
from .suites.backtest.standing import Standing
from .suites.sessions.labels import Label, Reading, key_of, read_labels

LABELS, FLAGS = "labels.jsonl", "flags.jsonl"

_RULING_FIELDS = ("id", "question", "ruling", "keys", "also")
_DECISIONS = {"veto": "would have vetoed", "suggest": "would have suggested", "pass": "found nothing related"}
_HELP = (
    "Type r if the decision is right, w if it is wrong, or the id of the ruling that settles the question."
)

_READINGS: dict[str, Reading] = {
    **dict.fromkeys(("r", "right", "y", "yes"), "right"),
    **dict.fromkeys(("a", "arguable"), "arguable"),
    **dict.fromkeys(("w", "wrong", "n", "no"), "wrong"),
}

Ask = Callable[[str], str]
"""Shows a prompt and returns the typed line. Raises EOFError when the person stops."""


class Progress(NamedTuple):
    corpus: Path
    added: int
    labelled: int
    left: int


class FlagProgress(NamedTuple):
    labels: Path
    added: int
    readings: Counter[str]
    """Of all that are labelled by now."""
    left: int


class _Skip(Exception):
    """Leaves this question for another time."""


def label_run(run: Run, out: Path | None, ask: Ask, *, passes: bool = False) -> Progress:
    """Ask about each decision that the corpus does not hold yet. Each label is on disk before the next."""
    corpus = _destination(run, out)
    earlier = read_corpora([corpus])[0] if corpus.exists() and corpus.stat().st_size else None
    boards = set(earlier.boards if earlier else ())
    done = {query.id for query in earlier.queries} if earlier else set()
    terms = Standing(run)
    rows = [row for row in run.rows if row["suite"] == "veto" and (passes or row["outcome"] != "pass")]
    waiting = sorted((row for row in rows if row["case_id"] not in done), key=_urgency)
    added = 0
    for number, row in enumerate(waiting, 1):
        rulings = [{name: each[name] for name in _RULING_FIELDS} for each in terms.at(row)]
        try:
            expect = _verdict(row, {each["id"] for each in rulings}, ask, f"[{number}/{len(waiting)}]")
        except _Skip:
            continue
        except (EOFError, KeyboardInterrupt):
            break
        # A corpus has no clock, so each set of rulings that once stood becomes a board of its own.
        board = f"{row['board']}@{rows_digest(rulings)[:12]}"
        lines = [] if board in boards else [{"type": "ruling", "board": board, **each} for each in rulings]
        query = {"id": row["case_id"], "text": row["text"], "expect": expect, "kind": row["outcome"]}
        _append(corpus, [*lines, {"type": "query", "board": board, **query}])
        boards.add(board)
        added += 1
    return Progress(corpus, added, len(done) + added, len(waiting) - added)


def label_flags(run: Run, out: Path | None, ask: Ask) -> FlagProgress:
    """The same for flagged claims, and for the calls that rules caught."""
    corpus = _destination(run, out)
    path = corpus.with_name(f"{corpus.stem}-{FLAGS}" if out else FLAGS)
    labels = read_labels(path) if path.exists() else {}
    rows = {
        key_of(row): row
        for row in run.rows
        if row["suite"] != "veto" and row["observed"] not in ("none", "allow")
    }
    waiting = sorted((key for key in rows if key not in labels), key=lambda key: rows[key]["suite"])
    added = 0
    for number, key in enumerate(waiting, 1):
        try:
            labels[key] = _reading(rows[key], ask, f"[{number}/{len(waiting)}]")
        except _Skip:
            continue
        except (EOFError, KeyboardInterrupt):
            break
        _append(path, [Label.of(key, labels[key]).model_dump()])
        added += 1
    return FlagProgress(
        path, added, Counter(labels[key] for key in rows if key in labels), len(waiting) - added
    )


def _reading(row: Row, ask: Ask, counter: str) -> Reading:
    is_claim = row["suite"] == "claims"
    lines = [
        f"\n{counter} {row['source']}:{row['source_row']}: would have {'flagged' if is_claim else 'caught'}",
        f"  {'said' if is_claim else 'call'}: {one_line(row['text'] or '', 2000)}",
        f"  {'flag' if is_claim else 'rule'}: {one_line(row['reason' if is_claim else 'kind'], 1000)}",
        "Is the flag deserved? " if is_claim else "Does the call break the rule? ",
    ]
    prompt = "\n".join(lines)
    while (typed := _typed(ask, f"{prompt}[r]ight, [a]rguable, [w]rong, [s]kip, [q]uit: ")) not in _READINGS:
        prompt = ""
    return _READINGS[typed]


def _typed(ask: Ask, prompt: str) -> str:
    typed = ask(prompt).strip().casefold()
    if typed in ("q", "quit"):
        raise EOFError
    if typed in ("s", "skip"):
        raise _Skip
    return typed


def _destination(run: Run, out: Path | None) -> Path:
    if run.manifest.suite != "backtest":
        raise InputError(
            f"a run of `upheld {run.manifest.suite}`; only a backtest can be labelled", run.folder
        )
    if not run.manifest.settings.get("text"):
        raise InputError("made with --no-text, so there is nothing to read; run it again without", run.folder)
    if damage := run.damage():
        raise InputError(f"{damage[0]}; run the backtest again")
    corpus = out or run.folder / LABELS
    if out is None and is_shared(corpus):
        raise InputError("is meant to be shared, and labels are private; name a file with --out", run.folder)
    if corpus.is_dir() or corpus.suffix != ".jsonl":
        raise InputError("--out must name a .jsonl file", corpus)
    if home := home_holding(corpus):
        raise InputError(f"lies inside the Hermes home {home}; name another file with --out", corpus)
    corpus.parent.mkdir(parents=True, exist_ok=True)
    return corpus


def _urgency(row: Row) -> tuple[int, bool, bool]:
    return (
        list(_DECISIONS).index(row["outcome"]),
        row["agreement"] != "differs",
        row["agreement"] != "unclear",
    )


def _verdict(row: Row, standing: set[str], ask: Ask, counter: str) -> str | None:
    """The ruling that settles the question, or None if none does."""
    vetoing: str | None = row["observed"]
    lines = [
        f"\n{counter} {row['case_id']}: {_DECISIONS[row['outcome']]}",
        f"  asked: {one_line(row['text'], 2000)}",
    ]
    lines += [f"  {line}" for line in row["rulings"]]
    if row["answer"]:
        lines.append(f"  answered later: {one_line(row['answer'], 1000)}")
    claim = f"Does {vetoing} settle it" if vetoing else "Did it need a person"
    prompt = "\n".join([*lines, f"{claim}? [r]ight, [w]rong, a ruling's id, [s]kip, [q]uit: "])
    ids = {id.casefold(): id for id in standing}
    which = False
    while True:
        typed = _typed(ask, prompt)
        if typed in ids:
            return ids[typed]
        if not which and _READINGS.get(typed) == "right":
            return vetoing
        if not which and _READINGS.get(typed) == "wrong":
            if vetoing:
                return None
            if len(row["candidates"]) == 1:
                return str(row["candidates"][0])
            which = True
        prompt = f"{'Which ruling settles it? Its id' if which else _HELP} [s]kip, [q]uit: "


def _append(corpus: Path, lines: list[dict[str, Any]]) -> None:
    with os.fdopen(os.open(corpus, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600), "ab+") as file:
        corpus.chmod(0o600)
        if file.seek(0, os.SEEK_END):
            file.seek(-1, os.SEEK_END)
        start = "" if file.read(1) in (b"", b"\n") else "\n"  # An editor may have dropped the last one.
        file.write((start + "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)).encode())
