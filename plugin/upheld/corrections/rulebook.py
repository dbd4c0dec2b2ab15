"""One profile's rules on disk. A copy of the last good file keeps them in force if the file is damaged."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..storage import Document, StoreError, locked, now
from ..storage.files import read_file
from ..storage.owners import FIRST_SHARED
from .matching import RuleSet, validate
from .rule import Rule, RuleError, parse, stored

FORMAT = 2
MAX_RULES = 5000
_FIELDS_OF_VERSION_2 = frozenset(("only_if", "code_only", "stops", "spares"))
_ACTS_OF_VERSION_2 = ("create", "force-with-lease")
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


def is_shared(rule_id: str) -> bool:
    """Whether it is the id of a rule for all profiles."""
    return _number(rule_id) >= FIRST_SHARED


class Rulebook:
    def __init__(
        self,
        folder: Path,
        shared: "Rulebook | None" = None,
        on_change: Callable[[], None] | None = None,
        first_id: int = 1,
    ) -> None:
        """The rules of `shared`, which hold in all profiles, are read and changed through this one too."""
        self.path = folder / "rules.json"
        self.shared = shared
        self._on_change = on_change
        self.first_id = first_id
        self._joined: tuple[Book, Book, Book] | None = None
        self._file = Document(self.path, FORMAT)
        self._copy = Document(folder / "rules.last-good.json", FORMAT)
        self._cached: tuple[object, bytes | None, Book] = (None, None, Book())

    def read(self) -> Book:
        """Never raises. It costs a `stat` of each file while they stay as they are."""
        own = self.own()
        if not self.shared or not ((shared := self.shared.own()).rules or shared.problems):
            return own
        if not self._joined or self._joined[0] is not own or self._joined[1] is not shared:
            both = Book([*own.rules, *shared.rules], [*own.problems, *shared.problems], own.switch)
            self._joined = own, shared, both
        return self._joined[2]

    def own(self) -> Book:
        """The rules in this file alone."""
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

    def lacks(self, rules: Sequence[Rule]) -> list[Rule]:
        """Those that no enabled rule here stands in for."""
        by_effect: dict[object, list[Rule]] = {}
        for old in self.read().rules:
            by_effect.setdefault(_matcher(old), []).append(old)
        return [
            rule
            for rule in rules
            if not any(old.enabled and _is_same(old, rule) for old in by_effect.get(_matcher(rule), ()))
        ]

    def twin(self, rule: Rule) -> Rule | None:
        """The enabled rule that already does what this one does."""
        same = (old for old in self.read().rules if old.enabled and _is_same(old, rule))
        return next((old for old in same if _matcher(old) == _matcher(rule)), None)

    def add(self, rule: Rule) -> Added:
        """Store a rule, unless it is known. Nothing here can enable, weaken or replace a matcher.

        A rule that brings its own id, such as `r7`, keeps it if that has never been given out.
        """
        validate(rule)
        if self.shared and (twin := self.shared.twin(rule)):
            return Added(twin, "known")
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
        with self._holding(rule_id)._editing() as fields:
            _entry(fields, rule_id)["enabled"] = enabled

    def remove(self, rule_id: str) -> None:
        with self._holding(rule_id)._editing() as fields:
            fields["rules"].remove(_entry(fields, rule_id))

    def set_mode(self, mode: str, setting: str) -> None:
        with self._editing() as fields:
            fields["mode"] = [mode, setting]

    def repair(self) -> Path | None:
        """Set a damaged file aside and restore the last good one. Returns where it went, if anywhere."""
        if not self.path.exists():
            return None
        with locked(self._file.path.with_name(".lock")):
            if not is_damaged(self._file, "rules"):
                return None
            aside = set_aside(self._file)
            self._file.write(_versioned({"rules": [], **self._copied()}))
        if self._on_change:
            self._on_change()
        return aside

    def _holding(self, rule_id: str) -> "Rulebook":
        is_own = not is_shared(rule_id) or any(rule.id == rule_id for rule in self.own().rules)
        return self.shared if self.shared and not is_own else self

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
            fields["next_id"] = max(
                self.first_id, fields.get("next_id", 1), self._copied().get("next_id", 1), *ids
            )
            yield fields
            self._file.write(_versioned(fields))
            self._copy.write(_versioned(fields))
        if self._on_change:
            self._on_change()


def _versioned(fields: dict[str, Any]) -> dict[str, Any]:
    """With the oldest format that can hold the rules, since other profiles may still run an older Upheld."""
    return {**fields, "v": 2 if any(_needs_version_2(rule) for rule in fields["rules"]) else 1}


def _needs_version_2(stored_part: object) -> bool:
    """Version 1 would pass over a new field, and so stop calls that the rule spares, or skip a new act."""
    if isinstance(stored_part, list):
        return any(map(_needs_version_2, stored_part))
    return isinstance(stored_part, dict) and (
        not _FIELDS_OF_VERSION_2.isdisjoint(stored_part)
        or stored_part.get("act") in _ACTS_OF_VERSION_2
        or _needs_version_2([stored_part.get("matches"), stored_part.get("checks")])
    )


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
    except FileNotFoundError:
        return "missing"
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
