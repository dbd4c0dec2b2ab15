"""Bringing in one profile's trust-ladder rules and tasks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ..carrying import Outcome
from ..masking import mask_secrets
from ..storage import Document, StoreError, locked, timestamp
from ..storage.files import parse_object, read_file
from ..text import counted
from .matching import validate
from .rule import Rule, RuleError, parse
from .rulebook import FORMAT, checked_fields
from .store import Store
from .tasks import MAX_NAME, MAX_OUTPUT, MAX_VERIFIER, Task

_THEIR_FORMAT = 1
_PROGRESS_FORMAT = 1

Entry = dict[str, Any]


def import_progress(store: Store) -> Document:
    """Our id for each of trust-ladder's that has been carried."""
    return Document(store.folder / "imported.json", _PROGRESS_FORMAT)


def approval_key(store: Store, folder: Path, ids: Sequence[str]) -> str:
    """Under trust-ladder's key, an "always" given to its rule holds for ours with that id.

    That is right for the same rule, and would wave through another.
    """
    is_same = not folder.exists()
    with suppress(StoreError):
        is_same = is_same or all(import_progress(store).read().get(id) == id for id in ids)
    return f"{'trust-ladder' if is_same else 'upheld'}:{'+'.join(ids)}"


def their_folder(profile_home: Path) -> Path:
    return profile_home / "plugin-data" / "trust-ladder"


def import_profile(store: Store, folder: Path, profile: str, *, dry_run: bool) -> Iterator[Outcome]:
    """Each entry is carried once, so one that the user has since removed does not come back."""

    def carry_rule(entry: Entry) -> str:
        rule = _rule(entry)
        return rule.id if dry_run else store.rulebook.add(rule).rule.id

    def carry_task(entry: Entry) -> str:
        task = _task(entry)
        if dry_run:
            return task.id
        # Creating a task under a name in use would take over that task, and replace its verifier.
        rivals = [old for old in store.tasks.all() if old.name.casefold() == task.name.casefold()]
        if any((old.verifier, old.status) != (task.verifier, task.status) for old in rivals):
            suffix = f" (imported {task.id})"
            task = replace(task, name=task.name[: MAX_NAME - len(suffix)] + suffix)
        return store.tasks.create(task).id

    progress = import_progress(store)
    for noun, carry in (("rule", carry_rule), ("task", carry_task)):
        path = folder / f"{noun}s.json"
        try:
            if entries := _entries(path, f"{noun}s"):
                with nullcontext() if dry_run else locked(store.folder / "import.lock"):
                    done = progress.read()
                    free = _first_free(store, noun)
                    outcomes = list(_carry_all(entries, carry, done, free, noun, f"profile {profile}"))
                    if not dry_run and done != progress.read():
                        progress.write(done)
                yield from outcomes
        except StoreError as error:
            yield Outcome("damaged", str(error))
    if (ledger := folder / "ledger.jsonl").exists():
        yield Outcome("left", f"{ledger}: the log of past catches; each rule keeps its count")
    for path in sorted(folder.glob("*.corrupt-*")):
        yield Outcome("left", f"{path}: a file that trust-ladder could not read")


def _entries(path: Path, key: str) -> list[object]:
    if (data := read_file(path)) is None:
        return []
    fields = parse_object(data)
    if fields is None or not isinstance(fields.get(key), list):
        raise StoreError(path, f"not a JSON object with a list of {key}")
    if fields.get("version", _THEIR_FORMAT) != _THEIR_FORMAT:
        raise StoreError(path, f"has format version {fields['version']!r}, which Upheld does not know")
    return list(fields[key])


def _first_free(store: Store, noun: str) -> int:
    """The lowest number that has never been given to one of ours."""
    ours = Document(store.folder / f"{noun}s.json", FORMAT)
    return int(checked_fields(ours, f"{noun}s").get("next_id", 1))


def _number(id: str) -> int:
    return int(id[1:]) if id[1:].isdecimal() and len(id) < 12 else 0


def _carry_all(
    entries: list[object],
    carry: Callable[[Entry], str],
    done: dict[str, Any],
    free: int,
    noun: str,
    where: str,
) -> Iterator[Outcome]:
    sound = [each for each in entries if isinstance(each, dict) and isinstance(each.get("id"), str)]
    if len(sound) < len(entries):
        yield Outcome("left", f"{where}: {counted(len(entries) - len(sound), noun)} with no id")
    before = len(done)
    # In order, because an id is kept only if no higher one has been given out. Those whose id is taken
    # come last, or each would take the id of the next.
    for entry in sorted(sound, key=lambda each: (_number(each["id"]) < free, _number(each["id"]))):
        if (id := entry["id"]) in done:
            continue
        try:
            done[id] = carry(entry)
        except RuleError as error:
            yield Outcome("left", f"{where}: the {noun} {id}: {error}")
            continue
        if done[id] != id:
            yield Outcome("clash", f"{where}: the {noun} {id} is {done[id]} here")
        elif _number(id) < free:  # A dry run, which gives out no ids, or the very same entry.
            yield Outcome("clash", f"{where}: the id {id} is taken; if by another {noun}, it gets a new one")
    if len(done) > before:
        yield Outcome("carried", f"{where}: {counted(len(done) - before, noun)}")


def _rule(entry: Entry) -> Rule:
    kept = {
        name: entry.get(name) for name in ("id", "text", "source", "fix", "enabled", "catches", "verified")
    }
    rung = "reminder" if entry.get("rung") == "rule" else entry.get("rung")
    parts = {
        plural: [entry[one]] for one, plural in (("match", "matches"), ("check", "checks")) if entry.get(one)
    }
    rule = replace(parse(Rule, {**kept, **parts, "rung": rung}), created=_time(entry.get("created")))
    validate(rule)
    return rule


def _task(entry: Entry) -> Task:
    def text(name: str) -> str:
        return value if isinstance(value := entry.get(name), str) else ""

    if not (0 < len(text("name")) <= MAX_NAME and 0 < len(text("verifier")) <= MAX_VERIFIER):
        raise RuleError("its name or its verifier is missing or too long")
    return Task(
        entry["id"],
        text("name"),
        text("verifier"),
        source="model" if text("source") == "model" else "user",
        session_id=text("session_id"),
        status=text("status") if text("status") in ("passed", "failed") else "open",
        attempts=entry["attempts"] if type(entry.get("attempts")) is int else 0,
        created=_time(entry.get("created")),
        last_run=_time(entry.get("last_run")),
        last_exit=entry["last_exit"] if type(entry.get("last_exit")) is int else None,
        last_output=mask_secrets(text("last_output")[-MAX_OUTPUT:]),
    )


def _time(seconds: Any) -> str:
    with suppress(TypeError, ValueError, OverflowError, OSError):
        return timestamp(datetime.fromtimestamp(seconds, UTC))
    return ""
