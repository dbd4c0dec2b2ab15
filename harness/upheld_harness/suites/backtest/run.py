"""From sources to a run that only its owner can read."""

import json
import os
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from upheld.masking import mask_secrets

from ...asking import REPLIES, Prompt
from ...asking.replies import replies_text
from ...console import note, progress
from ...errors import InputError
from ...history import Damage, Found, Source, Tally, home_holding, scan
from ...history.board_calls import Seen
from ...runs import CorpusDigest, Row, new_run_folder, rows_digest, staged, stream_cases, write_manifest
from ..match.run import judge_settings
from .advice import WORTH_LISTED, worth_saving
from .boards import read_board
from .book import Term
from .guards import Taught
from .installed import Installed, Profile
from .questions import BoardHistory
from .replay import Question, replay
from .rows import COLUMNS, board_rows, masked_ruling
from .scope import SessionScope
from .session_blocks import session_boards
from .session_rows import SessionRows
from .systems import Judged, Offline
from .times import iso_time
from .trial import Trial
from .verdicts import replay_verdicts

RULINGS = "rulings.jsonl"
DAMAGE = "damage.jsonl"

_DAMAGE_IN_MANIFEST = 20
_SHARED_FOLDERS = {"evidence", "corpora"}


@dataclass(frozen=True)
class Options:
    """What to replay, beyond everything with the installed settings and no judge."""

    system: Offline = field(default_factory=Offline)
    ask: Callable[[Mapping[str, Prompt]], None] | None = None
    """Adds, to a judge's replies, those to these prompts."""
    since: datetime | None = None
    boards: Sequence[str] = ()
    settings: Mapping[str, str] = field(default_factory=dict)
    """In place of every profile's own, by dotted name."""


def is_shared(path: Path) -> bool:
    """Whether `path` lies in a folder of the kind that gets committed."""
    return bool(_SHARED_FOLDERS & set(path.resolve().parts))


def backtest_folder(
    out: Path | None, found: Found, inputs: Sequence[Path | None] = (), judged: bool = False
) -> Path:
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
    records = [RULINGS, DAMAGE, *([REPLIES] if judged else [])]
    folder = new_run_folder(out, "backtest", inputs=inputs, records=records)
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
    options: Options | None = None,
) -> None:
    started = time.perf_counter()
    note(f"Reading {len(found.sources)} source{'' if len(found.sources) == 1 else 's'}.")
    with private_files(), staged(folder) as staging:
        with (
            (staging / DAMAGE).open("w", encoding="utf-8") as damage,
            (staging / RULINGS).open("w", encoding="utf-8") as rulings,
        ):
            backtest = _Backtest(found, options or Options(), trial, taught, keep_text, _DamageLog(damage))
            rows = chain(backtest.session_rows(jobs), backtest.board_rows(rulings))
            digest = stream_cases(staging, rows, columns=COLUMNS)
        if keep_text and isinstance(system := backtest.options.system, Judged):
            replies = (
                each.model_copy(update={"text": mask_secrets(each.text)})
                for each in system.judge.used.values()
            )
            (staging / REPLIES).write_text(replies_text(replies), encoding="utf-8")
        write_manifest(
            staging,
            "backtest",
            digest,
            corpora=backtest.corpora,
            settings={"text": keep_text, "sample": sample, **backtest.settings()},
            files=list(staging.glob("*.jsonl")),
            timings={"seconds": round(time.perf_counter() - started, 3)},
        )


@contextmanager
def private_files() -> Iterator[None]:
    before = os.umask(0o077)
    try:
        yield
    finally:
        os.umask(before)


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


class _Backtest:
    """Sessions are read first, since they may hold questions that no board's database does."""

    def __init__(
        self,
        found: Found,
        options: Options,
        trial: Trial | None,
        taught: Taught | None,
        keep_text: bool,
        damage: _DamageLog,
    ) -> None:
        self.options, self._found, self._trial, self._taught = options, found, trial, taught
        self._keep_text, self._damage = keep_text, damage
        self._since = options.since.timestamp() if options.since else 0
        self._homes: dict[Path | None, Installed] = {}
        self._sessions, self._tally = SessionRows(keep_text), Tally()
        self._worth: list[dict[str, Any]] = []
        self.corpora: list[CorpusDigest] = []
        for each in found.damage:
            damage.add(each)
        boards = [each for each in found.sources if each.layout == "board"]
        chosen = [each for each in boards if each.board in options.boards] if options.boards else boards
        self._boards = [read_board(each, self._installed(each), damage.add) for each in chosen]
        self._profiles = {each.name: self._profile(each) for each in found.sources if each.layout != "board"}

    def _installed(self, source: Source) -> Installed:
        homes = (home for home in self._found.homes if source.path.resolve().is_relative_to(home))
        home = next(homes, None) or home_holding(source.path)
        return self._homes.setdefault(home, Installed(home, self.options.settings))

    def _profile(self, source: Source) -> Profile:
        folder = source.path.resolve().parent
        installed = self._installed(source)
        if (
            folder.parent.name == "profiles" and installed.home == folder
        ):  # Only the profile's folder was named.
            root = folder.parent.parent
            installed = self._homes.setdefault(root, Installed(root, self.options.settings))
        return installed.profile(folder.name if folder.parent.name == "profiles" else None)

    def session_rows(self, jobs: int | None) -> Iterator[Row]:
        covered = frozenset(card for board in self._boards for card in board.titles)
        clients = {card: client for board in self._boards for card, client in board.clients.items()}
        only = covered if self.options.boards else None
        scope = SessionScope(covered, self._profiles, clients, self._taught, self._since, only)
        sources = [source for source in self._found.sources if source.layout != "board"]
        seen: list[Seen] = []
        for finding in scan(sources, scope.examine, self._tally, jobs):
            if isinstance(finding, Damage):
                self._damage.add(finding)
            else:
                seen += [finding.seen] if finding.seen else []
                yield from self._sessions.of(finding)
        taken = {board.name for board in self._boards}
        for board in session_boards(seen):
            board.name += "~sessions" if board.name in taken else ""
            self._boards.append(board)

    def board_rows(self, rulings: TextIO) -> Iterator[Row]:
        """Also writes each board's rulings."""
        total = sum(len(board.asks) for board in self._boards)
        note(f"Replaying {total:,} block{'' if total == 1 else 's'}.")
        self._gather_replies()
        with progress("Replaying blocks", total) as advance:
            for board, questions, terms in self._replayed(advance):
                for term in terms if self._keep_text else ():
                    when = {
                        "board": board.name,
                        "profile": term.profile,
                        "since": term.since,
                        "until": term.until,
                    }
                    rulings.write(json.dumps(when | asdict(masked_ruling(term.ruling))) + "\n")
                facts = (
                    {"event": ask.blocked.event_id, "text": ask.text, "answer": ask.answer}
                    for ask in board.asks
                )
                self.corpora.append(
                    CorpusDigest(name=board.name, digest=rows_digest(facts), cases=len(questions))
                )
                self._worth += worth_saving(board, questions, self._keep_text)
                yield from board_rows(board, questions, self._keep_text, self.options.system.name)
        for damage in (each for installed in self._homes.values() for each in installed.damage):
            self._damage.add(damage)

    def _replayed(
        self, advance: Callable[[], None] = lambda: None
    ) -> Iterator[tuple[BoardHistory, list[Question], list[Term]]]:
        names = [source.board for source in self._found.sources if source.layout == "board"]
        given = (
            self._trial.by_board(dict.fromkeys([*names, *(board.name for board in self._boards)]))
            if self._trial
            else {}
        )
        for board in self._boards:
            questions, terms = replay(
                board.asks,
                given.get(board.name),
                advance,
                changes=board.changes,
                system=self.options.system,
                since=self._since,
            )
            yield board, questions, terms

    def _gather_replies(self) -> None:
        """A verdict can free one of a card's two vetoes, and so bring a later block before the judge."""
        system = self.options.system
        while isinstance(system, Judged) and self.options.ask:
            system.unanswered.clear()
            list(self._replayed())
            system.judge.used.clear()
            if not system.unanswered:
                return
            self.options.ask(system.unanswered)

    def settings(self) -> dict[str, Any]:
        profiles = [profile for installed in self._homes.values() for profile in installed.profiles.values()]
        rules = [rule for profile in self._profiles.values() for rule in profile.rules]
        rules += self._taught.rules if self._taught else ()
        system, trial, skipped = self.options.system, self._trial, self._tally.skipped
        not_questions = sum((board.not_questions for board in self._boards), Counter())
        verdicts, unread = replay_verdicts(list(self._found.homes))
        for problem in unread:
            note(problem)
        return {
            **({"verdicts": verdicts} if verdicts else {}),
            "system": system.name,
            **(
                judge_settings({system.model: system.judge}, system.seconds)
                if isinstance(system, Judged)
                else {}
            ),
            "since": iso_time(self._since),
            "only_boards": list(self.options.boards),
            "installed": any(installed.has_plugin for installed in self._homes.values()),
            "profiles": {profile.name: profile.changed for profile in profiles if profile.changed},
            "rulings": trial and {"file": trial.path.name, "count": len(trial.rulings)},
            "teach": list(dict.fromkeys(mask_secrets(rule.text) for rule in rules)),
            "tool_calls": sum(self._sessions.calls.values()),
            "sources": [{"name": source.name, "layout": source.layout} for source in self._found.sources],
            "sessions": {**vars(self._tally), "skipped": dict(sorted(skipped.items()))},
            "not_questions": dict(sorted(not_questions.items())),
            "damage": {
                "count": self._damage.counts.total(),
                "by_source": dict(self._damage.counts),
                "first": self._damage.first,
            },
            "worth_saving": sorted(self._worth, key=lambda each: -each["cards"])[:WORTH_LISTED],
        }
