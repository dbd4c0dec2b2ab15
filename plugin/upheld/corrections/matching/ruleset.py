"""The decision: which of a set of rules a call breaks. It reads no file and changes nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from ..rule import OWN_TOOLS, RUNGS, Check, Match, Rule, RuleError
from . import commands
from .action import Action
from .files import PATH_ARGUMENTS, Touch, text_of
from .git import EVERY_BRANCH
from .invocation import Invocation
from .paths import covers_path, is_absolute, is_inside, may_reach
from .regexes import OutOfTime, regex

_ACTS = {
    "branch": ("push", "force-push", "commit", "merge", "rebase", "delete", "remote-delete"),
    "path_glob": ("", "delete", "read", "commit"),
}
_KINDS = (*_ACTS, "command", "sql", "download", "regex", "tool")
_EVIDENCE = 1000  # Longer than the ledger keeps, so that a secret is masked before it is cut.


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


def validate(rule: Rule) -> None:
    """Raises RuleError unless the rule can be applied."""
    if rule.rung not in RUNGS:
        raise RuleError(f"there is no rung `{rule.rung}`")
    if not rule.text or (
        rule.rung != "reminder" and not (rule.checks if rule.rung == "check" else rule.matches)
    ):
        raise RuleError(f"a {rule.rung} needs a text and something to match")
    for match in rule.matches:
        if match.kind not in _KINDS:
            raise RuleError(f"there is no kind `{match.kind}`; use one of {', '.join(_KINDS)}")
        if match.act not in _ACTS.get(match.kind, ("",)):
            raise RuleError(f"a match of kind `{match.kind}` cannot have the act `{match.act}`")
        if not match.pattern and match.kind not in ("tool", "download"):
            raise RuleError(f"a match of kind `{match.kind}` needs a pattern")
        for pattern in (match.pattern, *match.spare) if match.kind == "command" else ():
            commands.wanted(pattern)
        for pattern in (match.pattern, match.unless) if match.kind == "regex" else ():
            regex(pattern, match.ignore_case)
    for check in rule.checks:
        patterns = (check.must_not_match, check.must_match, check.result_must_not_match)
        if not any(patterns):
            raise RuleError("a check needs must_not_match, must_match or result_must_not_match")
        for pattern in patterns:
            regex(pattern, check.ignore_case)


_Entry = tuple[Rule, Match]


class RuleSet:
    """Valid rules, indexed so that a call meets only those that could apply to it."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self.rules = [rule for rule in rules if rule.enabled]
        self._by_kind: dict[str, list[_Entry]] = defaultdict(list)
        self._by_program: dict[str, list[_Entry]] = defaultdict(list)
        self._checks = [(rule, check) for rule in self.rules for check in rule.checks]
        for rule in self.rules:
            for match in rule.matches:
                self._by_kind[match.kind].append((rule, match))
                if match.kind == "command":
                    name = commands.wanted(match.pattern).stem
                    self._by_program["*" if "*" in name else name.partition(".")[0]].append((rule, match))

    def judge(self, action: Action, output: str | None = None) -> Verdict:
        """Every rung at once, for a replay or a dry run."""
        before, after = self.before(action), self.after(action, output)
        return Verdict(before.hits + after.hits, before.undecided + after.undecided)

    def before(self, action: Action) -> Verdict:
        """Guards and reviews."""
        undecided: list[Hit] = []
        if action.tool in OWN_TOOLS:
            return Verdict([], undecided)
        found = (*self._commands(action), *self._branches(action, undecided), *self._paths(action))
        return Verdict(_once([*found, *self._arguments(action, undecided)]), _once(undecided))

    def after(self, action: Action, output: str | None) -> Verdict:
        """Checks."""
        hits, undecided = [], []
        for rule, check in self._checks if action.tool not in OWN_TOOLS else ():
            try:
                hits += [Hit(rule, why) for why in _failures(rule, check, action, output)]
            except OutOfTime:
                undecided.append(Hit(rule, "its regex ran out of time"))
        return Verdict(_once(hits), _once(undecided))

    def _commands(self, action: Action) -> Iterator[Hit]:
        anywhere = (
            *self._by_program.get("*", ()),
            *self._by_kind.get("sql", ()),
            *self._by_kind.get("download", ()),
        )
        for ran in action.commands if self._by_program or anywhere else ():
            for rule, match in (*self._by_program.get(ran.stem.partition(".")[0], ()), *anywhere):
                if _runs(match, ran) and _applies(rule, action.folder_of(ran) or action.cwd):
                    yield Hit(rule, ran.text()[:_EVIDENCE])

    def _branches(self, action: Action, undecided: list[Hit]) -> Iterator[Hit]:
        entries = self._by_kind.get("branch")
        for act, branch, ran in action.branch_acts if entries else ():
            for rule, match in entries or ():
                if act != match.act or not _applies(rule, action.folder_of(ran) or action.cwd):
                    continue
                if branch is None and (match.pattern != EVERY_BRANCH or match.spare):
                    undecided.append(Hit(rule, f"the branch of `{ran.text()[:200]}` is unknown here"))
                elif (branch == EVERY_BRANCH or fnmatchcase(branch or "", match.pattern)) and not any(
                    fnmatchcase(branch or "", spare) for spare in match.spare
                ):
                    yield Hit(rule, ran.text()[:_EVIDENCE])

    def _paths(self, action: Action) -> Iterator[Hit]:
        entries = self._by_kind.get("path_glob")
        if not entries:
            return
        touches = action.touches
        for rule, match in entries:
            for touch in (*touches, *action.reads) if match.act == "read" else touches:
                if _touches(match, touch, action.tool) and _applies(rule, touch.path, action.cwd):
                    yield Hit(rule, touch.ran.text()[:_EVIDENCE] if touch.ran else touch.path)
                    break

    def _arguments(self, action: Action, undecided: list[Hit]) -> Iterator[Hit]:
        for rule, match in self._by_kind.get("tool", ()):
            if _is_for(match.tools, action.tool) and _applies(rule, action.cwd):
                yield Hit(rule, action.tool)
        for rule, match in self._by_kind.get("regex", ()):
            try:
                if (
                    _is_for(match.tools, action.tool)
                    and (found := _search(match, action))
                    and _applies(rule, action.cwd)
                ):
                    yield Hit(rule, found)
            except OutOfTime:
                undecided.append(Hit(rule, "its regex ran out of time"))


def _once(hits: list[Hit]) -> list[Hit]:
    """The first hit of each rule."""
    return list({id(hit.rule): hit for hit in reversed(hits)}.values())[::-1]


def _applies(rule: Rule, path: str | None, fallback: str | None = None) -> bool:
    """Whether the path lies in the rule's project, if it has one."""
    if not rule.project:
        return True
    path = path if path and is_absolute(path) and "$" not in path else fallback
    return path is not None and is_inside(path, rule.project)


def _is_for(tools: tuple[str, ...], tool: str) -> bool:
    return tools == ("*",) or any(fnmatchcase(tool, each) for each in tools)


def _runs(match: Match, ran: Invocation) -> bool:
    if match.kind == "command":
        return commands.matches(match, ran)
    found = commands.runs_sql(match.pattern, ran) if match.kind == "sql" else commands.runs_download(ran)
    return found and commands.is_about(match, ran)


def _touches(match: Match, touch: Touch, tool: str) -> bool:
    if touch.act not in ((match.act,) if match.act else ("write", "delete")):
        return False
    if not (match.include_shell if touch.ran else _is_for(match.tools, tool)):
        return False
    recursive = touch.recursive and touch.act == "delete"
    reached = covers_path(match.pattern, touch.path) or (
        touch.ran is not None
        and (recursive or "*" in touch.path or "?" in touch.path)
        and may_reach(match.pattern, touch.path, recursive=recursive)
    )
    return reached and not any(covers_path(spare, touch.path) for spare in match.spare)


def _search(match: Match, action: Action) -> str | None:
    pattern = regex(match.pattern, match.ignore_case)
    for text in _texts(match.field, action):
        at = pattern.find(text, action.budget)
        if at is None or (
            match.unless and regex(match.unless, match.ignore_case).find(text, action.budget) is not None
        ):
            continue
        return _line(text, at)
    return None


def _texts(field: str, action: Action) -> list[str]:
    if field == "command":
        return action.command_texts
    if field == "path":
        given = [text for key in PATH_ARGUMENTS if (text := text_of(action.args, key))]
        return given + [touch.path for touch in action.touches if action.tool == "patch"]
    return [
        text for key in (action.args if field == "any" else (field,)) if (text := text_of(action.args, key))
    ]


def _line(text: str, at: int) -> str:
    start = max(text.rfind("\n", 0, at) + 1, at - 80)
    return text[start : start + _EVIDENCE].partition("\n")[0].strip() or "(an empty line)"


def _failures(rule: Rule, check: Check, action: Action, output: str | None) -> Iterator[str]:
    def find(pattern: str, text: str) -> int | None:
        return regex(pattern, check.ignore_case).find(text, action.budget)

    if check.result_must_not_match and output and _is_for(check.tools, action.tool):
        at = find(check.result_must_not_match, output)
        if at is not None and _applies(rule, action.cwd):
            yield f"the output has: {_line(output, at)}"
    for touch in action.touches if check.must_not_match or check.must_match else ():
        if touch.act != "write" or not (touch.ran or _is_for(check.tools, action.tool)):
            continue
        if not covers_path(check.path_glob or "*", touch.path) or not _applies(rule, touch.path, action.cwd):
            continue
        if any(covers_path(spare, touch.path) for spare in check.spare):
            continue
        if (
            check.must_not_match
            and (at := find(check.must_not_match, added := _new_lines(touch))) is not None
        ):
            yield f"{touch.path}: {_line(added, at)}"
        if check.must_match and touch.whole and find(check.must_match, touch.added) is None:
            yield f"{touch.path} lacks {check.label or check.must_match}"


def _new_lines(touch: Touch) -> str:
    """An edit is not blamed for a line that it only carries along."""
    if not touch.replaced:
        return touch.added
    old = {line.strip() for line in touch.replaced.splitlines()}
    return "\n".join(line for line in touch.added.splitlines() if line.strip() not in old)
