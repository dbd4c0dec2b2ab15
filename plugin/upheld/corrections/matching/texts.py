"""Regexes over a call's arguments, the text that it writes, and its output."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from ...calls import Invocation
from ...calls.files import PATH_ARGUMENTS, Touch, text_of
from ..rule import Check, Match, Rule
from .action import Action, is_under
from .regexes import regex

EVIDENCE = 1000
"""Characters of evidence: more than the ledger keeps, so that a secret is masked before it is cut."""


# A line that starts a comment or goes on with one, or a comment after code. `#[test]` and `*p = 1` are code.
_COMMENT = r"(?m)^[ \t]{0,200}(?://|# |/\*|\* |-- |<!--).*| (?://|#) [^\"'`\n]{0,500}$"


def is_for(tools: tuple[str, ...], tool: str) -> bool:
    return tools == ("*",) or any(fnmatchcase(tool, each) for each in tools)


def search(match: Match, action: Action) -> str | None:
    """The line in which a regex match is found."""
    pattern = regex(match.pattern, match.ignore_case)
    for text in _searched(match.field, action) if is_for(match.tools, action.tool) else ():
        at = pattern.find(text, action.budget)
        if at is not None and passes(match, text, action):
            return _line(text, at)
    return None


def passes(match: Match, text: str, action: Action) -> bool:
    """Whether the text has the match's `only_if` and lacks its `unless`."""

    def has(pattern: str) -> bool:
        return regex(pattern, match.ignore_case).find(text, action.budget) is not None

    return (not match.only_if or has(match.only_if)) and not (match.unless and has(match.unless))


def searched_in(found: Invocation | Touch) -> str:
    """A path below the project, or a command from its program on, with what it is fed."""
    if isinstance(found, Touch):
        return found.local
    line = " ".join([found.command.program, *found.command.args])
    return f"{line}\n{found.command.stdin}" if found.command.stdin else line


def failures(
    rule: Rule, check: Check, action: Action, writes: Sequence[Touch], output: str | None
) -> Iterator[str]:
    def find(pattern: str, text: str) -> int | None:
        return regex(pattern, check.ignore_case).find(text, action.budget) if pattern else None

    if output and is_for(check.tools, action.tool) and rule.applies(action.cwd):
        at = find(check.result_must_not_match, output)
        yield from [] if at is None else [f"the output has: {_line(output, at)}"]
    for touch in writes:
        is_spared = any(is_under(touch, spare) for spare in check.spare)
        if is_spared or (check.path_glob and not is_under(touch, check.path_glob)):
            continue
        if not (touch.ran or is_for(check.tools, action.tool)) or not rule.applies(touch.path, action.cwd):
            continue
        added = _new_lines(touch)
        at = find(check.must_not_match, added)
        if at is not None and check.code_only:
            at = find(check.must_not_match, added := re.sub(_COMMENT, "", added))
        if at is not None:
            yield f"{touch.local}: {_line(added, at)}"
        if check.must_match and touch.whole and find(check.must_match, touch.added) is None:
            yield f"{touch.local} lacks {check.label or check.must_match}"


def _searched(field: str, action: Action) -> list[str]:
    if field == "command":
        return action.command_texts
    if field == "path":
        given = [text for key in PATH_ARGUMENTS if (text := text_of(action.args, key))]
        return given + [touch.local for touch in action.touches if action.tool == "patch"]
    keys = action.args if field == "any" else (field,)
    return [text for key in keys if (text := text_of(action.args, key))]


def _line(text: str, at: int) -> str:
    start = max(text.rfind("\n", 0, at) + 1, at - 80)
    return text[start : start + EVIDENCE].partition("\n")[0].strip() or "(an empty line)"


def _new_lines(touch: Touch) -> str:
    """An edit is not blamed for a line that it only carries along."""
    if not touch.replaced:
        return touch.added
    old = {line.strip() for line in touch.replaced.splitlines()}
    return "\n".join(line for line in touch.added.splitlines() if line.strip() not in old)
