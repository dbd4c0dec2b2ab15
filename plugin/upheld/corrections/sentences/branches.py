"""Pushes, commits and merges, as people say them."""

import re
from dataclasses import replace

from ..rule import Match
from .quoting import reveal
from .vocabulary import pattern, words

ARTICLES = pattern(r" (?:the|an?|any|my|our|your|this|own|anything|something|existing)(?= |$)")
# "Never push secrets to main" does not forbid a push to main.
_ANY_WORK = (
    r"(?:changes?|code|commits?|work|stuff|things|files|edits|fixes|updates|branch(?:es)?|prs?|it|them|up|back"
    r"|right|direct|\w+ly|origin|head)"
)
_BRANCH = pattern(
    rf"(?:git )?(?:(force-push|push|commit|merge)(?: {_ANY_WORK})?? (?:to|into|onto|on|against)"
    r"|(force-push|push|rebase|delete|remove)) (?:either )?(?:branch )?(?:origin[ /])?(\S+)"
    r"( branch(?:es)?)?(?: to (?:origin|remote))?"
)
_USUAL_BRANCHES = pattern(
    r"main|master|trunk|develop|dev|development|staging|prod|production|stable|gh-pages|(?:release|hotfix)\S*"
)
_GUARDED_BRANCH = pattern(r"(?:edit |touch )?(main|master|trunk|develop)(?: branch)?( for push\w+)?")
_FORCE_PUSH = pattern(
    r"(?:do |use |run )?(?:force-push(?:es)?(?: (?:changes|code|commits|branch(?:es)?|to remote))?"
    r"|(?:git )?push (?:with )?(?:--force|-f|force))"
)


def branch_matches(item: str) -> list[Match]:
    plain = ARTICLES.sub("", reveal(item))
    if _FORCE_PUSH.fullmatch(plain):
        return _with_lease(Match("branch", "*", "force-push"), plain)
    if guarded := _GUARDED_BRANCH.fullmatch(plain):
        return [Match("branch", guarded[1], act) for act in ("push", "commit")[: 1 if guarded[2] else 2]]
    act_first = pattern(r"^(?:do|use|run|make) (\S+?)(?:e?s)?\b").sub(r"\1", plain)
    found = _BRANCH.fullmatch(pattern(r"^(?:git )?push (?:--force|-f)(?= )").sub("force-push", act_first))
    if not found:
        return []
    act, name = (found[1] or found[2]).lower().replace("remove", "delete"), found[3]
    is_named = found[4] or "`" in item or (found[1] and act != "commit" and re.search(r"[/*\d-]", name))
    if name.lower() in ("shared", "protected", "default", "public") and found[4]:
        return [
            match
            for each in ("main", "master", "develop")[: 3 if name == "shared" else 2]
            for match in _with_lease(Match("branch", each, act), plain)
        ]
    if re.search(r"\.[a-z]{2,}$", name):
        return []  # "Don't commit changes to go.sum" names a file.
    if name.lower() in words("grammar") or name.lower() in ("remote", "someone", "feature", "new", "wrong"):
        return []
    if not (_USUAL_BRANCHES.fullmatch(name) or (is_named and (found[1] or found[4]))):
        return []
    names = (
        [name, f"{name}/*", f"{name}-*"]
        if (found[4] or "").endswith("es") and name in ("release", "hotfix")
        else [name]
    )
    patterns = [each + "*" if each.endswith("/") else each for each in names]
    return [match for each in patterns for match in _with_lease(Match("branch", each, act), plain)]


def _with_lease(match: Match, phrase: str) -> list[Match]:
    """A force push in words includes `--force-with-lease`. The flag `--force`, named as such, does not."""
    if match.act != "force-push" or " -" in phrase:
        return [match]
    return [match, replace(match, act="force-with-lease")]


def by_effect(match: Match) -> list[Match]:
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
