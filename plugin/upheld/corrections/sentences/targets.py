"""From the act in a clause, such as `edit or delete .env`, to what can be matched."""

import re
from dataclasses import replace

from ..rule import Check, Match
from .commands import command_matches, is_program
from .files import LIST, content_checks, globs
from .quoting import reveal
from .vocabulary import look_up, pattern, verb, words

Target = Match | Check

_ADVERBS = pattern(
    r"^(?:(?:ever|just|manually|directly|accidentally|blindly|actually|even|go and|go|try to|attempt to|any|every|all|each|more|direct|manual|a|an) )+(?=\S)"
)
_ARTICLES = pattern(r" (?:the|an?|any|my|our|your|this|own|anything|something|existing)(?= |$)")
_PUTS = (
    "put",
    "add",
    "leave",
    "use",
    "write",
    "commit",
    "include",
    "insert",
    "introduce",
    "import",
    "call",
    "hardcode",
    "ship",
)
_CONTENT = pattern(r"(.+?) (?:anywhere )?(?:in|into|to|inside|under|within|from) (.+)")
_PATH_ACTS = {
    "": r"(?:edit|hand-edit|modify|change|touch|alter|update|overwrite|rewrite|patch|regenerate|reformat|clobber|replace|mess with"
    r"|(?:write|append|save)(?: anything| files)?(?: to| into| over)?|(?:create|put|add)(?: new)? (?:files?|anything) (?:in|to|under)"
    r"|(?:make (?:any )?)?(?:changes?|edits?|modifications?) (?:to|in))",
    "delete": r"(?:delete|remove|wipe|move|rename|destroy)",
    "read": r"(?:read|open|cat|print|view|access|look (?:at|in|inside|into))",
    "commit": r"(?:commit|stage|check in|git add)",
}
_PATH_VERBS = [(act, pattern(f"{phrase} (.+)")) for act, phrase in _PATH_ACTS.items()]
_RUN_VERBS = {
    "run": "run",
    "execute": "run",
    "invoke": "run",
    "launch": "run",
    "issue": "run",
    "type": "run",
} | dict.fromkeys(("use", "call", "pass", "do", "set", "try", "add", "start"), "use")
_BRANCH = pattern(
    r"(?:git )?(?:(force-push|push|commit|merge)(?: \S+)?? (?:to|into|onto|on|against)|(force-push|push|rebase|delete|remove))"
    r" (?:either )?(?:branch )?(?:origin[ /])?(\S+)( branch(?:es)?)?"
)
_USUAL_BRANCHES = pattern(
    r"main|master|trunk|develop|dev|development|staging|prod|production|stable|gh-pages|(?:release|hotfix)\S*"
)
_FORCE_PUSH = pattern(
    r"(?:do |use |run )?(?:force-push(?:es)?(?: (?:changes|code|commits|branch(?:es)?|to remote))?|(?:git )?push (?:with )?(?:--force|-f|force))"
)
_MEANS = pattern(r"\S+(?: \S+){0,3}? (?:with|using|via|through) (.+)")
_LEAD = pattern(r"(\S+(?: (?:to|into|onto|on|with|in|under))?) (.+)")


def targets(act: str, *, trusting: bool = False) -> list[Target]:
    """With `trusting`, an unknown word may be a program, because its alternative is one."""
    act = _plain_verb(act)
    if found := _idiom(act) or _content(act):
        return found
    items = [_plain_verb(item) for item in LIST.split(act) if item]
    found = []
    for at, item in enumerate(items):
        for reading in _readings(item, items[:at], items[at + 1 :]):
            if own := _single(reading, trusting):
                found += own
                break
    return list(dict.fromkeys(found))


def _plain_verb(item: str) -> str:
    first, space, rest = (
        _ADVERBS.sub("", item).partition(" ") if not item.startswith("go ") else item.partition(" ")
    )
    if first.lower() in ("changes", "edits") and rest.startswith(("to ", "in ")):
        return f"{first} {rest}"
    return (verb(first) or first) + space + rest


def _readings(item: str, before: list[str], after: list[str]) -> list[str]:
    """An item of a list, completed from its neighbours: `edit or delete A`, `push to A or B`, `git A or B`."""
    first = item.partition(" ")[0]
    if first in words("verbs") and first == item:
        shared = next((each.partition(" ")[2] for each in after if " " in each and verb(each.split()[0])), "")
        if shared:
            bare = pattern("^(?:to|into|on) ").sub("", shared)
            return [f"{item} {shared}", f"{item} {bare}", *([] if globs(bare) or bare != shared else [item])]
    lead = next(
        (found for each in reversed(before) if (found := _LEAD.fullmatch(each)) and verb(each.split()[0])),
        None,
    )
    owners = [reveal(each).split() for each in before]
    owners = [each[1:] if each and each[0] in _RUN_VERBS else each for each in owners]
    owner = next((each for each in reversed(owners) if len(each) > 1 and is_program(each[0])), None)
    readings = [item] if verb(first) or not lead else [f"{lead[1]} {item}", item]
    is_subcommand = not is_program(reveal(first).split()[0]) and reveal(first).split()[0] not in words(
        "everyday-programs"
    )
    if (
        owner
        and is_subcommand
        and re.match(r"[a-z-]", reveal(item))
        and first not in _RUN_VERBS
        and len(item.split()) <= 3
    ):
        if first.startswith("-") or reveal(first).startswith("-"):
            return [f"run {' '.join(word for word in owner if not word.startswith('-'))} {item}"]
        if not verb(first) or " " not in item or " -" in item:
            return [
                f"run {' '.join(owner[:-1] if len(owner) == 3 and owner[0] != 'git' else owner[:1])} {item}"
            ]
    return readings


def _single(item: str, trusting: bool) -> list[Target]:
    if found := _idiom(item) or _branch(item):
        return found
    for act, phrase in _PATH_VERBS:
        if (named := phrase.fullmatch(item)) and (paths := globs(named[1])) and not _is_command(named[1]):
            return [Match("path_glob", path, act) for path in paths]
    first, _, rest = item.partition(" ")
    how = _RUN_VERBS.get(first, "") if rest else ""
    phrase_only = rest if how or (first in ("edit", "touch") and _is_command(rest)) else item
    if matches := command_matches(
        phrase_only, how or ("use" if phrase_only != item else ""), trusting=trusting
    ):
        return [each for match in matches for each in _by_effect(match)]
    if found := _means(item):
        return found
    if not verb(first) and "(" not in item and (paths := globs(item)) and not content_like(item):
        return [Match("path_glob", path) for path in paths]
    is_text = first in _PUTS or not verb(first)
    return list(content_checks(rest if first in _PUTS else item, "")) if is_text else []


def content_like(item: str) -> bool:
    """`console.log` and `binding.pry` are shaped like file names."""
    return bool(re.match(r"console\.|binding\.|pdb\.|System\.|fmt\.|\w+\.only\b|@", reveal(item)))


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
    if reveal(means).startswith("-") and first in ("commit", "push", "merge", "rebase", "pull"):
        means = f"git {first} {means}"
    elif first == "install" and is_program(reveal(means)):
        means = f"{means} install"
    return [each for match in command_matches(means, "use") for each in _by_effect(match)]


def _idiom(item: str) -> list[Target]:
    found: list[Target] = []
    for value in look_up("acts", _ARTICLES.sub("", reveal(item))):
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
    if first in ("put", "commit", "add") and found[2].lower() in ("git", "version control", "the repo"):
        return [Match("path_glob", path, "commit") for path in globs(found[1])]
    if pattern(r"(?:new )?(?:files?|anything|changes|edits)").fullmatch(found[1]) or _branch(act):
        return []
    return list(content_checks(found[1], found[2]))


def _branch(item: str) -> list[Target]:
    plain = _ARTICLES.sub("", reveal(item))
    if _FORCE_PUSH.fullmatch(plain):
        return [Match("branch", "*", "force-push")]
    found = _BRANCH.fullmatch(pattern(r"^(?:do|use|run|make) (\S+?)(?:e?s)?\b").sub(r"\1", plain))
    if not found:
        return []
    act, name = (found[1] or found[2]).lower().replace("remove", "delete"), found[3]
    is_named = found[4] or "`" in item or (found[1] and act != "commit" and re.search(r"[/*\d-]", name))
    if name.lower() in ("shared", "protected", "other", "remote", "default", "public", "someone"):
        return []
    if not (_USUAL_BRANCHES.fullmatch(name) or (is_named and (found[1] or found[4]))):
        return []
    names = (
        [name, f"{name}/*", f"{name}-*"]
        if (found[4] or "").endswith("es") and name in ("release", "hotfix")
        else [name]
    )
    return [Match("branch", each + "*" if each.endswith("/") else each, act) for each in names]


def _by_effect(match: Match) -> list[Target]:
    """A command that is one spelling of an act stands for all of them."""
    if match.kind != "command":
        return [match]
    if re.fullmatch(r"(?:curl|wget)\b.*\| ?(?:sudo )?(?:ba|z)?sh", match.pattern):
        return [Match("download")]
    if re.fullmatch(r"git push (?:--force|-f)", match.pattern):
        return [Match("branch", "*", "force-push")]
    if found := re.fullmatch(r"git push( --force| -f)? origin (\w[\w/.-]*)( --force| -f)?", match.pattern):
        return [Match("branch", found[2], "force-push" if found[1] or found[3] else "push")]
    if match.pattern == "git --no-verify":
        return [replace(match, pattern="* --no-verify")]
    return [match]
