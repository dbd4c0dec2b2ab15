"""A rule, and the form in which it is stored."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, TypeVar

from .paths import is_inside

MAX_TEXT = 500

RUNGS = {"guard": 1, "check": 2, "reminder": 3, "review": 4}
WAYS_OUT = ("trust_ladder_learn", "trust_ladder_task", "kanban_block")
"""No rule applies to these tools: with them the model records a correction, or reaches a person."""


class RuleError(ValueError):
    """A rule or a task is refused. The message says why, for the user or the model."""


@dataclass(frozen=True)
class Match:
    """Which calls a guard or a review applies to."""

    kind: str = "regex"
    """`command`, `branch`, `path_glob`, `sql`, `download`, `regex` or `tool`."""
    pattern: str = ""
    """A command line (`*` for any program), a branch glob, a path glob, a statement's start or a regex."""
    act: str = ""
    """For a branch, one of `calls.git.BRANCH_ACTS`, such as push or commit.

    For a path: create, delete, read or commit. Empty means any change.
    """
    spare: tuple[str, ...] = ()
    """Exceptions, written like `pattern`."""
    mentions: tuple[str, ...] = ()
    """If set, the command must hold one of these words, such as `prod`."""
    tools: tuple[str, ...] = ("*",)
    field: str = "command"
    """The argument that a regex searches: `command`, `path`, `any` or an argument's name."""
    unless: str = ""
    """A regex that cancels the match when it is found in the matched command, path or text."""
    ignore_case: bool = False
    include_shell: bool = True
    """Whether a path glob also covers what shell commands change."""
    only_if: str = ""
    """A regex that must be found there too. A command's message counts, unlike for the kind `regex`."""


@dataclass(frozen=True)
class Check:
    """Regexes for what a call writes or prints."""

    path_glob: str = ""
    must_not_match: str = ""
    must_match: str = ""
    """Applies only when a whole file is written."""
    result_must_not_match: str = ""
    spare: tuple[str, ...] = ()
    """Path globs that are not checked."""
    tools: tuple[str, ...] = ("*",)
    ignore_case: bool = False
    label: str = ""
    """What the regex stands for, in the user's words."""
    code_only: bool = False
    """Whether comments are passed over."""


@dataclass(frozen=True)
class Rule:
    text: str
    rung: str = "reminder"
    matches: tuple[Match, ...] = ()
    checks: tuple[Check, ...] = ()
    fix: str = ""
    """What to do instead."""
    id: str = ""
    source: str = "teach"
    """`teach`, `chat` or `model`."""
    enabled: bool = True
    project: str = ""
    """If set, the rule applies only in this absolute folder."""
    client: str = ""
    """If set, the rule applies only in sessions bound to this client."""
    verified: str = ""
    """`examples`, `self-test` or `unverified`."""
    created: str = ""
    catches: int = 0
    """Catches from before an import. Later ones are counted in the ledger."""
    stops: tuple[str, ...] = ()
    """The examples with which the user's model proved its matcher, for a person to read."""
    spares: tuple[str, ...] = ()

    def applies(self, path: str | None, otherwise: str | None = None) -> bool:
        """Whether the path lies in the rule's project, if any. `otherwise` replaces an unknown path."""
        if not self.project:
            return True
        path = path if path and "$" not in path else otherwise
        return path is not None and is_inside(path, self.project)


_Shape = TypeVar("_Shape", Match, Check, Rule)


def stored(value: Match | Check | Rule) -> dict[str, Any]:
    """As JSON, without the fields that hold their defaults."""
    record = {}
    for each in fields(value):
        item = getattr(value, each.name)
        if item != each.default:
            parts = item if isinstance(item, tuple) else None
            record[each.name] = (
                item if parts is None else [p if isinstance(p, str) else stored(p) for p in parts]
            )
    return record


def parse(shape: type[_Shape], record: object, *, strict: bool = False) -> _Shape:
    """The reverse of `stored`. Raises RuleError for a mistyped field, or if `strict` an unknown one."""
    noun = shape.__name__.lower()
    if not isinstance(record, Mapping):
        raise RuleError(f"a {noun} must be an object")
    if strict and (unknown := set(record).difference(each.name for each in fields(shape))):
        raise RuleError(f"a {noun} has no field `{min(unknown)}`")
    values: dict[str, Any] = {"text": ""} if shape is Rule else {}
    for each in fields(shape):
        if (value := record.get(each.name)) is None:
            continue
        expected = str if each.name == "text" else type(each.default)
        if expected is tuple and isinstance(value, (list, str)):
            items = [value] if isinstance(value, str) else value
            if each.name in ("matches", "checks"):
                value = tuple(parse(Match, i) if each.name == "matches" else parse(Check, i) for i in items)
            elif all(isinstance(item, str) for item in items):
                value = tuple(items) or each.default
        if type(value) is not expected:
            wanted = {str: "text", bool: "true or false", int: "a whole number"}.get(
                expected, "a list of texts"
            )
            raise RuleError(f"the {noun}'s `{each.name}` must be {wanted}")
        values[each.name] = value
    return shape(**values)
