"""Putting a sentence's clauses together into rules."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..matching import is_command
from ..rule import MAX_TEXT, Check, Match, Rule, RuleError
from .clauses import clauses
from .commands import command_line, is_program
from .conditions import conditions
from .doubts import MAY_MATTER, doubts
from .files import content_checks, globs
from .quoting import is_quoted, prepare, reveal
from .sparing import only_directly, settle_lease, sparing, sparing_files
from .stances import Stance, stances
from .targets import Target, is_command_match, targets
from .vocabulary import pattern, verb

_PRONOUN = pattern(
    r"(?<= )(?:it|them|that|those|that (?:file|folder|command)|anything in (?:it|there)|there)(?= |$)"
)
_SUBJECT = pattern(r"(.+?) (?:is|are|gets?|holds?|contains?|has|wipes|deletes|destroys|breaks|comes?) .+")
_MUST_HOLD = pattern(
    r"(.+?) (?:must|should|has to|have to|needs? to)(?: always)? (?:contain|include|have) (.+)"
)
_ALWAYS_FLAG = pattern(r"(?:use|pass|add) (.+ (?:with|to|on|for) .+)|run (.+ with .+)")
# "You never run the linter, please start" asks for the very thing that follows "never".
_COMPLAINT = pattern(
    r"\byou (?:never|do not) .*[.,;!] (?:and |but |so )?(?:please (?:do|start)|you (?:\w+ly )?(?:should|must"
    r"|need to)|start)(?: (?:doing|running|using))?(?: (?:it|that|so))?[.!]*$"
)
_ADVICE = pattern(r"(?:use|run|edit|push|open|create|make|put|add|go|prefer|try|write|change|update)\b")


class Reading(NamedTuple):
    rules: list[Rule]
    """One for each rung that the sentence reaches. One reminder, if any part of it is `unread`."""
    unread: list[str]
    """The parts that may forbid, allow or limit something, and were not understood."""
    is_whole: bool
    """Every clause was part of the correction, and none of some other request."""


@dataclass
class _Parts:
    found: dict[str, list[Target]] = field(default_factory=lambda: {"forbid": [], "ask": [], "permit": []})
    advice: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)
    """Clauses that give a reason or advice, and change nothing that is matched."""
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
    settle_lease(text, parts.found["forbid"])
    settle_lease(text, parts.found["ask"])
    reminder = Rule(" ".join(text.split()), fix="; ".join(parts.advice))
    rules = _rules(reminder, parts.found)
    unread = (parts.unread or doubts(prepared, parts.found, parts.asides)) if rules else []
    return Reading(rules if rules and not unread else [reminder], unread, not parts.others)


def _rules(base: Rule, found: dict[str, list[Target]]) -> list[Rule]:
    rules = []
    for rung, kind in (("guard", "forbid"), ("review", "ask")):
        if own := [sparing(each, found["permit"]) for each in found[kind] if isinstance(each, Match)]:
            rules.append(replace(base, rung=rung, matches=tuple(dict.fromkeys(own))))
    if checks := [
        sparing_files(each, found["permit"]) for each in found["forbid"] if isinstance(each, Check)
    ]:
        rules.append(replace(base, rung="check", checks=tuple(checks)))
    return rules


def _read_clause(clause: str, parts: _Parts) -> None:
    if required := _requirement(clause):
        parts.found["forbid"] += required
        return
    offers_program = False
    unread, parts.just_unread = parts.just_unread, None
    own = list(stances(clause))
    for stance in own:
        if not stance.body:
            _refer_back(stance, parts)
        elif unread and _spells_out(clause, unread.body):
            if _read_stance(Stance(unread.kind, f"{unread.body.split()[0]} {clause}"), parts):
                parts.unread.pop()
        elif stance.kind == "permit" and parts.last[0] != "permit" and parts.last[1] and _is_aside(clause):
            continue
        elif stance.kind == "permit":
            found = _read_stance(stance, parts)
            offers_program = any(is_command_match(each) for each in found) and _names_program(stance.body)
            parts.advice += [reveal(stance.body, "`")] if _ADVICE.match(stance.body) else []
            if not found and " " in stance.body and MAY_MATTER.search(stance.body if own[1:] else clause):
                parts.unread.append(reveal(clause, "`"))
            parts.asides += [] if any(isinstance(each, Match) for each in found) else [stance.body]
            parts.others += not found and not (parts.last[1] and len(clause.split()) <= 8)
        elif not _read_stance(stance, parts, trusting=offers_program):
            parts.unread.append(reveal(clause, "`"))
            parts.just_unread = stance
    if clause.endswith("?") and len(clause.split()) <= 4 and _names_program(clause.split()[0].rstrip("?")):
        parts.subject = clause.rstrip("?")  # "rm -rf? Never."
    elif subject := _SUBJECT.fullmatch(clause):
        parts.subject = subject[1] if subject[1].lower() not in ("it", "they", "that") else parts.subject


def _spells_out(clause: str, described: str) -> bool:
    """As in "the seeder (bin/seed.py)". A command in its place would be one way of many to do the thing."""
    is_one_thing = pattern(r"\S+ (?:the|generated) (?:[a-z-]+ )?[a-z-]+").fullmatch(described)
    return bool(is_one_thing and re.fullmatch(r"\S*[/.*]\S+", reveal(clause)))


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
    if parts.subject and verb(limits.act) and globs(parts.subject):  # "dist/ is generated; do not edit"
        limits = limits._replace(act=f"{limits.act} {parts.subject}")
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
        if len(commands) < len(found):
            return []
        found = [replace(each, spare=flag, mentions=limits.mentions) for each in commands]
    if "directly" in body.lower() and stance.kind == "forbid":
        found = [only_directly(each) for each in found]
    kind = "ask" if limits.asks and stance.kind == "forbid" else stance.kind
    parts.found[kind] += found
    parts.last = (kind, found) if found else parts.last
    return found


def _subcommands(found: list[Target], exception: str) -> list[Target]:
    """`npm, except for audit`."""
    if not re.fullmatch(r"[a-z]+|-\S+", reveal(exception)):
        return []
    return [t for each in found if is_command_match(each) for t in targets(f"run {each.pattern} {exception}")]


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
