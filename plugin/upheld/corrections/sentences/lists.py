"""Completing an item of a list from its neighbours."""

import re

from .commands import RUN_VERBS, is_program
from .files import globs
from .quoting import reveal
from .vocabulary import pattern, verb, words

_BEFORE_PLACE = pattern(r"(.+ (?:to|into|onto|on|against|from)) (?:the )?\S+")
_LEAD = pattern(r"(\S+(?: (?:to|into|onto|on|with|in|under))?) .+")


def readings(item: str, before: list[str], after: list[str]) -> list[str]:
    """The ways to read an item, likeliest first."""
    return (
        _with_object(item, after)
        or _with_place(item, before)
        or _with_program(item, before)
        or _with_verb(item, before)
    )


def _has_verb(item: str) -> bool:
    return bool(verb(item.partition(" ")[0]))


def _with_object(item: str, after: list[str]) -> list[str]:
    """The first verb in "edit or delete A", which shares A."""
    shared = next((each.partition(" ")[2] for each in after if " " in each and _has_verb(each)), "")
    if item not in words("verbs") or not shared:
        return []
    bare = pattern("^(?:to|into|on) ").sub("", shared)
    stands_alone = bare == shared and not globs(bare)
    return [f"{item} {shared}", f"{item} {bare}", *[item] * stands_alone]


def _with_place(item: str, before: list[str]) -> list[str]:
    """B in "git pull on A or B" is another place, and never a thing of its own."""
    last = next((each for each in reversed(before) if " " in each), "")
    found = _BEFORE_PLACE.fullmatch(last)
    return [f"{found[1]} {item}"] if found and " " not in item and not _has_verb(item) else []


def _with_program(item: str, before: list[str]) -> list[str]:
    """The last word of "terraform apply or destroy" is terraform's too."""
    lines = [reveal(each).split() for each in before]
    lines = [line[1:] if line and line[0] in RUN_VERBS else line for line in lines]
    owner = next((line for line in reversed(lines) if len(line) > 1 and is_program(line[0])), None)
    first = reveal(item).partition(" ")[0]
    if not owner or not re.match("[a-z-]", first) or len(item.split()) > 3 or first in RUN_VERBS:
        return []
    if first.startswith("-"):
        return [" ".join(["run", *(word for word in owner if not word.startswith("-")), item])]
    is_own_act = _has_verb(item) and " " in item and " -" not in item
    if is_own_act or first == "force-push" or is_program(first) or first in words("everyday-programs"):
        return []
    return [" ".join(["run", *owner[: 2 if len(owner) == 3 and owner[0] != "git" else 1], item])]


def _with_verb(item: str, before: list[str]) -> list[str]:
    """B in "push to A or B" is pushed to as well."""
    lead = next(
        (found[1] for each in before[::-1] if _has_verb(each) and (found := _LEAD.fullmatch(each))), ""
    )
    may_be_branch = " " in lead and " " not in item  # "release" and "staging" are also verbs.
    return [f"{lead} {item}", item] if lead and (may_be_branch or not _has_verb(item)) else [item]
