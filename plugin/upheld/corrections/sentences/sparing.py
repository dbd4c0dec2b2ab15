"""What a ban leaves alone: the alternatives that its sentence offers, and what no author means by it."""

import re
from dataclasses import replace

from ..matching import covers
from ..paths import covers_path
from ..rule import Check, Match
from .targets import Target, is_command_match
from .vocabulary import pattern

_LEASE_TOO = pattern(
    r"(?:even|including|nor|or)\b[^.;]{0,20}lease|(?:even|including)[^.;]{0,20}--force-with-lease"
)
_FORCE_PUSH = Match("branch", "*", "force-push")
_ENV_TEMPLATES = ".env.{example,sample,template,dist}"
_RUNNERS = ("uv run", "poetry run", "pipenv run", "pdm run", "hatch run", "pixi run", "bundle exec")


def only_directly(target: Target) -> Target:
    """A ban on running a program "directly" spares the runners of a project's environment."""
    if is_command_match(target) and " " not in target.pattern and not target.spare:
        return replace(target, spare=_RUNNERS)
    return target


def settle_lease(text: str, found: list[Target]) -> None:
    """A sentence that mentions `--force-with-lease` either bans it too or offers it instead."""
    if not re.search(r"\blease\b", text):
        return
    found[:] = [_FORCE_PUSH if each == Match("command", "* --force") else each for each in found]
    found[:] = [each for each in found if not (isinstance(each, Match) and each.act == "force-with-lease")]
    if _LEASE_TOO.search(text):
        forced = [each for each in found if isinstance(each, Match) and each.act == "force-push"]
        found += [replace(each, act="force-with-lease") for each in forced]


def sparing(match: Match, permitted: list[Target]) -> Match:
    """What the sentence offers instead is spared, unless that would spare the very thing it forbids."""
    # "Not directly" allows any runner, unless the sentence says which way to take.
    spare = [] if match.spare == _RUNNERS and any(map(is_command_match, permitted)) else list(match.spare)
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


def sparing_files(check: Check, permitted: list[Target]) -> Check:
    paths = [each.pattern for each in permitted if isinstance(each, Match) and each.kind == "path_glob"]
    paths += [each.path_glob for each in permitted if isinstance(each, Check) and each.path_glob]
    return replace(
        check, spare=(*check.spare, *(path for path in paths if not covers_path(path, check.path_glob)))
    )
