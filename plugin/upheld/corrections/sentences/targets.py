"""From the act in a clause, such as `edit or delete .env`, to what can be matched."""

import re
from typing import TypeGuard

from ..rule import Check, Match
from .branches import ARTICLES, branch_matches, by_effect
from .commands import RUN_VERBS, command_matches, is_program
from .files import LIST, content_checks, globs
from .lists import readings
from .quoting import reveal
from .vocabulary import look_up, pattern, verb, words

Target = Match | Check

_ADVERBS = pattern(
    r"^(?:(?:ever|manually|directly|accidentally|blindly|actually|even|think (?:about|of)|go and|go"
    r"|try to|attempt to|any|every|all|each|more|direct|manual|a|an) )+(?=\S)"
)
_TRUNKS = {"main", "master", "trunk", "develop"}
_PUTS = words("putting")
_CONTENT = pattern(r"(.+?) (?:anywhere )?(?:in|into|to|inside|under|within|from) (.+)")
_PATH_ACTS = {
    "": r"(?:edit|hand-edit|modify|change|touch|alter|update|overwrite|rewrite|patch|regenerate|reformat"
    r"|clobber|replace|mess with|go near|(?:write|append|save)(?: anything| files)?(?: to| into| over)?"
    r"|(?:put|add) anything (?:in|to|under)|(?:make (?:any )?)?"
    r"(?:changes?|edits?|modifications?) (?:to|in))",
    "create": r"(?:(?:create|put|add)(?: new)? (?:files?|anything) (?:in|to|under)|create|generate)",
    "delete": r"(?:delete|remove|wipe|move|rename|destroy)",
    "read": r"(?:read|open|cat|print|view|access|look (?:at|in|inside|into))",
    "commit": r"(?:commit|stage|check in|git add)",
}
_PATH_VERBS = [(act, pattern(f"{phrase} (.+)")) for act, phrase in _PATH_ACTS.items()]
_SERVICE = pattern(r"(restart|stop) (?:the )?([a-z][\w.-]+)(?: service)?")
# `console.log` and `binding.pry` are shaped like file names.
_CODE = re.compile(
    r"(?:console|binding|pdb|System|fmt)\.|\w+\.only\b|@[\w-]+$|[\w.]+[!(=]|TODO|FIXME|debugger"
)
_PLAINLY_A_PATH = re.compile(r"^[.~/]|/$|\*|\.[a-z]{1,5}$|^[A-Z]\w+file$|^(?:vendor|dist|node_modules)$")
_ABOUT_TEXT = pattern(r"calls?|statements?|comments?")
_PURPOSE = pattern(r"(?<=`) for \w+$")
_MEANS = pattern(r"\S+(?: \S+){0,3}? (?:with|using|via|through) (.+)")


def targets(act: str, *, trusting: bool = False) -> list[Target]:
    """Empty unless every item of a list is understood.

    With `trusting`, an unknown word may be a program, because its alternative is one.
    """
    act = _plain_verb(re.sub(r"(?<!\S)[a-z0-9]+(?:/[a-z0-9]+)+(?!\S)", _as_list, act))
    if found := _idiom(act) or _content(act):
        return found
    items = [_plain_verb(item) for item in LIST.split(act) if item]
    found = []
    for at, item in enumerate(items):
        for reading in readings(item, items[:at], items[at + 1 :]):
            if own := _single(reading, trusting):
                found += own
                break
        else:
            return []
    return list(dict.fromkeys(found))


def is_command_match(target: Target) -> TypeGuard[Match]:
    return isinstance(target, Match) and target.kind == "command"


def _as_list(found: re.Match[str]) -> str:
    """`npm/yarn` and `main/master` are lists, and `src/app` a path."""
    names = found[0].split("/")
    return " or ".join(names) if all(map(is_program, names)) or set(names) <= _TRUNKS else found[0]


def _plain_verb(item: str) -> str:
    is_go_command = re.match(r"go (?!and |\w+ing )", item)
    first, space, rest = (item if is_go_command else _ADVERBS.sub("", item)).partition(" ")
    if first.lower() == "staging" and not rest:
        return first
    if first.lower() in ("changes", "edits") and rest.startswith(("to ", "in ")):
        return f"{first} {rest}"
    return (verb(first) or first) + space + rest


def _single(item: str, trusting: bool) -> list[Target]:
    if found := _idiom(item) or branch_matches(item):
        return list(found)
    for act, phrase in _PATH_VERBS:
        if (named := phrase.fullmatch(item)) and (paths := globs(named[1])) and not _is_command(named[1]):
            return [Match("path_glob", path, act) for path in paths]
    first, _, rest = item.partition(" ")
    how = RUN_VERBS.get(first, "") if rest else ""
    phrase_only = rest if how or (first in ("edit", "touch") and _is_command(rest)) else item
    if matches := command_matches(
        phrase_only, how or ("use" if phrase_only != item else ""), trusting=trusting
    ):
        return [each for match in matches for each in by_effect(match)]
    if found := _means(item):
        return found
    if (service := _SERVICE.fullmatch(reveal(item))) and service[2] in words("services"):
        lines = ("systemctl {0} {1}", "docker {0} {1}", "service {1} {0}")
        return [Match("command", line.format(*service.groups())) for line in lines]
    if first in _PUTS:
        return list(content_checks(_PURPOSE.sub("", rest), ""))
    return [] if verb(first) else _without_verb(item)


def _without_verb(item: str) -> list[Target]:
    """In "no X", only the shape of X says whether it is a file or text. A bare name could be either."""
    first, _, rest = reveal(item).partition(" ")
    is_code = bool(_CODE.match(first))
    paths = [] if is_code else globs(item)
    if first.startswith("./") or first.endswith(".sh"):
        return []  # Not to be run, or not to be changed?
    if paths and all(_PLAINLY_A_PATH.search(path) or path not in first for path in paths):
        return [Match("path_glob", path) for path in paths]
    is_text = is_code or look_up("content", reveal(item)) or (rest and _ABOUT_TEXT.fullmatch(rest))
    return list(content_checks(item, "")) if is_text or look_up("content", first) else []


def _is_command(phrase: str) -> bool:
    first = (reveal(phrase).split() or [""])[0]
    return first in words("programs") and not pattern(r" (?:files?|folder|directory|dir|code|state)$").search(
        phrase
    )


def _means(item: str) -> list[Target]:
    """`install packages with pip` and `commit with --no-verify` are about the means."""
    found = _MEANS.fullmatch(item)
    first = item.partition(" ")[0]
    if not found or not verb(first):
        return []
    means = pattern("^the ").sub("", found[1])
    if reveal(item).startswith("use sudo "):
        means = f"sudo {means}"
    elif first == "use" and not reveal(means).startswith("-"):
        return []
    elif reveal(means).startswith("-") and first in ("commit", "push", "merge", "rebase", "pull"):
        means = f"git {first} {means}"
    elif first == "install" and is_program(reveal(means)):
        means = f"{means} install"
    return [each for match in command_matches(means, "use") for each in by_effect(match)]


def _idiom(item: str) -> list[Target]:
    found: list[Target] = []
    for value in look_up("acts", ARTICLES.sub("", reveal(item))):
        kind, _, rest = value.partition(":")
        if kind in ("force-push", "delete", "remote-delete"):
            found.append(Match("branch", rest, kind))
        elif kind in ("path", "path-delete"):
            found.append(Match("path_glob", rest, kind[5:]))
        elif kind == "tool":
            found.append(Match("tool", tools=(rest,)))
        else:
            found.append(Match(kind, rest) if kind in ("sql", "download") else Match("command", value))
    return found


def _content(act: str) -> list[Target]:
    first, _, rest = act.partition(" ")
    found = _CONTENT.fullmatch(rest if first in _PUTS else act)
    if not found or (verb(first) and first not in (*_PUTS, "print")):
        return []
    if first not in _PUTS and re.fullmatch("[a-z]+", found[1]) and not look_up("content", found[1]):
        return []  # "Don't search in vendor/" has a verb that we do not know, and no text.
    if (first in ("use", "call") or first not in _PUTS) and is_program(reveal(found[1]).partition(" ")[0]):
        return []  # To run it in that folder, or to write it into those files?
    if first in ("put", "commit", "add") and found[2].lower() in ("git", "version control", "the repo"):
        return [Match("path_glob", path, "commit") for path in globs(found[1])]
    if pattern(r"(?:new )?(?:files?|anything|changes|edits|check|look)").fullmatch(
        found[1]
    ) or branch_matches(act):
        return []
    return list(content_checks(found[1], found[2]))
