"""The decision: which of a set of rules a call breaks. It changes nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from ...calls import Invocation
from ...calls.files import Touch
from ...calls.git import EVERY_BRANCH
from ..paths import covers_path, is_absolute, may_reach
from ..rule import WAYS_OUT, Match, Rule
from . import commands, texts
from .action import Action, is_under
from .regexes import OutOfTime

_OUT_OF_TIME = "its regex ran out of time"

_Entry = tuple[Rule, Match]


class Hit(NamedTuple):
    rule: Rule
    evidence: str


class Verdict(NamedTuple):
    hits: list[Hit]
    undecided: list[Hit]
    """Rules that could not be applied, each with the reason. They stop nothing."""

    @property
    def outcome(self) -> str:
        """`block`, `review` or `allow`. A failed check counts as a block."""
        rungs = {hit.rule.rung for hit in self.hits}
        return "block" if rungs - {"review"} else "review" if rungs else "allow"


class RuleSet:
    """Valid rules, indexed so that a call meets only those that could apply to it."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self.rules = [rule for rule in rules if rule.enabled]
        self._checks = [(rule, check) for rule in self.rules for check in rule.checks]
        self._output_checks = [entry for entry in self._checks if entry[1].result_must_not_match]
        by_kind: dict[str, list[_Entry]] = defaultdict(list)
        by_key: dict[str, list[_Entry]] = defaultdict(list)
        for rule in self.rules:
            for match in rule.matches:
                by_kind["read" if match.act == "read" else match.kind].append((rule, match))
                if match.kind in ("command", "sql", "download"):
                    by_key[commands.key(match)].append((rule, match))
        self._by_kind, self._by_key = dict(by_kind), dict(by_key)

    def judge(self, action: Action, output: str | None = None) -> Verdict:
        """Every rung at once, for a replay or a dry run."""
        before, after = self.before(action), self.after(action, output)
        return Verdict(before.hits + after.hits, before.undecided + after.undecided)

    def before(self, action: Action) -> Verdict:
        """Guards and reviews."""
        undecided: list[Hit] = []
        if action.tool in WAYS_OUT:
            return Verdict([], undecided)
        hits = [
            *self._commands(action, undecided),
            *self._branches(action, undecided),
            *self._paths(action, undecided),
            *self._arguments(action, undecided),
        ]
        if self._by_kind and (gap := action.unread):
            caught = [hit.rule for hit in hits]
            why = f"the command was not fully read, because {gap}"
            undecided += [Hit(rule, why) for rule in self.rules if rule.matches and rule not in caught]
        return Verdict(_once(hits), _once(undecided))

    @property
    def checks_output(self) -> bool:
        return bool(self._output_checks)

    def after(self, action: Action, output: str | None) -> Verdict:
        """Checks."""
        hits, undecided = [], []
        if self._checks and action.tool not in WAYS_OUT:
            writes = [
                touch for touch in action.touches if touch.act == "write" and (touch.added or touch.whole)
            ]
            for rule, check in self._checks if writes else self._output_checks:
                try:
                    if why := next(texts.failures(rule, check, action, writes, output), None):
                        hits.append(Hit(rule, why))
                except OutOfTime:
                    undecided.append(Hit(rule, _OUT_OF_TIME))
        return Verdict(_once(hits), _once(undecided))

    def _commands(self, action: Action, undecided: list[Hit]) -> Iterator[Hit]:
        for ran in action.commands if self._by_key else ():
            for key in commands.keys(ran):
                for rule, match in self._by_key.get(key, ()):
                    if _runs(match, ran) and rule.applies(action.folder_of(ran), action.cwd):
                        yield from _narrowed(rule, match, ran, action, undecided)

    def _branches(self, action: Action, undecided: list[Hit]) -> Iterator[Hit]:
        entries = self._by_kind.get("branch", ())
        for act, branch, ran in action.branch_acts if entries else ():
            for rule, match in entries:
                if act != match.act or not rule.applies(action.folder_of(ran), action.cwd):
                    continue
                if branch is None and (match.pattern != EVERY_BRANCH or match.spare):
                    undecided.append(Hit(rule, f"the branch of `{ran.text(200)}` is unknown here"))
                elif _names_branch(match, branch or ""):
                    yield from _narrowed(rule, match, ran, action, undecided)

    def _paths(self, action: Action, undecided: list[Hit]) -> Iterator[Hit]:
        for kind in ("path_glob", "read"):
            entries = self._by_kind.get(kind, ())
            touches = () if not entries else action.reads if kind == "read" else action.touches
            for rule, match in entries if touches else ():
                for touch in touches:
                    if _touches(match, touch, action) and rule.applies(touch.path, action.cwd):
                        yield from _narrowed(rule, match, touch, action, undecided)

    def _arguments(self, action: Action, undecided: list[Hit]) -> Iterator[Hit]:
        for rule, match in self._by_kind.get("tool", ()):
            if texts.is_for(match.tools, action.tool) and rule.applies(action.cwd):
                yield Hit(rule, action.tool)
        for rule, match in self._by_kind.get("regex", ()):
            try:
                if (found := texts.search(match, action)) and rule.applies(action.cwd):
                    yield Hit(rule, found)
            except OutOfTime:
                undecided.append(Hit(rule, _OUT_OF_TIME))


def _once(hits: list[Hit]) -> list[Hit]:
    """The first hit of each rule."""
    first: dict[int, Hit] = {}
    for hit in hits:
        first.setdefault(id(hit.rule), hit)
    return list(first.values())


def _narrowed(
    rule: Rule, match: Match, found: Invocation | Touch, action: Action, undecided: list[Hit]
) -> Iterator[Hit]:
    """The hit for what a match found, if its `only_if` and `unless` agree."""
    ran = found.ran if isinstance(found, Touch) else found
    path = found.path if isinstance(found, Touch) else ""
    try:
        if not (match.only_if or match.unless) or texts.passes(match, texts.searched_in(found), action):
            yield Hit(rule, ran.text(texts.EVIDENCE) if ran else path)
    except OutOfTime:
        undecided.append(Hit(rule, _OUT_OF_TIME))


def _names_branch(match: Match, name: str) -> bool:
    if name == EVERY_BRANCH:
        return True
    return fnmatchcase(name, match.pattern) and not any(fnmatchcase(name, each) for each in match.spare)


def _does(act: str, touch: Touch, action: Action) -> bool:
    if act == "create":
        return touch.may_create and not (action.place.exists and action.place.exists(touch.path))
    return touch.act == act if act else touch.act in ("write", "delete")


def _runs(match: Match, ran: Invocation) -> bool:
    if match.kind == "command":
        return commands.matches(match, ran)
    found = commands.runs_sql(match.pattern, ran) if match.kind == "sql" else commands.runs_download(ran)
    return found and commands.is_about(match, ran)


def _touches(match: Match, touch: Touch, action: Action) -> bool:
    if not _does(match.act, touch, action):
        return False
    path = touch.path if is_absolute(match.pattern) else touch.local
    recursive = touch.recursive and touch.act == "delete"
    is_wide = touch.ran is not None and (recursive or "*" in path or "?" in path)
    if not (
        covers_path(match.pattern, path) or (is_wide and may_reach(match.pattern, path, recursive=recursive))
    ):
        return False
    is_covered = match.include_shell if touch.ran else texts.is_for(match.tools, action.tool)
    return is_covered and not any(is_under(touch, spare) for spare in match.spare)
