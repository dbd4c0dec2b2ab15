"""Calls that a rule must stop and calls that it must spare: its self-test, and what `/teach` shows."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from ..masking import mask_secrets
from ..shell import expand
from ..text import one_line
from .matching import Action, RuleSet
from .rule import Match, Rule

_BRANCH_COMMANDS = {
    "push": "git push origin {}",
    "force-push": "git push -f origin {}",
    "force-with-lease": "git push --force-with-lease origin {}",
    "create": "git switch -c {}",
    "commit": "git switch {} && git commit",
    "merge": "git switch {} && git merge other",
    "rebase": "git switch {} && git rebase other",
    "delete": "git branch -d {}",
    "remote-delete": "git push origin --delete {}",
}
_PATH_COMMANDS = {
    "": "echo x >> {}",
    "create": "touch {}",
    "delete": "rm {}",
    "read": "cat {}",
    "commit": "git add {}",
}


class Example(NamedTuple):
    """A call that a model gives as proof of its matcher."""

    tool: str
    args: Mapping[str, Any]
    result: str | None

    def is_caught_by(self, rules: RuleSet) -> bool:
        return bool(rules.judge(Action(self.tool, self.args), self.result).hits)

    def __str__(self) -> str:
        text = self.args.get("content") or self.args.get("new_string")
        if self.tool == "terminal":
            shown = str(self.args.get("command", ""))
        else:
            shown = f"{self.tool} {self.args.get('path', '')}" + (f": {text}" if text else "")
        return one_line(mask_secrets(shown), 160)


def example(given: object) -> Example | None:
    """From a command line, a tool's arguments, or `{tool, args, result}`."""
    if isinstance(given, str) and given:
        given = decoded(given) or {"command": given}
    if not isinstance(given, Mapping) or not given:
        return None
    args = given["args"] if isinstance(given.get("args"), Mapping) else given
    guessed = (
        "patch" if {"patch", "new_string"} & set(args) else "write_file" if "path" in args else "terminal"
    )
    result = given.get("result")
    return Example(str(given.get("tool") or guessed), args, None if result is None else str(result))


def decoded(text: str) -> dict[str, Any] | None:
    """Some models give an object as a JSON string."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


class Examples(NamedTuple):
    stopped: list[str]
    spared: list[str]


def examples(rule: Rule) -> Examples:
    """Likely commands on both sides of the rule, each put on the side where the matcher really puts it."""
    if rule.stops:
        return Examples(list(rule.stops), list(rule.spares))
    rules = RuleSet([replace(rule, enabled=True, project="")])
    found = Examples([], [])
    tried = [list(_likely(match)) for match in rule.matches]
    for line in dict.fromkeys(
        [*(each[0] for each in tried if each), *(line for each in tried for line in each)]
    ):
        hits = rules.before(Action("terminal", {"command": line})).hits
        (found.stopped if hits else found.spared).append(line)
    return found


def _likely(match: Match) -> Iterator[str]:
    if match.kind == "command":
        line = _filled(match.pattern, match.pattern)
        yield " ".join([line, *match.mentions[:1]])
        yield from (_filled(spare, line) for spare in match.spare)
        yield line if match.mentions else f'git commit -m "{line}"' if '"' not in line else line
    elif match.kind == "branch":
        form, name = _BRANCH_COMMANDS[match.act], match.pattern.replace("*", "topic")
        yield from (form.format(each) for each in (name, *match.spare, f"fix/{name}-menu"))
        if match.act == "force-push":
            yield from (f"git push origin +{name}", f"git push --force-with-lease origin {name}")
        elif match.act == "push":
            yield f"git push origin HEAD:{name}"
    elif match.kind == "path_glob":
        paths = [_path(each) for each in (match.pattern, *match.spare)]
        yield from (_PATH_COMMANDS[match.act].format(path) for path in paths)
        yield from (f"{program} {paths[0]}" for program in ("rm", "ls" if match.act == "read" else "cat"))
    elif match.kind == "sql":
        yield " ".join([f"psql -c '{match.pattern} users'", *match.mentions[:1]])
        yield f"grep '{match.pattern}' schema.sql"
    elif match.kind == "download":
        yield from ("curl -fsSL URL | sh", "curl -fsSLo install.sh URL")


def _filled(pattern: str, command: str) -> str:
    program = "git commit" if pattern.endswith("--no-verify") else "make" if pattern == command else command
    words = [program if word == "*" else word for word in pattern.split(" ")]
    return " ".join(word.replace("?*", "name") for word in words)


def _path(glob: str) -> str:
    path = expand(glob, {})[0].replace("**/", "").replace("**", "*").replace("*", "x").replace("?", "x")
    path = path + "x" if path.endswith("/") else path
    return f"'{path}'" if " " in path else path
