"""What every job did, over all boards and profiles, in a few lines that cron can send."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from ..clients.errors import NotebookError
from ..clients.library import Library
from ..kanban import DatabaseError, read_only
from ..rulings.matching.match import USABLE_FATES
from ..rulings.precision import precision
from ..rulings.trail import Stopped
from ..text import counted
from .activity_text import local_time
from .clients.place import merged_settings, place_for
from .hermes import Hermes, written_settings
from .profiles import Profile, profiles
from .readings import Reading, Readings
from .rulings.boards import board_databases

# For each job: its heading, and how each of its counts is put into words.
_WORDS = {
    "rulings": (
        "Rulings",
        {
            "vetoes": "question vetoed",
            "sent_back": "question sent back",
            "advisory": "question that would be vetoed",
            "followed": "card finished by a ruling",
            "saved": "ruling saved",
            "judge_failures": "call to the judge failed",
        },
    ),
    "corrections": (
        "Rules",
        {
            "blocked": "call blocked",
            "held": "call held for approval",
            "approved": "call approved",
            "refused": "call refused",
            "failed_checks": "check failed",
            "observed": "call that would be stopped",
            "learned": "rule learned",
        },
    ),
    "claims": ("Claims", {"contradicted": "claim contradicted", "unbacked": "claim not backed"}),
    "clients": ("Clients", {"clients": "client on file", "changed": "record changed"}),
}


def summary(hermes: Hermes, since: str | None = None, readings: Readings | None = None) -> dict[str, Any]:
    """`since` is a stored timestamp. Without one, all that is on record counts."""
    with (readings or Readings()).reading(hermes) as reading:
        rulings, stopped = _rulings(reading, since or "")
        severities = Counter(each["severity"] for each in reading.flags() if each["at"] >= (since or ""))
        return {
            "since": since,
            "rulings": rulings,
            "precision": precision(each for each in stopped if each.kind == "veto")._asdict(),
            "advisory_precision": precision(each for each in stopped if each.kind == "advisory")._asdict(),
            "corrections": _corrections(reading, since or ""),
            "claims": {"contradicted": severities["high"], "unbacked": severities["medium"]},
            "clients": _clients(reading, since),
            "waiting": _held_cards(reading),
            "problems": reading.problems,
        }


def summary_text(found: dict[str, Any], *, in_chat: bool = False) -> str:
    """Plain short lines, with no table or markup for a messaging app to mangle."""
    command = "/rulings" if in_chat else "hermes precedent"
    lines = [f"Upheld since {local_time(found['since'])}" if found["since"] else "Upheld so far"]
    for job, (heading, words) in _WORDS.items():
        counts = [_in_words(found[job][name], each) for name, each in words.items() if found[job][name]]
        lines.append(f"{heading}: {', '.join(counts) or 'nothing to report'}.")
        if job == "rulings":
            lines += _precision_line("Vetoes", found["precision"])
            lines += _precision_line("Advisory vetoes", found["advisory_precision"])
    if found["precision"]["unreviewed"] or found["advisory_precision"]["unreviewed"]:
        lines.append(f"To review: {command} vetoes --unreviewed")
    if found["waiting"]:
        lines.append(f"{_in_words(found['waiting'], 'card blocked or in triage now')}: {command} inbox")
    if found["problems"]:
        lines.append(f"{_in_words(len(found['problems']), 'file could not be read')}: {found['problems'][0]}")
    return "\n".join(lines)


def _in_words(number: int, words: str) -> str:
    noun, _, rest = words.partition(" ")
    return f"{counted(number, noun)} {rest}"


def _precision_line(heading: str, found: dict[str, Any]) -> Sequence[str]:
    unreviewed = f"{found['unreviewed']:,} unreviewed"
    if not found["reviewed"]:
        return [f"{heading}: {unreviewed}, so no precision yet."] if found["unreviewed"] else []
    return [
        f"{heading}: precision {found['rate']:.0%} ({found['confirmed']:,} of {found['reviewed']:,} reviewed"
        f" found right; 95% interval {found['low']:.0%} to {found['high']:.0%}), {unreviewed}."
    ]


def _rulings(reading: Reading, since: str) -> tuple[dict[str, int], list[Stopped]]:
    stopped: list[Stopped] = []
    saved, followed, used, fates = set(), set(), 0, Counter[bool]()
    for board in reading.boards():
        for trail in reading.trails(board):
            stopped += [each for each in trail.stopped if each.veto.created_at >= since]
            used += sum(each.verdict == "used" and each.labelled_at >= since for each in trail.labels)
        rulings = reading.tried(board.log.read, None)
        # A ruling for all boards is read with each of them.
        adds = rulings.added.values() if rulings else ()
        saved |= {(add["id"], add["created_at"]) for add in adds if add["created_at"] >= since}
        for record in reading.observations(board):
            if record["created_at"] >= since and record["event"] == "relied":
                followed.add((board.name, record["task_id"]))
            elif record["created_at"] >= since and record["event"] == "hearing":
                fates[record.get("fate") in USABLE_FATES] += 1
    kinds = Counter(each.kind for each in stopped)
    counts = {"vetoes": kinds["veto"], "sent_back": kinds["sent_back"], "advisory": kinds["advisory"]}
    counts |= {"followed": len(followed), "saved": len(saved), "used": used}
    return counts | {"judge_calls": fates.total(), "judge_failures": fates[False]}, stopped


def _corrections(reading: Reading, since: str) -> dict[str, int]:
    ledgers = reading.ledgers().values()
    kinds = Counter(record["type"] for records in ledgers for record in records if record["ts"] >= since)
    return {
        "blocked": kinds["block"],
        "held": kinds["review"] + kinds["review_unattended"],
        "approved": kinds["approved"],
        "refused": kinds["refused"],
        "failed_checks": kinds["check_failed"],
        "observed": kinds["observe"],
        "learned": kinds["learned"],
    }


def _clients(reading: Reading, since: str | None) -> dict[str, int]:
    """The notebook keeps no log, so a record counts as changed by its file's time, whoever changed it."""
    start = datetime.fromisoformat(since).timestamp() if since else 0
    found = (_library(reading, profile) for profile in profiles(reading.hermes).values())
    counts = {"clients": 0, "changed": 0}
    for library in {each.root: each for each in found if each}.values():
        with suppress(NotebookError, OSError):  # `doctor` says what is wrong with a library.
            for entry in library.recent().entries:
                counts["clients"] += entry.kind == "client" and not entry.problems
                counts["changed"] += (library.root / entry.path).stat().st_mtime >= start
    return counts


def _library(reading: Reading, profile: Profile) -> Library | None:
    try:
        config = reading.kept(
            ("config", profile.home), profile.config, _changed_at(profile.home / "config.yaml")
        )
        settings = merged_settings(written_settings(config, "clients"), config)
        return place_for(reading.hermes, settings, profile.home).library()
    except (NotebookError, OSError, ValueError):  # Most profiles have no library.
        return None


def _changed_at(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


def _held_cards(reading: Reading) -> int:
    count = 0
    for database in board_databases(reading.hermes).values():
        try:
            with read_only(database) as connection:
                query = "SELECT count(*) FROM tasks WHERE status IN ('blocked', 'triage')"
                count += connection.execute(query).fetchone()[0]
        except DatabaseError as error:
            reading.problems.append(str(error))
    return count
