"""One profile's rules on disk. A copy of the last good file keeps them in force if the file is damaged."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..storage import Document, StoreError, locked, now
from ..storage.files import read_file
from .matching import RuleSet, validate
from .rule import Rule, RuleError, parse, stored

FORMAT = 1
MAX_RULES = 5000
_SETTLED_SECONDS = 2.5  # The coarsest file systems keep times in steps of two seconds.


@dataclass
class Book:
    """The rules as they were at one moment."""

    rules: list[Rule] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """A damaged file, and each entry that failed to load. Such entries stay in the file."""
    switch: tuple[str, str] = ("", "")
    """The mode chosen by command, and the setting's value at that time."""
    _sets: dict[str | None, RuleSet] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.has_clients = any(rule.client for rule in self.rules)
        self.has_checks = any(rule.checks and rule.enabled for rule in self.rules)

    def mode(self, setting: str) -> str:
        """A command overrides the setting until the setting is changed."""
        chosen, then = self.switch
        return chosen if chosen and then == setting else setting

    def ruleset(self, client: str | None = None) -> RuleSet:
        if client not in self._sets:
            self._sets[client] = RuleSet(rule for rule in self.rules if rule.client in ("", client))
        return self._sets[client]


class Added(NamedTuple):
    rule: Rule
    status: Literal["new", "promoted", "known"]


class Rulebook:
    def __init__(self, folder: Path) -> None:
        self._file = Document(folder / "rules.json", FORMAT)
        self._copy = Document(folder / "rules.last-good.json", FORMAT)
        self._cached: tuple[object, bytes | None, Book] = (None, None, Book())

    def read(self) -> Book:
        """Never raises. It costs one `stat` while the file stays as it is."""
        stamp = _settled_stamp(self._file.path)
        known_stamp, known_data, book = self._cached
        if stamp and stamp == known_stamp:
            return book
        try:
            if (data := read_file(self._file.path)) != known_data:
                book = _book(_fields(self._file), self._file.path)
                if read_file(self._file.path) != data:
                    return book
        except StoreError as error:
            return self._fallback(error)
        self._cached = (stamp, data, book)
        return book

    def add(self, rule: Rule) -> Added:
        """Store a rule, unless it is known. Nothing here can enable, weaken or replace a matcher.

        A rule that brings its own id, such as `r7`, keeps it if that has never been given out.
        """
        validate(rule)
        with self._editing() as fields:
            known = [(at, old) for at, old in _entries(fields) if _is_same(old, rule)]
            for at, old in known:
                if old.rung == "reminder" and rule.rung != "reminder":
                    raised = replace(
                        rule, id=old.id, enabled=old.enabled, created=old.created, source=old.source
                    )
                    fields["rules"][at] |= stored(raised)
                    return Added(raised, "promoted")
                if not old.enabled or rule.rung == "reminder" or _matcher(old) == _matcher(rule):
                    return Added(old, "known")
            if len(fields["rules"]) >= MAX_RULES:
                raise RuleError(f"there are already {MAX_RULES} rules; remove some first")
            number = max(fields["next_id"], _number(rule.id))
            rule = replace(rule, id=f"r{number}", created=rule.created or now())
            fields["rules"].append(stored(rule))
            fields["next_id"] = number + 1
        return Added(rule, "new")

    def set_enabled(self, rule_id: str, enabled: bool) -> None:
        with self._editing() as fields:
            _entry(fields, rule_id)["enabled"] = enabled

    def remove(self, rule_id: str) -> None:
        with self._editing() as fields:
            fields["rules"].remove(_entry(fields, rule_id))

    def set_mode(self, mode: str, setting: str) -> None:
        with self._editing() as fields:
            fields["mode"] = [mode, setting]

    def repair(self) -> Path | None:
        """Set a damaged file aside and restore the last good one. Returns where it went, if anywhere."""
        with locked(self._file.path.with_name(".lock")):
            if not is_damaged(self._file, "rules"):
                return None
            aside = set_aside(self._file)
            self._file.write({"rules": [], **self._copied()})
        return aside

    def _copied(self) -> dict[str, Any]:
        with suppress(StoreError):
            return _fields(self._copy)
        return {}

    def _fallback(self, error: StoreError) -> Book:
        book = _book(self._copied(), self._copy.path)
        standing = "The last good copy is in force" if book.rules else "No rule is in force"
        book.problems.insert(0, f"{error}. {standing}; run `hermes trust-ladder repair`")
        return book

    @contextmanager
    def _editing(self) -> Iterator[dict[str, Any]]:
        with locked(self._file.path.with_name(".lock")):
            fields = _fields(self._file)
            fields.setdefault("rules", [])
            ids = [_number(entry.get("id")) + 1 for entry in fields["rules"] if isinstance(entry, dict)]
            fields["next_id"] = max(1, fields.get("next_id", 1), self._copied().get("next_id", 1), *ids)
            yield fields
            self._file.write(fields)
            self._copy.write(fields)


def checked_fields(document: Document, key: str) -> dict[str, Any]:
    """The fields of a file that holds a list under `key`, and the next id."""
    fields = document.read()
    if fields and not (isinstance(fields.get(key), list) and type(fields.get("next_id", 1)) is int):
        raise StoreError(document.path, f"damaged: `{key}` must be a list and `next_id` a number")
    return fields


def is_damaged(document: Document, key: str) -> bool:
    """A file from a newer version is not damaged, and its error is raised."""
    try:
        checked_fields(document, key)
    except StoreError as error:
        if "damaged" not in str(error).removeprefix(str(document.path)):
            raise
        return True
    return False


def set_aside(document: Document) -> Path:
    return document.path.replace(document.path.with_suffix(f".damaged-{now().replace(':', '')}.json"))


def _settled_stamp(path: Path) -> object:
    """What any later write will change. None for a fresh file, since two quick writes can share a time."""
    try:
        found = path.stat()
    except OSError:
        return None
    if time.time() - max(found.st_mtime, found.st_ctime) < _SETTLED_SECONDS:
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


def _fields(document: Document) -> dict[str, Any]:
    return checked_fields(document, "rules")


def _book(fields: dict[str, Any], path: Path) -> Book:
    rules, problems = [], []
    for number, entry in enumerate(fields.get("rules", ()), 1):
        try:
            validate(rule := parse(Rule, entry))
            rules.append(rule)
        except RuleError as error:
            name = entry.get("id") if isinstance(entry, dict) else None
            problems.append(f"{path}: {name or f'entry {number}'} failed to load and is skipped: {error}")
    match fields.get("mode"):
        case ["enforce" | "observe" as chosen, str(then)]:
            return Book(rules, problems, (chosen, then))
    return Book(rules, problems)


def _entries(fields: dict[str, Any]) -> Iterator[tuple[int, Rule]]:
    for at, entry in enumerate(fields["rules"]):
        with suppress(RuleError):
            yield at, parse(Rule, entry)


def _entry(fields: dict[str, Any], rule_id: str) -> dict[str, Any]:
    for entry in fields["rules"]:
        if isinstance(entry, dict) and entry.get("id") == rule_id:
            return entry
    raise RuleError(f"there is no rule {rule_id}")


def _number(rule_id: object) -> int:
    digits = rule_id[1:] if isinstance(rule_id, str) else ""
    return int(digits) if digits.isdecimal() and len(digits) < 10 else 0


def _matcher(rule: Rule) -> object:
    return rule.rung, frozenset(rule.matches), frozenset(rule.checks)


def _is_same(old: Rule, new: Rule) -> bool:
    """Whether `new` says again what `old` says, somewhere that `old` applies."""
    same_scope = (old.project, old.client) == (new.project, new.client)
    stays_off = not old.enabled and new.source != "teach"
    if not (same_scope or stays_off) and (old.project or old.client or old.rung == "reminder"):
        return False
    same_words = old.text.casefold().rstrip(".!") == new.text.casefold().rstrip(".!")
    return same_words or (new.rung != "reminder" and _matcher(old) == _matcher(new))
