"""From sources to a run that only its owner can read."""

import json
import os
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from upheld.kanban import DatabaseError, read_history
from upheld.masking import mask_secrets

from ...console import note, progress
from ...errors import InputError
from ...history import Damage, Found, Source, Tally, home_holding, scan
from ...history.board_calls import Seen
from ...history.state import unreadable
from ...runs import CorpusDigest, Row, new_run_folder, rows_digest, staged, stream_cases, write_manifest
from .guards import Taught
from .questions import BoardHistory, board_history
from .replay import replay
from .rows import COLUMNS, board_rows, masked_ruling
from .session_blocks import session_boards
from .sessions import SessionRows, examine
from .trial import Trial

RULINGS = "rulings.jsonl"
DAMAGE = "damage.jsonl"

_DAMAGE_IN_MANIFEST = 20
_SHARED_FOLDERS = {"evidence", "corpora"}


@dataclass
class _DamageLog:
    file: TextIO
    counts: Counter[str] = field(default_factory=Counter)
    first: list[str] = field(default_factory=list)

    def add(self, damage: Damage) -> None:
        self.file.write(json.dumps(damage._asdict()) + "\n")
        self.counts[damage.source] += 1
        if len(self.first) < _DAMAGE_IN_MANIFEST:
            self.first.append(str(damage))


def is_shared(path: Path) -> bool:
    """Whether `path` lies in a folder of the kind that gets committed."""
    return bool(_SHARED_FOLDERS & set(path.resolve().parts))


def backtest_folder(out: Path | None, found: Found, inputs: Sequence[Path | None] = ()) -> Path:
    target = (out or Path("runs")).resolve()
    homes = [*found.homes, *filter(None, (home_holding(source.path) for source in found.sources))]
    if home := next((home for home in homes if target.is_relative_to(home)), None):
        raise InputError(
            f"lies inside {home}, which a backtest only reads; name another folder with --out", target
        )
    if any(source.path.resolve().parent == target for source in found.sources):
        raise InputError("holds the history itself; name another folder with --out", target)
    if out is None and is_shared(target):
        raise InputError(
            "is meant to be shared, and a backtest is private; name a folder with --out", Path.cwd()
        )
    folder = new_run_folder(out, "backtest", inputs=inputs, records=(RULINGS, DAMAGE))
    if not any(folder.iterdir()):
        folder.chmod(0o700)
    return folder


def run_backtest(
    found: Found,
    folder: Path,
    *,
    trial: Trial | None = None,
    taught: Taught | None = None,
    keep_text: bool = True,
    sample: bool = False,
    jobs: int | None = None,
) -> None:
    started, tally, sessions = time.perf_counter(), Tally(), SessionRows(keep_text)
    note(f"Reading {len(found.sources)} source{'' if len(found.sources) == 1 else 's'}.")
    with _private_files(), staged(folder) as staging:
        with (
            (staging / DAMAGE).open("w", encoding="utf-8") as damage_file,
            (staging / RULINGS).open("w", encoding="utf-8") as rulings_file,
        ):
            damage = _DamageLog(damage_file)
            boards = _read_boards(found, damage)
            corpora: list[CorpusDigest] = []
            rows = chain(
                _session_rows(found, boards, taught, sessions, tally, damage, jobs),
                _board_rows(boards, trial, keep_text, rulings_file, corpora),
            )
            digest = stream_cases(staging, rows, columns=COLUMNS)
        settings: dict[str, Any] = {
            "text": keep_text,
            "sample": sample,
            "rulings": trial and {"file": trial.path.name, "count": len(trial.rulings)},
            "teach": list(dict.fromkeys(mask_secrets(rule.text) for rule in taught.rules)) if taught else [],
            "tool_calls": sum(sessions.calls.values()),
            "sources": [{"name": source.name, "layout": source.layout} for source in found.sources],
            "sessions": {**vars(tally), "skipped": dict(sorted(tally.skipped.items()))},
            "not_questions": dict(sorted(sum((board.not_questions for board in boards), Counter()).items())),
            "damage": {
                "count": damage.counts.total(),
                "by_source": dict(damage.counts),
                "first": damage.first,
            },
        }
        files = [staging / DAMAGE, staging / RULINGS]
        timings = {"seconds": round(time.perf_counter() - started, 3)}
        write_manifest(
            staging, "backtest", digest, corpora=corpora, settings=settings, files=files, timings=timings
        )


@contextmanager
def _private_files() -> Iterator[None]:
    before = os.umask(0o077)
    try:
        yield
    finally:
        os.umask(before)


def _read_boards(found: Found, damage: _DamageLog) -> list[BoardHistory]:
    for each in found.damage:
        damage.add(each)
    return [_read_board(source, damage) for source in found.sources if source.layout == "board"]


def _session_rows(
    found: Found,
    boards: list[BoardHistory],
    taught: Taught | None,
    rows: SessionRows,
    tally: Tally,
    damage: _DamageLog,
    jobs: int | None,
) -> Iterator[Row]:
    """Also adds to `boards` the questions that only sessions hold."""
    covered = frozenset(card for board in boards for card in board.titles)
    sources = [source for source in found.sources if source.layout != "board"]
    seen: list[Seen] = []
    for finding in scan(sources, partial(examine, covered, taught), tally, jobs):
        if isinstance(finding, Damage):
            damage.add(finding)
        else:
            seen += [finding.seen] if finding.seen else []
            yield from rows.of(finding)
    taken = {board.name for board in boards}
    for board in session_boards(seen):
        board.name += "~sessions" if board.name in taken else ""
        boards.append(board)


def _read_board(source: Source, damage: _DamageLog) -> BoardHistory:
    try:
        history = read_history(source.path, outside_hermes=True)
    except DatabaseError as error:
        damage.add(unreadable(source, error))
        return BoardHistory(source.board)
    for each in history.damage:
        place, _, cause = each.partition(": ")
        damage.add(Damage(source.name, place, cause))
    titles = {block.task_id: "" for block in history.blocks}
    titles |= {id: card.title for id, card in history.cards.items()}
    return board_history(source.board, ((block, source.name) for block in history.blocks), titles)


def _board_rows(
    boards: Sequence[BoardHistory],
    trial: Trial | None,
    keep_text: bool,
    rulings: TextIO,
    corpora: list[CorpusDigest],
) -> Iterator[Row]:
    """Also writes each board's rulings, and adds its digest to `corpora`."""
    given = trial.by_board([board.name for board in boards]) if trial else {}
    total = sum(len(board.asks) for board in boards)
    note(f"Replaying {total:,} block{'' if total == 1 else 's'}.")
    with progress("Replaying blocks", total) as advance:
        for board in boards:
            questions, terms = replay(board.asks, given.get(board.name), advance)
            for term in terms if keep_text else ():
                fields = {"board": board.name, "since": term.since, "until": term.until}
                rulings.write(json.dumps(fields | asdict(masked_ruling(term.ruling))) + "\n")
            facts = (
                {"event": ask.blocked.event_id, "text": ask.text, "answer": ask.answer} for ask in board.asks
            )
            corpora.append(CorpusDigest(name=board.name, digest=rows_digest(facts), cases=len(questions)))
            yield from board_rows(board, questions, keep_text)
