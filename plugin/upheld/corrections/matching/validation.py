"""Whether a rule can be applied at all."""

from ...calls.git import BRANCH_ACTS
from ..rule import RUNGS, Check, Match, Rule, RuleError
from .commands import wanted
from .regexes import MAX_PATTERN, regex

_ACTS = {
    "branch": BRANCH_ACTS,
    "path_glob": ("", "create", "delete", "read", "commit"),
}
_KINDS = (*_ACTS, "command", "sql", "download", "regex", "tool")


def validate(rule: Rule) -> None:
    """Raises RuleError, saying what is wrong."""
    if rule.rung not in RUNGS:
        raise RuleError(f"there is no rung `{rule.rung}`")
    if not rule.text:
        raise RuleError("a rule needs a text")
    if (bool(rule.matches), bool(rule.checks)) != (rule.rung in ("guard", "review"), rule.rung == "check"):
        raise RuleError("a guard or a review has matches, a check has checks, and a reminder has neither")
    for match in rule.matches:
        _validate_match(match)
    for check in rule.checks:
        _validate_check(check)


def _validate_match(match: Match) -> None:
    if match.kind not in _KINDS:
        raise RuleError(f"there is no kind `{match.kind}`; use one of {', '.join(_KINDS)}")
    if match.act not in (acts := _ACTS.get(match.kind, ("",))):
        raise RuleError(f"the act of a `{match.kind}` match must be one of {acts}, not {match.act!r}")
    if not match.pattern.strip() and match.kind not in ("tool", "download"):
        raise RuleError(f"a `{match.kind}` match needs a pattern")
    if any(len(pattern) > MAX_PATTERN for pattern in (match.pattern, *match.spare)):
        raise RuleError(f"a pattern may have at most {MAX_PATTERN} characters")
    for pattern in (match.pattern, *match.spare) if match.kind == "command" else ():
        wanted(pattern)
    for pattern in (match.pattern if match.kind == "regex" else "", match.only_if, match.unless):
        if pattern:
            regex(pattern, match.ignore_case)


def _validate_check(check: Check) -> None:
    patterns = (check.must_not_match, check.must_match, check.result_must_not_match)
    if not any(patterns):
        raise RuleError("a check needs must_not_match, must_match or result_must_not_match")
    for pattern in patterns:
        regex(pattern, check.ignore_case)
