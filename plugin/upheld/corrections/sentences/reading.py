"""Putting a sentence's clauses together into rules."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..matching import covers, is_command
from ..paths import covers_path
from ..rule import MAX_TEXT, Check, Match, Rule, RuleError
from .clauses import clauses
from .commands import command_line, is_program
from .conditions import conditions
from .files import content_checks
from .quoting import is_quoted, prepare, reveal
from .stances import Stance, stances
from .targets import Target, targets
from .vocabulary import pattern, verb

_PRONOUN = pattern(
    r"(?<= )(?:it|them|that|those|that (?:file|folder|command)|anything in (?:it|there)|there)(?= |$)"
)
_SUBJECT = pattern(r"(.+?) (?:is|are|gets?|holds?|contains?|has|wipes|deletes|destroys|breaks|comes?) .+")
_MUST_HOLD = pattern(
    r"(.+?) (?:must|should|has to|have to|needs? to)(?: always)? (?:contain|include|have) (.+)"
)
_ALWAYS_FLAG = pattern(r"(?:use|pass|add) (.+ (?:with|to|on|for) .+)|run (.+ with .+)")
_LEASE_TOO = pattern(
    r"(?:even|including|nor|or)\b[^.;]{0,20}lease|(?:even|including)[^.;]{0,20}--force-with-lease"
)
# "You never run the linter, please start" asks for the very thing that follows "never".
_COMPLAINT = pattern(
    r"\byou (?:never|do not) .*[.,;!] (?:and |but |so )?(?:please (?:do|start)|you (?:\w+ly )?(?:should|must"
    r"|need to)|start)(?: (?:doing|running|using))?(?: (?:it|that|so))?[.!]*$"
)
_FORCE_PUSH = Match("branch", "*", "force-push")
_ADVICE = pattern(r"(?:use|run|edit|push|open|create|make|put|add|go|prefer|try|write|change|update)\b")


class Reading(NamedTuple):
    rules: list[Rule]
    """One for each rung that the sentence reaches, or one reminder."""
    unread: list[str]
    """The parts that forbid something which cannot be matched."""
    is_whole: bool
    """Every clause was part of the correction, and none of some other request."""


@dataclass
class _Parts:
    found: dict[str, list[Target]] = field(default_factory=lambda: {"forbid": [], "ask": [], "permit": []})
    advice: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    others: int = 0
    last: tuple[str, list[Target]] = ("", [])
    subject: str = ""
    """What a later "it" stands for."""
    just_unread: Stance | None = None


def read(text: str) -> list[Rule]:
    return reading(text).rules


def reading(text: str) -> Reading:
    """Raises RuleError for a text that is empty or too long."""
    if not (text := text.strip()):
        raise RuleError("the correction is empty")
    if len(text) > MAX_TEXT:
        raise RuleError(f"a correction may have at most {MAX_TEXT} characters, and this one has {len(text)}")
    parts = _Parts()
    prepared = prepare(text)
    for clause in () if _COMPLAINT.search(prepared) else clauses(prepared):
        _read_clause(clause, parts)
    if _LEASE_TOO.search(text):
        forced = any(isinstance(each, Match) and each.act == "force-push" for each in parts.found["forbid"])
        parts.found["forbid"] += [Match("command", "git push --force-with-lease")] * forced
    if "--force-with-lease" in text and Match("command", "* --force") in parts.found["forbid"]:
        parts.found["forbid"][parts.found["forbid"].index(Match("command", "* --force"))] = _FORCE_PUSH
    base = Rule(" ".join(text.split()), fix="; ".join(parts.advice))
    rules = []
    for rung, kind in (("guard", "forbid"), ("review", "ask")):
        own = [_sparing(each, parts.found["permit"]) for each in parts.found[kind] if isinstance(each, Match)]
        if own:
            rules.append(replace(base, rung=rung, matches=tuple(dict.fromkeys(own))))
    if checks := [each for each in parts.found["forbid"] if isinstance(each, Check)]:
        rules.append(
            replace(
                base, rung="check", checks=tuple(_sparing_files(c, parts.found["permit"]) for c in checks)
            )
        )
    return Reading(rules or [base], parts.unread, not parts.others)


def _read_clause(clause: str, parts: _Parts) -> None:
    if required := _requirement(clause):
        parts.found["forbid"] += required
        return
    offers_program = False
    unread, parts.just_unread = parts.just_unread, None
    for stance in stances(clause):
        if not stance.body:
            _refer_back(stance, parts)
        elif unread and (
            is_quoted(clause) or re.fullmatch(r"\S*[/.*]\S+", clause)
        ):  # "the seeder (`make seed`)"
            if _read_stance(Stance(unread.kind, f"{unread.body.split()[0]} {clause}"), parts):
                parts.unread.pop()
        elif stance.kind == "permit" and parts.last[0] != "permit" and parts.last[1] and _is_aside(clause):
            continue
        elif stance.kind == "permit":
            found = _read_stance(stance, parts)
            offers_program = any(_is_command(each) for each in found) and _names_program(stance.body)
            parts.advice += [reveal(stance.body, "`")] if _ADVICE.match(stance.body) else []
            parts.others += not found and not (parts.last[1] and len(clause.split()) <= 8)
        elif not _read_stance(stance, parts, trusting=offers_program):
            parts.unread.append(reveal(clause, "`"))
            parts.just_unread = stance
    if clause.endswith("?") and len(clause.split()) <= 4 and _names_program(clause.split()[0].rstrip("?")):
        parts.subject = clause.rstrip("?")  # "rm -rf? Never."
    elif subject := _SUBJECT.fullmatch(clause):
        parts.subject = subject[1] if subject[1].lower() not in ("it", "they", "that") else parts.subject


def _refer_back(stance: Stance, parts: _Parts) -> None:
    """A bare "ask me first" or "never" is about what was named last."""
    kind, last = parts.last
    if stance.kind == "permit" or (stance.kind == "forbid" and kind == "ask"):
        return
    if last:
        parts.found[kind] = [each for each in parts.found[kind] if each not in last]
        parts.found[stance.kind] += last
        parts.last = (stance.kind, last)
    elif parts.subject:
        _read_stance(Stance(stance.kind, parts.subject), parts)


def _is_aside(clause: str) -> bool:
    """In "never skip hooks (--no-verify)", the brackets repeat what is forbidden and offer nothing."""
    return is_quoted(clause) or (clause.startswith("-") and " " not in clause)


def _names_program(body: str) -> bool:
    return any(is_quoted(word) or is_program(word) for word in body.split())


def _read_stance(stance: Stance, parts: _Parts, *, trusting: bool = False) -> list[Target]:
    body = _PRONOUN.sub(lambda _: parts.subject, stance.body, count=1) if parts.subject else stance.body
    limits = conditions(body)
    if not limits or not limits.act:
        return []
    found = targets(limits.act, trusting=trusting)
    lead = limits.act.split()[0]
    if stance.kind == "permit" and not found and not verb(lead):
        found = targets(f"edit {limits.act}") or _subcommands(parts.last[1], limits.act)
    if limits.exception:
        exceptions = targets(f"{lead} {limits.exception}" if verb(lead) else limits.exception)
        exceptions += targets(f"push to {limits.exception}") + _subcommands(found, limits.exception)
        if not exceptions:
            return []
        parts.found["permit"] += exceptions
    if limits.required or limits.mentions:
        flag = (f"* {reveal(limits.required)}",) if limits.required else ()
        commands = [each for each in found if isinstance(each, Match) and each.kind in ("command", "sql")]
        found = [replace(each, spare=flag, mentions=limits.mentions) for each in commands]
    kind = "ask" if limits.asks and stance.kind == "forbid" else stance.kind
    parts.found[kind] += found
    parts.last = (kind, found) if found else parts.last
    return found


def _subcommands(found: list[Target], exception: str) -> list[Target]:
    """`npm, except for audit`."""
    if len(exception.split()) > 1:
        return []
    return [
        t
        for each in found
        if isinstance(each, Match) and _is_command(each)
        for t in targets(f"run {each.pattern} {exception}")
    ]


def _requirement(clause: str) -> list[Target]:
    """What "X must contain Y" and "always pass --flag to X" forbid."""
    if (held := _MUST_HOLD.fullmatch(clause)) and not pattern(r"no\b").match(clause) and held[2][:1] in "`#/":
        return list(content_checks(held[2], held[1], required=True))
    found = _ALWAYS_FLAG.fullmatch(clause[7:]) if clause.lower().startswith("always ") else None
    line = found and command_line(pattern("^the ").sub("", found[1] or found[2]), "run")
    command, _, flag = (line or "").rpartition(" ")
    if flag.startswith("-") and is_command(command) and not command.startswith("*"):
        return [Match("command", command, spare=(f"{command} {flag}",))]
    return []


def _is_command(target: Target) -> bool:
    return isinstance(target, Match) and target.kind == "command"


def _sparing(match: Match, permitted: list[Target]) -> Match:
    """What the sentence offers instead is spared, unless that would spare the very thing it forbids."""
    spare = list(match.spare)
    for each in permitted:
        if not isinstance(each, Match) or each.kind != match.kind or each.pattern == match.pattern:
            continue
        if match.kind == "command":
            spare += [] if covers(each.pattern, match.pattern) else [each.pattern]
        elif match.kind in ("path_glob", "branch") and each.act in ("", match.act):
            spare += [] if covers_path(each.pattern, match.pattern.rstrip("/")) else [each.pattern]
    return replace(match, spare=tuple(dict.fromkeys(spare)))


def _sparing_files(check: Check, permitted: list[Target]) -> Check:
    paths = [each.pattern for each in permitted if isinstance(each, Match) and each.kind == "path_glob"]
    paths += [each.path_glob for each in permitted if isinstance(each, Check) and each.path_glob]
    return replace(
        check, spare=(*check.spare, *(path for path in paths if not covers_path(path, check.path_glob)))
    )
