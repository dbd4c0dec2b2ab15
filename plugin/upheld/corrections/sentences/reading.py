"""Putting a sentence's clauses together into rules."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeGuard

from ..matching import covers, is_command
from ..paths import covers_path
from ..rule import MAX_TEXT, Check, Match, Rule, RuleError
from .clauses import clauses
from .commands import command_line, is_program
from .conditions import conditions
from .files import content_checks, globs
from .quoting import QUOTE, is_quoted, prepare, reveal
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
# A clause that yields nothing is a reason or advice, unless it has words that widen or narrow a ban.
_MAY_MATTER = pattern(
    r"^(?:if|when|while|until|during|on|in|like|or|and|nor|only|e\.g|i\.e|such as)\b"
    r"|\b(?:unless|except\w*|only (?:if|when|after|on|in|for)|includ(?:es|ing)|same (?:goes|for|with)|also"
    r"|as well|likewise|allowed|permitted|forbidden|banned|prohibited|fine|acceptable|approval|permission"
    r"|never|avoid|must not|do not|etc|(?:may|can) (?:still |be )?(?:use|run|edit|call)d?)\b"
)
_FORCE_PUSH = Match("branch", "*", "force-push")
_ENV_TEMPLATES = ".env.{example,sample,template,dist}"
_RUNNERS = ("uv run", "poetry run", "pipenv run", "pdm run", "hatch run", "pixi run", "bundle exec")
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
    _settle_lease(text, parts.found["forbid"])
    _settle_lease(text, parts.found["ask"])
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
    unread = parts.unread or _unused_quotations(prepared, rules, parts) or _offered_by_example(parts)
    unread = unread or _offered_but_banned(checks, parts)
    if unread or not rules:
        return Reading([base], unread if rules else [], not parts.others)
    return Reading(rules, [], not parts.others)


def _settle_lease(text: str, found: list[Target]) -> None:
    """A sentence that mentions `--force-with-lease` either bans it too or offers it instead."""
    if not re.search(r"\blease\b", text):
        return
    found[:] = [_FORCE_PUSH if each == Match("command", "* --force") else each for each in found]
    found[:] = [each for each in found if not (isinstance(each, Match) and each.act == "force-with-lease")]
    if _LEASE_TOO.search(text):
        forced = [each for each in found if isinstance(each, Match) and each.act == "force-push"]
        found += [replace(each, act="force-with-lease") for each in forced]


def _unused_quotations(prepared: str, rules: list[Rule], parts: _Parts) -> list[str]:
    """People quote what matters. A quotation in a ban that left no trace in the rule was passed over."""
    targets = [each for rule in rules for each in (*rule.matches, *rule.checks)] + parts.found["permit"]
    traces = " ".join(repr(each) for each in targets).lower().replace("download", "curl wget")
    asides = " ".join(parts.asides)
    return [
        reveal(quotation, "`")
        for quotation in re.findall(QUOTE, prepared)
        if quotation not in asides
        and not any(word in traces for word in re.findall(r"\w+", reveal(quotation).lower()) or [""])
    ]


def _offered_by_example(parts: _Parts) -> list[str]:
    """In "not `pytest`, but `pytest tests/a.py`", the file stands for others that cannot be listed."""
    banned, offered = (
        [each.pattern for each in parts.found[kind] if isinstance(each, Match) and _is_command(each)]
        for kind in ("forbid", "permit")
    )
    return [
        f"`{offer}`"
        for offer in offered
        if any(re.fullmatch(rf"{re.escape(ban)}(?: .*\w[./]\w.*)?", offer) for ban in banned)
    ]


def _offered_but_banned(checks: list[Check], parts: _Parts) -> list[str]:
    """In "not `now()`, but `now(UTC)`", the check would fail the very text that is asked for."""
    offered = re.findall(QUOTE, " ".join(parts.asides))
    banned = [check.must_not_match for check in checks if check.label.endswith("()")]
    return [reveal(each, "`") for each in offered if any(re.search(ban, reveal(each)) for ban in banned)]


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
            offers_program = any(_is_command(each) for each in found) and _names_program(stance.body)
            parts.advice += [reveal(stance.body, "`")] if _ADVICE.match(stance.body) else []
            if not found and " " in stance.body and _MAY_MATTER.search(stance.body if own[1:] else clause):
                parts.unread.append(reveal(clause, "`"))
            parts.asides.append(clause)
            parts.others += not found and not (parts.last[1] and len(clause.split()) <= 8)
        elif not _read_stance(stance, parts, trusting=offers_program):
            parts.unread.append(reveal(clause, "`"))
            parts.just_unread = stance
    if clause.endswith("?") and len(clause.split()) <= 4 and _names_program(clause.split()[0].rstrip("?")):
        parts.subject = clause.rstrip("?")  # "rm -rf? Never."
    elif subject := _SUBJECT.fullmatch(clause):
        parts.subject = subject[1] if subject[1].lower() not in ("it", "they", "that") else parts.subject


def _spells_out(clause: str, described: str) -> bool:
    """As in "the seeder (`make seed`)". In "the whole suite (`pytest`)", some uses of it are allowed."""
    is_name = is_quoted(clause) or re.fullmatch(r"\S*[/.*]\S+", clause)
    return bool(is_name) and not pattern(r"\b(?:all|full|whole|entire|bare)\b").search(described)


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
        found = [replace(each, spare=_RUNNERS) if _is_program(each) else each for each in found]
    kind = "ask" if limits.asks and stance.kind == "forbid" else stance.kind
    parts.found[kind] += found
    parts.last = (kind, found) if found else parts.last
    return found


def _subcommands(found: list[Target], exception: str) -> list[Target]:
    """`npm, except for audit`."""
    if not re.fullmatch(r"[a-z]+|-\S+", reveal(exception)):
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


def _is_program(target: Target) -> TypeGuard[Match]:
    """A ban on a whole program, without exceptions."""
    return (
        isinstance(target, Match) and _is_command(target) and " " not in target.pattern and not target.spare
    )


def _sparing(match: Match, permitted: list[Target]) -> Match:
    """What the sentence offers instead is spared, unless that would spare the very thing it forbids."""
    # "Not directly" allows any runner, unless the sentence says which way to take.
    spare = [] if match.spare == _RUNNERS and any(map(_is_command, permitted)) else list(match.spare)
    if match.kind == "path_glob" and match.pattern in (".env.*", ".env*"):
        spare += [_ENV_TEMPLATES]
    for each in permitted:
        if not isinstance(each, Match) or each.kind != match.kind or each.pattern == match.pattern:
            continue
        if match.pattern.startswith("* -") and match.pattern[2:] not in each.pattern:
            continue  # "Use npm install, not --force" offers the command without the flag.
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
